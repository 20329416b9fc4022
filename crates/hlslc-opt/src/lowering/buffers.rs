//! Buffers and texels: from paths to offsets, and from a program's scalars to the plain numbers that memory holds.

use hlslc_interface::{Placed, ResourceKind, Scalar, Type, TypeId};
use hlslc_ir::{Op, Value};

use super::place::{Offset, Place, Site};
use super::{Leaves, Lowering, is_long};

const ROW_BYTES: u32 = 16;
const MOST_LANES: usize = 4;
/// Of a constant buffer.
const MOST_ROWS: u64 = 4096;

#[derive(Clone, Copy)]
pub(super) struct InBuffer {
    handle: Value,
    kind: ResourceKind,
    /// `None` while the place is still a structured buffer's whole array.
    element: Option<Value>,
    /// In bytes, but for the dynamic part in a constant or texture buffer, which counts rows.
    offset: Offset,
    placed: Placed,
}

impl InBuffer {
    fn has_rows(&self) -> bool {
        matches!(self.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer)
    }
}

impl Lowering<'_> {
    pub(super) fn buffer_contents(&mut self, contents: Value) -> Site {
        let handle = self.scalar(self.source.operands(contents)[0]);
        let resource = self.builder.types.resource(self.builder.ty(handle)).expect("only a buffer has contents");
        let (kind, element) = (resource.kind, (!resource.kind.is_structured()).then_some(Value::ABSENT));
        let placed = Placed::new(resource.element, resource.qualifiers.row_major);
        Site::Buffer(InBuffer { handle, kind, element, offset: Offset::default(), placed })
    }

    /// Where a `raw_load` or a `raw_store` goes.
    pub(super) fn raw_place(&mut self, value: Value) -> Place {
        let (instruction, operands) = (self.source[value], self.source.operands(value));
        let [handle, element, offset] = [0, 1, 2].map(|index| self.scalar(operands[index]));
        let ty = operands.get(3).map_or(instruction.ty, |&stored| self.source[stored].ty);
        let (offset, placed) = (Offset::of(&mut self.builder, offset), Placed::new(ty, instruction.immediate != 0));
        let kind =
            self.builder.types.resource(self.builder.ty(handle)).map_or(ResourceKind::RawBuffer, |each| each.kind);
        let mut buffer = InBuffer { handle, kind, element: Some(element), offset, placed };
        if buffer.has_rows() {
            // The constant part tells reflection which member is read.
            let function = &self.builder.function;
            let row = match (function[element].op, function.operands(element)) {
                (Op::Add, &[dynamic, constant]) if let Some(bits @ ..MOST_ROWS) = function.constant_bits(constant) => {
                    Offset { constant: bits as u32, dynamic: Some(dynamic) }
                }
                _ => Offset::of(&mut self.builder, element),
            };
            buffer.offset =
                Offset { constant: row.constant.wrapping_mul(ROW_BYTES).wrapping_add(offset.constant), ..row };
        }
        Place { ty, site: Site::Buffer(buffer) }
    }

    pub(super) fn raw_access(&mut self, value: Value) -> Leaves {
        let (place, mut leaves) = (self.raw_place(value), Leaves::new());
        match self.source.operands(value).get(3) {
            Some(&stored) => {
                let stored = self.leaves_of(stored);
                self.store_along(place, &[], &stored);
            }
            None => self.load_along(place, &[], &mut leaves),
        }
        leaves
    }

    pub(super) fn stride(&mut self, value: Value) -> Leaves {
        let handle = self.source[self.source.operands(value)[0]].ty;
        let element = self.builder.types.resource(handle).map(|ty| Placed::new(ty.element, ty.qualifiers.row_major));
        let stride = element.map_or(0, |element| self.shared.natural.stride(self.builder.types, element));
        Leaves::from_slice(&[self.builder.u32(stride)])
    }

    pub(super) fn step_in_buffer(&mut self, mut buffer: InBuffer, index: Offset) -> Option<InBuffer> {
        if buffer.element.is_none() {
            return Some(InBuffer { element: Some(index.value(&mut self.builder)), ..buffer });
        }
        let layouts = if buffer.has_rows() { &mut self.shared.rows } else { &mut self.shared.natural };
        let step = layouts.step(self.builder.types, buffer.placed, index.constant);
        let unit = if buffer.has_rows() { ROW_BYTES } else { 1 };
        if index.dynamic.is_some() && step.stride % unit != 0 {
            return None;
        }
        let constant = step.offset.wrapping_add(step.stride.wrapping_mul(index.constant));
        let dynamic = index.times(&mut self.builder, step.stride / unit).dynamic;
        buffer.offset = buffer.offset.plus(&mut self.builder, Offset { constant, dynamic });
        Some(InBuffer { placed: step.part, ..buffer })
    }

    /// Whether the place is read or written as a run of scalars, rather than part by part.
    pub(super) fn is_one_access(&self, buffer: InBuffer) -> bool {
        match self.builder.types[buffer.placed.ty] {
            _ if buffer.element.is_none() => false,
            Type::Scalar(_) => true,
            Type::Vector(..) => !buffer.has_rows() && buffer.placed.lane_stride.is_none(),
            Type::Matrix { .. } => !buffer.has_rows(),
            _ => false,
        }
    }

    pub(super) fn load_from_buffer(&mut self, buffer: InBuffer, leaves: &mut Leaves) {
        let Some(scalar) = self.builder.types.scalar_of(buffer.placed.ty) else { return };
        if buffer.has_rows() {
            return leaves.push(self.load_from_row(buffer, scalar));
        }
        let carrier = self.raw_carrier(scalar);
        if is_long(self.builder.types, buffer.placed.ty) {
            let (address, ty) = (self.raw_address(buffer), self.builder.types.with_scalar(buffer.placed.ty, carrier));
            let loaded = *self.last_read.insert(self.builder.emit(Op::RawLoad, ty, &address));
            return leaves.push(self.builder.convert(loaded, scalar));
        }
        let count = self.leaf_count(buffer.placed.ty) * (scalar.size() / carrier.size()) as usize;
        let mut words = Leaves::new();
        for first in (0..count).step_by(MOST_LANES) {
            let address = self.raw_address(advanced(buffer, first as u32 * carrier.size()));
            let ty = TypeId::short_vector(carrier, (count - first).min(MOST_LANES) as u32);
            let loaded = self.builder.emit(Op::RawLoad, ty, &address);
            self.last_read = Some(loaded);
            words.extend(self.split(loaded));
        }
        let scalars = self.decode(&words, scalar);
        match self.builder.types[buffer.placed.ty] {
            Type::Matrix { rows, .. } if !buffer.placed.row_major => leaves.extend(transposed(&scalars, rows)),
            _ => leaves.extend(scalars),
        }
    }

    pub(super) fn store_to_buffer(&mut self, buffer: InBuffer, leaves: &[Value]) {
        let Some(scalar) = self.builder.types.scalar_of(buffer.placed.ty) else { return };
        let carrier = self.raw_carrier(scalar);
        let words = match self.builder.types[buffer.placed.ty] {
            Type::Matrix { columns, .. } if !buffer.placed.row_major => {
                self.encode(&transposed(leaves, columns), carrier)
            }
            _ => self.encode(leaves, carrier),
        };
        for (first, lanes) in (0..).step_by(MOST_LANES).zip(words.chunks(MOST_LANES)) {
            let [handle, element, offset] = self.raw_address(advanced(buffer, first * carrier.size()));
            let vector = self.builder.vector(lanes);
            self.builder.emit(Op::RawStore, TypeId::VOID, &[handle, element, offset, vector]);
        }
    }

    /// The handle, element and offset.
    pub(super) fn raw_address(&mut self, buffer: InBuffer) -> [Value; 3] {
        [buffer.handle, buffer.element.unwrap_or(Value::ABSENT), buffer.offset.value(&mut self.builder)]
    }

    fn load_from_row(&mut self, buffer: InBuffer, scalar: Scalar) -> Value {
        let Offset { constant, dynamic } = buffer.offset;
        if buffer.kind == ResourceKind::ConstantBuffer
            && dynamic.is_none()
            && let Some(resource) = self.builder.types.resource(self.builder.ty(buffer.handle))
            && constant >= self.shared.rows.size(self.builder.types, Placed::new(resource.element, false))
        {
            // What the hardware gives past the end, where the validator allows no constant to point.
            return self.builder.constant(scalar, 0);
        }
        // A texture buffer's rows are always four words.
        let carrier = match scalar.in_memory() {
            Scalar::I32 => Scalar::U32,
            stored if buffer.kind == ResourceKind::ConstantBuffer => stored,
            _ => Scalar::U32,
        };
        let row = Offset { constant: constant / ROW_BYTES, dynamic }.value(&mut self.builder);
        let ty = self.builder.types.vector(carrier, ROW_BYTES / carrier.size());
        let origin = if dynamic.is_some() { constant - constant % ROW_BYTES } else { 0 };
        let row = self.builder.emit_with(Op::RowLoad, ty, &[buffer.handle, row], origin.into());
        let lane = constant % ROW_BYTES / carrier.size();
        let mut words = [self.builder.extract(row, lane); 2];
        if scalar.size() > carrier.size() {
            words[1] = self.builder.extract(row, lane | 1);
        } else if scalar.size() < carrier.size() {
            let shift = self.builder.u32(constant % 4 * 8);
            let shifted = self.builder.arithmetic(Op::ShiftRight, &[words[0], shift]);
            words[0] = self.builder.convert(shifted, Scalar::U16);
        }
        self.decode_one(&words, scalar)
    }

    pub(super) fn texel_read(&mut self, value: Value) -> Leaves {
        let ty = self.source[value].ty;
        let scalar = self.builder.types.scalar_of(ty).unwrap_or(Scalar::F32);
        if scalar.size() == 8 && self.source[value].op != Op::TexelLoad {
            self.fail("a texture of 64-bit numbers can be loaded from, but not sampled");
            let mut leaves = Leaves::new();
            self.push_undefined(ty, &mut leaves);
            return leaves;
        }
        let carrier = texel_carrier(scalar);
        let lanes = self.leaf_count(ty) as u32 * (scalar.size() / carrier.size());
        let carried = self.builder.types.vector(carrier, lanes);
        let texel = self.copy(value, carried);
        self.last_read = Some(texel);
        let words = self.split(texel);
        if carrier == scalar { words } else { self.decode(&words, scalar) }
    }

    pub(super) fn texel_store(&mut self, operands: &[Value]) {
        let [handle, coordinate, sample] = [0, 1, 2].map(|index| self.whole(operands[index]));
        let scalar = self.builder.types.scalar_of(self.source[operands[3]].ty).unwrap_or(Scalar::F32);
        let (lanes, carrier) = (self.leaves_of(operands[3]), texel_carrier(scalar));
        let words = if carrier == scalar { lanes } else { self.encode(&lanes, carrier) };
        let texel = self.builder.vector(&words);
        self.builder.emit(Op::TexelStore, TypeId::VOID, &[handle, coordinate, sample, texel]);
    }

    pub(super) fn status(&mut self, value: Value) {
        let read = self.reads.get(&self.source.operands(value)[0]).copied().flatten();
        let status = match read {
            Some(read) => self.builder.emit(Op::Status, TypeId::U32, &[read]),
            None => self.builder.undefined(TypeId::U32),
        };
        self.define(value, &[status]);
    }

    /// The type in which a raw or structured buffer's scalars are loaded and stored.
    fn raw_carrier(&self, scalar: Scalar) -> Scalar {
        if scalar.size() == 8 && !self.shared.target.profile.model.at_least(6, 3) {
            Scalar::U32
        } else {
            scalar.in_memory()
        }
    }

    fn decode(&mut self, words: &[Value], scalar: Scalar) -> Leaves {
        let carrier = self.builder.types.scalar_of(self.builder.ty(words[0])).unwrap_or(scalar);
        words.chunks((scalar.size() / carrier.size()) as usize).map(|words| self.decode_one(words, scalar)).collect()
    }

    /// From one word, or from two if they are narrower than `scalar`.
    fn decode_one(&mut self, words: &[Value], scalar: Scalar) -> Value {
        let builder = &mut self.builder;
        if scalar.size() != 8 || builder.ty(words[0]) != TypeId::U32 {
            let is_integer = |scalar: Option<Scalar>| scalar.is_some_and(Scalar::is_integer);
            let stored = match is_integer(builder.types.scalar_of(builder.ty(words[0]))) && scalar.is_float() {
                true => builder.bitcast(words[0], scalar.in_memory()),
                false => words[0],
            };
            return builder.convert(stored, scalar);
        }
        if scalar == Scalar::F64 {
            return builder.emit(Op::MakeDouble, TypeId::scalar(scalar), words);
        }
        let (low, high, shift) =
            (builder.convert(words[0], scalar), builder.convert(words[1], scalar), builder.constant(scalar, 32));
        let high = builder.arithmetic(Op::ShiftLeft, &[high, shift]);
        builder.arithmetic(Op::Or, &[low, high])
    }

    fn encode(&mut self, scalars: &[Value], carrier: Scalar) -> Leaves {
        let (builder, mut words) = (&mut self.builder, Leaves::new());
        for &value in scalars {
            match builder.types.scalar_of(builder.ty(value)) {
                Some(Scalar::F64) if carrier == Scalar::U32 => {
                    words.extend([0, 1].map(|half| builder.emit_with(Op::SplitDouble, TypeId::U32, &[value], half)));
                }
                Some(scalar @ (Scalar::I64 | Scalar::U64)) if carrier == Scalar::U32 => {
                    let shift = builder.constant(scalar, 32);
                    let high = builder.arithmetic(Op::ShiftRight, &[value, shift]);
                    words.extend([value, high].map(|half| builder.convert(half, carrier)));
                }
                _ => words.push(builder.convert(value, carrier)),
            }
        }
        words
    }
}

/// The type in which a texel's scalars are loaded and stored.
fn texel_carrier(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool || scalar.size() == 8 { Scalar::U32 } else { scalar }
}

fn advanced(mut buffer: InBuffer, bytes: u32) -> InBuffer {
    buffer.offset.constant = buffer.offset.constant.wrapping_add(bytes);
    buffer
}

/// The other order of a matrix's scalars, given as vectors of `lanes`.
fn transposed(scalars: &[Value], lanes: u8) -> Leaves {
    (0..lanes.into()).flat_map(|lane| scalars[lane..].iter().step_by(lanes.into()).copied()).collect()
}
