// Types that lie in a buffer in another form than their values have, copied whole and in part.
// hlslc -T cs_6_0
// hlslc -T cs_6_0 -fspv-target-env=vulkan1.0
// buffer b0 = 1 0 0 0  2 0 0 0  3 0 0 0  4 5 0 0  6 7 0 0  8 9 0 7
// buffer u1 = 0 0 0 0 0 0 0 0  0 0 0 0 0 0 0 0
#include "put.hlsli"

cbuffer Constants : register(b0) {
    int1x3 spread;
    int2x3 columns;
    bool2 flags;
};

struct Record {
    int2x3 grid;
    bool2 flags;
};
RWStructuredBuffer<Record> records : register(u1);

[numthreads(1, 1, 1)]
void main() {
    put(spread[0]);                         // = 1 2 3
    put(columns[hidden(1u)]);               // = 5 7 9
    put(columns[0][hidden(2u)]);            // = 8
    put(flags);                             // = 0 1

    Record record = { columns, flags };
    records[0] = record;
    records[1] = records[hidden(0u)];
    records[1].grid[hidden(0u)] = spread[0];
    Record copy = records[hidden(1u)];
    put(copy.grid[0]);                      // = 1 2 3
    put(copy.grid[1]);                      // = 5 7 9
    put(copy.flags);                        // = 0 1
}
