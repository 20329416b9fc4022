// What DXBC has no one instruction for.
// targets: dxil spirv dxbc
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    int2 a = hidden(int2(-7, 7)), b = hidden(int2(2, -2));
    put(a / b); put(a % b); put(a * b - a);                   // = -3 -3 -1 1 -7 -21
    put(hidden(7u) / hidden(2u)); put(hidden(7u) % hidden(4u)); // = 3 3
    put(acos(hidden(float2(0.5, -0.5))));                     // = 1.04720 2.09440
    put(asin(hidden(1.0f)));                                  // = 1.57080
    put(atan(hidden(float3(0.5, -2, 0))));                    // = 0.46365 -1.10715 0.0
    float x = hidden(0.5f);
    put(float4(tan(x), sinh(x), cosh(x), tanh(x)));           // = 0.54630 0.52110 1.12763 0.46212
    put(isnan(hidden(asfloat(uint2(0x7fc00000, 0x7f800000))))); // = 1 0
    put(isfinite(hidden(asfloat(uint2(0xff800000, 1)))));     // = 0 1
    put(firstbithigh(hidden(uint2(0x50, 1))));                // = 6 0
    put(asuint(-abs(x)));                                     // = 0xbf000000
}
