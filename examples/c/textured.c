/* A vertex and a pixel shader, which compile for every target. */
#include <hlslc_shader.h>

struct Object {
    float4 to_clip[4]; /* By columns. */
    float4 tint;
};

static float4 transform(const float4 columns[4], float3 point) {
    return columns[0] * point.x + columns[1] * point.y + columns[2] * point.z + columns[3];
}

void vertex(void) {
    HLSL_VERTEX();
    HLSL_INPUT(float3, position, POSITION);
    HLSL_INPUT(float2, uv, TEXCOORD0);
    HLSL_OUTPUT(float2, pixel_uv, TEXCOORD0);
    HLSL_OUTPUT(float4, clip, SV_Position);
    HLSL_CONSTANTS(struct Object, object, b0);

    *pixel_uv = uv;
    *clip = transform(object->to_clip, position);
}

void pixel(void) {
    HLSL_PIXEL();
    HLSL_INPUT(float2, uv, TEXCOORD0);
    HLSL_OUTPUT(float4, color, SV_Target);
    HLSL_CONSTANTS(struct Object, object, b0);
    HLSL_TEXTURE(Texture2D, albedo, t1);
    HLSL_SAMPLER(filter, s2);

    *color = hlsl_sample(albedo, filter, uv) * object->tint;
}
