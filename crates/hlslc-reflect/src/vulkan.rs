//! A SPIR-V module's declarations, found by their ids, and which of its variables each entry point reaches.

use hlslc_base::{HashMap, HashSet};
use hlslc_container::ReadError;
use hlslc_spirv::read::{Binary, Instruction, text};
pub use spirv;
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

use crate::Budget;

/// An id, and which of its members is meant, if one is.
pub type Subject = (u32, Option<u32>);

#[derive(Default)]
pub struct Module {
    pub capabilities: Vec<String>,
    pub extensions: Vec<String>,
    pub entry_points: Vec<EntryPoint>,
    /// Those outside functions.
    pub variables: Vec<Variable>,
    /// The scalars that have a `SpecId`.
    pub specialization_constants: Vec<u32>,
    /// The types and constants, each with the words after its id. A constant has its type first.
    declarations: HashMap<u32, (Op, Vec<u32>)>,
    names: HashMap<Subject, String>,
    decorations: HashMap<(Subject, u32), Vec<u32>>,
}

pub struct EntryPoint {
    pub name: String,
    pub model: ExecutionModel,
    /// With the defaults of any specialisation constants.
    pub group_size: Option<[u32; 3]>,
    pub interface: Vec<u32>,
    /// The variables that its code names.
    pub used: HashSet<u32>,
    function: u32,
}

#[derive(Clone, Copy)]
pub struct Variable {
    pub id: u32,
    pub class: StorageClass,
    /// What it points to.
    pub ty: u32,
}

impl Module {
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let (binary, mut module) = (Binary::read(bytes).map_err(ReadError)?, Self::default());
        // By function, the variables and the functions that it names.
        let (mut uses, mut function, mut modes) = (HashMap::<u32, HashSet<u32>>::default(), None, Vec::new());
        let mut variables = HashSet::default();
        for instruction in binary.instructions() {
            let Some(op) = instruction.op() else { continue };
            match (op, instruction.words, function) {
                (Op::Function, &[_, id, ..], _) => {
                    variables.extend(
                        module.variables[variables.len().min(module.variables.len())..].iter().map(|each| each.id),
                    );
                    function = Some(id);
                }
                (Op::FunctionEnd, ..) => function = None,
                (_, words, Some(function)) => {
                    let own = uses.entry(function).or_default();
                    own.extend(words.get(2).filter(|_| op == Op::FunctionCall));
                    if words.iter().any(|word| variables.contains(word)) {
                        own.extend(binary.uses(instruction).into_iter().filter(|id| variables.contains(id)));
                    }
                }
                (Op::ExecutionMode | Op::ExecutionModeId, &[function, mode, x, y, z], _) => {
                    modes.push((function, mode, [x, y, z]))
                }
                _ => module.declare(op, instruction).ok_or_else(|| damage(&format!("an Op{op:?} is malformed")))?,
            }
        }
        let sizes: HashMap<_, _> = modes
            .into_iter()
            .filter_map(|(function, mode, sizes)| Some((function, module.group_size(mode, sizes)?)))
            .collect();
        let (overriding, mut budget) = (module.built_in_group_size(), Budget::default());
        for entry in &mut module.entry_points {
            entry.group_size = sizes.get(&entry.function).map(|&own| overriding.unwrap_or(own));
            entry.group_size = entry.group_size.or(overriding.filter(|_| entry.model == ExecutionModel::GLCompute));
            let mut waiting = vec![entry.function];
            while let Some(own) = waiting.pop().map(|id| uses.get(&id)) {
                budget.spend(own.map_or(0, |own| 8 * own.len()), 0)?;
                waiting
                    .extend(own.into_iter().flatten().filter(|&&id| entry.used.insert(id) && uses.contains_key(&id)));
            }
        }
        let constants = std::mem::take(&mut module.specialization_constants).into_iter();
        module.specialization_constants = constants.filter(|&id| module.has((id, None), Decoration::SpecId)).collect();
        Ok(module)
    }

    fn declare(&mut self, op: Op, instruction: Instruction) -> Option<()> {
        match (op, instruction.words) {
            (Op::Capability, &[number]) => {
                self.capabilities
                    .push(Capability::from_u32(number).map_or(number.to_string(), |name| format!("{name:?}")));
            }
            (Op::Extension, name) => self.extensions.push(text(name)?.0),
            (Op::EntryPoint, words) => {
                let (&[model, function], (name, interface)) = (words.first_chunk()?, text(words.get(2..)?)?);
                let (model, interface, used) = (ExecutionModel::from_u32(model)?, interface.into(), HashSet::default());
                self.entry_points.push(EntryPoint { name, model, group_size: None, interface, used, function });
            }
            (Op::Name, [id, name @ ..]) => self.names.extend(text(name).map(|name| ((*id, None), name.0))),
            (Op::MemberName, [id, member, name @ ..]) => {
                self.names.extend(text(name).map(|name| ((*id, Some(*member)), name.0)))
            }
            (Op::Decorate | Op::DecorateId | Op::DecorateString, [id, decoration, rest @ ..]) => {
                self.decorations.insert(((*id, None), *decoration), rest.into());
            }
            (Op::MemberDecorate | Op::MemberDecorateString, [id, member, decoration, rest @ ..]) => {
                self.decorations.insert(((*id, Some(*member)), *decoration), rest.into());
            }
            (Op::Variable, &[pointer, id, class, ..]) => {
                let (Op::TypePointer, &[_, ty]) = self.declaration(pointer).ok()? else { return None };
                self.variables.extend(StorageClass::from_u32(class).map(|class| Variable { id, class, ty }));
            }
            (Op::Variable | Op::Capability, _) => return None,
            (_, [ty, id, rest @ ..])
                if (Op::ConstantTrue as u32..=Op::SpecConstantOp as u32).contains(&(op as u32)) =>
            {
                self.declarations.insert(*id, (op, [&[*ty], rest].concat()));
                if matches!(op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse) {
                    self.specialization_constants.push(*id);
                }
            }
            (_, [id, rest @ ..]) if op != Op::TypeForwardPointer && format!("{op:?}").starts_with("Type") => {
                self.declarations.insert(*id, (op, rest.into()));
            }
            _ => {}
        }
        Some(())
    }

    fn group_size(&self, mode: u32, sizes: [u32; 3]) -> Option<[u32; 3]> {
        match ExecutionMode::from_u32(mode)? {
            ExecutionMode::LocalSize => Some(sizes),
            ExecutionMode::LocalSizeId => self.numbers(sizes),
            _ => None,
        }
    }

    /// A constant that is decorated so takes the place of the execution modes.
    fn built_in_group_size(&self) -> Option<[u32; 3]> {
        let is_size = |&id: &u32| self.number((id, None), Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize as u32);
        let id = self.declarations.keys().copied().filter(is_size).min()?;
        self.numbers(*self.declarations[&id].1.last_chunk()?)
    }

    fn numbers(&self, [x, y, z]: [u32; 3]) -> Option<[u32; 3]> {
        Some([self.constant(x)? as u32, self.constant(y)? as u32, self.constant(z)? as u32])
    }

    pub fn declaration(&self, id: u32) -> Result<(Op, &[u32]), ReadError> {
        let found = self.declarations.get(&id).ok_or_else(|| damage(&format!("%{id} is no type or constant")))?;
        Ok((found.0, &found.1))
    }

    /// A scalar's bits, or its default ones. `None` if it must be computed.
    pub fn constant(&self, id: u32) -> Option<u64> {
        match self.declaration(id).ok()? {
            (Op::Constant | Op::SpecConstant, &[_, low]) => Some(low.into()),
            (Op::Constant | Op::SpecConstant, &[_, low, high]) => Some(u64::from(high) << 32 | u64::from(low)),
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => Some(1),
            (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, _) => Some(0),
            _ => None,
        }
    }

    pub fn name(&self, subject: Subject) -> Option<&str> {
        self.names.get(&subject).map(String::as_str).filter(|name| !name.is_empty())
    }

    pub fn has(&self, subject: Subject, decoration: Decoration) -> bool {
        self.decorations.contains_key(&(subject, decoration as u32))
    }

    pub fn number(&self, subject: Subject, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&(subject, decoration as u32))?.first().copied()
    }

    pub fn text(&self, subject: Subject, decoration: Decoration) -> Option<String> {
        Some(text(self.decorations.get(&(subject, decoration as u32))?)?.0)
    }
}

pub fn damage(how: &str) -> ReadError {
    ReadError(format!("the module is damaged: {how}"))
}
