// hlslc -T cs_6_0
struct A { int x; };
struct B { int x; };
enum class Mode { On };
float uniformValue;
Texture2D picture;
void give(out int x) { x = 1; }
int both(int x) { return 1; }
int both(uint x) { return 2; }

[numthreads(1, 1, 1)]
void main() {
    float3 v = float2(1, 2);      // error: cannot convert from 'float2' to 'float3'
    v = float3(1, 2);             // error: too few elements for 'float3'
    A a = { 1, 2 };               // error: too many elements for 'A'
    B b = a;                      // error: cannot convert from 'A' to 'B'
    v = (float3)picture;          // error: cannot cast
    int i = Mode::On;             // error: cannot convert from 'Mode' to 'int'
    v.xx = 1;                     // error: a swizzle that repeats
    uniformValue = 1;             // error: 'uniformValue' is a uniform
    picture[uint2(0, 0)] = 1;     // error: this resource is read-only
    const int fixed = 1;
    fixed++;                      // error: 'fixed' is const
    give(i + 1);                  // error: not something that can be assigned to
    both(1);                      // error: the call to 'both' is ambiguous
    dot(v);                       // error: no matching function for the call 'dot(float3)'
    picture.Store(0, 1);          // error: no member named 'Store' in 'Texture2D<float4>'
    i = v.x & 1;                  // error: '&' needs integers
    v = v > 0 ? v : -v;           // error: takes a scalar condition
    v = v && v;                   // error: use and() for vectors
    v[3] = 0;                     // error: the index 3 is out of bounds
    int cells[i];                 // error: the length of an array must be a constant
}
