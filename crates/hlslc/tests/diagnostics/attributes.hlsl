// hlslc -T lib_6_8
float4 plane, planes[4];
int which;
[domain("hexagon")] void odd_domain();                // error: must be one of these: isoline, tri, quad
[NodeLaunch("Thread")] void capital();                // error: must be one of these
[WaveSize(8, 32, 64)] void preferred();               // error: must lie between
[WaveSize(8)] [WaveSize(16)] void two_sizes();        // error: conflicts with 'wavesize'
[WaveSize(8)] [WaveSize(8)] void same_size();
[shader("miss")] [shader("pixel")] void two_stages(); // error: conflicts with 'shader'
[shader("miss")] [RootSignature("")] void rooted();   // error: gets its root signatures from subobjects
[shader("pixel")] [NodeID("a")] void not_a_node();    // error: only a node
[clipplanes(plane, planes[1], 0)] void clipped();
[clipplanes(planes[which])] void moving();            // error: must be a uniform, or a member or fixed element
[clipplanes(which)] void narrow();                    // error: must be a float4
[earlydepthstencil] static int variable;              // error: belongs on a function
void loops() { [loop] [unroll] for (;;) {} }          // error: conflicts with 'unroll'

// hlslc -T ps_6_0 -spirv
struct S { [[vk::binding(0)]] float a; };                        // error: belongs on a global variable or a buffer
[[vk::counter_binding(1)]] StructuredBuffer<int> numbers;        // error: that has a counter
[[vk::location(0)]] float loose;                                 // error: a function, a parameter or a field
[[vk::push_constant]] float scalar;                              // error: a global struct
[[vk::push_constant, vk::binding(0)]] S both;                    // error: conflicts with 'vk::binding'
[[vk::shader_record_ext]] S record;                              // error: a cbuffer or a ConstantBuffer
[[vk::constant_id(0)]] static const int hidden = 1;              // error: must be global, and not 'static'
[[vk::ext_builtin_input(24)]] static const uint3 groups;
[[vk::ext_builtin_output(24)]] static uint3 written;             // error: both an input and an output
float first(nointerpolation float x) { return GetAttributeAtVertex(x, 0); }
float main(float a : A) : SV_Target { return first(a); }         // error: 'a' must be 'nointerpolation'

// hlslc -T cs_6_0 -spirv
[[vk::image_format("rgba8")]] RWTexture2D<uint4> image;          // error: is read as 'float'
[numthreads(1, 1, 1)] void main() {}

// hlslc -T cs_6_0 -spirv
struct S { float a; };
[[vk::push_constant]] S one;
[[vk::push_constant]] S two;                                     // error: only one block of push constants
[numthreads(1, 1, 1)] void main() {}

// hlslc -T vs_6_0 -spirv
float4 main([[vk::index(1)]] float4 a : A) : SV_Position { return a; } // error: cannot have 'vk::index'

// hlslc -T vs_6_2 -spirv -enable-16bit-types
half4 main() : SV_Position { return 0; }                         // error: a vector of 32-bit floats

// hlslc -T ps_6_0 -spirv
float main(float4x3 at : SV_Position) : SV_Target { return at._11; } // error: a vector of 32-bit floats

// hlslc -T gs_6_0 -spirv -fspv-preserve-interface
[maxvertexcount(1)] void main(point float a[0] : A, inout PointStream<float> o : A) {} // error: no arrays without elements
