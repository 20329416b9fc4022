//! Where each attribute may stand, what its arguments may be, and which attributes exclude each other.

use hlslc_base::{Diagnostic, Format, List, Span, Stage};
use hlslc_interface::{Access, Launch, Partitioning, ResourceKind, TessellationDomain, Topology};
use hlslc_syntax::ast::Modifiers;

use crate::check::Checker;
use crate::{Attribute, AttributeKind as Kind, Base, ExprId, ExprKind, Object, Shape, Storage, Ty, Type, VariableId};

/// What a list of attributes stands in front of.
#[derive(Clone, Copy)]
pub(in crate::check) enum Subject {
    Function,
    Variable(VariableId),
    Buffer,
    Statement,
}

/// No two attributes of one row can stand together.
const EXCLUSIVE: [&[Kind]; 6] = [
    &[Kind::Loop, Kind::Unroll],
    &[Kind::FastOpt, Kind::Unroll],
    &[Kind::VkBuiltIn, Kind::VkLocation],
    &[Kind::VkBinding, Kind::VkPushConstant, Kind::VkShaderRecordExt, Kind::VkShaderRecordNv],
    &[Kind::VkStencilRefUnchangedFront, Kind::VkStencilRefGreaterEqualFront, Kind::VkStencilRefLessEqualFront],
    &[Kind::VkStencilRefUnchangedBack, Kind::VkStencilRefGreaterEqualBack, Kind::VkStencilRefLessEqualBack],
];

/// These may be repeated only with the same arguments.
const SINGLE: [Kind; 2] = [Kind::Shader, Kind::WaveSize];

impl Checker<'_> {
    #[inline]
    pub(in crate::check) fn check_attributes(&mut self, attributes: List<Attribute>, subject: Subject) {
        for index in 0..attributes.len() {
            let (attribute, all) = (self.program[attributes][index], &self.program[attributes]);
            let name = attribute.kind.name();
            let rival = all[index + 1..].iter().find(|other| self.conflict(&attribute, other)).copied();
            let error = if let Some(place) = self.proper_place(attribute.kind, subject) {
                Diagnostic::error(attribute.span, format!("the attribute '{name}' belongs on {place}"))
            } else if let Subject::Variable(id) = subject
                && let Some(wanted) = self.proper_storage(attribute.kind, id)
            {
                Diagnostic::error(self.program[id].span, format!("a variable with '{name}' must be {wanted}"))
            } else if let Some(other) = self.opposite_built_in(&attribute) {
                Diagnostic::error(attribute.span, "one built-in cannot be both an input and an output")
                    .with_note(other, "it is the other here")
            } else if let Some(rival) = rival {
                Diagnostic::error(attribute.span, format!("this '{name}' conflicts with '{}'", rival.kind.name()))
                    .with_note(rival.span, "the other attribute is here")
            } else if let Some(fault) =
                self.argument_fault(&attribute).or_else(|| self.stage_fault(&attribute, attributes))
            {
                Diagnostic::error(attribute.span, fault)
            } else {
                continue;
            };
            self.diagnostics.report(error);
        }
    }

    /// Where the attribute belongs, if not on `subject`.
    fn proper_place(&self, kind: Kind, subject: Subject) -> Option<&'static str> {
        let variable = if let Subject::Variable(id) = subject { Some(&self.program[id]) } else { None };
        let element = variable.map(|variable| self.program[self.program.types.innermost(variable.ty.ty)]);
        let resource = if let Some(Type::Object(Object::Resource(resource))) = element { Some(resource) } else { None };
        let is = |test: fn(Storage) -> bool| variable.is_some_and(|variable| test(variable.storage));
        let is_uniform = is(|storage| matches!(storage, Storage::Uniform { .. }));
        let is_block = matches!(subject, Subject::Buffer)
            || is_uniform && resource.is_some_and(|resource| resource.kind == ResourceKind::ConstantBuffer);
        let (fits, place) = match kind {
            _ if element == Some(Type::Error) => return None,
            Kind::VkBinding => {
                (is_uniform || is_block || is(|storage| storage == Storage::Static), "a global variable or a buffer")
            }
            Kind::VkCounterBinding => (
                resource.is_some_and(|resource| resource.kind.is_structured() && resource.access != Access::Read),
                "a structured buffer that has a counter",
            ),
            Kind::VkLocation | Kind::VkIndex | Kind::VkBuiltIn => (
                matches!(subject, Subject::Function)
                    || is(|each| matches!(each, Storage::Parameter(_) | Storage::Field { .. })),
                "a function, a parameter or a field",
            ),
            Kind::VkPushConstant => {
                (is_block || is_uniform && matches!(element, Some(Type::Struct(_))), "a global struct")
            }
            Kind::VkShaderRecordExt | Kind::VkShaderRecordNv => (is_block, "a cbuffer or a ConstantBuffer"),
            Kind::VkInputAttachmentIndex => (is_uniform, "a subpass input that is not 'static'"),
            Kind::NoInline | Kind::EarlyDepthStencil | Kind::VkPostDepthCoverage
                if !self.dialect().is_lax_about_modifiers() =>
            {
                (matches!(subject, Subject::Function), "a function")
            }
            _ => return None,
        };
        (!fits).then_some(place)
    }

    fn proper_storage(&self, kind: Kind, id: VariableId) -> Option<&'static str> {
        let (storage, is_const) = (self.program[id].storage, self.program[id].modifiers.contains(Modifiers::CONST));
        let (fits, wanted) = match kind {
            Kind::VkConstantId => (matches!(storage, Storage::Uniform { .. }), "global, and not 'static'"),
            Kind::VkBuiltInInput => (storage == Storage::Static && is_const, "global, and 'static const'"),
            Kind::VkBuiltInOutput => (storage == Storage::Static, "global, and 'static'"),
            _ => return None,
        };
        (!fits).then_some(wanted)
    }

    /// Where the built-in that `attribute` names was first declared, if that was in the other direction.
    fn opposite_built_in(&mut self, attribute: &Attribute) -> Option<Span> {
        matches!(attribute.kind, Kind::VkBuiltInInput | Kind::VkBuiltInOutput).then_some(())?;
        let number = self.program.constant(self.program[attribute.arguments][0])?.as_integer();
        let first = self.tables.inline_built_ins.entry(number).or_insert(*attribute);
        (first.kind != attribute.kind).then_some(first.span)
    }

    fn conflict(&self, a: &Attribute, b: &Attribute) -> bool {
        if a.kind != b.kind {
            return EXCLUSIVE.iter().any(|row| row.contains(&a.kind) && row.contains(&b.kind));
        }
        let value = |&argument: &ExprId| (self.program.constant(argument), self.program.string(argument));
        SINGLE.contains(&a.kind)
            && !self.program[a.arguments].iter().map(value).eq(self.program[b.arguments].iter().map(value))
    }

    fn argument_fault(&self, attribute: &Attribute) -> Option<String> {
        let arguments = &self.program[attribute.arguments];
        let number = |index: usize| Some(self.program.constant(*arguments.get(index)?)?.as_integer());
        // These limits are Direct3D's. Those of Vulkan depend on the device.
        let within = |low, high| {
            (self.options.target.format != Format::Spirv && !(low..=high).contains(&number(0)?))
                .then(|| format!("'{}' must be between {low} and {high}", attribute.kind.name()))
        };
        match attribute.kind {
            Kind::Domain => self.choice_fault(attribute, &TessellationDomain::NAMES),
            Kind::Partitioning => self.choice_fault(attribute, &Partitioning::NAMES),
            Kind::OutputTopology => self.choice_fault(attribute, &Topology::NAMES),
            Kind::NodeLaunch => self.choice_fault(attribute, &Launch::NAMES),
            Kind::Shader => {
                let name = self.text(self.program.string(arguments[0])?);
                matches!(Stage::from_name(name), None | Some(Stage::Library | Stage::RootSignature))
                    .then(|| format!("'{name}' is not a shader stage"))
            }
            Kind::MaxVertexCount => within(0, 1024),
            Kind::Instance => within(1, 32),
            Kind::NumThreads => {
                (0..3).any(|index| number(index) < Some(0)).then(|| "a number of threads cannot be negative".into())
            }
            Kind::OutputControlPoints => within(0, 32),
            Kind::WaveSize => wave_size_fault(number(0)?, number(1), number(2)).map(String::from),
            Kind::ClipPlanes => arguments.iter().find_map(|&plane| self.clip_plane_fault(plane)).map(String::from),
            _ => None,
        }
    }

    fn choice_fault<T>(&self, attribute: &Attribute, choices: &[(&str, T)]) -> Option<String> {
        let text = self.text(self.program.string(self.program[attribute.arguments][0])?);
        let names = choices.iter().map(|choice| choice.0);
        let is_known = names
            .clone()
            .any(|name| name == text || self.dialect().is_lax_about_modifiers() && name.eq_ignore_ascii_case(text));
        (!is_known).then(|| {
            format!("'{}' must be one of these: {}", attribute.kind.name(), names.collect::<Vec<_>>().join(", "))
        })
    }

    /// The application changes a plane in place, so it must be a fixed part of a uniform.
    fn clip_plane_fault(&self, plane: ExprId) -> Option<&'static str> {
        let mut root = plane;
        loop {
            root = match self.program[root].kind {
                ExprKind::Field { object, .. } | ExprKind::Swizzle { object, .. } | ExprKind::Contents(object) => {
                    object
                }
                ExprKind::Index { object, index } if self.program.constant(index).is_some() => object,
                ExprKind::Variable(id) if matches!(self.program[id].storage, Storage::Uniform { .. }) => break,
                // A literal stands for a plane that is not used.
                ExprKind::Constant(_) | ExprKind::Error => return None,
                _ => return Some("a clip plane must be a uniform, or a member or fixed element of one"),
            };
        }
        let is_plane = matches!(self.program[self.ty(plane)], Type::Numeric(Base::Float, Shape::Vector(4)));
        (!is_plane && self.ty(plane) != Ty::ERROR).then_some("a clip plane must be a float4")
    }

    fn stage_fault(&self, attribute: &Attribute, all: List<Attribute>) -> Option<String> {
        let stages = || {
            self.program[all]
                .iter()
                .filter(|each| each.kind == Kind::Shader)
                .filter_map(|each| Stage::from_name(self.text(self.program.string(self.program[each.arguments][0])?)))
        };
        let name = attribute.kind.name();
        if attribute.kind == Kind::RootSignature && stages().any(Stage::is_ray_tracing) {
            Some("a ray tracing shader gets its root signatures from subobjects, not from this attribute".into())
        } else if name.starts_with("node") && stages().next().is_some() && stages().all(|stage| stage != Stage::Node) {
            Some(format!("only a node can have the attribute '{name}'"))
        } else {
            None
        }
    }
}

fn wave_size_fault(min: i64, max: Option<i64>, preferred: Option<i64>) -> Option<&'static str> {
    let is_size = |size: i64| (4..=128).contains(&size) && size.count_ones() == 1;
    if ![Some(min), max, preferred].into_iter().flatten().all(is_size) {
        Some("a wave size must be a power of two from 4 to 128")
    } else if max.is_some_and(|max| max < min) {
        Some("the smallest wave size must come first")
    } else if preferred.is_some_and(|preferred| preferred < min || Some(preferred) > max) {
        Some("the preferred wave size must lie between the smallest and the largest")
    } else {
        None
    }
}
