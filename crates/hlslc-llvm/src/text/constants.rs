//! Operands: names, constants and constant expressions.

use super::Reader;
use super::lexer::Kind;
use crate::model::{BinaryOperator, Cast, Operation, Type, TypeId, ValueId, ValueKind};
use crate::{Error, Result};

pub(super) fn is_value_keyword(word: &str) -> bool {
    const WORDS: [&str; 13] = [
        "true",
        "false",
        "null",
        "none",
        "undef",
        "poison",
        "zeroinitializer",
        "splat",
        "c",
        "asm",
        "blockaddress",
        "dso_local_equivalent",
        "no_cfi",
    ];
    WORDS.contains(&word) || is_expression_keyword(word)
}

fn is_expression_keyword(word: &str) -> bool {
    matches!(word, "getelementptr" | "icmp" | "fcmp" | "select" | "extractelement" | "insertelement" | "shufflevector")
        || Cast::from_name(word).is_some()
        || BinaryOperator::from_name(word).is_some()
}

impl Reader<'_> {
    pub(super) fn typed_value(&mut self) -> Result<ValueId> {
        let ty = self.ty()?;
        self.value(ty)
    }

    pub(super) fn value(&mut self, ty: TypeId) -> Result<ValueId> {
        if self.module.types[ty] == Type::Metadata {
            let metadata = self.metadata()?;
            return Ok(self.module.add_value(ty, ValueKind::Metadata(metadata)));
        }
        while self.eat("dso_local_equivalent") || self.eat("no_cfi") {}
        if !matches!(self.token.kind, Kind::Local | Kind::Global) {
            let kind = self.nested(|this| this.constant(ty))?;
            return Ok(self.module.add_value(ty, kind));
        }
        let token = self.advance();
        let name = self.intern(token);
        let names = if token.kind == Kind::Local { &mut self.locals } else { &mut self.globals };
        let value = names.refer(name, token.offset, || self.module.add_value(ty, ValueKind::Undefined));
        if token.kind == Kind::Local && self.module.type_of(value) != ty {
            return Err(Error::new("this value has another type elsewhere").at(Some(token.offset)));
        }
        Ok(value)
    }

    fn constant(&mut self, ty: TypeId) -> Result<ValueKind> {
        if self.token.kind == Kind::Number {
            let kind = number(self.token.text, &self.module.types[ty]);
            let kind = kind.ok_or_else(|| self.error("this is not a number of its type"))?;
            self.advance();
            return Ok(kind);
        }
        let start = self.token;
        self.advance();
        Ok(match start.spelling() {
            "true" => ValueKind::Integer(1),
            "false" => ValueKind::Integer(0),
            "null" | "none" | "zeroinitializer" => ValueKind::Zero,
            "undef" | "poison" => ValueKind::Undefined,
            "c" => {
                ValueKind::Data(self.take(Kind::String, "a string")?.unescaped().into_iter().map(u64::from).collect())
            }
            "splat" => {
                self.expect("(")?;
                let lane = self.typed_value()?;
                self.expect(")").map(|()| self.module.values[lane].kind.clone())?
            }
            "[" => self.aggregate("]")?,
            "{" => self.aggregate("}")?,
            "<" if self.eat("{") => {
                let kind = self.aggregate("}")?;
                self.expect(">").map(|()| kind)?
            }
            "<" => self.aggregate(">")?,
            "asm" => {
                while ["sideeffect", "alignstack", "inteldialect", "unwind"].iter().any(|word| self.eat(word)) {}
                let is_empty = self.take(Kind::String, "the assembly")?.text.is_empty();
                self.expect(",")?;
                self.take(Kind::String, "the constraints").map(|_| ValueKind::Assembly { is_empty })?
            }
            word if is_expression_keyword(word) => self.expression(word)?,
            _ => return Err(Error::new("expected a value").at(Some(start.offset))),
        })
    }

    fn aggregate(&mut self, close: &str) -> Result<ValueKind> {
        let parts = self.list(close, Self::typed_value)?;
        Ok(ValueKind::Aggregate(self.module.operands.add(&parts)))
    }

    fn expression(&mut self, word: &str) -> Result<ValueKind> {
        let predicate = if word.ends_with("cmp") { Some(self.predicate(word)?) } else { None };
        self.attributes()?;
        self.expect("(")?;
        let operation = match word {
            "getelementptr" => {
                let source = self.ty()?;
                self.expect(",").map(|()| Operation::ElementPointer { source })?
            }
            "select" => Operation::Select,
            "extractelement" => Operation::ExtractElement,
            "insertelement" => Operation::InsertElement,
            _ if let Some(predicate) = predicate => Operation::Compare(predicate),
            _ if let Some(cast) = Cast::from_name(word) => Operation::Cast(cast),
            _ => BinaryOperator::from_name(word).map_or(Operation::ShuffleVector, Operation::Binary),
        };
        let operands = self.list(")", |this| {
            this.eat("inrange");
            let operand = this.typed_value()?;
            if this.eat("to") {
                this.ty()?;
            }
            Ok(operand)
        })?;
        Ok(ValueKind::Expression(operation, self.module.operands.add(&operands)))
    }
}

fn number(text: &[u8], ty: &Type) -> Option<ValueKind> {
    let text = str::from_utf8(text).ok()?;
    let hexadecimal = |prefix| u64::from_str_radix(text.strip_prefix(prefix)?, 16).ok();
    // A float of any width is written as the double that equals it.
    let double = || hexadecimal("0x").or_else(|| text.parse().ok().map(f64::to_bits));
    Some(match *ty {
        Type::Integer(bits) => {
            let number = text.parse::<u128>().or_else(|_| text.parse().map(i128::cast_unsigned)).ok()?;
            ValueKind::Integer(number & u128::MAX >> 128u32.saturating_sub(bits))
        }
        Type::Half => ValueKind::Float(
            hexadecimal("0xH").or_else(|| Some(half::f16::from_f64(f64::from_bits(double()?)).to_bits().into()))?,
        ),
        Type::Float => ValueKind::Float(narrowed(double()?).into()),
        Type::Double => ValueKind::Float(double()?),
        Type::Foreign(_) => ValueKind::Undefined,
        _ => return None,
    })
}

/// A conversion would be free to change a NaN's bits.
fn narrowed(bits: u64) -> u32 {
    match f64::from_bits(bits) {
        double if double.is_nan() => (bits >> 32) as u32 & 0xff80_0000 | (bits >> 29) as u32 & 0x007f_ffff,
        double => (double as f32).to_bits(),
    }
}
