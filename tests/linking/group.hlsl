// Groupshared memory, barriers, and waves in a loop that threads leave at different times.
// DXC's linker fails on this.
// hlslc -T cs_6_0

#if PART == 1
#include "put.hlsli"

uint reversed(uint index, uint value);
uint sizeOfClass(uint key);

[shader("compute")] [numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
    Results[index] = reversed(index, 10 * index);               // = 30 20 10 0
    Results[4 + index] = sizeOfClass(hidden(index == 2));       // = 3 3 1 3
}
#else
groupshared uint values[4];

export uint reversed(uint index, uint value) {
    values[index] = value;
    GroupMemoryBarrierWithGroupSync();
    return values[3 - index];
}

export uint sizeOfClass(uint key) {
    uint size;
    for (;;) {
        if (WaveReadLaneFirst(key) == key) {
            size = WaveActiveCountBits(true);
            break;
        }
    }
    return size;
}
#endif
