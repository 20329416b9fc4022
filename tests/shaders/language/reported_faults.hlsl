// Valid programs of kinds that other compilers have got wrong.
// buffer t0 = 0 1 7 0
#include "put.hlsli"

StructuredBuffer<bool4> Switches : register(t0);

struct Packed { bool flag : 1; int small : 3; uint rest : 28; };

struct Bottom { uint low; };
struct Middle : Bottom { uint middle; };
struct Top : Middle { uint high; };
uint total(Middle value) { return value.low + value.middle; }
void bump(inout Middle value) { value.middle += 100; }

template<typename T, uint N> struct Weights { static const uint sum = N + Weights<T, N - 1>::sum; };
template<typename T> struct Weights<T, 0> { static const uint sum = 0; };

static uint counter = 1;
uint add_twice(inout uint sum) { sum += counter; sum += counter; return counter; }

[numthreads(1, 1, 1)]
void main() {
    Packed packed = (Packed)0;
    packed.flag = hidden(2u);
    packed.small = hidden(5u);
    put(bool(packed.flag));                        // = 1
    put(int(packed.small));                        // = -3

    put(Switches[0].zwy);                          // = 1 0 1

    Top top;
    top.low = 1; top.middle = hidden(2u); top.high = 4;
    bump(top);
    put(total(top) + top.high);                    // = 107

    put(Weights<float, 4>::sum);                   // = 10

    put(add_twice(counter));                       // = 1
    put(counter);                                  // = 3

    put(float(sqrt(hidden(true) ? 4.0 : 9.0)));    // = 2.0
    put(int(sign(hidden(false) ? 3 : -3)));        // = -1

    bool2x2 both = and(bool2x2(1, 1, 0, 0), bool2x2(hidden(true), false, true, false));
    put(both[0]);                                  // = 1 0
}
