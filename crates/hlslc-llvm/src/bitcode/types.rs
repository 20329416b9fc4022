//! The table of types.

use hlslc_bitcode::codes::types as code;
use hlslc_bitcode::read::Read;
use hlslc_bitcode::read::stream::Fields;

use super::Reader;
use crate::model::{Type, TypeId};

/// As in LLVM.
const WIDEST_INTEGER: u32 = 1 << 23;

impl Reader<'_> {
    pub(super) fn type_table(&mut self) -> Read<()> {
        let (mut record, mut name) = (Vec::new(), None);
        while let Some(code) = self.stream.next_record(&mut record)? {
            let mut fields = Fields(&record);
            let ty = match code {
                code::COUNT => continue,
                code::STRUCT_NAME => {
                    name = Some(self.module.names.intern(&fields.text()));
                    continue;
                }
                code::OPAQUE => self.module.types.declare(name.take()),
                code::NAMED_STRUCT => {
                    let (declared, is_packed) = (self.module.types.declare(name), fields.next()? != 0);
                    let fields = self.type_list(fields.0)?;
                    self.module.types.define(declared, Type::Struct { name: name.take(), fields, is_packed });
                    declared
                }
                code::TARGET => {
                    let count = fields.word()? as usize;
                    let (types, integers) = fields.0.split_at_checked(count).ok_or("a target's type is cut short")?;
                    let (name, types) = (name.take().ok_or("a target's type has no name")?, self.type_list(types)?);
                    let integers = integers.iter().map(|&integer| integer as u32).collect();
                    self.module.types.intern(Type::Target { name, types, integers })
                }
                _ => self.module.types.intern(self.unnamed_type(code, fields)?),
            };
            self.types.push(ty);
        }
        Ok(())
    }

    fn unnamed_type(&self, code: u32, mut fields: Fields) -> Read<Type> {
        Ok(match code {
            code::VOID => Type::Void,
            code::LABEL => Type::Label,
            code::METADATA => Type::Metadata,
            code::TOKEN => Type::Token,
            code::HALF => Type::Half,
            code::FLOAT => Type::Float,
            code::DOUBLE => Type::Double,
            code::BFLOAT => Type::Foreign("bfloat"),
            code::FP128 => Type::Foreign("fp128"),
            code::PPC_FP128 => Type::Foreign("ppc_fp128"),
            code::X86_FP80 => Type::Foreign("x86_fp80"),
            code::X86_MMX => Type::Foreign("x86_mmx"),
            code::X86_AMX => Type::Foreign("x86_amx"),
            code::INTEGER => match fields.word()? {
                bits @ 1..=WIDEST_INTEGER => Type::Integer(bits),
                bits => return Err(format!("an integer has {bits} bits")),
            },
            // LLVM 15 can still say what a pointer points to, but every instruction says it too.
            code::POINTER => {
                Type::Pointer { address_space: Fields(&fields.0[fields.0.len().min(1)..]).word()?, pointee: None }
            }
            code::OPAQUE_POINTER => Type::Pointer { address_space: fields.word()?, pointee: None },
            code::ARRAY => Type::Array { count: fields.next()?, element: self.ty(fields.next()?)? },
            code::VECTOR => match (fields.word()?, self.ty(fields.next()?)?, fields.optional()) {
                (0, ..) => return Err("a vector has no lanes".into()),
                (.., Some(1)) => Type::Foreign("vscale"),
                (count, element, _) => Type::Vector { element, count },
            },
            code::LITERAL_STRUCT => {
                Type::Struct { name: None, is_packed: fields.next()? != 0, fields: self.type_list(fields.0)? }
            }
            code::FUNCTION => Type::Function {
                is_variadic: fields.next()? != 0,
                result: self.ty(fields.next()?)?,
                parameters: self.type_list(fields.0)?,
            },
            _ => return Err(format!("a type is of the unknown kind {code}")),
        })
    }

    pub(super) fn ty(&self, number: u64) -> Read<TypeId> {
        let ty = usize::try_from(number).ok().and_then(|number| self.types.get(number));
        ty.copied().ok_or_else(|| format!("type {number} is used before it is defined"))
    }

    fn type_list(&self, numbers: &[u64]) -> Read<Box<[TypeId]>> {
        numbers.iter().map(|&number| self.ty(number)).collect()
    }

    pub(super) fn pointer_type(&mut self, address_space: u64) -> TypeId {
        self.module.types.intern(Type::Pointer { address_space: address_space as u32, pointee: None })
    }

    /// `lane`, or a vector of it if `shape` is a vector.
    pub(super) fn shaped_like(&mut self, shape: TypeId, lane: TypeId) -> TypeId {
        match self.module.types[shape] {
            Type::Vector { count, .. } => self.module.types.intern(Type::Vector { element: lane, count }),
            _ => lane,
        }
    }

    /// Whether it is a float, or a vector of them.
    pub(super) fn has_floats(&self, ty: TypeId) -> bool {
        let types = &self.module.types;
        matches!(types[types.lanes(ty).0], Type::Half | Type::Float | Type::Double | Type::Foreign(_))
    }
}
