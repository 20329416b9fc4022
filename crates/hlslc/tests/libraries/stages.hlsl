// An entry point of each stage. Linked from a library, each must show the application what it does when compiled alone.

struct Light { float3 direction; min16float gain; row_major float2x3 frame; bool isOn; };
cbuffer Scene : register(b1) { float4x4 transform; Light lights[3]; int2 unused; };
ConstantBuffer<Light> sun[2];
float exposure;
Texture2DArray<float4> images[4] : register(t2, space1);
TextureCube<float> shadow;
StructuredBuffer<Light> moreLights;
RWTexture2D<unorm float2> canvas;
globallycoherent RWByteAddressBuffer words;
AppendStructuredBuffer<float3> queue;
SamplerState state;
SamplerComparisonState comparing;

struct Pair { float2 near; int far; };
struct Vertex { float4 position : SV_Position; centroid float2 uv : UV3; nointerpolation Pair pairs[2] : PAIR; };

[shader("vertex")]
Vertex vertex(float3 at : POSITION, uint id : SV_VertexID, float2x2 warp : WARP, out float clipped : SV_ClipDistance) {
    clipped = at.z;
    Vertex result = { mul(transform, float4(at, 1)), mul(warp, at.xy), at.xy, id, at.yz, 2 };
    return result;
}

[shader("pixel")] [earlydepthstencil]
void pixel(Vertex input, uint index : SV_SampleIndex, bool isFront : SV_IsFrontFace, out float4 colors[2] : SV_Target) {
    Light light = lights[input.pairs[index].far];
    colors[0] = images[NonUniformResourceIndex(index)].Sample(state, float3(input.uv, 1), int2(1, -2)) * exposure;
    colors[1] = shadow.SampleCmp(comparing, light.direction, sun[index].frame._23) + ddx(input.uv.x) * isFront;
    clip(EvaluateAttributeAtSample(input.uv, 2));
}

[shader("geometry")] [maxvertexcount(6)] [instance(2)]
void geometry(uint primitive : SV_PrimitiveID, line Vertex ends[2], uint instance : SV_GSInstanceID, inout TriangleStream<Vertex> stream) {
    stream.Append(ends[instance]);
    stream.RestartStrip();
    stream.Append(ends[primitive % 2]);
}

struct Point { float3 at : AT; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float2 extra : EXTRA; };

Factors factors(InputPatch<Vertex, 4> patch, const OutputPatch<Point, 3> points, uint id : SV_PrimitiveID) {
    Factors result = { points[1].at, id, patch[2].uv };
    return result;
}

[shader("hull")] [domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_ccw")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")] [maxtessfactor(9)]
Point hull(InputPatch<Vertex, 4> patch, uint id : SV_OutputControlPointID) { return (Point)patch[id].position.xyz; }

[shader("domain")] [domain("tri")]
float4 domain(Factors given, const OutputPatch<Point, 3> points, float3 weights : SV_DomainLocation) : SV_Position {
    return float4(points[0].at * weights, given.extra.y);
}

groupshared uint tally[16];

[shader("compute")] [numthreads(8, 2, 1)] [WaveSize(32)]
[RootSignature("DescriptorTable(UAV(u0, numDescriptors = 3), SRV(t0)), StaticSampler(s0)")]
void compute(uint3 id : SV_DispatchThreadID, uint index : SV_GroupIndex) {
    InterlockedMax(tally[id.x % 16], index);
    GroupMemoryBarrierWithGroupSync();
    canvas[id.xy] = WaveActiveSum(moreLights[tally[index]].direction.xy);
    words.InterlockedAdd(4 * id.y, 1);
    queue.Append(id);
}

struct Payload { float3 center; uint counts[4]; };
groupshared Payload payload;

[shader("amplification")] [numthreads(4, 1, 1)]
void amplification(uint index : SV_GroupIndex) {
    payload.counts[index] = index;
    DispatchMesh(2, 1, 1, payload);
}

struct Face { uint layer : SV_RenderTargetArrayIndex; bool isCulled : SV_CullPrimitive; };

[shader("mesh")] [numthreads(3, 1, 1)] [outputtopology("triangle")]
void mesh(uint index : SV_GroupIndex, in payload Payload given, out vertices Vertex corners[3], out indices uint3 triangles[1], out primitives Face faces[1]) {
    SetMeshOutputCounts(3, 1);
    corners[index] = (Vertex)given.center.y;
    triangles[0] = uint3(0, 1, 2);
    faces[0].layer = given.counts[index];
    faces[0].isCulled = index == 1;
}
