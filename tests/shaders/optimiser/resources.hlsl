// Resources in variables, in structs, and chosen at run time.
// buffer t0 = 10 11 12
// buffer t1 = 20 21 22
#include "../put.hlsli"

StructuredBuffer<uint> First : register(t0);
StructuredBuffer<uint> Second : register(t1);

struct View {
    StructuredBuffer<uint> buffer;
    uint start;
    uint next() { return buffer[start++]; }
};

static StructuredBuffer<uint> current = Second;

StructuredBuffer<uint> choose(bool first) {
    if (first) return First;
    return Second;
}

[numthreads(1, 1, 1)]
void main() {
    View view = { First, 0 };
    uint sum = 0;
    [loop] for (uint i = 0; i < hidden(3u); i++) sum += view.next();
    put(sum);                                // = 33
    put(current[1]);                         // = 21
    put(choose(true)[2]);                    // = 12
    put(choose(hidden(1u) == 0)[2]);         // = 22

    StructuredBuffer<uint> both[2] = { First, Second };
    for (uint j = 0; j < 2; j++) put(both[j][0]);  // = 10 20
    put(both[hidden(1u)][1]);                // = 21
    both[hidden(0u)] = Second;
    put(both[0][0]);                         // = 20

    StructuredBuffer<uint> front = First, back = Second;
    [loop] for (uint k = 0; k < hidden(3u); k++) {
        put(front[k]);                       // = 10 21 12
        StructuredBuffer<uint> old = front;
        front = back;
        back = old;
    }
}
