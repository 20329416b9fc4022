//! DXIL's operations: the first argument of every `dx.op` call.

use hlslc_base::{ShaderModel, Stage};

use super::Class;

/// A bit for each [`Stage`], at its position, which is also its number in DXIL.
type Stages = u16;

const fn stages(list: &[Stage]) -> Stages {
    match list {
        [] => 0,
        [first, rest @ ..] => 1 << *first as u16 | stages(rest),
    }
}

const ALL: Stages = Stages::MAX;
/// A library's plain function may use it.
const LIBRARY: Stages = stages(&[Stage::Library]);
const PIXEL: Stages = stages(&[Stage::Pixel]);
const VERTEX: Stages = stages(&[Stage::Vertex]);
const GEOMETRY: Stages = stages(&[Stage::Geometry]);
const HULL: Stages = stages(&[Stage::Hull]);
const DOMAIN: Stages = stages(&[Stage::Domain]);
const MESH: Stages = stages(&[Stage::Mesh]);
const AMPLIFICATION: Stages = stages(&[Stage::Amplification]);
const NODE: Stages = stages(&[Stage::Node]);
const RAY_GENERATION: Stages = stages(&[Stage::RayGeneration]) | LIBRARY;
const INTERSECTION: Stages = stages(&[Stage::Intersection]) | LIBRARY;
const ANY_HIT: Stages = stages(&[Stage::AnyHit]);
const TESSELLATION: Stages = HULL | DOMAIN;
const PRIMITIVES: Stages = TESSELLATION | GEOMETRY;
const GRAPHICS: Stages = PRIMITIVES | VERTEX | PIXEL | MESH;
const GROUPS: Stages = stages(&[Stage::Compute]) | MESH | AMPLIFICATION | NODE;
const DERIVATIVES: Stages = GROUPS | PIXEL | LIBRARY;
const FEEDBACK: Stages = PIXEL | LIBRARY;
const HITS: Stages = stages(&[Stage::ClosestHit]) | INTERSECTION | ANY_HIT;
const RAYS: Stages = stages(&[Stage::Miss]) | HITS;
const TRACERS: Stages = stages(&[Stage::ClosestHit, Stage::Miss]) | RAY_GENERATION;
const CALLERS: Stages = stages(&[Stage::Callable]) | TRACERS;
const RAY_TRACING: Stages = CALLERS | RAYS;

macro_rules! opcodes {
    ($($number:literal $name:ident: $class:ident $overloads:literal $minor:literal $stages:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Opcode {
            $($name = $number,)*
        }

        impl Opcode {
            pub const ALL: &[Opcode] = &[$(Self::$name,)*];

            pub fn from_number(number: i64) -> Option<Self> {
                match number {
                    $($number => Some(Self::$name),)*
                    _ => None,
                }
            }

            #[inline]
            pub fn class(self) -> Class {
                match self { $(Self::$name => Class::$class,)* }
            }

            /// A letter for each scalar type as in [`Class::signature`], `u` for a type of the user's, and `<` if
            /// shader model 6.9 takes vectors too. Empty if the function's name has no suffix.
            pub fn overloads(self) -> &'static str {
                match self { $(Self::$name => $overloads,)* }
            }

            pub fn first_model(self) -> ShaderModel {
                ShaderModel::new(6, match self { $(Self::$name => $minor,)* })
            }

            /// The stages that may use it: a bit for each, at its number.
            pub fn stages(self) -> u16 {
                match self { $(Self::$name => $stages,)* }
            }
        }
    };
}

// Number, name: class, overloads, first minor version of shader model 6, stages.
opcodes! {
    4 LoadInput: LoadInput "hfwi" 0 ALL;
    5 StoreOutput: StoreOutput "hfwi" 0 ALL;
    6 FAbs: Unary "hfd<" 0 ALL;
    7 Saturate: Unary "hfd<" 0 ALL;
    8 IsNaN: IsSpecialFloat "hf<" 0 ALL;
    9 IsInf: IsSpecialFloat "hf<" 0 ALL;
    10 IsFinite: IsSpecialFloat "hf<" 0 ALL;
    11 IsNormal: IsSpecialFloat "hf<" 0 ALL;
    12 Cos: Unary "hf<" 0 ALL;
    13 Sin: Unary "hf<" 0 ALL;
    14 Tan: Unary "hf<" 0 ALL;
    15 Acos: Unary "hf<" 0 ALL;
    16 Asin: Unary "hf<" 0 ALL;
    17 Atan: Unary "hf<" 0 ALL;
    18 Hcos: Unary "hf<" 0 ALL;
    19 Hsin: Unary "hf<" 0 ALL;
    20 Htan: Unary "hf<" 0 ALL;
    21 Exp: Unary "hf<" 0 ALL;
    22 Frc: Unary "hf<" 0 ALL;
    23 Log: Unary "hf<" 0 ALL;
    24 Sqrt: Unary "hf<" 0 ALL;
    25 Rsqrt: Unary "hf<" 0 ALL;
    26 RoundNearestEven: Unary "hf<" 0 ALL;
    27 RoundDown: Unary "hf<" 0 ALL;
    28 RoundUp: Unary "hf<" 0 ALL;
    29 RoundTowardZero: Unary "hf<" 0 ALL;
    30 Bfrev: Unary "wil<" 0 ALL;
    31 Countbits: UnaryBits "wil<" 0 ALL;
    32 FirstbitLo: UnaryBits "wil<" 0 ALL;
    33 FirstbitHi: UnaryBits "wil<" 0 ALL;
    34 FirstbitSHi: UnaryBits "wil<" 0 ALL;
    35 FMax: Binary "hfd<" 0 ALL;
    36 FMin: Binary "hfd<" 0 ALL;
    37 IMax: Binary "wil<" 0 ALL;
    38 IMin: Binary "wil<" 0 ALL;
    39 UMax: Binary "wil<" 0 ALL;
    40 UMin: Binary "wil<" 0 ALL;
    41 IMul: BinaryWithTwoOuts "i" 0 ALL;
    42 UMul: BinaryWithTwoOuts "i" 0 ALL;
    43 UDiv: BinaryWithTwoOuts "i" 0 ALL;
    44 UAddc: BinaryWithCarryOrBorrow "i" 0 ALL;
    45 USubb: BinaryWithCarryOrBorrow "i" 0 ALL;
    46 FMad: Tertiary "hfd<" 0 ALL;
    47 Fma: Tertiary "d<" 0 ALL;
    48 IMad: Tertiary "wil<" 0 ALL;
    49 UMad: Tertiary "wil<" 0 ALL;
    50 Msad: Tertiary "i" 0 ALL;
    51 Ibfe: Tertiary "i" 0 ALL;
    52 Ubfe: Tertiary "i" 0 ALL;
    53 Bfi: Quaternary "i" 0 ALL;
    54 Dot2: Dot2 "hf" 0 ALL;
    55 Dot3: Dot3 "hf" 0 ALL;
    56 Dot4: Dot4 "hf" 0 ALL;
    57 CreateHandle: CreateHandle "" 0 ALL;
    58 CBufferLoad: CBufferLoad "hfd8wil" 0 ALL;
    59 CBufferLoadLegacy: CBufferLoadLegacy "hfdwil" 0 ALL;
    60 Sample: Sample "hfwi" 0 DERIVATIVES;
    61 SampleBias: SampleBias "hfwi" 0 DERIVATIVES;
    62 SampleLevel: SampleLevel "hfwi" 0 ALL;
    63 SampleGrad: SampleGrad "hfwi" 0 ALL;
    64 SampleCmp: SampleCmp "hf" 0 DERIVATIVES;
    65 SampleCmpLevelZero: SampleCmpLevelZero "hf" 0 ALL;
    66 TextureLoad: TextureLoad "hfwi" 0 ALL;
    67 TextureStore: TextureStore "hfwi" 0 ALL;
    68 BufferLoad: BufferLoad "hfwi" 0 ALL;
    69 BufferStore: BufferStore "hfwi" 0 ALL;
    70 BufferUpdateCounter: BufferUpdateCounter "" 0 ALL;
    71 CheckAccessFullyMapped: CheckAccessFullyMapped "i" 0 ALL;
    72 GetDimensions: GetDimensions "" 0 ALL;
    73 TextureGather: TextureGather "hfwi" 0 ALL;
    74 TextureGatherCmp: TextureGatherCmp "hfwi" 0 ALL;
    75 Texture2dMsGetSamplePosition: Texture2dMsGetSamplePosition "" 0 ALL;
    76 RenderTargetGetSamplePosition: RenderTargetGetSamplePosition "" 0 PIXEL;
    77 RenderTargetGetSampleCount: RenderTargetGetSampleCount "" 0 PIXEL;
    78 AtomicBinOp: AtomicBinOp "li" 0 ALL;
    79 AtomicCompareExchange: AtomicCompareExchange "li" 0 ALL;
    80 Barrier: Barrier "" 0 ALL;
    81 CalculateLod: CalculateLod "f" 0 DERIVATIVES;
    82 Discard: Discard "" 0 PIXEL;
    83 DerivCoarseX: Unary "hf<" 0 DERIVATIVES;
    84 DerivCoarseY: Unary "hf<" 0 DERIVATIVES;
    85 DerivFineX: Unary "hf<" 0 DERIVATIVES;
    86 DerivFineY: Unary "hf<" 0 DERIVATIVES;
    87 EvalSnapped: EvalSnapped "hf" 0 PIXEL;
    88 EvalSampleIndex: EvalSampleIndex "hf" 0 PIXEL;
    89 EvalCentroid: EvalCentroid "hf" 0 PIXEL;
    90 SampleIndex: SampleIndex "i" 0 PIXEL;
    91 Coverage: Coverage "i" 0 PIXEL;
    92 InnerCoverage: InnerCoverage "i" 0 PIXEL;
    93 ThreadId: ThreadId "i" 0 GROUPS;
    94 GroupId: GroupId "i" 0 GROUPS;
    95 ThreadIdInGroup: ThreadIdInGroup "i" 0 GROUPS;
    96 FlattenedThreadIdInGroup: FlattenedThreadIdInGroup "i" 0 GROUPS;
    97 EmitStream: EmitStream "" 0 GEOMETRY;
    98 CutStream: CutStream "" 0 GEOMETRY;
    99 EmitThenCutStream: EmitThenCutStream "" 0 GEOMETRY;
    100 GsInstanceId: GsInstanceId "i" 0 GEOMETRY;
    101 MakeDouble: MakeDouble "d" 0 ALL;
    102 SplitDouble: SplitDouble "d" 0 ALL;
    103 LoadOutputControlPoint: LoadOutputControlPoint "hfwi" 0 TESSELLATION;
    104 LoadPatchConstant: LoadPatchConstant "hfwi" 0 TESSELLATION;
    105 DomainLocation: DomainLocation "f" 0 DOMAIN;
    106 StorePatchConstant: StorePatchConstant "hfwi" 0 HULL;
    107 OutputControlPointId: OutputControlPointId "i" 0 HULL;
    108 PrimitiveId: PrimitiveId "i" 0 PRIMITIVES;
    109 CycleCounterLegacy: CycleCounterLegacy "" 0 ALL;
    110 WaveIsFirstLane: WaveIsFirstLane "" 0 ALL;
    111 WaveGetLaneIndex: WaveGetLaneIndex "" 0 ALL;
    112 WaveGetLaneCount: WaveGetLaneCount "" 0 ALL;
    113 WaveAnyTrue: WaveAnyTrue "" 0 ALL;
    114 WaveAllTrue: WaveAllTrue "" 0 ALL;
    115 WaveActiveAllEqual: WaveActiveAllEqual "hfd18wil<" 0 ALL;
    116 WaveActiveBallot: WaveActiveBallot "" 0 ALL;
    117 WaveReadLaneAt: WaveReadLaneAt "hfd18wil<" 0 ALL;
    118 WaveReadLaneFirst: WaveReadLaneFirst "hfd18wil<" 0 ALL;
    119 WaveActiveOp: WaveActiveOp "hfd18wil<" 0 ALL;
    120 WaveActiveBit: WaveActiveBit "8wil<" 0 ALL;
    121 WavePrefixOp: WavePrefixOp "hfd8wil<" 0 ALL;
    122 QuadReadLaneAt: QuadReadLaneAt "hfd18wil<" 0 DERIVATIVES;
    123 QuadOp: QuadOp "hfd8wil<" 0 DERIVATIVES;
    124 BitcastI16toF16: BitcastI16toF16 "" 0 ALL;
    125 BitcastF16toI16: BitcastF16toI16 "" 0 ALL;
    126 BitcastI32toF32: BitcastI32toF32 "" 0 ALL;
    127 BitcastF32toI32: BitcastF32toI32 "" 0 ALL;
    128 BitcastI64toF64: BitcastI64toF64 "" 0 ALL;
    129 BitcastF64toI64: BitcastF64toI64 "" 0 ALL;
    130 LegacyF32ToF16: LegacyF32ToF16 "" 0 ALL;
    131 LegacyF16ToF32: LegacyF16ToF32 "" 0 ALL;
    132 LegacyDoubleToFloat: LegacyDoubleToFloat "" 0 ALL;
    133 LegacyDoubleToSInt32: LegacyDoubleToSInt32 "" 0 ALL;
    134 LegacyDoubleToUInt32: LegacyDoubleToUInt32 "" 0 ALL;
    135 WaveAllBitCount: WaveAllOp "" 0 ALL;
    136 WavePrefixBitCount: WavePrefixCount "" 0 ALL;
    137 AttributeAtVertex: AttributeAtVertex "hfiw" 1 PIXEL;
    138 ViewId: ViewId "i" 1 GRAPHICS;
    139 RawBufferLoad: RawBufferLoad "hfwidl" 2 ALL;
    140 RawBufferStore: RawBufferStore "hfwidl" 2 ALL;
    141 InstanceId: InstanceId "i" 3 HITS;
    142 InstanceIndex: InstanceIndex "i" 3 HITS;
    143 HitKind: HitKind "i" 3 HITS;
    144 RayFlags: RayFlags "i" 3 RAYS;
    145 DispatchRaysIndex: DispatchRaysIndex "i" 3 RAY_TRACING;
    146 DispatchRaysDimensions: DispatchRaysDimensions "i" 3 RAY_TRACING;
    147 WorldRayOrigin: WorldRayOrigin "f" 3 RAYS;
    148 WorldRayDirection: WorldRayDirection "f" 3 RAYS;
    149 ObjectRayOrigin: ObjectRayOrigin "f" 3 HITS;
    150 ObjectRayDirection: ObjectRayDirection "f" 3 HITS;
    151 ObjectToWorld: ObjectToWorld "f" 3 HITS;
    152 WorldToObject: WorldToObject "f" 3 HITS;
    153 RayTMin: RayTMin "f" 3 RAYS;
    154 RayTCurrent: RayTCurrent "f" 3 RAYS;
    155 IgnoreHit: IgnoreHit "" 3 ANY_HIT;
    156 AcceptHitAndEndSearch: AcceptHitAndEndSearch "" 3 ANY_HIT;
    157 TraceRay: TraceRay "u" 3 TRACERS;
    158 ReportHit: ReportHit "u" 3 INTERSECTION;
    159 CallShader: CallShader "u" 3 CALLERS;
    160 CreateHandleForLib: CreateHandleForLib "u" 3 ALL;
    161 PrimitiveIndex: PrimitiveIndex "i" 3 HITS;
    162 Dot2AddHalf: Dot2AddHalf "f" 4 ALL;
    163 Dot4AddI8Packed: Dot4AddPacked "i" 4 ALL;
    164 Dot4AddU8Packed: Dot4AddPacked "i" 4 ALL;
    165 WaveMatch: WaveMatch "hfd8wil<" 5 ALL;
    166 WaveMultiPrefixOp: WaveMultiPrefixOp "hfd8wil<" 5 ALL;
    167 WaveMultiPrefixBitCount: WaveMultiPrefixBitCount "" 5 ALL;
    168 SetMeshOutputCounts: SetMeshOutputCounts "" 5 MESH;
    169 EmitIndices: EmitIndices "" 5 MESH;
    170 GetMeshPayload: GetMeshPayload "u" 5 MESH;
    171 StoreVertexOutput: StoreVertexOutput "hfwi" 5 MESH;
    172 StorePrimitiveOutput: StorePrimitiveOutput "hfwi" 5 MESH;
    173 DispatchMesh: DispatchMesh "u" 5 AMPLIFICATION;
    174 WriteSamplerFeedback: WriteSamplerFeedback "" 5 FEEDBACK;
    175 WriteSamplerFeedbackBias: WriteSamplerFeedbackBias "" 5 FEEDBACK;
    176 WriteSamplerFeedbackLevel: WriteSamplerFeedbackLevel "" 5 ALL;
    177 WriteSamplerFeedbackGrad: WriteSamplerFeedbackGrad "" 5 ALL;
    178 AllocateRayQuery: AllocateRayQuery "" 5 ALL;
    179 RayQueryTraceRayInline: RayQueryTraceRayInline "" 5 ALL;
    180 RayQueryProceed: RayQueryProceed "1" 5 ALL;
    181 RayQueryAbort: RayQueryAbort "" 5 ALL;
    182 RayQueryCommitNonOpaqueTriangleHit: RayQueryCommitNonOpaqueTriangleHit "" 5 ALL;
    183 RayQueryCommitProceduralPrimitiveHit: RayQueryCommitProceduralPrimitiveHit "" 5 ALL;
    184 RayQueryCommittedStatus: RayQueryStateScalar "i" 5 ALL;
    185 RayQueryCandidateType: RayQueryStateScalar "i" 5 ALL;
    186 RayQueryCandidateObjectToWorld3x4: RayQueryStateMatrix "f" 5 ALL;
    187 RayQueryCandidateWorldToObject3x4: RayQueryStateMatrix "f" 5 ALL;
    188 RayQueryCommittedObjectToWorld3x4: RayQueryStateMatrix "f" 5 ALL;
    189 RayQueryCommittedWorldToObject3x4: RayQueryStateMatrix "f" 5 ALL;
    190 RayQueryCandidateProceduralPrimitiveNonOpaque: RayQueryStateScalar "1" 5 ALL;
    191 RayQueryCandidateTriangleFrontFace: RayQueryStateScalar "1" 5 ALL;
    192 RayQueryCommittedTriangleFrontFace: RayQueryStateScalar "1" 5 ALL;
    193 RayQueryCandidateTriangleBarycentrics: RayQueryStateVector "f" 5 ALL;
    194 RayQueryCommittedTriangleBarycentrics: RayQueryStateVector "f" 5 ALL;
    195 RayQueryRayFlags: RayQueryStateScalar "i" 5 ALL;
    196 RayQueryWorldRayOrigin: RayQueryStateVector "f" 5 ALL;
    197 RayQueryWorldRayDirection: RayQueryStateVector "f" 5 ALL;
    198 RayQueryRayTMin: RayQueryStateScalar "f" 5 ALL;
    199 RayQueryCandidateTriangleRayT: RayQueryStateScalar "f" 5 ALL;
    200 RayQueryCommittedRayT: RayQueryStateScalar "f" 5 ALL;
    201 RayQueryCandidateInstanceIndex: RayQueryStateScalar "i" 5 ALL;
    202 RayQueryCandidateInstanceId: RayQueryStateScalar "i" 5 ALL;
    203 RayQueryCandidateGeometryIndex: RayQueryStateScalar "i" 5 ALL;
    204 RayQueryCandidatePrimitiveIndex: RayQueryStateScalar "i" 5 ALL;
    205 RayQueryCandidateObjectRayOrigin: RayQueryStateVector "f" 5 ALL;
    206 RayQueryCandidateObjectRayDirection: RayQueryStateVector "f" 5 ALL;
    207 RayQueryCommittedInstanceIndex: RayQueryStateScalar "i" 5 ALL;
    208 RayQueryCommittedInstanceId: RayQueryStateScalar "i" 5 ALL;
    209 RayQueryCommittedGeometryIndex: RayQueryStateScalar "i" 5 ALL;
    210 RayQueryCommittedPrimitiveIndex: RayQueryStateScalar "i" 5 ALL;
    211 RayQueryCommittedObjectRayOrigin: RayQueryStateVector "f" 5 ALL;
    212 RayQueryCommittedObjectRayDirection: RayQueryStateVector "f" 5 ALL;
    213 GeometryIndex: GeometryIndex "i" 5 HITS;
    214 RayQueryCandidateInstanceContributionToHitGroupIndex: RayQueryStateScalar "i" 5 ALL;
    215 RayQueryCommittedInstanceContributionToHitGroupIndex: RayQueryStateScalar "i" 5 ALL;
    216 AnnotateHandle: AnnotateHandle "" 6 ALL;
    217 CreateHandleFromBinding: CreateHandleFromBinding "" 6 ALL;
    218 CreateHandleFromHeap: CreateHandleFromHeap "" 6 ALL;
    219 Unpack4x8: Unpack4x8 "iw" 6 ALL;
    220 Pack4x8: Pack4x8 "iw" 6 ALL;
    221 IsHelperLane: IsHelperLane "1" 6 ALL;
    222 QuadVote: QuadVote "1" 7 DERIVATIVES;
    223 TextureGatherRaw: TextureGatherRaw "wil" 7 ALL;
    224 SampleCmpLevel: SampleCmpLevel "hf" 7 ALL;
    225 TextureStoreSample: TextureStoreSample "hfwi" 7 ALL;
    238 AllocateNodeOutputRecords: AllocateNodeOutputRecords "" 8 NODE;
    239 GetNodeRecordPtr: GetNodeRecordPtr "u" 8 NODE;
    240 IncrementOutputCount: IncrementOutputCount "" 8 NODE;
    241 OutputComplete: OutputComplete "" 8 NODE;
    242 GetInputRecordCount: GetInputRecordCount "" 8 NODE;
    243 FinishedCrossGroupSharing: FinishedCrossGroupSharing "" 8 NODE;
    244 BarrierByMemoryType: BarrierByMemoryType "" 8 ALL;
    245 BarrierByMemoryHandle: BarrierByMemoryHandle "" 8 ALL;
    246 BarrierByNodeRecordHandle: BarrierByNodeRecordHandle "" 8 NODE;
    247 CreateNodeOutputHandle: CreateNodeOutputHandle "" 8 NODE;
    248 IndexNodeHandle: IndexNodeHandle "" 8 NODE;
    249 AnnotateNodeHandle: AnnotateNodeHandle "" 8 NODE;
    250 CreateNodeInputRecordHandle: CreateNodeInputRecordHandle "" 8 NODE;
    251 AnnotateNodeRecordHandle: AnnotateNodeRecordHandle "" 8 NODE;
    252 NodeOutputIsValid: NodeOutputIsValid "" 8 NODE;
    253 GetRemainingRecursionLevels: GetRemainingRecursionLevels "" 8 NODE;
    254 SampleCmpGrad: SampleCmpGrad "hf" 8 ALL;
    255 SampleCmpBias: SampleCmpBias "hf" 8 DERIVATIVES;
    256 StartVertexLocation: StartVertexLocation "i" 8 VERTEX;
    257 StartInstanceLocation: StartInstanceLocation "i" 8 VERTEX;
    258 AllocateRayQuery2: AllocateRayQuery2 "" 9 ALL;
    262 HitObjectTraceRay: HitObjectTraceRay "u" 9 TRACERS;
    263 HitObjectFromRayQuery: HitObjectFromRayQuery "" 9 TRACERS;
    264 HitObjectFromRayQueryWithAttrs: HitObjectFromRayQueryWithAttrs "u" 9 TRACERS;
    265 HitObjectMakeMiss: HitObjectMakeMiss "" 9 TRACERS;
    266 HitObjectMakeNop: HitObjectMakeNop "" 9 TRACERS;
    267 HitObjectInvoke: HitObjectInvoke "u" 9 TRACERS;
    268 MaybeReorderThread: MaybeReorderThread "" 9 RAY_GENERATION;
    269 HitObjectIsMiss: HitObjectStateScalar "1" 9 TRACERS;
    270 HitObjectIsHit: HitObjectStateScalar "1" 9 TRACERS;
    271 HitObjectIsNop: HitObjectStateScalar "1" 9 TRACERS;
    272 HitObjectRayFlags: HitObjectStateScalar "i" 9 TRACERS;
    273 HitObjectRayTMin: HitObjectStateScalar "f" 9 TRACERS;
    274 HitObjectRayTCurrent: HitObjectStateScalar "f" 9 TRACERS;
    275 HitObjectWorldRayOrigin: HitObjectStateVector "f" 9 TRACERS;
    276 HitObjectWorldRayDirection: HitObjectStateVector "f" 9 TRACERS;
    277 HitObjectObjectRayOrigin: HitObjectStateVector "f" 9 TRACERS;
    278 HitObjectObjectRayDirection: HitObjectStateVector "f" 9 TRACERS;
    279 HitObjectObjectToWorld3x4: HitObjectStateMatrix "f" 9 TRACERS;
    280 HitObjectWorldToObject3x4: HitObjectStateMatrix "f" 9 TRACERS;
    281 HitObjectGeometryIndex: HitObjectStateScalar "i" 9 TRACERS;
    282 HitObjectInstanceIndex: HitObjectStateScalar "i" 9 TRACERS;
    283 HitObjectInstanceId: HitObjectStateScalar "i" 9 TRACERS;
    284 HitObjectPrimitiveIndex: HitObjectStateScalar "i" 9 TRACERS;
    285 HitObjectHitKind: HitObjectStateScalar "i" 9 TRACERS;
    286 HitObjectShaderTableIndex: HitObjectStateScalar "i" 9 TRACERS;
    287 HitObjectSetShaderTableIndex: HitObjectSetShaderTableIndex "" 9 TRACERS;
    288 HitObjectLoadLocalRootTableConstant: HitObjectLoadLocalRootTableConstant "" 9 TRACERS;
    289 HitObjectAttributes: HitObjectAttributes "u" 9 TRACERS;
    303 RawBufferVectorLoad: RawBufferVectorLoad "hfwidl<" 9 ALL;
    304 RawBufferVectorStore: RawBufferVectorStore "hfwidl<" 9 ALL;
    309 VectorReduceAnd: VectorReduce "18wil<" 9 ALL;
    310 VectorReduceOr: VectorReduce "18wil<" 9 ALL;
    311 FDot: Dot "hf<" 9 ALL;
}
