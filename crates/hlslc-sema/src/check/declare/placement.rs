//! Where a declaration may ask to be placed, with `register` and `packoffset`.

use hlslc_base::{Diagnostic, Format, List, Span};
use hlslc_interface::{RegisterClass, ResourceKind};
use hlslc_syntax::ast::{self, AnnotationKind};

use crate::check::Checker;
use crate::{BufferId, Object, Register, Shape, Storage, Ty, Type, Variable};

/// The bytes in a row of a constant buffer.
const ROW: u32 = 16;

impl Checker<'_> {
    /// `None` if it is meant for another profile.
    pub(super) fn register(&mut self, written: ast::Register, span: Span) -> Option<Register> {
        if self.heeds_register_profiles() && !self.is_for_this_profile(written) {
            return None;
        }
        let offset = written.offset.map_or(Some(0), |offset| {
            let (span, offset) = (self.ast[offset].span, self.expression(offset));
            let offset = self.cast(offset, Ty::INT, span);
            self.require_integer(offset, "a register's offset")
        })?;
        let offset = if self.targets_bytecode() { offset } else { 0 };
        let slot = written.slot.map(|(letter, number)| (letter, number.wrapping_add(offset as u32)));
        Some(Register { slot, space: written.space, span })
    }

    pub(super) fn heeds_register_profiles(&self) -> bool {
        self.targets_bytecode() && self.options.target.old_profile.is_some()
    }

    fn is_for_this_profile(&self, register: ast::Register) -> bool {
        let wanted = register.profile.map(|wanted| self.text(wanted));
        wanted
            .zip(self.options.target.old_profile)
            .is_none_or(|(wanted, own)| Some(wanted) == own.stage.profile_prefix() || wanted == own.to_string())
    }

    /// One declaration cannot have two registers of one letter, unless their profiles tell which one counts.
    pub(super) fn check_register_conflicts(&mut self, annotations: List<ast::Annotation>) {
        let registers = self.ast[annotations].iter().filter_map(|each| match each.kind {
            AnnotationKind::Register(register @ ast::Register { slot: Some(slot), offset: None, .. }) => {
                Some((register, slot, each.span))
            }
            _ => None,
        });
        // Comparing neighbours is enough for the declarations that people write, and is never quadratic.
        for ((a, first, earlier), (b, second, span)) in registers.clone().zip(registers.skip(1)) {
            let both_count = match self.options.target.format {
                Format::Dxil | Format::Spirv => a.profile.is_none() || b.profile.is_none(),
                Format::Dxbc => {
                    self.heeds_register_profiles() && [a, b].iter().all(|&each| self.is_for_this_profile(each))
                }
                Format::D3d9 => false,
            };
            if first.0 == second.0 && first.1 != second.1 && (a.profile == b.profile || both_count) {
                let error = Diagnostic::error(span, "this declaration already has another register of this kind");
                self.diagnostics.report(error.with_note(earlier, "it is given here"));
            }
        }
    }

    pub(super) fn placement_fault(&self, variable: &Variable) -> Option<String> {
        match (variable.storage, variable.annotations.pack_offset) {
            (Storage::Uniform { buffer: Some(_) }, Some(offset)) => return self.pack_offset_fault(variable, offset),
            (Storage::Static | Storage::GroupShared, _) | (_, None) => {}
            (_, Some(_)) => return Some("'packoffset' can only be used in a cbuffer".into()),
        }
        let mut slots = self.program[variable.annotations.registers].iter().filter_map(|each| each.slot);
        match (variable.storage, self.program[self.program.types.innermost(variable.ty.ty)]) {
            (Storage::Uniform { .. }, Type::Object(Object::Resource(resource)))
                if resource.kind != ResourceKind::AccelerationStructure =>
            {
                self.register_fault(variable.annotations.registers, resource.kind.register_class(resource.access))
            }
            (Storage::Uniform { .. }, Type::Numeric(..)) if !self.targets_bytecode() => {
                slots.any(|slot| matches!(slot.0, b't' | b'u')).then(|| "a number needs a 'c' register".into())
            }
            _ => None,
        }
    }

    fn pack_offset_fault(&self, variable: &Variable, offset: u32) -> Option<String> {
        let start = offset % ROW;
        if start == 0 || self.options.target.format == Format::D3d9 {
            return None;
        }
        let name = self.type_name(variable.ty.ty);
        match self.program.numeric(variable.ty.ty) {
            Some((base, shape))
                if !matches!(shape, Shape::Matrix { .. }) || shape.size() == 1 && self.options.target.native_16bit =>
            {
                (start + base.scalar().size() * shape.size() > ROW)
                    .then(|| format!("from this component on, '{name}' would cross into the next register"))
            }
            _ if variable.ty.ty == Ty::ERROR => None,
            _ => Some(format!("'{name}' must start at a register's first component")),
        }
    }

    fn register_fault(&self, registers: List<Register>, class: RegisterClass) -> Option<String> {
        // Old shaders put textures and samplers in each other's registers, and give one declaration several.
        let is_old =
            |letter| matches!((class, letter), (RegisterClass::ShaderResource, b's') | (RegisterClass::Sampler, b't'));
        let mut letters = self.program[registers].iter().filter_map(|each| each.slot).map(|slot| slot.0).peekable();
        let is_wrong =
            letters.peek().is_some() && !letters.any(|letter| char::from(letter) == class.letter() || is_old(letter));
        (is_wrong && matches!(self.options.target.format, Format::Dxil | Format::Dxbc))
            .then(|| format!("this resource needs a '{}' register", class.letter()))
    }

    /// FXC places all the members of a buffer, or none. A resource is placed by its register.
    pub(super) fn check_buffer_placement(&mut self, id: BufferId) {
        let buffer = &self.program[id];
        if !self.dialect().has_strict_declarations() {
            return;
        }
        let class =
            if buffer.is_texture_buffer { RegisterClass::ShaderResource } else { RegisterClass::ConstantBuffer };
        if let Some(fault) = self.register_fault(buffer.annotations.registers, class) {
            return self.error(buffer.span, fault);
        }
        let is_placed = |member: &&Variable| {
            let mut slots = self.program[member.annotations.registers].iter().filter_map(|each| each.slot);
            member.annotations.pack_offset.is_some() || slots.any(|slot| matches!(slot.0, b't' | b's' | b'u'))
        };
        let members = || buffer.members.iter().map(|&member| &self.program[member]);
        if let (Some(placed), Some(loose)) = (members().find(is_placed), members().find(|each| !is_placed(each))) {
            let error = Diagnostic::error(loose.span, "this member needs a place, since another in its buffer has one");
            self.diagnostics.report(error.with_note(placed.span, "this has a 'packoffset', or a resource's register"));
        }
    }
}
