// Wave operations that take more than one of SPIR-V's instructions.
// hlslc -T cs_6_7
// hlslc -T cs_6_7 -fspv-use-vulkan-memory-model
// targets: spirv
#include "put.hlsli"

groupshared uint4 seen[8];

[numthreads(8, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    bool2 areEqual = WaveActiveAllEqual(uint2(thread, hidden(3u)));
    seen[thread] = uint4(
        WavePrefixCountBits(thread % 3 == 0),
        QuadReadLaneAt(thread * 10, 3 - thread % 4),
        QuadAny(thread == 6) + 2 * QuadAll(thread < 6),
        areEqual.x + 2 * areEqual.y);
    GroupMemoryBarrierWithGroupSync();
    if (thread == 0) {
        put(seen[1]);   // = 1 20 2 2
        put(seen[7]);   // = 3 40 1 2
    }
}
