// An interface stands for an instance of a class, and does not copy it.
// targets: fxc
#include "../put.hlsli"

interface Counter {
    int next(int step);
};

class Up : Counter {
    int count;
    int next(int step) { return count += step; }
};

class Faster : Up {
    int next(int step) { return count += 10 * step; }
};

class Inherited : Up {
    int unused;
};

int twice(Counter counter) {
    int sum = 0;
    sum += counter.next(1);
    return sum + counter.next(2);
}

int forwarded(int this, Counter counter) { return this + twice(counter); }

[numthreads(1, 1, 1)]
void main() {
    Up up = { hidden(100l) };
    Faster faster = { 0 };
    Inherited inherited = { 5, 0 };
    put(twice(up));                     // = 204
    put(up.count);                      // = 103
    put(forwarded(1000, faster));       // = 1040
    put(twice(inherited));              // = 14

    Counter alias = up;
    up.count = 7;
    put(alias.next(1));                 // = 8
    alias = faster;
    put(alias.next(1));                 // = 40
}
