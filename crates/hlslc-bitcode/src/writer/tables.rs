//! Writes a module's tables: attributes, types, constants and metadata.

use super::stream::{FIRST_ABBREVIATION, Field};
use super::{Writer, signed_field, type_field};
use crate::codes::{attribute, block, constant, metadata, types};
use crate::{Attribute, AttributeSlot, Constant, Metadata, Type, TypeId, Value, ValueKind};

impl Writer<'_> {
    pub(super) fn attributes(&mut self) {
        let lists = &self.module.attributes;
        if lists.is_empty() {
            return;
        }
        let block = self.stream.enter(block::ATTRIBUTE_GROUPS, &[]);
        let mut fields = Vec::new();
        for (group, number) in lists.values().flatten().zip(1..) {
            let slot = match group.slot {
                AttributeSlot::Function => u32::MAX,
                AttributeSlot::Result => 0,
                AttributeSlot::Parameter(index) => index + 1,
            };
            fields.clear();
            fields.extend([number, slot.into()]);
            for &attribute in &group.attributes {
                match attribute {
                    Attribute::Flag(key) => fields.extend([0, key.into()]),
                    Attribute::Integer(key, value) => fields.extend([1, key.into(), value]),
                    Attribute::Text { key, value } => {
                        fields.push(if value.is_some() { 4 } else { 3 });
                        for text in [key].into_iter().chain(value) {
                            fields.extend(self.module.names.text(text).bytes().chain([0]).map(u64::from));
                        }
                    }
                }
            }
            self.stream.record(attribute::GROUP, &fields);
        }
        self.stream.exit(block);

        let block = self.stream.enter(block::ATTRIBUTES, &[]);
        let mut first = 1;
        for groups in lists.values() {
            self.stream.record_of(attribute::LIST, &[], (first..first + groups.len()).map(|number| number as u64));
            first += groups.len();
        }
        self.stream.exit(block);
    }

    pub(super) fn types(&mut self) {
        const NAME: &[Field] = &[Field::Literal(types::STRUCT_NAME), Field::Array, Field::Fixed(8)];
        let block = self.stream.enter(block::TYPES, &[NAME]);
        self.stream.record(types::COUNT, &[self.module.types.iter().len() as u64]);
        for (ty, members) in self.module.types.iter() {
            if let Type::Struct { name: Some(name), .. } | Type::Opaque { name } = ty {
                self.stream.abbreviation(FIRST_ABBREVIATION);
                self.stream.text(self.module.names.text(name));
            }
            let (code, fields): (_, &[u64]) = match ty {
                Type::Void => (types::VOID, &[]),
                Type::Half => (types::HALF, &[]),
                Type::Float => (types::FLOAT, &[]),
                Type::Double => (types::DOUBLE, &[]),
                Type::Label => (types::LABEL, &[]),
                Type::Metadata => (types::METADATA, &[]),
                Type::Integer { bits } => (types::INTEGER, &[bits.into()]),
                Type::Pointer { pointee, address_space } => {
                    (types::POINTER, &[type_field(pointee), address_space.into()])
                }
                Type::Array { element, length } => (types::ARRAY, &[length.into(), type_field(element)]),
                Type::Vector { element, length } => (types::VECTOR, &[length.into(), type_field(element)]),
                Type::Struct { name: None, packed } => (types::LITERAL_STRUCT, &[packed.into()]),
                Type::Struct { name: Some(_), packed } => (types::NAMED_STRUCT, &[packed.into()]),
                Type::Opaque { .. } => (types::OPAQUE, &[0]),
                Type::Function { result } => (types::FUNCTION, &[0, type_field(result)]),
            };
            self.stream.record_of(code, fields, members.iter().copied().map(type_field));
        }
        self.stream.exit(block);
    }

    pub(super) fn constants(&mut self) {
        const SET_TYPE: &[Field] = &[Field::Literal(constant::SET_TYPE), Field::Variable(6)];
        const INTEGER: &[Field] = &[Field::Literal(constant::INTEGER), Field::Variable(8)];
        let block = self.stream.enter(block::CONSTANTS, &[SET_TYPE, INTEGER]);
        let mut current_type = None;
        for (ty, constant, operands) in self.module.constants.iter() {
            if current_type.replace(ty) != Some(ty) {
                self.stream.abbreviation(FIRST_ABBREVIATION);
                self.stream.field(type_field(ty));
            }
            match constant {
                Constant::Undef => self.stream.record(constant::UNDEF, &[]),
                Constant::Null | Constant::Integer(0) | Constant::Float(0) => self.stream.record(constant::NULL, &[]),
                Constant::Integer(value) => {
                    self.stream.abbreviation(FIRST_ABBREVIATION + 1);
                    self.stream.variable(signed_field(value), 8);
                }
                Constant::Float(bits) => self.stream.record(constant::FLOAT, &[bits]),
                Constant::Aggregate => self.aggregate(ty, operands),
                Constant::Cast(cast) => self.expression(constant::CAST, cast as u64, operands),
                Constant::ElementPointer { pointee, in_bounds } => {
                    let code = if in_bounds { constant::IN_BOUNDS_ELEMENT_POINTER } else { constant::ELEMENT_POINTER };
                    self.expression(code, type_field(pointee), operands);
                }
            }
        }
        self.stream.exit(block);
    }

    /// An array or a vector of plain numbers holds them in place, as LLVM's own writer has it.
    fn aggregate(&mut self, ty: TypeId, parts: &[Value]) {
        let module = self.module;
        let bits = |part: &Value| match part.kind() {
            ValueKind::Constant(id) => match module.constants.get(id) {
                (TypeId::FLOAT | TypeId::DOUBLE, Constant::Float(bits), _) => Some(bits),
                (TypeId::I8, Constant::Integer(value), _) => Some((value as u8).into()),
                (TypeId::I16, Constant::Integer(value), _) => Some((value as u16).into()),
                (TypeId::I32, Constant::Integer(value), _) => Some((value as u32).into()),
                (TypeId::I64, Constant::Integer(value), _) => Some(value as u64),
                _ => None,
            },
            _ => None,
        };
        if !matches!(module.types.get(ty), Type::Struct { .. }) && parts.iter().all(|part| bits(part).is_some()) {
            self.stream.begin_record(constant::DATA, parts.len());
            parts.iter().filter_map(bits).for_each(|bits| self.stream.field(bits));
        } else {
            self.stream.begin_record(constant::AGGREGATE, parts.len());
            parts.iter().for_each(|&part| self.stream.field(self.number(part)));
        }
    }

    fn expression(&mut self, code: u32, first: u64, operands: &[Value]) {
        self.stream.begin_record(code, 1 + 2 * operands.len());
        self.stream.field(first);
        operands.iter().for_each(|&operand| self.typed_global(operand));
    }

    fn typed_global(&mut self, value: Value) {
        let ty = self.module.type_of(value).expect("only a function's body refers to its locals");
        self.stream.field(type_field(ty));
        self.stream.field(self.number(value));
    }

    pub(super) fn metadata(&mut self) {
        const TEXT: &[Field] = &[Field::Fixed(3), Field::Array, Field::Fixed(8)];
        const VALUE: &[Field] = &[Field::Literal(metadata::VALUE), Field::Variable(6), Field::Variable(6)];
        let table = &self.module.metadata;
        let text = |writer: &mut Self, code, text| {
            writer.stream.abbreviation(FIRST_ABBREVIATION);
            writer.stream.fixed(code, 3);
            writer.stream.text(writer.module.names.text(text));
        };
        let block = self.stream.enter(block::METADATA, &[TEXT, VALUE]);
        for (item, operands) in table.iter() {
            let operands = operands.iter().map(|operand| operand.map_or(0, |id| id.index() as u64 + 1));
            match item {
                Metadata::String(string) => text(self, metadata::STRING, string),
                Metadata::Value(value) => {
                    self.stream.abbreviation(FIRST_ABBREVIATION + 1);
                    self.typed_global(value);
                }
                Metadata::Node { distinct: false } => self.stream.record_of(metadata::NODE, &[], operands),
                Metadata::Node { distinct: true } => self.stream.record_of(metadata::DISTINCT_NODE, &[], operands),
                Metadata::Debug { kind, distinct } => self.stream.record_of(kind as u32, &[distinct.into()], operands),
            }
        }
        for (name, nodes) in &table.named {
            text(self, metadata::NAME, *name);
            self.stream.record_of(metadata::NAMED_NODE, &[], nodes.iter().map(|id| id.index() as u64));
        }
        self.stream.exit(block);

        if !table.kinds.is_empty() {
            let block = self.stream.enter(block::METADATA, &[]);
            table.kinds.iter().for_each(|(kind, &name)| self.text_record(metadata::KIND, &[kind.index() as u64], name));
            self.stream.exit(block);
        }
    }
}
