// Pixel shaders of model 1. vkd3d has no `cnd` and no `texm3x*`, so those are only checked in listings.

float4 tint = { 0.5, 1, 0.25, 0.5 };

// ps_1_1 ps_1_2 ps_1_3 ps_1_4 = 0.1875 0.625 0.1875 1
float4 doubled(Inputs i) { return tex2D(first, i.uv.xy) * i.color * 2; }

// ps_1_1 ps_1_4 = 0.3125 0.375 0.046875 0.25
float4 blended(Inputs i) {
    float4 base = tex2D(first, i.uv.xy);
    return lerp(base, tex2D(second, i.at.xy), base.a) * tint;
}

// ps_1_1 ps_1_4 = 0.25 0.25 0.25 0.5
float4 signed_dot_beside_an_alpha(Inputs i) {
    float4 normal = tex2D(first, i.uv.xy);
    return float4(saturate(-dot(normal.rgb * 2 - 1, i.color.rgb * 2 - 1)).xxx, 1 - normal.a);
}

// ps_1_1 ps_1_4 = 0.125 0.625 0.375 0.5
float4 reordered(Inputs i) { return tex2D(first, i.uv.xy).bgra; }

// ps_1_1 ps_1_4 = 0.75 0.25 0.375 0.75
float4 scales_beyond_one(Inputs i) { return i.color * float4(3, 0.5, 0.5, 0.75); }

// ps_1_4 = 0.875 0.625 0.25 0.5
float4 maximum(Inputs i) { return max(tex2D(first, i.uv.xy), tex2D(second, i.at.xy)); }

// ps_1_1 ps_1_4 = 0.625 0.625 0.5 1
float4 coordinates_as_a_colour(Inputs i) { return float4(i.uv.xyz + i.at.z * float3(1, 0, 0), 1); }

// ps_1_4 = 0.625 0.375 0.25 0.5
float4 perturbed(Inputs i) { return tex2D(second, i.at.xy + (tex2D(first, i.uv.xy).rg * 2 - 1)); }

// ps_1_4 = discarded
float4 alpha_test(Inputs i) {
    float4 texel = tex2D(first, i.uv.xy);
    clip(texel.a - 0.75);
    return texel;
}
