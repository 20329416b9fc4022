// Local, constant and shared arrays of structs, vectors and matrices.
#include "put.hlsli"

struct Cell {
    int2 pair;
    bool flag;
    float weights[3];
};

static const Cell table[2] = {{int2(1, 2), true, {3, 4, 5}}, {int2(6, 7), false, {8, 9, 10}}};
static const uint2x2 squares[2][2] = {{uint2x2(0, 1, 2, 3), uint2x2(4, 5, 6, 7)}, {uint2x2(8, 9, 10, 11), uint2x2(12, 13, 14, 15)}};
groupshared Cell cells[2][3];
groupshared uint4 counts[2];

[numthreads(1, 1, 1)]
void main() {
    uint zero = hidden(0u), one = hidden(1u), two = hidden(2u);
    put(table[one].pair[one]);          // = 7
    put(table[zero].flag);              // = 1
    put(table[one].weights[two]);       // = 10.0
    put(squares[one][zero][one]);       // = 10 11
    put(squares[0][one][one][zero]);    // = 6

    cells[one][two] = table[0];
    cells[zero][two] = table[1];
    cells[one][two].weights[one] = 40;
    GroupMemoryBarrierWithGroupSync();
    put(cells[1][2].weights[1]);        // = 40.0
    put(cells[0][2].weights[one]);      // = 9.0
    put(cells[1][two].flag);            // = 1

    counts[one] = uint4(1, 2, 3, 4);
    uint old;
    InterlockedAdd(counts[1][two], 10, old);
    InterlockedCompareExchange(counts[one].w, 4, 44, old);
    put(counts[1]);                     // = 1 2 13 44

    float3 points[6];
    for (uint i = 0; i < 6; ++i) points[i] = float3(i, 10 * i, 100 * i) + zero;
    points[two + 2][one] = -1;
    put(points[two * 2]);               // = 4.0 -1.0 400.0
    put(points[two + 3].z);             // = 500.0
}
