// hlslc -T cs_6_0 -HV 2018 -Gec
// buffer b0 = 5
#include "put.hlsli"

cbuffer Settings : register(b0) { int limit; };
struct A { int x; };
struct B { int y; };

static int calls = 0;
bool count() { calls++; return true; }

[numthreads(1, 1, 1)]
void main() {
    for (int i = 0; i < 2; i++) {}
    put(i);                                               // = 2
    for (int i = 0; i < 3; i++) {}
    put(i);                                               // = 3
    put(hidden(false) && count()); put(calls);            // = 0 1
    put(hidden(bool2(true, false)) ? int2(1, 2) : 9);     // = 1 9
    A a = { 4 };
    B b = a;
    put(b.y);                                             // = 4
    limit += 1;
    put(limit);                                           // = 6
}
