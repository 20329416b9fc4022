//! Whether an entry point's parameters and attributes fit each other, its stage, and Direct3D's limits.

use hlslc_base::{Diagnostic, Diagnostics, Format, Span, Stage};
use hlslc_interface::{EntryPoint, LayoutRule, Layouts, Parameter, Placed, Role, Scalar, Topology, Type, TypeId};
use hlslc_ir::{Function, Module, Op, Value};

const MAX_CONTROL_POINTS: u32 = 32;
const MAX_MESH_ELEMENTS: u32 = 256;
const MAX_PAYLOAD_BYTES: u32 = 16 << 10;
const MAX_MESH_OUTPUT_BYTES: u32 = 32 << 10;
const MAX_MESH_BYTES: u32 = 47 << 10;

pub(super) fn check(module: &Module, point: &EntryPoint, function: &Function, diagnostics: &mut Diagnostics) {
    let mut checker = Checker { module, point, is_direct3d: module.target.format != Format::Spirv, diagnostics };
    checker.thread_group();
    for (position, parameter) in point.parameters.values().enumerate() {
        let earlier = point
            .parameters
            .values()
            .take(position)
            .find(|other| std::mem::discriminant(&other.role) == std::mem::discriminant(&parameter.role));
        if let Some(fault) = checker.parameter_fault(parameter, earlier) {
            checker.diagnostics.error(parameter.span, format!("'{}' {fault}", parameter.name));
        } else if let Some((other, fault)) = checker.conflict(parameter, earlier) {
            let error = Diagnostic::error(point.span, format!("'{}' and '{}' {fault}", other.name, parameter.name));
            let notes = [other, parameter].map(|each| (each.span, format!("'{}' is declared here", each.name)));
            checker
                .diagnostics
                .report(notes.into_iter().fold(error, |error, (span, note)| error.with_note(span, note)));
        }
    }
    match point.stage {
        Stage::Geometry if module.target.format == Format::Dxbc => checker.geometry(),
        Stage::Mesh => checker.mesh(function),
        Stage::Amplification => checker.amplification(function),
        _ => {}
    }
}

struct Checker<'a> {
    module: &'a Module,
    point: &'a EntryPoint,
    /// Vulkan's limits depend on the device.
    is_direct3d: bool,
    diagnostics: &'a mut Diagnostics,
}

impl<'a> Checker<'a> {
    fn thread_group(&mut self) {
        let Some([x, y, z]) = self.point.properties.thread_group_size else { return };
        let (most, deepest) = match self.point.stage {
            _ if !self.is_direct3d => (u64::MAX, u32::MAX),
            Stage::Mesh | Stage::Amplification => (128, 128),
            _ if self.module.target.profile.model.major < 5 => (768, 64),
            _ => (1024, 64),
        };
        let total = (u64::from(x) * u64::from(y)).saturating_mul(z.into());
        self.require(total > 0, self.point.span, || "a thread group cannot be empty".into());
        self.require(total <= most, self.point.span, || format!("a thread group can have {most} threads, not {total}"));
        self.require(z <= deepest, self.point.span, || format!("a thread group can be {deepest} deep, not {z}"));
    }

    /// `earlier` is the first parameter with the same kind of role.
    fn parameter_fault(&self, parameter: &Parameter, earlier: Option<&Parameter>) -> Option<String> {
        let (len, properties) = (self.len_of(parameter), &self.point.properties);
        let is_mesh_output = matches!(parameter.role, Role::MeshVertices | Role::MeshPrimitives | Role::MeshIndices);
        Some(match parameter.role {
            Role::InputPrimitive(_) if earlier.is_some_and(|earlier| earlier.role != parameter.role) => {
                "names another kind of primitive than an earlier parameter".into()
            }
            Role::InputPrimitive(primitive) if self.is_direct3d || len.is_none() => {
                let vertices = [1, 2, 3, 4, 6][primitive as usize];
                (len != Some(vertices)).then(|| format!("must be an array of {vertices} vertices"))?
            }
            Role::InputPatch | Role::OutputPatch if self.is_direct3d && len > Some(MAX_CONTROL_POINTS) => {
                format!("can have at most {MAX_CONTROL_POINTS} control points")
            }
            Role::InputPatch | Role::OutputPatch if parameter.of_patch_constant_function => {
                let is_input = parameter.role == Role::InputPatch;
                let wanted = if is_input { self.len_of(earlier?) } else { properties.output_control_points }?;
                (len != Some(wanted)).then(|| format!("must have {wanted} control points, like the hull shader"))?
            }
            _ if earlier.is_some() && (is_mesh_output || parameter.role == Role::MeshPayload) => {
                "is the second parameter of its kind".into()
            }
            _ if is_mesh_output && len.is_none() => "must be an array".into(),
            _ if is_mesh_output && self.is_direct3d && len > Some(MAX_MESH_ELEMENTS) => {
                format!("can have at most {MAX_MESH_ELEMENTS} elements")
            }
            Role::MeshIndices => {
                let (lanes, name) = match properties.output_topology? {
                    Topology::Point if self.is_direct3d => return None,
                    Topology::Point => (1, "uint"),
                    Topology::Line => (2, "uint2"),
                    _ => (3, "uint3"),
                };
                let element = self.module.types.part(parameter.ty, 0);
                let fits = |scalar| element == TypeId::short_vector(scalar, lanes);
                let fits = fits(Scalar::U32) || !self.is_direct3d && fits(Scalar::I32);
                (!fits).then(|| format!("must be an array of '{name}' for this topology"))?
            }
            _ => return None,
        })
    }

    /// Another parameter that this one does not go with, and why.
    fn conflict(&self, parameter: &Parameter, earlier: Option<&'a Parameter>) -> Option<(&'a Parameter, &'static str)> {
        let is_points = |each: &Parameter| matches!(each.role, Role::Stream { topology: Topology::Point, .. });
        let other = if parameter.role == Role::MeshPrimitives { self.with_role(Role::MeshIndices) } else { earlier }?;
        let (clashes, fault) = match parameter.role {
            // DXBC counts only the streams that are used, and checks those itself.
            Role::Stream { .. } => (
                self.module.target.format == Format::Dxil && !(is_points(parameter) && is_points(other)),
                "are several streams, which must all be of points",
            ),
            Role::InputPatch | Role::OutputPatch => (
                other.of_patch_constant_function == parameter.of_patch_constant_function
                    && (self.point.stage, self.module.target.format) != (Stage::Geometry, Format::Dxbc),
                "are patches of one kind, and there can be only one",
            ),
            Role::MeshPrimitives => {
                (self.len_of(other)? != self.len_of(parameter)?, "must have the same number of elements")
            }
            _ => return None,
        };
        clashes.then_some((other, fault))
    }

    fn geometry(&mut self) {
        let (point, span) = (self.point, self.point.span);
        let has_input =
            point.parameters.values().any(|each| matches!(each.role, Role::InputPrimitive(_) | Role::InputPatch));
        self.require(has_input, span, || {
            "a geometry shader needs a point, line, triangle or patch as its input".into()
        });
        self.require(point.properties.max_vertex_count != Some(0), span, || {
            "'maxvertexcount' must be at least 1".into()
        });
    }

    fn mesh(&mut self, function: &Function) {
        let span = self.point.span;
        if !self.is_direct3d {
            for (role, name) in [(Role::MeshVertices, "vertices"), (Role::MeshIndices, "indices")] {
                self.require(self.with_role(role).is_some(), span, || format!("a mesh shader needs 'out {name}'"));
            }
            return;
        }
        let [vertices, primitives, payload] = [Role::MeshVertices, Role::MeshPrimitives, Role::MeshPayload]
            .map(|role| self.with_role(role).map_or(0, |parameter| self.mesh_size_of(parameter)));
        let outputs = vertices.saturating_add(primitives);
        self.limit("the payload", payload, MAX_PAYLOAD_BYTES, span);
        self.limit("the vertices and primitives", outputs, MAX_MESH_OUTPUT_BYTES, span);
        self.limit("the payload, vertices and primitives", outputs.saturating_add(payload), MAX_MESH_BYTES, span);
        self.only_call(function, Op::SetMeshOutputCounts, "SetMeshOutputCounts");
    }

    fn amplification(&mut self, function: &Function) {
        if !self.is_direct3d {
            return;
        }
        let Some(call) = self.only_call(function, Op::DispatchMesh, "DispatchMesh") else {
            return self.diagnostics.error(self.point.span, "an amplification shader must call DispatchMesh");
        };
        let is_unconditional = function.lists[function.body.instructions].contains(&call);
        self.require(is_unconditional, function[call].span, || "every thread must reach DispatchMesh".into());
        let payload = self.size_of(self.module.types.pointee(function[function.operands(call)[3]].ty));
        self.limit("the payload", payload, MAX_PAYLOAD_BYTES, function[call].span);
    }

    fn only_call(&mut self, function: &Function, op: Op, name: &str) -> Option<Value> {
        let mut calls = Vec::new();
        function.walk(function.body, &mut |value| calls.extend((function[value].op == op).then_some(value)));
        if let Some(&second) = calls.get(1) {
            self.diagnostics.error(function[second].span, format!("{name} can be called in only one place"));
        }
        calls.first().copied()
    }

    fn limit(&mut self, what: &str, bytes: u32, most: u32, span: Span) {
        self.require(bytes <= most, span, || format!("{what} can take at most {most} bytes, not {bytes}"));
    }

    fn require(&mut self, condition: bool, span: Span, message: impl FnOnce() -> String) {
        if !condition {
            self.diagnostics.error(span, message());
        }
    }

    fn with_role(&self, role: Role) -> Option<&'a Parameter> {
        self.point.parameters.values().find(|parameter| parameter.role == role)
    }

    fn len_of(&self, parameter: &Parameter) -> Option<u32> {
        if let Type::Array { len, .. } = self.module.types[parameter.ty] { len } else { None }
    }

    /// Vertices and primitives are allotted 32 at a time.
    fn mesh_size_of(&self, parameter: &Parameter) -> u32 {
        match self.len_of(parameter).filter(|&len| len > 0 && parameter.role != Role::MeshPayload) {
            Some(len) => (self.size_of(parameter.ty) / len).saturating_mul(len.next_multiple_of(32)),
            None => self.size_of(parameter.ty),
        }
    }

    fn size_of(&self, ty: TypeId) -> u32 {
        let Module { types, resources, .. } = self.module;
        Layouts::new(LayoutRule::Natural, types, resources).size(types, Placed::new(ty, false))
    }
}
