//! Values that cross between libraries. Only here are vectors and matrices LLVM's own.
//!
//! A matrix is a struct, which no instruction may take apart, so it passes through memory. There it is one long vector,
//! since DXC's linker knows no other form.

use hlslc_bitcode::{LocalId, Operation, TypeId, Value};
use hlslc_interface::{Linkage, Qualifiers, Scalar, Type};
use hlslc_ir::{self as ir, Op};
use smallvec::SmallVec;

use super::Code;
use crate::numbers::stored_type;

impl Code<'_, '_> {
    /// Notes how the variables that are passed to other libraries are laid out.
    pub(super) fn note_passed_variables(&mut self) {
        for &call in &self.survey.calls {
            let linkage = &self.program.ir.imports[self.function[call].id::<hlslc_interface::ImportId>()];
            let pairs = self.function.operands(call).iter().zip(&linkage.parameters);
            let variables = pairs.filter(|(argument, _)| self.function[**argument].op == Op::Variable);
            self.root_qualifiers.extend(variables.map(|(&variable, &(_, qualifiers))| (variable, qualifiers)));
        }
    }

    pub(super) fn receive_arguments(&mut self, linkage: &Linkage) {
        let parameters = &self.function.lists[self.function.body.parameters];
        for (index, (&parameter, &(_, qualifiers))) in parameters.iter().zip(&linkage.parameters).enumerate() {
            self.root_qualifiers.insert(parameter, qualifiers);
            if self.survey.used_lanes[parameter] != 0 {
                self.values[parameter] =
                    Some(self.unpack(LocalId::new(index).into(), self.function[parameter].ty, qualifiers));
            }
        }
    }

    pub(super) fn call_import(&mut self, call: ir::Value) -> Option<Value> {
        let (instruction, import) = (&self.function[call], self.function[call].id());
        let (linkage, callee) = (&self.program.ir.imports[import], self.program.import(import));
        self.needs.imports.push(callee);
        let mut operands = SmallVec::<[Value; 8]>::from_slice(&[callee.into()]);
        for (&argument, &(_, qualifiers)) in self.function.operands(call).iter().zip(&linkage.parameters) {
            operands.push(self.pack(argument, qualifiers));
        }
        let ty = self.program.passed_type(linkage.result);
        if ty == TypeId::VOID {
            self.body.statement(Operation::Call(None), &operands);
            return None;
        }
        let result = self.body.value(Operation::Call(None), ty, &operands);
        Some(self.unpack(result, instruction.ty, linkage.result.1))
    }

    pub(super) fn pack(&mut self, value: ir::Value, qualifiers: Qualifiers) -> Value {
        let ty = self.program.passed_type((self.function[value].ty, qualifiers));
        match self.program.ir.types[self.function[value].ty] {
            Type::Pointer(_) => self.pointer(value),
            Type::Matrix { scalar, rows, columns } => {
                let flat = self.flat_type(self.function[value].ty);
                let vector = (0..usize::from(rows * columns)).fold(self.undef(flat), |vector, position| {
                    let leaf =
                        self.matrix_leaf(value, position / usize::from(columns), position % usize::from(columns));
                    let leaf = if scalar == Scalar::Bool { self.convert(leaf, scalar, Scalar::U32) } else { leaf };
                    let operands = [vector, leaf, self.i32(position as u32)];
                    self.body.value(Operation::InsertElement, flat, &operands)
                });
                self.through_memory(vector, flat, ty)
            }
            _ if self.program.module.types.scalar(ty) == ty || self.is_long(value) => self.get(value),
            _ => (0..self.lane_count(value)).fold(self.undef(ty), |vector, lane| {
                let operands = [vector, self.lane(value, lane), self.i32(lane as u32)];
                self.body.value(Operation::InsertElement, ty, &operands)
            }),
        }
    }

    /// A matrix becomes a vector, and a vector stays as it is.
    fn unpack(&mut self, passed: Value, ty: hlslc_interface::TypeId, qualifiers: Qualifiers) -> Value {
        match self.program.ir.types[ty] {
            Type::Matrix { .. } => {
                let flat = self.flat_type(ty);
                self.through_memory(passed, flat, flat)
            }
            Type::Scalar(_) if qualifiers.single_lane => self.vector_lane(passed, 0),
            _ => passed,
        }
    }

    pub(super) fn vector_lane(&mut self, vector: Value, lane: u32) -> Value {
        let (ty, index) = (self.program.module.types.scalar(self.value_type(vector)), self.i32(lane));
        self.body.value(Operation::ExtractElement, ty, &[vector, index])
    }

    pub(super) fn matrix_leaf(&mut self, matrix: ir::Value, row: usize, column: usize) -> Value {
        let (instruction, operands) = (&self.function[matrix], self.function.operands(matrix));
        match instruction.op {
            Op::Construct | Op::Composite => self.lane(operands[row], column),
            Op::Undefined => self.get(matrix),
            _ => {
                let (vector, scalar) = (self.get(matrix), self.scalar_of(matrix));
                let columns = self.program.ir.types.lanes(self.program.ir.types.part(instruction.ty, 0));
                let leaf = self.vector_lane(vector, row as u32 * columns + column as u32);
                self.loaded(leaf, scalar)
            }
        }
    }

    /// The vector of a matrix's scalars.
    fn flat_type(&mut self, matrix: hlslc_interface::TypeId) -> TypeId {
        let Type::Matrix { scalar, rows, columns } = self.program.ir.types[matrix] else {
            unreachable!("not a matrix")
        };
        self.program.module.types.vector(stored_type(scalar), (rows * columns).into())
    }

    /// From a matrix to its `flat` type, or the other way.
    fn through_memory(&mut self, value: Value, flat: TypeId, to: TypeId) -> Value {
        let memory = self.scratch(flat);
        let [input, output] = [self.value_type(value), to].map(|ty| {
            let pointer = self.program.module.types.pointer(ty, 0);
            if ty == flat { memory } else { self.bits_as(memory, pointer) }
        });
        self.body.statement(Operation::Store { alignment: 0, volatile: false }, &[input, value]);
        self.body.value(Operation::Load { alignment: 0, volatile: false }, to, &[output])
    }

    /// One of the places that [`Self::allocate_scratch`] set aside.
    fn scratch(&mut self, ty: TypeId) -> Value {
        match self.scratch.iter().position(|&(other, _)| other == ty) {
            Some(position) => self.scratch.swap_remove(position).1,
            None => self.allocate(ty, 0),
        }
    }

    /// Memory is allocated in the first block, so each matrix that is passed later gets its place there.
    pub(super) fn allocate_scratch(&mut self) {
        for &user in self.survey.calls.iter().chain(&self.survey.returns) {
            for &value in self.function.operands(user).iter().chain([&user]) {
                if let Type::Matrix { .. } = self.program.ir.types[self.function[value].ty] {
                    let ty = self.flat_type(self.function[value].ty);
                    let memory = self.allocate(ty, 0);
                    self.scratch.push((ty, memory));
                }
            }
        }
    }
}
