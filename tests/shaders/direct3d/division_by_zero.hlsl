// targets: dxil
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    int zero = 0;
    put(int2(hidden(7l) / zero, hidden(7l) % zero));  // = 0 0
}
