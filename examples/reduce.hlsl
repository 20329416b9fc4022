// Sums a buffer: first within each wave, then across the thread group, and last with one atomic for the group.
//
//   hlslc -T cs_6_0 -fspv-target-env=vulkan1.1 reduce.hlsl
//
// Wave operations need one of the newer formats:
//   targets: dxil spirv

static const uint GroupSize = 256;

StructuredBuffer<uint> values : register(t0);
RWByteAddressBuffer total : register(u0);

groupshared uint groupSum;

template <typename T>
T loadOr(StructuredBuffer<T> buffer, uint index, T fallback) {
    uint count, stride;
    buffer.GetDimensions(count, stride);
    return index < count ? buffer[index] : fallback;
}

[numthreads(GroupSize, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
    if (lane == 0)
        groupSum = 0;
    GroupMemoryBarrierWithGroupSync();

    uint waveSum = WaveActiveSum(loadOr(values, id, 0u));
    if (WaveIsFirstLane())
        InterlockedAdd(groupSum, waveSum);
    GroupMemoryBarrierWithGroupSync();

    if (lane == 0)
        total.InterlockedAdd(0, groupSum);
}
