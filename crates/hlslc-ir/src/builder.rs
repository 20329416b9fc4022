//! Building a function, one instruction after another.

use hlslc_base::{HashMap, List, Span};
use hlslc_interface::{Scalar, TypeId, Types};
use smallvec::SmallVec;

use crate::{Control, Flags, Function, Hint, Instruction, Label, Op, Region, Value};

/// Appends to the innermost open region. What is emitted after that region's terminator is dropped.
///
/// A control instruction is built with [`open`](Self::open), then [`begin_region`](Self::begin_region) and
/// [`end_region`](Self::end_region) for each of its regions, then [`close`](Self::close).
pub struct Builder<'a> {
    pub types: &'a mut Types,
    pub function: Function,
    /// Given to each new instruction.
    pub span: Span,
    /// Given to each new instruction.
    pub flags: Flags,
    floating: HashMap<(Op, TypeId, u64), Value>,
    composites: HashMap<(TypeId, SmallVec<[Value; 4]>), Value>,
    /// The instructions of all open regions, outermost first.
    pending: Vec<Value>,
    open_regions: Vec<OpenRegion>,
    /// The finished regions of all open control instructions, outermost first.
    finished_regions: Vec<Region>,
    open_controls: Vec<OpenControl>,
}

struct OpenRegion {
    parameters: List<Value>,
    selectors: List<u64>,
    first_pending: usize,
    terminated: bool,
}

struct OpenControl {
    label: Label,
    first_region: usize,
}

impl<'a> Builder<'a> {
    /// Starts the body of `function`, which must have none yet.
    pub fn new(types: &'a mut Types, function: Function, parameters: &[TypeId]) -> Self {
        let mut builder = Self {
            types,
            span: function.span,
            function,
            flags: Flags::empty(),
            floating: HashMap::default(),
            composites: HashMap::default(),
            pending: Vec::new(),
            open_regions: Vec::new(),
            finished_regions: Vec::new(),
            open_controls: Vec::new(),
        };
        builder.function.body.parameters = builder.begin_region(parameters, &[]);
        builder
    }

    /// Ends the body, with a return of an undefined value if it has no terminator.
    pub fn finish(mut self) -> Function {
        let result = self.function.result;
        let value = if result == TypeId::VOID { Value::ABSENT } else { self.undefined(result) };
        self.emit(Op::Return, TypeId::VOID, &[value]);
        self.function.body = self.take_region();
        self.function
    }

    #[inline]
    pub fn ty(&self, value: Value) -> TypeId {
        self.function[value].ty
    }

    /// False once the current region has its terminator.
    pub fn is_reachable(&self) -> bool {
        self.open_regions.last().is_some_and(|region| !region.terminated)
    }

    #[inline]
    pub fn emit(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        self.emit_with(op, ty, operands, 0)
    }

    pub fn emit_with(&mut self, op: Op, ty: TypeId, operands: &[Value], immediate: u64) -> Value {
        let value = self.add(op, ty, operands, immediate);
        if let Some(region) = self.open_regions.last_mut().filter(|region| !region.terminated) {
            self.pending.push(value);
            region.terminated = op.is_terminator();
        }
        value
    }

    /// A constant, undefined value, specialisation constant, global or parameter.
    pub fn floating(&mut self, op: Op, ty: TypeId, immediate: u64) -> Value {
        *self.floating.entry((op, ty, immediate)).or_insert_with(|| {
            let (flags, operands, span) = (Flags::empty(), List::EMPTY, Span::NONE);
            self.function.instructions.push(Instruction { op, flags, ty, immediate, operands, span })
        })
    }

    pub fn undefined(&mut self, ty: TypeId) -> Value {
        self.floating(Op::Undefined, ty, 0)
    }

    /// Bits beyond the scalar's width are dropped.
    pub fn constant(&mut self, scalar: Scalar, bits: u64) -> Value {
        self.floating(Op::Constant, TypeId::scalar(scalar), bits & (u64::MAX >> (64 - scalar.bits())))
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.constant(Scalar::Bool, value.into())
    }

    pub fn u32(&mut self, value: u32) -> Value {
        self.constant(Scalar::U32, value.into())
    }

    /// `number` in every lane of a scalar or vector type.
    pub fn number(&mut self, ty: TypeId, number: f64) -> Value {
        let Some(scalar) = self.types.scalar_of(ty) else { return self.undefined(ty) };
        let bits = match scalar {
            Scalar::Bool => u64::from(number != 0.0),
            Scalar::F16 => half::f16::from_f64(number).to_bits().into(),
            Scalar::F32 | Scalar::MinF16 => (number as f32).to_bits().into(),
            Scalar::F64 => number.to_bits(),
            _ => number as i64 as u64,
        };
        let lane = self.constant(scalar, bits);
        self.splat(lane, self.types.lanes(ty))
    }

    /// Zero in every scalar of `ty`.
    pub fn zero(&mut self, ty: TypeId) -> Value {
        let Some(count) = self.types.part_count(ty) else { return self.number(ty, 0.0) };
        let parts: SmallVec<[Value; 4]> = (0..count).map(|index| self.zero(self.types.part(ty, index))).collect();
        self.construct(ty, &parts)
    }

    /// The scalar itself for one lane.
    pub fn splat(&mut self, scalar: Value, lanes: u32) -> Value {
        self.vector(&SmallVec::<[Value; 4]>::from_elem(scalar, lanes as usize))
    }

    /// The scalar itself for one lane.
    pub fn vector(&mut self, lanes: &[Value]) -> Value {
        match self.types.scalar_of(self.ty(lanes[0])) {
            Some(scalar) if lanes.len() > 1 => {
                let ty = self.types.vector(scalar, lanes.len() as u32);
                self.construct(ty, lanes)
            }
            _ => lanes[0],
        }
    }

    pub fn construct(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        if !parts.iter().all(|&part| self.function.is_constant(part)) {
            return self.emit(Op::Construct, ty, parts);
        }
        *self.composites.entry((ty, parts.into())).or_insert_with(|| {
            let (op, flags, operands) = (Op::Composite, Flags::empty(), self.function.lists.add(parts));
            self.function.instructions.push(Instruction { op, flags, ty, immediate: 0, operands, span: Span::NONE })
        })
    }

    pub fn extract(&mut self, aggregate: Value, part: u32) -> Value {
        self.emit_with(Op::Extract, self.types.part(self.ty(aggregate), part), &[aggregate], part.into())
    }

    /// A lane of a vector, or a scalar itself.
    pub fn lane(&mut self, value: Value, lane: u32) -> Value {
        if self.types.lanes(self.ty(value)) == 1 { value } else { self.extract(value, lane) }
    }

    /// One to four lanes of a vector or a scalar.
    pub fn swizzle(&mut self, value: Value, lanes: &[u8]) -> Value {
        let source = self.ty(value);
        match (self.types.scalar_of(source), lanes) {
            (_, &[lane]) => self.lane(value, lane.into()),
            (Some(scalar), _) if self.types.lanes(source) > 1 => {
                let pattern = lanes.iter().rev().fold(0, |pattern, &lane| pattern << 8 | u64::from(lane));
                self.emit_with(Op::Swizzle, TypeId::short_vector(scalar, lanes.len() as u32), &[value], pattern)
            }
            _ => self.splat(value, lanes.len() as u32),
        }
    }

    /// An operation whose result has the type of its first operand.
    pub fn arithmetic(&mut self, op: Op, operands: &[Value]) -> Value {
        self.emit(op, self.ty(operands[0]), operands)
    }

    /// An operation that gives a bool for each lane of its first operand.
    pub fn test(&mut self, op: Op, operands: &[Value]) -> Value {
        let ty = self.types.with_scalar(self.ty(operands[0]), Scalar::Bool);
        self.emit(op, ty, operands)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(Op::Select, self.ty(if_true), &[condition, if_true, if_false])
    }

    /// Converts each lane of a scalar or vector.
    pub fn convert(&mut self, value: Value, scalar: Scalar) -> Value {
        self.retype(Op::Convert, value, scalar)
    }

    pub fn bitcast(&mut self, value: Value, scalar: Scalar) -> Value {
        self.retype(Op::Bitcast, value, scalar)
    }

    pub fn variable(&mut self, ty: TypeId) -> Value {
        let pointer = self.types.pointer(ty);
        self.emit(Op::Variable, pointer, &[])
    }

    pub fn access(&mut self, pointer: Value, index: Value) -> Value {
        let member = self.function.constant_bits(index).unwrap_or(0) as u32;
        let part = self.types.part(self.types.pointee(self.ty(pointer)), member);
        let ty = self.types.pointer(part);
        self.emit(Op::Access, ty, &[pointer, index])
    }

    pub fn access_part(&mut self, pointer: Value, part: u32) -> Value {
        let index = self.u32(part);
        self.access(pointer, index)
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.emit(Op::Load, self.types.pointee(self.ty(pointer)), &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.emit(Op::Store, TypeId::VOID, &[pointer, value]);
    }

    /// Emits `exit`, `continue` or `repeat`.
    pub fn jump(&mut self, op: Op, label: Label, arguments: &[Value]) -> Value {
        self.emit_with(op, TypeId::VOID, arguments, label.index() as u64)
    }

    /// Starts a `block`, `if`, `switch` or `loop`.
    pub fn open(&mut self, op: Op, operands: &[Value], hint: Hint) -> Label {
        let label = self.function.controls.next_id();
        let instruction = self.emit_with(op, TypeId::VOID, operands, label.index() as u64);
        self.function.controls.push(Control { instruction, regions: List::EMPTY, results: List::EMPTY, hint });
        self.open_controls.push(OpenControl { label, first_region: self.finished_regions.len() });
        label
    }

    /// Starts the next region of the innermost open control instruction, and returns its parameters.
    pub fn begin_region(&mut self, parameters: &[TypeId], selectors: &[u64]) -> List<Value> {
        let parameters = self.add_each(Op::Argument, parameters);
        let selectors = self.function.selectors.add(selectors);
        self.open_regions.push(OpenRegion {
            parameters,
            selectors,
            first_pending: self.pending.len(),
            terminated: false,
        });
        parameters
    }

    /// A region with no terminator gets its natural one, with no arguments.
    pub fn end_region(&mut self) {
        let control = self.open_controls.last().expect("a region belongs to an open control instruction");
        let op = match self.function[self.function.controls[control.label].instruction].op {
            Op::Loop if self.finished_regions.len() == control.first_region => Op::Continue,
            Op::Loop => Op::Repeat,
            _ => Op::Exit,
        };
        if self.is_reachable() {
            self.jump(op, control.label, &[]);
        }
        let region = self.take_region();
        self.finished_regions.push(region);
    }

    /// Ends the innermost open control instruction, and returns its results.
    pub fn close(&mut self, results: &[TypeId]) -> List<Value> {
        let OpenControl { label, first_region } = self.open_controls.pop().expect("a control instruction is open");
        let regions = self.function.regions.collect(self.finished_regions.drain(first_region..));
        let results = self.add_each(Op::Result, results);
        let control = &mut self.function.controls[label];
        (control.regions, control.results) = (regions, results);
        results
    }

    fn retype(&mut self, op: Op, value: Value, scalar: Scalar) -> Value {
        let ty = self.types.with_scalar(self.ty(value), scalar);
        if ty == self.ty(value) { value } else { self.emit(op, ty, &[value]) }
    }

    fn take_region(&mut self) -> Region {
        let OpenRegion { parameters, selectors, first_pending, .. } =
            self.open_regions.pop().expect("a region is open");
        Region { parameters, selectors, instructions: self.function.lists.collect(self.pending.drain(first_pending..)) }
    }

    fn add_each(&mut self, op: Op, types: &[TypeId]) -> List<Value> {
        let values: SmallVec<[Value; 8]> = types.iter().map(|&ty| self.add(op, ty, &[], 0)).collect();
        self.function.lists.add(&values)
    }

    fn add(&mut self, op: Op, ty: TypeId, operands: &[Value], immediate: u64) -> Value {
        let operands = self.function.lists.add(operands);
        self.function.instructions.push(Instruction { op, flags: self.flags, ty, immediate, operands, span: self.span })
    }
}
