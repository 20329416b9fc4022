//! The methods of the built-in objects.

use super::pattern::*;

const UV: Pattern = of(Float, Form::Coordinates);
const TEXEL: Pattern = of(Int, Form::Coordinates);
const GRADIENT: Pattern = of(Float, Form::Dimensions);
const OFFSET: Pattern = of(Int, Form::Offset);
const STATUS: Pattern = out(UINT);
const FOUR_TEXELS: Pattern = Pattern::Number(Element::Texel, Form::Lanes(4));

super::table! {
/// A method of a built-in object. In the sampling methods, a `FLOAT` before `STATUS` is the lowest level to use.
Method {
    // Every argument is an output, but for a level in front. Their number depends on the object.
    GetDimensions "GetDimensions" on SIZED { Plain (out(UINT)) -> Void }
        "The size of a resource, then its levels, samples or stride."
    GetSamplePosition "GetSamplePosition" on ANY_MULTISAMPLED { Plain (INT) -> lanes(Float, 2) }
        "Where a sample lies in its texel."
    LoadLevel "Load" on LOADABLE { Plain (of(Int, Form::CoordinatesAndLevel); OFFSET, STATUS) -> Item }
        "A texel, by its coordinates and level."
    LoadSample "Load" on MULTISAMPLED { Plain (TEXEL, INT; OFFSET, STATUS) -> Item } "One sample of a texel."
    LoadWritableSample "Load" on RW_MULTISAMPLED { Plain (TEXEL, INT; STATUS) -> Item } "One sample of a texel."
    LoadTexel "Load" on UNSAMPLED { Plain (TEXEL; STATUS) -> Item } "A texel, by its coordinates."
    LoadStructured "Load" on ANY_STRUCTURED { Plain (INT; STATUS) -> Item } "An element, by its index."
    LoadRaw "Load" on ANY_RAW { Plain (UINT; STATUS) -> Data } "A word, or any other type, at a byte offset."
    Load2 "Load2" on ANY_RAW { Plain (UINT; STATUS) -> lanes(Uint, 2) } "Two words at a byte offset."
    Load3 "Load3" on ANY_RAW { Plain (UINT; STATUS) -> lanes(Uint, 3) } "Three words at a byte offset."
    Load4 "Load4" on ANY_RAW { Plain (UINT; STATUS) -> lanes(Uint, 4) } "Four words at a byte offset."
    Store "Store" on RW_RAW { Plain (UINT, Data) -> Void } "Writes any type at a byte offset."
    Store2 "Store2" on RW_RAW { Plain (UINT, lanes(Uint, 2)) -> Void } "Writes two words at a byte offset."
    Store3 "Store3" on RW_RAW { Plain (UINT, lanes(Uint, 3)) -> Void } "Writes three words at a byte offset."
    Store4 "Store4" on RW_RAW { Plain (UINT, lanes(Uint, 4)) -> Void } "Writes four words at a byte offset."
    SubpassLoad "SubpassLoad" on SUBPASS { Plain () -> Item } "The input attachment's value at this pixel."
    SubpassLoadSample "SubpassLoad" on SUBPASS_MULTISAMPLED { Plain (INT) -> Item }
        "One sample of the input attachment at this pixel."

    Sample "Sample" on SAMPLED { Plain (Sampler, UV; OFFSET, FLOAT, STATUS) -> Item } "A filtered value."
    SampleCmp "SampleCmp" on COMPARABLE { Plain (ComparisonSampler, UV, FLOAT; OFFSET, FLOAT, STATUS) -> FLOAT }
        "A filtered comparison."
    SampleBias "SampleBias" on SAMPLED { Plain (Sampler, UV, FLOAT; OFFSET, FLOAT, STATUS) -> Item }
        "A filtered value, with a bias on the level."
    SampleCmpBias "SampleCmpBias" on COMPARABLE {
        Plain (ComparisonSampler, UV, FLOAT, FLOAT; OFFSET, FLOAT, STATUS) -> FLOAT
    } "A filtered comparison, with a bias on the level."
    SampleLevel "SampleLevel" on SAMPLED { Plain (Sampler, UV, FLOAT; OFFSET, STATUS) -> Item }
        "A filtered value, at a given level."
    SampleCmpLevel "SampleCmpLevel" on COMPARABLE {
        Plain (ComparisonSampler, UV, FLOAT, FLOAT; OFFSET, STATUS) -> FLOAT
    } "A filtered comparison, at a given level."
    SampleGrad "SampleGrad" on SAMPLED { Plain (Sampler, UV, GRADIENT, GRADIENT; OFFSET, FLOAT, STATUS) -> Item }
        "A filtered value, with given derivatives."
    SampleCmpGrad "SampleCmpGrad" on COMPARABLE {
        Plain (ComparisonSampler, UV, FLOAT, GRADIENT, GRADIENT; OFFSET, FLOAT, STATUS) -> FLOAT
    } "A filtered comparison, with given derivatives."
    SampleCmpLevelZero "SampleCmpLevelZero" on COMPARABLE {
        Plain (ComparisonSampler, UV, FLOAT; OFFSET, STATUS) -> FLOAT
    } "A filtered comparison, at the first level."
    CalculateLevelOfDetail "CalculateLevelOfDetail" on SAMPLED { Plain (AnySampler, GRADIENT) -> FLOAT }
        "The level that sampling would use."
    CalculateLevelOfDetailUnclamped "CalculateLevelOfDetailUnclamped" on SAMPLED {
        Plain (AnySampler, GRADIENT) -> FLOAT
    } "The level that sampling would use, before clamping."
    Gather "Gather" on GATHERABLE { Plain (Sampler, UV; OFFSET, STATUS) -> FOUR_TEXELS }
        "The first channel of four texels."
    GatherRed "GatherRed" on GATHERABLE {
        Plain (Sampler, UV; OFFSET, STATUS) -> FOUR_TEXELS,
        Plain (Sampler, UV, OFFSET, OFFSET, OFFSET, OFFSET; STATUS) -> FOUR_TEXELS
    } "The red channel of four texels."
    GatherGreen "GatherGreen" on GATHERABLE {
        Plain (Sampler, UV; OFFSET, STATUS) -> FOUR_TEXELS,
        Plain (Sampler, UV, OFFSET, OFFSET, OFFSET, OFFSET; STATUS) -> FOUR_TEXELS
    } "The green channel of four texels."
    GatherBlue "GatherBlue" on GATHERABLE {
        Plain (Sampler, UV; OFFSET, STATUS) -> FOUR_TEXELS,
        Plain (Sampler, UV, OFFSET, OFFSET, OFFSET, OFFSET; STATUS) -> FOUR_TEXELS
    } "The blue channel of four texels."
    GatherAlpha "GatherAlpha" on GATHERABLE {
        Plain (Sampler, UV; OFFSET, STATUS) -> FOUR_TEXELS,
        Plain (Sampler, UV, OFFSET, OFFSET, OFFSET, OFFSET; STATUS) -> FOUR_TEXELS
    } "The alpha channel of four texels."
    GatherCmp "GatherCmp" on GATHERABLE { Plain (ComparisonSampler, UV, FLOAT; OFFSET, STATUS) -> FOUR_TEXELS }
        "The first channel of four texels, compared."
    GatherCmpRed "GatherCmpRed" on GATHERABLE {
        Plain (ComparisonSampler, UV, FLOAT; OFFSET, STATUS) -> FOUR_TEXELS,
        Plain (ComparisonSampler, UV, FLOAT, OFFSET, OFFSET, OFFSET, OFFSET; STATUS) -> FOUR_TEXELS
    } "The red channel of four texels, compared."
    GatherCmpGreen "GatherCmpGreen" on GATHERABLE {
        Plain (ComparisonSampler, UV, FLOAT; OFFSET, STATUS) -> FOUR_TEXELS,
        Plain (ComparisonSampler, UV, FLOAT, OFFSET, OFFSET, OFFSET, OFFSET; STATUS) -> FOUR_TEXELS
    } "The green channel of four texels, compared."
    GatherCmpBlue "GatherCmpBlue" on GATHERABLE {
        Plain (ComparisonSampler, UV, FLOAT; OFFSET, STATUS) -> FOUR_TEXELS,
        Plain (ComparisonSampler, UV, FLOAT, OFFSET, OFFSET, OFFSET, OFFSET; STATUS) -> FOUR_TEXELS
    } "The blue channel of four texels, compared."
    GatherCmpAlpha "GatherCmpAlpha" on GATHERABLE {
        Plain (ComparisonSampler, UV, FLOAT; OFFSET, STATUS) -> FOUR_TEXELS,
        Plain (ComparisonSampler, UV, FLOAT, OFFSET, OFFSET, OFFSET, OFFSET; STATUS) -> FOUR_TEXELS
    } "The alpha channel of four texels, compared."
    GatherRaw "GatherRaw" on TEXTURE_2D { Plain (Sampler, UV; OFFSET, STATUS) -> FOUR_TEXELS }
        "The bits of four texels."
    WriteSamplerFeedback "WriteSamplerFeedback" on FEEDBACK { Plain (PairedTexture, Sampler, UV; FLOAT) -> Void }
        "Records what sampling would read."
    WriteSamplerFeedbackBias "WriteSamplerFeedbackBias" on FEEDBACK {
        Plain (PairedTexture, Sampler, UV, FLOAT; FLOAT) -> Void
    } "Records what sampling with a bias would read."
    WriteSamplerFeedbackLevel "WriteSamplerFeedbackLevel" on FEEDBACK {
        Plain (PairedTexture, Sampler, UV, FLOAT) -> Void
    } "Records what sampling at a level would read."
    WriteSamplerFeedbackGrad "WriteSamplerFeedbackGrad" on FEEDBACK {
        Plain (PairedTexture, Sampler, UV, GRADIENT, GRADIENT; FLOAT) -> Void
    } "Records what sampling with given derivatives would read."

    InterlockedAdd "InterlockedAdd" on RW_RAW { Plain (UINT, UINT; out(UINT)) -> Void } "Atomically adds, in a word."
    InterlockedAnd "InterlockedAnd" on RW_RAW { Plain (UINT, UINT; out(UINT)) -> Void } "Atomically ands, in a word."
    InterlockedOr "InterlockedOr" on RW_RAW { Plain (UINT, UINT; out(UINT)) -> Void } "Atomically ors, in a word."
    InterlockedXor "InterlockedXor" on RW_RAW { Plain (UINT, UINT; out(UINT)) -> Void } "Atomically xors, in a word."
    InterlockedMin "InterlockedMin" on RW_RAW { Integer32 (UINT, T1; out(T1)) -> Void }
        "Atomically keeps the smaller value, in a word."
    InterlockedMax "InterlockedMax" on RW_RAW { Integer32 (UINT, T1; out(T1)) -> Void }
        "Atomically keeps the larger value, in a word."
    InterlockedExchange "InterlockedExchange" on RW_RAW { Plain (UINT, UINT, out(UINT)) -> Void }
        "Atomically swaps in a word."
    InterlockedCompareStore "InterlockedCompareStore" on RW_RAW { Plain (UINT, UINT, UINT) -> Void }
        "Atomically stores a word, if the old value is as given."
    InterlockedCompareExchange "InterlockedCompareExchange" on RW_RAW { Plain (UINT, UINT, UINT, out(UINT)) -> Void }
        "Atomically swaps a word, if the old value is as given."
    InterlockedAdd64 "InterlockedAdd64" on RW_RAW { Plain (UINT, one(Uint64); out(one(Uint64))) -> Void }
        "Atomically adds, in 64 bits."
    InterlockedAnd64 "InterlockedAnd64" on RW_RAW { Plain (UINT, one(Uint64); out(one(Uint64))) -> Void }
        "Atomically ands, in 64 bits."
    InterlockedOr64 "InterlockedOr64" on RW_RAW { Plain (UINT, one(Uint64); out(one(Uint64))) -> Void }
        "Atomically ors, in 64 bits."
    InterlockedXor64 "InterlockedXor64" on RW_RAW { Plain (UINT, one(Uint64); out(one(Uint64))) -> Void }
        "Atomically xors, in 64 bits."
    InterlockedMin64 "InterlockedMin64" on RW_RAW { Integer64 (UINT, T1; out(T1)) -> Void }
        "Atomically keeps the smaller value, in 64 bits."
    InterlockedMax64 "InterlockedMax64" on RW_RAW { Integer64 (UINT, T1; out(T1)) -> Void }
        "Atomically keeps the larger value, in 64 bits."
    InterlockedExchange64 "InterlockedExchange64" on RW_RAW { Plain (UINT, one(Uint64), out(one(Uint64))) -> Void }
        "Atomically swaps in 64 bits."
    InterlockedCompareStore64 "InterlockedCompareStore64" on RW_RAW { Plain (UINT, one(Uint64), one(Uint64)) -> Void }
        "Atomically stores 64 bits, if the old value is as given."
    InterlockedCompareExchange64 "InterlockedCompareExchange64" on RW_RAW {
        Plain (UINT, one(Uint64), one(Uint64), out(one(Uint64))) -> Void
    } "Atomically swaps 64 bits, if the old value is as given."
    InterlockedExchangeFloat "InterlockedExchangeFloat" on RW_RAW { Plain (UINT, FLOAT, out(FLOAT)) -> Void }
        "Atomically swaps in a float."
    InterlockedCompareStoreFloatBitwise "InterlockedCompareStoreFloatBitwise" on RW_RAW {
        Plain (UINT, FLOAT, FLOAT) -> Void
    } "Atomically stores a float, if the old bits are as given."
    InterlockedCompareExchangeFloatBitwise "InterlockedCompareExchangeFloatBitwise" on RW_RAW {
        Plain (UINT, FLOAT, FLOAT, out(FLOAT)) -> Void
    } "Atomically swaps a float, if the old bits are as given."
    IncrementCounter "IncrementCounter" on RW_STRUCTURED { Plain () -> UINT }
        "Adds one to the counter, and gives its old value."
    DecrementCounter "DecrementCounter" on RW_STRUCTURED { Plain () -> UINT }
        "Takes one from the counter, and gives its new value."
    Consume "Consume" on CONSUME { Plain () -> Item } "Takes the last element."
    Append "Append" on APPEND { Plain (Item) -> Void } "Adds an element at the end."
    AppendVertex "Append" on STREAM { Plain (Item) -> Void } "Emits a vertex."
    RestartStrip "RestartStrip" on STREAM { Plain () -> Void } "Ends the strip, and starts another."

    TraceRayInline "TraceRayInline" on QUERY { Plain (Scene, UINT, UINT, Ray) -> Void } "Starts a traversal."
    Proceed "Proceed" on QUERY { Plain () -> BOOL } "Goes on to the next candidate, and tells whether there is one."
    Abort "Abort" on QUERY { Plain () -> Void } "Ends the traversal."
    CommitNonOpaqueTriangleHit "CommitNonOpaqueTriangleHit" on QUERY { Plain () -> Void }
        "Accepts the candidate triangle."
    CommitProceduralPrimitiveHit "CommitProceduralPrimitiveHit" on QUERY { Plain (FLOAT) -> Void }
        "Accepts a hit on the candidate box."
    RayFlags "RayFlags" on QUERY { Plain () -> UINT } "The ray's flags."
    WorldRayOrigin "WorldRayOrigin" on QUERY { Plain () -> lanes(Float, 3) } "The ray's origin in the world."
    WorldRayDirection "WorldRayDirection" on QUERY { Plain () -> lanes(Float, 3) } "The ray's direction in the world."
    RayTMin "RayTMin" on QUERY { Plain () -> FLOAT } "Where the ray starts."
    CandidateType "CandidateType" on QUERY { Plain () -> UINT } "Whether the candidate is a triangle or a box."
    CommittedStatus "CommittedStatus" on QUERY { Plain () -> UINT } "What has been hit, if anything."
    CandidateProceduralPrimitiveNonOpaque "CandidateProceduralPrimitiveNonOpaque" on QUERY { Plain () -> BOOL }
        "Whether the candidate box is not opaque."
    CandidateTriangleRayT "CandidateTriangleRayT" on QUERY { Plain () -> FLOAT } "The distance to the candidate."
    CommittedRayT "CommittedRayT" on QUERY { Plain () -> FLOAT } "The distance to the committed hit."
    CandidateObjectRayOrigin "CandidateObjectRayOrigin" on QUERY { Plain () -> lanes(Float, 3) }
        "The ray's origin in the space of the candidate."
    CandidateObjectRayDirection "CandidateObjectRayDirection" on QUERY { Plain () -> lanes(Float, 3) }
        "The ray's direction in the space of the candidate."
    CandidateInstanceIndex "CandidateInstanceIndex" on QUERY { Plain () -> UINT }
        "The position of the candidate's instance."
    CandidateInstanceID "CandidateInstanceID" on QUERY { Plain () -> UINT } "The user's id of the candidate's instance."
    CandidateGeometryIndex "CandidateGeometryIndex" on QUERY { Plain () -> UINT }
        "The position of the candidate's geometry."
    CandidatePrimitiveIndex "CandidatePrimitiveIndex" on QUERY { Plain () -> UINT }
        "The position of the candidate's primitive."
    CandidateObjectToWorld3x4 "CandidateObjectToWorld3x4" on QUERY { Plain () -> of(Float, Form::Grid(3, 4)) }
        "The candidate's transform."
    CandidateObjectToWorld4x3 "CandidateObjectToWorld4x3" on QUERY { Plain () -> of(Float, Form::Grid(4, 3)) }
        "The candidate's transform, transposed."
    CandidateWorldToObject3x4 "CandidateWorldToObject3x4" on QUERY { Plain () -> of(Float, Form::Grid(3, 4)) }
        "The candidate's inverse transform."
    CandidateWorldToObject4x3 "CandidateWorldToObject4x3" on QUERY { Plain () -> of(Float, Form::Grid(4, 3)) }
        "The candidate's inverse transform, transposed."
    CandidateInstanceContributionToHitGroupIndex "CandidateInstanceContributionToHitGroupIndex" on QUERY {
        Plain () -> UINT
    } "The hit group offset of the candidate's instance."
    CandidateTriangleBarycentrics "CandidateTriangleBarycentrics" on QUERY { Plain () -> lanes(Float, 2) }
        "Where the candidate lies in its triangle."
    CandidateTriangleFrontFace "CandidateTriangleFrontFace" on QUERY { Plain () -> BOOL }
        "Whether the candidate is on a front face."
    CommittedObjectRayOrigin "CommittedObjectRayOrigin" on QUERY { Plain () -> lanes(Float, 3) }
        "The ray's origin in the space of the committed hit."
    CommittedObjectRayDirection "CommittedObjectRayDirection" on QUERY { Plain () -> lanes(Float, 3) }
        "The ray's direction in the space of the committed hit."
    CommittedInstanceIndex "CommittedInstanceIndex" on QUERY { Plain () -> UINT }
        "The position of the committed hit's instance."
    CommittedInstanceID "CommittedInstanceID" on QUERY { Plain () -> UINT }
        "The user's id of the committed hit's instance."
    CommittedGeometryIndex "CommittedGeometryIndex" on QUERY { Plain () -> UINT }
        "The position of the committed hit's geometry."
    CommittedPrimitiveIndex "CommittedPrimitiveIndex" on QUERY { Plain () -> UINT }
        "The position of the committed hit's primitive."
    CommittedObjectToWorld3x4 "CommittedObjectToWorld3x4" on QUERY { Plain () -> of(Float, Form::Grid(3, 4)) }
        "The committed hit's transform."
    CommittedObjectToWorld4x3 "CommittedObjectToWorld4x3" on QUERY { Plain () -> of(Float, Form::Grid(4, 3)) }
        "The committed hit's transform, transposed."
    CommittedWorldToObject3x4 "CommittedWorldToObject3x4" on QUERY { Plain () -> of(Float, Form::Grid(3, 4)) }
        "The committed hit's inverse transform."
    CommittedWorldToObject4x3 "CommittedWorldToObject4x3" on QUERY { Plain () -> of(Float, Form::Grid(4, 3)) }
        "The committed hit's inverse transform, transposed."
    CommittedInstanceContributionToHitGroupIndex "CommittedInstanceContributionToHitGroupIndex" on QUERY {
        Plain () -> UINT
    } "The hit group offset of the committed hit's instance."
    CommittedTriangleBarycentrics "CommittedTriangleBarycentrics" on QUERY { Plain () -> lanes(Float, 2) }
        "Where the committed hit lies in its triangle."
    CommittedTriangleFrontFace "CommittedTriangleFrontFace" on QUERY { Plain () -> BOOL }
        "Whether the committed hit is on a front face."

    IsMiss "IsMiss" on HIT { Plain () -> BOOL } "Whether the ray met nothing."
    IsHit "IsHit" on HIT { Plain () -> BOOL } "Whether the ray met something."
    IsNop "IsNop" on HIT { Plain () -> BOOL } "Whether this is neither a hit nor a miss."
    GetRayFlags "GetRayFlags" on HIT { Plain () -> UINT } "The ray's flags."
    GetRayTMin "GetRayTMin" on HIT { Plain () -> FLOAT } "Where the ray starts."
    GetRayTCurrent "GetRayTCurrent" on HIT { Plain () -> FLOAT } "Where the ray ends."
    GetWorldRayOrigin "GetWorldRayOrigin" on HIT { Plain () -> lanes(Float, 3) } "The ray's origin in the world."
    GetWorldRayDirection "GetWorldRayDirection" on HIT { Plain () -> lanes(Float, 3) }
        "The ray's direction in the world."
    GetObjectRayOrigin "GetObjectRayOrigin" on HIT { Plain () -> lanes(Float, 3) }
        "The ray's origin in the space of the hit."
    GetObjectRayDirection "GetObjectRayDirection" on HIT { Plain () -> lanes(Float, 3) }
        "The ray's direction in the space of the hit."
    GetObjectToWorld3x4 "GetObjectToWorld3x4" on HIT { Plain () -> of(Float, Form::Grid(3, 4)) } "The hit's transform."
    GetObjectToWorld4x3 "GetObjectToWorld4x3" on HIT { Plain () -> of(Float, Form::Grid(4, 3)) }
        "The hit's transform, transposed."
    GetWorldToObject3x4 "GetWorldToObject3x4" on HIT { Plain () -> of(Float, Form::Grid(3, 4)) }
        "The hit's inverse transform."
    GetWorldToObject4x3 "GetWorldToObject4x3" on HIT { Plain () -> of(Float, Form::Grid(4, 3)) }
        "The hit's inverse transform, transposed."
    GetGeometryIndex "GetGeometryIndex" on HIT { Plain () -> UINT } "The position of the hit's geometry."
    GetInstanceIndex "GetInstanceIndex" on HIT { Plain () -> UINT } "The position of the hit's instance."
    GetInstanceID "GetInstanceID" on HIT { Plain () -> UINT } "The user's id of the hit's instance."
    GetPrimitiveIndex "GetPrimitiveIndex" on HIT { Plain () -> UINT } "The position of the hit's primitive."
    GetHitKind "GetHitKind" on HIT { Plain () -> UINT } "The kind that the hit was reported with."
    GetShaderTableIndex "GetShaderTableIndex" on HIT { Plain () -> UINT } "Which record of the shader table it uses."
    SetShaderTableIndex "SetShaderTableIndex" on HIT { Plain (UINT) -> Void } "Picks a record of the shader table."
    LoadLocalRootTableConstant "LoadLocalRootTableConstant" on HIT { Plain (UINT) -> UINT }
        "A word of that record, at a byte offset."
    GetAttributes "GetAttributes" on HIT { Plain (RecordOut) -> Void } "The hit's attributes."

    Count "Count" on COUNTED_INPUT { Plain () -> UINT } "The number of records."
    FinishedCrossGroupSharing "FinishedCrossGroupSharing" on SHARED_INPUT { Plain () -> BOOL }
        "Ends the use of the record, and tells whether this group was the last."
    IsValid "IsValid" on ANY_NODE_OUTPUT { Plain () -> BOOL } "Whether the graph has this node."
    // These two give the records, whose type no pattern says.
    GetThreadNodeOutputRecords "GetThreadNodeOutputRecords" on NODE_OUTPUT { Plain (UINT) -> Void }
        "New records for this thread."
    GetGroupNodeOutputRecords "GetGroupNodeOutputRecords" on NODE_OUTPUT { Plain (UINT) -> Void }
        "New records for the group."
    ThreadIncrementOutputCount "ThreadIncrementOutputCount" on EMPTY_NODE_OUTPUT { Plain (UINT) -> Void }
        "Sends empty records, for this thread."
    GroupIncrementOutputCount "GroupIncrementOutputCount" on EMPTY_NODE_OUTPUT { Plain (UINT) -> Void }
        "Sends empty records, for the group."
    OutputComplete "OutputComplete" on OUTPUT_RECORDS { Plain () -> Void } "Sends the records."
}}
