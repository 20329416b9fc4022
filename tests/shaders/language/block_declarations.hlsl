// A function may be declared inside another, and defined later.
#include "put.hlsli"

[numthreads(1, 1, 1)]
void main() {
    int twice(int x);
    put(twice(4));  // = 8
}

int twice(int x) { return x * 2; }
