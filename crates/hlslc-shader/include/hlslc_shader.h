/* Shaders in C or C++, for Clang and hlslc. docs/c-and-rust.md is the manual.
 *
 *     clang -O2 -fconvergent-functions -S -emit-llvm shader.c
 *     hlslc -T cs_6_0 -E twice -Fo shader.dxil shader.ll
 *
 *     void twice(void) {
 *         HLSL_COMPUTE(64, 1, 1);
 *         HLSL_INPUT(uint3, id, SV_DispatchThreadID);
 *         HLSL_BUFFER(float, values, u0);
 *         values[id.x] *= 2;
 *     }
 *
 * Maths is that of <math.h>, in its float forms, and atomics are those of <stdatomic.h>.
 */
#ifndef HLSLC_SHADER_H
#define HLSLC_SHADER_H

#include <stdbool.h>

typedef unsigned int uint;
typedef float float2 __attribute__((ext_vector_type(2)));
typedef float float3 __attribute__((ext_vector_type(3)));
typedef float float4 __attribute__((ext_vector_type(4)));
typedef int int2 __attribute__((ext_vector_type(2)));
typedef int int3 __attribute__((ext_vector_type(3)));
typedef int int4 __attribute__((ext_vector_type(4)));
typedef uint uint2 __attribute__((ext_vector_type(2)));
typedef uint uint3 __attribute__((ext_vector_type(3)));
typedef uint uint4 __attribute__((ext_vector_type(4)));

typedef const struct hlsl_texture_object *hlsl_texture;
typedef const struct hlsl_sampler_object *hlsl_sampler;

/* An entry point starts with one of these three, and then its declarations, before any branch. */
#define HLSL_VERTEX() hlsl_vertex()
#define HLSL_PIXEL() hlsl_pixel()
#define HLSL_COMPUTE(x, y, z) hlsl_compute(x, y, z)

/* A value, and a pointer to write through. After the name come a semantic and any modifiers: `COLOR, nointerpolation`. */
#define HLSL_INPUT(type, name, ...) \
    const type name __attribute__((unused)) = *(const type *)hlsl_declare("in " #type, #name, #__VA_ARGS__, 0)
#define HLSL_OUTPUT(type, name, ...) HLSL_DECLARE_(type *, name, "out " #type, #__VA_ARGS__, 0)

/* Pointers to memory that has C's layout. After the name come a register and perhaps a space: `t0, space1`. What has a `u`
 * register can be written. */
#define HLSL_CONSTANTS(type, name, ...) HLSL_DECLARE_(const type *, name, "ConstantBuffer", #__VA_ARGS__, sizeof(type))
#define HLSL_BUFFER(type, name, ...) HLSL_DECLARE_(type *, name, "ByteAddressBuffer", #__VA_ARGS__, 0)
#define HLSL_STRUCTURED_BUFFER(type, name, ...) HLSL_DECLARE_(type *, name, "StructuredBuffer", #__VA_ARGS__, sizeof(type))
#define HLSL_SHARED(type, name, count) HLSL_DECLARE_(type *, name, "groupshared", "", sizeof(type) * (count))

/* The type is Texture2D, Texture2DArray, Texture3D or TextureCube, perhaps with a texel: `Texture2D<uint>`. */
#define HLSL_TEXTURE(type, name, ...) HLSL_DECLARE_(hlsl_texture, name, #type, #__VA_ARGS__, 0)
#define HLSL_SAMPLER(name, ...) HLSL_DECLARE_(hlsl_sampler, name, "SamplerState", #__VA_ARGS__, 0)
#define HLSL_COMPARISON_SAMPLER(name, ...) HLSL_DECLARE_(hlsl_sampler, name, "SamplerComparisonState", #__VA_ARGS__, 0)

#define HLSL_DECLARE_(pointer, name, type, place, size) \
    pointer const name __attribute__((unused)) = (pointer)hlsl_declare(type, #name, place, size)

/* Its effect depends on which threads call it together, so the optimiser must not copy or merge its calls. */
#define HLSL_CONVERGENT __attribute__((convergent))

#ifdef __cplusplus
extern "C" {
#endif

/* What hlslc defines. These take only scalars and pointers, which every host's ABI passes as they are. */

void hlsl_vertex(void);
void hlsl_pixel(void);
void hlsl_compute(uint x, uint y, uint z);
void *hlsl_declare(const char *type, const char *name, const char *place, uint size);

/* In bytes. */
uint hlsl_buffer_size(const void *buffer);

/* A texel is four 32-bit lanes of the texture's type. Coordinates and extents that a texture lacks are ignored, or 1. */
HLSL_CONVERGENT void hlsl_texture_sample(void *texel, hlsl_texture, hlsl_sampler, float x, float y, float z);
void hlsl_texture_sample_level(void *texel, hlsl_texture, hlsl_sampler, float x, float y, float z, float level);
/* At level 0. */
float hlsl_texture_compare(hlsl_texture, hlsl_sampler, float x, float y, float z, float reference);
void hlsl_texture_load(void *texel, hlsl_texture, uint x, uint y, uint z, uint level);
void hlsl_texture_store(const void *texel, hlsl_texture, uint x, uint y, uint z);
void hlsl_texture_size(uint extents[3], hlsl_texture, uint level);

void hlsl_discard(void);
HLSL_CONVERGENT float hlsl_ddx(float);
HLSL_CONVERGENT float hlsl_ddy(float);

/* Both wait for the whole group. The first orders shared memory, and the second buffers and textures too. */
HLSL_CONVERGENT void hlsl_group_barrier(void);
HLSL_CONVERGENT void hlsl_device_barrier(void);

uint hlsl_wave_lane_index(void);
uint hlsl_wave_lane_count(void);
HLSL_CONVERGENT bool hlsl_wave_is_first_lane(void);
HLSL_CONVERGENT bool hlsl_wave_any(bool);
HLSL_CONVERGENT bool hlsl_wave_all(bool);
HLSL_CONVERGENT void hlsl_wave_ballot(uint lanes[4], bool);
HLSL_CONVERGENT uint hlsl_wave_and_u32(uint);
HLSL_CONVERGENT uint hlsl_wave_or_u32(uint);
HLSL_CONVERGENT uint hlsl_wave_xor_u32(uint);

/* Each of these is also there without its suffix, for all three types. A prefix sum leaves out the lane itself. */
#define HLSL_WAVE_FUNCTIONS_(define, type, suffix) \
    define(type, hlsl_wave_read_first, suffix, (type x), (x)) \
    define(type, hlsl_wave_read_lane, suffix, (type x, uint lane), (x, lane)) \
    define(type, hlsl_wave_sum, suffix, (type x), (x)) \
    define(type, hlsl_wave_min, suffix, (type x), (x)) \
    define(type, hlsl_wave_max, suffix, (type x), (x)) \
    define(type, hlsl_wave_prefix_sum, suffix, (type x), (x))
#define HLSL_EXTERNAL_(type, name, suffix, parameters, arguments) HLSL_CONVERGENT type name##suffix parameters;
HLSL_WAVE_FUNCTIONS_(HLSL_EXTERNAL_, float, _f32)
HLSL_WAVE_FUNCTIONS_(HLSL_EXTERNAL_, int, _i32)
HLSL_WAVE_FUNCTIONS_(HLSL_EXTERNAL_, uint, _u32)

#ifdef __cplusplus
}
#endif

/* Conveniences. */

#define HLSL_INLINE_ static inline __attribute__((always_inline, overloadable, unused))

#define HLSL_OVERLOAD_(type, name, suffix, parameters, arguments) \
    HLSL_INLINE_ HLSL_CONVERGENT type name parameters { return name##suffix arguments; }
HLSL_WAVE_FUNCTIONS_(HLSL_OVERLOAD_, float, _f32)
HLSL_WAVE_FUNCTIONS_(HLSL_OVERLOAD_, int, _i32)
HLSL_WAVE_FUNCTIONS_(HLSL_OVERLOAD_, uint, _u32)

HLSL_INLINE_ HLSL_CONVERGENT float4 hlsl_sample(hlsl_texture texture, hlsl_sampler sampler, float3 at) {
    float4 texel;
    hlsl_texture_sample(&texel, texture, sampler, at.x, at.y, at.z);
    return texel;
}

HLSL_INLINE_ HLSL_CONVERGENT float4 hlsl_sample(hlsl_texture texture, hlsl_sampler sampler, float2 at) {
    float4 texel;
    hlsl_texture_sample(&texel, texture, sampler, at.x, at.y, 0);
    return texel;
}

HLSL_INLINE_ float4 hlsl_sample_level(hlsl_texture texture, hlsl_sampler sampler, float3 at, float level) {
    float4 texel;
    hlsl_texture_sample_level(&texel, texture, sampler, at.x, at.y, at.z, level);
    return texel;
}

HLSL_INLINE_ float4 hlsl_sample_level(hlsl_texture texture, hlsl_sampler sampler, float2 at, float level) {
    float4 texel;
    hlsl_texture_sample_level(&texel, texture, sampler, at.x, at.y, 0, level);
    return texel;
}

#endif
