// The two places where a matrix's order in a buffer is not the one that the language suggests.
// targets: dxil
#include "put.hlsli"

// buffer t0 = 1.0 2.0 3.0 4.0
ByteAddressBuffer bytes : register(t0);
// buffer t1 = 1.0 2.0 3.0 4.0
StructuredBuffer<row_major float2x2> matrices : register(t1);

struct Wrapped {
    float2x2 inner;
};

[numthreads(1, 1, 1)]
void main() {
    put(bytes.Load<float2x2>(0)[0]);        // = 1.0 2.0
    put(bytes.Load<Wrapped>(0).inner[0]);   // = 1.0 3.0
    put(matrices[0][0]);                    // = 1.0 3.0
}
