// Resources of one name are one resource, and each library has statics of its own.
// DXC's linker takes this only from one compiler.
// hlslc -T cs_6_0
// hlslc -T cs_6_6
// buffer b0 = 2.0 3 0 0  10.0 0 0 0  20.0 0 0 0
// buffer t0 = 1 2.0 3.0  4 5.0 6.0
// buffer u1 = 100 200

struct Item { uint id; float2 size; };
cbuffer Settings : register(b0) { float gain; uint steps; float table[2]; };
StructuredBuffer<Item> Items : register(t0);
RWByteAddressBuffer Counters : register(u1);

#if PART == 1
#include "put.hlsli"

static uint calls = 50;

uint next();
float started();
float areaOf(uint item);
float lookUp(uint row);
uint bump(uint which);

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    put(next());                        // = 7
    put(next());                        // = 9
    put(calls++);                       // = 50
    put(next());                        // = 12
    put(started());                     // = 6.0
    put(started());                     // = 7.0
    put(areaOf(hidden(1u)) * gain);     // = 60.0
    put(Items[0].id);                   // = 1
    put(lookUp(hidden(1u)));            // = 20.0
    put(bump(hidden(1u)));              // = 200
    put(Counters.Load(4));              // = 203
}
#else
static uint calls;
static uint total = 6;
static const uint increments[4] = { 1, 2, 3, 4 };
static float start = gain * steps;

export uint next() { return total += increments[calls++]; }
export float started() { return start++; }
export float areaOf(uint item) { return Items[item].size.x * Items[item].size.y; }
export float lookUp(uint row) { return table[row]; }

export uint bump(uint which) {
    uint old;
    Counters.InterlockedAdd(4 * which, steps, old);
    return old;
}
#endif
