// hlslc -T ps_6_0
cbuffer Placed {
    float2 Fits : packoffset(c0.z);
    float3 Crosses : packoffset(c1.z); // error: would cross into the next register
    float Array[1] : packoffset(c2.y); // error: must start at a register's first component
}
float Number : register(t0); // error: needs a 'c' register
Texture2D Twice : register(t0) : register(t1); // error: already has another register

struct A { float a : packoffset(c0); }; // error: only be used in a cbuffer
struct B { nointerpolation centroid float b; }; // error: do not go together
struct C : A, B {}; // error: only one base
struct { float lost; }; // error: needs a variable or a typedef
typedef A Alias;
struct Alias Aliased; // error: not the name of a struct
typedef row_major float2x2 Rows;
column_major Rows Both; // error: already has the other orientation

[numthreads(1, -1, 1)] void negative() {} // error: cannot be negative
void gap(float a = 1, float b) {} // error: needs a default

float4 main(int i : I) : SV_Target {
    switch (i) {
        case 0: // error: a statement must follow
    }
    asuint(true); // error: no matching function
    return lit(float2(1, 2), 1, 1); // error: no matching function
}
