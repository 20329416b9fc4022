// What a test shader needs to report results. See docs/testing.md.

RWStructuredBuffer<uint> Results : register(u0);
RWStructuredBuffer<uint> Zero : register(u15);
static uint nextResult = 0;

void put(uint x) { Results[nextResult++] = x; }
void put(int x) { put(asuint(x)); }
void put(float x) { put(asuint(x)); }
void put(bool x) { put((uint)x); }

// The same value, but the compiler cannot know it. An integer literal needs a suffix: `1u`, or `1l` for an `int`.
uint hidden(uint x) { return x ^ Zero[0]; }
int hidden(int x) { return asint(hidden(asuint(x))); }
float hidden(float x) { return asfloat(hidden(asuint(x))); }
bool hidden(bool x) { return hidden((uint)x) != 0; }

#define FOR_VECTORS(T) \
    void put(T##2 v) { put(v.x); put(v.y); } \
    void put(T##3 v) { put(v.xy); put(v.z); } \
    void put(T##4 v) { put(v.xyz); put(v.w); } \
    T##2 hidden(T##2 v) { return T##2(hidden(v.x), hidden(v.y)); } \
    T##3 hidden(T##3 v) { return T##3(hidden(v.xy), hidden(v.z)); } \
    T##4 hidden(T##4 v) { return T##4(hidden(v.xyz), hidden(v.w)); }

FOR_VECTORS(uint)
FOR_VECTORS(int)
FOR_VECTORS(float)
FOR_VECTORS(bool)
#undef FOR_VECTORS
