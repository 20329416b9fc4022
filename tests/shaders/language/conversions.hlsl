// Splats, truncations, flat casts and initializer lists.
#include "put.hlsli"

struct Mixed { int2 i; float f; bool b; };
struct Floats { float values[4]; };
enum Flags { Red = 1, Green = Red * 2, Blue = 4 };
enum High { Top = 0x80000000 };
enum class Mode : uint { Off, On = 0x80000000 };

[numthreads(1, 1, 1)]
void main() {
    Mixed mixed = { float3(1.9, -2.9, 3.5), 7 };
    put(mixed.i); put(mixed.f); put(mixed.b);         // = 1 -2 3.5 1
    Floats floats = (Floats)mixed;
    put((float4)floats);                              // = 1.0 -2.0 3.5 1.0
    put(((Mixed)hidden(2.5f)).i);                     // = 2 2

    int3x3 grid = { 1, 2, 3, { 4, 5, 6 }, int3(7, 8, 9) };
    put((int4)(int2x2)grid);                          // = 1 2 4 5
    put(grid._m12_m20);                               // = 6 7
    put(grid._13);                                    // = 3

    int2 pairs[] = { 1, 2, 3, 4, int2(5, 6) };
    put(sizeof(pairs)); put(pairs[hidden(2l)]);        // = 24 5 6

    int total = hidden(7l);
    total *= 0.5;
    put(total);                                       // = 3
    float2 shorter = float4(1, 2, 3, 4).xyz + float2(10, 20);
    put(shorter);                                     // = 11.0 22.0

    Flags flags = Red | Blue;
    put((int)flags + Green);                          // = 7
    put(flags - 6 < 0); put((float)(flags > 9 ? Red : -1)); // = 1 -1.0
    flags = ~Red;
    put((int)flags); put((float)Top);                 // = -2 2147483648.0
    put((int)1e10); put((uint)-1.0);                  // = 0x7fffffff 0
    put((uint)Mode::On > (uint)Mode::Off);            // = 1
}
