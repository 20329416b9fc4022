// Values that must share registers, swap them, and outlive loops.
// targets: dxil spirv dxbc
// buffer b0 = 3 0 0 0  1.0 2.0 3.0 4.0  5.0 6.0 7.0 8.0
#include "put.hlsli"

cbuffer Settings : register(b0) { uint rounds; float4 rows[2]; };
static const int2 Table[3] = { 1, 2, 3, 4, 5, 6 };
groupshared uint counts[4];

[numthreads(1, 1, 1)]
void main() {
    float4 v = rows[hidden(1u)];
    put(saturate(v.wzyx * 0.25 - abs(-rows[0])));             // = 1.0 0.0 0.0 0.0
    put(dot(float3(v.x, rows[0].y, 2), v.zzw));               // = 65.0

    int3 turning = hidden(int3(1, 2, 3));
    int kept = hidden(40l);
    [loop] for (uint i = 0; i < rounds + 1; i++) {
        turning = turning.yzx;
        if (i == 1)
            continue;
        turning.x += kept;
    }
    put(turning); put(kept);                                  // = 82 3 41 40

    float2 cells[3] = { 1, 2, 3, 4, 5, 6 };
    cells[hidden(1u)] = cells[hidden(2u)].yx;
    cells[hidden(1u)].x += 10;
    put(cells[hidden(1u)]); put(Table[hidden(2u)]);           // = 16.0 5.0 5 6

    uint before;
    counts[hidden(2u)] = 7;
    InterlockedAdd(counts[2], 5, before);
    InterlockedMax(counts[2], 9);
    put(uint2(before, counts[2]));                            // = 7 12

    switch (hidden(2u)) {
    case 1: put(10u); break;
    case 2: put(20u);                                         // = 20
    default: put(30u);                                        // = 30
    }
}
