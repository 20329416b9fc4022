//! Random programs that always end, and never read anything undefined. Nothing in them is folded.

use hlslc_base::Span;
use hlslc_interface::{Scalar, Type, TypeId};
use hlslc_ir::{Builder, Function, Hint, Label, Module, Op, Value};

const SKELETON: &str = "
struct S { i32, [u32; 2], u32x2, [i32x2; 2] }
global private first: S
global private second: [u32; 2]
global shared third: [u32; 2]
entry @0
  input in: u32
  output out: u32";

const SCALARS: [Scalar; 5] = [Scalar::U32, Scalar::I32, Scalar::Bool, Scalar::I16, Scalar::U64];
const FUNCTIONS: usize = 3;

/// Each function but the first takes a pointer to an `S` and a `u32`, returns an `S`, and calls only later ones.
pub(super) fn program(seed: u64) -> Module {
    let mut module = hlslc_ir::parse(SKELETON).unwrap();
    let globals: Vec<TypeId> = module.globals.values().map(|global| global.ty).collect();
    let (record, mut state) = (globals[0], seed);
    for number in 0..FUNCTIONS {
        let parameters = [module.types.pointer(record), TypeId::U32];
        let (result, parameters) = if number == 0 { (TypeId::VOID, &[][..]) } else { (record, &parameters[..]) };
        let mut builder = Builder::new(&mut module.types, Function::new("f", result, Span::NONE), parameters);
        let mut values = builder.function.lists[builder.function.body.parameters].to_vec();
        for (index, &ty) in globals.iter().enumerate() {
            let pointer = builder.types.pointer(ty);
            values.push(builder.floating(Op::Global, pointer, index as u64));
        }
        let mut generator = Generator { builder, state, number, record, values, jumps: Vec::new() };
        generator.body();
        state = generator.state;
        module.functions.push(generator.builder.finish());
    }
    module
}

struct Generator<'a> {
    builder: Builder<'a>,
    state: u64,
    number: usize,
    record: TypeId,
    /// Those in scope, pointers included.
    values: Vec<Value>,
    /// The jumps that can be made from here, with the types of their arguments.
    jumps: Vec<(Op, Label, Vec<TypeId>)>,
}

impl Generator<'_> {
    fn body(&mut self) {
        let globals = self.values.clone();
        if self.number == 0 {
            for &global in &globals {
                let constant = self.constant(self.builder.types.pointee(self.builder.ty(global)));
                self.builder.store(global, constant);
            }
            let input = self.parameter(0);
            self.values.push(self.builder.load(input));
        }
        self.statements(10, 3);
        for _ in 0..4 {
            self.output();
        }
        self.return_something();
    }

    fn statements(&mut self, most: usize, depth: u32) {
        for _ in 0..self.below(most) {
            match self.below(if depth > 0 { 13 } else { 8 }) {
                0 | 1 => {
                    let ty = self.any_type();
                    let (variable, value) = (self.builder.variable(ty), self.expression(ty, 2));
                    self.builder.store(variable, value);
                    self.values.push(variable);
                }
                2..=5 => {
                    let pointer = self.pointer(None).unwrap();
                    let value = self.expression(self.builder.types.pointee(self.builder.ty(pointer)), 3);
                    self.builder.store(pointer, value);
                }
                6 if self.number + 1 < FUNCTIONS => {
                    let arguments = [self.pointer(Some(self.record)).unwrap(), self.expression(TypeId::U32, 1)];
                    let callee = self.number + 1 + self.below(FUNCTIONS - self.number - 1);
                    self.values.push(self.builder.append(Op::Call, self.record, &arguments, callee as u64));
                }
                6 | 7 => self.output(),
                8..=10 => self.branch(depth - 1),
                _ => self.counted_loop(depth - 1),
            }
        }
    }

    fn branch(&mut self, depth: u32) {
        let (op, operands, count) = match self.below(6) {
            0 => (Op::Block, vec![], 1),
            1 => (Op::Switch, vec![self.small_number(4)], 3),
            _ => (Op::If, vec![self.expression(TypeId::BOOL, 2)], 2),
        };
        let results: Vec<_> = (0..self.below(3)).map(|_| self.any_type()).collect();
        let label = self.builder.open(op, &operands, Hint::None);
        self.jumps.push((Op::Exit, label, results.clone()));
        for case in 0..count {
            self.builder.begin_region(&[], &[case][..usize::from(op == Op::Switch && case < 2)]);
            self.rest_of_region(self.values.len(), depth);
        }
        self.jumps.pop();
        let results = self.builder.close(&results);
        self.values.extend(&self.builder.function.lists[results]);
    }

    fn counted_loop(&mut self, depth: u32) {
        let (carried, hint) = (self.any_type(), self.pick(&[Hint::None, Hint::None, Hint::Loop, Hint::Unroll(None)]));
        let limit = if hint == Hint::Unroll(None) || self.below(2) == 0 { self.pick(&[0, 1, 2, 3]) } else { 4 };
        let limit = if limit < 4 { self.builder.u32(limit) } else { self.small_number(4) };
        let initial = [self.builder.u32(0), self.expression(carried, 1)];
        let (label, outer) = (self.builder.open(Op::Loop, &initial, hint), self.values.len());
        let parameters = self.builder.begin_region(&[TypeId::U32, carried], &[]);
        self.values.extend(&self.builder.function.lists[parameters]);
        let counter = self.values[outer];
        let is_done = self.builder.append(Op::GreaterEqual, TypeId::BOOL, &[counter, limit], 0);
        self.builder.open(Op::If, &[is_done], Hint::None);
        for arm in 0..2 {
            self.builder.begin_region(&[], &[]);
            if arm == 0 {
                self.builder.jump(Op::Exit, label, &[self.values[outer + 1]]);
            }
            self.builder.end_region();
        }
        self.builder.close(&[]);
        self.jumps.extend([Op::Exit, Op::Continue].map(|op| (op, label, vec![carried])));
        self.rest_of_region(outer + 2, depth);
        self.jumps.truncate(self.jumps.len() - 2);

        let passed = self.builder.begin_region(&[carried], &[]);
        self.values.extend(&self.builder.function.lists[passed]);
        self.statements(2, 0);
        let one = self.builder.u32(1);
        let next = [self.builder.append(Op::Add, TypeId::U32, &[counter, one], 0), self.expression(carried, 1)];
        self.builder.jump(Op::Repeat, label, &next);
        self.builder.end_region();
        self.values.truncate(outer);
        let results = self.builder.close(&[carried]);
        self.values.extend(&self.builder.function.lists[results]);
    }

    fn rest_of_region(&mut self, outer_values: usize, depth: u32) {
        self.statements(4, depth);
        match self.below(16) {
            0 => self.return_something(),
            roll => {
                let target = if roll < 4 { self.below(self.jumps.len()) } else { self.jumps.len() - 1 };
                let (op, label, types) = self.jumps[target].clone();
                let arguments: Vec<_> = types.iter().map(|&ty| self.expression(ty, 1)).collect();
                self.builder.jump(op, label, &arguments);
            }
        }
        self.builder.end_region();
        self.values.truncate(outer_values);
    }

    fn return_something(&mut self) {
        let value = if self.number == 0 { Value::ABSENT } else { self.expression(self.record, 1) };
        self.builder.emit(Op::Return, TypeId::VOID, &[value]);
    }

    fn output(&mut self) {
        let (output, value) = (self.parameter(1), self.expression(TypeId::U32, 3));
        self.builder.store(output, value);
        // Or else only the last output would count.
        self.builder.emit(Op::Barrier, TypeId::VOID, &[]);
    }

    fn parameter(&mut self, index: u64) -> Value {
        let pointer = self.builder.types.pointer(TypeId::U32);
        self.builder.floating(Op::Parameter, pointer, index)
    }

    fn expression(&mut self, ty: TypeId, depth: u32) -> Value {
        let known: Vec<_> = self.values.iter().copied().filter(|&value| self.builder.ty(value) == ty).collect();
        let count = self.builder.types.part_count(ty);
        let (op, operands, immediate) = match (self.below(if depth > 0 { 12 } else { 5 }), count) {
            (0 | 1, _) if !known.is_empty() => return self.pick(&known),
            (0..=3, _) if let Some(pointer) = self.pointer(Some(ty)) => (Op::Load, vec![pointer], 0),
            (0..=4, _) => return self.constant(ty),
            (5, _) => (Op::Select, [TypeId::BOOL, ty, ty].map(|ty| self.expression(ty, depth - 1)).to_vec(), 0),
            (6, Some(count)) => {
                let part = self.below(count as usize) as u32;
                let types = [ty, self.builder.types.part(ty, part)];
                (Op::Insert, types.map(|ty| self.expression(ty, depth - 1)).to_vec(), part.into())
            }
            (7, Some(_)) if self.builder.types.lanes(ty) > 1 => {
                (Op::Swizzle, vec![self.expression(ty, depth - 1)], self.pick(&[0, 1, 256, 257]))
            }
            (roll, Some(count)) if roll == 8 || self.builder.types.lanes(ty) == 1 => (
                Op::Construct,
                (0..count).map(|index| self.expression(self.builder.types.part(ty, index), depth - 1)).collect(),
                0,
            ),
            (6, None) if let Type::Scalar(scalar) = self.builder.types[ty] => {
                (Op::Extract, vec![self.expression(TypeId::short_vector(scalar, 2), depth - 1)], self.below(2) as u64)
            }
            _ => self.operation(ty, depth - 1),
        };
        let value = self.builder.append(op, ty, &operands, immediate);
        self.values.push(value);
        value
    }

    fn operation(&mut self, ty: TypeId, depth: u32) -> (Op, Vec<Value>, u64) {
        use Op::*;
        let other = self.pick(&SCALARS);
        let other_type = self.builder.types.with_scalar(ty, other);
        let op = match self.builder.types.scalar_of(ty) {
            Some(Scalar::Bool) if other == Scalar::Bool => self.pick(&[Not, And, Or, Xor, Equal, NotEqual]),
            Some(Scalar::Bool) => {
                self.pick(&[Not, And, Or, Convert, Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual])
            }
            _ => self.pick(&[
                Convert, Convert, Add, Add, Subtract, Multiply, Negate, Not, And, Or, Xor, ShiftLeft, ShiftRight, Min,
                Max, Abs, Divide, Remainder,
            ]),
        };
        let takes_other = matches!(op, Convert | Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual);
        let operand_type = if takes_other { other_type } else { ty };
        let mut operands: Vec<_> =
            (0..*op.operand_counts().start()).map(|_| self.expression(operand_type, depth)).collect();
        if matches!(op, Divide | Remainder) {
            let divisor = self.pick(&[1.0, 2.0, 3.0, 8.0]);
            operands[1] = self.builder.number(ty, divisor);
        }
        (op, operands, 0)
    }

    /// A pointer into a variable, to something of the type that is wanted, if a few tries find one.
    fn pointer(&mut self, wanted: Option<TypeId>) -> Option<Value> {
        let pointee = |this: &Self, pointer| this.builder.types.pointee(this.builder.ty(pointer));
        let roots: Vec<_> = self.values.iter().copied().filter(|&value| pointee(self, value) != TypeId::VOID).collect();
        for _ in 0..4 {
            let mut pointer = self.pick(&roots);
            loop {
                let ty = pointee(self, pointer);
                let count = self.builder.types.part_count(ty);
                if wanted.map_or(count.is_none() || self.below(4) == 0, |wanted| wanted == ty) {
                    return Some(pointer);
                }
                let Some(count) = count else { break };
                let part = self.below(count as usize) as u32;
                let index = if ty != self.record && self.below(6) == 0 {
                    self.small_number(count)
                } else {
                    self.builder.u32(part)
                };
                pointer = self.builder.access(pointer, index);
            }
        }
        roots.into_iter().find(|&root| Some(pointee(self, root)) == wanted)
    }

    /// Less than `bound`, which is a power of two.
    fn small_number(&mut self, bound: u32) -> Value {
        let known: Vec<_> =
            self.values.iter().copied().filter(|&value| self.builder.ty(value) == TypeId::U32).collect();
        let operands = [self.pick(&known), self.builder.u32(bound - 1)];
        self.builder.append(Op::And, TypeId::U32, &operands, 0)
    }

    fn constant(&mut self, ty: TypeId) -> Value {
        let Some(count) = self.builder.types.part_count(ty) else {
            let number = self.pick(&[0.0, 0.0, 1.0, 1.0, -1.0, 2.0, 3.0, 15.0, 31.0, 255.0, 65535.0, -32768.0]);
            return self.builder.number(ty, number);
        };
        let parts: Vec<_> = (0..count).map(|index| self.constant(self.builder.types.part(ty, index))).collect();
        self.builder.construct(ty, &parts)
    }

    fn any_type(&mut self) -> TypeId {
        let part = self.below(8) as u32;
        let others = [self.record, TypeId::U32, TypeId::BOOL, TypeId::U32];
        if part < 4 { self.builder.types.part(self.record, part) } else { others[part as usize - 4] }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % bound
    }
}
