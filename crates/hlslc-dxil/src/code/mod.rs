//! Writes a function in scalar form as LLVM instructions, one after another.

mod arithmetic;
mod buffers;
mod calls;
mod flow;
mod handles;
mod hits;
mod linkage;
mod long_vectors;
mod marks;
mod memory;
mod nodes;
mod rays;
mod stage;
mod textures;
mod waves;

use hlslc_base::{Diagnostic, HashMap, IndexVec, ShaderModel, Span, Stage};
use hlslc_bitcode::{Body, Constant, LocalId, Operation, TypeId, Value, ValueKind};
use hlslc_container::ShaderFlags;
use hlslc_interface::{Qualifiers, ResourceId, Scalar, Type};
use hlslc_ir::debug::Anchors;
use hlslc_ir::{self as ir, Effect, Flags, FunctionId, Op};

use self::flow::Flow;
use crate::debug::Mark;
use crate::flags;
use crate::functions::Written;
use crate::numbers::scalar_type;
use crate::program::Program;
use crate::survey::Survey;

/// What a function asks of the device and of the shader that calls it.
#[derive(Clone)]
pub(crate) struct Needs {
    pub(crate) flags: ShaderFlags,
    pub(crate) model: ShaderModel,
    /// A bit for each stage that can run it.
    pub(crate) stages: u16,
    /// The functions of other libraries that it calls, in order.
    pub(crate) imports: Vec<hlslc_bitcode::FunctionId>,
    /// The groupshared variables that it uses.
    pub(crate) shared: Vec<ir::GlobalId>,
}

impl Default for Needs {
    fn default() -> Self {
        Self {
            flags: ShaderFlags::empty(),
            model: ShaderModel::new(6, 0),
            stages: u16::MAX,
            imports: Vec::new(),
            shared: Vec::new(),
        }
    }
}

pub(crate) fn write(program: &mut Program, id: FunctionId, survey: &Survey) -> Result<(), Diagnostic> {
    let (function, written) = (&program.ir.functions[id], &program.functions[id]);
    let Written { id: target, interface, linkage, .. } = *written;
    let parameters = program.module.types.members(program.module.functions[target].ty);
    let mut code = Code {
        function,
        survey,
        interface,
        stage: interface.map_or(Stage::Library, |index| program.interfaces[index].point.stage),
        body: Body::new(parameters, survey.instruction_count + survey.instruction_count / 4 + 8),
        values: IndexVec::filled(None, function.instructions.len()),
        flow: Flow::new(function),
        fixed_handles: HashMap::default(),
        reads: HashMap::default(),
        root_qualifiers: HashMap::default(),
        scratch: Vec::new(),
        result_qualifiers: linkage.map(|linkage| linkage.result.1).unwrap_or_default(),
        needs: Needs { flags: program.option_flags(), ..Needs::default() },
        span: function.span,
        is_precise: false,
        early_mesh_output: None,
        anchors: Anchors::of(function),
        marks: Vec::new(),
        error: None,
        program,
    };
    code.note_passed_variables();
    code.allocate_variables();
    code.allocate_scratch();
    if let Some(linkage) = linkage {
        code.receive_arguments(linkage);
    }
    code.receive_payloads();
    code.create_fixed_handles();
    code.function_body();
    if let Some((_, span)) = code.early_mesh_output {
        code.error
            .get_or_insert(Diagnostic::error(span, "SetMeshOutputCounts must be called on every path to this output"));
    }

    let Code { body, mut needs, error, stage, marks, .. } = code;
    needs.imports.sort_unstable();
    needs.imports.dedup();
    needs.flags |= flags::of_types(&program.module, &body);
    let own = interface.map(|index| &program.interfaces[index]).filter(|interface| interface.entry.function == id);
    needs.flags |= own.map_or(ShaderFlags::empty(), flags::of_interface);
    if matches!(stage, Stage::Mesh | Stage::Amplification) && needs.flags.contains(ShaderFlags::USES_DERIVATIVES) {
        needs.flags |= ShaderFlags::DERIVATIVES_IN_MESH_STAGES;
    }
    program.module.functions[target].body = Some(body);
    (program.functions[id].needs, program.functions[id].marks) = (needs, marks);
    error.map_or(Ok(()), Err)
}

struct Code<'a, 'p> {
    program: &'a mut Program<'p>,
    function: &'p ir::Function,
    survey: &'a Survey,
    interface: Option<usize>,
    /// `Library` for a function that any stage may call.
    stage: Stage,
    body: Body,
    /// A short vector's value is the struct that its operation returned, and its used lanes are the locals after that.
    values: IndexVec<ir::Value, Option<Value>>,
    flow: Flow,
    /// The handles whose index is constant, which are created at the start.
    fixed_handles: HashMap<(ResourceId, u32), Value>,
    /// The structs that reads of resources returned, if any status is asked.
    reads: HashMap<ir::Value, Value>,
    /// How the memory that another library sees is laid out.
    root_qualifiers: HashMap<ir::Value, Qualifiers>,
    result_qualifiers: Qualifiers,
    /// Memory that is not yet used, with its type.
    scratch: Vec<(TypeId, Value)>,
    /// The block and the place of the first output that comes before a mesh's counts. They may still follow in it.
    early_mesh_output: Option<(u32, Span)>,
    needs: Needs,
    /// Of the current instruction.
    span: Span,
    is_precise: bool,
    anchors: Anchors,
    marks: Vec<(u32, Mark)>,
    error: Option<Diagnostic>,
}

impl Code<'_, '_> {
    /// Any instruction but those of control flow.
    fn instruction(&mut self, value: ir::Value) {
        let (instruction, operands) = (&self.function[value], self.function.operands(value));
        (self.span, self.is_precise) = (instruction.span, instruction.flags.contains(Flags::PRECISE));
        let result = match instruction.op {
            _ if self.program.model().at_least(6, 9)
                && let Some(result) = self.long_vector(value) =>
            {
                result
            }
            op if op.effect() == Effect::Lanewise => Some(self.arithmetic(instruction, operands)),
            // Vectors are taken apart where they are used.
            Op::Construct | Op::Swizzle | Op::Insert => None,
            Op::Extract => {
                (self.lane_count(value) == 1).then(|| self.lane(operands[0], instruction.immediate as usize))
            }
            Op::CallImport => self.call_import(value),
            Op::Dot | Op::DotBytes | Op::DotHalves | Op::PackBytes | Op::UnpackBytes => {
                Some(self.packed(instruction, operands))
            }
            Op::Variable | Op::Access | Op::Load | Op::Store | Op::Atomic => self.memory(value),
            Op::Resource | Op::HeapResource => Some(self.handle(value)),
            Op::RowLoad | Op::RawLoad | Op::RawStore | Op::RawAtomic | Op::TexelAtomic | Op::UpdateCounter => {
                self.buffer(value)
            }
            Op::TexelLoad
            | Op::TexelStore
            | Op::Status
            | Op::IsResident
            | Op::LevelOfDetail
            | Op::Size
            | Op::LevelCount
            | Op::SampleCount
            | Op::SamplePosition
            | Op::GatherRaw => self.texture(value),
            Op::Sample | Op::SampleLevel | Op::SampleGradient | Op::Gather | Op::WriteFeedback => self.sample(value),
            Op::WaveLaneIndex
            | Op::WaveLaneCount
            | Op::WaveIsFirstLane
            | Op::WaveAny
            | Op::WaveAll
            | Op::WaveAllEqual
            | Op::WaveBallot
            | Op::WaveReadLane
            | Op::WaveReadFirst
            | Op::WaveReduce
            | Op::WavePrefix
            | Op::WaveMatch
            | Op::QuadReadLane
            | Op::QuadSwap
            | Op::QuadAny
            | Op::QuadAll => Some(self.wave(instruction, operands)),
            Op::TraceRay
            | Op::CallShader
            | Op::ReportHit
            | Op::IgnoreHit
            | Op::AcceptHit
            | Op::RayValue
            | Op::QueryTrace
            | Op::QueryProceed
            | Op::QueryAbort
            | Op::QueryCommit
            | Op::QueryValue => self.ray(value),
            Op::MakeNop
            | Op::MakeMiss
            | Op::TraceHit
            | Op::HitFromQuery
            | Op::WithTableIndex
            | Op::HitValue
            | Op::HitRootConstant
            | Op::HitAttributes
            | Op::InvokeHit
            | Op::Reorder => self.hit(value),
            Op::NodeHandle
            | Op::IndexNode
            | Op::NodeIsValid
            | Op::AllocateRecords
            | Op::CountOutputs
            | Op::NodeRecord
            | Op::OutputComplete
            | Op::InputRecordCount
            | Op::FinishSharing
            | Op::RemainingRecursion => self.node(value),
            Op::ScopedBarrier => self.scoped_barrier(operands),
            _ => self.stage_operation(value),
        };
        let Some(result) = result else { return };
        self.values[value] = Some(result);
        let lanes = self.program.ir.types.lanes(instruction.ty);
        if lanes > 1 && !self.is_long(value) && instruction.op != Op::CallImport {
            let (used, ty) = (self.survey.used_lanes[value], self.type_of(value));
            (0..lanes).filter(|lane| used >> lane & 1 != 0).for_each(|lane| _ = self.field(result, lane, ty));
        }
    }

    /// A scalar, handle or pointer. The validator refuses most uses of `undef`, so an undefined value is zero.
    #[inline]
    fn get(&mut self, value: ir::Value) -> Value {
        match self.values[value] {
            Some(known) => known,
            None => self.floating(value),
        }
    }

    fn floating(&mut self, value: ir::Value) -> Value {
        let (instruction, ty) = (&self.function[value], self.type_of(value));
        let result = match (instruction.op, self.program.ir.types[instruction.ty]) {
            (Op::Constant, Type::Scalar(scalar)) => self.program.constant(scalar, instruction.immediate),
            (Op::Specialization, Type::Scalar(scalar)) => {
                self.program.constant(scalar, self.program.ir.specialization_constants[instruction.id()].default_bits)
            }
            (Op::Global, _) => {
                let id: ir::GlobalId = instruction.id();
                self.needs.shared.extend((self.program.ir.globals[id].storage == ir::Storage::Shared).then_some(id));
                self.program.global(id)
            }
            (_, Type::Hit) => self.undef(ty),
            (_, Type::Resource(_) | Type::Node(_)) => {
                self.fail("this resource is not initialised, or cannot be told at compile time".into());
                self.undef(ty)
            }
            (_, Type::Pointer(_)) => self.program.module.constants.intern(ty, Constant::Undef, &[]),
            (Op::Composite, _) => {
                let lanes: Vec<_> = self.function.operands(value).iter().map(|&lane| self.get(lane)).collect();
                self.program.module.constants.aggregate(ty, &lanes)
            }
            _ => self.splat(ty, 0),
        };
        self.values[value] = Some(result);
        result
    }

    fn get_or_undef(&mut self, value: ir::Value) -> Value {
        if self.function[value].op != Op::Undefined {
            return self.get(value);
        }
        let ty = self.type_of(value);
        self.undef(ty)
    }

    /// A lane of a vector, or a scalar itself.
    fn lane(&mut self, value: ir::Value, lane: usize) -> Value {
        let (instruction, operands) = (&self.function[value], self.function.operands(value));
        match instruction.op {
            _ if self.program.ir.types.part_count(instruction.ty).is_none() => self.get(value),
            _ if matches!(self.program.ir.types[instruction.ty], Type::Matrix { .. }) => {
                self.matrix_leaf(value, lane, 0)
            }
            _ if self.is_long(value) => {
                let vector = self.get(value);
                self.vector_lane(vector, lane as u32)
            }
            Op::Extract => self.matrix_leaf(operands[0], instruction.immediate as usize, lane),
            Op::Argument | Op::CallImport => {
                let vector = self.get(value);
                self.vector_lane(vector, lane as u32)
            }
            Op::Construct | Op::Composite => self.get(operands[lane]),
            Op::Swizzle => self.lane(operands[0], instruction.immediate.to_le_bytes()[lane].into()),
            Op::Insert if instruction.immediate == lane as u64 => self.get(operands[1]),
            Op::Insert => self.lane(operands[0], lane),
            Op::Undefined => self.get(value),
            _ => {
                let whole = self.get(value);
                let ValueKind::Local(local) = whole.kind() else { return whole };
                let earlier = (self.survey.used_lanes[value] & ((1 << lane) - 1)).count_ones();
                LocalId::new(local.index() + 1 + earlier as usize).into()
            }
        }
    }

    fn field(&mut self, aggregate: Value, index: u32, ty: TypeId) -> Value {
        self.body.value(Operation::ExtractValue(index), ty, &[aggregate])
    }

    fn lane_count(&self, value: ir::Value) -> usize {
        value.present().map_or(0, |value| self.program.ir.types.lanes(self.function[value].ty) as usize)
    }

    /// The scalar of a number or a vector.
    #[inline]
    fn scalar_of(&self, value: ir::Value) -> Scalar {
        self.program.ir.types.scalar_of(self.function[value].ty).unwrap_or(Scalar::U32)
    }

    /// The type of a handle, a number, a long vector or a short one's lanes.
    #[inline]
    fn type_of(&mut self, value: ir::Value) -> TypeId {
        match self.program.ir.types[self.function[value].ty] {
            Type::Resource(_) => self.program.operation_type(b'H'),
            Type::Hit => self.program.operation_type(b'X'),
            Type::Node(object) => self.program.operation_type(if object.kind.is_output() { b'N' } else { b'E' }),
            Type::Vector(scalar, lanes) if self.is_long(value) => {
                self.program.module.types.vector(scalar_type(scalar), lanes)
            }
            _ => scalar_type(self.scalar_of(value)),
        }
    }

    fn i32(&mut self, bits: u32) -> Value {
        self.program.module.constants.i32(bits)
    }

    fn undef(&mut self, ty: TypeId) -> Value {
        self.program.module.constants.undef(ty)
    }

    /// Only the first error is kept, and writing goes on.
    #[cold]
    fn fail(&mut self, message: String) {
        self.error.get_or_insert_with(|| Diagnostic::error(self.span, message));
    }
}

impl Program<'_> {
    /// The IR keeps minimum-precision constants at 32 bits.
    pub(crate) fn constant(&mut self, scalar: Scalar, bits: u64) -> Value {
        let bits = if scalar == Scalar::MinF16 {
            half::f16::from_f32(f32::from_bits(bits as u32)).to_bits().into()
        } else {
            bits
        };
        self.module.constants.scalar(scalar_type(scalar), bits)
    }

    /// One of DXIL's own structs, by its letter in the table of operations.
    pub(crate) fn operation_type(&mut self, letter: u8) -> TypeId {
        self.operations.type_of_letter(&mut self.module, letter, TypeId::VOID)
    }
}
