//! Matching a call against the signatures of the built-in table.

use hlslc_base::{Format, Span};
use hlslc_interface::{Access, Launch, NodeKind, ResourceKind, Scalar, TextureShape};
use hlslc_syntax::ast::{Name, Segment};
use smallvec::SmallVec;

use super::Arguments;
use super::promotion::common_base;
use crate::builtins::BuiltinType;
use crate::builtins::pattern::{Class, Element, Form, Pattern, Receivers, Signature};
use crate::check::Checker;
use crate::{Base, Constant, ExprId, ExprKind, Intrinsic, Method, Object, Qualified, ResourceObject, Shape, Ty, Type};

/// What the variable parts of a signature stand for in one call.
#[derive(Clone, Copy, Default)]
pub(super) struct Bindings {
    base: Option<Base>,
    shape: Option<Shape>,
    data: Option<Qualified>,
    object: Option<Object>,
}

impl Bindings {
    pub(super) fn of(object: Object) -> Self {
        Self { object: Some(object), ..Self::default() }
    }

    fn resource(&self) -> Option<ResourceObject> {
        if let Object::Resource(resource) = self.object? { Some(resource) } else { None }
    }

    fn texture(&self) -> Option<TextureShape> {
        self.resource()?.kind.shape()
    }

    pub(super) fn has_parameter(&self, pattern: Pattern) -> bool {
        !matches!(pattern, Pattern::Number(_, Form::Offset)) || !self.texture().is_some_and(TextureShape::is_cube)
    }

    pub(super) fn supplies(&self, pattern: Pattern) -> bool {
        let is_sampler = matches!(pattern, Pattern::Sampler | Pattern::ComparisonSampler | Pattern::AnySampler);
        is_sampler && self.resource().is_some_and(|resource| resource.has_sampler)
    }

    fn shape_of(&self, form: Form) -> Option<Shape> {
        let texture = self.texture().unwrap_or(TextureShape::D1);
        Some(match (form, self.shape.unwrap_or(Shape::Scalar)) {
            (Form::Scalar, _) => Shape::Scalar,
            (Form::Lanes(lanes), _) => Shape::Vector(lanes.into()),
            (Form::Grid(rows, columns), _) => Shape::Matrix { rows, columns },
            (Form::Vector, Shape::Matrix { .. }) => return None,
            (Form::Any | Form::Vector, shape) => shape,
            (Form::Square, Shape::Matrix { rows, columns }) => {
                Shape::Matrix { rows: rows.min(columns), columns: rows.min(columns) }
            }
            (Form::Transposed, Shape::Matrix { rows, columns }) => Shape::Matrix { rows: columns, columns: rows },
            (Form::Square | Form::Transposed, Shape::Scalar) => Shape::Scalar,
            (Form::Square | Form::Transposed, Shape::Vector(_)) => return None,
            (Form::Coordinates, _) => Shape::of_lanes(texture.coordinates()),
            (Form::CoordinatesAndLevel, _) => Shape::of_lanes(texture.coordinates() + 1),
            (Form::Dimensions | Form::Offset, _) => Shape::of_lanes(texture.dimensions()),
        })
    }
}

impl Checker<'_> {
    /// `None` if no signature fits.
    pub(super) fn call_intrinsic(
        &mut self,
        first: Intrinsic,
        segment: &Segment,
        given: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        if first.row().signatures.is_empty() && first != Intrinsic::Mul {
            return self.call_vulkan(first, segment, given, span);
        }
        let bindings = Bindings { data: self.data_argument(segment), ..Bindings::default() };
        let (intrinsic, (arguments, ty)) = match (first, given) {
            (Intrinsic::Mul, &[a, b]) => (first, self.match_product(a, b)?),
            _ => first.namesakes().find_map(|row| Some((row.id, self.match_any(row.signatures, bindings, given)?)))?,
        };
        if intrinsic == Intrinsic::GetAttributeAtVertex {
            self.require_uninterpolated(arguments[0]);
        }
        let arguments = self.program.list(&arguments);
        let call = self.value(ExprKind::Intrinsic { intrinsic, arguments }, ty, span);
        if intrinsic == Intrinsic::Reversebits && self.dialect().reverses_bits_without_sign() {
            let unsigned = self.program.types.shaped(Base::Uint, self.program.numeric(ty)?.1);
            return Some(self.apply_conversion(call, unsigned));
        }
        Some(call)
    }

    pub(super) fn call_method(&mut self, object: ExprId, segment: &Segment, given: &[ExprId], span: Span) -> ExprId {
        let Type::Object(kind) = self.program[self.ty(object)] else { return self.invalid(span) };
        let name = self.text(segment.name.symbol);
        if let (Object::DevicePointer { pointee, .. }, "Get", []) = (kind, name, given) {
            return self.dereference(object, pointee, span);
        }
        if name == "Get"
            && given.len() <= 1
            && !matches!(kind, Object::Node { kind: NodeKind::Output { .. }, .. })
            && let Some(record) = self.node_element(object, given.first().copied(), span)
        {
            return record;
        }
        let row = Method::find(name)
            .and_then(|first| first.namesakes().find(|row| row.receivers.intersects(receivers(kind))));
        let Some(row) = row else {
            let known = Method::all().filter(|each| each.row().receivers.intersects(receivers(kind)));
            self.no_member(
                segment.name,
                &self.type_name(self.ty(object)),
                None,
                &known.map(Method::name).collect::<Vec<_>>(),
            );
            return self.invalid(span);
        };
        let takes_type =
            row.signatures.iter().any(|each| each.result == Pattern::Data || each.required.contains(&Pattern::Data));
        if segment.arguments.is_some_and(|arguments| arguments.len() > usize::from(takes_type)) {
            return self.fail(segment.name.span, format!("too many template arguments for '{name}'"));
        }
        let bindings = Bindings { data: self.data_argument(segment), object: Some(kind), ..Bindings::default() };
        let matched = match row.id {
            Method::GetDimensions => self.match_dimensions(bindings, given),
            _ => self.match_any(row.signatures, bindings, given),
        };
        let Some((mut arguments, ty)) = matched else {
            return self.no_builtin_match(segment.name, given, row.signatures.iter(), Some(kind));
        };
        let data =
            bindings.data.or_else(|| Some(self.ty(*arguments.last().filter(|_| row.id == Method::Store)?).into()));
        // DXC reads a lone matrix by rows, whatever the default order, and applications lay out their data for that.
        let is_read_by_rows = |data: Qualified| {
            let is_matrix = matches!(self.program[data.ty], Type::Numeric(_, Shape::Matrix { .. }));
            is_matrix
                && row.id == Method::LoadRaw
                && self.options.target.format == Format::Dxil
                && data.row_major.is_none()
        };
        let row_major = data.is_some_and(|data| self.program.is_row_major(data) || is_read_by_rows(data));
        let ty = self.allocated_records(row.id, kind).unwrap_or(ty);
        arguments.insert(0, object);
        let arguments = self.program.list(&arguments);
        self.value(ExprKind::Method { method: row.id, arguments, row_major }, ty, span)
    }

    /// Reports that no signature fits, and lists them.
    #[cold]
    pub(super) fn no_builtin_match<'s>(
        &mut self,
        name: Name,
        given: &[ExprId],
        signatures: impl Iterator<Item = &'s Signature>,
        object: Option<Object>,
    ) -> ExprId {
        let (mut error, bindings) = (self.no_match_error(name, given), Bindings { object, ..Bindings::default() });
        for signature in signatures {
            let mut spell = |patterns: &[Pattern]| {
                let written = patterns.iter().filter(|&&each| bindings.has_parameter(each) && !bindings.supplies(each));
                written.map(|&pattern| self.pattern_name(&bindings, pattern)).collect::<Vec<_>>()
            };
            let required = spell(signature.required).join(", ");
            let optional: String = spell(signature.optional).iter().map(|each| format!("[, {each}]")).collect();
            error = error
                .with_note(Span::NONE, format!("it can be called as {}({required}{optional})", self.text(name.symbol)));
        }
        self.diagnostics.report(error);
        self.invalid(name.span)
    }

    pub(super) fn pattern_name(&mut self, bindings: &Bindings, pattern: Pattern) -> String {
        let direction = if matches!(pattern, Pattern::Out(..) | Pattern::RecordOut) { "out " } else { "" };
        let name = match pattern {
            Pattern::Number(element, form) | Pattern::Out(element, form) => {
                let base = if let Element::Is(base) = element { base.name() } else { "T" };
                match (form, bindings.shape_of(form)) {
                    (Form::Vector, _) => format!("{base}N"),
                    (Form::Square, _) => format!("{base}NxN"),
                    (_, Some(Shape::Vector(lanes))) => format!("{base}{lanes}"),
                    (_, Some(Shape::Matrix { rows, columns })) => format!("{base}{rows}x{columns}"),
                    _ => base.into(),
                }
            }
            Pattern::Destination | Pattern::Data => "T".into(),
            Pattern::Record | Pattern::RecordInOut | Pattern::RecordOut => "a struct".into(),
            Pattern::AnySampler => "a sampler".into(),
            _ => self.pattern_type(bindings, pattern).map_or("an object".into(), |ty| self.type_name(ty)),
        };
        [direction, &name].concat()
    }

    fn data_argument(&mut self, segment: &Segment) -> Option<Qualified> {
        let &argument = self.ast[segment.arguments?].first()?;
        let data = self.type_argument(argument).filter(|data| self.require_complete(data.ty, segment.name.span));
        Some(data.unwrap_or(Ty::ERROR.into()))
    }

    fn match_any(&mut self, signatures: &[Signature], bindings: Bindings, given: &[ExprId]) -> Option<(Arguments, Ty)> {
        signatures.iter().find_map(|signature| self.match_signature(signature, bindings, given))
    }

    fn match_signature(
        &mut self,
        signature: &Signature,
        mut bindings: Bindings,
        given: &[ExprId],
    ) -> Option<(Arguments, Ty)> {
        let mut remaining = given.iter().copied();
        let mut pairs = SmallVec::<[(Pattern, Option<ExprId>); 8]>::new();
        for (index, &pattern) in signature.required.iter().chain(signature.optional).enumerate() {
            match remaining.len() {
                0 if index >= signature.required.len() => break,
                _ if bindings.supplies(pattern) => pairs.push((pattern, None)),
                _ if bindings.has_parameter(pattern) => pairs.push((pattern, Some(remaining.next()?))),
                _ if index >= signature.required.len() => pairs.push((pattern, None)),
                _ => return None,
            }
        }
        (remaining.len() == 0).then_some(())?;
        let keeps_literals = matches!(signature.result, Pattern::Number(Element::T, _))
            && !pairs.iter().any(|pair| matches!(pair.0, Pattern::Out(..)));
        for &(pattern, argument) in &pairs {
            argument.map_or(Some(()), |argument| {
                self.bind(&mut bindings, signature.class, pattern, argument, keeps_literals)
            })?;
        }
        if let Some(base) = bindings.base {
            // As in DXC, `half` turns into `float` where a signature mixes vectors and scalars of it.
            let has = |form| {
                signature
                    .required
                    .iter()
                    .chain([&signature.result])
                    .any(|&each| each == Pattern::Number(Element::T, form))
            };
            let base = if base == Base::Half
                && !self.dialect().keeps_half_in_intrinsics()
                && has(Form::Vector)
                && has(Form::Scalar)
            {
                Base::Float
            } else {
                base
            };
            bindings.base = Some(admit(signature.class, base)?);
        }
        let mut types = SmallVec::<[Ty; 8]>::new();
        for &(pattern, argument) in &pairs {
            types.push(argument.map_or(Some(Ty::VOID), |argument| self.parameter_type(&bindings, pattern, argument))?);
        }
        let result = self.pattern_type(&bindings, signature.result)?;
        let arguments = pairs.into_iter().zip(types).map(|((pattern, argument), ty)| match (pattern, argument) {
            (_, None) => self.value(ExprKind::Absent, Ty::VOID, Span::NONE),
            (Pattern::Out(..), Some(place)) => self.output(place, ty, false),
            (Pattern::RecordOut, Some(place)) => self.output(place, ty, false),
            (Pattern::RecordInOut, Some(place)) => self.output(place, ty, true),
            (Pattern::Destination, Some(place)) if !self.require_assignable(place, self.span(place)) => {
                self.invalid(Span::NONE)
            }
            (Pattern::Destination, Some(place)) => place,
            (_, Some(value)) => self.apply_conversion(value, ty),
        });
        Some((arguments.collect(), result))
    }

    /// Lets one argument have its say in the variable base and shape.
    fn bind(
        &mut self,
        bindings: &mut Bindings,
        class: Class,
        pattern: Pattern,
        argument: ExprId,
        keeps_literals: bool,
    ) -> Option<()> {
        let is_atomic = matches!(class, Class::AtomicInteger | Class::AtomicFloat);
        let (decides_base, form) = match pattern {
            Pattern::Number(element, form) => (element == Element::T && !is_atomic, form),
            Pattern::Out(_, form) => (false, form),
            Pattern::Destination => (true, Form::Scalar),
            Pattern::Data if bindings.data.is_none() => {
                let argument = self.concrete(argument);
                bindings.data = Some(self.ty(argument).into());
                return Some(());
            }
            _ => return Some(()),
        };
        let (mut base, shape) = self.program.numeric(self.ty(argument))?;
        if decides_base {
            // Only FXC cuts a vector down to a scalar, and only beside other vectors.
            let is_cut = bindings.shape.is_some() && self.dialect().has_direct3d9_names();
            match (form, shape) {
                (Form::Scalar | Form::Lanes(_), Shape::Matrix { .. }) | (Form::Lanes(_), Shape::Vector(1))
                    if !is_atomic =>
                {
                    return None;
                }
                (Form::Scalar, Shape::Vector(2..)) if !is_atomic && !is_cut => return None,
                _ => {}
            }
            (class != Class::ExactDouble || base == Base::Double || base.is_literal()).then_some(())?;
            if base.is_literal() && !keeps_literals {
                base = self.natural_base(argument, base, class);
            }
            bindings.base = Some(bindings.base.map_or(base, |other| common_base(other, base)));
        }
        if matches!(form, Form::Any | Form::Vector | Form::Square) {
            bindings.shape = Some(match (bindings.shape.unwrap_or(Shape::Scalar), shape) {
                (Shape::Scalar, other) | (other, Shape::Scalar) => other,
                (Shape::Vector(a), Shape::Vector(b)) => Shape::Vector(a.min(b)),
                (Shape::Matrix { rows, columns }, Shape::Matrix { rows: other_rows, columns: other_columns }) => {
                    Shape::Matrix { rows: rows.min(other_rows), columns: columns.min(other_columns) }
                }
                _ => return None,
            });
        }
        Some(())
    }

    /// The base of a literal argument that the result's type does not follow.
    fn natural_base(&self, argument: ExprId, literal: Base, class: Class) -> Base {
        match self.program.constant(argument) {
            _ if class == Class::ExactBits16 => {
                if literal.is_float() {
                    Base::Float16
                } else {
                    Base::Uint16
                }
            }
            _ if literal.is_float() => Base::Float,
            Some(Constant::Integer(value)) if u32::try_from(value).is_ok() && class != Class::ExactSigned16Or32 => {
                Base::Uint
            }
            Some(Constant::Integer(value)) if i32::try_from(value).is_err() => {
                if value < 0 {
                    Base::Int64
                } else {
                    Base::Uint64
                }
            }
            _ => Base::Int,
        }
    }

    /// The type that `argument` is passed as, if it can be.
    fn parameter_type(&mut self, bindings: &Bindings, pattern: Pattern, argument: ExprId) -> Option<Ty> {
        let given = self.ty(argument);
        let wanted = match pattern {
            Pattern::Destination => {
                return self.program.numeric(given).filter(|(_, shape)| shape.size() == 1).map(|_| given);
            }
            Pattern::Query | Pattern::Fenced => {
                let fits = match self.program[given] {
                    Type::Object(Object::RayQuery { .. }) => pattern == Pattern::Query,
                    Type::Object(Object::Resource(resource)) => {
                        pattern == Pattern::Fenced && resource.access != Access::Read
                    }
                    Type::Object(Object::Node { kind, .. }) => pattern == Pattern::Fenced && !kind.is_output(),
                    _ => false,
                };
                return fits.then_some(given);
            }
            Pattern::Record | Pattern::RecordInOut | Pattern::RecordOut => {
                let ty = self.contents_type(given).unwrap_or(given);
                let is_struct = matches!(self.program[ty], Type::Struct(_));
                // A mesh payload, unlike a ray's, is plain memory.
                if is_struct
                    && !matches!(self.program[argument].kind, ExprKind::Variable(id) if self.program[id].storage == crate::Storage::GroupShared)
                {
                    self.require_portable(ty, "a payload or a hit's attributes", self.span(argument));
                }
                if !is_struct {
                    self.error(self.span(argument), format!("this must be a struct, not '{}'", self.type_name(ty)));
                }
                return Some(ty);
            }
            Pattern::AnySampler => {
                let comparison = self.pattern_type(bindings, Pattern::ComparisonSampler)?;
                if given == comparison { comparison } else { self.pattern_type(bindings, Pattern::Sampler)? }
            }
            Pattern::PairedTexture => {
                let Type::Object(Object::Resource(texture)) = self.program[given] else { return None };
                return (texture.kind == ResourceKind::Texture(bindings.texture()?) && texture.access == Access::Read)
                    .then_some(given);
            }
            _ => self.pattern_type(bindings, pattern)?,
        };
        let fits = if matches!(pattern, Pattern::Out(..)) {
            self.converts(wanted, given)
        } else {
            self.converts(given, wanted)
        };
        fits.then_some(wanted)
    }

    pub(super) fn pattern_type(&mut self, bindings: &Bindings, pattern: Pattern) -> Option<Ty> {
        let kind = match pattern {
            Pattern::Void => return Some(Ty::VOID),
            Pattern::Number(element, form) | Pattern::Out(element, form) => {
                let base = match element {
                    Element::T => bindings.base?,
                    Element::Is(base) => base,
                    Element::Texel => *self.scalar_bases(bindings.resource()?.element.ty)?.first()?,
                };
                return Some(self.program.types.shaped(base, bindings.shape_of(form)?));
            }
            Pattern::Item => {
                return match bindings.object? {
                    Object::Stream { element, .. } => Some(element),
                    _ => Some(bindings.resource()?.element.ty),
                };
            }
            Pattern::Data => {
                return Some(bindings.data.map_or(Ty::UINT, |data| data.ty)).filter(|&ty| self.is_plain_data(ty));
            }
            Pattern::Ray => return Some(self.builtin_struct(BuiltinType::RayDesc)),
            Pattern::Hit => return Some(self.program.types.intern(Type::Object(Object::Hit))),
            Pattern::SamplerOf(shape) => {
                return Some(
                    self.program
                        .types
                        .intern(Type::Object(Object::Resource(ResourceObject::sampler(false, Some(shape))))),
                );
            }
            Pattern::Scene => ResourceKind::AccelerationStructure,
            Pattern::Sampler => ResourceKind::Sampler { comparison: false },
            Pattern::ComparisonSampler => ResourceKind::Sampler { comparison: true },
            _ => return None,
        };
        let resource = ResourceObject {
            kind,
            access: Access::Read,
            element: Ty::VOID.into(),
            has_sampler: false,
            sampler_shape: None,
        };
        Some(self.program.types.intern(Type::Object(Object::Resource(resource))))
    }

    /// `mul`: the inner sizes are cut down to the smaller.
    fn match_product(&mut self, a: ExprId, b: ExprId) -> Option<(Arguments, Ty)> {
        let (left, right) = (self.program.numeric(self.ty(a))?, self.program.numeric(self.ty(b))?);
        let base = admit(Class::Numeric, common_base(left.0, right.0))?;
        let matrix = |rows, columns| Shape::Matrix { rows, columns };
        let inner = |lanes: u16, size: u8| lanes.min(size.into());
        let shapes = match (left.1, right.1) {
            (Shape::Scalar, other) => [Shape::Scalar, other, other],
            (other, Shape::Scalar) => [other, Shape::Scalar, other],
            (Shape::Vector(a), Shape::Vector(b)) => [Shape::Vector(a.min(b)), Shape::Vector(a.min(b)), Shape::Scalar],
            (Shape::Vector(lanes), Shape::Matrix { rows, columns }) => [
                Shape::Vector(inner(lanes, rows)),
                matrix(inner(lanes, rows) as u8, columns),
                Shape::Vector(columns.into()),
            ],
            (Shape::Matrix { rows, columns }, Shape::Vector(lanes)) => [
                matrix(rows, inner(lanes, columns) as u8),
                Shape::Vector(inner(lanes, columns)),
                Shape::Vector(rows.into()),
            ],
            (Shape::Matrix { rows, columns: a }, Shape::Matrix { rows: b, columns }) => {
                [matrix(rows, a.min(b)), matrix(a.min(b), columns), matrix(rows, columns)]
            }
        };
        let [left, right, result] = shapes.map(|shape| self.program.types.shaped(base, shape));
        Some((smallvec::smallvec![self.apply_conversion(a, left), self.apply_conversion(b, right)], result))
    }

    fn match_dimensions(&mut self, bindings: Bindings, given: &[ExprId]) -> Option<(Arguments, Ty)> {
        let resource = bindings.resource()?;
        let extents = bindings.texture().map_or(1, TextureShape::extents) as usize;
        let has_second_size =
            resource.kind.is_structured() || matches!(resource.kind, ResourceKind::MultisampledTexture { .. });
        let has_levels = matches!(resource.kind, ResourceKind::Texture(_)) && resource.access == Access::Read;
        let inputs = match given.len().checked_sub(extents + usize::from(has_second_size))? {
            0 => 0,
            2 if has_levels => 1,
            _ => return None,
        };
        given.iter().all(|&argument| self.program.numeric(self.ty(argument)).is_some()).then_some(())?;
        let pass = |(index, &argument)| {
            if index < inputs { self.convert(argument, Ty::UINT) } else { self.output(argument, Ty::UINT, false) }
        };
        Some((given.iter().enumerate().map(pass).collect(), Ty::VOID))
    }
}

/// The base that `T` becomes when the arguments suggest `base`.
fn admit(class: Class, base: Base) -> Option<Base> {
    let scalar = base.scalar();
    let is_native = !scalar.is_min_precision() && !base.is_literal();
    let integer = |signed, unsigned| Some(if base.is_unsigned() { unsigned } else { signed });
    match class {
        Class::Plain | Class::Anything => Some(base),
        Class::Numeric => Some(if base == Base::Bool { Base::Float } else { base }),
        Class::FloatLike => Some(if base.is_float() && base != Base::Double { base } else { Base::Float }),
        Class::AnyFloat => Some(if base.is_float() { base } else { Base::Float }),
        Class::Integer if base.is_integer() && is_native => Some(base),
        Class::Integer16Or32 if matches!(scalar, Scalar::I16 | Scalar::U16) => Some(base),
        Class::Integer | Class::Integer32 | Class::Integer16Or32 => integer(Base::Int, Base::Uint),
        Class::Integer64 => integer(Base::Int64, Base::Uint64),
        Class::ExactSigned16Or32 => matches!(scalar, Scalar::I16 | Scalar::I32).then_some(base),
        Class::ExactUnsigned if base == Base::LiteralInt => Some(Base::Uint),
        Class::ExactUnsigned => base.is_integer().then_some(base),
        Class::ExactDouble => (scalar == Scalar::F64).then_some(Base::Double),
        Class::ExactBits32 if scalar.size() != 4 || base == Base::Bool => None,
        Class::ExactBits32 => {
            if base.is_float() {
                Some(Base::Float)
            } else {
                integer(Base::Int, Base::Uint)
            }
        }
        Class::ExactBits16 => (scalar.size() == 2).then_some(base),
        Class::AtomicInteger => (base.is_integer() && is_native && scalar.size() >= 4).then_some(base),
        Class::AtomicFloat => (scalar == Scalar::F32).then_some(base),
    }
}

pub(super) fn receivers(object: Object) -> Receivers {
    let resource = match object {
        Object::Resource(resource) => resource,
        Object::Stream { .. } => return Receivers::STREAM,
        Object::RayQuery { .. } => return Receivers::QUERY,
        Object::Hit => return Receivers::HIT,
        Object::Node { kind, record } => {
            return match kind {
                NodeKind::Input { launch: Launch::Coalescing, .. } => Receivers::COUNTED_INPUT,
                NodeKind::Input { launch: Launch::Broadcasting, writable: true } => Receivers::SHARED_INPUT,
                NodeKind::Output { is_array: false } if record == Ty::VOID => Receivers::EMPTY_NODE_OUTPUT,
                NodeKind::Output { is_array: false } => Receivers::NODE_OUTPUT,
                NodeKind::OutputRecords { .. } => Receivers::OUTPUT_RECORDS,
                _ => Receivers::empty(),
            };
        }
        _ => return Receivers::empty(),
    };
    let (read_only, writable) = match resource.kind {
        ResourceKind::Texture(TextureShape::D1 | TextureShape::D1Array) => {
            (Receivers::TEXTURE_1D, Receivers::UNSAMPLED)
        }
        ResourceKind::Texture(TextureShape::D2 | TextureShape::D2Array) => {
            (Receivers::TEXTURE_2D, Receivers::UNSAMPLED)
        }
        ResourceKind::Texture(TextureShape::D3) => (Receivers::TEXTURE_3D, Receivers::UNSAMPLED),
        ResourceKind::MultisampledTexture { .. } => (Receivers::MULTISAMPLED, Receivers::RW_MULTISAMPLED),
        ResourceKind::RawBuffer => (Receivers::RAW, Receivers::RW_RAW),
        ResourceKind::StructuredBuffer => (Receivers::STRUCTURED, Receivers::RW_STRUCTURED),
        ResourceKind::Texture(_) => return Receivers::CUBE,
        ResourceKind::TypedBuffer => return Receivers::UNSAMPLED,
        ResourceKind::AppendBuffer => return Receivers::APPEND,
        ResourceKind::ConsumeBuffer => return Receivers::CONSUME,
        ResourceKind::FeedbackTexture { .. } => return Receivers::FEEDBACK,
        ResourceKind::SubpassInput { multisampled: false } => return Receivers::SUBPASS,
        ResourceKind::SubpassInput { multisampled: true } => return Receivers::SUBPASS_MULTISAMPLED,
        _ => return Receivers::empty(),
    };
    if resource.access == Access::Read { read_only } else { writable }
}
