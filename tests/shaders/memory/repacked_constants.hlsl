// A constant buffer's array, cast to another shape and indexed at run time.
#include "put.hlsli"

cbuffer Block : register(b0) {
    // buffer b0 = 0 0 0 0  1 2 3 4  5 6 7 8  9 10 11 12  13 14 15 16
    uint4 padding;
    uint4 packed[4];
};

struct Pair {
    uint4 first;
    uint4 second;
};

static const uint words[16] = (uint[16])packed;
static const float2 halves[8] = (float2[8])packed;
static const Pair pairs[2] = (Pair[2])packed;

[numthreads(1, 1, 1)]
void main() {
    put(words[hidden(6u)]);             // = 7
    put(words[hidden(11u) + 1]);        // = 13
    put(halves[hidden(5u)]);            // = 11.0 12.0
    put(pairs[hidden(1u)].second.yz);   // = 14 15

    uint changed[16] = (uint[16])packed;
    changed[hidden(2u)] = 99;
    put(changed[hidden(2u)]);           // = 99
    put(changed[hidden(3u)]);           // = 4
}
