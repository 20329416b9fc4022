//! Constant arrays. One is a plain value until it is indexed dynamically, and then it needs a constant global.

use hlslc_interface::{Type, TypeId};
use hlslc_ir::{Builder, Flags, Function, Global, GlobalId, Op, Storage, Value, Values};

use super::Evaluator;

impl Evaluator<'_> {
    /// A constant global as a constant.
    pub(super) fn table_contents(&mut self, id: GlobalId) -> Value {
        let Global { ty, storage: Storage::Constant(bits), .. } = &self.globals[id] else { return Value::ABSENT };
        let contents = assemble(&mut self.builder, *ty, &mut bits.iter().copied());
        self.tables.insert(contents, id);
        contents
    }

    /// A load of a constant global that holds `constant`.
    pub(super) fn table_of(&mut self, constant: Value) -> Value {
        let ty = self.builder.ty(constant);
        let id = *self.tables.entry(constant).or_insert_with(|| {
            let mut bits = Vec::new();
            flatten(&self.builder.function, constant, &mut bits);
            let name = format!("table{}", self.globals.len());
            self.globals.push(Global { name, ty, storage: Storage::Constant(bits), span: self.builder.span })
        });
        let pointer = self.builder.types.pointer(ty);
        let global = self.builder.floating(Op::Global, pointer, id.index() as u64);
        self.builder.function[global].flags |= Flags::READ_ONLY;
        self.builder.load(global)
    }
}

fn assemble(builder: &mut Builder<'_>, ty: TypeId, bits: &mut impl Iterator<Item = u64>) -> Value {
    if let Type::Scalar(scalar) = builder.types[ty] {
        return builder.constant(scalar, bits.next().unwrap_or(0));
    }
    let count = builder.types.part_count(ty).unwrap_or(0);
    let mut parts = Values::with_capacity(count as usize);
    for index in 0..count {
        let part = builder.types.part(ty, index);
        parts.push(match builder.types[part] {
            Type::Scalar(scalar) => builder.constant(scalar, bits.next().unwrap_or(0)),
            _ => assemble(builder, part, bits),
        });
    }
    builder.composite(ty, &parts)
}

fn flatten(function: &Function, constant: Value, bits: &mut Vec<u64>) {
    bits.extend(function.constant_bits(constant));
    function.operands(constant).iter().for_each(|&part| flatten(function, part, bits));
}
