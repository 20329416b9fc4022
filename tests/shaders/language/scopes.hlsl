// Namespaces, members, and what hides what.
// buffer b0 = 9
#include "put.hlsli"

namespace frame { cbuffer Frame : register(b0) { int time; }; }
namespace outer {
    static int value = 1;
    namespace inner { static int value = 2; int both() { return value * 10 + outer::value; } }
}
namespace outer { int reopened() { return value; } }
namespace alias = outer::inner;
using outer::reopened;

struct Light { int power; };
struct Base {
    int shared_;
    int get() { return shared_ + later(); }
    int later() { return 100; }
};
struct Derived : Base {
    Light Light;
    static const int Bonus;
    int get() { return Base::get() + Light.power + Bonus; }
    static int twice(int x);
};
const int Derived::Bonus = 1000;
int Derived::twice(int x) { return x * 2; }

[numthreads(1, 1, 1)]
void main() {
    put(alias::both()); put(reopened());           // = 21 1
    put(time + frame::time);                       // = 18
    Derived derived = { 1, 10 };
    put(derived.get()); put(derived.Base::get());  // = 1111 101
    put(Derived::twice(4));                        // = 8
    float length = length(float2(3, 4));
    put(length);                                   // = 5.0
    int i = 7;
    for (int i = 0; i < 2; i++) {}
    put(i);                                        // = 7
    if (int found = hidden(3l))
        put(found);                                // = 3
}
