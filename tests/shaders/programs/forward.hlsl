// hlslc -T vs_6_0 -E vertexMain -D SKINNED
// hlslc -T ps_6_0 -E pixelMain -DQUALITY=2
// hlslc -T ps_6_6 -E pixelMain -DQUALITY=1 -HV 2018
// hlslc -T ps_6_0 -E overlayMain
// hlslc -T gs_6_0 -E cascadeMain
// hlslc -T hs_6_0 -E hullMain
// hlslc -T ds_6_0 -E domainMain
#include "engine.hlsli"
#include "engine.hlsli"

TEXTURE(float4, albedoMap, 0);
TEXTURE(float2, normalMap, 1);
Texture2D heightMap : register(t2);
cbuffer Object : register(b2) { float4x4 world; float4x3 bones[32]; float4 tessellation; };

struct Vertex {
    LOCATION(0) float3 position : POSITION;
    LOCATION(1) float3 normal : NORMAL0;
    LOCATION(2) float2 uv : TEXCOORD0;
#ifdef SKINNED
    LOCATION(3) uint4 joints : BLENDINDICES;
    LOCATION(4) float4 weights : BLENDWEIGHT;
#endif
};

struct Varyings {
    float4 clip : SV_POSITION;
    float3 position : WORLD_POSITION;
    centroid float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
    nointerpolation uint instance : INSTANCE;
};

float4 project(float3 position) { return mul(camera.projection, mul(camera.view, float4(position, 1.0f))); }

Varyings vertexMain(Vertex input, uint instance : SV_InstanceID) {
    Varyings output = (Varyings)0;
#ifdef SKINNED
    float4x3 skin = 0;
    for (int i = 0; i < 4; i++) skin += bones[input.joints[i]] * input.weights[i];
    input.position = mul(float4(input.position, 1), skin);
#endif
    output.position = mul(float4(input.position, 1), world).xyz;
    output.position.xz += sin(time + output.position.y) * 0.01;
    output.normal = normalize(mul(input.normal, (float3x3)world));
    output.clip = project(output.position);
    output.uv = input.uv;
    output.instance = instance;
    return output;
}

void addLight(Light light, brdf::Surface surface, inout brdf::Lighting sum) {
    float3 toLight = light.position - surface.position;
    float strength = SQUARE(saturate(1 - length(toLight) / light.range));
    switch (light.kind()) {
    case LIGHT_SUN:
        toLight = -light.direction;
        strength = light.has(FLAG_SHADOWS) ? shadowAt(surface.position) : 1;
        break;
    case LIGHT_SPOT:
        strength *= remap(dot(normalize(toLight), light.direction), light.cone.x, light.cone.y);
        break;
    default:
        break;
    }
    if (strength > EPSILON) brdf::add(surface, normalize(toLight), light.radiance() * strength, sum);
}

struct Targets { float4 colour : SV_Target0; float2 motion : SV_Target1; };

[earlydepthstencil]
Targets pixelMain(Varyings input, bool isFront : SV_IsFrontFace) {
    float4 base = albedoMap.Sample(linearWrap, input.uv) * tint;
    clip(base.a - cutoff);
    if (base.a < dither(uint2(input.clip.xy))) discard;

    brdf::Surface surface;
    surface.clear();
    surface.position = input.position;
    surface.toEye = normalize(camera.position - input.position);
    surface.albedo = base.rgb;
    float2 bump = normalMap.SampleGrad(linearWrap, input.uv, ddx(input.uv), ddy(input.uv)) * 2 - 1;
    surface.normal = mul(float3(bump, sqrt(1 - saturate(dot(bump, bump)))), basisAround(normalize(input.normal)));
    if (!isFront) surface.normal = -surface.normal;
    surface.roughness = max(0.045, roughnessScale * noise2(input.uv * 64));

    brdf::Lighting sum = { float3(0, 0, 0), (float3)0 };
#if QUALITY >= 2
    const uint2 tile = uint2(input.clip.xy) / 16;
    uint mask = tileMasks.Load((tile.y * tiles.x + tile.x) * 4);
    while (mask != 0) {
        const uint index = firstbitlow(mask);
        mask ^= 1u << index;
        addLight(lights[index], surface, sum);
    }
#else
    FOR_EACH(index, min(lightCount, 8u)) addLight(lights[index], surface, sum);
#endif
    sum.specular += environment.SampleLevel(linearWrap, reflect(-surface.toEye, surface.normal), surface.roughness * 8).rgb;

    Targets targets;
    targets.colour = float4(surface.albedo * sum.diffuse + sum.specular, base.a);
    [flatten] if (hasFog) {
        float4 fog = fogVolume.SampleLevel(pointClamp, float3(input.clip.xy * texel, log2(camera.linearDepth(input.clip.z))), 0);
        targets.colour.rgb = lerp(targets.colour.rgb, fog.rgb, fog.a);
    }
    targets.motion = project(input.position).xy - input.clip.xy / resolution;
    return targets;
}

float4 overlayMain(float4 pixel : SV_Position, float2 uv : TEXCOORD) : SV_TARGET {
    float4 sum = 0.0f;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x < 2; x++)
            sum += albedoMap.Sample(pointClamp, uv, int2(x, y)) * exp(-abs(x * y));
    return float4(toGamma(mul(TO_WIDE_GAMUT, sum.rgb / 9)), albedoMap.Load(int3(pixel.xy, 0)).a);
}

struct Layered { float4 clip : SV_Position; float2 uv : TEXCOORD; uint layer : SV_RenderTargetArrayIndex; };

[maxvertexcount(3 * CASCADES)]
void cascadeMain(triangle Varyings corners[3], inout TriangleStream<Layered> stream) {
    for (int layer = 0; layer < CASCADES; layer++) {
        Layered output;
        output.layer = layer;
        for (int i = 0; i < 3; i++) {
            output.clip = mul(cascades[layer], float4(corners[i].position, 1));
            output.uv = corners[i].uv;
            stream.Append(output);
        }
        stream.RestartStrip();
    }
}

struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; LOCATION(5) float3 centre : CENTRE; };

Factors factors(InputPatch<Vertex, 3> patch, uint primitive : SV_PrimitiveID) {
    Factors result = (Factors)0;
    [unroll] for (uint i = 0; i < 3; i++) {
        result.edges[i] = tessellation.x / distance(camera.position, 0.5 * (patch[i].position + patch[(i + 1) % 3].position));
        result.centre += patch[i].position / 3;
    }
    result.inside = (result.edges[0] + result.edges[1] + result.edges[2]) / 3;
    return result;
}

[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")] [maxtessfactor(15.0)]
Vertex hullMain(InputPatch<Vertex, 3> patch, uint index : SV_OutputControlPointID) { return patch[index]; }

[domain("tri")]
Varyings domainMain(Factors constants, float3 at : SV_DomainLocation, const OutputPatch<Vertex, 3> patch) {
    Vertex vertex = patch[0];
    vertex.position = at.x * patch[0].position + at.y * patch[1].position + at.z * patch[2].position;
    vertex.uv = at.x * patch[0].uv + at.y * patch[1].uv + at.z * patch[2].uv;
    vertex.position += vertex.normal * heightMap.SampleLevel(linearWrap, vertex.uv, 0).x * constants.inside;
    return vertexMain(vertex, 0);
}
