//! Atomics, barriers, and the methods of raw and structured buffers.

use hlslc_interface::{Scalar, TypeId};
use hlslc_ir::{AtomicOp, BarrierFlags, Op, Value};
use hlslc_sema::{ExprId, Intrinsic, Method};

use super::Arguments;
use crate::body::Body;
use crate::place::{Root, Selection};

pub(crate) fn atomic_operation(intrinsic: Intrinsic) -> Option<AtomicOp> {
    use Intrinsic as I;
    Some(match intrinsic {
        I::InterlockedAdd => AtomicOp::Add,
        I::InterlockedAnd => AtomicOp::And,
        I::InterlockedOr => AtomicOp::Or,
        I::InterlockedXor => AtomicOp::Xor,
        I::InterlockedMin => AtomicOp::Min,
        I::InterlockedMax => AtomicOp::Max,
        I::InterlockedExchange => AtomicOp::Exchange,
        I::InterlockedCompareStore
        | I::InterlockedCompareExchange
        | I::InterlockedCompareStoreFloatBitwise
        | I::InterlockedCompareExchangeFloatBitwise => AtomicOp::CompareExchange,
        _ => return None,
    })
}

fn raw_atomic_operation(method: Method) -> Option<AtomicOp> {
    use Method as M;
    Some(match method {
        M::InterlockedAdd | M::InterlockedAdd64 => AtomicOp::Add,
        M::InterlockedAnd | M::InterlockedAnd64 => AtomicOp::And,
        M::InterlockedOr | M::InterlockedOr64 => AtomicOp::Or,
        M::InterlockedXor | M::InterlockedXor64 => AtomicOp::Xor,
        M::InterlockedMin | M::InterlockedMin64 => AtomicOp::Min,
        M::InterlockedMax | M::InterlockedMax64 => AtomicOp::Max,
        M::InterlockedExchange | M::InterlockedExchange64 | M::InterlockedExchangeFloat => AtomicOp::Exchange,
        M::InterlockedCompareStore
        | M::InterlockedCompareExchange
        | M::InterlockedCompareStore64
        | M::InterlockedCompareExchange64
        | M::InterlockedCompareStoreFloatBitwise
        | M::InterlockedCompareExchangeFloatBitwise => AtomicOp::CompareExchange,
        _ => return None,
    })
}

/// The value and the comparand, from the arguments after the destination.
fn atomic_operands(inputs: &[Value]) -> (Value, Value) {
    if let [comparand, value] = *inputs { (value, comparand) } else { (inputs[0], Value::ABSENT) }
}

impl Body<'_, '_> {
    pub(super) fn atomic(&mut self, operation: AtomicOp, arguments: &[ExprId]) -> Value {
        let (place, arguments) = (self.place(arguments[0]), self.arguments(&arguments[1..]));
        let (value, comparand) = atomic_operands(&arguments.inputs);
        let pointer = match (place.root, &place.selection) {
            (Root::Pointer(pointer), Selection::Whole | Selection::Component(_) | Selection::Components(_))
                if self.function[self.function.root_of(pointer)].op != Op::Variable =>
            {
                let index = match place.selection {
                    Selection::Components(ref lanes) => self.u32(lanes[0].into()),
                    Selection::Component(index) => index,
                    _ => self.u32(0),
                };
                self.component_pointer(pointer, index)
            }
            (Root::Texel { handle, coordinate, .. }, _) if self.resource_type(handle).element == place.ty => {
                let old = self.emit_with(
                    Op::TexelAtomic,
                    place.ty,
                    &[handle, coordinate, value, comparand],
                    operation as u64,
                );
                return self.give(&arguments, &[old]);
            }
            (Root::Texel { .. }, _) => {
                return self.error(TypeId::VOID, "an atomic operation needs a texel that is a scalar");
            }
            (_, Selection::Bits { .. }) => {
                return self.error(TypeId::VOID, "an atomic operation cannot work on a bit-field");
            }
            _ => {
                return self.error(TypeId::VOID, "an atomic operation needs groupshared memory or a writable resource");
            }
        };
        let ty = self.type_of(value);
        let old = self.emit_with(Op::Atomic, ty, &[pointer, value, comparand], operation as u64);
        self.give(&arguments, &[old])
    }

    /// `Barrier(memory, semantics)`, whose arguments are the bits of `MEMORY_TYPE_FLAG` and `BARRIER_SEMANTIC_FLAG`.
    pub(super) fn barrier(&mut self, memory: Value, semantics: Value) -> Value {
        let (operands, is_object) = ([memory, semantics], self.type_of(memory) != TypeId::U32);
        let (Some(memory), Some(semantics)) = (
            if is_object { Some(1) } else { self.function.constant_bits(memory) },
            self.function.constant_bits(semantics),
        ) else {
            return self.error(TypeId::VOID, "the flags of a barrier must be constant");
        };
        let model = self.context.options.target.profile.model;
        if !self.context.is_vulkan() {
            self.require_model(8, "Barrier");
        }
        if memory > 15 || semantics > if model.at_least(6, 9) { 15 } else { 7 } {
            return self.error(TypeId::VOID, "these are not the flags of a barrier");
        }
        if !self.context.is_vulkan() && (model.at_least(6, 8) || is_object) {
            return self.void(Op::ScopedBarrier, &operands);
        }
        let (resources, shared) = (memory & 1 != 0, memory & 2 != 0);
        let (sync, group_scope, device_scope) = (semantics & 1 != 0, semantics & 2 != 0, semantics & 4 != 0);
        let mut flags = BarrierFlags::empty();
        flags.set(BarrierFlags::GROUP_SYNC, sync);
        flags.set(BarrierFlags::SHARED_MEMORY, shared && self.context.options.target.profile.stage.has_thread_groups());
        flags.set(BarrierFlags::DEVICE_MEMORY, resources && device_scope);
        flags.set(BarrierFlags::DEVICE_MEMORY_IN_GROUP, resources && group_scope && !device_scope);
        if !flags.is_empty() {
            self.emit_with(Op::Barrier, TypeId::VOID, &[], flags.bits());
        }
        Value::ABSENT
    }

    pub(super) fn buffer_method(
        &mut self,
        method: Method,
        ty: TypeId,
        handle: Value,
        arguments: &Arguments,
        row_major: bool,
    ) -> Option<Value> {
        let first = arguments.input(0);
        let count = |this: &mut Self, up: bool| this.emit_with(Op::UpdateCounter, TypeId::U32, &[handle], up.into());
        Some(match method {
            Method::LoadRaw | Method::Load2 | Method::Load3 | Method::Load4 => {
                let value = self.emit_with(Op::RawLoad, ty, &[handle, Value::ABSENT, first], row_major.into());
                self.give_status(arguments, value);
                value
            }
            Method::Store | Method::Store2 | Method::Store3 | Method::Store4 => {
                self.emit_with(Op::RawStore, ty, &[handle, Value::ABSENT, first, arguments.input(1)], row_major.into());
                Value::ABSENT
            }
            Method::LoadStructured | Method::Consume => {
                let index =
                    if method == Method::Consume { count(self, false) } else { self.convert(first, Scalar::U32) };
                let contents = self.contents(handle);
                let element = self.access(contents, index);
                let value = self.load(element);
                self.give_status(arguments, value);
                value
            }
            Method::Append => {
                let (index, contents) = (count(self, true), self.contents(handle));
                let element = self.access(contents, index);
                self.store(element, first);
                Value::ABSENT
            }
            Method::IncrementCounter => count(self, true),
            Method::DecrementCounter => count(self, false),
            _ => {
                let operation = raw_atomic_operation(method)?;
                let (value, comparand) = atomic_operands(&arguments.inputs[1..]);
                let (ty, operands) = (self.type_of(value), [handle, Value::ABSENT, first, value, comparand]);
                let old = self.emit_with(Op::RawAtomic, ty, &operands, operation as u64);
                self.give(arguments, &[old])
            }
        })
    }
}
