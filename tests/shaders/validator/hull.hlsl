// hlslc -T hs_6_0
// targets: dxil
struct Point { float3 place : PLACE; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

Factors factors() { return (Factors)4; }

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(5)]
[patchconstantfunc("factors")] [maxtessfactor(16)]
Point main(InputPatch<Point, 7> patch) { return patch[1]; }

// breaks META.MAXTESSFACTOR: float 1.600000e+01 => float 65.0
// breaks META.TESSELLATORPARTITION: i32 7, i32 5, i32 2, i32 1 => i32 7, i32 5, i32 2, i32 0
// breaks SM.HSINPUTCONTROLPOINTCOUNTRANGE: i32 7, i32 5, i32 2 => i32 33, i32 5, i32 2
// breaks SM.OUTPUTCONTROLPOINTCOUNTRANGE: i32 7, i32 5, i32 2 => i32 7, i32 33, i32 2
// breaks SM.TESSFACTORSIZEMATCHDOMAIN: i32 7, i32 5, i32 2 => i32 7, i32 5, i32 3
// breaks SM.TRIOUTPUTPRIMITIVEMISMATCH: i32 1, i32 3, float => i32 1, i32 2, float
// breaks SM.UNDEFINEDOUTPUT: (i32 106, i32 1, i32 0 => (i32 106, i32 0, i32 0
