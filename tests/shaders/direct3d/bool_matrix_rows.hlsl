// A bool matrix shares no row of a constant buffer with a 32-bit value, unless it is in an array or a struct.
// targets: dxil
// buffer b0 = 1 0 0 0  1 0 0 0  2 0 0 0  0 3 0 0  0 1 4 0
#include "put.hlsli"

struct Nested { uint before; bool1x1 flag; uint after; };

cbuffer Constants : register(b0) {
    uint before;
    bool2x1 flags;
    uint after;
    bool1x1 array[1];
    uint after_array;
    Nested nested;
};

[numthreads(1, 1, 1)]
void main() {
    put(uint4(before, flags._11, flags._21, after));        // = 1 1 0 2
    put(uint3(after_array, nested.flag._11, nested.after)); // = 3 1 4
}
