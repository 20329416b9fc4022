// hlslc -T vs_6_0
Texture2D image;
SamplerState linear_clamp;
RasterizerOrderedBuffer<float> ordered;
RWStructuredBuffer<float> counted;
groupshared float tile[4];
cbuffer Constants { float2 pair; uint count; };

float4 main(float2 uv : UV) : SV_Position {
    float4 sum = 0;
    if (false) sum += image.Sample(linear_clamp, uv * 2);
    sum += image.Sample(linear_clamp, uv);                   // error: not possible in a vertex shader
    sum += ordered[0];                                       // error: cannot use a rasterizer ordered resource
    sum += tile[count];                                      // error: cannot use groupshared memory
    [unroll] for (uint i = 0; i < 3; i++) sum *= pair[i];    // error: index 2 is outside this vector of 2
    [unroll] for (uint j = 0; j < count; j++) sum = sin(sum);  // error: cannot unroll this loop
    counted.IncrementCounter();
    counted.DecrementCounter();                              // error: but not both
    return sum;
}
