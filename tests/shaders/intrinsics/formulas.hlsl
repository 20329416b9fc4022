// The intrinsics that lowering writes out as formulas, on values that are not known until they run.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    float whole, exponent, sine, cosine;
    put(modf(hidden(-2.25f), whole));                       // = -0.25
    put(whole);                                             // = -2.0
    put(frexp(hidden(12.0f), exponent));                    // = 0.75
    put(exponent);                                          // = 4.0
    put(frexp(hidden(0.0f), exponent) + exponent);          // = 0.0
    sincos(hidden(1.0f), sine, cosine);
    put(float2(sine, cosine));                              // = 0.841471 0.540302
    put(ldexp(hidden(3.0f), 2));                            // = 12.0
    put(log10(hidden(1000.0f)));                            // = 3.0
    put(degrees(radians(hidden(90.0f))));                   // = 90.0
    put(rcp(hidden(4.0f)));                                 // = 0.25
    put(isnormal(hidden(float3(1, 0, 1.#INF))));            // = 1 0 0
    put(lit(hidden(0.5f), 0.5, 2));                         // = 1.0 0.5 0.25 1.0
    put(lit(hidden(-0.5f), 0.5, 2));                        // = 1.0 0.0 0.0 1.0
    put(dst(hidden(float4(1, 2, 3, 4)), 5));                // = 1.0 10.0 3.0 5.0
    put(faceforward(float2(1, 2), hidden(float2(1, 0)), float2(-1, 0))); // = 1.0 2.0
    put(D3DCOLORtoUBYTE4(hidden(float4(1, 0.5, 0, 1))));    // = 0 127 255 255
    put(AddUint64(hidden(uint2(~0u, 1)), uint2(2, 1)));     // = 1 3

    float x = hidden(-3.0f);
    put(float4(length(x), distance(x, 1), normalize(x), reflect(x, 1))); // = 3.0 4.0 -1.0 3.0

    uint low, high;
    asuint((double)x, low, high);
    put(uint2(low, high));                                  // = 0 0xc0080000
    put((float)asdouble(low, high));                        // = -3.0
}
