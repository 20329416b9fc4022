//! Types, names and constants.

use std::fmt::{self, Write};

use super::{Printer, Text, separated};
use crate::read::{Operation, ValueId, ValueKind};
use crate::{Type, TypeId};

impl Printer<'_> {
    pub(super) fn ty(&self, out: &mut Text, ty: TypeId) -> fmt::Result {
        match self.module.types.get(ty) {
            Type::Void => out.write_str("void"),
            Type::Half => out.write_str("half"),
            Type::Float => out.write_str("float"),
            Type::Double => out.write_str("double"),
            Type::Label => out.write_str("label"),
            Type::Metadata => out.write_str("metadata"),
            Type::Integer { bits } => write!(out, "i{bits}"),
            Type::Pointer { pointee, address_space } => {
                self.ty(out, pointee)?;
                if address_space == 0 { out.write_char('*') } else { write!(out, " addrspace({address_space})*") }
            }
            Type::Array { element, length } | Type::Vector { element, length } => {
                let (open, close) = self.brackets(ty);
                write!(out, "{open}{length} x ")?;
                self.ty(out, element)?;
                out.write_str(close)
            }
            Type::Struct { name: None, packed } => self.members(out, ty, packed),
            Type::Struct { name: Some(symbol), .. } | Type::Opaque { name: symbol } => {
                out.write_char('%')?;
                name(out, self.module.names.text(symbol))
            }
            Type::Function { result } => {
                self.ty(out, result)?;
                out.write_str(" (")?;
                separated(out, self.module.types.members(ty), |out, &member| self.ty(out, member))?;
                out.write_char(')')
            }
        }
    }

    pub(super) fn members(&self, out: &mut Text, ty: TypeId, packed: bool) -> fmt::Result {
        let (members, (open, close)) = (self.module.types.members(ty), self.brackets(ty));
        if members.is_empty() {
            return out.write_str(if packed { "<{}>" } else { "{}" });
        }
        out.write_str(open)?;
        separated(out, members, |out, &member| self.ty(out, member))?;
        out.write_str(close)
    }

    fn brackets(&self, ty: TypeId) -> (&'static str, &'static str) {
        match self.module.types.get(ty) {
            Type::Array { .. } => ("[", "]"),
            Type::Vector { .. } => ("<", ">"),
            Type::Struct { packed: true, .. } => ("<{ ", " }>"),
            _ => ("{ ", " }"),
        }
    }

    pub(super) fn typed(&self, out: &mut Text, value: ValueId) -> fmt::Result {
        self.ty(out, self.module.type_of(value))?;
        out.write_char(' ')?;
        self.value(out, value)
    }

    pub(super) fn typed_list(&self, out: &mut Text, values: &[ValueId]) -> fmt::Result {
        separated(out, values, |out, &value| self.typed(out, value))
    }

    pub(super) fn value(&self, out: &mut Text, id: ValueId) -> fmt::Result {
        let value = &self.module.values[id];
        let (open, close) = self.brackets(value.ty);
        match value.kind {
            ValueKind::Variable(_) | ValueKind::Function(_) => self.reference(out, '@', id),
            ValueKind::Parameter | ValueKind::Result(_) => self.reference(out, '%', id),
            ValueKind::Metadata(node) => self.metadata(out, Some(node)),
            ValueKind::Undefined => out.write_str("undef"),
            ValueKind::Null if self.module.pointee(value.ty).is_some() => out.write_str("null"),
            ValueKind::Null => out.write_str("zeroinitializer"),
            ValueKind::Integer(integer) => self.scalar(out, value.ty, integer as u64),
            ValueKind::Float(bits) => self.scalar(out, value.ty, bits),
            ValueKind::Aggregate(parts) => {
                out.write_str(open)?;
                self.typed_list(out, &self.module.operands[parts])?;
                out.write_str(close)
            }
            ValueKind::Data(ref data) => self.data(out, value.ty, data),
            ValueKind::Expression(operation, operands) => {
                let operands = &self.module.operands[operands];
                self.mnemonic(out, operation, operands)?;
                out.write_str(" (")?;
                if matches!(operation, Operation::ElementPointer { .. }) {
                    self.pointee_and_comma(out, operands[0])?;
                }
                self.typed_list(out, operands)?;
                if matches!(operation, Operation::Cast(_)) {
                    out.write_str(" to ")?;
                    self.ty(out, value.ty)?;
                }
                out.write_char(')')
            }
        }
    }

    pub(super) fn pointee_and_comma(&self, out: &mut Text, pointer: ValueId) -> fmt::Result {
        self.ty(out, self.module.types.part(self.module.type_of(pointer), 0))?;
        out.write_str(", ")
    }

    fn reference(&self, out: &mut Text, sigil: char, value: ValueId) -> fmt::Result {
        out.write_char(sigil)?;
        match self.module.values[value].name {
            Some(symbol) => name(out, self.module.names.text(symbol)),
            None => write!(out, "{}", self.values[value]),
        }
    }

    fn data(&self, out: &mut Text, ty: TypeId, data: &[u64]) -> fmt::Result {
        let (element, (open, close)) = (self.module.types.part(ty, 0), self.brackets(ty));
        if element == TypeId::I8 && open == "[" {
            out.write_char('c')?;
            return quoted(out, &data.iter().map(|&byte| byte as u8).collect::<Vec<_>>());
        }
        out.write_str(open)?;
        separated(out, data, |out, &bits| {
            self.ty(out, element)?;
            out.write_char(' ')?;
            self.scalar(out, element, bits)
        })?;
        out.write_str(close)
    }

    fn scalar(&self, out: &mut Text, ty: TypeId, bits: u64) -> fmt::Result {
        match self.module.types.get(ty) {
            Type::Integer { bits: 1 } => write!(out, "{}", bits & 1 != 0),
            Type::Integer { bits: width } => write!(out, "{}", (bits as i64) << (64 - width) >> (64 - width)),
            Type::Half => write!(out, "0xH{:04X}", bits as u16),
            // A conversion could change a NaN's payload.
            Type::Float if f32::from_bits(bits as u32).is_nan() => {
                write!(out, "0x{:016X}", (bits >> 31 & 1) << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29)
            }
            Type::Float => float(out, f32::from_bits(bits as u32).into()),
            _ => float(out, f64::from_bits(bits)),
        }
    }
}

/// In decimal if six places are exact, and else as a double's bits.
fn float(out: &mut Text, value: f64) -> fmt::Result {
    let decimal = format!("{value:.6e}");
    match decimal.split_once('e').filter(|_| decimal.parse() == Ok(value)) {
        Some((digits, exponent)) => write!(out, "{digits}e{:+03}", exponent.parse::<i32>().unwrap_or(0)),
        None => write!(out, "0x{:016X}", value.to_bits()),
    }
}

pub(super) fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_')
}

pub(super) fn name(out: &mut Text, name: &str) -> fmt::Result {
    if name.bytes().all(is_plain) && !name.starts_with(|first: char| first.is_ascii_digit()) {
        return out.write_str(name);
    }
    quoted(out, name.as_bytes())
}

pub(super) fn quoted(out: &mut Text, bytes: &[u8]) -> fmt::Result {
    out.write_char('"')?;
    escaped(out, bytes, |byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\'))?;
    out.write_char('"')
}

pub(super) fn escaped(out: &mut Text, bytes: &[u8], is_kept: impl Fn(u8) -> bool) -> fmt::Result {
    bytes
        .iter()
        .try_for_each(|&byte| if is_kept(byte) { out.write_char(byte.into()) } else { write!(out, "\\{byte:02X}") })
}
