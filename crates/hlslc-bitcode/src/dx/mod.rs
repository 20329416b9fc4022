//! DXIL's `dx.op` functions, declared from tables at their first use.

mod classes;
mod opcodes;
pub mod tags;

use std::fmt::Write;

use smallvec::SmallVec;

pub use self::classes::{Class, Effect};
pub use self::opcodes::Opcode;
use crate::{Attribute, AttributeGroup, AttributeSlot, AttributesId, FunctionId, Module, Type, TypeId};

pub const TRIPLE: &str = "dxil-ms-dx";

/// Minimum-precision values take 32 bits of memory.
pub fn data_layout(native_16bit: bool) -> &'static str {
    if native_16bit {
        "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
    } else {
        "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
    }
}

/// The `dx.op` functions that a module has declared so far.
pub struct Declarations {
    native_16bit: bool,
    /// For each class, its latest entry in `overloads`.
    latest: [Option<u16>; Class::COUNT],
    overloads: Vec<Overload>,
    attributes: [Option<AttributesId>; 6],
    name: String,
}

struct Overload {
    ty: TypeId,
    declaration: Declaration,
    earlier: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub function: FunctionId,
    pub result: TypeId,
}

impl Declarations {
    pub fn new(native_16bit: bool) -> Self {
        let (overloads, name) = (Vec::with_capacity(24), String::with_capacity(64));
        Self { native_16bit, latest: [None; Class::COUNT], overloads, attributes: [None; 6], name }
    }

    /// The function of `class` for the type `overload`, which is `void` if the class has no overloads.
    #[inline]
    pub fn get(&mut self, module: &mut Module, class: Class, overload: TypeId) -> Declaration {
        let mut next = self.latest[class as usize];
        while let Some(index) = next {
            let entry = &self.overloads[usize::from(index)];
            if entry.ty == overload {
                return entry.declaration;
            }
            next = entry.earlier;
        }
        self.declare(module, class, overload)
    }

    fn declare(&mut self, module: &mut Module, class: Class, overload: TypeId) -> Declaration {
        let signature = class.signature().as_bytes();
        let result = self.type_of_letter(module, signature[0], overload);
        let mut parameters = SmallVec::<[TypeId; 20]>::from_slice(&[TypeId::I32]);
        parameters.extend(signature[2..].iter().map(|&letter| self.type_of_letter(module, letter, overload)));
        let ty = module.types.function(result, &parameters);
        let attributes = self.attributes(module, class.effect());
        self.set_name(module, "dx.op.", class.name(), overload);
        let declaration = Declaration { function: module.declare(&self.name, ty, Some(attributes)), result };
        let earlier = self.latest[class as usize].replace(self.overloads.len() as u16);
        self.overloads.push(Overload { ty: overload, declaration, earlier });
        declaration
    }

    /// The type that a letter of [`Class::signature`] stands for.
    pub fn type_of_letter(&mut self, module: &mut Module, letter: u8, overload: TypeId) -> TypeId {
        const I32: TypeId = TypeId::I32;
        let mut like_overload = |element| match module.types.get(overload) {
            Type::Vector { length, .. } => module.types.vector(element, length),
            _ => element,
        };
        let (name, fields): (_, &[TypeId]) = match letter {
            b'v' => return TypeId::VOID,
            b'1' => return TypeId::I1,
            b'8' => return TypeId::I8,
            b'w' => return TypeId::I16,
            b'i' => return I32,
            b'h' => return TypeId::HALF,
            b'f' => return TypeId::FLOAT,
            b'd' => return TypeId::DOUBLE,
            b'o' => return overload,
            b'B' => return like_overload(TypeId::I1),
            b'I' => return like_overload(I32),
            b'l' => return module.types.scalar(overload),
            b'R' | b'C' => return self.load_result(module, letter == b'C', overload),
            b'H' => ("dx.types.Handle", &[module.types.pointer(TypeId::I8, 0)]),
            b'N' => ("dx.types.NodeHandle", &[module.types.pointer(TypeId::I8, 0)]),
            b'E' => ("dx.types.NodeRecordHandle", &[module.types.pointer(TypeId::I8, 0)]),
            b'X' => ("dx.types.HitObject", &[module.types.pointer(TypeId::I8, 0)]),
            b'G' => ("dx.types.ResBind", &[I32, I32, I32, TypeId::I8]),
            b'Y' => ("dx.types.ResourceProperties", &[I32; 2]),
            b'n' => ("dx.types.NodeInfo", &[I32; 2]),
            b'e' => ("dx.types.NodeRecordInfo", &[I32; 2]),
            b'D' => ("dx.types.Dimensions", &[I32; 4]),
            b'P' => ("dx.types.SamplePos", &[TypeId::FLOAT; 2]),
            b'S' => ("dx.types.splitdouble", &[I32; 2]),
            b'T' => ("dx.types.twoi32", &[I32; 2]),
            b'K' => ("dx.types.i32c", &[I32, TypeId::I1]),
            b'4' if overload == TypeId::I16 => ("dx.types.fouri16", &[TypeId::I16; 4]),
            b'4' | b'F' => ("dx.types.fouri32", &[I32; 4]),
            _ => unreachable!("a signature has the unknown letter {letter}"),
        };
        module.named_struct(name, fields)
    }

    /// A constant buffer's row, or a resource's values and their status.
    fn load_result(&mut self, module: &mut Module, is_row: bool, overload: TypeId) -> TypeId {
        self.set_name(module, "dx.types.", if is_row { "CBufRet" } else { "ResRet" }, overload);
        let fields: &[TypeId] = match overload {
            TypeId::I64 | TypeId::DOUBLE if is_row => &[overload; 2],
            TypeId::I16 | TypeId::HALF if is_row && self.native_16bit => {
                self.name.push_str(".8");
                &[overload; 8]
            }
            _ if is_row => &[overload; 4],
            _ if module.types.scalar(overload) != overload => &[overload, TypeId::I32],
            _ => &[overload, overload, overload, overload, TypeId::I32],
        };
        module.named_struct(&self.name, fields)
    }

    fn set_name(&mut self, module: &Module, prefix: &str, stem: &str, overload: TypeId) {
        self.name.clear();
        self.name.extend([prefix, stem]);
        if overload != TypeId::VOID {
            self.name.push('.');
            push_overload_name(&mut self.name, module, overload);
        }
    }

    fn attributes(&mut self, module: &mut Module, effect: Effect) -> AttributesId {
        *self.attributes[effect as usize].get_or_insert_with(|| {
            let attributes = match effect {
                Effect::Pure => vec![Attribute::NO_UNWIND, Attribute::READ_NONE],
                Effect::Reads => vec![Attribute::NO_UNWIND, Attribute::READ_ONLY],
                Effect::Writes => vec![Attribute::NO_UNWIND],
                Effect::Barrier => vec![Attribute::NO_DUPLICATE, Attribute::NO_UNWIND],
                Effect::Ends => vec![Attribute::NO_RETURN, Attribute::NO_UNWIND],
                Effect::Arguments => vec![Attribute::NO_UNWIND, Attribute::ARGUMENT_MEMORY_ONLY],
            };
            module.intern_attributes(vec![AttributeGroup { slot: AttributeSlot::Function, attributes }])
        })
    }
}

fn push_overload_name(name: &mut String, module: &Module, ty: TypeId) {
    match module.types.get(ty) {
        Type::Half => name.push_str("f16"),
        Type::Float => name.push_str("f32"),
        Type::Double => name.push_str("f64"),
        Type::Integer { bits } => _ = write!(name, "i{bits}"),
        Type::Struct { name: Some(symbol), .. } => name.push_str(module.names.text(symbol)),
        Type::Pointer { pointee, .. } => push_overload_name(name, module, pointee),
        Type::Vector { element, length } => {
            _ = write!(name, "v{length}");
            push_overload_name(name, module, element);
        }
        other => unreachable!("no operation is overloaded on {other:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_class_has_a_signature_that_can_be_declared() {
        let (mut module, mut declarations) = (Module::new(TRIPLE, ""), Declarations::new(false));
        for opcode in Opcode::ALL {
            let function = declarations.get(&mut module, opcode.class(), TypeId::I32).function;
            let parameters = module.types.members(module.functions[function].ty);
            assert_eq!(parameters.len(), opcode.class().signature().len() - 1, "{opcode:?}");
        }
    }

    #[test]
    fn operations_of_one_class_and_overload_share_a_function() {
        let (mut module, mut declarations) = (Module::new(TRIPLE, ""), Declarations::new(true));
        for (opcode, ty) in [
            (Opcode::Sin, TypeId::FLOAT),
            (Opcode::Sin, TypeId::HALF),
            (Opcode::Cos, TypeId::FLOAT),
            (Opcode::Barrier, TypeId::VOID),
        ] {
            declarations.get(&mut module, opcode.class(), ty);
        }
        let names: Vec<_> = module.functions.values().map(|function| module.names.text(function.name)).collect();
        assert_eq!(names, ["dx.op.unary.f32", "dx.op.unary.f16", "dx.op.barrier"]);
        let row = declarations.get(&mut module, Class::CBufferLoadLegacy, TypeId::HALF).result;
        assert_eq!(module.types.members(row), [TypeId::HALF; 8]);
    }
}
