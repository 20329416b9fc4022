//! Entry points and exports: their functions, execution modes and interfaces.

use hlslc_base::{Diagnostic, HashSet, IndexVec, Stage};
use hlslc_interface::{
    ElementId, EntryPoint, InputPrimitive, InterpolationModifiers, Partitioning, Role, Signature, SystemValue,
    TessellationDomain, Topology, TypeId,
};
use hlslc_ir::{Entry, Export, Function, Value};
use spirv::{
    BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, FunctionControl, LinkageType, Op as Spv,
    StorageClass,
};

use super::{Body, Known, Variable, Writer};
use crate::assembler::{Id, Words};
use crate::features::Extension;
use crate::locations::{self, Link};
use crate::survey::{MemberPath, Survey};

/// The `vk::` attributes that set an execution mode.
const ATTRIBUTE_MODES: [(&str, ExecutionMode); 9] = [
    ("post_depth_coverage", ExecutionMode::PostDepthCoverage),
    ("early_and_late_tests", ExecutionMode::EarlyAndLateFragmentTestsAMD),
    ("depth_unchanged", ExecutionMode::DepthUnchanged),
    ("stencil_ref_unchanged_front", ExecutionMode::StencilRefUnchangedFrontAMD),
    ("stencil_ref_greater_equal_front", ExecutionMode::StencilRefGreaterFrontAMD),
    ("stencil_ref_less_equal_front", ExecutionMode::StencilRefLessFrontAMD),
    ("stencil_ref_unchanged_back", ExecutionMode::StencilRefUnchangedBackAMD),
    ("stencil_ref_greater_equal_back", ExecutionMode::StencilRefGreaterBackAMD),
    ("stencil_ref_less_equal_back", ExecutionMode::StencilRefLessBackAMD),
];

/// The entry point that is being written.
pub(super) struct EntryState<'a> {
    pub(super) stage: Stage,
    pub(super) point: Option<&'a EntryPoint>,
    function: Id,
    pub(super) signature: Signature,
    pub(super) links: IndexVec<ElementId, Link>,
    pub(super) variables: IndexVec<ElementId, Option<Variable>>,
    pub(super) per_vertex: Vec<ElementId>,
    pub(super) built_ins: Vec<(BuiltIn, Variable)>,
    pub(super) payloads: Vec<(TypeId, Variable)>,
    pub(super) payload_members: Vec<(MemberPath, Variable)>,
    modes: Vec<Words>,
    interface: Vec<Id>,
    in_interface: HashSet<Id>,
}

impl EntryState<'_> {
    pub(super) fn new(stage: Stage) -> Self {
        Self {
            stage,
            point: None,
            function: 0,
            signature: Signature::default(),
            links: IndexVec::new(),
            variables: IndexVec::new(),
            per_vertex: Vec::new(),
            built_ins: Vec::new(),
            payloads: Vec::new(),
            payload_members: Vec::new(),
            modes: Vec::new(),
            interface: Vec::new(),
            in_interface: HashSet::default(),
        }
    }
}

impl<'a> Writer<'a> {
    pub(super) fn entry_point(&mut self, entry: &'a Entry) -> Result<(), Diagnostic> {
        let (point, function) = (&entry.point, &self.module.functions[entry.function]);
        let signature = Signature::of(point, self.types, self.module.target, self.options.legacy_semantics)?;
        super::rules::check_signature(&signature)?;
        let survey = Survey::of(function, self.types);
        let id = self.out.fresh_id();
        self.span = point.span;
        self.entry = EntryState {
            point: Some(point),
            function: id,
            links: locations::link(&signature, point.stage, self.types, self.options)?,
            variables: IndexVec::filled(None, signature.elements.len()),
            per_vertex: survey
                .per_vertex
                .iter()
                .filter_map(|(parameter, members)| signature.find(*parameter, members))
                .collect(),
            signature,
            ..EntryState::new(point.stage)
        };
        let model = self.execution_model(point.stage);
        self.stage_modes(point);
        self.declare_interface(point);
        match entry.patch_constant_function {
            Some(patch) => self.hull_functions(id, function, survey, &self.module.functions[patch]),
            None => self.write_function(id, function, survey),
        }
        if self.options.preserves_bindings {
            self.declare_all_resources();
        }
        let renamed =
            self.options.entry_point_name.as_ref().filter(|_| self.module.target.profile.stage != Stage::Library);
        let name = renamed.unwrap_or(&point.name);
        self.out.name(id, name);
        self.out.entry_points.push_text(Spv::EntryPoint, words![model, id], name, &self.entry.interface);
        Ok(())
    }

    pub(super) fn export(&mut self, export: &'a Export) {
        let (function, name, id) =
            (&self.module.functions[export.function], &export.linkage.symbol, self.out.fresh_id());
        self.entry = EntryState::new(Stage::Library);
        self.require(Capability::Linkage);
        self.write_function(id, function, Survey::of(function, self.types));
        self.out.name(id, name);
        let decoration = words![id, Decoration::LinkageAttributes];
        self.out.decorations.push_text(Spv::Decorate, decoration, name, words![LinkageType::Export]);
    }

    /// Declares what the application sees even if the code does not use it.
    fn declare_interface(&mut self, point: &EntryPoint) {
        for id in self.entry.signature.elements.ids() {
            let element = &self.entry.signature.elements[id];
            // Either of these makes the shader run for each sample.
            let sets_rate = element.system_value == SystemValue::SampleIndex
                || element.modifiers.contains(InterpolationModifiers::SAMPLE);
            if element.same_as.is_none()
                && (element.system_value, element.point.is_input()) != (SystemValue::CullPrimitive, true)
                && (!element.point.is_input() || sets_rate || self.options.preserves_interface)
            {
                self.stage_variable(id);
            }
        }
        for (id, _) in
            point.parameters.iter().filter(|(_, each)| matches!(each.role, Role::RayPayload | Role::MeshIndices))
        {
            self.parameter(id);
        }
    }

    pub(super) fn add_to_interface(&mut self, variable: Variable) {
        let is_listed = match variable.storage {
            StorageClass::Function | StorageClass::PhysicalStorageBuffer => false,
            StorageClass::Input | StorageClass::Output => true,
            _ => self.version >= 4,
        };
        if is_listed && self.entry.in_interface.insert(variable.id) {
            self.entry.interface.push(variable.id);
        }
    }

    fn write_function(&mut self, id: Id, function: &'a Function, survey: Survey) {
        self.function = function;
        let values = IndexVec::filled(Known::default(), function.instructions.len());
        self.body = Body {
            survey,
            values,
            deferred_depths: IndexVec::filled(0, function.instructions.len()),
            ..Body::default()
        };
        self.body.code.words.reserve(function.instructions.len() * 4);
        if self.debug.is_some() {
            self.describe_function(id);
        }
        self.write_blocks(id, function.result, &function.lists[function.body.parameters], Self::function_body);
    }

    /// Writes the function `id`, whose parameters are pointers, with what `write` adds to the body.
    fn write_blocks(&mut self, id: Id, result: TypeId, parameters: &[Value], write: impl FnOnce(&mut Self)) {
        let (result, first) = (self.ty(result), self.out.fresh_id());
        let mut signature = Words::from_slice(&[result]);
        for &parameter in parameters {
            let pointee = self.ty(self.types.pointee(self.ty_of(parameter)));
            signature.push(self.out.pointer_type(StorageClass::Function, pointee));
        }
        let ty = self.out.ty(Spv::TypeFunction, &signature);
        self.out.functions.push(Spv::Function, &[result, id, FunctionControl::NONE.bits(), ty]);
        self.begin_function(first);
        for (&parameter, &ty) in parameters.iter().zip(&signature[1..]) {
            let id = self.out.fresh_id();
            self.out.functions.push(Spv::FunctionParameter, &[ty, id]);
            self.define(parameter, id);
        }
        write(self);
        let functions = &mut self.out.functions;
        functions.push(Spv::Label, &[first]);
        functions.append(&mut self.body.variables);
        functions.append(&mut self.body.code);
        functions.push(Spv::FunctionEnd, &[]);
    }

    /// Every thread makes its control point, and once all have, the first makes the patch constants.
    fn hull_functions(&mut self, id: Id, points: &'a Function, survey: Survey, patch: &'a Function) {
        let [points_id, patch_id] = [(); 2].map(|()| self.out.fresh_id());
        self.write_function(points_id, points, survey);
        self.write_function(patch_id, patch, Survey::of(patch, self.types));
        self.body = Body::default();
        self.write_blocks(id, TypeId::VOID, &[], |writer| {
            writer.emit(Spv::FunctionCall, TypeId::VOID, &[points_id]);
            writer.patch_barrier();
            let words = [writer.load_built_in(BuiltIn::InvocationId), writer.u32(0)];
            let is_first = writer.emit(Spv::IEqual, TypeId::BOOL, &words);
            writer.only_if(is_first, |writer| _ = writer.emit(Spv::FunctionCall, TypeId::VOID, &[patch_id]));
            writer.return_();
        });
    }

    fn execution_model(&mut self, stage: Stage) -> ExecutionModel {
        let rays = if self.uses_nv_ray_tracing() { Capability::RayTracingNV } else { Capability::RayTracingKHR };
        let (model, capability) = match stage {
            Stage::Vertex => (ExecutionModel::Vertex, Capability::Shader),
            Stage::Pixel => (ExecutionModel::Fragment, Capability::Shader),
            Stage::Compute => (ExecutionModel::GLCompute, Capability::Shader),
            Stage::Geometry => (ExecutionModel::Geometry, Capability::Geometry),
            Stage::Hull => (ExecutionModel::TessellationControl, Capability::Tessellation),
            Stage::Domain => (ExecutionModel::TessellationEvaluation, Capability::Tessellation),
            Stage::Mesh if self.uses_nv_mesh() => (ExecutionModel::MeshNV, Capability::MeshShadingNV),
            Stage::Amplification if self.uses_nv_mesh() => (ExecutionModel::TaskNV, Capability::MeshShadingNV),
            Stage::Mesh => (ExecutionModel::MeshEXT, Capability::MeshShadingEXT),
            Stage::Amplification => (ExecutionModel::TaskEXT, Capability::MeshShadingEXT),
            Stage::RayGeneration => (ExecutionModel::RayGenerationKHR, rays),
            Stage::Intersection => (ExecutionModel::IntersectionKHR, rays),
            Stage::AnyHit => (ExecutionModel::AnyHitKHR, rays),
            Stage::ClosestHit => (ExecutionModel::ClosestHitKHR, rays),
            Stage::Miss => (ExecutionModel::MissKHR, rays),
            Stage::Callable => (ExecutionModel::CallableKHR, rays),
            Stage::Node | Stage::Library | Stage::RootSignature => {
                self.report(format!("Vulkan has no {} shaders", stage.name()));
                (ExecutionModel::GLCompute, Capability::Shader)
            }
        };
        self.require(capability);
        model
    }

    pub(super) fn add_mode(&mut self, mode: ExecutionMode, operands: &[u32]) {
        self.inline_mode(Spv::ExecutionMode, &[&[mode as u32], operands].concat());
    }

    /// `words` holds the mode and its operands.
    pub(super) fn inline_mode(&mut self, op: Spv, words: &[u32]) {
        if !self.entry.modes.iter().any(|other| **other == *words) {
            self.entry.modes.push(words.into());
            self.out.modes.push_parts(op, &[self.entry.function], words);
        }
    }

    fn stage_modes(&mut self, point: &EntryPoint) {
        if let Some(size) = point.properties.thread_group_size.filter(|_| point.stage.has_thread_groups()) {
            self.add_mode(ExecutionMode::LocalSize, &size);
        }
        match point.stage {
            Stage::Pixel => self.pixel_modes(point),
            Stage::Geometry => self.geometry_modes(point),
            Stage::Hull | Stage::Domain => self.tessellation_modes(point),
            Stage::Mesh => self.mesh_modes(point),
            _ => {}
        }
        let includes_helpers = point.properties.wave_ops_include_helper_lanes && point.stage == Stage::Pixel;
        if self.options.maximal_reconvergence || includes_helpers {
            self.require_extension(Extension::MAXIMAL_RECONVERGENCE);
            self.add_mode(ExecutionMode::MaximallyReconvergesKHR, &[]);
        }
        if includes_helpers {
            self.require(Capability::QuadControlKHR);
            self.add_mode(ExecutionMode::RequireFullQuadsKHR, &[]);
        }
    }

    fn has_system_value(&self, value: SystemValue) -> bool {
        self.entry.signature.elements.values().any(|element| element.system_value == value)
    }

    fn pixel_modes(&mut self, point: &EntryPoint) {
        let [less, greater] =
            [SystemValue::DepthLessEqual, SystemValue::DepthGreaterEqual].map(|each| self.has_system_value(each));
        let modes = [
            (ExecutionMode::OriginUpperLeft, true),
            (ExecutionMode::EarlyFragmentTests, point.properties.early_depth_stencil),
            (ExecutionMode::DepthReplacing, less || greater || self.has_system_value(SystemValue::Depth)),
            (ExecutionMode::DepthLess, less),
            (ExecutionMode::DepthGreater, greater),
        ];
        modes.into_iter().filter(|row| row.1).for_each(|(mode, _)| self.add_mode(mode, &[]));
        for (_, mode) in
            ATTRIBUTE_MODES.into_iter().filter(|row| point.properties.vulkan_modes.iter().any(|name| name == row.0))
        {
            self.require_for_pixel_mode(mode);
            self.add_mode(mode, &[]);
        }
    }

    pub(super) fn require_for_pixel_mode(&mut self, mode: ExecutionMode) {
        match mode {
            ExecutionMode::PostDepthCoverage => self.require(Capability::SampleMaskPostDepthCoverage),
            ExecutionMode::EarlyAndLateFragmentTestsAMD => self.require_extension(Extension::EARLY_AND_LATE_TESTS),
            _ if (ExecutionMode::StencilRefUnchangedFrontAMD..=ExecutionMode::StencilRefLessBackAMD)
                .contains(&mode) =>
            {
                self.require(Capability::StencilExportEXT);
                self.require_extension(Extension::EARLY_AND_LATE_TESTS);
            }
            _ => {}
        }
    }

    /// From here to the end, the shader has the pixel's rasteriser-ordered views to itself.
    pub(super) fn begin_interlock(&mut self) {
        let (capability, mode) = if self.has_system_value(SystemValue::SampleIndex) {
            (Capability::FragmentShaderSampleInterlockEXT, ExecutionMode::SampleInterlockOrderedEXT)
        } else if self.has_system_value(SystemValue::ShadingRate) {
            (Capability::FragmentShaderShadingRateInterlockEXT, ExecutionMode::ShadingRateInterlockOrderedEXT)
        } else {
            (Capability::FragmentShaderPixelInterlockEXT, ExecutionMode::PixelInterlockOrderedEXT)
        };
        if self.entry.stage != Stage::Pixel {
            self.report("only a pixel shader can use a rasterizer-ordered view");
        }
        self.require(capability);
        self.add_mode(mode, &[]);
        self.emit_void(Spv::BeginInvocationInterlockEXT, &[]);
    }

    fn geometry_modes(&mut self, point: &EntryPoint) {
        let has = |is_role: fn(Role) -> bool| point.parameters.values().any(|parameter| is_role(parameter.role));
        if !has(|role| matches!(role, Role::InputPrimitive(_))) || !has(|role| matches!(role, Role::Stream { .. })) {
            self.report("on Vulkan, a geometry shader must take a point, line or triangle, and a stream");
        }
        self.add_mode(ExecutionMode::OutputVertices, &[point.properties.max_vertex_count.unwrap_or(1)]);
        self.add_mode(ExecutionMode::Invocations, &[point.properties.instance_count.unwrap_or(1)]);
        for parameter in point.parameters.values() {
            let mode = match parameter.role {
                Role::InputPrimitive(InputPrimitive::Point) => ExecutionMode::InputPoints,
                Role::InputPrimitive(InputPrimitive::Line) => ExecutionMode::InputLines,
                Role::InputPrimitive(InputPrimitive::Triangle) => ExecutionMode::Triangles,
                Role::InputPrimitive(InputPrimitive::LineAdjacency) => ExecutionMode::InputLinesAdjacency,
                Role::InputPrimitive(InputPrimitive::TriangleAdjacency) => ExecutionMode::InputTrianglesAdjacency,
                Role::Stream { topology: Topology::Point, .. } => ExecutionMode::OutputPoints,
                Role::Stream { topology: Topology::Line, .. } => ExecutionMode::OutputLineStrip,
                Role::Stream { .. } => ExecutionMode::OutputTriangleStrip,

                _ => continue,
            };
            self.add_mode(mode, &[]);
        }
    }

    fn tessellation_modes(&mut self, point: &EntryPoint) {
        let properties = &point.properties;
        let domain = properties.domain.map(|domain| match domain {
            TessellationDomain::Isoline => ExecutionMode::Isolines,
            TessellationDomain::Triangle => ExecutionMode::Triangles,
            TessellationDomain::Quad => ExecutionMode::Quads,
        });
        domain.into_iter().for_each(|mode| self.add_mode(mode, &[]));
        if point.stage == Stage::Domain {
            return;
        }
        match properties.partitioning {
            Some(Partitioning::Integer) => self.add_mode(ExecutionMode::SpacingEqual, &[]),
            Some(Partitioning::FractionalEven) => self.add_mode(ExecutionMode::SpacingFractionalEven, &[]),
            Some(Partitioning::FractionalOdd) => self.add_mode(ExecutionMode::SpacingFractionalOdd, &[]),
            Some(Partitioning::PowerOfTwo) => self.report("Vulkan has no 'pow2' partitioning"),
            None => {}
        }
        match properties.output_topology {
            Some(Topology::Point) => self.add_mode(ExecutionMode::PointMode, &[]),
            Some(Topology::TriangleClockwise) => self.add_mode(ExecutionMode::VertexOrderCw, &[]),
            Some(Topology::TriangleCounterclockwise) => self.add_mode(ExecutionMode::VertexOrderCcw, &[]),
            _ => {}
        }
        if let Some(count) = properties.output_control_points {
            self.add_mode(ExecutionMode::OutputVertices, &[count]);
        }
    }

    fn mesh_modes(&mut self, point: &EntryPoint) {
        let topology = match point.properties.output_topology {
            Some(Topology::Point) => ExecutionMode::OutputPoints,
            Some(Topology::Line) => ExecutionMode::OutputLinesEXT,
            _ => ExecutionMode::OutputTrianglesEXT,
        };
        self.add_mode(topology, &[]);
        for (role, mode) in [
            (Role::MeshVertices, ExecutionMode::OutputVertices),
            (Role::MeshIndices, ExecutionMode::OutputPrimitivesEXT),
        ] {
            let array = point.parameters.values().find(|parameter| parameter.role == role);
            self.add_mode(mode, &[array.and_then(|array| self.types.part_count(array.ty)).unwrap_or(1)]);
        }
    }
}
