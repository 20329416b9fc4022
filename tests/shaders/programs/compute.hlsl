// hlslc -T cs_6_0 -E downsample
// hlslc -T cs_6_0 -E simulate
// hlslc -T cs_6_0 -E compress
// hlslc -T cs_6_0 -E sort -Wno-conversion
#include "engine.hlsli"

#define THREADS 64
#define ROOT_SIGNATURE "RootFlags(0), CBV(b0), CBV(b1), " \
    "DescriptorTable(SRV(t0, numDescriptors = 16), UAV(u0, numDescriptors = 8)), " \
    "StaticSampler(s1, addressU = TEXTURE_ADDRESS_CLAMP, filter = FILTER_MIN_MAG_MIP_POINT)"

struct Particle { float3 position; float life; float3 velocity; uint colour; };

Texture2D<float3> source : register(t0);
Texture2D<float> depths : register(t1);
RWTexture2D<float4> halfSize : register(u0);
RWTexture2D<float> quarterSize : register(u1);
RWStructuredBuffer<Particle> particles : register(u2);
RWByteAddressBuffer counters : register(u3);
RWStructuredBuffer<uint4> blocks : register(u4);
RWBuffer<uint> keys : register(u5);

groupshared float3 tile[THREADS];
groupshared uint nearest;

[RootSignature(ROOT_SIGNATURE)]
[numthreads(8, 8, 1)]
void downsample(uint index : SV_GroupIndex, uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID) {
    uint width, height;
    source.GetDimensions(width, height);
    float2 uv = (id.xy + 0.5) * 2 / float2(width, height);
    if (index == 0) nearest = 0;
    float3 colour = source.SampleLevel(pointClamp, uv, 0.0f);
    tile[index] = colour;
    halfSize[id.xy] = float4(colour / (1 + luminance(colour)), 1);
    GroupMemoryBarrierWithGroupSync();
    InterlockedMax(nearest, asuint(largest(depths.Gather(pointClamp, uv))));
    [unroll] for (uint step = THREADS / 2; step > 0; step >>= 1) {
        if (index < step) tile[index] += tile[index + step];
        GroupMemoryBarrierWithGroupSync();
    }
    if ((index & 0x9) == 0) quarterSize[id.xy >> 1] = luminance(tile[0]) * asfloat(nearest);
}

static uint seed;
float random() { seed = hash(seed); return float(seed) / 4294967296.0; }

[numthreads(THREADS, 1, 1)]
void simulate(uint3 id : SV_DispatchThreadID) {
    if (id.x >= counters.Load(0)) return;
    seed = id.x + frameNumber;
    Particle particle = particles[id.x];
    int bounces = 0;
    do {
        float reach;
        if (!hitsBox(particle.position, 1 / particle.velocity, camera.planes[0].xyz, camera.planes[bounces].xyz, reach)) break;
        particle.position += particle.velocity * reach;
        float sine, cosine;
        sincos(random() * 2 * PI, sine, cosine);
        particle.velocity.xy = mul(float2x2(cosine, -sine, sine, cosine), particle.velocity.xy);
    } while (++bounces < 6);
    particle.life -= time;
    particle.colour = packUnit(unpackUnit(particle.colour) * particle.life);
    if (particle.life <= 0) {
        uint slot;
        counters.InterlockedAdd(4, 1, slot);
        counters.Store2(8 + slot * 8, uint2(id.x, f32tof16(particle.life)));
    } else {
        particles[id.x] = particle;
    }
}

static const uint PARTITIONS[16] = {
    0xCCCC, 0x8888, 0x0FF0, 0x3333, 0x00FF, 0x0F0F, 0x5555, 0x6666, 0x1248, 0x8421, 0xF000, 0x000F, 0x7E7E, 0x9669, 0x0660, 0xA5A5,
};
static const uint3 BITS[3] = { uint3(5, 6, 5), uint3(4, 4, 4), uint3(7, 7, 6) };

struct Candidate { uint error; uint mode; uint4 low, high; };
groupshared Candidate candidates[THREADS];

uint errorBetween(int4 a, int4 b) { int4 d = a - b; return d.x * d.x + d.y * d.y + d.z * d.z + d.w * d.w; }

void pack(out uint4 block, uint2x4 ends, uint mode, uint chosen[16]) {
    block = 1 << mode;
    if (0 == mode) {
        block.x |= ((ends[0].r & 0xF8) << 2) | ((ends[1].r & 0xF8) << 7) | ((ends[0].g & 0xFC) << 13) | ((ends[1].g & 0xFC) << 19);
        block.y = ((ends[0].b & 0xF8) >> 3) | ((ends[1].b & 0xF8) << 2) | (ends[0].a << 10) | (ends[1].a << 18);
    } else if (1 == mode) {
        block.x |= ((ends[0].r >> 4) << 2) | ((ends[1].r >> 4) << 6) | ((ends[0].g >> 4) << 10) | ((ends[1].g >> 4) << 14);
        block.y = ((ends[0].b >> 4) & 0x0000000F) | (ends[1].b & 0x000000F0) | ((ends[0].a << 8) & 0x0000FF00);
    } else {
        block.xy = uint2(ends[0].r + ends[0].g * 128, ends[1].r + ends[1].g * 128) << 3;
    }
    for (uint i = 0; i < 8; i++) block.z |= chosen[i] << (i * 4);
    for (uint j = 8; j < 16; j++) block.w |= chosen[j] << (j * 4 - 32);
}

[numthreads(THREADS, 1, 1)]
void compress(uint index : SV_GroupIndex, uint3 group : SV_GroupID) {
    uint4 pixels[16];
    uint2x4 ends = { 255, 255, 255, 255, 0, 0, 0, 0 };
    uint mode = index % 3, chosen[16];
    for (uint i = 0; i < 16; i++) {
        pixels[i] = uint4(source.Load(uint3(group.xy * 4 + uint2(i % 4, i / 4), 0)) * 255, 255);
        if ((PARTITIONS[index / 4] >> i) & 0x01) {
            ends[0] = min(ends[0], pixels[i]);
            ends[1] = max(ends[1], pixels[i]);
        }
    }
    ends[0].rgb = ends[0].rgb >> (8 - BITS[mode]) << (8 - BITS[mode]);
    int4 span = ends[1] - ends[0];
    uint error = 0;
    [loop] for (uint p = 0; p < 16; p++) {
        int along = dot(span, int4(pixels[p] - ends[0]));
        chosen[p] = along <= 0 ? 0 : (along < dot(span, span) ? uint(along * 15.49 / dot(span, span)) : 15);
        error += errorBetween((ends[0] * (15 - chosen[p]) + ends[1] * chosen[p] + 7) / 15, pixels[p]);
    }
    candidates[index].error = error;
    candidates[index].mode = mode;
    candidates[index].low = ends[0];
    candidates[index].high = ends[1];
    [unroll] for (uint step = 32; step != 0; step /= 2) {
        GroupMemoryBarrierWithGroupSync();
        if (index < step && candidates[index].error > candidates[index + step].error) candidates[index] = candidates[index + step];
    }
    if (index == 0) pack(blocks[group.y * tiles.x + group.x], uint2x4(candidates[0].low, candidates[0].high), candidates[0].mode, chosen);
}

groupshared uint sorted[THREADS];

[numthreads(THREADS, 1, 1)]
void sort(uint index : SV_GroupIndex, uint3 id : SV_DispatchThreadID) {
    sorted[index] = keys[indices[id.x]];
    for (uint size = 2; size <= THREADS; size <<= 1) {
        for (uint stride = size >> 1; stride > 0; stride >>= 1) {
            GroupMemoryBarrierWithGroupSync();
            uint own = sorted[index], other = sorted[index ^ stride];
            if ((own > other) == (bool)(size & index) != (bool)(stride & index)) exchange(own, other);
            AllMemoryBarrierWithGroupSync();
            sorted[index] = other;
        }
    }
    keys[id.x] = sorted[index] + countbits(reversebits(id.x));
}
