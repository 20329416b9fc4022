// hlslc -T lib_6_9
struct Wide { vector<float, 8> lanes; };
struct Holder { dx::HitObject hit; };
Wide constants;                                    // error: a constant buffer cannot hold a vector of more than four
static Holder kept;                                // error: a global variable cannot hold a dx::HitObject
static Wide allowed;
void stream(inout PointStream<Wide> vertices);     // error: a stream cannot hold
[shader("miss")] void missed(inout Wide data) {}   // error: a shader's input or output cannot hold
void call(Wide data) { CallShader(0, data); }      // error: a payload or a hit's attributes cannot hold
float lane(Wide data) { return data.lanes.x; }     // error: has no swizzles
struct Qualified { int a : read(caller) : write(miss); };
void unmarked(Qualified data);                     // error: needs the attribute [raypayload]
typedef RayQuery<RAY_FLAG_FORCE_OMM_2_STATE> Query; // error: needs RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS
void empty(InputPatch<float, 0> points);           // error: at least one control point

// hlslc -T lib_6_3
string names[2];                                   // error: only be a global variable, and not an array
struct Texel { float a; };
struct Nothing {};
Texture2D<Texel> image;                            // error: must hold a scalar or a vector
Buffer<Nothing> nothing;                           // error: needs at least one component
string name();                                     // error: cannot return a string
struct { int a; } defined();                       // error: cannot be defined in a function's result
typedef float Marked : COLOR;                      // error: a typedef cannot have a semantic
float2x2 row_major late;                           // error: must come before the type
TriangleHitGroup group = { "a" };                  // error: has 2 fields, not 1
GlobalRootSignature root = { 1 };                  // error: must be a constant string
struct Bits { uint low : 4; void operator+=(int x) {} }; // error: 'operator+=' cannot be overloaded
Bits operator+(Bits a, Bits b);                    // error: must be a struct's member
void give(out float x);
void f(Bits bits, float2 pair, LineStream<Bits> lines) { // error: must be an 'inout' parameter
    float local : COLOR;                           // error: a local variable cannot have a semantic
    local = sizeof(bits.low) + sizeof(1);          // error: a bit-field has no size // error: a literal has no size
    give(pair);                                    // error: as many components as its parameter
    fma(1.0L, 2.0L, local);                        // error: no matching function
}

// hlslc -T cs_6_5
RWByteAddressBuffer data;
SamplerComparisonState compare;
Texture1D image;
cbuffer Packed { float4 a : packoffset(c0); float b : packoffset(c0.z); }; // error: 'b' overlaps 'a'
[numthreads(3, 1, 1)] void main() {
    Barrier(UAV_MEMORY, DEVICE_SCOPE);             // error: Barrier needs shader model 6.8
    data.InterlockedAdd64(0, 1ull);                // error: a 64-bit atomic operation needs shader model 6.6
    data.InterlockedAdd64(8, 1ull);                // error: a 64-bit atomic operation needs shader model 6.6
}

// hlslc -T cs_6_8
RWBuffer<float> data;
[numthreads(3, 1, 1)] void main() {
    data[0] = ddx(data[1]);                        // error: derivatives need threads in quads
    Barrier(NODE_INPUT_MEMORY, 0);                 // error: only a node has records
}

// hlslc -T ps_6_0
float main(float4 at : SV_Position) : SV_DepthLessEqual { return at.z; } // error: must be 'centroid' or 'sample'

// hlslc -T lib_6_3
[shader("compute")] [numthreads(1, 1, 1)] void twin() {}
[shader("compute")] [numthreads(1, 1, 1)] void twin(uint id : SV_GroupIndex) {} // error: two shaders named 'twin'

// hlslc -T hs_6_0
void factors(out float edges[2] : SV_TessFactor) { edges[0] = edges[1] = 1; }
[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(1)] [patchconstantfunc("factors")]
void main() { float edges[2]; factors(edges); }    // error: cannot call each other

// hlslc -T ms_6_5
struct Face { uint culled : SV_CullPrimitive; };   // error: must be a 'bool'
[numthreads(1, 1, 1)] [outputtopology("line")] void main(out indices uint2 lines[1], out primitives Face faces[1]) {}
