/*
 * What a renderer puts in front of all its shaders. Most of it is unused by any one of them.
 * The programs in this folder also train the profile-guided build, so they are written as shaders usually are.
 */
#ifndef ENGINE_HLSLI
#define ENGINE_HLSLI
#pragma once
#pragma warning(disable : 3571)

#if defined(__cplusplus) && !defined(__HLSL_VERSION)
#include <cstdint>
struct alignas(16) float4x4 { float m[16]; }; // Only for the application.
#elif defined(__spirv__) || (defined(SHADER_API) && SHADER_API >= 2)
#define LOCATION(n) [[vk::location(n)]]
#else
#define LOCATION(n)
#endif

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)
#define CONSTANTS(name, slot) cbuffer name : register(PASTE(b, slot))
#define TEXTURE(type, name, slot) Texture2D<type> name : register(PASTE(t, slot))
#define SQUARE(x) ((x) * (x))
#define FOR_EACH(i, count) \
    for (uint i = 0; i < (count); ++i)
#define PI 3.14159265358979323846f
#define EPSILON 1e-5
#ifndef CASCADES
#    define CASCADES 4
#endif
#undef NOT_DEFINED

static const uint LIGHT_SUN = 0, LIGHT_POINT = 1, LIGHT_SPOT = 2;
static const uint FLAG_SHADOWS = 1u << 0u;
static const uint FLAG_FOG = 0x00000002;
static const float3 LUMA = float3(0.2126, 0.7152, 0.0722);
static const float2 DISC[8] = {
    float2(-0.71f, 0.28f), float2(0.34f, -0.86f), float2(0.91f, 0.12f),  float2(-0.18f, -0.41f),
    float2(0.22f, 0.77f),  float2(-0.93f, -0.3f), float2(0.48f, -0.15f), float2(-0.3f, 0.93f),
};
static const int BAYER[4][4] = { { 0, 8, 2, 10 }, { 12, 4, 14, 6 }, { 3, 11, 1, 9 }, { 15, 7, 13, 5 } };
static const float3x3 TO_WIDE_GAMUT = { 0.627, 0.329, 0.044, 0.069, 0.92, 0.011, 0.016, 0.088, 0.896 };
typedef uint2 PackedColour;

struct Camera {
    float4x4 view, projection;
    row_major float4x4 inverseViewProjection;
    float3 position;
    float nearPlane;
    float4 planes[6];

    float3 unproject(float2 uv, float depth) {
        float4 world = mul(inverseViewProjection, float4(uv.x * 2 - 1, (1 - uv.y) * 2 - 1, depth, 1));
        return world.xyz / world.w;
    }
    inline float linearDepth(float depth) { return projection._43 / (depth - projection[2][2]); }
};

struct Light {
    float3 position; uint kindAndFlags;
    float3 direction; float range;
    PackedColour colour; float2 cone;

    uint kind() { return kindAndFlags & 0xFF; }
    bool has(uint flag) { return ((kindAndFlags >> 8) & flag) != 0; }
    float3 radiance() { return float3(f16tof32(colour.x), f16tof32(colour.x >> 16u), f16tof32(colour.y)); }
};

CONSTANTS(Frame, 0) {
    Camera camera;
    matrix cascades[CASCADES];
    float2 resolution, texel;
    uint lightCount;
    int frameNumber;
    bool hasFog;
    float time;
};

cbuffer Material : register(b1) {
    float4 tint : packoffset(c0);
    float roughnessScale : packoffset(c1.x);
    float cutoff : packoffset(c1.y);
    uint2 tiles : packoffset(c1.z);
}

SamplerState linearWrap : register(s0);
SamplerState pointClamp : register(s1);
SamplerComparisonState shadowTest : register(s2);
StructuredBuffer<Light> lights : register(t8);
ByteAddressBuffer tileMasks : register(t9);
Texture2DArray<float> shadowMaps : register(t10);
TextureCube environment : register(t11);
Texture3D<float4> fogVolume : register(t12);
Buffer<uint> indices : register(t13);

// Overloads, for each width.
float largest(float2 v) { return max(v.x, v.y); }
float largest(float3 v) { return max(largest(v.xy), v.z); }
float largest(float4 v) { return max(largest(v.xyz), v.w); }
inline float luminance(in const float3 colour) { return dot(colour, LUMA); }
half3 toGamma(half3 c) { return lerp(12.92 * c, 1.055 * pow(abs(c), 1.0 / 2.4) - 0.055, step(0.0031308, c)); }
float remap(float x, float low = 0.0, float high = 1.0) { return saturate((x - low) / (high - low)); }
float dither(uint2 pixel) { return (BAYER[pixel.y % 4][pixel.x & 3] + 0.5f) / 16.0f; }

void exchange(inout uint a, inout uint b) { uint kept = a; a = b; b = kept; }

uint hash(uint seed) {
    seed ^= seed >> 17; seed *= 0xed5ad4bbU;
    seed = (seed ^ (seed >> 11)) * 0xac4c1b51u;
    return ~seed | (seed << 5);
}

uint packUnit(float4 value) {
    uint4 bytes = (uint4)round(clamp(value, 0, 1) * 255.0);
    return bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
}

float4 unpackUnit(uint word) { return float4(word & 255, (word >> 8) & 255, (word >> 16) & 255, word >> 24) / 255; }

float3x3 basisAround(float3 normal) {
    const float3 up = abs(normal.z) < 0.999 ? float3(0, 0, 1) : float3(1, 0, 0);
    float3 tangent = normalize(cross(up, normal));
    return float3x3(tangent, cross(normal, tangent), normal);
}

bool hitsBox(float3 origin, float3 inverse, float3 low, float3 high, out float distance) {
    float3 a = (low - origin) * inverse, b = (high - origin) * inverse;
    distance = largest(min(a, b));
    return -largest(-max(a, b)) >= distance && !isnan(distance);
}

float noise2(float2 p) {
    int2 cell = int2(floor(p));
    float2 f = smoothstep(0.0, 1.0, frac(p));
    float corners[4];
    [unroll] for (int i = 0; i < 4; i++)
        corners[i] = asfloat(0x3f800000 | hash(asuint(cell.x + i % 2) + 57 * (cell.y + i / 2)) >> 9) - 1;
    return lerp(lerp(corners[0], corners[1], f.x), lerp(corners[2], corners[3], f.x), f.y);
}

namespace brdf {
    struct Surface {
        float3 position, normal, toEye, albedo, f0;
        float roughness;
        void clear() { position = normal = toEye = 0; albedo = 1; f0 = 0.04.xxx; roughness = 0; }
    };
    struct Lighting { float3 diffuse; float3 specular; };

    float distribution(float roughness, float cosine) {
        float a = SQUARE(roughness);
        return a / (PI * SQUARE(mad(SQUARE(cosine), a - 1, 1)) + EPSILON);
    }
    float3 fresnel(float3 f0, float cosine) { return f0 + (1 - f0) * exp2((-5.55 * cosine - 6.98) * cosine); }

    void add(const Surface surface, float3 toLight, float3 radiance, inout Lighting sum) {
        float3 between = normalize(toLight + surface.toEye);
        float facing = saturate(dot(surface.normal, toLight));
        if (facing <= 0) return;
        float3 reflected = fresnel(surface.f0, saturate(dot(between, toLight)));
        sum.diffuse += radiance * facing * (1.0f - reflected) * rcp(PI);
        sum.specular += radiance * reflected * distribution(surface.roughness, dot(surface.normal, between)) * sqrt(facing);
    }
}

float shadowAt(float3 position) {
    [loop] FOR_EACH(cascade, CASCADES) {
        float3 at = mul(cascades[cascade], float4(position, 1)).xyz * float3(0.5, -0.5, 1) + float3(0.5, 0.5, 0);
        [branch] if (any(at < 0) || !all(at <= 1)) continue;
        float lit = 0;
        [unroll] FOR_EACH(tap, 8)
            lit += shadowMaps.SampleCmpLevelZero(shadowTest, float3(at.xy + DISC[tap] * texel, cascade), at.z).r;
        return lit / 8;
    }
    return 1;
}

#if 0
This group is dead, and its "text" isn't HLSL. /* Nor
#endif is this the end. */
#if NESTED
#else
#endif
#endif

#endif // ENGINE_HLSLI
