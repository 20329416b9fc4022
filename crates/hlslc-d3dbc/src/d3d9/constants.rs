//! Registers for the uniforms and samplers that the code uses.

use std::collections::{BTreeMap, BTreeSet};

use hlslc_base::{Diagnostic, Span};
use hlslc_interface::{Layouts, Placed, ResourceId, ResourceKind, Scalar, Type, TypeId};
use hlslc_ir::{Function, Module, Op, Value};

use super::Definition;
use super::loops::{Trips, counting};
use super::model::Model;
use super::registers::{Registers, sampled, users};
use super::tokens::{Name, file};
use super::uniforms::{Uniforms, scalar_at};

/// The kinds of registers, in the order of their numbers in the table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Set {
    Boolean,
    Integer,
    Float,
    Sampler,
}

/// For each set, its letter, its file and its name.
const SETS: [(u8, u8, &str); 4] = [
    (b'b', file::BOOLEAN, "boolean registers"),
    (b'i', file::INTEGER, "integer registers"),
    (b'c', file::CONSTANT, "constant registers"),
    (b's', file::SAMPLER, "samplers"),
];

impl Set {
    pub(super) fn file(self) -> u8 {
        SETS[self as usize].1
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Owner {
    /// By its position in [`Uniforms`].
    Uniform(usize),
    /// A sampler that stands for its texture too, as a `sampler2D` does.
    Sampler(ResourceId),
    /// A texture, or an array of them, and the one sampler that it is read with.
    Pair { texture: ResourceId, sampler: ResourceId, element: u32 },
}

#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    pub first: u32,
    /// Up to the last one that the code reads.
    pub count: u32,
    pub is_explicit: bool,
    /// Any of its registers may be read, whichever the code names.
    pub is_indexed: bool,
    /// These two are for samplers.
    wish: Option<u32>,
    pub shape: u32,
}

/// What an instruction reads: a run, the register in it, and the last that it could read.
type Use = (Set, Owner, u32, u32);

pub(super) struct Constants<'a> {
    pub module: &'a Module,
    pub model: Model,
    pub uniforms: Uniforms,
    pub runs: BTreeMap<(Set, Owner), Run>,
}

impl<'a> Constants<'a> {
    /// `stage` gives the register that a sample needs, where the profile leaves no choice.
    pub(super) fn new(
        module: &'a Module,
        function: &Function,
        model: Model,
        definitions: &[Definition],
        stage: &dyn Fn(Value) -> Option<u32>,
    ) -> Result<(Self, Registers), Diagnostic> {
        let mut constants = Self { module, model, uniforms: Uniforms::new(module), runs: BTreeMap::new() };
        let mut uses = Vec::new();
        for value in users(function) {
            let (found, shape) = match function[value].op {
                Op::RowLoad => (constants.load(function, value), 0),
                Op::Loop => (constants.count(function, value), 0),
                _ => constants.sample(function, value)?,
            };
            let Some((set, owner, register, last)) = found else { continue };
            let run = constants.runs.entry((set, owner)).or_default();
            (run.count, run.shape) = (run.count.max(last.saturating_add(1)), shape);
            run.is_indexed |= function[value].op == Op::RowLoad && !function.is_constant(function.operands(value)[1]);
            run.wish = run.wish.or(stage(value).and_then(|stage| stage.checked_sub(register)));
            uses.push((value, set, owner, register, shape));
        }
        let mut registers = Registers::default();
        for set in [Set::Boolean, Set::Integer, Set::Float, Set::Sampler] {
            let promised = definitions.iter().map(|each| each.0).filter(|_| set == Set::Float);
            constants.allocate(set, promised)?;
        }
        for (&(set, _), run) in &constants.runs {
            registers.taken.extend((run.first..run.first + run.count).map(|index| (set.file(), index)));
        }
        for (value, set, owner, register, shape) in uses {
            let index = constants.runs[&(set, owner)].first + register;
            registers.names.insert(value, (set.file(), index));
            if set == Set::Sampler {
                registers.add_sample(model, function, value, index, shape)?;
            }
        }
        // Those that the application keeps filled are not for arrays, but stay open to other literals.
        let promised = definitions.iter().map(|each| (file::CONSTANT, each.0));
        let promised: Vec<Name> = promised.filter(|&name| registers.taken.insert(name)).collect();
        registers.add_literals(module, model, function)?;
        promised.iter().for_each(|name| _ = registers.taken.remove(name));
        Ok((constants, registers))
    }

    /// The register of `set` that the source names.
    fn explicit(&self, set: Set, owner: Owner) -> Option<u32> {
        match owner {
            Owner::Uniform(position) => {
                let registers = &self.uniforms.member(&self.module.types, position).registers;
                registers.iter().find(|each| each.0 == SETS[set as usize].0).map(|each| each.1)
            }
            Owner::Sampler(sampler) => self.module.resources[sampler].register,
            Owner::Pair { .. } => None,
        }
    }

    fn load(&self, function: &Function, load: Value) -> Option<Use> {
        let (position, row) = self.uniforms.find(function, load)?;
        let (types, owner) = (&self.module.types, Owner::Uniform(position));
        let ty = types.innermost(self.uniforms.member(types, position).ty);
        if function[load].ty == TypeId::BOOL {
            return self.scalar(Set::Boolean, position, row, function[load].immediate as u32);
        }
        if !function.is_constant(function.operands(load)[1]) {
            return Some((Set::Float, owner, row, self.uniforms.0[position].rows - 1));
        }
        let asks = |set| self.model.has_static_flow() && self.explicit(set, owner).is_some();
        let set = match types[ty] {
            _ if asks(Set::Float) => Set::Float,
            Type::Scalar(Scalar::Bool) if asks(Set::Boolean) => Set::Boolean,
            Type::Scalar(Scalar::I32 | Scalar::U32) if asks(Set::Integer) => Set::Integer,
            _ => Set::Float,
        };
        Some((set, owner, row, row))
    }

    fn count(&self, function: &Function, repetition: Value) -> Option<Use> {
        let counting = counting(function, function[repetition].label()).filter(|each| each.is_only_exit)?;
        let Trips::Uniform(load, lane) = counting.trips else { return None };
        let (position, row) = self.uniforms.find(function, load)?;
        self.scalar(Set::Integer, position, row, lane)
    }

    /// In the boolean and the integer registers, every scalar of a uniform has a register.
    fn scalar(&self, set: Set, position: usize, row: u32, lane: u32) -> Option<Use> {
        let Module { target, types, resources, .. } = self.module;
        let (mut layouts, placed) =
            (Layouts::of_constants(*target, types, resources), Placed::member(self.uniforms.member(types, position)));
        let (_, register) = scalar_at(types, &mut layouts, placed, 16 * row + 4 * lane)?;
        Some((set, Owner::Uniform(position), register, register))
    }

    fn sample(&self, function: &Function, sample: Value) -> Result<(Option<Use>, u32), Diagnostic> {
        let (texture, sampler, shape) = sampled(self.model, &self.module.types, function, sample)?;
        let [texture_name, sampler_name] = [texture, sampler].map(|each| &self.module.resources[each.resource].name);
        let (owner, element) = if texture_name.is_empty() || texture_name == sampler_name {
            (Owner::Sampler(sampler.resource), sampler.element)
        } else {
            let pair = Owner::Pair { texture: texture.resource, sampler: sampler.resource, element: sampler.element };
            (pair, texture.element)
        };
        Ok((Some((Set::Sampler, owner, element, element)), shape))
    }

    /// Explicit registers stay reserved, even if nothing reads them. The longest runs choose first.
    fn allocate(&mut self, set: Set, promised: impl Iterator<Item = u32>) -> Result<(), Diagnostic> {
        let limit = [16, 16, self.model.constants, self.model.samplers][set as usize];
        let runs = self.runs.iter().filter(|(key, _)| key.0 == set);
        let mut owners: Vec<(Owner, u32)> = runs.map(|(key, run)| (key.1, run.count)).collect();
        if owners.is_empty() {
            return Ok(());
        }
        owners.sort_by_key(|&(owner, count)| (self.explicit(set, owner).is_none(), std::cmp::Reverse(count)));
        let (mut reserved, mut used) = (self.reserved(set, limit), BTreeSet::new());
        reserved.extend(promised);
        for (owner, count) in owners {
            let (explicit, span, what) = (self.explicit(set, owner), self.declaration(owner).1, SETS[set as usize].2);
            self.model.check_at(span, explicit.unwrap_or(0).saturating_add(count), limit, what)?;
            let is_free = |taken: &BTreeSet<u32>, first: u32| taken.range(first..first + count).next().is_none();
            let automatic = || (0..).find(|&first| is_free(&reserved, first) && is_free(&used, first));
            let first = explicit.or(self.runs[&(set, owner)].wish).or_else(automatic).unwrap_or_default();
            if !is_free(&used, first) {
                let name = self.declaration(owner).0;
                return Err(Diagnostic::error(
                    span,
                    format!("the registers of '{name}' overlap those of another uniform"),
                ));
            }
            self.model.check_at(span, first + count, limit, what)?;
            used.extend(first..first + count);
            self.runs.entry((set, owner)).and_modify(|run| (run.first, run.is_explicit) = (first, explicit.is_some()));
        }
        Ok(())
    }

    fn reserved(&self, set: Set, limit: u32) -> BTreeSet<u32> {
        let types = &self.module.types;
        let uniforms = self.uniforms.0.iter().enumerate();
        let uniforms =
            uniforms.filter_map(|(position, each)| Some((self.explicit(set, Owner::Uniform(position))?, each.rows)));
        let is_sampler =
            |ty| types.resource(types.innermost(ty)).is_some_and(|ty| matches!(ty.kind, ResourceKind::Sampler { .. }));
        let samplers = self.module.resources.values().filter(|each| set == Set::Sampler && is_sampler(each.ty));
        let samplers = samplers.filter_map(|each| Some((each.register?, types.flat_len(each.ty)?)));
        uniforms.chain(samplers).flat_map(|(first, count)| first..first.saturating_add(count).min(limit)).collect()
    }

    pub(super) fn declaration(&self, owner: Owner) -> (String, Span) {
        let resources = &self.module.resources;
        match owner {
            Owner::Uniform(position) => {
                let member = self.uniforms.member(&self.module.types, position);
                (member.name.clone(), member.span)
            }
            Owner::Sampler(sampler) => (resources[sampler].name.clone(), resources[sampler].span),
            Owner::Pair { texture, sampler, element } => {
                let index = if element == 0 { String::new() } else { format!("[{element}]") };
                (format!("{}{index}+{}", resources[sampler].name, resources[texture].name), resources[sampler].span)
            }
        }
    }
}
