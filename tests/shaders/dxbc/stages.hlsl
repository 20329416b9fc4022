// hlslc -T vs_6_0 -E vertex
// hlslc -T gs_6_0 -E geometry
// hlslc -T hs_6_0 -E hull
// hlslc -T ds_6_0 -E domain
// hlslc -T ps_6_0 -E pixel
// targets: dxil spirv dxbc

cbuffer Frame { float4x4 transform; int taps; };
Texture2D picture;
SamplerState smooth;

struct Point { float4 position : SV_Position; float2 uv : TEXCOORD0; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float2 shift : SHIFT; };

Point vertex(float4 position : POSITION, uint id : SV_VertexID) {
    Point result = { mul(transform, position), id & 1, id >> 1 };
    return result;
}

[maxvertexcount(3)]
void geometry(triangle Point corners[3], inout TriangleStream<Point> stream) {
    for (int i = 0; i < taps; i++)
        stream.Append(corners[i]);
    stream.RestartStrip();
}

Factors factors(InputPatch<Point, 3> patch) {
    Factors result = { 2, 2, 2, taps, patch[1].uv };
    return result;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("factors")]
Point hull(InputPatch<Point, 3> patch, uint id : SV_OutputControlPointID) { return patch[id]; }

[domain("tri")]
Point domain(Factors factors, float3 place : SV_DomainLocation, const OutputPatch<Point, 3> patch) {
    Point result = { patch[0].position * place.x + patch[2].position * place.z, factors.shift };
    return result;
}

float4 pixel(Point input, out float depth : SV_Depth) : SV_Target {
    float4 sum = picture.Gather(smooth, input.uv);
    [loop] for (int i = 0; i < taps; i++)
        sum += picture.SampleLevel(smooth, input.uv * i, 0, int2(1, -1));
    clip(sum.a);
    depth = input.position.z;
    return sum;
}
