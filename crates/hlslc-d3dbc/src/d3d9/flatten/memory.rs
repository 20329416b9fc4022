//! Arrays, inputs and outputs as plain values.

use std::collections::BTreeSet;
use std::ops::Range;

use hlslc_base::List;
use hlslc_interface::{Scalar, SystemValue, TypeId};
use hlslc_ir::{GlobalId, Label, Op, SignatureLane, Storage, Value, Values};

use super::{Flattener, Outcome};
use crate::d3d9::uniforms::stride;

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
            Op::RowLoad if self.model.is_pixel && !source.is_constant(source.operands(old)[1]) => {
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
        let (index, mut picked) = (self.builder.convert(index, Scalar::U32), None);
        for (at, choice) in choices {
            picked = Some(picked.map_or(choice, |earlier| {
                let at = self.builder.u32(at);
                let has_reached = self.builder.test(Op::GreaterEqual, &[index, at]);
                self.select(has_reached, choice, earlier)
            }));
        }
        picked.unwrap_or(index)
    }

    /// A pixel shader has no address register, and so reads every row that the index could mean.
    fn indexed_row(&mut self, old: Value) -> Value {
        let (instruction, operands) = (self.source[old], self.operands(old));
        let origin = instruction.immediate as u32 / 16;
        let end = self
            .uniforms
            .find(self.source, old)
            .map_or(0, |(position, row)| origin - row + self.uniforms.0[position].rows);
        let step = stride(self.source, self.source.operands(old)[1]);
        let numbers = (origin..end.max(origin + 1)).step_by(step as usize).take(MAX_ARRAY_LENGTH as usize);
        let rows: Vec<(u32, Value)> = numbers
            .map(|number| {
                let row = self.builder.u32(number);
                (number, self.builder.emit(Op::RowLoad, instruction.ty, &[operands[0], row]))
            })
            .collect();
        let lanes = [0, 1, 2, 3].map(|lane| {
            let choices: Vec<_> = rows.iter().map(|&(number, row)| (number, self.builder.extract(row, lane))).collect();
            self.pick(operands[1], choices.into_iter())
        });
        self.builder.vector(&lanes)
    }
}
