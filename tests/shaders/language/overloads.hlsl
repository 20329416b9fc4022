// Which overload a call picks.
#include "put.hlsli"

int kind(float x) { return 1; }
int kind(uint x) { return 2; }
int kind(bool x) { return 3; }

int width(float2 x) { return 2; }
int width(float4 x) { return 4; }

int precision(float x) { return 32; }
int precision(int x) { return 0; }

int halves(float x) { return 1; }
int halves(half x) { return 2; }
int unsized(int values[]) { return 7; }

struct A { int a; };
struct B : A { int b; };
struct C : B { int c; };
int nearest(A x) { return x.a; }
int nearest(B x) { return x.b; }

int scaled(int x, int by = 10);
int scaled(int x, int by) { return x * by; }

namespace shapes {
    struct Square { int side; };
    int area(Square s) { return s.side * s.side; }
}

// An intrinsic that fits comes before a function of its name.
float max(float a, float b) { return -1; }
int max(A a, A b) { return a.a + b.a; }

[numthreads(1, 1, 1)]
void main() {
    put(int3(kind(1), kind(1.0), kind(true)));  // = 2 1 3
    put(kind(hidden(5l)));                       // = 2
    put(width(float3(1, 2, 3)));                // = 2
    put(width(float4(1, 2, 3, 4)));             // = 4
    put(precision((half)1));                    // = 32
    half2 h = 1;
    put(int2(halves(abs(h.x)), halves(dot(h, h)))); // = 2 1
    int pair[2] = { 1, 2 };
    put(unsized(pair));                         // = 7
    C c = { 1, 2, 3 };
    put(nearest(c));                            // = 2
    put(int2(scaled(2), scaled(2, 3)));         // = 20 6
    shapes::Square square = { 5 };
    put(area(square));                          // = 25
    put(max(hidden(1.0f), 2.0f));               // = 2.0
    put(max((A)c, (A)c));                       // = 2
}
