//! Registers for the uniforms and samplers that the code uses, and the table that tells the application.

use std::collections::{BTreeMap, BTreeSet};

use hlslc_base::{Diagnostic, Span};
use hlslc_interface::{Member, ResourceId, ResourceKind, Scalar, TextureShape, Type, TypeId, Types};
use hlslc_ir::{Function, Module, Op, Value, sample_operand};

use super::model::Model;
use super::tokens::{Name, file};
use super::uniforms::{Uniforms, repeat_count};
use crate::CREATOR;
use crate::table::{Shape, Table};

const HAS_EXPLICIT_REGISTER: u32 = 2;
const OBJECT_CLASS: u32 = 4;
/// In the order of their types' numbers in the table.
const SHAPES: [TextureShape; 4] = [TextureShape::D1, TextureShape::D2, TextureShape::D3, TextureShape::Cube];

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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    /// By its position in [`Uniforms`].
    Uniform(usize),
    /// A sampler that stands for its texture too, as a `sampler2D` does.
    Sampler(ResourceId),
    /// A texture and a sampler that are used together.
    Pair(ResourceId, ResourceId),
}

#[derive(Clone, Copy, Default)]
struct Run {
    first: u32,
    /// Up to the last one that the code reads.
    count: u32,
    is_explicit: bool,
}

pub(super) struct Constants<'a> {
    module: &'a Module,
    model: Model,
    function: &'a Function,
    uniforms: Uniforms,
    runs: BTreeMap<(Set, Owner), Run>,
    /// The elements of each sampler that are read, with their places in [`SHAPES`].
    samples: BTreeMap<(Owner, u32), u32>,
}

impl<'a> Constants<'a> {
    pub(super) fn new(module: &'a Module, model: Model) -> Result<Self, Diagnostic> {
        let function = &module.functions[module.entries[0].function];
        let uniforms = Uniforms::new(module);
        let mut constants = Self { module, model, function, uniforms, runs: BTreeMap::new(), samples: BTreeMap::new() };
        function.walk(function.body, &mut |value| _ = constants.note(value));
        [Set::Boolean, Set::Integer, Set::Float, Set::Sampler]
            .into_iter()
            .try_for_each(|set| constants.allocate(set))?;
        Ok(constants)
    }

    fn member(&self, position: usize) -> &'a Member {
        let (contents, index) = self.uniforms.0[position].member;
        &self.module.types.members(contents)[index]
    }

    /// The register of `set` that the source names.
    fn explicit(&self, set: Set, owner: Owner) -> Option<u32> {
        match owner {
            Owner::Uniform(position) => {
                self.member(position).registers.iter().find(|each| each.0 == SETS[set as usize].0).map(|each| each.1)
            }
            Owner::Sampler(sampler) => self.module.resources[sampler].register,
            Owner::Pair(..) => None,
        }
    }

    /// Where a `row_load` finds a value: the set, and the register in the uniform's run.
    fn source(&self, load: Value) -> Option<(Set, usize, u32)> {
        let (position, row) = self.uniforms.find(self.function, load)?;
        let (types, member) = (&self.module.types, self.member(position));
        let is_plain = self.model.has_static_flow() && self.function.is_constant(self.function.operands(load)[1]);
        let asks = |set| is_plain && self.explicit(set, Owner::Uniform(position)).is_some();
        let set = match types[types.innermost(member.ty)] {
            _ if asks(Set::Float) => Set::Float,
            Type::Scalar(Scalar::Bool) if asks(Set::Boolean) => Set::Boolean,
            Type::Scalar(Scalar::I32 | Scalar::U32) if asks(Set::Integer) => Set::Integer,
            _ => Set::Float,
        };
        Some((set, position, row))
    }

    fn note(&mut self, value: Value) -> Option<()> {
        let function = self.function;
        let (set, owner, last) = match function[value].op {
            Op::RowLoad => {
                let (set, position, row) = self.source(value)?;
                let is_indexed = !function.is_constant(function.operands(value)[1]);
                (set, Owner::Uniform(position), if is_indexed { self.uniforms.0[position].rows - 1 } else { row })
            }
            Op::Loop => {
                let (position, row) = self.uniforms.find(function, repeat_count(function, function[value].label())?)?;
                (Set::Integer, Owner::Uniform(position), row)
            }
            Op::Sample | Op::SampleLevel | Op::SampleGradient => {
                let (owner, element, shape) = self.sampled(value)?;
                self.samples.insert((owner, element), shape);
                (Set::Sampler, owner, element)
            }
            _ => return None,
        };
        let run = self.runs.entry((set, owner)).or_default();
        run.count = run.count.max(last.saturating_add(1));
        Some(())
    }

    /// The sampler, its element and its shape.
    fn sampled(&self, sample: Value) -> Option<(Owner, u32, u32)> {
        let function = self.function;
        let handles = [sample_operand::TEXTURE, sample_operand::SAMPLER].map(|index| function.operands(sample)[index]);
        handles.iter().all(|&handle| function[handle].op == Op::Resource).then_some(())?;
        let ids = handles.map(|handle| function[handle].id::<ResourceId>());
        let [texture, sampler] = ids.map(|id| &self.module.resources[id].name);
        let is_combined = texture.is_empty() || texture == sampler;
        let (owner, element) = match (is_combined, handles.map(|handle| function.operands(handle)[0])) {
            (true, [_, Value::ABSENT]) => (Owner::Sampler(ids[1]), 0),
            (true, [_, index]) => (Owner::Sampler(ids[1]), function.constant_bits(index)? as u32),
            (false, [Value::ABSENT, Value::ABSENT]) => (Owner::Pair(ids[0], ids[1]), 0),
            _ => return None,
        };
        let shape = self.module.types.resource(function[handles[0]].ty)?.kind.shape()?;
        Some((owner, element, SHAPES.iter().position(|&each| each == shape)? as u32))
    }

    /// Explicit registers stay reserved, even if nothing reads them. The longest runs choose first.
    fn allocate(&mut self, set: Set) -> Result<(), Diagnostic> {
        let limit = [16, 16, self.model.constants, self.model.samplers][set as usize];
        let mut owners: Vec<(Owner, u32)> = self.of(set).map(|(owner, run)| (owner, run.count)).collect();
        owners.sort_by_key(|&(owner, count)| (self.explicit(set, owner).is_none(), std::cmp::Reverse(count)));
        let (reserved, mut used) = (self.reserved(set, limit), BTreeSet::new());
        for (owner, count) in owners {
            let explicit = self.explicit(set, owner);
            self.model.check(explicit.unwrap_or(0).saturating_add(count), limit, SETS[set as usize].2)?;
            let is_free = |taken: &BTreeSet<u32>, first: u32| taken.range(first..first + count).next().is_none();
            let automatic = (0..).find(|&first| is_free(&reserved, first) && is_free(&used, first));
            let first = explicit.or(automatic).unwrap_or_default();
            if !is_free(&used, first) {
                let (name, span) = self.declaration(owner);
                return Err(Diagnostic::error(
                    span,
                    format!("the registers of '{name}' overlap those of another uniform"),
                ));
            }
            self.model.check(first + count, limit, SETS[set as usize].2)?;
            used.extend(first..first + count);
            self.runs.insert((set, owner), Run { first, count, is_explicit: explicit.is_some() });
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

    fn of(&self, set: Set) -> impl Iterator<Item = (Owner, Run)> {
        self.runs.iter().filter(move |(key, _)| key.0 == set).map(|(key, &run)| (key.1, run))
    }

    fn declaration(&self, owner: Owner) -> (String, Span) {
        let resources = &self.module.resources;
        match owner {
            Owner::Uniform(position) => (self.member(position).name.clone(), self.member(position).span),
            Owner::Sampler(sampler) => (resources[sampler].name.clone(), resources[sampler].span),
            Owner::Pair(texture, sampler) => {
                (format!("{}+{}", resources[sampler].name, resources[texture].name), resources[sampler].span)
            }
        }
    }

    /// The register that a `row_load` reads, or else the first that its index can mean.
    pub(super) fn row(&self, load: Value) -> Option<Name> {
        let (set, position, row) = self.source(load)?;
        Some((SETS[set as usize].1, self.runs.get(&(set, Owner::Uniform(position)))?.first + row))
    }

    /// The integer register for what [`repeat_count`] has found.
    pub(super) fn count(&self, load: Value) -> Option<u32> {
        let (position, row) = self.uniforms.find(self.function, load)?;
        Some(self.runs.get(&(Set::Integer, Owner::Uniform(position)))?.first + row)
    }

    /// The integer register that is left for other loops.
    pub(super) fn spare_integer(&self) -> u32 {
        let taken = self.taken(Set::Integer);
        (0..).find(|index| !taken.contains(index)).unwrap_or_default()
    }

    /// `None` too if the sampler is also used with another shape.
    pub(super) fn sampler(&self, sample: Value) -> Option<u32> {
        let (owner, element, shape) = self.sampled(sample)?;
        (self.samples.get(&(owner, element)) == Some(&shape)).then_some(())?;
        Some(self.runs.get(&(Set::Sampler, owner))?.first + element)
    }

    fn texel_lanes(&self, owner: Owner) -> u32 {
        let (Owner::Pair(texture, _), types) = (owner, &self.module.types) else { return 1 };
        types.resource(self.module.resources[texture].ty).map_or(4, |texture| types.lanes(texture.element))
    }

    pub(super) fn taken(&self, set: Set) -> BTreeSet<u32> {
        self.of(set).flat_map(|(_, run)| run.first..run.first + run.count).collect()
    }

    /// Each one's register, and the kind that declares it.
    pub(super) fn samplers(&self) -> impl Iterator<Item = (u32, u32)> {
        self.samples.iter().map(|(&(owner, element), &shape)| {
            (self.runs[&(Set::Sampler, owner)].first + element, [2, 2, 4, 3][shape as usize])
        })
    }

    /// `read` has the registers that the code reads. A loop's count may be the only use of a uniform.
    pub(super) fn table(&self, read: &BTreeSet<Name>) -> Vec<u8> {
        let mut table = Table::new(7);
        let mut rows = Vec::new();
        for (&(set, owner), &Run { first, count, is_explicit }) in &self.runs {
            let file = SETS[set as usize].1;
            if read.range((file, first)..(file, first + count)).next().is_none() {
                continue;
            }
            let (ty, default) = match owner {
                Owner::Uniform(position) => {
                    let words = default_words(&self.module.types, self.member(position), set, count);
                    let default = if words.is_empty() { 0 } else { table.words(&words) };
                    (type_record(&mut table, &self.module.types, self.member(position)), default)
                }
                Owner::Sampler(sampler) | Owner::Pair(_, sampler) => {
                    let (code, columns) =
                        (if owner == Owner::Sampler(sampler) { 11 } else { 6 }, self.texel_lanes(owner));
                    let code = code + self.samples.range((owner, 0)..).next().map_or(0, |(_, &shape)| shape);
                    let elements = self.module.types.flat_len(self.module.resources[sampler].ty).unwrap_or(1);
                    (table.words(&[OBJECT_CLASS | code << 16, 1 | columns << 16, elements, 0]), 0)
                }
            };
            let flags = if is_explicit { HAS_EXPLICIT_REGISTER } else { 0 };
            rows.push((self.declaration(owner).0, [set as u32 | first << 16, count | flags << 16, ty, default]));
        }
        // Applications search the table by halving it.
        rows.sort();
        let records: Vec<u32> =
            rows.iter().flat_map(|(name, rest)| [table.text(name)].into_iter().chain(*rest)).collect();
        let header = [
            28,
            table.text(CREATOR),
            self.model.version(),
            rows.len() as u32,
            table.words(&records),
            0,
            table.text(&self.model.profile.to_string()),
        ];
        table.finish(&header)
    }
}

/// What the first `count` registers of a uniform hold, until the application sets them.
fn default_words(types: &Types, member: &Member, set: Set, count: u32) -> Vec<u32> {
    let bits = member.default_bits.iter().map(|&bits| bits as u32);
    match set {
        Set::Boolean => bits.take(count as usize).collect(),
        // An integer register holds a count, a start and a step.
        Set::Integer => bits.take(count as usize).flat_map(|count| [count, 0, 1, 0]).collect(),
        _ if member.default_bits.is_empty() => Vec::new(),
        _ => {
            let mut rows = Vec::new();
            push_rows(types, member.ty, member.qualifiers.row_major, &mut { bits }, &mut rows);
            rows.into_iter().take(count as usize).flatten().collect()
        }
    }
}

fn push_rows(
    types: &Types,
    ty: TypeId,
    row_major: bool,
    bits: &mut impl Iterator<Item = u32>,
    all: &mut Vec<[u32; 4]>,
) {
    let (scalar, rows, columns, is_transposed) = match types[ty] {
        Type::Scalar(scalar) => (scalar, 1, 1, false),
        Type::Vector(scalar, lanes) => (scalar, 1, lanes.min(4) as usize, false),
        Type::Matrix { scalar, rows, columns } => (scalar, rows.into(), columns.into(), !row_major),
        Type::Array { element, len } => {
            return (0..len.unwrap_or(0)).for_each(|_| push_rows(types, element, row_major, bits, all));
        }
        _ => {
            return types
                .members(ty)
                .iter()
                .for_each(|each| push_rows(types, each.ty, each.qualifiers.row_major, bits, all));
        }
    };
    let first = all.len();
    all.resize(first + if is_transposed { columns } else { rows }, [0; 4]);
    for (index, bits) in (0..rows * columns).zip(bits) {
        let (row, column) = (index / columns, index % columns);
        let [register, lane] = if is_transposed { [column, row] } else { [row, column] };
        all[first + register][lane] = match scalar {
            _ if scalar.is_float() => bits,
            _ if scalar.is_signed() => (bits as i32 as f32).to_bits(),
            _ => (bits as f32).to_bits(),
        };
    }
}

fn type_record(table: &mut Table, types: &Types, member: &Member) -> u32 {
    let shape = Shape::of(types, member);
    let code =
        shape.scalar.map_or(0, |scalar| if scalar == Scalar::Bool { 1 } else { 2 + u32::from(scalar.is_float()) });
    let members = types.members(types.innermost(member.ty));
    let records: Vec<u32> =
        members.iter().flat_map(|inner| [table.text(&inner.name), type_record(table, types, inner)]).collect();
    let records = if members.is_empty() { 0 } else { table.words(&records) };
    let counts = types.flat_len(member.ty).unwrap_or(1) | (members.len() as u32) << 16;
    table.words(&[shape.class | code << 16, shape.rows | shape.columns << 16, counts, records])
}
