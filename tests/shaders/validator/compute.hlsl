// hlslc -T cs_6_0
// targets: dxil
RWTexture2D<float4> picture;
RWStructuredBuffer<uint2> pairs;
ByteAddressBuffer bytes;
groupshared uint sums[64];

[numthreads(8, 4, 2)]
void main(uint3 id : SV_DispatchThreadID) {
    InterlockedAdd(sums[id.x], bytes.Load(id.y));
    GroupMemoryBarrierWithGroupSync();
    pairs[pairs.IncrementCounter()] = sums[5];
    picture[id.xy] = float4(1, 2, 3, 4);
}

// breaks INSTR.BARRIERMODENOMEMORY: (i32 80, i32 9) => (i32 80, i32 1)
// breaks INSTR.BARRIERMODEUSELESSUGROUP: (i32 80, i32 9) => (i32 80, i32 7)
// breaks INSTR.WRITEMASKFORTYPEDUAVSTORE: float 4.000000e+00, i8 15 => float undef, i8 7
// breaks INSTR.WRITEMASKMATCHVALUEFORUAVSTORE: i32 undef, i32 undef, i8 3 => i32 1, i32 undef, i8 3
// breaks INSTR.UNDEFINEDVALUEFORUAVSTORE: float 2.000000e+00 => float undef
// breaks INSTR.COORDINATECOUNTFORRAWTYPEDBUF: i32 undef)  ; BufferLoad => i32 0)
// breaks INSTR.INBOUNDSACCESS: ret void => %bad = alloca [2 x i32] %far = getelementptr [2 x i32], [2 x i32]* %bad, i32 0, i32 2 ret void
// breaks INSTR.BUFFERUPDATECOUNTERONRESHASCOUNTER: i1 false, i1 true, i1 false => i1 false, i1 false, i1 false
// breaks SM.ROVONLYINPS: i32 2, i1 false, i1 false, i1 false => i32 2, i1 false, i1 false, i1 true
// breaks SM.COUNTERONLYONSTRUCTBUF: i32 2, i1 false, i1 false, i1 false => i32 2, i1 false, i1 true, i1 false
// breaks SM.THREADGROUPCHANNELRANGE: !{i32 8, i32 4, i32 2} => !{i32 1, i32 1, i32 65}
// breaks SM.MAXTHEADGROUP: !{i32 8, i32 4, i32 2} => !{i32 32, i32 32, i32 2}
// breaks SM.MAXTGSMSIZE: define void => @big = addrspace(3) global [8192 x i32] undef define void
// breaks META.FLAGSUSAGE: i64 16 => i64 20
