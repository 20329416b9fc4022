// FXC's dialect, where it computes something else than DXC's.
// targets: fxc
#include "../put.hlsli"

#define JOIN(a, b) a##b
#define FOUR 4

static int calls;
int next() { return calls++; }
int2 pair() { return int2(10, 20) + next(); }

float2 max(float2 a, float2 b) { return a + b; }
int count(uniform int limit) {
    int total = 0;
    [isolate] [unroll(limit)] for (int i = 0; i < limit; i++) total += i;
    return total;
}
void fill(out float2 value) { value = float2(1.5, -2.5); }
int kind(float3 value) { return 1; }
int kind(half3 value) { return 2; }

[numthreads(1, 1, 1)] void main();
[numthreads(2, 1, 1)] void main() {
    put(float(4294967295));                         // = -1.0
    put(int(hidden(-1l) < 0x10));                    // = 0
    put(-8 >> hidden(1u));                          // = -4
    put(float(reversebits(hidden(1l))));            // = 2147483648.0
    put(int(JOIN(FOUR, 2)));                        // = 42
#if -1 > 0 && !true && defined(D3DX) && !defined(__COUNTER__)
    put(7l);                                        // = 7
#endif

    int values[2] = { 0, 0 }, at = 0;
    values[at++] = at + 10;
    put(int2(values[0], values[1]));                // = 11 0
    put(pair()[next()]);                            // = 11

    put(max(1.0, 2.0));                             // = 3.0 3.0
    put(max(float3(1, 2, 3), 2.0).x);               // = 3.0
    put(kind(refract((half3)1, (half3)1, (half)1))); // = 2

    put(count(4));                                  // = 6

    float2 whole;
    fill((int2)whole);
    put(whole);                                     // = 1.0 -2.0
    float3x3 grid = 0;
    (float2x2)(float2x3)grid = float2x2(1, 2, 3, 4);
    put(grid[1]);                                   // = 3.0 4.0 0.0
    put((bool2(true, false) ? int1x2(1, 2) : int1x2(3, 4))[0]); // = 1 4

    int sum = 0;
    for (int i = 0; i < hidden(4l); i++) {
        switch (i) {
            case 1: continue;
            default: sum += 1; break;
        }
        sum += 10;
    }
    put(sum + i);                                   // = 37
    int4 lanes = 0;
    lanes[hidden(2l)] = 5;
    put(lanes);                                     // = 0 0 5 0
}
