// A textured surface under a few point lights.
//
//   hlslc -T vs_6_0 -E vertexMain material.hlsl
//   hlslc -T ps_6_0 -E main material.hlsl

#define MAX_LIGHTS 8

struct Light {
    float3 position;
    float range;
    float3 color;
};

cbuffer Frame : register(b0) {
    float4x4 viewProjection;
    float3 cameraPosition;
    int lightCount;
    Light lights[MAX_LIGHTS];
};

cbuffer Object : register(b1) {
    float4x4 world;
    float3 ambient;
    float shininess;
};

Texture2D albedoMap : register(t0);
SamplerState linearSampler : register(s0);

struct Surface {
    float4 clipPosition : SV_Position;
    float3 position : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float2 uv : TEXCOORD2;
};

Surface vertexMain(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0) {
    Surface surface;
    surface.position = mul(world, float4(position, 1)).xyz;
    surface.clipPosition = mul(viewProjection, float4(surface.position, 1));
    surface.normal = mul((float3x3)world, normal);
    surface.uv = uv;
    return surface;
}

float3 shade(Light light, float3 position, float3 normal, float3 albedo) {
    float3 toLight = light.position - position;
    float falloff = saturate(1 - length(toLight) / light.range);
    float3 direction = normalize(toLight);
    float3 halfway = normalize(direction + normalize(cameraPosition - position));
    float diffuse = saturate(dot(normal, direction));
    float specular = pow(saturate(dot(normal, halfway)), shininess);
    return light.color * falloff * falloff * (albedo * diffuse + specular);
}

float4 main(Surface surface) : SV_Target {
    float4 albedo = albedoMap.Sample(linearSampler, surface.uv);
    float3 normal = normalize(surface.normal);
    float3 color = ambient * albedo.rgb;
    for (int i = 0; i < lightCount; i++)
        color += shade(lights[i], surface.position, normal, albedo.rgb);
    return float4(color, albedo.a);
}
