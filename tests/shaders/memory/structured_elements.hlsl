// Matrices, arrays and 64-bit numbers in structured and raw buffers.
// targets: dxil spirv
// hlslc -T cs_6_0
// hlslc -T cs_6_3
#include "put.hlsli"

struct Item {
    column_major float2x3 columns;
    row_major float2x2 rows;
    uint2 pairs[2];
};

struct Wide {
    uint64_t count;
    double scale;
};

// buffer t0 = 1.0 2.0 3.0 4.0 5.0 6.0  7.0 8.0 9.0 10.0  11 12 13 14
StructuredBuffer<Item> items : register(t0);
// buffer t1 = 5 6 0 0x40040000
StructuredBuffer<Wide> wides : register(t1);
// buffer u1 = 0 0 0 0 0 0 0 0 0 0 0 0 0 0
RWStructuredBuffer<Item> copies : register(u1);
// buffer u2 = 0 0 0 0 0 0 0 0
RWByteAddressBuffer bytes : register(u2);

// buffer t2 = 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
ByteAddressBuffer words : register(t2);

[numthreads(1, 1, 1)]
void main() {
    uint zero = hidden(0u), one = hidden(1u);
    put(items[zero].columns[one]);          // = 2.0 4.0 6.0
    put(items[0].columns[0][one + 1]);      // = 5.0
    put(items[0].rows[one]);                // = 9.0 10.0
    put(items[0].pairs[one][one]);          // = 14

    copies[0] = items[0];
    copies[0].columns[one] = float3(20, 40, 60);
    copies[0].pairs[zero].y = 99;
    Item copy = copies[zero];
    put(copy.columns[0]);                   // = 1.0 3.0 5.0
    put(copy.columns[1]);                   // = 20.0 40.0 60.0
    put(copy.pairs[0]);                     // = 11 99

    put(words.Load<Item>(4).pairs[one]);    // = 14 15

    Wide wide = wides[zero];
    put((uint)(wide.count >> 32));          // = 6
    put((float)wide.scale);                 // = 2.5
    wide.count += 0xffffffff;
    bytes.Store(8, wide);
    put(bytes.Load4(8 + zero));             // = 4 7 0 0x40040000
}
