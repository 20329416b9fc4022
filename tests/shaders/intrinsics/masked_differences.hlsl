// DXBC has this too, but its judge cannot run it.
// targets: dxil spirv
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put(msad4(hidden(0x01000002u), uint2(0x04030201, 0x08070605), 10)); // = 14 14 16 18
}
