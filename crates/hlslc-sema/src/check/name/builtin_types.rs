//! Built-in types, and the arguments that the templates among them take.

use hlslc_base::{Span, Symbol};
use hlslc_interface::{Access, ResourceKind};
use hlslc_syntax::ast::{Name, Segment, TemplateArgument};
use hlslc_syntax::names;

use super::ScopeId;
use crate::builtins::BuiltinType;
use crate::check::Checker;
use crate::{Base, Legacy, Object, Qualified, ResourceObject, Shape, Storage, Ty, Type, Variable};

/// The longest vector, from shader model 6.9 on.
const MAX_LONG_VECTOR: i64 = 1024;
const FORCE_TWO_STATE_MICROMAPS: u32 = 0x400;

impl Checker<'_> {
    pub(in crate::check) fn builtin_type(&mut self, builtin: BuiltinType, segment: &Segment) -> Option<Qualified> {
        let arguments = segment.arguments.map_or(&[][..], |list| &self.ast[list]);
        let span = segment.name.span;
        let counts = match builtin {
            BuiltinType::Numeric(base, shape) if segment.arguments.is_none() => {
                return Some(self.program.types.shaped(base, shape).into());
            }
            BuiltinType::Vector | BuiltinType::Resource(ResourceKind::MultisampledTexture { .. }, _) => 0..=2,
            BuiltinType::Matrix => 0..=3,
            BuiltinType::SampledTexture(_) => 0..=2,
            BuiltinType::Vulkan(template) => template.argument_counts(),
            BuiltinType::Patch { .. } | BuiltinType::IsSame => 2..=2,
            BuiltinType::RayQuery => 1..=2,
            BuiltinType::Resource(
                ResourceKind::Texture(_) | ResourceKind::TypedBuffer | ResourceKind::SubpassInput { .. },
                _,
            ) => 0..=1,
            _ if builtin.is_template() => 1..=1,
            _ => 0..=0,
        };
        if !counts.contains(&arguments.len()) {
            let amount = if arguments.len() < *counts.start() { "few" } else { "many" };
            return self
                .refuse(span, format!("too {amount} template arguments for '{}'", self.text(segment.name.symbol)));
        }
        let name = self.text(segment.name.symbol);
        if self.options.legacy == Legacy::Strict
            && (matches!(builtin, BuiltinType::TypedSampler(_)) || name == "texture")
        {
            return self.refuse(
                span,
                format!("-Ges does not allow '{name}'; use 'SamplerState' and 'Texture2D' or their kin"),
            );
        }
        let object = match builtin {
            BuiltinType::Numeric(base, shape) => return Some(self.program.types.shaped(base, shape).into()),
            BuiltinType::Vector | BuiltinType::Matrix => return self.vector_or_matrix(builtin, arguments, span),
            BuiltinType::RayDesc | BuiltinType::TriangleAttributes => return Some(self.builtin_struct(builtin).into()),
            BuiltinType::IsSame => {
                let (a, b) = (self.type_argument(arguments[0])?, self.type_argument(arguments[1])?);
                return Some(self.tables.truth_types[usize::from((a.ty, a.is_const) == (b.ty, b.is_const))].into());
            }
            BuiltinType::String => return Some(Ty::STRING.into()),
            BuiltinType::Resource(kind, access) => {
                let (kind, element) = self.resource_arguments(kind, arguments, span)?;
                Object::Resource(ResourceObject { kind, access, element, has_sampler: false, sampler_shape: None })
            }
            BuiltinType::TypedSampler(shape) => Object::Resource(ResourceObject::sampler(false, Some(shape))),
            BuiltinType::SampledTexture(kind) => {
                let (kind, element) = self.resource_arguments(kind, arguments, span)?;
                Object::Resource(ResourceObject {
                    kind,
                    access: Access::Read,
                    element,
                    has_sampler: true,
                    sampler_shape: None,
                })
            }
            BuiltinType::Vulkan(template) => self.vulkan_type(template, arguments, span)?,
            BuiltinType::Patch { is_output } => Object::Patch {
                is_output,
                element: self.portable_argument(arguments[0], "a patch", span)?.ty,
                len: self.bounded_argument(arguments.get(1), 0, 0..=0xffff, "the number of control points", span)?,
            },
            BuiltinType::Stream(topology) => {
                Object::Stream { topology, element: self.portable_argument(arguments[0], "a stream", span)?.ty }
            }
            BuiltinType::RayQuery => {
                let allows_micromaps =
                    self.bounded_argument(arguments.get(1), 0, 0..=1, "the query's flags", span)? != 0;
                if allows_micromaps && self.options.target.format != hlslc_base::Format::Dxil {
                    return self.refuse(span, "opacity micromaps need DXIL");
                }
                let flags = self.value_argument(arguments[0])?.1 as u32;
                if flags & FORCE_TWO_STATE_MICROMAPS != 0 && !allows_micromaps {
                    return self.refuse(
                        span,
                        "RAY_FLAG_FORCE_OMM_2_STATE needs RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS as a second argument",
                    );
                }
                Object::RayQuery { flags, allows_micromaps }
            }
            BuiltinType::Node { kind, is_empty } => {
                let record =
                    if is_empty { None } else { Some(self.portable_argument(arguments[0], "a record", span)?) };
                self.node_object(kind, record, span)?
            }
            BuiltinType::Subobject(kind) => Object::Subobject(kind),
            BuiltinType::Effect => Object::Effect,
        };
        Some(self.program.types.intern(Type::Object(object)).into())
    }

    fn vector_or_matrix(
        &mut self,
        builtin: BuiltinType,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Option<Qualified> {
        let element = arguments.first().map_or(Some(Ty::FLOAT.into()), |&argument| self.type_argument(argument))?;
        let Type::Numeric(base, Shape::Scalar) = self.program[element.ty] else {
            return self.refuse(span, format!("'{}' is not a scalar type", self.type_name(element.ty)));
        };
        let shape = if builtin == BuiltinType::Vector {
            let longest = if self.options.target.reaches_model_6_9 { MAX_LONG_VECTOR } else { 4 };
            Shape::Vector(self.bounded_argument(arguments.get(1), 4, 1..=longest, "a vector's length", span)? as u16)
        } else {
            Shape::Matrix {
                rows: self.bounded_argument(arguments.get(1), 4, 1..=4, "the number of rows", span)? as u8,
                columns: self.bounded_argument(arguments.get(2), 4, 1..=4, "the number of columns", span)? as u8,
            }
        };
        Some(Qualified { norm: element.norm, ..self.program.types.shaped(base, shape).into() })
    }

    fn resource_arguments(
        &mut self,
        mut kind: ResourceKind,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Option<(ResourceKind, Qualified)> {
        match &mut kind {
            ResourceKind::RawBuffer | ResourceKind::Sampler { .. } | ResourceKind::AccelerationStructure => {
                return Some((kind, Ty::VOID.into()));
            }
            ResourceKind::FeedbackTexture { region_used, .. } => {
                *region_used = self.bounded_argument(arguments.first(), 0, 0..=1, "the kind of feedback", span)? == 1;
                return Some((kind, Ty::VOID.into()));
            }
            ResourceKind::MultisampledTexture { samples, .. } => {
                let count = self.bounded_argument(arguments.get(1), 0, -1..=128, "the number of samples", span)?;
                *samples = count.try_into().unwrap_or(0);
            }
            _ => {}
        }
        let element = match arguments.first() {
            Some(&argument) => self.element_argument(argument, span)?,
            None => self.program.types.shaped(Base::Float, Shape::Vector(4)).into(),
        };
        let name = || self.type_name(element.ty);
        let is_constant = matches!(kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer);
        if is_constant && !matches!(self.program[element.ty], Type::Struct(_)) {
            return self.refuse(span, format!("this buffer must hold a struct, not '{}'", name()));
        }
        if is_constant {
            return self.require_portable(element.ty, "a constant buffer", span).then_some((kind, element));
        }
        if !self.is_plain_data(element.ty) {
            return self.refuse(span, format!("a resource cannot hold '{}', which is not made of numbers", name()));
        }
        if !kind.is_structured() && self.leaf_count(element.ty) > 4 {
            return self.refuse(span, format!("'{}' does not fit in a texel, which has four components", name()));
        }
        if !kind.is_structured() && self.leaf_count(element.ty) == 0 {
            return self.refuse(span, format!("'{}' is empty, and a texel needs at least one component", name()));
        }
        let is_aggregate = matches!(self.program[element.ty], Type::Struct(_) | Type::Array { .. });
        if is_aggregate && kind.shape().is_some() && self.options.target.format == hlslc_base::Format::Dxil {
            return self.refuse(span, format!("a texture must hold a scalar or a vector, not '{}'", name()));
        }
        let is_texel = !kind.is_structured() && self.dialect().has_strict_declarations();
        if is_texel
            && matches!(self.program.numeric(element.ty), Some((base, shape)) if base.scalar().size() * shape.size() > 16)
        {
            return self.refuse(span, format!("'{}' does not fit in a texel, which has 16 bytes", name()));
        }
        if is_texel && matches!(self.program[element.ty], Type::Array { .. }) {
            return self.refuse(span, format!("a texel cannot be an array, as '{}' is", name()));
        }
        Some((kind, element))
    }

    fn portable_argument(&mut self, argument: TemplateArgument, place: &str, span: Span) -> Option<Qualified> {
        self.element_argument(argument, span).filter(|element| self.require_portable(element.ty, place, span))
    }

    fn element_argument(&mut self, argument: TemplateArgument, span: Span) -> Option<Qualified> {
        let element = self.type_argument(argument)?;
        self.require_complete(element.ty, span).then_some(Qualified { is_const: false, ..element })
    }

    fn bounded_argument(
        &mut self,
        argument: Option<&TemplateArgument>,
        default: u32,
        bounds: std::ops::RangeInclusive<i64>,
        what: &str,
        span: Span,
    ) -> Option<u32> {
        let Some(&argument) = argument else { return Some(default) };
        match self.value_argument(argument)?.1 {
            value if bounds.contains(&value) => Some(value as u32),
            value => {
                self.refuse(span, format!("{what} must be from {} to {}, not {value}", bounds.start(), bounds.end()))
            }
        }
    }

    /// `RayDesc` or `BuiltInTriangleIntersectionAttributes`, declared at first use.
    pub(in crate::check) fn builtin_struct(&mut self, builtin: BuiltinType) -> Ty {
        if let Some(&ty) = self.tables.builtin_structs.get(&builtin) {
            return ty;
        }
        let (name, fields): (_, &[(Symbol, u32)]) = match builtin {
            BuiltinType::RayDesc => {
                ("RayDesc", &[(names::ORIGIN, 3), (names::T_MIN, 1), (names::DIRECTION, 3), (names::T_MAX, 1)])
            }
            _ => ("BuiltInTriangleIntersectionAttributes", &[(names::BARYCENTRICS, 2)]),
        };
        let id = self.new_struct(name.into(), Span::NONE, ScopeId::GLOBAL);
        for &(symbol, lanes) in fields {
            let ty = self.program.types.shaped(Base::Float, Shape::of_lanes(lanes)).into();
            let field =
                self.program.variables.push(Variable::new(symbol, Span::NONE, ty, Storage::Field { bit_width: None }));
            self.add_field(id, Name { symbol, span: Span::NONE }, field);
        }
        self.finish_struct(id);
        self.tables.builtin_structs.insert(builtin, self.program[id].ty);
        self.program[id].ty
    }
}
