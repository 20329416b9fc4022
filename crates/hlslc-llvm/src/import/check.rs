//! The rules of LLVM that the importer relies on. They are checked as each instruction and constant is reached, so a
//! part of a module that no shader uses may hold anything.

use super::Sizes;
use crate::model::{BinaryOperator, Cast, Module, Operation, Predicate, Type, TypeId, ValueId};
use crate::{Result, fail};

const MAX_PARTS: u64 = 1 << 14;
const MAX_INTEGER_BITS: u32 = 128;

/// Whether a value can have this type.
pub(super) fn value_type(module: &Module, sizes: &Sizes, ty: TypeId) -> Result<()> {
    match module.types[module.types.lanes(ty).0] {
        Type::Void | Type::Token | Type::Metadata if module.types.part_count(ty).is_none() => Ok(()),
        Type::Foreign(name) => fail!("no shader has the type '{name}'"),
        Type::Integer(bits) if bits > MAX_INTEGER_BITS => fail!("an integer has more than {MAX_INTEGER_BITS} bits"),
        _ if sizes.part_count(ty).is_some_and(|count| count <= MAX_PARTS) => Ok(()),
        _ => fail!("a value's type has no size, or has more than {MAX_PARTS} parts"),
    }
}

/// Whether the operands and the result, which is void if there is none, are what the operation takes.
pub(super) fn operation(module: &Module, operation: Operation, operands: &[ValueId], result: TypeId) -> Result<()> {
    let types = &module.types;
    let given: smallvec::SmallVec<[TypeId; 4]> = operands.iter().map(|&operand| module.type_of(operand)).collect();
    let lane = |ty| &types[types.lanes(ty).0];
    let is_integer = |ty| matches!(lane(ty), Type::Integer(_));
    let is_float = |ty| matches!(lane(ty), Type::Half | Type::Float | Type::Double);
    let is_pointer = |ty| matches!(lane(ty), Type::Pointer { .. });
    let is_vector = |ty| matches!(types[ty], Type::Vector { .. });
    let are_alike = |a, b| is_vector(a) == is_vector(b) && types.lanes(a).1 == types.lanes(b).1;
    let is_address = |ty| is_pointer(ty) && !is_vector(ty);
    let is_index = |ty| is_integer(ty) && !is_vector(ty);
    let part = |whole, path| {
        let step =
            |ty, &index: &u32| types.part(ty, index.into()).filter(|_| Some(index.into()) < types.part_count(ty));
        module.indices[path].iter().try_fold(whole, step)
    };
    let fits = match (operation, &given[..]) {
        (Operation::Binary(operator), &[a, b]) => {
            use BinaryOperator::*;
            let takes_floats = matches!(operator, FAdd | FSub | FMul | FDiv | FRem);
            a == b && a == result && if takes_floats { is_float(a) } else { is_integer(a) }
        }
        (Operation::Negate, &[a]) => a == result && is_float(a),
        (Operation::Freeze, &[a]) => a == result,
        (Operation::Compare(Predicate(number)), &[a, b]) => {
            let takes = match number {
                ..16 => is_float(a),
                32..42 => is_integer(a) || is_pointer(a),
                _ => false,
            };
            takes && a == b && are_alike(a, result) && *lane(result) == Type::Integer(1)
        }
        (Operation::Cast(Cast::Bitcast), &[a]) if !is_pointer(a) => {
            bit_width(module, a).is_some_and(|bits| Some(bits) == bit_width(module, result))
        }
        (Operation::Cast(cast), &[a]) => {
            are_alike(a, result)
                && match cast {
                    Cast::Trunc | Cast::ZExt | Cast::SExt => is_integer(a) && is_integer(result),
                    Cast::FpToUi | Cast::FpToSi => is_float(a) && is_integer(result),
                    Cast::UiToFp | Cast::SiToFp => is_integer(a) && is_float(result),
                    Cast::FpTrunc | Cast::FpExt => is_float(a) && is_float(result),
                    Cast::PtrToInt | Cast::PtrToAddr => is_pointer(a) && is_integer(result),
                    Cast::IntToPtr => is_integer(a) && is_pointer(result),
                    Cast::Bitcast | Cast::AddressSpace => is_pointer(a) && is_pointer(result),
                }
        }
        (Operation::Select, &[condition, a, b]) => {
            let has_lanes = !is_vector(condition) || are_alike(condition, a);
            *lane(condition) == Type::Integer(1) && has_lanes && a == b && a == result
        }
        (Operation::ExtractValue(path), &[whole]) => part(whole, path) == Some(result),
        (Operation::InsertValue(path), &[whole, new]) => whole == result && part(whole, path) == Some(new),
        (Operation::ExtractElement, &[vector, index]) => {
            is_vector(vector) && is_index(index) && types.lanes(vector).0 == result
        }
        (Operation::InsertElement, &[vector, new, index]) => {
            is_vector(vector) && is_index(index) && vector == result && types.lanes(vector).0 == new
        }
        (Operation::ShuffleVector, &[a, b, mask]) => {
            is_vector(a)
                && a == b
                && is_vector(mask)
                && is_integer(mask)
                && are_alike(mask, result)
                && lane(a) == lane(result)
        }
        (Operation::Call { .. }, &[callee, ..]) => is_address(callee),
        (Operation::Alloca { .. }, [] | [_]) => is_address(result) && given.iter().all(|&count| is_index(count)),
        (Operation::ElementPointer { .. }, &[base, ref indices @ ..]) => {
            let has_lanes = given.iter().all(|&each| !is_vector(each) || are_alike(each, result));
            is_pointer(base) && is_pointer(result) && has_lanes && indices.iter().all(|&index| is_integer(index))
        }
        (Operation::Load { .. }, &[pointer]) | (Operation::Store { .. }, &[pointer, _]) => is_address(pointer),
        (Operation::Atomic(_), &[pointer, value]) => is_address(pointer) && value == result,
        (Operation::CompareExchange, &[pointer, a, b]) => {
            let is_pair = matches!(&types[result], Type::Struct { fields, .. } if **fields == [a, TypeId::I1]);
            is_address(pointer) && a == b && is_pair
        }
        (Operation::Phi, _) => given.iter().all(|&each| each == result),
        (Operation::Fence | Operation::Unreachable, []) | (Operation::Return, [] | [_]) => true,
        (Operation::Branch, [] | [TypeId::I1]) => true,
        (Operation::Switch, &[selector, ref cases @ ..]) => {
            is_index(selector) && cases.iter().all(|&each| each == selector)
        }
        _ => false,
    };
    if !fits {
        fail!("the operands do not fit the operation");
    }
    Ok(())
}

/// Of a number, or a vector of them.
pub(super) fn bit_width(module: &Module, ty: TypeId) -> Option<u32> {
    let (lane, count) = module.types.lanes(ty);
    count.checked_mul(match module.types[lane] {
        Type::Integer(bits) => bits,
        Type::Half => 16,
        Type::Float => 32,
        Type::Double => 64,
        _ => return None,
    })
}
