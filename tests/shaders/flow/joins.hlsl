// Paths that skip, share and leave blocks.
#include "put.hlsli"

int classify(uint x) {
    int result = 0;
    switch (x) {
    case 0:
    case 1: result = 10; break;
    case 2: return -1;
    case 3: break;
    case 4: result = 5;
    default: result += 1;
    }
    return result;
}

uint2 firstPair(uint sum) {
    [loop] for (uint a = 1; a < 5; ++a) {
        [loop] for (uint b = 0; b < 4; ++b) {
            if (b == a) continue;
            if (a + b == sum) return uint2(a, b);
        }
    }
    return 99;
}

uint2 swapped(uint times) {
    uint a = 1, b = 2;
    [loop] for (uint i = 0; i < 7; ++i) {
        if (i == times) break;
        uint old = a;
        a = b;
        b = old;
    }
    return uint2(a, b);
}

[numthreads(1, 1, 1)]
void main() {
    [loop] for (uint x = hidden(0u); x < 6; ++x) put(classify(x));  // = 10 10 -1 0 6 1
    put(firstPair(hidden(2u)));     // = 2 0
    put(firstPair(hidden(6u)));     // = 4 2
    put(firstPair(hidden(8u)));     // = 99 99
    put(swapped(hidden(2u)));       // = 1 2
    put(swapped(hidden(9u)));       // = 2 1
}
