// The functions that DXIL has no instruction for.
// targets: dxil
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    float one = hidden(1.0f), zero = hidden(0.0f);
    put(atan2(float4(one, one, -one, -one), float4(one, -one, -one, zero)));    // = 0.785398 2.356194 -2.356194 -1.570796
    put(fmod(float2(7.5, -7.5) * one, 2));                      // = 1.5 -1.5
    put(pow(2 * one, float2(2, 0.5)));                          // = 4.0 1.414214
    put(smoothstep(1, 3, float3(0, 1.5, 4) * one));             // = 0.0 0.15625 1.0
    put(sign(float3(-2, 0, 3) * one));                          // = -1 0 1
    put(step(1, float2(0.5, 1) * one));                         // = 0.0 1.0
    put(cross(float3(one, 2, 3), float3(4, 5, 7)));             // = -1.0 5.0 -3.0
    put(reflect(float2(one, -2), float2(0, 1)));                // = 1.0 2.0
    put(refract(float2(0.6, -0.8) * one, float2(0, 1), 0.5));   // = 0.3 -0.953939
    put(refract(float2(0.8, -0.6) * one, float2(0, 1), 2));     // = 0.0 0.0
    put(determinant(float3x3(one, 2, 3, 0, 4, 5, 1, 0, 6)));    // = 22.0
    put(determinant(float4x4(one, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, 0))); // = 30.0
    put(firstbithigh(hidden(uint2(0x90, 0))));                  // = 7 -1
    put(firstbithigh(hidden(-8l)));                             // = 2
    put(hidden(1u) << hidden(33u));                             // = 2
    put(abs(hidden(-5l)));                                      // = 5
}
