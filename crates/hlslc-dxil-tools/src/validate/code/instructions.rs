//! LLVM's own instructions.

use hlslc_bitcode::dx::{Effect, Opcode};
use hlslc_bitcode::read::{Operation, ValueId, ValueKind};
use hlslc_bitcode::{BinaryOperator, Type, TypeId};

use super::Site;
use crate::validate::constant_root;
use crate::validate::declarations::SHARED_MEMORY;
use crate::validate::types::{built_in_name, innermost};

const GENERIC_MEMORY: u32 = 4;
const NODE_RECORDS: u32 = 6;
/// An address is followed no further, as code that cannot be reached may be circular.
const LONGEST_ADDRESS: usize = 16;

impl Site<'_> {
    pub(super) fn check_instruction(self) {
        let (validator, ty) = (self.code.validator, self.instruction.ty);
        require!(self, self.is_allowed(), "INSTR.ALLOWED", "DXIL does not have this instruction here");
        self.operands.iter().skip(self.is_call().into()).for_each(|&operand| self.check_use(operand));
        if self.is_call() {
            return;
        }
        self.check_operands();
        match self.instruction.operation {
            Operation::Binary { operator, .. } if self.module.integer(self.operands[1]) == Some(0) => {
                require!(self, operator != BinaryOperator::Div, "INSTR.NOIDIVBYZERO", "an integer is divided by zero");
                require!(
                    self,
                    operator != BinaryOperator::UnsignedDiv,
                    "INSTR.NOUDIVBYZERO",
                    "an integer is divided by zero"
                );
            }
            Operation::Alloca { .. } => {
                let holds_bytes = innermost(self.module, self.module.types.part(ty, 0)) == TypeId::I8;
                require!(self, !holds_bytes, "TYPES.I8", "a variable cannot be an i8");
                validator.check_variable_type(self.place(), self.module.types.part(ty, 0), "a variable")
            }
            Operation::Load { .. } => validator.check_type(self.place(), ty, "a load"),
            Operation::Store { .. } => {
                validator.check_type(self.place(), self.module.type_of(self.operands[1]), "a store")
            }
            Operation::ElementPointer { .. } => self.check_bounds(),
            Operation::ExtractValue => {
                let is_built_in = built_in_name(self.module.type_name(self.module.type_of(self.operands[0]))).is_some();
                let source = self.source(self.operands[0]);
                let is_exchange =
                    source.is_some_and(|each| matches!(each.instruction.operation, Operation::CompareExchange { .. }));
                require!(
                    self,
                    is_built_in || is_exchange,
                    "INSTR.EXTRACTVALUE",
                    "only the results of DXIL's operations and of cmpxchg can be taken apart"
                );
                if let Some(source) = source.filter(|source| source.opcode() == Some(Opcode::GetDimensions)) {
                    self.check_dimension(source);
                }
            }
            Operation::BITCAST => self.check_bitcast(),
            Operation::ADDRESS_SPACE_CAST => {
                let is_generic = |ty| self.module.pointee(ty).is_some_and(|pointer| pointer.1 == GENERIC_MEMORY);
                let has_generic = is_generic(ty) || is_generic(self.module.type_of(self.operands[0]));
                require!(
                    self,
                    has_generic,
                    "INSTR.NOGENERICPTRADDRSPACECAST",
                    "a pointer is cast between two specific address spaces"
                );
            }
            Operation::Atomic { .. } | Operation::CompareExchange { .. } => self.check_atomic(),
            _ => {}
        }
        if let (Some(result), Some((_, SHARED_MEMORY))) = (self.instruction.result, self.module.pointee(ty)) {
            let is_known = matches!(self.module.values[self.root(result)].kind, ValueKind::Variable(_));
            require!(
                self,
                is_known,
                "INSTR.FAILTORESLOVETGSMPOINTER",
                "a pointer to shared memory does not lead into one known variable"
            );
        }
    }

    fn is_allowed(self) -> bool {
        let validator = self.code.validator;
        match self.instruction.operation {
            Operation::ExtractElement | Operation::InsertElement | Operation::ShuffleVector => {
                validator.shader.is_library() || validator.at_least(9)
            }
            Operation::Unreachable => {
                let before = self.position.checked_sub(1).and_then(|position| self.code.site(position).opcode());
                before.is_some_and(|opcode| opcode.class().effect() == Effect::Ends)
            }
            Operation::InsertValue
            | Operation::Fence(_)
            | Operation::POINTER_TO_INTEGER
            | Operation::INTEGER_TO_POINTER => false,
            _ => true,
        }
    }

    /// Some values may only go to certain instructions.
    fn check_use(self, operand: ValueId) {
        let (module, operation) = (self.module, self.instruction.operation);
        require!(self, module.function(operand).is_none(), "DECL.FNISCALLED", "a function is used as a value");
        if self.code.validator.resource_symbols.contains_key(&operand) && !module.is_undefined(operand) {
            let is_read =
                matches!(operation, Operation::Load { .. } | Operation::ElementPointer { .. } | Operation::BITCAST);
            require!(
                self,
                is_read || self.is_call(),
                "INSTR.RESOURCEUSER",
                "a resource's variable can only be indexed and loaded"
            );
        }
        let Some(source) = self.source(operand) else { return };
        if source.is_call()
            && matches!(
                built_in_name(module.type_name(source.instruction.ty)),
                Some("ResRet" | "CBufRet" | "Dimensions")
            )
        {
            let is_taken_apart = matches!(operation, Operation::ExtractValue | Operation::Phi);
            require!(self, is_taken_apart, "INSTR.DXILSTRUCTUSER", "an operation's struct is used whole");
        }
        let is_checked = !source.is_status() || self.opcode() == Some(Opcode::CheckAccessFullyMapped);
        require!(self, is_checked, "INSTR.STATUS", "a status goes elsewhere than to CheckAccessFullyMapped");
    }

    pub(super) fn is_status(self) -> bool {
        let [aggregate] = *self.operands else { return false };
        let ty = self.module.type_of(aggregate);
        self.instruction.operation == Operation::ExtractValue
            && self.numbers()[0] as usize + 1 == self.module.types.members(ty).len()
            && self.module.type_name(ty).starts_with("dx.types.ResRet")
    }

    fn check_operands(self) {
        for (index, &operand) in self.operands.iter().enumerate() {
            let may_be_undefined = matches!(
                (self.instruction.operation, index),
                (Operation::Phi, _)
                    | (Operation::InsertElement, 0)
                    | (Operation::ShuffleVector | Operation::Store { .. }, 1)
            );
            require!(
                self,
                may_be_undefined || !self.module.is_undefined(operand),
                "INSTR.NOREADINGUNINITIALIZED",
                "an operand is undefined"
            );
        }
        let mut types = self.operands.iter().map(|&operand| self.module.type_of(operand)).chain([self.instruction.ty]);
        require!(
            self,
            types.all(|ty| ty != TypeId::I8),
            "TYPES.I8",
            "an i8 can only be a constant argument of an operation"
        );
    }

    fn check_bounds(self) {
        let Some(indices) =
            self.operands[1..].iter().map(|&index| self.module.integer(index)).collect::<Option<Vec<_>>>()
        else {
            return;
        };
        let (types, layouts) = (&self.module.types, &self.code.validator.layouts);
        let mut ty = types.part(self.module.type_of(self.operands[0]), 0);
        let (size, mut offset) = (i128::from(layouts.size(ty)), 0i128);
        for (depth, index) in indices.into_iter().enumerate() {
            // Where a struct's member begins does not matter, as long as the indices after it stay inside the whole.
            let is_member = depth > 0 && matches!(types.get(ty), Type::Struct { .. });
            if depth > 0 {
                ty = types.part(ty, index as usize);
            }
            if !is_member {
                offset = offset.saturating_add(i128::from(index).saturating_mul(layouts.size(ty).into()));
            }
        }
        let is_inside = offset >= 0 && offset.saturating_add(layouts.size(ty).into()) <= size;
        require!(self, is_inside, "INSTR.INBOUNDSACCESS", "an address is outside its variable");
    }

    fn check_bitcast(self) {
        let (module, validator) = (self.module, self.code.validator);
        let mut types = [module.type_of(self.operands[0]), self.instruction.ty];
        if let [Some((from, _)), Some((to, _))] = types.map(|ty| module.pointee(ty)) {
            // For the markers of a variable's lifetime.
            if to == TypeId::I8 && validator.at_least(6) {
                return;
            }
            let is_same_size = validator.layouts.size(from) == validator.layouts.size(to);
            require!(self, is_same_size, "INSTR.PTRBITCAST", "a pointer is cast to one for another size");
            types = [from, to].map(|ty| innermost(module, ty));
        }
        let has_struct = types.iter().any(|&ty| matches!(module.types.get(ty), Type::Struct { .. }));
        require!(self, !has_struct || validator.shader.is_library(), "INSTR.STRUCTBITCAST", "a struct is cast");
        let is_narrow = types.iter().any(|&ty| matches!(ty, TypeId::HALF | TypeId::I16));
        require!(
            self,
            !(is_narrow && validator.has_minimum_precision()),
            "INSTR.MINPRECISONBITCAST",
            "a value of minimum precision has no known bits to cast"
        );
    }

    fn check_atomic(self) {
        let space = self.module.pointee(self.module.type_of(self.operands[0])).map(|pointer| pointer.1);
        require!(
            self,
            matches!(space, Some(SHARED_MEMORY | NODE_RECORDS)),
            "INSTR.ATOMICOPNONGROUPSHAREDORRECORD",
            "an atomic instruction needs shared memory or a node's record"
        );
        let is_wide = self.module.type_of(self.operands[1]) == TypeId::I64;
        require!(
            self,
            !is_wide || self.code.validator.at_least(6),
            "SM.OPCODEININVALIDFUNCTION",
            "a 64-bit atomic operation needs shader model 6.6"
        );
        if let ValueKind::Variable(id) = self.module.values[self.root(self.operands[0])].kind {
            require!(
                self,
                !self.module.variables[id].is_constant,
                "INSTR.ATOMICCONST",
                "an atomic instruction changes a constant"
            );
        }
    }

    /// What is left of an address without its indices and casts.
    pub(super) fn root(self, mut address: ValueId) -> ValueId {
        for _ in 0..LONGEST_ADDRESS {
            let is_step = |source: &Self| {
                matches!(source.instruction.operation, Operation::ElementPointer { .. } | Operation::BITCAST)
            };
            let Some(source) = self.source(address).filter(is_step) else { break };
            address = source.operands[0];
        }
        constant_root(self.module, address)
    }
}
