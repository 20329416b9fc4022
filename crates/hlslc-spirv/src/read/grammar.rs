//! The operands of each instruction, as a form: a letter for each, of which the last repeats and any may be missing.
//!
//! `t` is the result's type, `r` the result, `i` an id, `n` a number and `s` a string. `c` is a number with the type of
//! the first operand, `p` that and an id, and `q` an id and a number. `x` is an extended instruction and `o` an opcode.
//! A capital is a value that [`name`] knows, and `e` is one that it does not.

use spirv::{Decoration, ExecutionMode, Op};

/// `None` for the instructions of kernels, graphs and programmable logic that vendors have added.
#[rustfmt::skip]
pub(super) fn of_instruction(op: Op) -> Option<&'static str> {
    use Op::*;
    Some(match op {
        SourceContinued | SourceExtension | Extension | ModuleProcessed => "s",
        Source => "Lnis",
        Name => "is",
        MemberName => "ins",
        String | ExtInstImport | TypeOpaque | ConstantStringAMDX | SpecConstantStringAMDX => "rs",
        Line | LifetimeStart | LifetimeStop => "in",
        ExtInst | ExtInstWithForwardRefsKHR => "trix",
        MemoryModel => "AM",
        EntryPoint => "Eisi",
        ExecutionMode | ExecutionModeId => "iX",
        Capability => "C",
        Decorate | DecorateId | DecorateString => "iD",
        MemberDecorate | MemberDecorateIdEXT | MemberDecorateString => "inD",
        GroupMemberDecorate => "iq",
        SamplerImageAddressingModeNV => "n",

        TypeVoid | TypeBool | TypeSampler | TypeEvent | TypeDeviceEvent | TypeReserveId | TypeQueue | DecorationGroup
        | Label | TypePipeStorage | TypeNamedBarrier | TypeRayQueryKHR | TypeHitObjectNV | TypeHitObjectEXT
        | TypeAccelerationStructureKHR | TypeSampledImage | TypeArray | TypeRuntimeArray | TypeStruct | TypeFunction
        | TypeCooperativeMatrixKHR | TypeNodePayloadArrayAMDX | TypeVectorIdEXT | TypeCooperativeMatrixNV
        | TypeTensorLayoutNV | TypeTensorViewNV => "ri",
        TypeInt => "rn",
        TypeFloat => "rne",
        TypeVector | TypeMatrix => "rin",
        TypeImage => "riZnnnnFe",
        TypePointer | TypeUntypedPointerKHR | TypeBufferEXT => "rSi",
        TypePipe => "re",
        TypeForwardPointer => "iS",
        Constant | SpecConstant => "trc",
        ConstantSampler => "trene",
        ConstantPipeStorage => "trn",
        SpecConstantOp => "tro",
        Function => "trUi",
        Variable | UntypedVariableKHR => "trSi",
        GenericCastToPtrExplicit => "triS",

        Load => "triY",
        CooperativeVectorLoadNV => "triiY",
        CooperativeMatrixLoadKHR | CooperativeMatrixLoadNV => "triiiY",
        Store | CopyMemory => "iiY",
        CopyMemorySized | CooperativeVectorStoreNV => "iiiY",
        CooperativeMatrixStoreKHR | CooperativeMatrixStoreNV => "iiiiY",
        ArrayLength | CompositeExtract => "trin",
        VectorShuffle | CompositeInsert | UntypedArrayLengthKHR => "triin",
        ImageSampleImplicitLod | ImageSampleExplicitLod | ImageSampleProjImplicitLod | ImageSampleProjExplicitLod
        | ImageFetch | ImageRead | ImageSparseSampleImplicitLod | ImageSparseSampleExplicitLod
        | ImageSparseSampleProjImplicitLod | ImageSparseSampleProjExplicitLod | ImageSparseFetch
        | ImageSparseRead => "triiI",
        ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod | ImageSampleProjDrefImplicitLod
        | ImageSampleProjDrefExplicitLod | ImageGather | ImageDrefGather | ImageSparseSampleDrefImplicitLod
        | ImageSparseSampleDrefExplicitLod | ImageSparseSampleProjDrefImplicitLod | ImageSparseSampleProjDrefExplicitLod
        | ImageSparseGather | ImageSparseDrefGather => "triiiI",
        ImageSampleFootprintNV => "triiiiI",
        ImageWrite => "iiiI",
        SDot | UDot | SUDot => "triie",
        SDotAccSat | UDotAccSat | SUDotAccSat | CooperativeMatrixMulAddKHR => "triiie",
        RawAccessChainNV => "triiiie",
        CooperativeVectorMatrixMulNV => "triiiiiiiiiie",
        CooperativeVectorMatrixMulAddNV => "triiiiiiiiiiiiie",
        CooperativeMatrixReduceNV => "triei",
        GroupNonUniformBallotBitCount => "triGi",
        _ if within(op, &[(GroupIAdd, GroupSMax), (GroupNonUniformIAdd, GroupNonUniformLogicalXor),
            (GroupIAddNonUniformAMD, GroupSMaxNonUniformAMD), (GroupIMulKHR, GroupLogicalXorKHR)]) => "triGi",

        LoopMerge => "iiO",
        SelectionMerge => "iH",
        BranchConditional => "iiin",
        Switch => "iip",
        Nop | FunctionEnd | EmitVertex | EndPrimitive | Kill | Return | Unreachable | NoLine | TerminateInvocation
        | IgnoreIntersectionKHR | TerminateRayKHR | IgnoreIntersectionNV | TerminateRayNV | BeginInvocationInterlockEXT
        | EndInvocationInterlockEXT | DemoteToHelperInvocation => "",
        GroupDecorate | EmitStreamVertex | EndStreamPrimitive | ControlBarrier | MemoryBarrier | AtomicStore | Branch
        | ReturnValue | GroupWaitEvents | CommitReadPipe | CommitWritePipe | GroupCommitReadPipe | GroupCommitWritePipe
        | RetainEvent | ReleaseEvent | SetUserEventStatus | CaptureEventProfilingInfo | AtomicFlagClear
        | MemoryNamedBarrier | UntypedPrefetchKHR | TraceRayKHR | ExecuteCallableKHR | RayQueryInitializeKHR
        | RayQueryTerminateKHR | RayQueryGenerateIntersectionKHR | RayQueryConfirmIntersectionKHR
        | EnqueueNodePayloadsAMDX | HitObjectRecordHitMotionNV | HitObjectRecordHitWithIndexMotionNV
        | HitObjectRecordMissMotionNV | HitObjectTraceRayMotionNV | HitObjectRecordEmptyNV | HitObjectTraceRayNV
        | HitObjectRecordHitNV | HitObjectRecordHitWithIndexNV | HitObjectRecordMissNV | HitObjectExecuteShaderNV
        | HitObjectGetAttributesNV | ReorderThreadWithHitObjectNV | ReorderThreadWithHintNV
        | CooperativeVectorOuterProductAccumulateNV | CooperativeVectorReduceSumAccumulateNV | EmitMeshTasksEXT
        | SetMeshOutputsEXT | WritePackedPrimitiveIndices4x8NV | HitObjectRecordFromQueryEXT | HitObjectRecordMissEXT
        | HitObjectRecordMissMotionEXT | HitObjectSetShaderBindingTableRecordIndexEXT | HitObjectReorderExecuteShaderEXT
        | HitObjectTraceReorderExecuteEXT | HitObjectTraceMotionReorderExecuteEXT | ReorderThreadWithHintEXT
        | ReorderThreadWithHitObjectEXT | HitObjectTraceRayEXT | HitObjectTraceRayMotionEXT | HitObjectRecordEmptyEXT
        | HitObjectExecuteShaderEXT | HitObjectGetAttributesEXT | TraceNV | TraceMotionNV | TraceRayMotionNV
        | ExecuteCallableNV | AssumeTrueKHR => "i",

        UntypedGroupAsyncCopyKHR | CooperativeMatrixLoadTensorNV | CooperativeMatrixStoreTensorNV => return None,
        AtomicFMinEXT | AtomicFMaxEXT | ExpectKHR => "tri",
        _ if within(op, &[(RayQueryGetRayTMinKHR, AtomicFAddEXT)]) => "tri",
        _ if within(op, &[(TypeTensorARM, TypeGraphARM)]) || op as u32 >= SubgroupShuffleINTEL as u32 => return None,
        _ => "tri",
    })
}

fn within(op: Op, ranges: &[(Op, Op)]) -> bool {
    ranges.iter().any(|&(first, last)| (first as u32..=last as u32).contains(&(op as u32)))
}

/// For OpenCL.DebugInfo.100, which alone among the extended sets that shaders use takes more than ids.
pub(super) fn of_debug_instruction(number: u32) -> Option<&'static str> {
    const FORMS: &str = "i nniL iie iSe ie i in iiinni ei iiinniiei ieinniiiei iiinniiiei iiiie i i iiiin iiin iinni \
        iiinniiiei iiinniie iiinniieni inni ini i i ni iiinnien i i i en i ini ini ieiinni i";
    FORMS.split(' ').nth(number as usize)
}

/// The form of what follows a value that is no mask.
#[rustfmt::skip]
pub(super) fn of_parameters(letter: u8, word: u32) -> Option<&'static str> {
    Some(match letter {
        b'o' => of_instruction(Op::from_u32(word).filter(|&op| op != Op::SpecConstantOp)?)?.strip_prefix("tr")?,
        b'X' => {
            use ExecutionMode::*;
            match ExecutionMode::from_u32(word)? {
                SubgroupsPerWorkgroupId | LocalSizeId | LocalSizeHintId | IsApiEntryAMDX | MaxNodeRecursionAMDX
                | StaticNumWorkgroupsAMDX | ShaderIndexAMDX | MaxNumWorkgroupsAMDX | SharesInputWithAMDX
                | FPFastMathDefault | MaximumRegistersIdINTEL => "i",
                NamedMaximumRegistersINTEL => "e",
                _ => "n",
            }
        }
        b'D' => {
            use Decoration::*;
            match Decoration::from_u32(word)? {
                BuiltIn => "B",
                UniformId | AlignmentId | MaxByteOffsetId | NodeSharesPayloadLimitsWithAMDX | NodeMaxPayloadsAMDX
                | PayloadNodeNameAMDX | PayloadNodeBaseIndexAMDX | PayloadNodeArraySizeAMDX | ArrayStrideIdEXT
                | OffsetIdEXT | CounterBuffer => "i",
                FuncParamAttr | FPRoundingMode | FPFastMathMode => "e",
                LinkageAttributes => "sK",
                UserSemantic | UserTypeGOOGLE => "s",
                _ if word >= SIMTCallINTEL as u32 => return None,
                _ => "n",
            }
        }
        _ => "",
    })
}

/// The names of a mask's bits from the lowest up, each with the form of what it adds after a colon.
pub(super) fn mask(letter: u8) -> Option<&'static str> {
    Some(match letter {
        b'I' => {
            "Bias:i Lod:i Grad:ii ConstOffset:i Offset:i ConstOffsets:i Sample:i MinLod:i MakeTexelAvailable:i \
             MakeTexelVisible:i NonPrivateTexel VolatileTexel SignExtend ZeroExtend Nontemporal :? Offsets:i"
        }
        b'H' => "Flatten DontFlatten",
        b'O' => {
            "Unroll DontUnroll DependencyInfinite DependencyLength:n MinIterations:n MaxIterations:n \
             IterationMultiple:n PeelCount:n PartialCount:n"
        }
        b'U' => "Inline DontInline Pure Const",
        b'Y' => "Volatile Aligned:n Nontemporal MakePointerAvailable:i MakePointerVisible:i NonPrivatePointer",
        _ => return None,
    })
}

/// As the assembler spells it.
pub(super) fn name(letter: u8, word: u32) -> Option<String> {
    macro_rules! names {
        ($($letter:literal $kind:ident)*) => {
            match letter {
                $($letter => format!("{:?}", spirv::$kind::from_u32(word)?),)*
                _ => return None,
            }
        };
    }
    if let Some(bits) = mask(letter) {
        let own = bits.split(' ').zip(0..).filter(|bit| word >> bit.1 & 1 != 0);
        let names: Option<Vec<_>> = own.map(|bit| bit.0.split(':').next().filter(|name| !name.is_empty())).collect();
        return Some(if word == 0 { "None".into() } else { names?.join("|") });
    }
    let name = names! {
        b'o' Op b'L' SourceLanguage b'E' ExecutionModel b'A' AddressingModel b'M' MemoryModel b'X' ExecutionMode
        b'S' StorageClass b'Z' Dim b'F' ImageFormat b'D' Decoration b'B' BuiltIn b'G' GroupOperation b'C' Capability
        b'K' LinkageType
    };
    Some(if letter == b'Z' { name["Dim".len()..].into() } else { name })
}
