// The system values on the way from a vertex to a pixel.
// hlslc -T vs_6_1 -E vertex -fvk-invert-y -fvk-support-nonzero-base-instance
// hlslc -T gs_6_1 -E geometry
// hlslc -T ps_6_1 -E pixel -fvk-use-dx-position-w
// hlslc -T ps_6_1 -E pixel -fspv-target-env=vulkan1.0

struct Layer {
    float2 uv;
    uint material;
};

struct Vertex {
    float4 position : SV_Position;
    float3 cull : SV_CullDistance;
    Layer layers[2] : LAYER;
    nointerpolation float3 corner : CORNER;
    uint slice : SV_RenderTargetArrayIndex;
};

Vertex vertex(float4x4 transform : TRANSFORM, uint id : SV_VertexID, uint instance : SV_InstanceID) {
    Vertex result = (Vertex)instance;
    result.position = transform[id % 4];
    return result;
}

[maxvertexcount(3)]
[instance(2)]
void geometry(triangle Vertex corners[3], uint instance : SV_GSInstanceID, inout TriangleStream<Vertex> stream) {
    for (uint corner = instance; corner < 3; corner++) {
        stream.Append(corners[corner]);
    }
    stream.RestartStrip();
}

float4 pixel(Vertex given, bool isFront : SV_IsFrontFace, float3 weights : SV_Barycentrics, uint covered : SV_Coverage,
             out uint coverage : SV_Coverage, out float depth : SV_Depth) : SV_Target {
    coverage = covered & given.layers[given.slice % 2].material;
    depth = isFront ? given.position.w : given.cull.z;
    float2 snapped = EvaluateAttributeSnapped(given.layers[1].uv, int2(1, -2));
    return float4(GetAttributeAtVertex(given.corner, 2) * weights, snapped.y);
}
