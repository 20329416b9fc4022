// Scalars, vectors, structs and arrays cross from one library to the other.
// hlslc -T cs_6_0
// hlslc -T cs_6_6

struct Inner { uint2 pair; bool flag; };
struct Outer { float3 position; Inner inner[2]; int count; };

#if PART == 1
#include "put.hlsli"

float scalars(float a, int b, uint c, bool d);
int3 vectors(int3 a, bool3 chosen);
void split(float4 whole, out float2 low, inout float2 high);
Outer moved(Outer outer, float3 by);
void count(inout Outer outer);
float pick(const float values[4], uint which);
void fill(out uint squares[3]);
namespace Geometry { float area(float2 size); }
uint twice(uint x);
float twice(float x);

export uint fromFirst(uint x) { return x + 1000; }
uint callsBack(uint x);

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    put(scalars(hidden(1.5), hidden(-2l), 3, true));            // = 0.0
    put(vectors(hidden(int3(-8, 9, -10)), bool3(1, 0, 1)));     // = -4 9 -5

    float2 low, high = float2(10, 20);
    split(hidden(float4(1, 2, 3, 4)), low, high);
    put(float4(low, high));                                     // = 1.0 2.0 13.0 24.0

    Outer outer = { 1, 2, 3, 4, 5, false, 6, 7, true, -1 };
    Outer other = moved(outer, hidden(float3(10, 20, 30)));
    put(other.position);                                        // = 11.0 22.0 33.0
    put(outer.position.x);                                      // = 1.0
    count(other);
    put(other.inner[0].pair);                                   // = 4 5
    put(other.inner[1].pair);                                   // = 7 6
    put(other.inner[1].flag);                                   // = 0
    put(other.count);                                           // = 0

    float values[4] = { 1, 2, 4, 8 };
    put(pick(values, hidden(2u)));                              // = 4.0
    uint squares[3];
    fill(squares);
    put(squares[hidden(2u)]);                                   // = 9

    put(Geometry::area(hidden(float2(3, 4))));                  // = 12.0
    put(twice(hidden(21u)));                                    // = 42
    put(twice(hidden(0.25)));                                   // = 0.5
    put(callsBack(hidden(7u)));                                 // = 1014
}
#else
export float scalars(float a, int b, uint c, bool d) { return d ? a * b + c : 99; }
export int3 vectors(int3 a, bool3 chosen) { return select(chosen, a / 2, a); }
export void split(float4 whole, out float2 low, inout float2 high) { low = whole.xy; high += whole.zw; }
export Outer moved(Outer outer, float3 by) { outer.position += by; return outer; }

export void count(inout Outer outer) {
    outer.inner[1].pair = outer.inner[1].pair.yx;
    outer.inner[1].flag = !outer.inner[1].flag;
    outer.count++;
}

export float pick(const float values[4], uint which) { return values[which]; }
export void fill(out uint squares[3]) { for (uint i = 0; i < 3; i++) squares[i] = (i + 1) * (i + 1); }
namespace Geometry { export float area(float2 size) { return size.x * size.y; } }
export uint twice(uint x) { return x << 1; }
export float twice(float x) { return x + x; }

uint fromFirst(uint x);
export uint callsBack(uint x) { return fromFirst(2 * x); }
#endif
