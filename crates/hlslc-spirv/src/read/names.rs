//! Names for ids: the module's own, or else made from what a type or a constant is.

use hlslc_base::{HashMap, HashSet};
use spirv::{Decoration, Op};

use super::{Binary, Instruction, Operand, grammar, listing, text};

/// The names of types are made of other names, and could double at each step.
const LONGEST: usize = 80;

#[derive(Default)]
pub(super) struct Names {
    all: HashMap<u32, String>,
    taken: HashSet<String>,
}

impl Names {
    pub(super) fn of(binary: &Binary) -> Self {
        let mut names = Self::default();
        for instruction in binary.instructions() {
            if let Some((id, name)) = names.suggestion(binary, instruction) {
                names.add(id, &name);
            }
        }
        names
    }

    pub(super) fn get(&self, id: u32) -> String {
        self.all.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

    fn add(&mut self, id: u32, wish: &str) {
        if wish.is_empty() || self.all.contains_key(&id) {
            return;
        }
        // Names that begin with a digit are left to the ids that have none.
        let start = wish.starts_with(|letter: char| letter.is_ascii_digit()).then_some('_');
        let letters = wish.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' });
        let mut name: String = start.into_iter().chain(letters).take(LONGEST).collect();
        while !self.taken.insert(name.clone()) {
            name += &format!("_{id}");
        }
        self.all.insert(id, name);
    }

    fn suggestion(&self, binary: &Binary, instruction: Instruction) -> Option<(u32, String)> {
        const BUILT_IN: u32 = Decoration::BuiltIn as u32;
        let width = |stem: &str, bits: u32| if bits == 32 { stem.into() } else { format!("{stem}{bits}") };
        Some(match (instruction.op()?, instruction.words) {
            (Op::Name, [id, name @ ..]) => (*id, text(name)?.0),
            (Op::Decorate, &[id, BUILT_IN, which]) => (id, format!("gl_{}", grammar::name(b'B', which)?)),
            (Op::TypeVoid, &[id]) => (id, "void".into()),
            (Op::TypeBool, &[id]) => (id, "bool".into()),
            (Op::TypeInt, &[id, bits, sign]) => (id, width(if sign == 0 { "uint" } else { "int" }, bits)),
            (Op::TypeFloat, &[id, 16]) => (id, "half".into()),
            (Op::TypeFloat, &[id, 64]) => (id, "double".into()),
            (Op::TypeFloat, &[id, bits]) => (id, width("float", bits)),
            (Op::TypeVector, &[id, lane, count]) => (id, format!("v{count}{}", self.get(lane))),
            (Op::TypeMatrix, &[id, column, count]) => (id, format!("mat{count}{}", self.get(column))),
            (Op::TypeArray, &[id, element, length]) => (id, format!("_arr_{}_{}", self.get(element), self.get(length))),
            (Op::TypeRuntimeArray, &[id, element]) => (id, format!("_runtimearr_{}", self.get(element))),
            (Op::TypeStruct, &[id, ..]) => (id, format!("_struct_{id}")),
            (Op::TypePointer, &[id, class, pointee]) => {
                (id, format!("_ptr_{}_{}", grammar::name(b'S', class)?, self.get(pointee)))
            }
            (Op::TypeSampler, &[id]) => (id, "sampler".into()),
            (Op::TypeImage, &[id, _, shape, ..]) => (id, format!("image{}", grammar::name(b'Z', shape)?)),
            (Op::TypeSampledImage, &[id, image]) => (id, format!("sampled_{}", self.get(image))),
            (Op::ConstantTrue, &[_, id]) => (id, "true".into()),
            (Op::ConstantFalse, &[_, id]) => (id, "false".into()),
            (Op::Constant, &[ty, id, ..]) => {
                let Operand::Typed(number, bits) = binary.operands(instruction)?.pop()? else { return None };
                (id, format!("{}_{}", self.get(ty), listing::number(number, bits).replace('-', "n")))
            }
            _ => return None,
        })
    }
}
