//! The classes of `dx.op` functions. Operations of one class and overload share a declaration.

/// What a call may do besides giving its result, which decides the function's attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Pure,
    Reads,
    Writes,
    /// Writes, and must not be duplicated.
    Barrier,
    /// Does not return.
    Ends,
    /// Touches only what its arguments point to.
    Arguments,
}

macro_rules! classes {
    ($($class:ident $name:literal $signature:literal $effect:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Class {
            $($class,)*
        }

        const CLASSES: &[(&str, &str, Effect)] = &[$(($name, $signature, Effect::$effect),)*];
    };
}

impl Class {
    pub(super) const COUNT: usize = CLASSES.len();

    /// The function is `dx.op.<name>.<overload>`.
    pub fn name(self) -> &'static str {
        CLASSES[self as usize].0
    }

    /// The result, a colon and the parameters that follow the opcode, a letter each, as `type_of_letter` reads them.
    pub fn signature(self) -> &'static str {
        CLASSES[self as usize].1
    }

    pub fn effect(self) -> Effect {
        CLASSES[self as usize].2
    }
}

classes! {
    LoadInput "loadInput" "o:ii8i" Pure;
    StoreOutput "storeOutput" "v:ii8o" Writes;
    Unary "unary" "o:o" Pure;
    IsSpecialFloat "isSpecialFloat" "B:o" Pure;
    UnaryBits "unaryBits" "I:o" Pure;
    Binary "binary" "o:oo" Pure;
    BinaryWithTwoOuts "binaryWithTwoOuts" "T:oo" Pure;
    BinaryWithCarryOrBorrow "binaryWithCarryOrBorrow" "K:oo" Pure;
    Tertiary "tertiary" "o:ooo" Pure;
    Quaternary "quaternary" "o:oooo" Pure;
    Dot2 "dot2" "o:oooo" Pure;
    Dot3 "dot3" "o:oooooo" Pure;
    Dot4 "dot4" "o:oooooooo" Pure;
    CreateHandle "createHandle" "H:8ii1" Reads;
    CBufferLoad "cbufferLoad" "o:Hii" Reads;
    CBufferLoadLegacy "cbufferLoadLegacy" "C:Hi" Reads;
    Sample "sample" "R:HHffffiiif" Reads;
    SampleBias "sampleBias" "R:HHffffiiiff" Reads;
    SampleLevel "sampleLevel" "R:HHffffiiif" Reads;
    SampleGrad "sampleGrad" "R:HHffffiiifffffff" Reads;
    SampleCmp "sampleCmp" "R:HHffffiiiff" Reads;
    SampleCmpLevelZero "sampleCmpLevelZero" "R:HHffffiiif" Reads;
    TextureLoad "textureLoad" "R:Hiiiiiii" Reads;
    TextureStore "textureStore" "v:Hiiioooo8" Writes;
    BufferLoad "bufferLoad" "R:Hii" Reads;
    BufferStore "bufferStore" "v:Hiioooo8" Writes;
    BufferUpdateCounter "bufferUpdateCounter" "i:H8" Writes;
    CheckAccessFullyMapped "checkAccessFullyMapped" "1:o" Reads;
    GetDimensions "getDimensions" "D:Hi" Reads;
    TextureGather "textureGather" "R:HHffffiii" Reads;
    TextureGatherCmp "textureGatherCmp" "R:HHffffiiif" Reads;
    Texture2dMsGetSamplePosition "texture2DMSGetSamplePosition" "P:Hi" Reads;
    RenderTargetGetSamplePosition "renderTargetGetSamplePosition" "P:i" Reads;
    RenderTargetGetSampleCount "renderTargetGetSampleCount" "i:" Reads;
    AtomicBinOp "atomicBinOp" "o:Hiiiio" Writes;
    AtomicCompareExchange "atomicCompareExchange" "o:Hiiioo" Writes;
    Barrier "barrier" "v:i" Barrier;
    CalculateLod "calculateLOD" "f:HHooo1" Reads;
    Discard "discard" "v:1" Writes;
    EvalSnapped "evalSnapped" "o:ii8ii" Pure;
    EvalSampleIndex "evalSampleIndex" "o:ii8i" Pure;
    EvalCentroid "evalCentroid" "o:ii8" Pure;
    SampleIndex "sampleIndex" "o:" Pure;
    Coverage "coverage" "o:" Pure;
    InnerCoverage "innerCoverage" "o:" Pure;
    ThreadId "threadId" "o:i" Pure;
    GroupId "groupId" "o:i" Pure;
    ThreadIdInGroup "threadIdInGroup" "o:i" Pure;
    FlattenedThreadIdInGroup "flattenedThreadIdInGroup" "o:" Pure;
    EmitStream "emitStream" "v:8" Writes;
    CutStream "cutStream" "v:8" Writes;
    EmitThenCutStream "emitThenCutStream" "v:8" Writes;
    GsInstanceId "gsInstanceID" "o:" Pure;
    MakeDouble "makeDouble" "o:ii" Pure;
    SplitDouble "splitDouble" "S:o" Pure;
    LoadOutputControlPoint "loadOutputControlPoint" "o:ii8i" Pure;
    LoadPatchConstant "loadPatchConstant" "o:ii8" Pure;
    DomainLocation "domainLocation" "o:8" Pure;
    StorePatchConstant "storePatchConstant" "v:ii8o" Writes;
    OutputControlPointId "outputControlPointID" "o:" Pure;
    PrimitiveId "primitiveID" "o:" Pure;
    CycleCounterLegacy "cycleCounterLegacy" "T:" Writes;
    WaveIsFirstLane "waveIsFirstLane" "1:" Writes;
    WaveGetLaneIndex "waveGetLaneIndex" "i:" Reads;
    WaveGetLaneCount "waveGetLaneCount" "i:" Pure;
    WaveAnyTrue "waveAnyTrue" "1:1" Writes;
    WaveAllTrue "waveAllTrue" "1:1" Writes;
    WaveActiveAllEqual "waveActiveAllEqual" "B:o" Writes;
    WaveActiveBallot "waveActiveBallot" "F:1" Writes;
    WaveReadLaneAt "waveReadLaneAt" "o:oi" Writes;
    WaveReadLaneFirst "waveReadLaneFirst" "o:o" Writes;
    WaveActiveOp "waveActiveOp" "o:o88" Writes;
    WaveActiveBit "waveActiveBit" "o:o8" Writes;
    WavePrefixOp "wavePrefixOp" "o:o88" Writes;
    QuadReadLaneAt "quadReadLaneAt" "o:oi" Writes;
    QuadOp "quadOp" "o:o8" Writes;
    BitcastI16toF16 "bitcastI16toF16" "h:w" Pure;
    BitcastF16toI16 "bitcastF16toI16" "w:h" Pure;
    BitcastI32toF32 "bitcastI32toF32" "f:i" Pure;
    BitcastF32toI32 "bitcastF32toI32" "i:f" Pure;
    BitcastI64toF64 "bitcastI64toF64" "d:i" Pure;
    BitcastF64toI64 "bitcastF64toI64" "i:d" Pure;
    LegacyF32ToF16 "legacyF32ToF16" "i:f" Pure;
    LegacyF16ToF32 "legacyF16ToF32" "f:i" Pure;
    LegacyDoubleToFloat "legacyDoubleToFloat" "f:d" Pure;
    LegacyDoubleToSInt32 "legacyDoubleToSInt32" "i:d" Pure;
    LegacyDoubleToUInt32 "legacyDoubleToUInt32" "i:d" Pure;
    WaveAllOp "waveAllOp" "i:1" Writes;
    WavePrefixCount "wavePrefixOp" "i:1" Writes;
    AttributeAtVertex "attributeAtVertex" "o:ii88" Pure;
    ViewId "viewID" "o:" Pure;
    RawBufferLoad "rawBufferLoad" "R:Hii8i" Reads;
    RawBufferStore "rawBufferStore" "v:Hiioooo8i" Writes;
    InstanceId "instanceID" "o:" Pure;
    InstanceIndex "instanceIndex" "o:" Pure;
    HitKind "hitKind" "o:" Pure;
    RayFlags "rayFlags" "o:" Pure;
    DispatchRaysIndex "dispatchRaysIndex" "o:8" Pure;
    DispatchRaysDimensions "dispatchRaysDimensions" "o:8" Pure;
    WorldRayOrigin "worldRayOrigin" "o:8" Pure;
    WorldRayDirection "worldRayDirection" "o:8" Pure;
    ObjectRayOrigin "objectRayOrigin" "o:8" Pure;
    ObjectRayDirection "objectRayDirection" "o:8" Pure;
    ObjectToWorld "objectToWorld" "o:i8" Pure;
    WorldToObject "worldToObject" "o:i8" Pure;
    RayTMin "rayTMin" "o:" Pure;
    RayTCurrent "rayTCurrent" "o:" Reads;
    IgnoreHit "ignoreHit" "v:" Ends;
    AcceptHitAndEndSearch "acceptHitAndEndSearch" "v:" Ends;
    TraceRay "traceRay" "v:Hiiiiiffffffffo" Writes;
    ReportHit "reportHit" "1:fio" Writes;
    CallShader "callShader" "v:io" Writes;
    CreateHandleForLib "createHandleForLib" "H:o" Reads;
    PrimitiveIndex "primitiveIndex" "o:" Pure;
    Dot2AddHalf "dot2AddHalf" "o:ohhhh" Pure;
    Dot4AddPacked "dot4AddPacked" "o:oii" Pure;
    WaveMatch "waveMatch" "F:o" Writes;
    WaveMultiPrefixOp "waveMultiPrefixOp" "o:oiiii88" Writes;
    WaveMultiPrefixBitCount "waveMultiPrefixBitCount" "i:1iiii" Writes;
    SetMeshOutputCounts "setMeshOutputCounts" "v:ii" Writes;
    EmitIndices "emitIndices" "v:iiii" Writes;
    GetMeshPayload "getMeshPayload" "o:" Reads;
    StoreVertexOutput "storeVertexOutput" "v:ii8oi" Writes;
    StorePrimitiveOutput "storePrimitiveOutput" "v:ii8oi" Writes;
    DispatchMesh "dispatchMesh" "v:iiio" Writes;
    WriteSamplerFeedback "writeSamplerFeedback" "v:HHHfffff" Writes;
    WriteSamplerFeedbackBias "writeSamplerFeedbackBias" "v:HHHffffff" Writes;
    WriteSamplerFeedbackLevel "writeSamplerFeedbackLevel" "v:HHHfffff" Writes;
    WriteSamplerFeedbackGrad "writeSamplerFeedbackGrad" "v:HHHfffffffffff" Writes;
    AllocateRayQuery "allocateRayQuery" "i:i" Writes;
    RayQueryTraceRayInline "rayQuery_TraceRayInline" "v:iHiiffffffff" Writes;
    RayQueryProceed "rayQuery_Proceed" "o:i" Writes;
    RayQueryAbort "rayQuery_Abort" "v:i" Writes;
    RayQueryCommitNonOpaqueTriangleHit "rayQuery_CommitNonOpaqueTriangleHit" "v:i" Writes;
    RayQueryCommitProceduralPrimitiveHit "rayQuery_CommitProceduralPrimitiveHit" "v:if" Writes;
    RayQueryStateScalar "rayQuery_StateScalar" "o:i" Reads;
    RayQueryStateMatrix "rayQuery_StateMatrix" "o:ii8" Reads;
    RayQueryStateVector "rayQuery_StateVector" "o:i8" Reads;
    GeometryIndex "geometryIndex" "o:" Pure;
    AnnotateHandle "annotateHandle" "H:HY" Pure;
    CreateHandleFromBinding "createHandleFromBinding" "H:Gi1" Pure;
    CreateHandleFromHeap "createHandleFromHeap" "H:i11" Pure;
    Unpack4x8 "unpack4x8" "4:8i" Pure;
    Pack4x8 "pack4x8" "i:8oooo" Pure;
    IsHelperLane "isHelperLane" "o:" Reads;
    QuadVote "quadVote" "B:18" Writes;
    TextureGatherRaw "textureGatherRaw" "R:HHffffii" Reads;
    SampleCmpLevel "sampleCmpLevel" "R:HHffffiiiff" Reads;
    TextureStoreSample "textureStoreSample" "v:Hiiioooo8i" Writes;
    AllocateNodeOutputRecords "allocateNodeOutputRecords" "E:Ni1" Writes;
    GetNodeRecordPtr "getNodeRecordPtr" "o:Ei" Pure;
    IncrementOutputCount "incrementOutputCount" "v:Ni1" Writes;
    OutputComplete "outputComplete" "v:E" Writes;
    GetInputRecordCount "getInputRecordCount" "i:E" Reads;
    FinishedCrossGroupSharing "finishedCrossGroupSharing" "1:E" Writes;
    BarrierByMemoryType "barrierByMemoryType" "v:ii" Barrier;
    BarrierByMemoryHandle "barrierByMemoryHandle" "v:Hi" Barrier;
    BarrierByNodeRecordHandle "barrierByNodeRecordHandle" "v:Ei" Barrier;
    CreateNodeOutputHandle "createNodeOutputHandle" "N:i" Pure;
    IndexNodeHandle "indexNodeHandle" "N:Ni" Pure;
    AnnotateNodeHandle "annotateNodeHandle" "N:Nn" Pure;
    CreateNodeInputRecordHandle "createNodeInputRecordHandle" "E:i" Pure;
    AnnotateNodeRecordHandle "annotateNodeRecordHandle" "E:Ee" Pure;
    NodeOutputIsValid "nodeOutputIsValid" "1:N" Reads;
    GetRemainingRecursionLevels "getRemainingRecursionLevels" "i:" Reads;
    SampleCmpGrad "sampleCmpGrad" "R:HHffffiiiffffffff" Reads;
    SampleCmpBias "sampleCmpBias" "R:HHffffiiifff" Reads;
    StartVertexLocation "startVertexLocation" "o:" Pure;
    StartInstanceLocation "startInstanceLocation" "o:" Pure;
    AllocateRayQuery2 "allocateRayQuery2" "i:ii" Writes;
    HitObjectTraceRay "hitObject_TraceRay" "X:Hiiiiiffffffffo" Writes;
    HitObjectFromRayQuery "hitObject_FromRayQuery" "X:i" Reads;
    HitObjectFromRayQueryWithAttrs "hitObject_FromRayQueryWithAttrs" "X:iio" Reads;
    HitObjectMakeMiss "hitObject_MakeMiss" "X:iiffffffff" Pure;
    HitObjectMakeNop "hitObject_MakeNop" "X:" Pure;
    HitObjectInvoke "hitObject_Invoke" "v:Xo" Writes;
    MaybeReorderThread "maybeReorderThread" "v:Xii" Writes;
    HitObjectStateScalar "hitObject_StateScalar" "o:X" Pure;
    HitObjectStateVector "hitObject_StateVector" "o:Xi" Pure;
    HitObjectStateMatrix "hitObject_StateMatrix" "o:Xii" Pure;
    HitObjectSetShaderTableIndex "hitObject_SetShaderTableIndex" "X:Xi" Pure;
    HitObjectLoadLocalRootTableConstant "hitObject_LoadLocalRootTableConstant" "i:Xi" Reads;
    HitObjectAttributes "hitObject_Attributes" "v:Xo" Arguments;
    RawBufferVectorLoad "rawBufferVectorLoad" "R:Hiii" Reads;
    RawBufferVectorStore "rawBufferVectorStore" "v:Hiioi" Writes;
    VectorReduce "vectorReduce" "l:o" Pure;
    Dot "dot" "l:oo" Pure;
}
