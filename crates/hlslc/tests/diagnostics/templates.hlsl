// hlslc -T cs_6_0
template <typename T> struct Box { T item; };
template <int N> struct Endless { static const int value = Endless<N + 1>::value; };  // error: deeper than the limit
template <typename T> T same(T a, T b) { return a; }
template <typename T> int size(T x) { return x.size; }  // error: no member named 'size' in 'uint'
template <int N> struct Positive { _Static_assert(N > 0, "too small"); };  // error: static assertion failed: too small

[numthreads(1, 1, 1)]
void main() {
    Box<int, int> a;              // error: too many template arguments
    Box<3> b;                     // error: must be a type
    vector<Box<int>, 2> c;        // error: 'Box<int>' is not a scalar type
    same(1u, 1.0f);               // error: no matching function
    size(1u);
    Positive<0> d;
    int e = Endless<0>::value;
}
