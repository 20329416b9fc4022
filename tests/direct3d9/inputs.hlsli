// What every function in this folder is given, and the entry points around it.

struct Inputs {
    float4 uv : TEXCOORD0;   // 0.375, 0.625, 0.5, 0.5
    float4 at : TEXCOORD1;   // 0.875, 0.125, 0.25, 1
    float4 x : TEXCOORD2;    // 0.5, -0.25, -1.5, 2
    float4 n : TEXCOORD3;    // 3, 2, 1, 0
    float4 color : COLOR0;   // 0.25, 0.5, 0.75, 1
};

// Each has four texels a side. A texel holds the coordinates of its centre, an eighth of one more than its sampler's
// register, and 0.5.
sampler2D first : register(s0);
sampler2D second : register(s1);

float4 TESTED(Inputs i);

float4 tested_pixel(Inputs i) : COLOR { return TESTED(i); }

float4 tested_vertex(float4 position : POSITION, Inputs i, out float4 result : TEXCOORD0) : POSITION {
    result = TESTED(i);
    return position;
}

float4 plain_pixel(float4 result : TEXCOORD0) : COLOR { return result; }

float4 plain_vertex(float4 position : POSITION, inout Inputs i) : POSITION { return position; }

