//! Literals, and the types that they have until their context gives them a real one.

use hlslc_base::Span;
use hlslc_syntax::ast::{BinaryOp, FloatSuffix, IntegerSuffix};
use smallvec::{SmallVec, smallvec};

use crate::check::Checker;
use crate::{Base, Constant, ExprId, ExprKind, Ty, Type};

impl Checker<'_> {
    pub(super) fn integer_literal(&mut self, value: u64, suffix: IntegerSuffix, decimal: bool, span: Span) -> ExprId {
        let (fits_int, fits_uint) = (i32::try_from(value).is_ok(), u32::try_from(value).is_ok());
        if self.dialect().has_32_bit_literals() {
            let (ty, value) = match suffix {
                _ if !fits_uint => return self.fail(span, "this integer does not fit in 32 bits"),
                IntegerSuffix::None if decimal => (Ty::scalar(Base::LiteralInt), (value as i32).into()),
                IntegerSuffix::Long if decimal => (Ty::INT, (value as i32).into()),
                _ => (Ty::UINT, value as i64),
            };
            return self.value(ExprKind::Constant(Constant::Integer(value)), ty, span);
        }
        let base = match suffix {
            IntegerSuffix::UnsignedLongLong => Base::Uint64,
            IntegerSuffix::Unsigned | IntegerSuffix::UnsignedLong => {
                if fits_uint {
                    Base::Uint
                } else {
                    Base::Uint64
                }
            }
            IntegerSuffix::None if self.dialect().has_literal_types() => Base::LiteralInt,
            _ if i64::try_from(value).is_err() => Base::Uint64,
            IntegerSuffix::LongLong => Base::Int64,
            _ if fits_int => Base::Int,
            _ if fits_uint && !decimal => Base::Uint,
            _ => Base::Int64,
        };
        self.value(ExprKind::Constant(Constant::Integer(value as i64)), Ty::scalar(base), span)
    }

    pub(super) fn float_literal(&mut self, value: f64, suffix: FloatSuffix, span: Span) -> ExprId {
        let base = match suffix {
            FloatSuffix::None if self.dialect().has_literal_types() => Base::LiteralFloat,
            FloatSuffix::None | FloatSuffix::Float => Base::Float,
            FloatSuffix::Half => {
                if self.options.target.native_16bit {
                    Base::Float16
                } else {
                    Base::Float
                }
            }
            FloatSuffix::Double => Base::Double,
        };
        self.value(ExprKind::Constant(Constant::Float(value).wrapped(base)), Ty::scalar(base), span)
    }

    /// An operator on two literals. `None` for a division by zero.
    pub(super) fn fold_literals(&self, op: BinaryOp, a: Constant, b: Constant, base: Base) -> Option<Constant> {
        if base != Base::LiteralInt || !self.dialect().has_32_bit_literals() {
            return a.binary(op, b, base);
        }
        // FXC's arithmetic does not wrap: what overflows is the lowest `int`.
        let is_arithmetic = matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide);
        let value = a.binary(op, b, if is_arithmetic { base } else { Base::Int })?.as_integer();
        Some(Constant::Integer(i32::try_from(value).unwrap_or(i32::MIN).into()))
    }

    #[inline]
    pub(super) fn has_literal_type(&self, value: ExprId) -> bool {
        matches!(self.program[self.ty(value)], Type::Numeric(base, _) if base.is_literal())
    }

    pub(in crate::check) fn concrete_type(&mut self, ty: Ty) -> Ty {
        match self.program[ty] {
            Type::Numeric(Base::LiteralInt, shape) => self.program.types.shaped(Base::Int, shape),
            Type::Numeric(Base::LiteralFloat, shape) => self.program.types.shaped(Base::Float, shape),
            _ => ty,
        }
    }

    /// Gives a value of literal type the type that it has on its own: `float`, or the first integer that holds it.
    pub(in crate::check) fn concrete(&mut self, value: ExprId) -> ExprId {
        if self.has_literal_type(value) {
            self.settle(value, Base::Int);
        }
        value
    }

    /// Retypes, in place, a computation on literals that is not a single constant. It is done in 32 bits, unless its
    /// numbers need more or `wanted` has more.
    pub(super) fn settle(&mut self, root: ExprId, wanted: Base) {
        let mut nodes: SmallVec<[ExprId; 8]> = smallvec![root];
        let (mut next, mut lowest, mut highest) = (0, 0, 0);
        while let Some(&node) = nodes.get(next) {
            next += 1;
            let operands: SmallVec<[ExprId; 4]> = match self.program[node].kind {
                ExprKind::Constant(Constant::Integer(value)) => {
                    (lowest, highest) = (lowest.min(value), highest.max(value));
                    continue;
                }
                ExprKind::Convert(operand) | ExprKind::Unary(_, operand) => smallvec![operand],
                ExprKind::Swizzle { object, .. } | ExprKind::Index { object, .. } => smallvec![object],
                ExprKind::Binary { op: BinaryOp::Comma, right, .. } => smallvec![right],
                ExprKind::Binary { left, right, .. } | ExprKind::Conditional { then: left, otherwise: right, .. } => {
                    smallvec![left, right]
                }
                ExprKind::Intrinsic { arguments, .. } => self.program[arguments].into(),
                _ => continue,
            };
            nodes.extend(operands.into_iter().filter(|&operand| self.has_literal_type(operand)));
        }
        let integer = match wanted {
            Base::Int64 | Base::Uint64 => Base::Int64,
            _ if i32::try_from(lowest).is_ok() && i32::try_from(highest).is_ok() => Base::Int,
            _ if lowest >= 0 && u32::try_from(highest).is_ok() => Base::Uint,
            _ => Base::Int64,
        };
        let float = if wanted == Base::Double { Base::Double } else { Base::Float };
        for node in nodes {
            let Type::Numeric(literal, shape) = self.program[self.ty(node)] else { continue };
            let base = if literal.is_float() { float } else { integer };
            self.program[node].ty = self.program.types.shaped(base, shape);
            if let ExprKind::Constant(constant) = &mut self.program[node].kind {
                *constant = constant.wrapped(base);
            }
        }
    }
}
