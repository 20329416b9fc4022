// FXC multiplies out small whole powers, so they take a negative base.
// targets: dxbc
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    float x = hidden(-2.0f);
    put(pow(x, 3)); put(pow(x, 6)); put(pow(x, -3));  // = -8.0 64.0 -0.125
    put(pow(float2(x, x + 1), 9));                    // = -512.0 -1.0
}
