//! Reporting what only the final code shows. An operation that a stage lacks is no error while it is dead.

mod entry;

use hlslc_base::{Diagnostics, Format, HashMap, HashSet, ShaderModel, Stage, Target};
use hlslc_interface::{Access, EntryPoint, Launch, Layouts, Origin, ResourceKind, Type};
use hlslc_ir::{BarrierFlags, Fault, Function, Hint, Label, Module, Op, Storage, Value};

/// The module must be optimised.
pub fn audit(module: &Module, diagnostics: &mut Diagnostics) {
    for entry in &module.entries {
        entry::check(module, &entry.point, &module.functions[entry.function], diagnostics);
    }
    check_offsets(module, diagnostics);
    let of_entries = module.entries.iter().flat_map(|entry| {
        [Some(entry.function), entry.patch_constant_function].into_iter().flatten().map(|id| (id, Some(&entry.point)))
    });
    // Inlining and unrolling make many copies of one mistake.
    let mut reported = HashSet::default();
    for (id, point) in of_entries.chain(module.exports.iter().map(|export| (export.function, None))) {
        let (function, stage) = (&module.functions[id], point.map_or(Stage::Library, |point| point.stage));
        let mut counters = HashMap::default();
        function.walk(function.body, &mut |value| {
            if let Some(message) = fault(module, stage, function, value)
                .or_else(|| quad_fault(module, point?, function[value].op))
                .or_else(|| counter_fault(module, function, value, &mut counters))
                && reported.insert(function[value].span)
            {
                diagnostics.error(function[value].span, message);
            }
        });
    }
}

/// Vulkan's offsets depend on flags, and FXC's targets mind only what is used.
fn check_offsets(module: &Module, diagnostics: &mut Diagnostics) {
    if module.target.format == Format::Dxil {
        let mut layouts = Layouts::of_constants(module.target, &module.types, &module.resources);
        for resource in module.resources.values().filter(|each| each.origin == Origin::Block) {
            let contents = module.types.resource(resource.ty).map(|buffer| buffer.element);
            if let Some(Err(error)) = contents.map(|contents| layouts.check_overlap(&module.types, contents)) {
                diagnostics.report(error);
            }
        }
    }
}

/// Whether the threads of a group fall into the quads that a derivative needs.
fn quad_fault(module: &Module, point: &EntryPoint, op: Op) -> Option<String> {
    let [x, y, z] = point.properties.thread_group_size.filter(|_| module.target.format == Format::Dxil)?;
    let has_quads = if (y, z) == (1, 1) { x % 4 == 0 } else { x % 2 == 0 && y % 2 == 0 };
    let fault = match op {
        Op::Sample | Op::LevelOfDetail | Op::DerivativeX | Op::DerivativeY if !has_quads => {
            "derivatives need threads in quads: a row that is a multiple of 4, or an even width and height"
        }
        Op::Sample | Op::LevelOfDetail | Op::DerivativeX | Op::DerivativeY
            if point.properties.node.as_ref()?.launch != Launch::Broadcasting =>
        {
            "only a broadcasting node has derivatives"
        }
        _ => return None,
    };
    Some(fault.into())
}

fn fault(module: &Module, stage: Stage, function: &Function, value: Value) -> Option<String> {
    let (instruction, target) = (&function[value], module.target);
    let is_direct3d = target.format != Format::Spirv;
    let lacks_groups = is_direct3d && !stage.has_thread_groups() && stage != Stage::Library;
    let first_operand = || function.operands(value)[0];
    match instruction.op {
        // FXC also takes the length of an array for a bound, so in DXBC such a loop just stays one.
        Op::Loop
            if is_direct3d
                && target.format != Format::Dxbc
                && matches!(function.controls[instruction.label()].hint, Hint::Unroll(_)) =>
        {
            let advice = "its number of iterations is too large or unknown; bound it with [unroll(n)], or use [loop]";
            Some(format!("cannot unroll this loop: {advice}"))
        }
        Op::Fault => Some(match Fault::from_immediate(instruction.immediate) {
            Fault::MissingReturn => "the function can reach its end without returning a value".into(),
            Fault::IndexOutOfBounds => "this index is out of bounds".into(),
        }),
        Op::Loop if is_direct3d && !can_end(function, instruction.label()) => Some("this loop never ends".into()),
        Op::Atomic | Op::RawAtomic | Op::TexelAtomic
            if is_direct3d
                && !target.profile.model.at_least(6, 6)
                && module.types.scalar_of(instruction.ty).is_some_and(|scalar| scalar.size() == 8) =>
        {
            Some("a 64-bit atomic operation needs shader model 6.6 or later".into())
        }
        Op::ScopedBarrier if !matches!(stage, Stage::Node | Stage::Library) => {
            // The bits of a node's input and output. With all the others, they mean as much as the stage has.
            matches!(function.constant_bits(first_operand())?, 4..15)
                .then(|| "only a node has records for a barrier to order".into())
        }
        Op::Load | Op::Store | Op::Atomic if lacks_groups => {
            let root = &function[function.root_of(first_operand())];
            let is_shared =
                root.op == Op::Global && module.globals[root.id::<hlslc_ir::GlobalId>()].storage == Storage::Shared;
            is_shared.then(|| format!("a {} shader cannot use groupshared memory", stage.name()))
        }
        Op::Atomic if function[function.root_of(first_operand())].op == Op::Variable => {
            Some("an atomic operation needs groupshared memory or a writable resource".into())
        }
        Op::Barrier if lacks_groups => {
            let needs_group = instruction.immediate & !BarrierFlags::DEVICE_MEMORY.bits() != 0;
            needs_group.then(|| format!("a {} shader has no thread group to synchronise", stage.name()))
        }
        Op::Resource
            if !matches!(stage, Stage::Pixel | Stage::Library)
                && let Some(what) = pixel_resource(module, instruction.ty) =>
        {
            Some(format!("a {} shader cannot use {what}", stage.name()))
        }
        Op::Access if let Type::Vector(_, lanes) = module.types[module.types.pointee(function[first_operand()].ty)] => {
            let index = function.constant_bits(function.operands(value)[1])?;
            (index >= lanes.into()).then(|| format!("index {index} is outside this vector of {lanes}"))
        }
        Op::IgnoreHit | Op::AcceptHit if stage == Stage::Library => {
            Some("only an anyhit shader can end the search or ignore a hit".into())
        }
        Op::Resource if is_direct3d => {
            let resource = &module.resources[instruction.id::<hlslc_interface::ResourceId>()];
            let (index, len) = (function.constant_bits(first_operand())?, module.types.flat_len(resource.ty)?);
            (index >= len.into())
                .then(|| format!("index {index} is outside '{}', which has {len} elements", resource.name))
        }
        op => requirement(op)?.fault(stage, target),
    }
}

fn can_end(function: &Function, label: Label) -> bool {
    let mut can_end = false;
    function.walk(function.regions_of(label)[0], &mut |value| {
        // A label is newer than those around it.
        can_end |= match function[value].op {
            Op::Exit => function[value].label() <= label,
            Op::Continue => function[value].label() < label,
            op => matches!(op, Op::Return | Op::Unreachable | Op::Discard),
        };
    });
    can_end
}

/// `directions` has the way that each buffer's counter was first seen to go.
fn counter_fault(
    module: &Module,
    function: &Function,
    value: Value,
    directions: &mut HashMap<u64, u64>,
) -> Option<String> {
    let update = Some(&function[value])
        .filter(|update| update.op == Op::UpdateCounter && module.target.format != Format::Spirv)?;
    let handle = Some(&function[function.operands(value)[0]])
        .filter(|handle| handle.op == Op::Resource && function.lists[handle.operands] == [Value::ABSENT])?;
    let is_reversed = *directions.entry(handle.immediate).or_insert(update.immediate) != update.immediate;
    is_reversed.then(|| "a shader can increment a buffer's counter or decrement it, but not both".into())
}

/// A description of `ty`, if only a pixel shader has such resources.
fn pixel_resource(module: &Module, ty: hlslc_interface::TypeId) -> Option<&'static str> {
    let resource = module.types.resource(ty)?;
    match resource.kind {
        ResourceKind::SubpassInput { .. } => Some("a subpass input"),
        _ => (resource.access == Access::RasterizerOrdered && module.target.format != Format::Spirv)
            .then_some("a rasterizer ordered resource"),
    }
}

struct Requirement {
    what: &'static str,
    /// Empty for all.
    stages: &'static [Stage],
    /// The first shader model 6 that has it, and the first that has it in a stage with thread groups.
    minor_versions: (u8, u8),
}

fn requirement(op: Op) -> Option<Requirement> {
    use Stage::*;
    const QUADS: &[Stage] = &[Pixel, Compute, Mesh, Amplification, Node];
    let (what, stages, minor_versions): (_, &[Stage], _) = match op {
        Op::Sample => ("sampling with an implicit level of detail", QUADS, (0, 6)),
        Op::LevelOfDetail => ("calculating a level of detail", QUADS, (0, 6)),
        Op::DerivativeX | Op::DerivativeY => ("a derivative", QUADS, (0, 6)),
        Op::Discard => ("discarding", &[Pixel], (0, 0)),
        Op::EvaluateCentroid | Op::EvaluateAtSample | Op::EvaluateSnapped => {
            ("evaluating an attribute", &[Pixel], (0, 0))
        }
        Op::AttributeAtVertex => ("GetAttributeAtVertex", &[Pixel], (1, 1)),
        Op::DotBytes | Op::DotHalves => ("a packed dot product", &[], (4, 4)),
        Op::WaveMatch => ("WaveMatch", &[], (5, 5)),
        Op::WriteFeedback => ("sampler feedback", &[], (5, 5)),
        Op::QueryTrace => ("a ray query", &[], (5, 5)),
        Op::PackBytes | Op::UnpackBytes => ("packing and unpacking bytes", &[], (6, 6)),
        Op::HeapResource => ("a descriptor heap", &[], (6, 6)),
        Op::GatherRaw => ("GatherRaw", &[], (7, 7)),
        Op::EmitVertex | Op::EndPrimitive => ("a stream", &[Geometry], (0, 0)),
        Op::SetMeshOutputCounts => ("SetMeshOutputCounts", &[Mesh], (0, 0)),
        Op::DispatchMesh => ("DispatchMesh", &[Amplification], (0, 0)),
        Op::TraceRay => ("TraceRay", &[RayGeneration, ClosestHit, Miss], (0, 0)),
        Op::CallShader => ("CallShader", &[RayGeneration, ClosestHit, Miss, Callable], (0, 0)),
        Op::ReportHit => ("ReportHit", &[Intersection], (0, 0)),
        Op::IgnoreHit => ("IgnoreHit", &[AnyHit], (0, 0)),
        Op::AcceptHit => ("AcceptHitAndEndSearch", &[AnyHit], (0, 0)),
        Op::RayValue => {
            ("asking about the current ray", &[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable], (0, 0))
        }
        _ => return None,
    };
    Some(Requirement { what, stages, minor_versions })
}

impl Requirement {
    fn fault(&self, stage: Stage, target: Target) -> Option<String> {
        let Self { what, stages, minor_versions } = *self;
        if !stages.is_empty() && !stages.contains(&stage) && stage != Stage::Library {
            return Some(format!("{what} is not possible in a {} shader", stage.name()));
        }
        let minor = if stage.has_thread_groups() { minor_versions.1 } else { minor_versions.0 };
        // Vulkan has extensions in place of shader models.
        let is_too_old =
            minor > 0 && target.format != Format::Spirv && target.profile.model < ShaderModel::new(6, minor);
        is_too_old.then(|| format!("in a {} shader, {what} needs shader model 6.{minor} or later", stage.name()))
    }
}
