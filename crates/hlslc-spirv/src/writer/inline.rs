//! The SPIR-V that a shader spells out itself. It is not checked, but gets the capabilities known to go with it.

use hlslc_base::Stage;
use hlslc_interface::{InlineDecoration, Type, TypeId};
use hlslc_ir::{InlineInstruction, InlineInstructionId, InlineOperand, InlineVariableId, Value};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op as Spv, StorageClass};

use super::descriptors::View;
use super::types::literal;
use super::{Variable, Writer};
use crate::assembler::{Id, Words};
use crate::features::Extension;

impl Writer<'_> {
    pub(super) fn inline_instruction(&mut self, which: InlineInstructionId, ty: TypeId, operands: &[Value]) -> Id {
        let instruction = &self.module.inline.instructions[which];
        let mut words = Words::new();
        if let Some(set) = &instruction.set {
            words.extend([self.import(set), instruction.opcode]);
        }
        if let Some(text) = &instruction.text {
            words.push(self.out.string(text));
        }
        for (&operand, position) in operands.iter().zip(0..) {
            match self.function.constant_bits(operand) {
                _ if instruction.literals.unbounded_shr(position) & 1 == 0 => words.push(self.operand(operand)),
                Some(bits) => words.extend(literal(self.scalar_of(operand), bits)),
                None => self.report("this operand of an inline instruction must be a constant scalar"),
            }
        }
        let known = Spv::from_u32(instruction.opcode).filter(|_| instruction.set.is_none());
        known.into_iter().for_each(|op| self.require_for_wave(op));
        match (instruction.opcode, known) {
            _ if instruction.set.is_some() => return self.emit(Spv::ExtInst, ty, &words),
            (InlineInstruction::EXECUTION_MODE, _) => {
                match words.first().and_then(|&mode| ExecutionMode::from_u32(mode)) {
                    Some(ExecutionMode::DenormPreserve) => self.require(Capability::DenormPreserve),
                    Some(ExecutionMode::DenormFlushToZero) => self.require(Capability::DenormFlushToZero),
                    Some(mode) => self.require_for_pixel_mode(mode),
                    None => {}
                }
                self.inline_mode(Spv::ExecutionMode, &words);
            }
            (InlineInstruction::EXECUTION_MODE_ID, _) => self.inline_mode(Spv::ExecutionModeId, &words),
            (_, Some(op @ (Spv::Kill | Spv::TerminateInvocation | Spv::Unreachable))) => {
                self.leave_function(op, &words)
            }
            (opcode, _) if ty == TypeId::VOID => self.body.code.push_any(opcode, &[], &words),
            (opcode, _) => {
                let (ty, id) = (self.ty(ty), self.out.fresh_id());
                self.body.code.push_any(opcode, &[ty, id], &words);
                return id;
            }
        }
        0
    }

    pub(super) fn import(&mut self, set: &str) -> Id {
        if set.starts_with("NonSemantic.") {
            self.require_extension(Extension::NON_SEMANTIC_INFO);
        }
        self.out.import(set)
    }

    pub(super) fn inline_type(&mut self, index: u32) -> Id {
        let Some(ty) = self.module.inline.types.get(index as usize).filter(|ty| ty.opcode != 0) else {
            return self.fail("no call of a 'vk::ext_type_def' function defines this 'vk::ext_type'");
        };
        if self.open_inline_types.contains(&index) {
            return self.fail("this 'vk::ext_type' is defined in terms of itself");
        }
        self.open_inline_types.push(index);
        let mut words = Words::new();
        for &operand in &ty.operands {
            match operand {
                InlineOperand::Type(ty) => words.push(match self.types[ty] {
                    Type::Resource(resource) => {
                        self.descriptor_type(resource, self.storage_class(resource), View::Main, None)
                    }
                    _ => self.ty(ty),
                }),
                InlineOperand::Constant(scalar, bits) => words.push(self.constant(scalar, bits)),
                InlineOperand::Literal(scalar, bits) => words.extend(literal(scalar, bits)),
            }
        }
        self.open_inline_types.pop();
        self.out.any_type(ty.opcode, &words, None)
    }

    pub(super) fn inline_variable(&mut self, which: InlineVariableId, ty: TypeId) -> Variable {
        if let Some(&variable) = self.inline_variables.get(&which) {
            return variable;
        }
        let source = &self.module.inline.variables[which];
        let storage = StorageClass::from_u32(source.storage_class).filter(|&class| class != StorageClass::Function);
        let storage = storage.unwrap_or_else(|| {
            self.report(format!("{} is not a storage class that '{}' can have", source.storage_class, source.name));
            StorageClass::Private
        });
        let pointee = self.ty(ty);
        let variable = Variable { id: self.out.variable(&source.name, storage, pointee, None), storage };
        self.apply_decorations(variable.id, None, &source.decorations);
        let built_in = source.decorations.iter().find(|each| each.words[0] == Decoration::BuiltIn as u32);
        if let Some(capability) = built_in.and_then(|each| self.capability_of(BuiltIn::from_u32(*each.words.get(1)?)?))
        {
            self.require(capability);
        }
        let is_integer = self.types.scalar_of(self.types.innermost(ty)).is_some_and(|scalar| scalar.is_integer());
        let is_flat = source.decorations.iter().any(|each| each.words[0] == Decoration::Flat as u32);
        if self.entry.stage == Stage::Pixel && storage == StorageClass::Input && is_integer && !is_flat {
            self.out.decorate(variable.id, Decoration::Flat, &[]);
        }
        self.inline_variables.insert(which, variable);
        variable
    }

    pub(super) fn apply_decorations(&mut self, target: Id, member: Option<u32>, decorations: &[InlineDecoration]) {
        for decoration in decorations {
            let mut words: Words = [target].into_iter().chain(member).chain(decoration.words.iter().copied()).collect();
            match (&decoration.text, member) {
                (_, Some(_)) if decoration.takes_ids => self.report("a member cannot have 'vk::ext_decorate_id'"),
                _ if decoration.takes_ids => {
                    if self.version < 2 {
                        self.require_extension(Extension::HLSL_FUNCTIONALITY);
                    }
                    words[2..].iter_mut().for_each(|word| *word = self.u32(*word));
                    self.out.decorations.push(Spv::DecorateId, &words);
                }
                (Some(text), None) => self.out.decorations.push_text(Spv::DecorateString, &words, text, &[]),
                (Some(text), _) => self.out.decorations.push_text(Spv::MemberDecorateString, &words, text, &[]),
                (None, None) => self.out.decorations.push(Spv::Decorate, &words),
                (None, _) => self.out.decorations.push(Spv::MemberDecorate, &words),
            }
        }
    }
}
