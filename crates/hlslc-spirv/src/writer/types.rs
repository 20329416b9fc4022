//! The types of values, which have no layout, and constants.
//!
//! A matrix is its transpose: each of HLSL's rows is one of SPIR-V's columns. With one row it is just that row, with
//! one column a vector, and of anything but floats an array of rows.

use hlslc_interface::{Scalar, SpecializationId, Type, TypeId};
use spirv::{Capability, Decoration, Op as Spv};

use super::Writer;
use crate::assembler::{Id, Words};

impl Writer<'_> {
    #[inline]
    pub(super) fn ty(&mut self, ty: TypeId) -> Id {
        if self.type_ids[ty] == 0 {
            self.type_ids[ty] = self.declare_type(ty);
        }
        self.type_ids[ty]
    }

    fn declare_type(&mut self, ty: TypeId) -> Id {
        match self.types[ty] {
            Type::Void => self.out.ty(Spv::TypeVoid, &[]),
            Type::Scalar(scalar) => self.declare_scalar(scalar),
            Type::Vector(_, 5..) => self.fail("Vulkan has no vectors of more than four lanes"),
            Type::Vector(scalar, lanes) => {
                let scalar = self.ty(TypeId::scalar(scalar));
                self.out.ty(Spv::TypeVector, &[scalar, lanes])
            }
            Type::Matrix { scalar, rows, columns } => self.matrix_type(scalar, rows.into(), columns.into()),
            Type::Array { element, len } => {
                let element = self.ty(element);
                self.array_type(element, len, None)
            }
            Type::Struct(id) => {
                let definition = &self.types[id];
                let members: Words = definition.members.iter().map(|member| self.ty(member.ty)).collect();
                let id = self.out.struct_type(&definition.name, &members);
                for (index, member) in definition.members.iter().enumerate() {
                    self.out.names.push_text(Spv::MemberName, words![id, index], &member.name, &[]);
                }
                id
            }
            Type::RayQuery { .. } => {
                self.require(Capability::RayQueryKHR);
                self.out.ty(Spv::TypeRayQueryKHR, &[])
            }
            Type::Inline { index, .. } => self.inline_type(index),
            Type::Node(_) | Type::Hit => unreachable!("the checker allows these only for DXIL"),
            Type::Resource(_) | Type::Pointer(_) => self.unresolved_resource(),
        }
    }

    fn declare_scalar(&mut self, scalar: Scalar) -> Id {
        match scalar {
            Scalar::Bool => return self.out.ty(Spv::TypeBool, &[]),
            Scalar::I16 | Scalar::U16 => self.require(Capability::Int16),
            Scalar::I64 | Scalar::U64 => self.require(Capability::Int64),
            Scalar::F16 => self.require(Capability::Float16),
            Scalar::F64 => self.require(Capability::Float64),
            _ => {}
        }
        if scalar.is_float() {
            self.out.ty(Spv::TypeFloat, &[scalar.bits()])
        } else {
            self.out.ty(Spv::TypeInt, words![scalar.bits(), scalar.is_signed()])
        }
    }

    pub(super) fn matrix_type(&mut self, scalar: Scalar, rows: u32, columns: u32) -> Id {
        if rows == 1 || columns == 1 {
            return self.ty(TypeId::short_vector(scalar, rows * columns));
        }
        let row = self.ty(TypeId::short_vector(scalar, columns));
        if scalar.is_float() {
            self.out.ty(Spv::TypeMatrix, &[row, rows])
        } else {
            self.array_type(row, Some(rows), None)
        }
    }

    pub(super) fn array_type(&mut self, element: Id, len: Option<u32>, stride: Option<u32>) -> Id {
        match len {
            Some(0) => self.fail("SPIR-V has no arrays without elements"),
            Some(len) => {
                let len = self.u32(len);
                self.out.any_type(Spv::TypeArray as u32, &[element, len], stride)
            }
            None => self.out.any_type(Spv::TypeRuntimeArray as u32, &[element], stride),
        }
    }

    /// Whether `ty` is a matrix that stands for its only row, so that a step into it takes no index.
    pub(super) fn is_single_row(&self, ty: TypeId) -> bool {
        matches!(self.types[ty], Type::Matrix { rows: 1, .. })
    }

    /// The sizes of the scalars in `ty`, each as a bit.
    pub(super) fn scalar_sizes(&mut self, ty: TypeId) -> u32 {
        let ty = self.types.innermost(ty);
        self.types.scalar_of(ty).map(Scalar::size).or_else(|| self.scalar_sizes.get(&ty).copied()).unwrap_or_else(
            || {
                let sizes = self.types.members(ty).iter().fold(0, |sizes, member| sizes | self.scalar_sizes(member.ty));
                self.scalar_sizes.insert(ty, sizes);
                sizes
            },
        )
    }

    #[inline]
    pub(super) fn u32(&mut self, number: u32) -> Id {
        match self.small_numbers.get(number as usize) {
            Some(&id) if id != 0 => id,
            Some(_) => {
                self.small_numbers[number as usize] = self.constant(Scalar::U32, number.into());
                self.small_numbers[number as usize]
            }
            None => self.constant(Scalar::U32, number.into()),
        }
    }

    pub(super) fn constant(&mut self, scalar: Scalar, bits: u64) -> Id {
        let ty = self.ty(TypeId::scalar(scalar));
        match scalar {
            Scalar::Bool => self.out.constant(if bits == 0 { Spv::ConstantFalse } else { Spv::ConstantTrue }, ty, &[]),
            _ => self.out.constant(Spv::Constant, ty, &literal(scalar, bits)),
        }
    }

    /// `number` in every lane of a scalar or vector type.
    pub(super) fn number(&mut self, ty: TypeId, number: f64) -> Id {
        let (scalar, lanes) = self.shape(ty);
        let bits = match scalar {
            Scalar::F16 => half::f16::from_f64(number).to_bits().into(),
            Scalar::F32 | Scalar::MinF16 => (number as f32).to_bits().into(),
            Scalar::F64 => number.to_bits(),
            _ => number as i64 as u64 & u64::MAX >> (64 - scalar.bits()),
        };
        let lane = self.constant(scalar, bits);
        if lanes == 1 { lane } else { self.constant_composite(ty, &[lane; 4][..lanes as usize]) }
    }

    pub(super) fn constant_composite(&mut self, ty: TypeId, parts: &[Id]) -> Id {
        if self.is_single_row(ty) {
            return parts[0];
        }
        let ty = self.ty(ty);
        self.out.constant(Spv::ConstantComposite, ty, parts)
    }

    /// Takes as many scalars from `bits` as `ty` has.
    pub(super) fn constant_from_scalars(&mut self, ty: TypeId, bits: &mut std::slice::Iter<u64>) -> Id {
        let Some(count) = self.types.part_count(ty) else {
            return self.constant(self.shape(ty).0, bits.next().copied().unwrap_or(0));
        };
        let parts: Words =
            (0..count).map(|index| self.constant_from_scalars(self.types.part(ty, index), bits)).collect();
        self.constant_composite(ty, &parts)
    }

    pub(super) fn undefined(&mut self, ty: TypeId) -> Id {
        let ty = self.ty(ty);
        self.out.constant(Spv::Undef, ty, &[])
    }

    pub(super) fn specialization(&mut self, which: SpecializationId) -> Id {
        if let Some(&id) = self.specializations.get(&which) {
            return id;
        }
        let constant = &self.module.specialization_constants[which];
        let (scalar, ty, id) = (self.shape(constant.ty).0, self.ty(constant.ty), self.out.fresh_id());
        match (scalar, constant.default_bits) {
            (Scalar::Bool, 0) => self.out.globals.push(Spv::SpecConstantFalse, &[ty, id]),
            (Scalar::Bool, _) => self.out.globals.push(Spv::SpecConstantTrue, &[ty, id]),
            (_, bits) => self.out.globals.push_parts(Spv::SpecConstant, &[ty, id], &literal(scalar, bits)),
        }
        self.out.name(id, &constant.name);
        self.out.decorate(id, Decoration::SpecId, &[constant.id]);
        self.specializations.insert(which, id);
        id
    }
}

/// A number's words. A narrow signed one is extended to fill its word.
pub(super) fn literal(scalar: Scalar, bits: u64) -> Words {
    match scalar {
        Scalar::I16 => Words::from_slice(&[bits as i16 as u32]),
        _ if scalar.size() == 8 => Words::from_slice(&[bits as u32, (bits >> 32) as u32]),
        _ => Words::from_slice(&[bits as u32]),
    }
}
