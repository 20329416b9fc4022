/* Each entry point gives on a GPU what it gives natively. t1 holds positive floats, and b2 the words 0.25, 1.5, 5, 3, 4... */
#include <hlslc_shader.h>
#include <math.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

#define KEPT static __attribute__((noinline))

/* The host's ABI passes these as a double, two vectors, a 64-bit integer, a mix, and through memory. */
struct Three { float x, y, z; };
struct Pair { int a, b; };
struct Mixed { int count; float weight; float2 at; };
struct Large { float4 rows[3]; uint tag; };

KEPT float2 turned(float2 v) { return (float2){-v.y, v.x}; }
KEPT float3 doubled(float3 v) { return v.zyx * 2; }
KEPT struct Three shifted(struct Three v, float by) { return (struct Three){v.y + by, v.z, v.x}; }
KEPT struct Pair swapped(struct Pair p) { return (struct Pair){p.b, -p.a}; }
KEPT struct Mixed grown(struct Mixed m) { m.count++, m.weight *= 2, m.at += m.weight; return m; }
KEPT struct Large tagged(struct Large l, uint row) { l.rows[row] += 1, l.tag = row; return l; }

void by_value(void) {
    HLSL_COMPUTE(8, 1, 1);
    HLSL_INPUT(uint, thread, SV_GroupIndex);
    HLSL_BUFFER(float, results, u0);
    HLSL_BUFFER(const float4, data, t1);
    float *out = results + 16 * thread;
    float4 v = data[thread];
    float2 t = turned(v.xy);
    float3 d = doubled(v.xyz);
    struct Three s = shifted((struct Three){v.x, v.y, v.z}, v.w);
    struct Pair p = swapped((struct Pair){(int)thread, -7});
    struct Mixed m = grown((struct Mixed){(int)thread, v.w, v.zy});
    struct Large l = tagged((struct Large){{v, v.wzyx, v.yyxx}, 9}, thread % 3);
    float all[] = {t.x, t.y, d.x, d.z, s.x, s.y, s.z, p.a, p.b, m.count, m.weight, m.at.y, l.rows[1].x, l.rows[thread % 3].w, l.tag};
    memcpy(out, all, sizeof all);
}

/* Packed as no constant buffer of HLSL's would be. */
struct Settings { float scale[2]; uint count; uint table[9]; unsigned char bytes[4]; };
struct Item { uint key; float weight; uint16_t low, high; uint flags : 3, rest : 29; };

void layouts(void) {
    HLSL_COMPUTE(8, 1, 1);
    HLSL_INPUT(uint3, id, SV_DispatchThreadID);
    HLSL_STRUCTURED_BUFFER(struct Item, results, u0);
    HLSL_STRUCTURED_BUFFER(const struct Item, items, t1);
    HLSL_CONSTANTS(struct Settings, settings, b2);
    struct Item item = items[id.x + settings->count];
    item.key ^= settings->table[id.x] + settings->bytes[id.x % 4] + hlsl_buffer_size(items);
    item.weight *= settings->scale[id.x & 1];
    item.low += item.high;
    item.flags = id.x;
    results[id.x] = item;
}

static const uint PRIMES[] = {2, 3, 5, 7, 11, 13, 17, 19};

/* Some hosts pass this as two integers. */
struct Span { uint *first; uint64_t count; };

KEPT void sort(struct Span span) {
    uint *first = span.first, *end = first + span.count;
    for (uint *next = first + 1; next < end; next++) {
        uint value = *next, *hole = next;
        for (; hole != first && hole[-1] > value; hole--)
            *hole = hole[-1];
        *hole = value;
    }
}

void pointers(void) {
    HLSL_COMPUTE(8, 1, 1);
    HLSL_INPUT(uint, thread, SV_GroupIndex);
    HLSL_BUFFER(uint, results, u0);
    HLSL_BUFFER(const uint, data, t1);
    uint own[12] = {0}, *out = results + 24 * thread;
    for (uint i = 0; i < 10; i++)
        own[i] = out[12 + i] = data[thread + i] % 1000 * PRIMES[(thread + i) % 8];
    sort((struct Span){own, 12});
    sort((struct Span){out + 12, 10});
    *(thread & 1 ? &own[3] : &own[thread]) += 1;
    memcpy(out, own, sizeof own);
}

void atomics(void) {
    HLSL_COMPUTE(64, 1, 1);
    HLSL_INPUT(uint, thread, SV_GroupIndex);
    HLSL_BUFFER(atomic_uint, results, u0);
    HLSL_SHARED(int, extremes, 2);
    HLSL_SHARED(float, ring, 64);
    ring[thread] = thread * 0.5f;
    if (thread < 2)
        extremes[thread] = 0;
    hlsl_group_barrier();
    __atomic_fetch_min(&extremes[0], 20 - (int)thread, __ATOMIC_RELAXED);
    __atomic_fetch_max(&extremes[1], 20 - (int)thread, __ATOMIC_RELAXED);
    atomic_fetch_sub(&results[0], thread);
    atomic_fetch_or(&results[1], 1u << thread % 20);
    atomic_fetch_xor(&results[2], thread * 77);
    uint expected = 0;
    if (atomic_compare_exchange_strong(&results[3], &expected, 5))
        results[4] += 1;
    hlsl_device_barrier();
    results[8 + thread] = extremes[thread & 1] + (int)ring[(thread + 9) % 64] + results[3];
}

void waves(void) {
    HLSL_COMPUTE(16, 1, 1);
    HLSL_INPUT(uint, thread, SV_GroupIndex);
    HLSL_BUFFER(uint, results, u0);
    uint *out = results + 24 * thread, bits = thread * 37 + 1, lanes[4];
    int signed_value = 5 - (int)thread;
    hlsl_wave_ballot(lanes, thread % 3 == 0);
    *out++ = lanes[0] + lanes[3];
    *out++ = hlsl_wave_lane_index() + 100 * hlsl_wave_lane_count() + 1000 * hlsl_wave_is_first_lane();
    *out++ = hlsl_wave_any(thread == 3) + 2 * hlsl_wave_all(thread > 3);
    *out++ = hlsl_wave_and_u32(bits | 6), *out++ = hlsl_wave_or_u32(bits), *out++ = hlsl_wave_xor_u32(bits);
    *out++ = hlsl_wave_min(signed_value), *out++ = hlsl_wave_min((uint)signed_value), *out++ = hlsl_wave_min(thread * 2.f);
    *out++ = hlsl_wave_max(signed_value), *out++ = hlsl_wave_max((uint)signed_value), *out++ = hlsl_wave_max(thread * 2.f);
    *out++ = hlsl_wave_sum(signed_value), *out++ = hlsl_wave_sum(bits), *out++ = hlsl_wave_sum(thread * 0.5f);
    *out++ = hlsl_wave_prefix_sum(bits), *out++ = hlsl_wave_prefix_sum(thread * 2.f);
    *out++ = hlsl_wave_read_first(bits), *out++ = hlsl_wave_read_lane(signed_value, 6), *out++ = hlsl_wave_read_lane(thread * 3.f, 2);
}

/* An optimiser that may copy the middle operation does so, to save the second test. */
void convergence(void) {
    HLSL_COMPUTE(8, 1, 1);
    HLSL_INPUT(uint, thread, SV_GroupIndex);
    HLSL_BUFFER(uint, results, u0);
    if (thread < 3)
        results[thread] = 1;
    uint sum = hlsl_wave_sum(thread);
    if (thread < 3)
        results[8 + thread] = sum;
    else
        results[32] = 7;
}

void maths(void) {
    HLSL_COMPUTE(8, 1, 1);
    HLSL_INPUT(uint, thread, SV_GroupIndex);
    HLSL_BUFFER(float, results, u0);
    float x = thread * 0.5f - 2, unit = x / 2.5f, positive = thread + 0.75f;
    float all[] = {
        floorf(x), ceilf(x), truncf(x), roundf(x), rintf(x), nearbyintf(x), fabsf(x), copysignf(3, x), fminf(x, 1), fmaxf(x, -1),
        fmaf(x, x, unit), fmodf(x, 0.75f), sqrtf(positive), expf(x), exp2f(x), exp2f((int)thread - 3), logf(positive),
        log2f(positive), log10f(positive), powf(positive, x), powf(x, thread % 4), powf(10, x), ldexpf(x, thread), sinf(x), cosf(x),
        tanf(unit), asinf(unit), acosf(unit), atanf(x), atan2f(x, unit - 0.1f), sinhf(x), coshf(x), tanhf(x),
    };
    memcpy(results + 40 * thread, all, sizeof all);
}
