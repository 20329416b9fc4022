/* Pixel shaders for the example's scene, where t1 is 4 by 4 and holds (x, y, 7, 0.5), and uv is (0.375, 0.875). */
#include <hlslc_shader.h>

void texels(void) {
    HLSL_PIXEL();
    HLSL_INPUT(float2, uv, TEXCOORD0, centroid);
    HLSL_OUTPUT(float4, color, SV_Target);
    HLSL_TEXTURE(Texture2D, image, t1);
    HLSL_SAMPLER(filter, s2, space0);
    uint size[3];
    float4 texel;
    hlsl_texture_size(size, image, 0);
    hlsl_texture_load(&texel, image, size[0] - 2, size[2], 0, 0);
    color->xy = texel.xy;
    color->z = hlsl_sample_level(image, filter, uv.yx, 0).x + hlsl_ddx(uv.x) + hlsl_ddy(uv.y);
}

void discards(void) {
    HLSL_PIXEL();
    HLSL_INPUT(float2, uv, TEXCOORD0);
    HLSL_OUTPUT(float4, color, SV_Target);
    if (uv.x < uv.y)
        hlsl_discard();
    *color = 1;
}

/* This is only validated. */
void shapes(void) {
    HLSL_PIXEL();
    HLSL_INPUT(float3, at, TEXCOORD0);
    HLSL_INPUT(uint3, cell, CELL, nointerpolation);
    HLSL_OUTPUT(float3, color, SV_Target);
    HLSL_TEXTURE(TextureCube, sky, t0);
    HLSL_TEXTURE(Texture2DArray<float>, shadows, t1);
    HLSL_TEXTURE(Texture3D<int2>, volume, u4);
    HLSL_SAMPLER(filter, s2);
    HLSL_COMPARISON_SAMPLER(test, s3);
    int4 texel;
    uint size[3];
    hlsl_texture_size(size, volume, 0);
    hlsl_texture_load(&texel, volume, cell.x, cell.y, cell.z, 0);
    hlsl_texture_store(&texel, volume, size[0] - 1, size[1] - 1, size[2] - 1);
    *color = hlsl_sample(sky, filter, at).xyz * hlsl_texture_compare(shadows, test, at.x, at.y, 2, at.z);
}
