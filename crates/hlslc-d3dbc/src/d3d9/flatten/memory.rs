//! Arrays, inputs and outputs as plain values.

use std::collections::BTreeSet;
use std::ops::Range;

use hlslc_base::List;
use hlslc_interface::{Placed, ResourceId, Scalar, SystemValue, TypeId};
use hlslc_ir::{GlobalId, Label, Op, SignatureLane, Storage, Value, Values};

use super::{Flattener, Outcome};
use crate::d3d9::registers::columns;
use crate::d3d9::uniforms::{indexed_end, scalar_at, split_index, stride, unconverted, uniform_lane, zero_test};

/// No profile has the registers for a longer array.
const MAX_ARRAY_LENGTH: u32 = 1024;

/// One scalar of memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell {
    place: Place,
    pub ty: TypeId,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Element(Value, usize),
    Output((u64, u32, u64)),
}

impl Flattener<'_> {
    /// Notes what is written within a construct that is kept.
    pub(super) fn carry(&mut self, label: Label) -> Outcome {
        let (source, mut stores, mut cells) = (self.source, Vec::new(), BTreeSet::new());
        for &region in source.regions_of(label) {
            source.walk(region, &mut |value| {
                stores.extend(matches!(source[value].op, Op::Store | Op::StoreOutput).then_some(value))
            });
        }
        for store in stores {
            let (operands, immediate) = (source.operands(store), source[store].immediate);
            let ty = source[operands[operands.len() - 1]].ty;
            if source[store].op == Op::StoreOutput {
                let rows = self.rows(store, source.constant_bits(operands[0]));
                cells.extend(rows.map(|row| Cell { place: Place::Output((immediate / 4, row, immediate % 4)), ty }));
            } else {
                let root = self.array(operands[0])?;
                let known =
                    if root == operands[0] { None } else { source.constant_bits(source.operands(operands[0])[1]) };
                let elements = (0..self.arrays[&root].len()).filter(|&at| known.is_none_or(|known| known == at as u64));
                cells.extend(elements.map(|at| Cell { place: Place::Element(root, at), ty }));
            }
        }
        self.carried[label] = cells.into_iter().collect();
        Ok(())
    }

    /// What the memory that a construct carries holds now.
    pub(super) fn contents(&mut self, label: Label) -> Values {
        let content = |cell: &Cell| match cell.place {
            Place::Element(root, at) => self.arrays[&root][at],
            Place::Output(key) => self.outputs.get(&key).copied().unwrap_or_else(|| self.builder.undefined(cell.ty)),
        };
        self.carried[label].iter().map(content).collect()
    }

    /// Takes what a construct passes: the values of `own`, and then the memory that it carries.
    pub(super) fn adopt(&mut self, label: Label, own: List<Value>, passed: &[Value]) {
        self.set(own, passed);
        for (cell, &value) in self.carried[label].iter().zip(&passed[own.len()..]) {
            match cell.place {
                Place::Element(root, at) => _ = self.arrays.entry(root).and_modify(|array| array[at] = value),
                Place::Output(key) => _ = self.outputs.insert(key, value),
            }
        }
    }

    /// A position and a colour must have all their lanes.
    pub(super) fn write_outputs(&mut self) {
        for (id, element) in self.signature.elements.iter().filter(|(_, each)| !each.point.is_input()) {
            let key = |row: u32, lane: u64| (id.index() as u64, row, lane);
            let is_whole = matches!(element.system_value, SystemValue::Position | SystemValue::Target);
            for row in (0..element.rows()).filter(|_| is_whole) {
                if element.system_value == SystemValue::Position
                    || (0..4).any(|lane| self.outputs.contains_key(&key(row, lane)))
                {
                    let nothing = self.builder.number(TypeId::F32, 0.0);
                    (0..4).for_each(|lane| _ = self.outputs.entry(key(row, lane)).or_insert(nothing));
                }
            }
            // Direct3D 10's pixels lie half a pixel from Direct3D 9's, by an amount that the runtime supplies.
            if element.system_value == SystemValue::Position && self.model.profile.level9.is_some() {
                let (ty, first) = (TypeId::short_vector(Scalar::F32, 4), self.builder.u32(0));
                let offset = self.builder.append(Op::RowLoad, ty, &[Value::ABSENT, first], 0);
                for lane in 0..2 {
                    let [own, w] = [lane, 3].map(|lane| self.outputs[&key(0, lane)]);
                    let offset = self.builder.extract(offset, lane as u32);
                    let moved = self.builder.arithmetic(Op::MultiplyAdd, &[w, offset, own]);
                    self.outputs.insert(key(0, lane), moved);
                }
            }
        }
        for ((element, row, lane), value) in std::mem::take(&mut self.outputs) {
            let row = self.builder.u32(row);
            self.builder.emit_with(Op::StoreOutput, TypeId::VOID, &[row, Value::ABSENT, value], element * 4 + lane);
        }
    }

    pub(super) fn operation(&mut self, old: Value) -> Outcome<Value> {
        let (source, instruction) = (self.source, self.source[old]);
        match instruction.op {
            Op::Variable | Op::Access => {}
            Op::Convert | Op::Equal | Op::NotEqual if let Some(truth) = self.bool_uniform(old) => return Ok(truth),
            Op::Load if let Some(element) = self.table_element(old) => return Ok(element),
            Op::Load => {
                let (root, index) = self.element(source.operands(old)[0])?;
                return Ok(self.pick(index, (0..).zip(self.arrays[&root].clone())));
            }
            Op::Store => {
                let (root, index) = self.element(source.operands(old)[0])?;
                let (value, condition) = (self.get(source.operands(old)[1]), self.condition(0));
                let mut elements = self.arrays.remove(&root).unwrap_or_default();
                let known = self.builder.function.constant_bits(index);
                for (at, element) in (0..).zip(&mut elements).filter(|(at, _)| known.is_none_or(|known| known == *at)) {
                    let is_here = self.equals(index, at as u32);
                    let writes = self.logic(Op::And, condition, is_here);
                    *element = self.select(writes, value, *element);
                }
                self.arrays.insert(root, elements);
            }
            Op::StoreOutput => {
                let (operands, condition) = (self.operands(old), self.condition(0));
                for row in self.rows(old, self.builder.function.constant_bits(operands[0])) {
                    let (key, is_here) =
                        ((instruction.immediate / 4, row, instruction.immediate % 4), self.equals(operands[0], row));
                    let (earlier, writes) = (self.outputs.get(&key).copied(), self.logic(Op::And, condition, is_here));
                    let value = earlier.map_or(operands[2], |earlier| self.select(writes, operands[2], earlier));
                    self.outputs.insert(key, value);
                }
            }
            Op::LoadInput => {
                let index = self.operands(old)[0];
                let choices: Vec<(u32, Value)> = self
                    .rows(old, self.builder.function.constant_bits(index))
                    .map(|row| {
                        let operands = [self.builder.u32(row), Value::ABSENT];
                        (row, self.builder.emit_with(Op::LoadInput, instruction.ty, &operands, instruction.immediate))
                    })
                    .collect();
                return Ok(self.pick(index, choices.into_iter()));
            }
            Op::Discard => {
                let (own, outer) = (self.operands(old)[0], self.condition(0));
                let condition = self.logic(Op::And, own, outer);
                self.builder.emit(Op::Discard, TypeId::VOID, &[condition]);
            }
            Op::RowLoad if self.model.is_pixel && self.is_indexed(old) => {
                return Ok(self.indexed_row(old));
            }
            op => {
                let operands = self.operands(old);
                return Ok(self.builder.emit_with(op, instruction.ty, &operands, instruction.immediate));
            }
        }
        Ok(Value::ABSENT)
    }

    /// The rows of an input or an output that an access can mean, given its index if that is known.
    fn rows(&self, access: Value, index: Option<u64>) -> Range<u32> {
        let count =
            self.signature.elements[SignatureLane::from_immediate(self.source[access].immediate).element].rows();
        index.map_or(0..count, |row| row as u32..(row as u32).saturating_add(1).min(count))
    }

    /// The array that a pointer is into, and the index.
    fn element(&mut self, pointer: Value) -> Outcome<(Value, Value)> {
        let root = self.array(pointer)?;
        Ok((root, if pointer == root { self.builder.u32(0) } else { self.get(self.source.operands(pointer)[1]) }))
    }

    /// Makes sure that the array which a pointer is into has its elements.
    fn array(&mut self, pointer: Value) -> Outcome<Value> {
        let (source, root) = (self.source, self.source.root_of(pointer));
        if !self.arrays.contains_key(&root) {
            let ty = self.builder.types.pointee(source[root].ty);
            let (length, element) = (self.builder.types.flat_len(ty).unwrap_or(1), self.builder.types.innermost(ty));
            self.model.check_at(self.builder.span, length, MAX_ARRAY_LENGTH, "registers for an array")?;
            let storage = (source[root].op == Op::Global).then(|| &self.globals[source[root].id::<GlobalId>()].storage);
            let elements = match storage {
                Some(Storage::Constant(all)) => {
                    all.iter().map(|&bits| self.builder.floating(Op::Constant, element, bits)).collect()
                }
                _ => vec![self.builder.undefined(element); length as usize],
            };
            self.arrays.insert(root, elements);
        }
        Ok(root)
    }

    fn equals(&mut self, index: Value, at: u32) -> Value {
        let (index, at) = (self.builder.convert(index, Scalar::U32), self.builder.u32(at));
        self.builder.test(Op::Equal, &[index, at])
    }

    /// The choice whose number is `index`. The numbers ascend.
    fn pick(&mut self, index: Value, choices: impl Iterator<Item = (u32, Value)>) -> Value {
        let picked = choices.map(|(at, choice)| (at, [choice]));
        self.pick_lanes(index, picked).map_or(index, |[picked]| picked)
    }

    fn pick_lanes<const N: usize>(
        &mut self,
        index: Value,
        choices: impl Iterator<Item = (u32, [Value; N])>,
    ) -> Option<[Value; N]> {
        // A float reaches a whole number just when its whole part does.
        let (function, whole) = (&self.builder.function, unconverted(&self.builder.function, index));
        let index = match *function.operands(whole) {
            [float] if function[whole].op == Op::Convert && function[float].ty == TypeId::F32 => float,
            _ => self.builder.convert(index, Scalar::U32),
        };
        choices.fold(None, |earlier: Option<[Value; N]>, (at, choice)| {
            let Some(earlier) = earlier else { return Some(choice) };
            let at = self.builder.number(self.builder.ty(index), at.into());
            let has_reached = self.builder.test(Op::GreaterEqual, &[index, at]);
            Some(std::array::from_fn(|lane| self.select(has_reached, choice[lane], earlier[lane])))
        })
    }

    /// The struct of the buffer that a `row_load` reads.
    fn contents_of(&self, load: Value) -> Option<Placed> {
        Some(Placed::new(self.uniforms.0[self.uniforms.find(self.source, load)?.0].member.0, false))
    }

    /// For a lane of a constant row.
    pub(super) fn is_bool(&mut self, load: Value, lane: u32) -> Option<()> {
        let offset = 16 * self.source.constant_bits(self.source.operands(load)[1])? as u32 + 4 * lane;
        let contents = self.contents_of(load)?;
        (scalar_at(self.builder.types, &mut self.layouts, contents, offset)?.0 == Scalar::Bool).then_some(())
    }

    /// How many values the index of a `row_load`, a `resource` or an `access` can have.
    pub(super) fn length(&mut self, access: Value) -> Option<u32> {
        let (source, contents) =
            (self.source, (self.source[access].op == Op::RowLoad).then(|| self.contents_of(access)));
        let types = &*self.builder.types;
        match source[access].op {
            Op::RowLoad => {
                Some(indexed_end(types, &mut self.layouts, contents??, source[access].immediate as u32)?.div_ceil(16))
            }
            Op::Resource => types.flat_len(self.resources[source[access].id::<ResourceId>()].ty),
            _ => types.flat_len(types.pointee(source[source.root_of(access)].ty)),
        }
    }

    fn is_indexed(&mut self, access: Value) -> bool {
        let index = self.get(self.source.operands(access)[1]);
        !self.builder.function.is_constant(index)
    }

    /// A bool uniform is 0 or 1 already, so this marks it as a bool with a `bitcast`.
    fn bool_uniform(&mut self, test: Value) -> Option<Value> {
        let (tested, holds) = zero_test(self.source, test)?;
        let (load, lane) = uniform_lane(self.source, tested)?;
        self.is_bool(load, lane)?;
        let number = self.get(tested);
        let truth = self.builder.append(Op::Bitcast, TypeId::BOOL, &[number], 0);
        Some(if holds { truth } else { self.builder.arithmetic(Op::Not, &[truth]) })
    }

    /// A vertex shader indexes a constant array in registers of its own, with a `row_load` of the first array in them.
    fn table_element(&mut self, load: Value) -> Option<Value> {
        let source = self.source;
        let &[array, index] = source.operands(source.operands(load)[0]).as_array()?;
        (source[array].op == Op::Global && !self.model.is_pixel && self.is_indexed(source.operands(load)[0]))
            .then_some(())?;
        let (columns, id) = (columns(self.globals, source[array].id()), source[array].id::<GlobalId>());
        let lane = columns.iter().position(|column| column.0 == id)?;
        let ty = TypeId::short_vector(self.builder.types.scalar_of(source[load].ty)?, 4);
        let operands =
            [self.builder.floating(Op::Global, source[array].ty, columns[0].0.index() as u64), self.get(index)];
        let row = self.builder.emit(Op::RowLoad, ty, &operands);
        Some(self.builder.extract(row, lane as u32))
    }

    /// A pixel shader has no address register, and so reads every row that the index could mean.
    fn indexed_row(&mut self, old: Value) -> Value {
        let (instruction, operands) = (self.source[old], self.operands(old));
        let (offset, end) = (instruction.immediate as u32, self.length(old));
        let (origin, step) = (offset / 16, stride(self.source, self.source.operands(old)[1]));
        let numbers = (origin..end.unwrap_or(0).max(origin + 1)).step_by(step as usize);
        let (base, added) = split_index(&self.builder.function, operands[1]);
        let (index, first, step) = match self.builder.function.operands(base) {
            &[unscaled, _] if step > 1 && added == origin && stride(&self.builder.function, base) == step => {
                (unscaled, 0, 1)
            }
            _ if added == origin => (base, 0, step),
            _ => (operands[1], origin, step),
        };
        let rows: Vec<[Value; 4]> = (numbers.take(MAX_ARRAY_LENGTH as usize))
            .map(|number| {
                let number = self.builder.u32(number);
                let row = self.builder.emit(Op::RowLoad, instruction.ty, &[operands[0], number]);
                [0, 1, 2, 3].map(|lane| self.builder.extract(row, lane))
            })
            .collect();
        let lanes = self.pick_lanes(index, (first..).step_by(step as usize).zip(rows));
        self.builder.vector(&lanes.expect("the first row is always there"))
    }
}
