// A literal has no width until its context gives it one.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    put((float)(7 / 2 * 1.0));                        // = 3.0
    put((float)(1 << 33));                            // = 8589934592.0
    put((uint)((0xffffffff + 1) >> 32));              // = 1
    put(hidden(-1l) < 1u);                             // = 0
    put(hidden(-8l) / 2);                              // = -4
    put(hidden(8u) * -1);                             // = -8
    put((uint)(hidden(true) ? 0xffffffff : 1));       // = 0xffffffff
    put((float)(hidden(false) ? 1 : 2) / 4);          // = 0.5
    put((int)((hidden(true) ? 7 : 9) / 2));           // = 3
    put((hidden(true) ? 1.5 : 2) > 1);                // = 1
    put((1 << hidden(31u)) >> 31);                    // = 1
    put((1 << hidden(31l)) >> 31);                     // = -1
    put(float2(1.5.xx) + 1);                          // = 2.5 2.5
    put(uint3(sizeof(1l), sizeof(1ll), sizeof(1.0l))); // = 4 8 8
    put((float)pow(2, 3));                            // = 8.0
    put(true + true);                                 // = 2
}
