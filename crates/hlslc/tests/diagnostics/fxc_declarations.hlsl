// hlslc -T ps_5_0
float Scale;
static const float Half = 0.5;
FLOAT Good = sin(Half) * 2;
float Bad = Scale; // error: a uniform's default must be made of constants
typedef float Open[]; // error: needs a length
Buffer<double4> Wide; // error: does not fit in a texel
Texture2D Twice : register(t0) : register(ps, t1); // error: already has another register
Texture2D Unknown : register(ps_6_0, t0); // error: 'ps_6_0' is not a profile
RWBuffer<float> Writable : register(t2); // error: needs a 'u' register
cbuffer Mixed {
    float First : packoffset(c1);
    float Second; // error: needs a place
}
sampler Plain;
sampler2D Flat;

interface Shape { float area(); };
class Dot : Shape {}; // error: 'Dot' does not implement 'area'
struct Holder { Shape shape; }; // error: cannot be an interface

[maxtessfactor(9)] void tessellate() {} // warning: not a floating-point constant
void defaults(float a = Scale, out float b = 1) {} // error: must be made of constants // error: cannot have a default
void unsized(float values[]) {} // error: needs a length
void fill(out float3 value) { value = 1; }
void either(float value) {}
void either(float1 value) {}
void take(sampler any) {}

float4 main() : SV_Target {
    const float unset; // error: needs an initializer
    float scalar;
    fill(scalar); // error: as many components as its parameter
    either(scalar); // error: ambiguous
    take(Flat); // error: no matching function
    (float[3])(float2x2)0; // error: cannot cast
    4294967296; // error: does not fit in 32 bits
    return tex3D(Flat, 0); // error: no matching function
}
