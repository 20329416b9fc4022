// Matrices of every shape and scalar type, in arithmetic and in products.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    int2x3 m = int2x3(hidden(int3(1, 2, 3)), hidden(int3(4, 5, 6)));
    float2x3 f = m;
    put(mul(m, int3(1, 0, 2)));                             // = 7 16
    put(mul(int2(1, 10), m));                               // = 41 52 63
    put((int4)mul(m, transpose(m)));                        // = 14 32 32 77
    put((float4)mul(f, transpose(f)));                      // = 14.0 32.0 32.0 77.0
    put((float4)mul((float2x1)f, (float1x2)f));             // = 1.0 2.0 4.0 8.0
    put(mul((float1x3)f, float3(1, 1, 1)));                 // = 6.0
    put(determinant((float2x2)f));                          // = -3.0
    put((m > 2)[0]);                                        // = 0 0 1
    put(select(m % 2 == 0, m, -m)[1]);                      // = 4 -5 6
    put(bool2(any(m > 5), all(m > 5)));                     // = 1 0

    uint one = hidden(1u);
    m[one][one] = 50;
    m._m00_m12[one] = 60;
    m._12_21 += 100;
    put(m[0]);                                              // = 1 102 3
    put(m[one]);                                            // = 104 50 60
}
