// Operations that share one instruction, and copies that vanish.
// targets: dxil spirv dxbc
// buffer b0 = 1.0 2.0 3.0 4.0  5.0 6.0 7.0 8.0  1.0 2.0 3.0 4.0  5.0 6.0 7.0 8.0  0x12345678 0xffffffff 3 0
#include "put.hlsli"

cbuffer Settings : register(b0) { column_major float4x2 columns; row_major float2x4 rows; uint4 words; };

[numthreads(1, 1, 1)]
void main() {
    float4 v = rows[0].wzyx;
    put(mul(v, columns)); put(mul(rows, float4(v.xyz, 2)));            // = 20.0 60.0  24.0 68.0
    put(mul(v.xy, rows));                                              // = 19.0 26.0 33.0 40.0
    put(v.x * rows[1].y - v.z * rows[1].x + rows[1].w * v.w);          // = 22.0

    put(words.x >> 4 & 0xff); put(asint(words.y) >> 28 & 0xff);        // = 0x67 0xff
    put((words.x & 0xf) << 30); put(words.x << 4 & 0xff8);             // = 0 0x780
    put(words.y & ~0xf0 | (words.x & 0xf) << 4);                       // = 0xffffff8f
    put(words.x << 8 | words.z & 1); put(words.x << 1 | words.z & 3);  // = 0x34567801 0x2468acf3
    put(words.z - (words.z << 2)); put(words.z + (words.x != 0));      // = -9 4
    put(and(!words.w, words.z > 2)); put(or(!words.z, words.z > 3));   // = 1 0
    put(firstbithigh(words.zw));                                       // = 1 -1

    // The old value is still needed after the new one is there.
    uint2 pair = words.zw;
    uint last = 0;
    [loop] for (uint i = 0; i < words.z; i++) {
        last = pair.x;
        pair = uint2(pair.x + pair.y, pair.x);
    }
    put(pair); put(last);                                              // = 9 6 6

    uint chosen = 7;
    [branch] if (words.w)
        chosen = words.x;
    put(chosen);                                                       // = 7
}
