// Fall-through, and the ways out of each kind of loop.
#include "put.hlsli"

uint cases(uint selector) {
    uint sum = 0;
    switch (selector) {
    case 1: sum += 1;
    default: sum += 10;
    case 2: uint later = 100; sum += later;
        if (selector == 2) break;
    case 4: sum += 1000; break;
    case 3: later = 5; return later;
    }
    return sum;
}

[numthreads(1, 1, 1)]
void main() {
    for (uint selector = hidden(0u); selector < 5; selector++)
        put(cases(selector));                   // = 1110 1111 100 5 1000

    uint i = hidden(0u), sum = 0;
    do {
        if (++i % 2 == 0) continue;
        sum += i;
    } while (i < 6);
    put(uint2(i, sum));                         // = 6 9

    for (sum = 0; uint left = i; i = left - 2)
        sum += left;
    put(sum);                                   // = 12
}
