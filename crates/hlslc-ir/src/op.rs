//! The opcodes: one table of each one's name, operands and effect.

use std::ops::RangeInclusive;

/// What an instruction does besides giving its value, and so what may be done to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// No region lists it.
    Floating,
    /// Depends only on its operands.
    Pure,
    /// Pure, and lane `n` of the result depends only on lane `n` of each operand. Operands and result are scalars, or
    /// vectors of one length.
    Lanewise,
    /// Depends on memory or thread state too. It is as good as pure when that memory is read-only.
    Reads,
    /// Reads neighbouring threads: it may be removed or reused, but never moved into a branch.
    Derivative,
    /// Depends on which threads run it together: it may be removed, but never moved, duplicated or merged.
    Convergent,
    /// Must run where and as often as it stands.
    Writes,
    Control,
    Terminator,
}

/// Where each operand stands in `sample`, `sample_level`, `sample_gradient`, `gather` and `write_feedback`.
pub mod sample_operand {
    pub const TEXTURE: usize = 0;
    pub const SAMPLER: usize = 1;
    /// Floats, with the layer last.
    pub const COORDINATE: usize = 2;
    pub const OFFSET: usize = 3;
    pub const COMPARE: usize = 4;
    /// The bias of `sample`, or the level of `sample_level`.
    pub const LEVEL: usize = 5;
    pub const DDX: usize = 6;
    pub const DDY: usize = 7;
    pub const CLAMP: usize = 8;
    pub const COUNT: usize = 9;
}

macro_rules! operand_counts {
    (any) => {
        0..=usize::MAX
    };
    ($count:literal) => {
        $count..=$count
    };
}

macro_rules! ops {
    ($($(#[$doc:meta])* $op:ident $name:literal $operands:tt $effect:ident;)*) => {
        /// Operands are listed as `(a, b?)`, where `b` may be [`Value::ABSENT`](crate::Value::ABSENT), and the immediate
        /// as `[x]`. Whether an operation is signed, unsigned or on floats follows from its operands' type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op { $($(#[$doc])* $op),* }

        impl Op {
            pub const ALL: &[Op] = &[$(Op::$op),*];

            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            pub fn operand_counts(self) -> RangeInclusive<usize> {
                match self { $(Op::$op => operand_counts!($operands)),* }
            }

            #[inline]
            pub fn effect(self) -> Effect {
                const EFFECTS: &[Effect] = &[$(Effect::$effect),*];
                EFFECTS[self as usize]
            }
        }
    };
}

impl Op {
    #[inline]
    pub fn is_control(self) -> bool {
        self.effect() == Effect::Control
    }

    #[inline]
    pub fn is_terminator(self) -> bool {
        self.effect() == Effect::Terminator
    }
}

ops! {
    Absent "absent" 0 Floating;
    /// Any value of its type.
    Undefined "undefined" 0 Floating;
    /// A scalar. `[bits, zero-extended from Scalar::bits]`
    Constant "constant" 0 Floating;
    /// A vector, matrix, array or struct. `(constant parts...)`
    Composite "composite" any Floating;
    /// `[SpecializationId]`
    Specialization "specialization" 0 Floating;
    /// A pointer. `[GlobalId]`
    Global "global" 0 Floating;
    /// A pointer to one of the entry point's inputs or outputs. `[ParameterId]`
    Parameter "parameter" 0 Floating;
    /// A parameter of a region.
    Argument "argument" 0 Floating;
    /// A result of a control instruction.
    Result "result" 0 Floating;

    /// `[Label]`, as for all control instructions and jumps.
    Block "block" 0 Control;
    /// `(condition)`
    If "if" 1 Control;
    /// `(integer)`
    Switch "switch" 1 Control;
    /// `(first values of the body's parameters...)`
    Loop "loop" any Control;
    /// `(results...)`
    Exit "exit" any Terminator;
    /// `(parameters of continuing...)`
    Continue "continue" any Terminator;
    /// `(next values of the body's parameters...)`
    Repeat "repeat" any Terminator;
    /// `(value?)`
    Return "return" 1 Terminator;
    Unreachable "unreachable" 0 Terminator;
    /// A mistake in the source, which is an error only if this survives. `[Fault]`
    Fault "fault" 0 Writes;
    /// `(arguments...) [FunctionId]`
    Call "call" any Writes;
    /// `(arguments...) [ImportId]`
    CallImport "call_import" any Writes;

    /// A pointer to new, undefined storage. With `PRECISE`, all that is stored to it is computed precisely.
    Variable "variable" 0 Reads;
    /// A pointer to a member, element, row or lane. `(pointer, 32-bit index)`, which is constant for a member.
    Access "access" 2 Pure;
    /// `(pointer)`
    Load "load" 1 Reads;
    /// `(pointer, value)`
    Store "store" 2 Writes;
    /// Gives the old value. `(pointer, value, comparand?) [AtomicOp]`
    Atomic "atomic" 3 Writes;

    /// `(one operand for each member, element, row or lane...)`
    Construct "construct" any Pure;
    /// `(aggregate) [part]`
    Extract "extract" 1 Pure;
    /// `(aggregate, new part) [part]`
    Insert "insert" 2 Pure;
    /// An element, row or lane that is chosen at run time. `(aggregate, 32-bit index)`
    Index "index" 2 Pure;
    /// Two to four lanes. `(vector) [source lanes, a byte each, the first lowest]`
    Swizzle "swizzle" 1 Pure;

    Negate "negate" 1 Lanewise;
    Add "add" 2 Lanewise;
    Subtract "subtract" 2 Lanewise;
    Multiply "multiply" 2 Lanewise;
    Divide "divide" 2 Lanewise;
    /// Has the sign of the dividend.
    Remainder "remainder" 2 Lanewise;
    /// On bools and integers, like the next three.
    Not "not" 1 Lanewise;
    And "and" 2 Lanewise;
    Or "or" 2 Lanewise;
    Xor "xor" 2 Lanewise;
    /// Both operands have one type. The count is taken modulo the width.
    ShiftLeft "shift_left" 2 Lanewise;
    ShiftRight "shift_right" 2 Lanewise;
    Equal "equal" 2 Lanewise;
    /// The one comparison that is true of a NaN.
    NotEqual "not_equal" 2 Lanewise;
    Less "less" 2 Lanewise;
    LessEqual "less_equal" 2 Lanewise;
    Greater "greater" 2 Lanewise;
    GreaterEqual "greater_equal" 2 Lanewise;
    /// `(condition, if true, if false)`. A scalar condition may also choose between whole vectors, or resources.
    Select "select" 3 Lanewise;
    /// By value, between any two scalar types.
    Convert "convert" 1 Lanewise;
    /// Between types of one width.
    Bitcast "bitcast" 1 Lanewise;
    /// `(low u32, high u32)`
    MakeDouble "make_double" 2 Lanewise;
    /// `(f64) [0 for the low u32, 1 for the high]`
    SplitDouble "split_double" 1 Lanewise;
    /// `f32` to the bits of an `f16`, in a `u32`.
    PackHalf "pack_half" 1 Lanewise;
    UnpackHalf "unpack_half" 1 Lanewise;

    Abs "abs" 1 Lanewise;
    /// -1, 0 or 1, as an `i32`.
    Sign "sign" 1 Lanewise;
    /// With one NaN, gives the other operand.
    Min "min" 2 Lanewise;
    Max "max" 2 Lanewise;
    /// `(x, low, high)`
    Clamp "clamp" 3 Lanewise;
    Saturate "saturate" 1 Lanewise;
    /// `a * b + c`, fused or not.
    MultiplyAdd "multiply_add" 3 Lanewise;
    FusedMultiplyAdd "fused_multiply_add" 3 Lanewise;
    Floor "floor" 1 Lanewise;
    Ceil "ceil" 1 Lanewise;
    Truncate "truncate" 1 Lanewise;
    /// Ties go to even.
    Round "round" 1 Lanewise;
    Fraction "fraction" 1 Lanewise;
    /// `fmod`: like `remainder`, but Direct3D computes it by a formula of its own.
    FloatModulo "float_modulo" 2 Lanewise;
    Sqrt "sqrt" 1 Lanewise;
    InverseSqrt "inverse_sqrt" 1 Lanewise;
    Exp "exp" 1 Lanewise;
    Exp2 "exp2" 1 Lanewise;
    Log "log" 1 Lanewise;
    Log2 "log2" 1 Lanewise;
    Pow "pow" 2 Lanewise;
    Sin "sin" 1 Lanewise;
    Cos "cos" 1 Lanewise;
    Tan "tan" 1 Lanewise;
    Asin "asin" 1 Lanewise;
    Acos "acos" 1 Lanewise;
    Atan "atan" 1 Lanewise;
    /// `(y, x)`
    Atan2 "atan2" 2 Lanewise;
    Sinh "sinh" 1 Lanewise;
    Cosh "cosh" 1 Lanewise;
    Tanh "tanh" 1 Lanewise;
    /// `(a, b, t)`
    Lerp "lerp" 3 Lanewise;
    /// `(edge, x)`
    Step "step" 2 Lanewise;
    /// `(low, high, x)`
    SmoothStep "smooth_step" 3 Lanewise;
    IsNan "is_nan" 1 Lanewise;
    IsInfinite "is_infinite" 1 Lanewise;
    IsFinite "is_finite" 1 Lanewise;
    /// Gives a `u32`, like the next two.
    CountBits "count_bits" 1 Lanewise;
    /// Counted from the lowest bit, and all ones if there is none. A negative number looks for a zero.
    FirstBitHigh "first_bit_high" 1 Lanewise;
    FirstBitLow "first_bit_low" 1 Lanewise;
    ReverseBits "reverse_bits" 1 Lanewise;
    /// Masked sum of absolute byte differences. `(reference, source, accumulator)`
    MaskedSad "masked_sad" 3 Lanewise;
    /// Marks an index. A resource that is chosen with it becomes `NON_UNIFORM`.
    NonUniform "non_uniform" 1 Lanewise;

    /// These take vectors. For scalars, lowering writes the plain formula.
    Any "any" 1 Pure;
    All "all" 1 Pure;
    Dot "dot" 2 Pure;
    Cross "cross" 2 Pure;
    Length "length" 1 Pure;
    Distance "distance" 2 Pure;
    Normalize "normalize" 1 Pure;
    /// `(incident, normal)`
    Reflect "reflect" 2 Pure;
    /// `(incident, normal, scalar ratio)`
    Refract "refract" 3 Pure;
    /// Vector by matrix, matrix by vector or matrix by matrix. This and the next two take only float matrices whose
    /// dimensions are both 2 or more.
    MatrixMultiply "matrix_multiply" 2 Pure;
    Transpose "transpose" 1 Pure;
    Determinant "determinant" 1 Pure;
    /// `(u32, u32, accumulator)`, where the accumulator's type says whether the bytes are signed.
    DotBytes "dot_bytes" 3 Pure;
    /// `(f16x2, f16x2, f32 accumulator)`
    DotHalves "dot_halves" 3 Pure;
    /// Four 16- or 32-bit integers to a `u32`. `[PackMode]`
    PackBytes "pack_bytes" 1 Pure;
    /// The result's type says whether the bytes are signed.
    UnpackBytes "unpack_bytes" 1 Pure;

    /// A handle. `(flat u32 index?) [ResourceId]`, with an index exactly if the declaration is an array. With an array
    /// type, it stands for the elements from that index on, until `extract` or `index` picks one.
    Resource "resource" 1 Pure;
    /// The same array of resources, with a bound if it had none or the other way round. `(array)`
    Rebound "rebound" 1 Pure;
    /// A handle from a descriptor heap. `(u32 index) [1 if globally coherent, or else 2 if coherent across reordering]`
    HeapResource "heap_resource" 1 Pure;
    /// A pointer to a constant or texture buffer's struct, or to a structured buffer's unbounded array. `(handle)`
    Contents "contents" 1 Pure;
    /// Sixteen bytes of a constant or texture buffer, as a vector, once layout is applied. `(handle, row) [the
    /// constant part of the offset in bytes, if the row is not constant]`
    RowLoad "row_load" 2 Pure;
    /// Data of any type. `(handle, element?, byte offset) [1 if it is a row-major matrix, or an array of them]`, with an
    /// element only for a structured buffer, once layout is applied. In a constant or texture buffer, the element is a
    /// row and the offset is constant.
    RawLoad "raw_load" 3 Reads;
    /// `(handle, element?, byte offset, value) [as for raw_load]`
    RawStore "raw_store" 4 Writes;
    /// `(handle, element?, byte offset, value, comparand?) [AtomicOp]`
    RawAtomic "raw_atomic" 5 Writes;
    /// Gives the counter before an increment, or after a decrement. `(handle) [1 to increment, 0 to decrement]`
    UpdateCounter "update_counter" 1 Writes;
    /// Gives the resource's element type. `(handle, integer coordinate?, level or sample?, offset?)`; only a subpass input
    /// has no coordinate.
    TexelLoad "texel_load" 4 Reads;
    /// `(handle, coordinate, sample?, value)`
    TexelStore "texel_store" 4 Writes;
    /// `(handle, coordinate, value, comparand?) [AtomicOp]`
    TexelAtomic "texel_atomic" 4 Writes;
    /// Gives the resource's element type, or a scalar when comparing. See [`sample_operand`]. `[1 if the
    /// level is no bias but divides the coordinate, as only Direct3D 9 can have it]`
    Sample "sample" 9 Derivative;
    SampleLevel "sample_level" 9 Pure;
    SampleGradient "sample_gradient" 9 Pure;
    /// Gives four lanes. `[channel]`
    Gather "gather" 9 Pure;
    /// `(texture, sampler, coordinate, offset?)`
    GatherRaw "gather_raw" 4 Pure;
    /// The sample operands, and then the feedback texture. `[1 if the level is explicit]`
    WriteFeedback "write_feedback" 10 Writes;
    /// The `u32` residency status of a load, sample or gather. `(that very instruction)`
    Status "status" 1 Pure;
    /// `(status)`
    IsResident "is_resident" 1 Pure;
    /// `(texture, sampler, coordinate without layer) [1 if clamped]`
    LevelOfDetail "level_of_detail" 3 Derivative;
    /// A texture's extents, a raw buffer's bytes or another buffer's elements, in `u32`s. `(handle, level?)`
    Size "size" 2 Pure;
    /// `(handle)`, like the next one.
    LevelCount "level_count" 1 Pure;
    /// The bytes between a structured buffer's elements.
    Stride "stride" 1 Pure;
    /// `(texture?)`, or of the render target.
    SampleCount "sample_count" 1 Pure;
    /// `(texture?, sample)`
    SamplePosition "sample_position" 2 Pure;

    /// A scalar of a signature, once parameters are split. `(row, vertex?) [SignatureLane]`
    LoadInput "load_input" 2 Pure;
    /// `(row, vertex or primitive?, value) [SignatureLane]`
    StoreOutput "store_output" 3 Writes;
    /// A mesh primitive's vertices, once parameters are split. `(primitive, vector)`
    StoreIndices "store_indices" 2 Writes;

    /// `(x) [DerivativePrecision]`
    DerivativeX "derivative_x" 1 Derivative;
    DerivativeY "derivative_y" 1 Derivative;
    /// `(input)`, which must turn out to be made of lanes loaded from the entry point's inputs.
    EvaluateCentroid "evaluate_centroid" 1 Pure;
    /// `(input, sample)`
    EvaluateAtSample "evaluate_at_sample" 2 Pure;
    /// `(input, i32x2 offset in sixteenths of a pixel)`
    EvaluateSnapped "evaluate_snapped" 2 Pure;
    /// `(input, vertex)`
    AttributeAtVertex "attribute_at_vertex" 2 Pure;
    /// `(condition)`. The thread goes on as a helper, or ends, as the target has it.
    Discard "discard" 1 Writes;
    IsHelperLane "is_helper_lane" 0 Convergent;
    /// `[BarrierFlags]`
    Barrier "barrier" 0 Writes;
    /// `(a resource, a node's records, or a constant MEMORY_TYPE_FLAG; a constant BARRIER_SEMANTIC_FLAG)`
    ScopedBarrier "scoped_barrier" 2 Writes;

    WaveLaneIndex "wave_lane_index" 0 Reads;
    WaveLaneCount "wave_lane_count" 0 Pure;
    WaveIsFirstLane "wave_is_first_lane" 0 Convergent;
    WaveAny "wave_any" 1 Convergent;
    WaveAll "wave_all" 1 Convergent;
    /// Gives a bool for each lane of the vector. Like the rest, it takes a scalar or a vector.
    WaveAllEqual "wave_all_equal" 1 Convergent;
    WaveBallot "wave_ballot" 1 Convergent;
    /// `(value, lane)`
    WaveReadLane "wave_read_lane" 2 Convergent;
    WaveReadFirst "wave_read_first" 1 Convergent;
    /// `(value) [WaveOp]`
    WaveReduce "wave_reduce" 1 Convergent;
    /// Exclusive. `(value, u32x4 partition?) [WaveOp]`
    WavePrefix "wave_prefix" 2 Convergent;
    WaveMatch "wave_match" 1 Convergent;
    /// `(value, lane)`
    QuadReadLane "quad_read_lane" 2 Convergent;
    /// `(value) [QuadDirection]`
    QuadSwap "quad_swap" 1 Convergent;
    QuadAny "quad_any" 1 Convergent;
    QuadAll "quad_all" 1 Convergent;

    /// Emits what was stored to a stream. `(the stream's parameter)`
    EmitVertex "emit_vertex" 1 Writes;
    EndPrimitive "end_primitive" 1 Writes;
    /// `(vertices, primitives)`
    SetMeshOutputCounts "set_mesh_output_counts" 2 Writes;
    /// `(x, y, z, pointer to the payload)`
    DispatchMesh "dispatch_mesh" 4 Writes;

    /// `(structure, flags, mask, hit group offset, geometry multiplier, miss index, origin, t min, direction, t max,
    /// pointer to the payload)`
    TraceRay "trace_ray" 11 Writes;
    /// `(index, pointer to the argument)`
    CallShader "call_shader" 2 Writes;
    /// `(t, kind, pointer to the attributes)`
    ReportHit "report_hit" 3 Writes;
    /// Ends the shader, like the next one: the payload must be up to date, and `unreachable` follows.
    IgnoreHit "ignore_hit" 0 Writes;
    AcceptHit "accept_hit" 0 Writes;
    /// `[RayProperty]`
    RayValue "ray_value" 0 Reads;
    /// `(pointer to the query, structure, flags, mask, origin, t min, direction, t max)`
    QueryTrace "query_trace" 8 Writes;
    QueryProceed "query_proceed" 1 Writes;
    QueryAbort "query_abort" 1 Writes;
    /// `(pointer to the query, t?)`, with `t` for a procedural hit.
    QueryCommit "query_commit" 2 Writes;
    /// `(pointer to the query, constant bool: committed, not candidate) [RayProperty]`
    QueryValue "query_value" 2 Reads;

    /// This and the next four give a hit.
    MakeNop "make_nop" 0 Pure;
    /// `(flags, miss index, origin, t min, direction, t max)`
    MakeMiss "make_miss" 6 Pure;
    /// Like `trace_ray`, but without running the closest hit or miss shader.
    TraceHit "trace_hit" 11 Writes;
    /// `(pointer to the query, kind?, pointer to the attributes?)`
    HitFromQuery "hit_from_query" 3 Writes;
    /// `(hit, index)`
    WithTableIndex "with_table_index" 2 Pure;
    /// `(hit) [RayProperty]`
    HitValue "hit_value" 1 Pure;
    /// `(hit, byte offset)`
    HitRootConstant "hit_root_constant" 2 Reads;
    /// `(hit, pointer to fill)`
    HitAttributes "hit_attributes" 2 Writes;
    /// `(hit, pointer to the payload)`
    InvokeHit "invoke_hit" 2 Writes;
    /// `(hit, hint, number of the hint's bits)`
    Reorder "reorder" 3 Writes;

    /// The input or an output of a work graph's node. `[position among its ports]`
    NodeHandle "node_handle" 0 Pure;
    /// `(array of outputs, index)`
    IndexNode "index_node" 2 Pure;
    /// `(output)`
    NodeIsValid "node_is_valid" 1 Pure;
    /// `(output, count)`
    AllocateRecords "allocate_records" 2 Writes;
    /// `(output without records, count) [1 if each thread counts, 0 if the group does]`
    CountOutputs "count_outputs" 2 Writes;
    /// A pointer. `(records, index)`
    NodeRecord "node_record" 2 Pure;
    /// `(records)`, like the next two.
    OutputComplete "output_complete" 1 Writes;
    InputRecordCount "input_record_count" 1 Pure;
    FinishSharing "finish_sharing" 1 Writes;
    RemainingRecursion "remaining_recursion" 0 Pure;

    /// A pointer into device memory. `(u64 address) [twice its alignment, plus 1 if its matrices are row-major]`
    AtAddress "at_address" 1 Pure;
    /// `(constant scope)`
    ReadClock "read_clock" 1 Writes;
    /// `(operands...) [InlineInstructionId]`
    Inline "inline" any Writes;
    /// A pointer. `[InlineVariableId]`
    InlineVariable "inline_variable" 0 Pure;
}
