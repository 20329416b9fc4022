// One source for old targets and new.
// hlslc -T cs_6_0 -HV 2021
// targets: dxbc dxil
#include "../put.hlsli"

template <typename T> struct Pair {
    T first, second;
    Pair operator+(Pair other) {
        Pair sum = { first + other.first, second + other.second };
        return sum;
    }
};

struct Packed {
    uint low : 4;
    int high : 4;
};

[numthreads(1, 1, 1)]
void main() {
    Pair<int> pair = { hidden(1l), 2 };
    put((pair + pair).second);          // = 4
    Packed packed = { hidden(17u), hidden(15l) };
    put(int2(packed.low, packed.high)); // = 1 -1
    int count = 0;
    put(int(hidden(0l) && ++count));     // = 0
    put(count);                         // = 0
}
