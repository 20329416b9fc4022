// Model 5.0 cannot index resources: a loop is unrolled if it can be, and otherwise each element gets its own access.
// hlslc -T cs_5_0
// targets: dxbc fxc
// buffer t0 = 1
// buffer t1 = 20
// buffer t2 = 300
#include "../put.hlsli"

StructuredBuffer<uint> parts[3];

[numthreads(1, 1, 1)]
void main() {
    uint all = 0, some = 0;
    for (uint i = 0; i < 3; i++)
        all += parts[i][0];
    [unroll] for (uint j = 0; j < hidden(2u); j++)
        some += parts[j][0];
    put(uint3(all, some, parts[hidden(2u)][0]));  // = 321 21 300
}
