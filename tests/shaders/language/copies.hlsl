// Arguments are copied in and out, wherever they live.
#include "put.hlsli"

RWStructuredBuffer<uint4> Buffer1 : register(u1);
// buffer u1 = 1 2 3 4
groupshared uint counters[2];
static uint global;

struct Counter {
    uint count;
    uint next() { return count++; }
};

void both(inout uint a, inout uint b) { a += 1; b += 10; }
uint peek(inout uint a) { a = 5; return global; }
void pair(out float2 a) { a = float2(1.5, 2.5); }
void count(inout uint shared_counters[2]) { InterlockedAdd(shared_counters[1], 3); }
uint first(uint start) { static uint n = start; return n++; }

[numthreads(1, 1, 1)]
void main() {
    uint x = hidden(1u);
    both(x, x);
    put(x);                                     // = 11

    global = hidden(1u);
    put(peek(global));                          // = 1
    put(global);                                // = 5

    pair(Buffer1[0].wy);
    put(Buffer1[0]);                            // = 1 2 3 1

    uint values[3] = { 0, 0, 0 }, index = hidden(0u);
    both(values[index++], values[index++]);
    put(uint4(values, index));                  // = 1 10 0 2

    counters[1] = hidden(4u);
    count(counters);
    put(counters[1]);                           // = 7

    Counter several[2] = { 5, 8 };
    several[hidden(1u)].next();
    put(several[1].next());                     // = 9

    put(first(hidden(5u)));                     // = 5
    put(first(hidden(50u)));                    // = 6
}
