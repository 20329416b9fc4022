//! Entry points: finding them, describing their parameters, and wrapping them.

use hlslc_base::{Diagnostic, HashMap, HashSet, IndexVec, Span, Stage};
use hlslc_interface::{EntryPoint, InputPrimitive, Parameter, ParameterId, Role, TypeId, Types};
use hlslc_ir::{Entry, Function, FunctionId, Op, Value};
use hlslc_sema::{self as sema, AttributeKind, Direction, Object, Storage, VariableId};
use hlslc_syntax::ast::Modifiers;

use crate::body::{Body, Values};
use crate::call::is_pointer;
use crate::declare::Uniform;
use crate::{Context, mangle};

const ROLES: [(Modifiers, Role); 9] = [
    (Modifiers::POINT, Role::InputPrimitive(InputPrimitive::Point)),
    (Modifiers::LINE, Role::InputPrimitive(InputPrimitive::Line)),
    (Modifiers::TRIANGLE, Role::InputPrimitive(InputPrimitive::Triangle)),
    (Modifiers::LINEADJ, Role::InputPrimitive(InputPrimitive::LineAdjacency)),
    (Modifiers::TRIANGLEADJ, Role::InputPrimitive(InputPrimitive::TriangleAdjacency)),
    (Modifiers::VERTICES, Role::MeshVertices),
    (Modifiers::PRIMITIVES, Role::MeshPrimitives),
    (Modifiers::INDICES, Role::MeshIndices),
    (Modifiers::PAYLOAD, Role::MeshPayload),
];

const IMPLIED_STAGES: [(AttributeKind, Stage); 5] = [
    (AttributeKind::ClipPlanes, Stage::Vertex),
    (AttributeKind::EarlyDepthStencil, Stage::Pixel),
    (AttributeKind::PatchConstantFunc, Stage::Hull),
    (AttributeKind::Domain, Stage::Domain),
    (AttributeKind::MaxVertexCount, Stage::Geometry),
];

/// An entry point, before it is wrapped.
struct Found {
    point: EntryPoint,
    function: sema::FunctionId,
    patch_constant_function: Option<sema::FunctionId>,
}

impl Context<'_> {
    pub(crate) fn lower_entry_points(&mut self, types: &mut Types) {
        let (mut found, mut exports) = (Vec::new(), Vec::new());
        if self.is_library() {
            for (function, name) in self.exported() {
                match self.declared_stage(function) {
                    Some(stage) => found.push(self.describe(types, function, name, stage)),
                    None => exports.push((function, name)),
                }
            }
            self.require_distinct_names(&found);
            exports.retain(|export| found.iter().all(|entry| entry.patch_constant_function != Some(export.0)));
            self.statics.are_kept = !exports.is_empty();
            self.declare_subobjects(types);
        } else if let Some(function) = self.named_entry_point() {
            found.push(self.describe(
                types,
                function,
                self.names.text(self.program[function].name),
                self.options.target.profile.stage,
            ));
        }

        self.require_static_effects(types);
        for entry in &found {
            self.partitioning = entry.point.properties.partitioning;
            for function in std::iter::once(entry.function).chain(entry.patch_constant_function) {
                self.require(function, self.program[function].span);
            }
            self.lower_pending(types);
        }
        for &(function, _) in &exports {
            self.require(function, self.program[function].span);
        }
        self.lower_pending(types);

        found.iter().for_each(|entry| self.require_separate_phases(entry));

        // Only now is it known which statics the wrappers have to initialise.
        for Found { mut point, function, patch_constant_function } in found {
            let function = self.wrap(types, &mut point, function, false);
            let patch_constant_function = patch_constant_function.map(|each| self.wrap(types, &mut point, each, true));
            self.module.entries.push(Entry { point, function, patch_constant_function });
        }
        for (function, name) in exports {
            self.export(types, function, name);
        }
    }

    /// Only the names of ray tracing shaders are mangled, so only those can be overloaded.
    fn require_distinct_names(&mut self, found: &[Found]) {
        let mut seen = HashMap::default();
        for Found { point, .. } in found.iter().filter(|each| !each.point.stage.is_ray_tracing()) {
            if let Some(earlier) = seen.insert((&point.name, self.is_vulkan().then_some(point.stage)), point.span) {
                let error =
                    Diagnostic::error(point.span, format!("the library has two shaders named '{}'", point.name));
                self.diagnostics.report(error.with_note(earlier, "this is the other"));
            }
        }
    }

    /// The tessellator runs a hull shader and its patch constant function, so neither may call the other.
    fn require_separate_phases(&mut self, entry: &Found) {
        let Some(patch) = entry.patch_constant_function.filter(|_| !self.targets_bytecode()) else { return };
        let [hull, patch] = [entry.function, patch].map(|function| self.require(function, Span::NONE));
        if reaches(&self.module.functions, hull, patch) || reaches(&self.module.functions, patch, hull) {
            let error = Diagnostic::error(
                entry.point.span,
                "a hull shader and its patch constant function cannot call each other",
            );
            self.diagnostics.report(error.with_note(self.module.functions[patch].span, "that function is here"));
        }
    }

    fn describe(&mut self, types: &mut Types, function: sema::FunctionId, name: &str, stage: Stage) -> Found {
        let (span, mut properties) = (self.program[function].span, self.properties(function, stage));
        if stage == Stage::Node {
            self.describe_node(types, function, name, &mut properties);
        }
        let point = EntryPoint { name: name.into(), stage, span, parameters: IndexVec::new(), properties };
        let patch_constant_function = (stage == Stage::Hull).then(|| self.patch_constant_function(function)).flatten();
        Found { point, function, patch_constant_function }
    }

    fn declared_stage(&self, function: sema::FunctionId) -> Option<Stage> {
        let named = self.string_argument(self.program[function].attributes, AttributeKind::Shader);
        named.map_or_else(|| self.implied_stage(function), |(name, _)| Stage::from_name(name))
    }

    /// Libraries from before `[shader]` leave it to an attribute that only one stage has.
    pub(crate) fn implied_stage(&self, function: sema::FunctionId) -> Option<Stage> {
        let implies = |row: &&(AttributeKind, Stage)| self.has_attribute(self.program[function].attributes, row.0);
        IMPLIED_STAGES.iter().find(implies).map(|row| row.1).filter(|_| !self.is_vulkan())
    }

    fn named_entry_point(&mut self) -> Option<sema::FunctionId> {
        let (program, name) = (self.program, self.options.entry_point);
        let mut candidates = program.functions_named(self.names, name);
        let declared = candidates.first().map(|&function| program[function].span);
        candidates.retain(|&function| program[function].body.is_some());
        let error = match (&candidates[..], declared) {
            (&[function], _) => return Some(function),
            (&[.., last], _) if program.dialect.takes_last_entry_point() => return Some(last),
            ([], Some(span)) => {
                Diagnostic::error(span, format!("the entry point '{name}' is declared, but never defined"))
            }
            ([], None) => {
                let message = format!("missing entry point: there is no function '{name}'; name another with -E");
                Diagnostic::error(Span::NONE, message)
            }
            (&[first, second, ..], _) => {
                Diagnostic::error(program[first].span, format!("the entry point '{name}' is ambiguous"))
                    .with_note(program[second].span, "this function has the same name")
            }
        };
        self.diagnostics.report(error);
        None
    }

    fn patch_constant_function(&mut self, hull: sema::FunctionId) -> Option<sema::FunctionId> {
        let program = self.program;
        let (name, span) = self.string_argument(program[hull].attributes, AttributeKind::PatchConstantFunc)?;
        let mut candidates = program.functions_named(self.names, name);
        candidates.retain(|&function| program[function].body.is_some() && function != hull);
        // Of overloads, the last one that can be a patch constant function is meant.
        let found =
            candidates.iter().rev().find(|&&function| self.outputs_tess_factors(function)).or(candidates.last());
        if found.is_none() {
            self.diagnostics.error(span, format!("the patch constant function '{name}' is not defined"));
        }
        found.copied()
    }

    fn outputs_tess_factors(&self, function: sema::FunctionId) -> bool {
        let (program, function) = (self.program, &self.program[function]);
        let outputs = program[function.parameters].iter().filter(|&&parameter| is_pointer(program, parameter));
        let mut pending: Vec<_> = outputs.copied().chain([function.result]).collect();
        while let Some(variable) = pending.pop() {
            let semantic = program[variable].annotations.semantic.map(|name| self.names.text(name.symbol));
            if semantic.is_some_and(|text| text.to_ascii_lowercase().contains("tessfactor")) {
                return true;
            }
            if let sema::Type::Struct(id) = program[program[variable].ty.ty] {
                pending.extend(&program[id].fields);
            }
        }
        false
    }

    /// Adds the function's parameters to `point`, and returns a function that connects the two.
    fn wrap(
        &mut self,
        types: &mut Types,
        point: &mut EntryPoint,
        function: sema::FunctionId,
        is_patch: bool,
    ) -> FunctionId {
        let (program, source) = (self.program, &self.program[function]);
        let callee = self.require(function, source.span);
        if self.targets_bytecode() {
            self.declare_uniform_parameters(types, function);
        }
        let name = if is_patch { self.names.text(source.name) } else { &point.name };
        let is_mangled = is_patch || point.stage.is_ray_tracing();
        let symbol = if is_mangled { mangle::symbol(program, self.names, function, name) } else { name.into() };
        let wrapper = Function::new(symbol, TypeId::VOID, source.span);
        let mut wrapper =
            Wrapper { body: Body::new(self, types, wrapper, &[]), point, is_patch, ports: 0, outputs: Vec::new() };
        wrapper.body.enter_function(function);
        wrapper.body.initialize_statics();
        let result_type = wrapper.body.ty(program[source.result].ty.ty);
        let result = (result_type != TypeId::VOID).then(|| wrapper.add_parameter(source.result, Role::Output));
        let arguments: Values =
            program[source.parameters].iter().map(|&parameter| wrapper.argument(parameter)).collect();

        let Wrapper { mut body, point, outputs, .. } = wrapper;
        body.span = source.span;
        let value = body.emit_with(Op::Call, result_type, &arguments, callee.index() as u64);
        let mut stores: Vec<_> = result.map(|result| (result, value)).into_iter().collect();
        stores.extend(outputs.into_iter().map(|(output, variable)| (output, body.load(variable))));
        for &(output, value) in &stores {
            let value = body.with_precise_members(value);
            body.store(output, value);
        }
        // Direct3D 9's clip planes are set by the application alone.
        if let Some(planes) = program.attribute(source.attributes, AttributeKind::ClipPlanes)
            && body.context.options.target.format != hlslc_base::Format::D3d9
        {
            body.clip_by_planes(point, planes, &stores);
        }
        let wrapper = body.builder.finish();
        self.module.functions.push(wrapper)
    }
}

fn reaches(functions: &IndexVec<FunctionId, Function>, from: FunctionId, to: FunctionId) -> bool {
    let (mut seen, mut pending) = (HashSet::default(), vec![from]);
    while let Some(function) = pending.pop().map(|id| &functions[id]) {
        function.walk(function.body, &mut |value| {
            pending.extend(
                (function[value].op == Op::Call)
                    .then(|| function[value].id::<FunctionId>())
                    .filter(|&id| seen.insert(id)),
            );
        });
    }
    seen.contains(&to)
}

struct Wrapper<'a, 'b> {
    body: Body<'a, 'b>,
    point: &'b mut EntryPoint,
    is_patch: bool,
    /// How many of a node's inputs and outputs have been passed.
    ports: u64,
    /// Each output, and the variable that stands in for it, since outputs cannot be read.
    outputs: Vec<(Value, Value)>,
}

impl Wrapper<'_, '_> {
    fn argument(&mut self, id: VariableId) -> Value {
        let (program, variable) = (self.body.program, &self.body.program[id]);
        self.body.span = variable.span;
        if let sema::Type::Object(Object::Node { .. }) = program[variable.ty.ty] {
            return self.node_handle(id);
        }
        if let Some(&Some(uniform)) = self.body.context.uniforms.get(id) {
            let ty = self.body.ty(variable.ty.ty);
            if let (Uniform::Parts { data: None, first_resource }, true) = (uniform, self.body.summary(ty).has_data)
                && let Some(data) = self.body.context.type_map.data_type(self.body.builder.types, ty)
            {
                let inputs = self.add_parameter_as(id, data, Role::Input);
                return self.body.mixed_parameter(ty, inputs, first_resource);
            }
            return self.body.uniform_value(id);
        }
        if let Some(role) = self.special_role(id) {
            let wanted = match role {
                Role::Stream { .. } => Some((Direction::InOut, "inout")),
                Role::MeshVertices | Role::MeshPrimitives | Role::MeshIndices => Some((Direction::Out, "out")),
                Role::MeshPayload => Some((Direction::In, "in")),
                _ => None,
            };
            if let Some((_, keyword)) = wanted.filter(|wanted| variable.storage != Storage::Parameter(wanted.0)) {
                self.body.error(TypeId::U32, format!("this must be an '{keyword}' parameter"));
            }
            let pointer = self.add_parameter(id, role);
            if is_pointer(program, id) && !role.is_read_only() {
                return pointer;
            }
            let value = self.body.load(pointer);
            return if is_pointer(program, id) { self.body.temporary(value) } else { value };
        }
        let input = (variable.storage != Storage::Parameter(Direction::Out)).then(|| {
            let pointer = self.add_parameter(id, Role::Input);
            self.body.load(pointer)
        });
        if let Some(value) = input.filter(|_| !is_pointer(program, id)) {
            return value;
        }
        let (output, ty) = (self.add_parameter(id, Role::Output), self.body.ty(variable.ty.ty));
        let copy = self.body.variable(ty);
        input.into_iter().for_each(|value| self.body.store(copy, value));
        self.outputs.push((output, copy));
        copy
    }

    fn node_handle(&mut self, id: VariableId) -> Value {
        let ty = self.body.ty(self.body.program[id].ty.ty);
        if self.point.stage != Stage::Node || is_pointer(self.body.program, id) {
            return self.body.error(ty, "this can only be an 'in' parameter of a node");
        }
        self.ports += 1;
        self.body.emit_with(Op::NodeHandle, ty, &[], self.ports - 1)
    }

    /// `None` for plain inputs and outputs.
    fn special_role(&self, id: VariableId) -> Option<Role> {
        let (program, variable) = (self.body.program, &self.body.program[id]);
        match program[program.wrapped_stream(variable.ty.ty).unwrap_or(variable.ty.ty)] {
            _ if self.point.stage.is_ray_tracing() => {
                Some(if is_pointer(program, id) { Role::RayPayload } else { Role::HitAttributes })
            }
            sema::Type::Object(Object::Stream { topology, .. }) => {
                let earlier = self.point.parameters.values().filter(|each| matches!(each.role, Role::Stream { .. }));
                Some(Role::Stream { index: earlier.count() as u8, topology })
            }
            sema::Type::Object(Object::Patch { is_output, .. }) => {
                Some(if is_output || self.point.stage == Stage::Domain { Role::OutputPatch } else { Role::InputPatch })
            }
            _ => ROLES.iter().find(|row| variable.modifiers.contains(row.0)).map(|row| row.1),
        }
    }

    /// Returns a pointer to it.
    fn add_parameter(&mut self, id: VariableId, role: Role) -> Value {
        let ty = self.body.ty(self.body.program[id].ty.ty);
        self.add_parameter_as(id, ty, role)
    }

    fn add_parameter_as(&mut self, id: VariableId, ty: TypeId, role: Role) -> Value {
        let variable = &self.body.program[id];
        if !self.body.is_too_large(ty)
            && self.body.summary(ty).has_resources
            && !variable.modifiers.contains(Modifiers::UNIFORM)
        {
            self.body.error(ty, "a resource cannot pass between stages");
        }
        let context = &mut *self.body.context;
        let id: ParameterId = self.point.parameters.push(Parameter {
            name: if variable.storage == Storage::Result { String::new() } else { context.name_of(id).into() },
            ty,
            qualifiers: context.qualifiers(variable.ty),
            role,
            of_patch_constant_function: self.is_patch,
            varying: context.varying(id),
            span: variable.span,
        });
        let pointer = self.body.types.pointer(ty);
        self.body.floating(Op::Parameter, pointer, id.index() as u64)
    }
}
