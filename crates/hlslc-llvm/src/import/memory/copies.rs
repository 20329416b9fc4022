//! Copying, filling and comparing runs of bytes.

use hlslc_interface::{Scalar, TypeId};
use hlslc_ir::{Hint, Op, Value};

use super::Pointer;
use super::access::{Action, Step, Unit};
use super::inference::Use;
use super::objects::{Layer, NUMBER};
use super::offset::Congruence;
use crate::import::Importer;
use crate::import::values::Piece;

/// A longer run takes a loop, and so makes its objects into arrays.
const MAX_STRAIGHT_BYTES: u64 = 1024;

impl<'a> Importer<'a> {
    pub(in crate::import) fn aligned_argument(&mut self, pointer: &Pointer, alignment: u64) -> Pointer {
        self.aligned(pointer, alignment.min(4) as u32)
    }

    /// `size` is a `u32`.
    pub fn copy(&mut self, to: &Pointer, from: &Pointer, size: Value, may_overlap: bool) {
        let may_overlap = may_overlap && to.targets.iter().any(|target| from.targets.contains(target));
        self.copy_layer(to, from, size, Layer::Data, may_overlap);
        self.copy_pointers(to, from, size, may_overlap);
    }

    /// Copies what it takes to follow the pointers among the bytes.
    pub(super) fn copy_pointers(&mut self, to: &Pointer, from: &Pointer, size: Value, may_overlap: bool) {
        let limit = self.function.constant_bits(size).map_or(i64::from(i32::MAX), |size| size as i64);
        let mut found = Vec::new();
        for &source in &from.targets {
            let held = self.lessons.memory.owned(source).into_iter().flat_map(|owned| &owned.held);
            for (place, reach) in held {
                let relative = place.minus(from.offset.congruence());
                found.extend(relative.within(0, limit).map(|(first, last)| {
                    (if first == last { Congruence::new(first, 0) } else { relative }, reach.clone())
                }));
            }
        }
        self.spend(found.len());
        for (relative, reach) in &found {
            to.targets.iter().for_each(|&target| self.hold(target, to.offset.congruence().plus(*relative), reach));
        }
        for layer in Layer::OF_POINTERS.into_iter().filter(|_| found.iter().any(|each| each.1.targets[..] != [NUMBER]))
        {
            let is_read = |&target| {
                self.lessons.memory.owned(target).is_some_and(|owned| !owned.layers[layer as usize].uses.is_empty())
            };
            if to.targets.iter().any(is_read) {
                self.copy_layer(to, from, size, layer, may_overlap);
            }
        }
    }

    fn copy_layer(&mut self, to: &Pointer, from: &Pointer, size: Value, layer: Layer, may_overlap: bool) {
        let is_backwards = may_overlap.then(|| {
            let offsets = [from, to].map(|pointer| self.total(&pointer.offset));
            self.test(Op::Less, &offsets)
        });
        self.in_runs([to, from], size, layer, is_backwards, &mut |this, [to, from], units| {
            let reads: Vec<Step> = units.iter().map(|&(start, unit)| (start, unit, Action::Read)).collect();
            let values = this.act(from, layer, &reads);
            let writes = units
                .iter()
                .zip(values)
                .filter_map(|(&(start, unit), value)| Some((start, unit, Action::Write(value.present()?))));
            this.act(to, layer, &writes.collect::<Vec<_>>());
        });
    }

    /// `byte` and `size` are `u32`s.
    pub fn fill(&mut self, to: &Pointer, byte: Value, size: Value) {
        let word = self.with_word(Op::Multiply, byte, 0x0101_0101);
        self.in_runs([to], size, Layer::Data, None, &mut |this, [to], units| {
            let write = |&(start, unit): &(u32, Unit)| {
                let pieces = [0, 32].map(|offset| Piece { value: word, offset, width: 32 });
                let lane = this.gather(&pieces, 0, unit.width(), unit.scalar);
                (start, unit, Action::Write(this.splat(lane, unit.lanes)))
            };
            let writes: Vec<_> = units.iter().map(write).collect();
            this.act(to, Layer::Data, &writes);
        });
        // Zeros are null pointers too.
        if self.function.constant_bits(byte) == Some(0) {
            self.fill_with_null(to, size);
        }
    }

    pub(super) fn fill_with_null(&mut self, to: &Pointer, size: Value) {
        let limit = self.function.constant_bits(size).map_or(i64::from(i32::MAX), |size| size as i64);
        for &target in &to.targets {
            let held = self.lessons.memory.owned(target).into_iter().flat_map(|owned| &owned.held);
            let is_covered = |place: &Congruence| place.minus(to.offset.congruence()).within(0, limit).is_some();
            let places: Vec<_> =
                held.filter(|each| each.1.targets[..] != [NUMBER]).map(|each| *each.0).filter(is_covered).collect();
            places.into_iter().for_each(|place| self.hold(target, place, &Pointer::null().reach()));
        }
        for layer in Layer::OF_POINTERS {
            let is_read = |&target| {
                self.lessons.memory.owned(target).is_some_and(|owned| !owned.layers[layer as usize].uses.is_empty())
            };
            if to.targets.iter().any(is_read) {
                self.in_runs([to], size, layer, None, &mut |this, [to], units| {
                    let zero = |&(start, unit): &(u32, Unit)| {
                        (start, unit, Action::Write(this.number(TypeId::short_vector(unit.scalar, unit.lanes), 0.0)))
                    };
                    let writes: Vec<_> = units.iter().map(zero).collect();
                    this.act(to, layer, &writes);
                });
            }
        }
    }

    /// As `memcmp` does, with the result as a `u32`.
    pub(in crate::import) fn compare_bytes(&mut self, a: &Pointer, b: &Pointer, size: Value) -> Value {
        let (result, zero) = (self.outer_variable(TypeId::U32), self.u32(0));
        self.store(result, zero);
        self.in_runs([a, b], size, Layer::Data, None, &mut |this, pair, units| {
            let bytes = units.iter().flat_map(|&(start, unit)| start..start + unit.size);
            let reads: Vec<Step> = bytes.map(|start| (start, Unit::bytes(1), Action::Read)).collect();
            let [left, right] = pair.map(|pointer| this.act(pointer, Layer::Data, &reads));
            for (left, right) in
                left.into_iter().zip(right).filter_map(|(left, right)| left.present().zip(right.present()))
            {
                let (earlier, here) = (this.load(result), this.arithmetic(Op::Subtract, &[left, right]));
                let is_open = this.with_word(Op::Equal, earlier, 0);
                let outcome = this.select(is_open, here, earlier);
                this.store(result, outcome);
            }
        });
        self.load(result)
    }

    /// Hands `visit` the same run of bytes from each pointer: all at once, or else in a loop.
    fn in_runs<const N: usize>(
        &mut self,
        pointers: [&Pointer; N],
        size: Value,
        layer: Layer,
        is_backwards: Option<Value>,
        visit: Visit<'_, 'a, N>,
    ) {
        if let Some(size) = self.function.constant_bits(size).filter(|&size| size <= MAX_STRAIGHT_BYTES) {
            return self.in_one_run(pointers, size as u32, layer, visit);
        }
        let has_tail = self.trailing_zeros(size, 4) < 2;
        let (zero, mut words) = (self.u32(0), self.with_word(Op::ShiftRight, size, 2));
        if has_tail && is_backwards.is_some() {
            words = zero;
        }
        let tail = has_tail.then(|| (self.with_word(Op::ShiftLeft, words, 2), size, 1));
        for (first, end, step) in [(zero, words, 4)].into_iter().chain(tail).filter(|run| run.0 != run.1) {
            self.repeat(first, end, Hint::None, &mut |this, index| {
                let index = is_backwards.map_or(index, |is_backwards| {
                    let left = this.arithmetic(Op::Subtract, &[end, index]);
                    let mirrored = this.with_word(Op::Subtract, left, 1);
                    this.select(is_backwards, mirrored, index)
                });
                let moved = pointers.map(|pointer| this.advanced(pointer, index, step));
                this.in_one_run(moved.each_ref(), step, layer, visit);
            });
        }
    }

    /// The run is cut where one of the objects has its scalars, and for choice where the conventions have put them.
    fn in_one_run<const N: usize>(
        &mut self,
        pointers: [&Pointer; N],
        size: u32,
        layer: Layer,
        visit: Visit<'_, 'a, N>,
    ) {
        if size == 0 || !self.spend(size as usize / 4) {
            return;
        }
        for pointer in pointers {
            self.note_use(
                pointer,
                layer,
                Use { at: pointer.offset.congruence(), size, scalar: None, is_atomic: false },
                false,
            );
        }
        let shapes = pointers.into_iter().filter_map(|pointer| Some((pointer, self.shape_behind(pointer, layer)?)));
        let guide = shapes.max_by_key(|(_, (_, is_given))| *is_given);
        let (mut units, mut done) = (Vec::new(), 0);
        while done < size {
            let own = guide
                .and_then(|(pointer, (shape, _))| self.unit_at(shape, &pointer.offset.plus(done.into()), size - done));
            let position = (guide.map_or(pointers[0], |guide| guide.0).offset.constant as u32).wrapping_add(done);
            let unit = own.unwrap_or(Unit {
                scalar: Scalar::U32,
                ..Unit::bytes(1 << (size - done).ilog2().min(position.trailing_zeros()).min(2))
            });
            units.push((done, unit));
            done += unit.size;
        }
        visit(self, pointers, &units);
    }
}

type Visit<'v, 'a, const N: usize> = &'v mut dyn FnMut(&mut Importer<'a>, [&Pointer; N], &[(u32, Unit)]);
