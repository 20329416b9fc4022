// Minimum precision starts a new row of a constant buffer, unless it is in an array or a struct.
// targets: dxil
// buffer b0 = 0 0 0 0  0 1 0 0  0 2 0 0  0 0 0 0  3 0 0 0
#include "put.hlsli"

struct Small { min16uint value; };

cbuffer Constants : register(b0) {
    min16uint array[2];
    uint after_array;
    Small small;
    uint after_struct;
    min16uint scalar;
    uint after_scalar;
};

[numthreads(1, 1, 1)]
void main() {
    put(uint3(after_array, after_struct, after_scalar));    // = 1 2 3
}
