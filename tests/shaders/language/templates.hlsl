// Templates as header libraries use them.
#include "put.hlsli"

template <bool Condition, typename T = void> struct enable_if {};
template <typename T> struct enable_if<true, T> { using type = T; };

template <typename A, typename B> struct is_same { static const bool value = false; };
template <typename A> struct is_same<A, A> { static const bool value = true; };

template <typename T> struct lanes { static const int value = 1; using scalar = T; };
template <typename T, int N> struct lanes<vector<T, N> > { static const int value = N; using scalar = T; };
template <typename T, int R, int C> struct lanes<matrix<T, R, C> > { static const int value = R * C; using scalar = T; };

template <uint N> struct Factorial { static const uint value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const uint value = 1; };

template <typename T> typename enable_if<is_same<typename lanes<T>::scalar, float>::value, int>::type kind(T x) { return 1; }
template <typename T> typename enable_if<!is_same<typename lanes<T>::scalar, float>::value, int>::type kind(T x) { return 2; }

template <typename T> int pick(T x) { return 0; }
template <typename T, int N> int pick(vector<T, N> x) { return N; }
template <> int pick<bool>(bool x) { return -1; }
int pick(uint x) { return -2; }

template <typename T, int N> T sum(T values[N]);

template <typename T, int N = 2>
struct Stack {
    T items[N];
    int count;

    void push(T item) { items[count++] = item; }
    T pop();
    template <typename U> U top() { return (U)items[count - 1]; }
    Stack operator+(Stack other) { other.count += count; return other; }
    // Never called, so never checked.
    void broken() { items.nothing(); }
};

template <typename T, int N> T Stack<T, N>::pop() { return items[--count]; }

template <typename T> using Pair = vector<T, 2>;
template <typename T> T second(Pair<T> pair) { return pair.y; }

int version(float x) { return 1; }
template <typename T> int early(T x) { return version(x); }
int version(int x) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    put(int3(lanes<int>::value, lanes<float3>::value, lanes<int2x4>::value));  // = 1 3 8
    put(Factorial<5>::value);                                                  // = 120
    put(int2(kind(float2(0, 0)), kind(1)));                                    // = 1 2
    put(int4(pick(1.5), pick(int3(0, 0, 0)), pick(true), pick(1u)));           // = 0 3 -1 -2
    int values[3] = { 1, hidden(2l), 3 };
    put(sum(values));                                                          // = 6

    Stack<float> stack = (Stack<float>)0;
    stack.push(1.5);
    stack.push(hidden(2.5f));
    put(stack.top<int>()); put(stack.pop()); put((stack + stack).count);       // = 2 2.5 2
    put(second(uint2(8, 9)));                                                  // = 9
    put(early(1));                                                             // = 1
}

template <typename T, int N> T sum(T values[N]) {
    T total = 0;
    for (int i = 0; i < N; i++)
        total += values[i];
    return total;
}
