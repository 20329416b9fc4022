//! From a handle to its resource.

use hlslc_bitcode::Type;
use hlslc_bitcode::dx::Opcode;
use hlslc_bitcode::read::{Operation, ValueId, ValueKind};

use super::{Call, Site};
use crate::shader::{Kind, Resource};

#[derive(Clone, Copy)]
pub(super) struct Handle<'a> {
    pub(super) resource: Resource<'a>,
    /// Of a texel.
    pub(super) components: u32,
}

impl<'a> Site<'a> {
    /// `None` if the code does not show it.
    pub(super) fn handle(self, value: ValueId) -> Option<Handle<'a>> {
        let (source, validator) = (self.source(value)?, self.code.validator);
        let index = match (source.opcode()?, source.operands) {
            (Opcode::AnnotateHandle, &[_, _, _, properties]) => return self.annotation(properties),
            (Opcode::CreateHandle, &[_, _, class, id, ..]) => {
                validator.resource_ids.get(&(self.module.integer(class)? as u32, self.module.integer(id)? as u32))
            }
            (Opcode::CreateHandleForLib, &[_, _, loaded]) => {
                let load =
                    self.source(loaded).filter(|load| matches!(load.instruction.operation, Operation::Load { .. }))?;
                validator.resource_symbols.get(&load.root(load.operands[0]))
            }
            _ => None,
        };
        let resource = validator.shader.resources[*index?];
        let components = match validator.texel_type(&resource).map(|texel| self.module.types.get(texel)) {
            Some(Type::Vector { length, .. }) => length,
            _ => 1,
        };
        Some(Handle { resource, components })
    }

    fn annotation(self, properties: ValueId) -> Option<Handle<'a>> {
        let [basics, details] = match (&self.module.values[properties].kind, self.module.parts(properties)) {
            (ValueKind::Null, _) => [0; 2],
            (_, &[first, second]) => [self.module.integer(first)? as u32, self.module.integer(second)? as u32],
            _ => return None,
        };
        let (resource, components) = Resource::from_properties(basics, details);
        Some(Handle { resource, components })
    }
}

impl<'a> Call<'a> {
    /// The resource of an argument. Only a library may have handles that cannot be followed.
    pub(super) fn resource(self, index: usize) -> Option<Resource<'a>> {
        let handle = self.site.handle(self.argument(index));
        let is_known = handle.is_some() || self.validator().shader.is_library();
        require!(
            self,
            is_known,
            "INSTR.HANDLENOTFROMCREATEHANDLE",
            "a handle does not come straight from a declared or annotated resource"
        );
        handle.map(|handle| handle.resource)
    }

    pub(super) fn check_creation(self) {
        let is_library = self.validator().shader.is_library();
        match self.opcode {
            Opcode::CreateHandle => {
                require!(
                    self,
                    !is_library,
                    "SM.OPCODEININVALIDFUNCTION",
                    "a library makes its handles with CreateHandleForLib"
                );
                if self.constant(1, "the class").and(self.constant(2, "the resource's number")).is_none() {
                    return;
                }
                let handle = self.site.instruction.result.and_then(|result| self.site.handle(result));
                let Some(Handle { resource, .. }) = handle else {
                    return self.report("INSTR.OPCONSTRANGE", format_args!("no such resource is declared"));
                };
                let registers = resource.register..=resource.last_register();
                let is_inside = self.integer(3).is_none_or(|register| registers.contains(&(register as u32)));
                require!(self, is_inside, "INSTR.OPCONSTRANGE", "the register is outside the resource's range");
            }
            Opcode::CreateHandleForLib => {
                require!(
                    self,
                    is_library,
                    "SM.OPCODEININVALIDFUNCTION",
                    "only a library makes its handles with CreateHandleForLib"
                );
            }
            _ => {
                let handle = self.site.annotation(self.argument(2));
                if require!(self, handle.is_some(), "INSTR.OPCONST", "a handle's annotation is not a constant") {
                    let is_known = handle.is_some_and(|handle| handle.resource.kind != Kind::Invalid);
                    require!(self, is_known, "INSTR.OPCONSTRANGE", "a handle's annotation has an unknown kind");
                }
            }
        }
    }
}
