//! From an entry point's parameters to their elements.

use std::borrow::Cow;

use hlslc_base::{Diagnostic, Format, IndexVec, Span, Stage};
use smallvec::SmallVec;

use super::{Element, ElementId, Interpolation, Interpretation, Signature, SignaturePoint, SystemValue};
use crate::{
    EntryPoint, InterpolationModifiers, Norm, Parameter, ParameterId, Qualifiers, Role, Scalar, Semantic, Type, TypeId,
    Types, Varying,
};

/// Far above what any pipeline takes. It bounds the work on absurd arrays.
const MAX_ROWS: u32 = 4096;
/// Direct3D 9's way to ask for that interpolation.
const CENTROID_SUFFIX: &str = "_centroid";

pub(super) fn traverse(
    entry: &EntryPoint,
    types: &Types,
    format: Format,
    legacy_names: bool,
) -> Result<Signature, Diagnostic> {
    let mut elements = IndexVec::new();
    for (id, parameter) in entry.parameters.iter() {
        let Some(point) = point_of(entry.stage, parameter)? else { continue };
        let is_arrayed = !matches!(parameter.role, Role::Input | Role::Output | Role::Stream { .. });
        let (ty, vertices) = match types[parameter.ty] {
            Type::Array { element, len } if is_arrayed => (element, len),
            _ => (parameter.ty, None),
        };
        let name = if parameter.name.is_empty() { "(result)" } else { &parameter.name };
        if row_count(types, ty, parameter.qualifiers) > MAX_ROWS {
            return Err(Diagnostic::error(parameter.span, format!("'{name}' is too large to pass between stages")));
        }
        let mut walk = Walk {
            types,
            elements: &mut elements,
            format,
            legacy_names,
            point,
            parameter: id,
            stream: if let Role::Stream { index, .. } = parameter.role { index } else { 0 },
            vertices,
            members: SmallVec::new(),
            dimensions: SmallVec::new(),
            path: String::new(),
            span: parameter.span,
        };
        let declaration =
            Declaration { name, span: parameter.span, qualifiers: parameter.qualifiers, varying: &parameter.varying };
        let first = walk.elements.len();
        walk.declaration(ty, declaration, Inherited::default())?;
        if parameter.of_patch_constant_function && is_arrayed {
            link_to_hull_shader(&mut elements, first)?;
        }
    }
    Ok(Signature { elements })
}

/// `None` for a parameter that has no elements.
fn point_of(stage: Stage, parameter: &Parameter) -> Result<Option<SignaturePoint>, Diagnostic> {
    use SignaturePoint::*;
    Ok(Some(match (stage, parameter.role) {
        (_, Role::MeshIndices | Role::MeshPayload | Role::RayPayload | Role::HitAttributes) => return Ok(None),
        (Stage::Vertex, Role::Input) => VertexIn,
        (Stage::Vertex, Role::Output) => VertexOut,
        (Stage::Hull, Role::Input) if parameter.of_patch_constant_function => PatchIn,
        (Stage::Hull, Role::Output) if parameter.of_patch_constant_function => PatchOut,
        (Stage::Hull, Role::OutputPatch) if parameter.of_patch_constant_function => HullPointOut,
        (Stage::Hull, Role::Input) => HullIn,
        (Stage::Hull, Role::InputPatch) => HullPointIn,
        (Stage::Hull, Role::Output) => HullPointOut,
        (Stage::Domain, Role::Input) => DomainIn,
        (Stage::Domain, Role::OutputPatch) => DomainPointIn,
        (Stage::Domain, Role::Output) => DomainOut,
        (Stage::Geometry, Role::Input) => GeometryIn,
        (Stage::Geometry, Role::InputPrimitive(_) | Role::InputPatch) => GeometryVertexIn,
        (Stage::Geometry, Role::Stream { .. }) => GeometryOut,
        (Stage::Pixel, Role::Input) => PixelIn,
        (Stage::Pixel, Role::Output) => PixelOut,
        (Stage::Compute | Stage::Node, Role::Input) => ComputeIn,
        (Stage::Mesh, Role::Input) => MeshIn,
        (Stage::Mesh, Role::MeshVertices) => MeshVertexOut,
        (Stage::Mesh, Role::MeshPrimitives) => MeshPrimitiveOut,
        (Stage::Amplification, Role::Input) => AmplificationIn,
        _ => {
            let what = if parameter.name.is_empty() { "return a value" } else { "have this kind of parameter" };
            return Err(Diagnostic::error(parameter.span, format!("a {} shader cannot {what}", stage.name())));
        }
    }))
}

/// A parameter or a member.
#[derive(Clone, Copy)]
struct Declaration<'a> {
    name: &'a str,
    span: Span,
    qualifiers: Qualifiers,
    varying: &'a Varying,
}

/// What a declaration gets from those around it.
#[derive(Clone, Default)]
struct Inherited<'a> {
    /// The outermost semantic overrides all inside it, and numbers their rows in the order of memory.
    semantic: Option<Cow<'a, Semantic>>,
    /// The semantic index of the first row, for each combination of the indices of the arrays passed so far.
    first_indices: SmallVec<[u32; 4]>,
    modifiers: InterpolationModifiers,
    precise: bool,
}

struct Walk<'a> {
    types: &'a Types,
    elements: &'a mut IndexVec<ElementId, Element>,
    format: Format,
    legacy_names: bool,
    point: SignaturePoint,
    parameter: ParameterId,
    stream: u8,
    vertices: Option<u32>,
    members: SmallVec<[u32; 4]>,
    dimensions: SmallVec<[u32; 2]>,
    path: String,
    /// Of the parameter.
    span: Span,
}

impl<'a> Walk<'a> {
    fn declaration(
        &mut self,
        mut ty: TypeId,
        declaration: Declaration<'a>,
        mut inherited: Inherited<'a>,
    ) -> Result<(), Diagnostic> {
        let Declaration { qualifiers, varying, .. } = declaration;
        let rows = row_count(self.types, ty, qualifiers);
        if rows == 0 {
            return Ok(());
        }
        let is_fxc = matches!(self.format, Format::Dxbc | Format::D3d9);
        if is_fxc {
            inherited.modifiers |= varying.interpolation;
        } else if !varying.interpolation.is_empty() {
            inherited.modifiers = varying.interpolation;
        }
        // In FXC, the members of a vertex keep their own semantics.
        let is_vertex = self.vertices.is_some() || self.point == SignaturePoint::GeometryOut;
        let is_overridden = inherited.semantic.is_some() && !(is_fxc && is_vertex && self.members.len() == 1);
        if let Some(semantic) = varying.semantic.as_ref().filter(|_| !is_overridden) {
            let mut semantic = Cow::Borrowed(semantic);
            if self.format == Format::Dxbc
                && let Some(stem) = semantic.text.to_ascii_lowercase().strip_suffix(CENTROID_SUFFIX)
            {
                semantic.to_mut().text.truncate(stem.len());
                inherited.modifiers |= InterpolationModifiers::CENTROID;
            }
            // FXC repeats a member's semantic for each struct of an array.
            inherited.first_indices =
                spread(&[semantic.index()], self.dimensions.iter().product(), if is_fxc { 0 } else { rows });
            inherited.semantic = Some(semantic);
        }
        inherited.precise |= varying.precise;

        let (depth, outer_path) = (self.dimensions.len(), self.path.len());
        self.path.extend([if outer_path > 0 { "." } else { "" }, declaration.name]);
        while let Type::Array { element, len: Some(len) } = self.types[ty] {
            inherited.first_indices = spread(&inherited.first_indices, len, row_count(self.types, element, qualifiers));
            self.dimensions.push(len);
            self.path += "[]";
            ty = element;
        }
        if let Some(scalar) = self.types.scalar_of(ty) {
            let element = self.element(ty, scalar, declaration, &inherited)?;
            self.elements.push(element);
        }
        for (index, member) in self.types.members(ty).iter().enumerate() {
            self.members.push(index as u32);
            let inner = Declaration {
                name: &member.name,
                span: member.span,
                qualifiers: member.qualifiers,
                varying: &member.varying,
            };
            self.declaration(member.ty, inner, inherited.clone())?;
            self.members.pop();
            let rows = row_count(self.types, member.ty, member.qualifiers);
            inherited.first_indices.iter_mut().for_each(|index| *index = index.saturating_add(rows));
        }
        self.dimensions.truncate(depth);
        self.path.truncate(outer_path);
        Ok(())
    }

    fn element(
        &self,
        ty: TypeId,
        scalar: Scalar,
        declaration: Declaration,
        inherited: &Inherited,
    ) -> Result<Element, Diagnostic> {
        let (point, varying) = (self.point, declaration.varying);
        let Some(semantic) = &inherited.semantic else {
            let message = format!("'{}' needs a semantic, as it is {}", self.path, point.description());
            let error = Diagnostic::error(declaration.span, message);
            return Err(if self.members.is_empty() { error } else { error.with_note(self.span, "it belongs to this") });
        };
        let legacy = SystemValue::from_legacy_name(semantic.name(), point).filter(|_| self.legacy_names);
        let Some(named) = legacy.or_else(|| SystemValue::from_name(semantic.name())) else {
            let error = Diagnostic::error(semantic.span, format!("'{}' is not a system value", semantic.text));
            return Err(match hlslc_base::nearest(semantic.name(), SystemValue::names()) {
                Some(name) => error.with_note(Span::NONE, format!("did you mean '{name}'?")),
                None => error,
            });
        };
        // A Vulkan built-in needs a semantic, but any will do.
        let Some(interpretation) =
            named.interpretation(point).or(varying.built_in.as_ref().map(|_| Interpretation::Arbitrary))
        else {
            let message = format!("the semantic '{}' cannot be used on {}", semantic.text, point.description());
            return Err(Diagnostic::error(semantic.span, message));
        };
        let system_value = if interpretation == Interpretation::Arbitrary { SystemValue::Arbitrary } else { named };
        let row_major = declaration.qualifiers.row_major;
        let columns = match self.types[ty] {
            Type::Matrix { rows, columns, .. } => u32::from(if row_major { columns } else { rows }),
            _ => self.types.lanes(ty),
        };
        if columns > 4 {
            return Err(Diagnostic::error(
                declaration.span,
                "a vector of more than four lanes cannot pass between stages",
            ));
        }
        let spelling = match inherited.first_indices[0] {
            first if first == semantic.index() => semantic.text.clone(),
            first => format!("{}{first}", semantic.name()),
        };
        let is_plain_float = scalar.is_float() && declaration.qualifiers.norm == Norm::None;
        Ok(Element {
            parameter: self.parameter,
            members: self.members.clone(),
            dimensions: self.dimensions.clone(),
            vertices: self.vertices,
            ty,
            scalar,
            norm: declaration.qualifiers.norm,
            is_narrowest: declaration.qualifiers.narrowest,
            row_major,
            columns: columns as u8,
            point,
            name: legacy.map_or(semantic.name(), |value| value.name()).into(),
            spelling,
            indices: match &varying.placement {
                Some(placement) => placement.indices[..].into(),
                None => spread(&inherited.first_indices, row_count(self.types, ty, declaration.qualifiers), 1),
            },
            packed_at: varying.placement.as_ref().and_then(|placement| placement.location),
            system_value,
            interpretation,
            interpolation: interpolation(point, system_value, is_plain_float, inherited.modifiers),
            modifiers: inherited.modifiers,
            precise: inherited.precise,
            stream: self.stream,
            same_as: None,
            location: varying.location,
            blend_index: varying.blend_index,
            built_in: varying.built_in.clone(),
            decorations: varying.decorations.clone(),
            path: self.path.clone(),
            span: semantic.span,
        })
    }
}

/// Replaces each of `firsts` with `count` numbers that start at it and are `step` apart.
fn spread(firsts: &[u32], count: u32, step: u32) -> SmallVec<[u32; 4]> {
    firsts.iter().flat_map(|first| (0..count).map(move |index| first.saturating_add(index * step))).collect()
}

fn row_count(types: &Types, ty: TypeId, qualifiers: Qualifiers) -> u32 {
    match types[ty] {
        Type::Scalar(_) | Type::Vector(..) => 1,
        Type::Matrix { rows, columns, .. } => u32::from(if qualifiers.row_major { rows } else { columns }),
        Type::Array { element, len } => row_count(types, element, qualifiers).saturating_mul(len.unwrap_or(0)),
        _ => {
            types.members(ty).iter().fold(0, |sum, each| row_count(types, each.ty, each.qualifiers).saturating_add(sum))
        }
    }
}

fn interpolation(
    point: SignaturePoint,
    value: SystemValue,
    is_plain_float: bool,
    modifiers: InterpolationModifiers,
) -> Interpolation {
    use InterpolationModifiers as Modifiers;
    if !point.is_interpolated() {
        return Interpolation::Undefined;
    }
    let is_flat_by_default = modifiers.is_empty() && !is_plain_float;
    if is_flat_by_default
        || modifiers.contains(Modifiers::NO_INTERPOLATION)
        || point == SignaturePoint::MeshPrimitiveOut
    {
        return Interpolation::Constant;
    }
    let no_perspective = modifiers.contains(Modifiers::NO_PERSPECTIVE) || value == SystemValue::Position;
    match (no_perspective, modifiers.contains(Modifiers::SAMPLE), modifiers.contains(Modifiers::CENTROID)) {
        (false, true, _) => Interpolation::LinearSample,
        (false, _, true) => Interpolation::LinearCentroid,
        (false, ..) => Interpolation::Linear,
        (true, true, _) => Interpolation::NoPerspectiveSample,
        (true, _, true) => Interpolation::NoPerspectiveCentroid,
        (true, ..) => Interpolation::NoPerspective,
    }
}

/// Matches the elements from `first` on, which are of a patch constant function's patch, with the hull shader's.
fn link_to_hull_shader(elements: &mut IndexVec<ElementId, Element>, first: usize) -> Result<(), Diagnostic> {
    for id in elements.ids().skip(first) {
        let element = &elements[id];
        let same_as = elements.iter().take(first).find_map(|(id, other)| {
            let is_same = other.point == element.point
                && other.name.eq_ignore_ascii_case(&element.name)
                && other.indices[0] == element.indices[0];
            is_same.then_some(id)
        });
        let fits = |other: &Element| {
            (other.scalar, other.columns, other.rows()) == (element.scalar, element.columns, element.rows())
        };
        if !same_as.map_or(element.point.is_input(), |other| fits(&elements[other])) {
            let (name, index, place) = (&element.name, element.indices[0], element.point.description());
            let message =
                format!("the patch constant function reads '{name}{index}', but {place} has none of this type");
            return Err(Diagnostic::error(element.span, message));
        }
        elements[id].same_as = same_as;
    }
    Ok(())
}
