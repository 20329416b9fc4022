// `stored.dxil` is this, compiled by hlslc 0.1 with `-T lib_6_6`. Every later release must link it, so never replace it.

struct Ray { float4 color; float2x3 frame; uint depth; };
cbuffer Material : register(b0) { float4 tint; float weights[3]; };
Texture2D<float4> layers[4] : register(t0);
SamplerState state : register(s0);
static uint calls = 1;

float4 light(float3 normal);

export float4 shade(float2 uv, inout Ray ray) {
    float4 sum = light(ray.frame[1]) * calls++;
    [loop] for (uint i = 0; i < ray.depth; i++) sum += layers[i].SampleLevel(state, uv, 0) * weights[i];
    ray.color = sum;
    return sum * tint;
}

[shader("pixel")]
float4 main(float2 uv : UV, float3 normal : NORMAL) : SV_Target {
    Ray ray = { 0, 0, 0, 0, normal, normal, uv.x };
    return shade(uv, ray);
}

[shader("miss")] void miss(inout Ray ray) { shade(WorldRayDirection().xy, ray); }

RaytracingShaderConfig config = { 44, 8 };
