//! The intrinsic functions.

use super::pattern::*;

super::table! {
/// An intrinsic function.
Function {
    Abs "abs" { Numeric (T) -> T } "The absolute value."
    Sign "sign" { Numeric (T) -> each(Int) } "-1, 0 or 1."
    Min "min" { Numeric (T, T) -> T } "The smaller of two values."
    Max "max" { Numeric (T, T) -> T } "The larger of two values."
    Clamp "clamp" { Numeric (T, T, T) -> T } "A value, kept between a low and a high bound."
    Saturate "saturate" { AnyFloat (T) -> T } "A value, kept between 0 and 1."
    Mad "mad" { Numeric (T, T, T) -> T } "`a * b + c`."
    Fma "fma" { ExactDouble (T, T, T) -> T } "`a * b + c`, rounded once."
    Rcp "rcp" { AnyFloat (T) -> T } "`1 / x`."
    Floor "floor" { FloatLike (T) -> T } "Rounds down."
    Ceil "ceil" { FloatLike (T) -> T } "Rounds up."
    Trunc "trunc" { FloatLike (T) -> T } "Rounds toward zero."
    Round "round" { FloatLike (T) -> T } "Rounds to the nearest integer, and ties to even."
    Frac "frac" { FloatLike (T) -> T } "`x - floor(x)`."
    Sqrt "sqrt" { FloatLike (T) -> T } "The square root."
    Rsqrt "rsqrt" { FloatLike (T) -> T } "`1 / sqrt(x)`."
    Exp "exp" { FloatLike (T) -> T } "e to the power of x."
    Exp2 "exp2" { FloatLike (T) -> T } "2 to the power of x."
    Log "log" { FloatLike (T) -> T } "The natural logarithm."
    Log2 "log2" { FloatLike (T) -> T } "The logarithm to base 2."
    Log10 "log10" { FloatLike (T) -> T } "The logarithm to base 10."
    Sin "sin" { FloatLike (T) -> T } "The sine."
    Cos "cos" { FloatLike (T) -> T } "The cosine."
    Tan "tan" { FloatLike (T) -> T } "The tangent."
    Asin "asin" { FloatLike (T) -> T } "The inverse sine."
    Acos "acos" { FloatLike (T) -> T } "The inverse cosine."
    Atan "atan" { FloatLike (T) -> T } "The inverse tangent."
    Sinh "sinh" { FloatLike (T) -> T } "The hyperbolic sine."
    Cosh "cosh" { FloatLike (T) -> T } "The hyperbolic cosine."
    Tanh "tanh" { FloatLike (T) -> T } "The hyperbolic tangent."
    Degrees "degrees" { FloatLike (T) -> T } "From radians to degrees."
    Radians "radians" { FloatLike (T) -> T } "From degrees to radians."
    Atan2 "atan2" { FloatLike (T, T) -> T } "The angle of the point (x, y), given y first."
    Pow "pow" { FloatLike (T, T) -> T } "x to the power of y."
    Fmod "fmod" { FloatLike (T, T) -> T } "The remainder of x / y, with the sign of x."
    Ldexp "ldexp" { FloatLike (T, T) -> T } "`x * exp2(e)`."
    Step "step" { FloatLike (T, T) -> T } "1 where x reaches the edge, and 0 below it."
    Lerp "lerp" { FloatLike (T, T, T) -> T } "`a + t * (b - a)`."
    Smoothstep "smoothstep" { FloatLike (T, T, T) -> T }
        "A smooth rise from 0 to 1 as x goes from the low edge to the high."
    Sincos "sincos" { FloatLike (T, out(T), out(T)) -> Void } "The sine and the cosine."
    Modf "modf" { FloatLike (T, out(T)) -> T } "The fractional part, and the whole part as an output."
    Frexp "frexp" { Plain (each(Float), out(each(Float))) -> each(Float) }
        "The mantissa, and the exponent as an output."
    Isnan "isnan" { FloatLike (T) -> each(Bool) } "Whether a value is not a number."
    Isinf "isinf" { FloatLike (T) -> each(Bool) } "Whether a value is infinite."
    Isfinite "isfinite" { FloatLike (T) -> each(Bool) } "Whether a value is a finite number."
    Isnormal "isnormal" { FloatLike (T) -> each(Bool) } "Whether a value is finite, and neither zero nor denormal."

    All "all" { Anything (T) -> BOOL } "Whether no component is zero."
    Any "any" { Anything (T) -> BOOL } "Whether some component is not zero."
    And "and" { Plain (each(Bool), each(Bool)) -> each(Bool) } "`&&` on each component, evaluating both operands."
    Or "or" { Plain (each(Bool), each(Bool)) -> each(Bool) } "`||` on each component, evaluating both operands."
    Select "select" {
        Anything (each(Bool), T, T) -> T,
        Plain (BOOL, Sampler, Sampler) -> Sampler,
        Plain (BOOL, ComparisonSampler, ComparisonSampler) -> ComparisonSampler
    } "`?:` on each component, evaluating both choices."
    Dot "dot" { Numeric (TN, TN) -> T1 } "The dot product."
    Cross "cross" { FloatLike (T3, T3) -> T3 } "The cross product."
    Length "length" { FloatLike (TN) -> T1 } "A vector's length."
    Distance "distance" { FloatLike (TN, TN) -> T1 } "The distance between two points."
    Normalize "normalize" { FloatLike (TN) -> TN } "A vector, scaled to length 1."
    Reflect "reflect" { FloatLike (TN, TN) -> TN } "An incident vector, mirrored in a surface normal."
    Refract "refract" { FloatLike (TN, TN, T1) -> TN } "An incident vector, bent at a surface by a ratio of indices."
    Faceforward "faceforward" { FloatLike (TN, TN, TN) -> TN } "`n` if `dot(i, ng) < 0`, and otherwise `-n`."
    Dst "dst" { Numeric (T4, T4) -> T4 } "`(1, a.y * b.y, a.z, b.w)`."
    Lit "lit" { FloatLike (T1, T1, T1) -> T4 } "Ambient, diffuse and specular factors from n.l, n.h and an exponent."
    // The shapes of `mul` depend on each other in a way that no pattern says. They arrive made to fit.
    Mul "mul" { Numeric (T, T) -> T } "The product of scalars, vectors or matrices."
    Transpose "transpose" { Anything (T) -> Pattern::Number(Element::T, Form::Transposed) }
        "A matrix with its rows as columns."
    Determinant "determinant" { FloatLike (Pattern::Number(Element::T, Form::Square)) -> T1 }
        "The determinant of a square matrix."

    Asfloat "asfloat" { ExactBits32 (T) -> each(Float) } "The same bits as a `float`."
    Asint "asint" { ExactBits32 (T) -> each(Int) } "The same bits as an `int`."
    Asuint "asuint" { ExactBits32 (T) -> each(Uint) } "The same bits as a `uint`."
    SplitDouble "asuint" { Plain (each(Double), out(each(Uint)), out(each(Uint))) -> Void }
        "The low and high words of a `double`."
    Asdouble "asdouble" { Plain (each(Uint), each(Uint)) -> each(Double) } "A `double` from its low and high words."
    Asfloat16 "asfloat16" { ExactBits16 (T) -> each(Float16) } "The same bits as a `float16_t`."
    Asint16 "asint16" { ExactBits16 (T) -> each(Int16) } "The same bits as an `int16_t`."
    Asuint16 "asuint16" { ExactBits16 (T) -> each(Uint16) } "The same bits as a `uint16_t`."
    F16tof32 "f16tof32" { Plain (each(Uint)) -> each(Float) } "The half in the low 16 bits, as a `float`."
    F32tof16 "f32tof16" { Plain (each(Float)) -> each(Uint) } "A `float` as a half, in the low 16 bits."
    Countbits "countbits" { Integer (T) -> each(Uint) } "The number of set bits."
    Firstbithigh "firstbithigh" { Integer (T) -> each(Uint) }
        "The position of the highest bit that differs from the sign."
    Firstbitlow "firstbitlow" { Integer (T) -> each(Uint) } "The position of the lowest set bit."
    Reversebits "reversebits" { Integer (T) -> T } "The bits in the opposite order."
    Msad4 "msad4" { Plain (UINT, lanes(Uint, 2), lanes(Uint, 4)) -> lanes(Uint, 4) }
        "Masked sums of absolute byte differences, at four alignments."
    AddUint64 "AddUint64" { Plain (of(Uint, Form::Vector), of(Uint, Form::Vector)) -> of(Uint, Form::Vector) }
        "Adds 64-bit numbers that are held as pairs of words."
    ColorToBytes "D3DCOLORtoUBYTE4" { Plain (lanes(Float, 4)) -> lanes(Int, 4) }
        "A colour as four bytes, with red and blue swapped."
    Dot4addU8packed "dot4add_u8packed" { Plain (UINT, UINT, UINT) -> UINT }
        "Adds the dot product of two sets of four unsigned bytes."
    Dot4addI8packed "dot4add_i8packed" { Plain (UINT, UINT, INT) -> INT }
        "Adds the dot product of two sets of four signed bytes."
    Dot2add "dot2add" { Plain (lanes(Float16, 2), lanes(Float16, 2), FLOAT) -> FLOAT }
        "Adds the dot product of two pairs of halves."
    UnpackS8s16 "unpack_s8s16" { Plain (one(PackedInt8)) -> lanes(Int16, 4) } "Four signed bytes, widened to 16 bits."
    UnpackU8u16 "unpack_u8u16" { Plain (one(PackedUint8)) -> lanes(Uint16, 4) }
        "Four unsigned bytes, widened to 16 bits."
    UnpackS8s32 "unpack_s8s32" { Plain (one(PackedInt8)) -> lanes(Int, 4) } "Four signed bytes, widened to 32 bits."
    UnpackU8u32 "unpack_u8u32" { Plain (one(PackedUint8)) -> lanes(Uint, 4) } "Four unsigned bytes, widened to 32 bits."
    PackS8 "pack_s8" { Integer16Or32 (T4) -> one(PackedInt8) } "The low byte of each of four integers."
    PackClampS8 "pack_clamp_s8" { ExactSigned16Or32 (T4) -> one(PackedInt8) } "Four integers, clamped to signed bytes."
    PackU8 "pack_u8" { Integer16Or32 (T4) -> one(PackedUint8) } "The low byte of each of four integers."
    PackClampU8 "pack_clamp_u8" { ExactSigned16Or32 (T4) -> one(PackedUint8) }
        "Four integers, clamped to unsigned bytes."

    Ddx "ddx" { FloatLike (T) -> T } "The rate of change along the screen's x."
    DdxCoarse "ddx_coarse" { FloatLike (T) -> T } "`ddx`, once for each quad."
    DdxFine "ddx_fine" { FloatLike (T) -> T } "`ddx`, for each pair of pixels."
    Ddy "ddy" { FloatLike (T) -> T } "The rate of change along the screen's y."
    DdyCoarse "ddy_coarse" { FloatLike (T) -> T } "`ddy`, once for each quad."
    DdyFine "ddy_fine" { FloatLike (T) -> T } "`ddy`, for each pair of pixels."
    Fwidth "fwidth" { FloatLike (T) -> T } "`abs(ddx(x)) + abs(ddy(x))`."
    Clip "clip" { Plain (each(Float)) -> Void } "Discards the pixel if a component is negative."
    EvaluateAttributeCentroid "EvaluateAttributeCentroid" { Numeric (T) -> T }
        "An input, interpolated inside the pixel's covered area."
    EvaluateAttributeAtSample "EvaluateAttributeAtSample" { Numeric (T, UINT) -> T }
        "An input, interpolated at a sample."
    EvaluateAttributeSnapped "EvaluateAttributeSnapped" { Numeric (T, lanes(Int, 2)) -> T }
        "An input, interpolated at an offset in sixteenths of a pixel."
    GetAttributeAtVertex "GetAttributeAtVertex" { Numeric (T, UINT) -> T }
        "An input's value at one vertex of the triangle."
    GetRenderTargetSampleCount "GetRenderTargetSampleCount" { Plain () -> UINT } "The number of samples in a pixel."
    GetRenderTargetSamplePosition "GetRenderTargetSamplePosition" { Plain (INT) -> lanes(Float, 2) }
        "Where a sample lies in its pixel."
    IsHelperLane "IsHelperLane" { Plain () -> BOOL } "Whether this thread runs only to supply derivatives."
    CheckAccessFullyMapped "CheckAccessFullyMapped" { Plain (UINT) -> BOOL }
        "Whether an access touched only resident tiles."
    NonUniformResourceIndex "NonUniformResourceIndex" { Anything (T) -> T } "Marks an index that differs within a wave."

    GroupMemoryBarrier "GroupMemoryBarrier" { Plain () -> Void } "Orders accesses to groupshared memory."
    GroupMemoryBarrierWithGroupSync "GroupMemoryBarrierWithGroupSync" { Plain () -> Void }
        "Orders accesses to groupshared memory, and waits for the thread group."
    DeviceMemoryBarrier "DeviceMemoryBarrier" { Plain () -> Void } "Orders accesses to writable resources."
    DeviceMemoryBarrierWithGroupSync "DeviceMemoryBarrierWithGroupSync" { Plain () -> Void }
        "Orders accesses to writable resources, and waits for the thread group."
    AllMemoryBarrier "AllMemoryBarrier" { Plain () -> Void } "Orders accesses to all memory."
    AllMemoryBarrierWithGroupSync "AllMemoryBarrierWithGroupSync" { Plain () -> Void }
        "Orders accesses to all memory, and waits for the thread group."
    Barrier "Barrier" { Plain (UINT, UINT) -> Void, Plain (Fenced, UINT) -> Void }
        "A barrier for an object or for kinds of memory, and the scope that its flags give."
    InterlockedAdd "InterlockedAdd" { AtomicInteger (Destination, T1; out(T1)) -> Void } "Atomically adds."
    InterlockedAnd "InterlockedAnd" { AtomicInteger (Destination, T1; out(T1)) -> Void } "Atomically ands."
    InterlockedOr "InterlockedOr" { AtomicInteger (Destination, T1; out(T1)) -> Void } "Atomically ors."
    InterlockedXor "InterlockedXor" { AtomicInteger (Destination, T1; out(T1)) -> Void } "Atomically xors."
    InterlockedMin "InterlockedMin" { AtomicInteger (Destination, T1; out(T1)) -> Void }
        "Atomically keeps the smaller value."
    InterlockedMax "InterlockedMax" { AtomicInteger (Destination, T1; out(T1)) -> Void }
        "Atomically keeps the larger value."
    InterlockedExchange "InterlockedExchange" {
        AtomicInteger (Destination, T1, out(T1)) -> Void,
        AtomicFloat (Destination, T1, out(T1)) -> Void
    } "Atomically swaps in a value."
    InterlockedCompareStore "InterlockedCompareStore" { AtomicInteger (Destination, T1, T1) -> Void }
        "Atomically stores, if the old value is as given."
    InterlockedCompareExchange "InterlockedCompareExchange" { AtomicInteger (Destination, T1, T1, out(T1)) -> Void }
        "Atomically swaps, if the old value is as given."
    InterlockedCompareStoreFloatBitwise "InterlockedCompareStoreFloatBitwise" {
        AtomicFloat (Destination, T1, T1) -> Void
    } "Atomically stores, if the old bits are as given."
    InterlockedCompareExchangeFloatBitwise "InterlockedCompareExchangeFloatBitwise" {
        AtomicFloat (Destination, T1, T1, out(T1)) -> Void
    } "Atomically swaps, if the old bits are as given."

    WaveIsFirstLane "WaveIsFirstLane" { Plain () -> BOOL } "Whether this is the lowest active lane."
    WaveGetLaneIndex "WaveGetLaneIndex" { Plain () -> UINT } "This thread's lane."
    WaveGetLaneCount "WaveGetLaneCount" { Plain () -> UINT } "The number of lanes in a wave."
    WaveActiveAnyTrue "WaveActiveAnyTrue" { Plain (BOOL) -> BOOL } "Whether a condition holds in some active lane."
    WaveActiveAllTrue "WaveActiveAllTrue" { Plain (BOOL) -> BOOL } "Whether a condition holds in every active lane."
    WaveActiveAllEqual "WaveActiveAllEqual" { Anything (T) -> each(Bool) } "Whether all active lanes have one value."
    WaveActiveBallot "WaveActiveBallot" { Plain (BOOL) -> lanes(Uint, 4) }
        "A bit for each active lane where a condition holds."
    WaveReadLaneAt "WaveReadLaneAt" { Anything (T, UINT) -> T } "Another lane's value."
    WaveReadLaneFirst "WaveReadLaneFirst" { Anything (T) -> T } "The lowest active lane's value."
    WaveActiveCountBits "WaveActiveCountBits" { Plain (BOOL) -> UINT }
        "The number of active lanes where a condition holds."
    WaveActiveSum "WaveActiveSum" { Numeric (T) -> T } "The sum over the active lanes."
    WaveActiveProduct "WaveActiveProduct" { Numeric (T) -> T } "The product over the active lanes."
    WaveActiveMin "WaveActiveMin" { Numeric (T) -> T } "The minimum over the active lanes."
    WaveActiveMax "WaveActiveMax" { Numeric (T) -> T } "The maximum over the active lanes."
    WaveActiveBitAnd "WaveActiveBitAnd" { ExactUnsigned (T) -> T } "The bitwise and over the active lanes."
    WaveActiveBitOr "WaveActiveBitOr" { ExactUnsigned (T) -> T } "The bitwise or over the active lanes."
    WaveActiveBitXor "WaveActiveBitXor" { ExactUnsigned (T) -> T } "The bitwise xor over the active lanes."
    WavePrefixCountBits "WavePrefixCountBits" { Plain (BOOL) -> UINT }
        "The number of lower active lanes where a condition holds."
    WavePrefixSum "WavePrefixSum" { Numeric (T) -> T } "The sum over the lower active lanes."
    WavePrefixProduct "WavePrefixProduct" { Numeric (T) -> T } "The product over the lower active lanes."
    WaveMatch "WaveMatch" { Numeric (T) -> lanes(Uint, 4) } "A bit for each active lane that has the same value."
    WaveMultiPrefixCountBits "WaveMultiPrefixCountBits" { Plain (BOOL, lanes(Uint, 4)) -> UINT }
        "The number of lower lanes of a partition where a condition holds."
    WaveMultiPrefixSum "WaveMultiPrefixSum" { Numeric (T, lanes(Uint, 4)) -> T }
        "The sum over the lower lanes of a partition."
    WaveMultiPrefixProduct "WaveMultiPrefixProduct" { Numeric (T, lanes(Uint, 4)) -> T }
        "The product over the lower lanes of a partition."
    WaveMultiPrefixBitAnd "WaveMultiPrefixBitAnd" { Integer (T, lanes(Uint, 4)) -> T }
        "The bitwise and over the lower lanes of a partition."
    WaveMultiPrefixBitOr "WaveMultiPrefixBitOr" { Integer (T, lanes(Uint, 4)) -> T }
        "The bitwise or over the lower lanes of a partition."
    WaveMultiPrefixBitXor "WaveMultiPrefixBitXor" { Integer (T, lanes(Uint, 4)) -> T }
        "The bitwise xor over the lower lanes of a partition."
    QuadReadLaneAt "QuadReadLaneAt" { Numeric (T, UINT) -> T } "The value of one lane of the quad."
    QuadReadAcrossX "QuadReadAcrossX" { Numeric (T) -> T } "The value of the lane beside this one."
    QuadReadAcrossY "QuadReadAcrossY" { Numeric (T) -> T } "The value of the lane above or below this one."
    QuadReadAcrossDiagonal "QuadReadAcrossDiagonal" { Numeric (T) -> T } "The value of the lane diagonal to this one."
    QuadAny "QuadAny" { Plain (BOOL) -> BOOL } "Whether a condition holds somewhere in the quad."
    QuadAll "QuadAll" { Plain (BOOL) -> BOOL } "Whether a condition holds in the whole quad."

    ProcessIsolineTessFactors "ProcessIsolineTessFactors" { Plain (FLOAT, FLOAT, out(FLOAT), out(FLOAT)) -> Void }
        "Rounds the tessellation factors of an isoline."
    ProcessTriTessFactorsAvg "ProcessTriTessFactorsAvg" {
        Plain (lanes(Float, 3), FLOAT, out(lanes(Float, 3)), out(FLOAT), out(FLOAT)) -> Void
    } "Rounds a triangle's factors, with the inside from the edges' average."
    ProcessQuadTessFactorsAvg "ProcessQuadTessFactorsAvg" {
        Plain (lanes(Float, 4), FLOAT, out(lanes(Float, 4)), out(lanes(Float, 2)), out(lanes(Float, 2))) -> Void
    } "Rounds a quad's factors, with the inside from the edges' average."
    Process2DQuadTessFactorsAvg "Process2DQuadTessFactorsAvg" {
        Plain (lanes(Float, 4), lanes(Float, 2), out(lanes(Float, 4)), out(lanes(Float, 2)), out(lanes(Float, 2))) -> Void
    } "Rounds a quad's factors, with each inside from its two edges' average."
    ProcessTriTessFactorsMin "ProcessTriTessFactorsMin" {
        Plain (lanes(Float, 3), FLOAT, out(lanes(Float, 3)), out(FLOAT), out(FLOAT)) -> Void
    } "Rounds a triangle's factors, with the inside from the edges' minimum."
    ProcessQuadTessFactorsMin "ProcessQuadTessFactorsMin" {
        Plain (lanes(Float, 4), FLOAT, out(lanes(Float, 4)), out(lanes(Float, 2)), out(lanes(Float, 2))) -> Void
    } "Rounds a quad's factors, with the inside from the edges' minimum."
    Process2DQuadTessFactorsMin "Process2DQuadTessFactorsMin" {
        Plain (lanes(Float, 4), lanes(Float, 2), out(lanes(Float, 4)), out(lanes(Float, 2)), out(lanes(Float, 2))) -> Void
    } "Rounds a quad's factors, with each inside from its two edges' minimum."
    ProcessTriTessFactorsMax "ProcessTriTessFactorsMax" {
        Plain (lanes(Float, 3), FLOAT, out(lanes(Float, 3)), out(FLOAT), out(FLOAT)) -> Void
    } "Rounds a triangle's factors, with the inside from the edges' maximum."
    ProcessQuadTessFactorsMax "ProcessQuadTessFactorsMax" {
        Plain (lanes(Float, 4), FLOAT, out(lanes(Float, 4)), out(lanes(Float, 2)), out(lanes(Float, 2))) -> Void
    } "Rounds a quad's factors, with the inside from the edges' maximum."
    Process2DQuadTessFactorsMax "Process2DQuadTessFactorsMax" {
        Plain (lanes(Float, 4), lanes(Float, 2), out(lanes(Float, 4)), out(lanes(Float, 2)), out(lanes(Float, 2))) -> Void
    } "Rounds a quad's factors, with each inside from its two edges' maximum."
    SetMeshOutputCounts "SetMeshOutputCounts" { Plain (UINT, UINT) -> Void }
        "Says how many vertices and primitives the mesh has."
    DispatchMesh "DispatchMesh" { Plain (UINT, UINT, UINT, Record) -> Void }
        "Launches mesh shader groups with a payload."

    TraceRay "TraceRay" { Plain (Scene, UINT, UINT, UINT, UINT, UINT, Ray, RecordInOut) -> Void }
        "Traces a ray, running the shaders that it meets."
    ReportHit "ReportHit" { Plain (FLOAT, UINT, Record) -> BOOL }
        "Offers an intersection, and tells whether it was accepted."
    CallShader "CallShader" { Plain (UINT, RecordInOut) -> Void } "Runs a callable shader."
    IgnoreHit "IgnoreHit" { Plain () -> Void } "Rejects the hit and ends the shader."
    AcceptHitAndEndSearch "AcceptHitAndEndSearch" { Plain () -> Void } "Accepts the hit and ends the traversal."
    DispatchRaysIndex "DispatchRaysIndex" { Plain () -> lanes(Uint, 3) } "This thread's place in the dispatch."
    DispatchRaysDimensions "DispatchRaysDimensions" { Plain () -> lanes(Uint, 3) } "The size of the dispatch."
    RayFlags "RayFlags" { Plain () -> UINT } "The ray's flags."
    WorldRayOrigin "WorldRayOrigin" { Plain () -> lanes(Float, 3) } "The ray's origin in the world."
    WorldRayDirection "WorldRayDirection" { Plain () -> lanes(Float, 3) } "The ray's direction in the world."
    RayTMin "RayTMin" { Plain () -> FLOAT } "Where the ray starts."
    RayTCurrent "RayTCurrent" { Plain () -> FLOAT } "Where the ray ends, so far."
    HitKind "HitKind" { Plain () -> UINT } "The kind that the hit was reported with."
    ObjectRayOrigin "ObjectRayOrigin" { Plain () -> lanes(Float, 3) } "The ray's origin in the space of the hit."
    ObjectRayDirection "ObjectRayDirection" { Plain () -> lanes(Float, 3) }
        "The ray's direction in the space of the hit."
    InstanceIndex "InstanceIndex" { Plain () -> UINT } "The position of the hit's instance."
    InstanceID "InstanceID" { Plain () -> UINT } "The user's id of the hit's instance."
    GeometryIndex "GeometryIndex" { Plain () -> UINT } "The position of the hit's geometry."
    PrimitiveIndex "PrimitiveIndex" { Plain () -> UINT } "The position of the hit's primitive."
    ObjectToWorld3x4 "ObjectToWorld3x4" { Plain () -> of(Float, Form::Grid(3, 4)) } "The hit's transform."
    ObjectToWorld4x3 "ObjectToWorld4x3" { Plain () -> of(Float, Form::Grid(4, 3)) } "The hit's transform, transposed."
    WorldToObject3x4 "WorldToObject3x4" { Plain () -> of(Float, Form::Grid(3, 4)) } "The hit's inverse transform."
    WorldToObject4x3 "WorldToObject4x3" { Plain () -> of(Float, Form::Grid(4, 3)) }
        "The hit's inverse transform, transposed."
    ObjectToWorld "ObjectToWorld" { Plain () -> of(Float, Form::Grid(3, 4)) } "The hit's transform."
    WorldToObject "WorldToObject" { Plain () -> of(Float, Form::Grid(3, 4)) } "The hit's inverse transform."

    // Only FXC has these.
    Noise "noise" { FloatLike (TN) -> T1 } "Perlin noise, which no shader can compute."
    Abort "abort" { Plain () -> Void } "Ends the draw or the dispatch."
    Tex1d "tex1D" { Plain (SAMPLER_1D, FLOAT) -> lanes(Float, 4),
        Plain (SAMPLER_1D, FLOAT, FLOAT, FLOAT) -> lanes(Float, 4) }
        "Reads the 1D texture that goes with a sampler."
    Tex1dGrad "tex1Dgrad" { Plain (SAMPLER_1D, FLOAT, FLOAT, FLOAT) -> lanes(Float, 4) }
        "`tex1D`, with the coordinate's rates of change."
    Tex1dBias "tex1Dbias" { Plain (SAMPLER_1D, lanes(Float, 4)) -> lanes(Float, 4) } "`tex1D`, with a bias in w."
    Tex1dLod "tex1Dlod" { Plain (SAMPLER_1D, lanes(Float, 4)) -> lanes(Float, 4) } "`tex1D`, at the level in w."
    Tex1dProj "tex1Dproj" { Plain (SAMPLER_1D, lanes(Float, 4)) -> lanes(Float, 4) } "`tex1D`, after dividing by w."
    Tex2d "tex2D" { Plain (SAMPLER_2D, lanes(Float, 2)) -> lanes(Float, 4),
        Plain (SAMPLER_2D, lanes(Float, 2), lanes(Float, 2), lanes(Float, 2)) -> lanes(Float, 4) }
        "Reads the 2D texture that goes with a sampler."
    Tex2dGrad "tex2Dgrad" { Plain (SAMPLER_2D, lanes(Float, 2), lanes(Float, 2), lanes(Float, 2)) -> lanes(Float, 4) }
        "`tex2D`, with the coordinate's rates of change."
    Tex2dBias "tex2Dbias" { Plain (SAMPLER_2D, lanes(Float, 4)) -> lanes(Float, 4) } "`tex2D`, with a bias in w."
    Tex2dLod "tex2Dlod" { Plain (SAMPLER_2D, lanes(Float, 4)) -> lanes(Float, 4) } "`tex2D`, at the level in w."
    Tex2dProj "tex2Dproj" { Plain (SAMPLER_2D, lanes(Float, 4)) -> lanes(Float, 4) } "`tex2D`, after dividing by w."
    Tex3d "tex3D" { Plain (SAMPLER_3D, lanes(Float, 3)) -> lanes(Float, 4),
        Plain (SAMPLER_3D, lanes(Float, 3), lanes(Float, 3), lanes(Float, 3)) -> lanes(Float, 4) }
        "Reads the 3D texture that goes with a sampler."
    Tex3dGrad "tex3Dgrad" { Plain (SAMPLER_3D, lanes(Float, 3), lanes(Float, 3), lanes(Float, 3)) -> lanes(Float, 4) }
        "`tex3D`, with the coordinate's rates of change."
    Tex3dBias "tex3Dbias" { Plain (SAMPLER_3D, lanes(Float, 4)) -> lanes(Float, 4) } "`tex3D`, with a bias in w."
    Tex3dLod "tex3Dlod" { Plain (SAMPLER_3D, lanes(Float, 4)) -> lanes(Float, 4) } "`tex3D`, at the level in w."
    Tex3dProj "tex3Dproj" { Plain (SAMPLER_3D, lanes(Float, 4)) -> lanes(Float, 4) } "`tex3D`, after dividing by w."
    TexCube "texCUBE" { Plain (SAMPLER_CUBE, lanes(Float, 3)) -> lanes(Float, 4),
        Plain (SAMPLER_CUBE, lanes(Float, 3), lanes(Float, 3), lanes(Float, 3)) -> lanes(Float, 4) }
        "Reads the cube texture that goes with a sampler."
    TexCubeGrad "texCUBEgrad" { Plain (SAMPLER_CUBE, lanes(Float, 3), lanes(Float, 3), lanes(Float, 3)) -> lanes(Float, 4) }
        "`texCUBE`, with the coordinate's rates of change."
    TexCubeBias "texCUBEbias" { Plain (SAMPLER_CUBE, lanes(Float, 4)) -> lanes(Float, 4) } "`texCUBE`, with a bias in w."
    TexCubeLod "texCUBElod" { Plain (SAMPLER_CUBE, lanes(Float, 4)) -> lanes(Float, 4) } "`texCUBE`, at the level in w."
    TexCubeProj "texCUBEproj" { Plain (SAMPLER_CUBE, lanes(Float, 4)) -> lanes(Float, 4) } "`texCUBE`, after dividing by w."

    // The checker matches the arguments of these itself.
    Printf "printf" {} "Sends a message to Vulkan's debugging layers."
    VkExecutionMode "vk::ext_execution_mode" {} "Sets an execution mode, with numbers as its operands."
    VkExecutionModeId "vk::ext_execution_mode_id" {} "Sets an execution mode, with constants as its operands."
    VkStaticPointerCast "vk::static_pointer_cast" {} "A pointer to the base of what a pointer points to."
    VkReinterpretPointerCast "vk::reinterpret_pointer_cast" {} "A pointer to another type, at the same address."

    MakeNop "dx::HitObject::MakeNop" { Plain () -> Hit } "A hit object that runs no shader."
    MakeMiss "dx::HitObject::MakeMiss" { Plain (UINT, UINT, Ray) -> Hit } "A hit object for a ray that met nothing."
    FromRayQuery "dx::HitObject::FromRayQuery" { Plain (Query) -> Hit, Plain (Query, UINT, Record) -> Hit }
        "A hit object for a query's committed hit."
    TraceHit "dx::HitObject::TraceRay" { Plain (Scene, UINT, UINT, UINT, UINT, UINT, Ray, RecordInOut) -> Hit }
        "Traces a ray, but leaves its closest hit or miss shader for later."
    Invoke "dx::HitObject::Invoke" { Plain (Hit, RecordInOut) -> Void } "Runs a hit object's shader."
    MaybeReorderThread "dx::MaybeReorderThread" {
        Plain (Hit) -> Void,
        Plain (UINT, UINT) -> Void,
        Plain (Hit, UINT, UINT) -> Void
    } "Lets threads be regrouped by their hits, by the low bits of a hint, or by both."
    GetRemainingRecursionLevels "GetRemainingRecursionLevels" { Plain () -> UINT }
        "How many more times a node may send records to itself."

    VkReadClock "vk::ReadClock" { Plain (UINT) -> one(Uint64) } "The clock of the subgroup or the device."
    VkRawBufferLoad "vk::RawBufferLoad" { Plain (one(Uint64); UINT) -> Data }
        "Reads from a device address, with an optional alignment."
    VkRawBufferStore "vk::RawBufferStore" { Plain (one(Uint64), Data; UINT) -> Void }
        "Writes to a device address, with an optional alignment."
}}

impl Function {
    pub(crate) fn is_only_in_fxc(self) -> bool {
        (Self::Noise as usize..=Self::TexCubeProj as usize).contains(&(self as usize))
    }
}
