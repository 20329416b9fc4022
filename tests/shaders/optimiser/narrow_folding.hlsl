// hlslc -T cs_6_2 -enable-16bit-types
// The bit searches and signs of 16- and 64-bit integers, and the elements of a matrix of halves, folded and not.
#include "../put.hlsli"

void report(uint zero) {
    put(uint(firstbithigh(int16_t(zero - 6))));
    put(uint(firstbitlow(uint16_t(zero))));
    put(uint(firstbitlow(uint64_t(zero + 1) << 40)));
    put(int(sign(int16_t(zero - 9))));
    put(int(sign(int64_t(zero + 1) << 32)));
    half2x2 grid = half2x2(1, 2, 3, 4) * half(zero + 1);
    grid._m01 += grid[1][zero];
    put(float(grid[0].y));
}

[numthreads(1, 1, 1)]
void main() {
    report(0);           // = 2 -1 40 -1 1 5.0
    report(hidden(0u));  // = 2 -1 40 -1 1 5.0
}
