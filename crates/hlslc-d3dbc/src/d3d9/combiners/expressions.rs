//! A function's numbers in the few operations that model 1 has. A bool is 0 or 1.

use hlslc_base::{Diagnostic, HashMap, IndexVec, Span, define_index};
use hlslc_interface::{Scalar, TypeId, Types};
use hlslc_ir::{Function, Op, SignatureLane, Value};
use smallvec::SmallVec;

use crate::d3d9::loops::number;
use crate::d3d9::model::Model;
use crate::d3d9::tokens::{Name, file};
use crate::d3d9::varyings::Varyings;

define_index! { pub(super) struct Id; }

/// A float that can be a key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Float(u32);

impl Float {
    pub(super) fn new(value: f32) -> Self {
        // There is only one zero.
        Self((value + 0.0).to_bits())
    }

    pub(super) fn get(self) -> f32 {
        f32::from_bits(self.0)
    }
}

/// Something with four lanes that arithmetic starts from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    /// A colour or a set of texture coordinates.
    Input(Name),
    /// By its `row_load`.
    Uniform(Value),
    /// By its `sample`.
    Texel(Value),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Expression {
    Number(Float),
    Lane(Origin, u8),
    /// Times the first number, plus the second.
    Line(Id, Float, Float),
    Sum(Id, Id),
    Product(Id, Id),
    Saturate(Id),
    Dot([Id; 3], [Id; 3]),
    /// The second where the first is at least zero, and else the third.
    Choice(Id, Id, Id),
}

use Expression::*;

#[derive(Clone, Default)]
pub(super) struct Expressions {
    list: IndexVec<Id, (Expression, Span)>,
    ids: HashMap<Expression, Id>,
    lanes: HashMap<Value, SmallVec<[Id; 4]>>,
    span: Span,
}

impl std::ops::Index<Id> for Expressions {
    type Output = Expression;

    fn index(&self, id: Id) -> &Expression {
        &self.list[id].0
    }
}

impl Expressions {
    /// Takes a function without control flow.
    pub(super) fn of(
        function: &Function,
        types: &Types,
        model: Model,
        varyings: &Varyings,
    ) -> Result<Self, Diagnostic> {
        let mut all = Self::default();
        for &value in &function.lists[function.body.instructions] {
            let (instruction, operands) = (function[value], function.operands(value));
            all.span = instruction.span;
            let mut four = |origin| (0..4).map(|lane| all.add(Lane(origin, lane))).collect();
            let lanes = match instruction.op {
                Op::Resource | Op::Discard | Op::StoreOutput | Op::Return => continue,
                Op::RowLoad => four(Origin::Uniform(value)),
                Op::Sample => four(Origin::Texel(value)),
                Op::LoadInput => {
                    let SignatureLane { element, column } = SignatureLane::from_immediate(instruction.immediate);
                    let (name, _) = varyings.register(
                        element,
                        function.constant_bits(operands[0]).unwrap_or(0) as usize,
                        column,
                    )?;
                    [all.add(Lane(Origin::Input(name), column))][..].into()
                }
                Op::Construct => operands.iter().flat_map(|&part| all.lanes(function, part)).collect(),
                Op::Extract => all.lanes(function, operands[0])[instruction.immediate as usize..][..1].into(),
                Op::Swizzle => {
                    let source = all.lanes(function, operands[0]);
                    instruction.immediate.to_le_bytes()[..types.lanes(instruction.ty) as usize]
                        .iter()
                        .map(|&lane| source[usize::from(lane)])
                        .collect()
                }
                op => {
                    let what = || format!("instruction for this '{}'", op.name());
                    [all.operation(function, value).ok_or_else(|| model.lacks(instruction.span, &what()))?][..].into()
                }
            };
            all.lanes.insert(value, lanes);
        }
        Ok(all)
    }

    pub(super) fn lanes(&mut self, function: &Function, value: Value) -> SmallVec<[Id; 4]> {
        match function[value].op {
            Op::Composite => function.operands(value).iter().flat_map(|&part| self.lanes(function, part)).collect(),
            Op::Constant => [self.number(number(function, value).unwrap_or(0.0) as f32)][..].into(),
            _ => self.lanes.get(&value).cloned().unwrap_or_else(|| [self.number(0.0); 4].into()),
        }
    }

    pub(super) fn span(&self, id: Id) -> Span {
        self.list[id].1
    }

    pub(super) fn span_of(&self, origin: Origin) -> Span {
        (0..4).find_map(|lane| self.ids.get(&Lane(origin, lane))).map_or(Span::NONE, |&id| self.span(id))
    }

    /// The numbers of the sets of texture coordinates that are read.
    pub(super) fn coordinate_sets(&self) -> Vec<u32> {
        let set = |each: &(Expression, Span)| {
            if let Lane(Origin::Input((file::COORDINATE, set)), _) = each.0 { Some(set) } else { None }
        };
        self.list.values().filter_map(set).collect()
    }

    fn operation(&mut self, function: &Function, value: Value) -> Option<Id> {
        let operands = function.operands(value);
        let sides: SmallVec<[SmallVec<[Id; 4]>; 3]> = operands.iter().map(|&each| self.lanes(function, each)).collect();
        let [a, b, c] = [0, 1, 2].map(|index| sides.get(index).or(sides.last()).map(|lanes| lanes[0]));
        let (a, b, c, is_bool) = (a?, b?, c?, function[value].ty == TypeId::BOOL);
        let is_float = |value: Value| [Scalar::F32, Scalar::MinF16].map(TypeId::scalar).contains(&function[value].ty);
        let (zero, one) = (self.number(0.0), self.number(1.0));
        Some(match function[value].op {
            Op::Add => self.sum(a, b),
            Op::Subtract => self.difference(a, b),
            Op::Negate => self.line(a, -1.0, 0.0),
            Op::Multiply => self.product(a, b),
            Op::MultiplyAdd => {
                let product = self.product(a, b);
                self.sum(product, c)
            }
            Op::Divide if is_float(value) => self.line(a, self.value(b)?.recip(), 0.0),
            Op::Saturate => self.saturate(a),
            Op::Min if b == one && self.is_positive(a) => self.saturate(a),
            Op::Max if b == zero && self.is_at_most_one(a) => self.saturate(a),
            Op::Min | Op::Max => {
                let ([high, low], difference) =
                    (if function[value].op == Op::Max { [a, b] } else { [b, a] }, self.difference(a, b));
                self.add(Choice(difference, high, low))
            }
            Op::Abs => {
                let negated = self.line(a, -1.0, 0.0);
                self.add(Choice(a, a, negated))
            }
            Op::Dot => self.dot(&sides[0], &sides[1]),
            op @ (Op::GreaterEqual | Op::Less | Op::LessEqual | Op::Greater) => {
                let difference = if matches!(op, Op::GreaterEqual | Op::Less) {
                    self.difference(a, b)
                } else {
                    self.difference(b, a)
                };
                self.add(if matches!(op, Op::Less | Op::Greater) {
                    Choice(difference, zero, one)
                } else {
                    Choice(difference, one, zero)
                })
            }
            Op::Equal => self.is_zero(a, b, [one, zero]),
            Op::NotEqual => self.is_zero(a, b, [zero, one]),
            Op::Convert if is_bool => self.is_zero(a, zero, [zero, one]),
            Op::Convert if is_float(value) || !is_float(operands[0]) => a,
            Op::Bitcast if !is_float(operands[0]) => a,
            Op::Not if is_bool => self.select(a, zero, one),
            Op::And if is_bool => self.select(a, b, zero),
            Op::Or if is_bool => self.select(a, one, b),
            Op::Select => self.select(a, b, c),
            _ => return None,
        })
    }

    pub(super) fn add(&mut self, expression: Expression) -> Id {
        *self.ids.entry(expression).or_insert_with(|| self.list.push((expression, self.span)))
    }

    pub(super) fn number(&mut self, value: f32) -> Id {
        self.add(Number(Float::new(value)))
    }

    pub(super) fn value(&self, id: Id) -> Option<f32> {
        if let Number(value) = self[id] { Some(value.get()) } else { None }
    }

    /// What `id` scales and shifts, and by how much.
    pub(super) fn as_line(&self, id: Id) -> (Id, f32, f32) {
        if let Line(base, scale, offset) = self[id] { (base, scale.get(), offset.get()) } else { (id, 1.0, 0.0) }
    }

    pub(super) fn line(&mut self, id: Id, scale: f32, offset: f32) -> Id {
        let (base, inner_scale, inner_offset) = self.as_line(id);
        match (self.value(base), inner_scale * scale, inner_offset * scale + offset) {
            (Some(value), scale, offset) => self.number(value * scale + offset),
            (_, 0.0, offset) => self.number(offset),
            (_, 1.0, 0.0) => base,
            (_, scale, offset) => self.add(Line(base, Float::new(scale), Float::new(offset))),
        }
    }

    fn sum(&mut self, a: Id, b: Id) -> Id {
        match (self.value(a), self.value(b)) {
            (_, Some(offset)) => self.line(a, 1.0, offset),
            (Some(offset), _) => self.line(b, 1.0, offset),
            _ if a == b => self.line(a, 2.0, 0.0),
            _ => self.add(Sum(a, b)),
        }
    }

    fn difference(&mut self, a: Id, b: Id) -> Id {
        let negated = self.line(b, -1.0, 0.0);
        self.sum(a, negated)
    }

    /// A factor of two or four is applied last, where it is free and cannot overflow first.
    fn product(&mut self, a: Id, b: Id) -> Id {
        for [this, other] in [[a, b], [b, a]] {
            if let Some(scale) = self.value(this) {
                return self.line(other, scale, 0.0);
            }
            if let (base, scale @ (2.0 | 4.0), 0.0) = self.as_line(this) {
                let product = self.product(base, other);
                return self.line(product, scale, 0.0);
            }
        }
        self.add(Product(a, b))
    }

    fn dot(&mut self, a: &[Id], b: &[Id]) -> Id {
        let zero = self.number(0.0);
        let padded = |lanes: &[Id], last: Id| [lanes[0], lanes[1], lanes.get(2).copied().unwrap_or(last)];
        let is_literal = |lanes: &[Id]| lanes.iter().all(|&lane| self.value(lane).is_some());
        let [a, b] = if is_literal(a) { [b, a] } else { [a, b] };
        let (whole, count) = match self[a[0]] {
            _ if a.len() > 2 => (self.add(Dot(padded(a, zero), padded(b, zero))), 3),
            Lane(origin, 0) if is_literal(b) => {
                let third = self.add(Lane(origin, 2));
                (self.add(Dot(padded(a, third), padded(b, zero))), 2)
            }
            _ => (zero, 0),
        };
        a.iter().zip(b).skip(count).fold(whole, |sum, (&a, &b)| {
            let product = self.product(a, b);
            self.sum(product, sum)
        })
    }

    fn saturate(&mut self, id: Id) -> Id {
        match self[id] {
            // The maximum with zero.
            Choice(tested, kept, zero) if tested == kept && self.value(zero) == Some(0.0) => self.saturate(kept),
            Saturate(_) => id,
            _ => self.add(Saturate(id)),
        }
    }

    fn is_zero(&mut self, a: Id, b: Id, [equal, other]: [Id; 2]) -> Id {
        let (forwards, backwards) = (self.difference(a, b), self.difference(b, a));
        let inner = self.add(Choice(backwards, equal, other));
        self.add(Choice(forwards, inner, other))
    }

    fn select(&mut self, condition: Id, if_true: Id, if_false: Id) -> Id {
        match self[condition] {
            Number(value) => {
                if value.get() == 0.0 {
                    if_false
                } else {
                    if_true
                }
            }
            Choice(tested, first, second) if self.value(first).or(self.value(second)).is_some() => {
                let [first, second] = [first, second].map(|each| self.select(each, if_true, if_false));
                self.add(Choice(tested, first, second))
            }
            _ => {
                let tested = self.line(condition, -1.0, 0.5);
                self.add(Choice(tested, if_false, if_true))
            }
        }
    }

    fn is_positive(&self, id: Id) -> bool {
        self.is_unit(id, 4)
            || matches!(self[id], Choice(tested, kept, zero) if tested == kept && self.value(zero) == Some(0.0))
    }

    fn is_at_most_one(&self, id: Id) -> bool {
        matches!(self.as_line(id), (base, scale, offset) if self.is_unit(base, 4) && scale.max(0.0) + offset <= 1.0)
    }

    /// Whether it is sure to be from 0 to 1, as colours and the texels of unsigned formats are.
    pub(super) fn is_unit(&self, id: Id, depth: u32) -> bool {
        let is_unit = |inner: Id| depth > 0 && self.is_unit(inner, depth - 1);
        let is_inside = |value: f32| (0.0..=1.0).contains(&value);
        match self[id] {
            Number(value) => is_inside(value.get()),
            Lane(Origin::Texel(_) | Origin::Input((file::INPUT, _)), _) | Saturate(_) => true,
            Line(base, scale, offset) => {
                is_unit(base) && is_inside(offset.get()) && is_inside(scale.get() + offset.get())
            }
            Product(a, b) | Choice(_, a, b) => is_unit(a) && is_unit(b),
            _ => false,
        }
    }
}
