#include "put.hlsli"

static int first = 1, twice(int x), second = 2, thrice(int x);
struct Pair {
    int sum(), a, b, difference();
};

int twice(int x) { return 2 * x; }
int thrice(int x) { return 3 * x; }
int Pair::sum() { return a + b; }
int Pair::difference() { return a - b; }

[numthreads(1, 1, 1)]
void main() {
    Pair pair = { twice(first), thrice(second) };
    put(pair.sum());        // = 8
    put(pair.difference()); // = -4
}
