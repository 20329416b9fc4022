// Only FXC's formats heed a register's profile and offset.
// targets: dxil spirv
// buffer t1 = 11
// buffer t2 = 22
#include "put.hlsli"

StructuredBuffer<uint> forAnotherStage : register(vs, t1);
StructuredBuffer<uint> withAnOffset : register(t2[3]);

[numthreads(1, 1, 1)]
void main() {
    put(uint2(forAnotherStage[0], withAnOffset[0]));  // = 11 22
}
