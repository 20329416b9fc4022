//! Variables, globals and payloads.

use hlslc_bitcode::dx::Opcode;
use hlslc_bitcode::{
    AtomicOperation, BinaryOperator, Constant, Linkage, LocalId, Operation, Predicate, TypeId, Value, ValueKind,
    Variable,
};
use hlslc_container::ShaderFlags;
use hlslc_interface::{Qualifiers, Role, Scalar, Type};
use hlslc_ir::{self as ir, AtomicOp, GlobalId, Op, Storage};
use smallvec::SmallVec;

use super::Code;
use crate::data_types::data_members;
use crate::numbers::{scalar_type, stored_type};
use crate::program::Program;

const SHARED_SPACE: u32 = 3;

/// A pointer, and the indices that lead on from it.
type Path = SmallVec<[Value; 8]>;

impl Code<'_, '_> {
    pub(super) fn allocate_variables(&mut self) {
        for &variable in &self.survey.variables {
            let ty = self.pointee(variable);
            if !matches!(self.program.ir.types[ty], Type::RayQuery { .. }) {
                let (allocated, alignment) =
                    (self.program.memory_type(ty, self.qualifiers_of(variable)), self.program.alignment(ty));
                self.values[variable] = Some(self.allocate(allocated, alignment));
            }
        }
    }

    pub(super) fn allocate(&mut self, allocated: TypeId, alignment: u8) -> Value {
        let (pointer, one) = (self.program.module.types.pointer(allocated, 0), self.i32(1));
        self.body.value(Operation::Alloca { allocated, alignment }, pointer, &[one])
    }

    fn qualifiers_of(&self, root: ir::Value) -> Qualifiers {
        self.root_qualifiers.get(&root).copied().unwrap_or_default()
    }

    /// Gives a value to each parameter of the entry point that stays a pointer.
    pub(super) fn receive_payloads(&mut self) {
        let Some(point) = self.interface.map(|index| self.program.interfaces[index].point) else { return };
        let mut arguments = (0..).map(LocalId::new);
        for (id, parameter) in point.parameters.iter() {
            let argument = match parameter.role {
                Role::RayPayload | Role::HitAttributes => arguments.next(),
                Role::MeshPayload => None,
                _ => continue,
            };
            let names_it = |each: &ir::Instruction| each.op == Op::Parameter && each.immediate == id.index() as u64;
            let mut values = self.function.instructions.iter().filter(|(_, each)| names_it(each));
            let Some((value, _)) = values.find(|&(value, _)| self.survey.used_lanes[value] != 0) else { continue };
            self.values[value] = Some(argument.map(Value::from).unwrap_or_else(|| {
                let ty = self.program.memory_type(parameter.ty, parameter.qualifiers);
                let pointer = self.program.module.types.pointer(ty, 0);
                self.call(Opcode::GetMeshPayload, pointer, ())
            }));
        }
    }

    pub(super) fn memory(&mut self, value: ir::Value) -> Option<Value> {
        let (instruction, operands) = (&self.function[value], self.function.operands(value));
        match instruction.op {
            Op::Variable => self.allocate_queries(value),
            // A longer path is written as one instruction, at its end.
            Op::Access => self.program.ir.types.part_count(self.pointee(value)).is_none().then(|| self.address(value)),
            Op::Load => {
                let (pointer, scalar) = (self.scalar_pointer(operands[0]), self.scalar_of(value));
                let operation = Operation::Load { alignment: scalar.size() as u8, volatile: false };
                let ty = self.type_of(value);
                let ty = if scalar == Scalar::Bool { self.shaped_like(ty, stored_type(scalar)) } else { ty };
                let loaded = self.body.value(operation, ty, &[pointer]);
                Some(self.loaded(loaded, scalar))
            }
            Op::Store => {
                let (pointer, stored) = (self.scalar_pointer(operands[0]), self.stored(operands[1]));
                let operation =
                    Operation::Store { alignment: self.scalar_of(operands[1]).size() as u8, volatile: false };
                self.body.statement(operation, &[pointer, stored]);
                None
            }
            _ => Some(self.atomic(AtomicOp::from_immediate(instruction.immediate), operands)),
        }
    }

    /// A scalar in the form that memory and signatures hold.
    pub(super) fn stored(&mut self, value: ir::Value) -> Value {
        match (self.scalar_of(value), self.function.constant_bits(value)) {
            (Scalar::Bool, Some(bits)) => self.i32(bits as u32),
            (Scalar::Bool, None) => {
                let truth = self.get(value);
                self.convert(truth, Scalar::Bool, Scalar::U32)
            }
            _ => self.get(value),
        }
    }

    /// The way back from [`Self::stored`].
    pub(super) fn loaded(&mut self, stored: Value, scalar: Scalar) -> Value {
        if scalar == Scalar::Bool { self.convert(stored, Scalar::U32, scalar) } else { stored }
    }

    fn atomic(&mut self, op: AtomicOp, operands: &[ir::Value]) -> Value {
        let (pointer, scalar, operand) =
            (self.pointer(operands[0]), self.scalar_of(operands[1]), self.get(operands[1]));
        let (pointer_type, ty) = (self.value_type(pointer), scalar_type(scalar));
        let hlslc_bitcode::Type::Pointer { address_space: space @ (SHARED_SPACE | super::nodes::RECORD_SPACE), .. } =
            self.program.module.types.get(pointer_type)
        else {
            self.fail("an atomic operation needs groupshared memory or a writable resource".into());
            return operand;
        };
        if ty == TypeId::I64 {
            self.require(6, "a 64-bit atomic operation");
        }
        if ty == TypeId::FLOAT {
            let words = self.program.module.types.pointer(TypeId::I32, space);
            let (pointer, operand) = (self.bits_as(pointer, words), self.bits_as(operand, TypeId::I32));
            let comparand = operands[2].present().map(|comparand| self.get(comparand));
            let comparand = comparand.map(|comparand| self.bits_as(comparand, TypeId::I32));
            let old = self.integer_atomic(op, Scalar::U32, pointer, operand, comparand);
            return self.bits_as(old, ty);
        }
        let comparand = operands[2].present().map(|comparand| self.get(comparand));
        self.integer_atomic(op, scalar, pointer, operand, comparand)
    }

    fn integer_atomic(
        &mut self,
        op: AtomicOp,
        scalar: Scalar,
        pointer: Value,
        operand: Value,
        comparand: Option<Value>,
    ) -> Value {
        let ty = scalar_type(scalar);
        let operation = match op {
            AtomicOp::Add => AtomicOperation::Add,
            AtomicOp::And => AtomicOperation::And,
            AtomicOp::Or => AtomicOperation::Or,
            AtomicOp::Xor => AtomicOperation::Xor,
            AtomicOp::Min if scalar.is_signed() => AtomicOperation::SignedMin,
            AtomicOp::Min => AtomicOperation::UnsignedMin,
            AtomicOp::Max if scalar.is_signed() => AtomicOperation::SignedMax,
            AtomicOp::Max => AtomicOperation::UnsignedMax,
            AtomicOp::Exchange => AtomicOperation::Exchange,
            AtomicOp::CompareExchange => {
                let pair = hlslc_bitcode::Type::Struct { name: None, packed: false };
                let pair = self.program.module.types.intern(pair, &[ty, TypeId::I1]);
                let pair = self.body.value(
                    Operation::CompareExchange,
                    pair,
                    &[pointer, comparand.unwrap_or(operand), operand],
                );
                return self.field(pair, 0, ty);
            }
        };
        self.body.value(Operation::Atomic(operation), ty, &[pointer, operand])
    }

    pub(super) fn bits_as(&mut self, value: Value, ty: TypeId) -> Value {
        self.body.value(Operation::Cast(hlslc_bitcode::Cast::Bits), ty, &[value])
    }

    /// Any pointer, to a scalar or not.
    pub(super) fn pointer(&mut self, pointer: ir::Value) -> Value {
        let root = self.function.root_of(pointer);
        if self.function[root].op == Op::Global
            && self.program.ir.globals[self.function[root].id()].storage == Storage::Shared
        {
            self.needs.flags |= ShaderFlags::REQUIRES_GROUP;
        }
        if self.values[pointer].is_none() && self.function[pointer].op == Op::Access {
            self.address(pointer)
        } else {
            self.get(pointer)
        }
    }

    pub(super) fn pointee(&self, pointer: ir::Value) -> hlslc_interface::TypeId {
        self.program.ir.types.pointee(self.function[pointer].ty)
    }

    pub(super) fn value_type(&self, value: Value) -> TypeId {
        match value.kind() {
            ValueKind::Local(local) => self.body.locals[local],
            _ => self.program.module.type_of(value).unwrap_or(TypeId::VOID),
        }
    }

    fn scalar_pointer(&mut self, pointer: ir::Value) -> Value {
        if self.qualifiers_of(pointer).single_lane { self.address(pointer) } else { self.pointer(pointer) }
    }

    /// The whole path from the root of `access`.
    fn address(&mut self, access: ir::Value) -> Value {
        if self.function[self.function.root_of(access)].op == Op::NodeRecord {
            return self.record_address(access);
        }
        let (mut path, ty) = (Path::new(), self.pointee(access));
        let mut qualifiers = self.push_path(access, &mut path);
        if let (true, Type::Scalar(_)) = (qualifiers.single_lane, self.program.ir.types[ty]) {
            path.push(self.i32(0));
            qualifiers.single_lane = false;
        }
        let part = self.program.memory_type(ty, qualifiers);
        self.element_pointer(&path, part)
    }

    pub(super) fn element_pointer(&mut self, path: &[Value], part: TypeId) -> Value {
        let hlslc_bitcode::Type::Pointer { pointee, address_space } =
            self.program.module.types.get(self.value_type(path[0]))
        else {
            self.fail("this memory cannot be reached in DXIL".into());
            return path[0];
        };
        let ty = self.program.module.types.pointer(part, address_space);
        if path.iter().any(|operand| matches!(operand.kind(), ValueKind::Local(_))) {
            self.body.value(Operation::ElementPointer { pointee, in_bounds: true }, ty, path)
        } else {
            self.program.module.constants.intern(ty, Constant::ElementPointer { pointee, in_bounds: true }, path)
        }
    }

    /// Returns the qualifiers of the innermost member on the path.
    fn push_path(&mut self, pointer: ir::Value, path: &mut Path) -> Qualifiers {
        let (Op::Access, &[base, index]) = (self.function[pointer].op, self.function.operands(pointer)) else {
            path.extend([self.get(pointer), self.i32(0)]);
            return self.qualifiers_of(pointer);
        };
        let types = &self.program.ir.types;
        let is_matrix =
            |pointer: ir::Value| matches!(types[types.pointee(self.function[pointer].ty)], Type::Matrix { .. });
        match (self.function[base].op, self.function.operands(base)) {
            (Op::Access, &[matrix, row]) if is_matrix(matrix) => {
                return self.push_matrix_path(matrix, row, Some(index), path);
            }
            _ if is_matrix(base) => return self.push_matrix_path(base, index, None, path),
            _ => {}
        }
        let (mut qualifiers, outer) = (self.push_path(base, path), self.pointee(base));
        path.push(match (types[outer], self.function.constant_bits(index)) {
            (Type::Struct(id), Some(member)) => {
                qualifiers = types[id].members[member as usize].qualifiers;
                self.i32(data_members(types, outer).take_while(|&(other, _)| other < member as usize).count() as u32)
            }
            // The validator refuses a constant index that is out of bounds, which may be in code that never runs.
            (_, Some(constant)) => self.i32((constant as u32).min(types.part_count(outer).unwrap_or(1).max(1) - 1)),
            (_, None) => self.get(index),
        });
        qualifiers
    }

    /// A matrix's type always has its shape, but its scalars lie in the order that it was declared with.
    fn push_matrix_path(
        &mut self,
        matrix: ir::Value,
        row: ir::Value,
        column: Option<ir::Value>,
        path: &mut Path,
    ) -> Qualifiers {
        let (qualifiers, ty) = (self.push_path(matrix, path), self.pointee(matrix));
        let Type::Matrix { scalar, rows, columns } = self.program.ir.types[ty] else { return qualifiers };
        let (rows, columns) = (u32::from(rows), u32::from(columns));
        let (major, minor, stride) =
            if qualifiers.row_major { (Some(row), column, columns) } else { (column, Some(row), rows) };
        let constant = |index: Option<ir::Value>| index.map_or(Some(0), |index| self.function.constant_bits(index));
        if let (Some(major), Some(minor)) = (constant(major), constant(minor)) {
            let position = major as u32 * stride + minor as u32;
            let steps: &[u32] =
                if self.program.is_library() { &[0, position / columns, position % columns] } else { &[position] };
            path.extend(steps.iter().map(|&step| self.i32(step)));
            return qualifiers;
        }
        let zero = self.i32(0);
        let [major, minor] = [major, minor].map(|index| index.map_or(zero, |index| self.get(index)));
        let stride = self.i32(stride);
        let start = self.binary(BinaryOperator::Mul, TypeId::I32, major, stride);
        let position = self.binary(BinaryOperator::Add, TypeId::I32, start, minor);
        if self.program.is_library() {
            let (whole, flat) = (
                self.program.memory_type(ty, qualifiers),
                self.program.module.types.array(stored_type(scalar), rows * columns),
            );
            let whole = self.element_pointer(path, whole);
            let hlslc_bitcode::Type::Pointer { address_space, .. } =
                self.program.module.types.get(self.value_type(whole))
            else {
                return qualifiers;
            };
            let flat = self.program.module.types.pointer(flat, address_space);
            *path = Path::from_slice(&[self.bits_as(whole, flat), zero]);
        }
        path.push(position);
        qualifiers
    }

    /// A true that no optimiser can see through until the driver has found the loops.
    pub(super) fn opaque_truth(&mut self) -> Value {
        let (zero, module) = (self.i32(0), &mut self.program.module);
        let flag = *self.program.break_flag.get_or_insert_with(|| {
            let array = module.types.array(TypeId::I32, 1);
            let variable = module.variables.push(Variable {
                name: module.names.intern("dx.break.cond"),
                pointer: module.types.pointer(array, 0),
                initializer: Some(module.constants.intern(array, Constant::Null, &[])),
                linkage: Linkage::Internal,
                is_constant: true,
                unnamed_address: false,
                alignment: 0,
            });
            let (ty, first) =
                (module.types.pointer(TypeId::I32, 0), Constant::ElementPointer { pointee: array, in_bounds: true });
            module.constants.intern(ty, first, &[variable.into(), zero, zero])
        });
        let loaded = self.body.value(Operation::Load { alignment: 0, volatile: false }, TypeId::I32, &[flag]);
        self.compare(Predicate::Equal, TypeId::I32, loaded, zero)
    }
}

impl Program<'_> {
    pub(super) fn global(&mut self, id: GlobalId) -> Value {
        if let Some(known) = self.globals[id] {
            return known;
        }
        let global = &self.ir.globals[id];
        let ty = self.memory_type(global.ty, Qualifiers::default());
        let (initializer, space) = match &global.storage {
            Storage::Private => (Some(self.module.constants.undef(ty)), 0),
            Storage::Kept => (Some(self.module.constants.intern(ty, hlslc_bitcode::Constant::Null, &[])), 0),
            Storage::Shared => (Some(self.module.constants.undef(ty)), SHARED_SPACE),
            Storage::Constant(bits) => {
                let scalar = self.ir.types.scalar_of(self.ir.types.innermost(global.ty)).unwrap_or(Scalar::U32);
                let stored = if scalar == Scalar::Bool { Scalar::U32 } else { scalar };
                let mut parts: Vec<_> = bits.iter().map(|&bits| self.constant(stored, bits)).collect();
                if let Type::Array { element, .. } = self.ir.types[global.ty]
                    && let Type::Vector(_, lanes) = self.ir.types[element]
                {
                    let vector = self.module.types.part(ty, 0);
                    parts = parts
                        .chunks(lanes as usize)
                        .map(|lanes| self.module.constants.aggregate(vector, lanes))
                        .collect();
                }
                (
                    Some(if ty == stored_type(scalar) {
                        parts[0]
                    } else {
                        self.module.constants.aggregate(ty, &parts)
                    }),
                    0,
                )
            }
        };
        let is_constant = matches!(global.storage, Storage::Constant(_));
        let variable = Variable {
            name: self.module.names.intern(&format!("{}.{}", global.name, id.index())),
            pointer: self.module.types.pointer(ty, space),
            initializer,
            linkage: if space == SHARED_SPACE { Linkage::External } else { Linkage::Internal },
            is_constant,
            unnamed_address: is_constant,
            alignment: self.alignment(global.ty),
        };
        *self.globals[id].insert(self.module.variables.push(variable).into())
    }

    fn alignment(&mut self, ty: hlslc_interface::TypeId) -> u8 {
        self.natural.alignment(&self.ir.types, hlslc_interface::Placed::new(ty, false)).max(4) as u8
    }

    /// The groupshared memory that the code uses, in bytes.
    pub(crate) fn shared_size(&mut self) -> u32 {
        let shared = self.ir.globals.iter().filter(|(_, global)| global.storage == Storage::Shared);
        shared.fold(
            0,
            |sum, (id, global)| {
                if self.globals[id].is_some() { sum.saturating_add(self.size_of(global.ty)) } else { sum }
            },
        )
    }
}
