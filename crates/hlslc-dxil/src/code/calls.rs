//! Calls of `dx.op` functions, checked against the stage and the shader model.

use hlslc_base::{ShaderModel, Stage};
use hlslc_bitcode::dx::{Effect, Opcode};
use hlslc_bitcode::{Operation, TypeId, Value};
use hlslc_container::ShaderFlags;
use hlslc_ir as ir;
use smallvec::SmallVec;

use super::Code;

/// A linker turns these into the operations of older shader models.
const TRANSLATABLE: [Opcode; 7] = [
    Opcode::BarrierByMemoryType,
    Opcode::RawBufferLoad,
    Opcode::RawBufferStore,
    Opcode::CreateHandleForLib,
    Opcode::AnnotateHandle,
    Opcode::CreateHandleFromBinding,
    Opcode::QuadVote,
];

type List = SmallVec<[Value; 20]>;

/// What can stand for a call's arguments. A `u32`, `u8` or `bool` is a constant, and a tuple is several in a row.
pub(super) trait Arguments {
    fn push(self, code: &mut Code, list: &mut List);
}

/// The lanes of a vector that may be absent, and `undef` of the given type up to the given count.
pub(super) struct Padded(pub(super) ir::Value, pub(super) usize, pub(super) TypeId);

/// All the lanes of a vector.
pub(super) struct Lanes(pub(super) ir::Value);

impl Code<'_, '_> {
    /// A call that gives a value. `overload` is `void` if the operation has only one form.
    pub(super) fn call(&mut self, opcode: Opcode, overload: TypeId, arguments: impl Arguments) -> Value {
        self.run(opcode, overload, arguments).expect("the operation gives a value")
    }

    #[inline]
    pub(super) fn run(&mut self, opcode: Opcode, overload: TypeId, arguments: impl Arguments) -> Option<Value> {
        let number = self.i32(opcode as u32);
        let mut list = List::from_slice(&[number; 2]);
        arguments.push(self, &mut list);
        self.append_call(opcode, overload, &mut list)
    }

    /// The first of `list` is replaced by the function.
    fn append_call(&mut self, opcode: Opcode, overload: TypeId, list: &mut [Value]) -> Option<Value> {
        self.check(opcode, overload);
        let declaration = self.program.operations.get(&mut self.program.module, opcode.class(), overload);
        debug_assert_eq!(list.len(), opcode.class().signature().len(), "{opcode:?}");
        list[0] = declaration.function.into();
        if declaration.result == TypeId::VOID {
            self.body.statement(Operation::Call(None), list);
            return None;
        }
        let result = self.body.value(Operation::Call(None), declaration.result, list);
        if self.is_precise
            && self.program.module.types.scalar(overload).is_float()
            && opcode.class().effect() != Effect::Reads
        {
            self.mark("dx.precise");
        }
        Some(result)
    }

    /// Gives the last instruction a kind of metadata that has no further content.
    pub(super) fn mark(&mut self, kind: &str) {
        let module = &mut self.program.module;
        let one = module.metadata.value(module.constants.i32(1));
        self.body.attach(module.metadata.kind(module.names.intern(kind)), module.metadata.node(&[Some(one)]));
    }

    #[inline]
    fn check(&mut self, opcode: Opcode, overload: TypeId) {
        self.needs.stages &= opcode.stages();
        if self.stage != Stage::Library && opcode.stages() >> self.stage as u16 & 1 == 0 {
            self.fail(format!("the operation '{opcode:?}' cannot be used in a {} shader", self.stage.name()));
        }
        if opcode.first_model() > self.needs.model && !TRANSLATABLE.contains(&opcode) {
            self.needs.model = opcode.first_model();
        }
        if opcode.first_model() > self.program.model() {
            self.require(opcode.first_model().minor, &format!("the operation '{opcode:?}'"));
        }
        let (letter, type_name) = match self.program.module.types.scalar(overload) {
            TypeId::DOUBLE => (b'd', "double"),
            TypeId::I64 => (b'l', "a 64-bit integer"),
            TypeId::I16 => (b'w', "a 16-bit integer"),
            TypeId::HALF => (b'h', "a 16-bit float"),
            TypeId::I1 => (b'1', "bool"),
            _ => return,
        };
        if !opcode.overloads().as_bytes().contains(&letter) {
            self.fail(format!("the operation '{opcode:?}' cannot take {type_name}"));
        }
    }

    /// An error unless the profile has what `what` needs: shader model 6.`minor`.
    pub(super) fn require(&mut self, minor: u8, what: &str) {
        let (needed, model) = (ShaderModel::new(6, minor), self.program.model());
        if model < needed {
            self.fail(format!("{what} needs shader model {needed}, but the profile has {model}"));
        }
    }

    pub(super) fn note_derivatives(&mut self) {
        self.needs.flags |= ShaderFlags::USES_DERIVATIVES;
        if matches!(self.stage, Stage::Compute | Stage::Mesh | Stage::Amplification) {
            self.require(6, "a derivative outside a pixel shader");
        }
    }
}

macro_rules! single_arguments {
    ($($ty:ty: |$value:ident, $code:ident| $result:expr;)*) => {$(
        impl Arguments for $ty {
            #[inline]
            fn push(self, $code: &mut Code, list: &mut List) {
                let $value = self;
                list.push($result);
            }
        }
    )*};
}

single_arguments! {
    Value: |value, _code| value;
    ir::Value: |value, code| code.get(value);
    u32: |bits, code| code.i32(bits);
    u8: |bits, code| code.program.module.constants.i8(bits);
    bool: |truth, code| code.program.module.constants.i1(truth);
}

impl Arguments for Padded {
    fn push(self, code: &mut Code, list: &mut List) {
        let Self(vector, count, ty) = self;
        let lanes = code.lane_count(vector).min(count);
        list.extend((0..lanes).map(|lane| code.lane(vector, lane)));
        if lanes < count {
            list.extend(std::iter::repeat_n(code.undef(ty), count - lanes));
        }
    }
}

impl Arguments for Lanes {
    fn push(self, code: &mut Code, list: &mut List) {
        list.extend((0..code.lane_count(self.0)).map(|lane| code.lane(self.0, lane)));
    }
}

impl<T: Arguments + Copy> Arguments for &[T] {
    #[inline]
    fn push(self, code: &mut Code, list: &mut List) {
        self.iter().for_each(|argument| argument.push(code, list));
    }
}

impl<T: Arguments> Arguments for Option<T> {
    fn push(self, code: &mut Code, list: &mut List) {
        self.into_iter().for_each(|argument| argument.push(code, list));
    }
}

impl Arguments for () {
    fn push(self, _: &mut Code, _: &mut List) {}
}

macro_rules! tuple_arguments {
    ($(($($name:ident $index:tt),*))*) => {$(
        impl<$($name: Arguments),*> Arguments for ($($name,)*) {
            #[inline]
            fn push(self, code: &mut Code, list: &mut List) {
                $(self.$index.push(code, list);)*
            }
        }
    )*};
}

tuple_arguments! { (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) }
