// A constant folds to what the same operation gives at run time. Each line reports both.
// targets: dxil spirv
#include "../put.hlsli"

#define BOTH(operation, x) put(operation(x)); put(operation(hidden(x)))

float halves(float x) { return fmod(x, 2.0); }
int thirds(int x) { return x % 3; }
int shifted(int x) { return x >> 33; }
uint narrowed(float x) { return (uint)(int)x; }
float flat_fraction(float x) { return frac(float2x2(x, x, x, x))._m10; }
bool fits(uint x) { return uint64_t(x) * uint64_t(x) <= 0xffffffffull; }
bool is_not_below(float x) { return !(asfloat(asuint(x) | 0x7fc00000u) < 1.0); }

bool is_vowel(uint letter) {
    switch (letter) {
    case 0: case 4: case 8: case 14: case 20: return true;
    case 1: case 2: case 3: return false;
    default: return false;
    }
}

[numthreads(1, 1, 1)]
void main() {
    BOTH(frac, -1.25f);                 // = 0.75 0.75
    BOTH(flat_fraction, -0.125f);       // = 0.875 0.875
    BOTH(round, 4.5f);                  // = 4.0 4.0
    BOTH(round, -1.5f);                 // = -2.0 -2.0
    BOTH(halves, -5.5f);                // = -1.5 -1.5
    BOTH(thirds, int(-7));              // = -1 -1
    BOTH(shifted, int(-8));             // = -4 -4
    BOTH(narrowed, -2.75f);             // = -2 -2
    BOTH(firstbithigh, int(-6));        // = 2 2
    BOTH(firstbitlow, 0u);              // = -1 -1
    BOTH(f32tof16, 1.5f);               // = 0x3e00 0x3e00
    BOTH(fits, 65535u);                 // = 1 1
    BOTH(fits, 65536u);                 // = 0 0
    BOTH(is_not_below, 0.0f);           // = 1 1
    BOTH(is_vowel, 14u);                // = 1 1
    BOTH(is_vowel, 46u);                // = 0 0
}
