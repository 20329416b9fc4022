// ps_1_1 ps_1_4 ps_2_0 ps_3_0 = 0.375 0.625 0.125 0.5
float4 plain(Inputs i) { return tex2D(first, i.uv.xy); }

// ps_2_0 ps_2_a ps_3_0 = 0.625 0.125 0.25 0.5
float4 projected(Inputs i) { return tex2Dproj(second, float4(i.at.yy * float2(10, 2), 0, i.x.w)); }

// ps_2_0 ps_2_a ps_3_0 = 0.5 0.125 0.375 0.625
float4 swizzled_on_both_sides(Inputs i) { return tex2D(first, i.uv.yx).wzyx; }

// ps_1_4 ps_2_0 ps_3_0 = 0.625 0.125 0.25 0.5
float4 dependent(Inputs i) { return tex2D(second, tex2D(first, i.uv.xy).gb); }

// vs_3_0 ps_3_0 = 0.875 0.125 0.25 0.5
float4 with_a_level(Inputs i) { return tex2Dlod(second, float4(i.at.xy, 0, 0)); }

// ps_2_0 ps_2_b ps_3_0 = 8 10 2 8
float4 sixteen_taps(Inputs i) {
    float4 sum = 0;
    for (int tap = 0; tap < 16; tap++) sum += tex2D(first, i.uv.xy + float2(tap / 16.0 + 1 / 64.0, 0));
    return sum;
}

sampler2D layers[3] : register(s2);
int layer_count = 2;

// ps_2_0 ps_3_0 = 0.75 1.25 0.875 1
float4 a_loop_through_samplers(Inputs i) {
    float4 sum = 0;
    for (int layer = 0; layer < layer_count; layer++) sum += tex2D(layers[layer], i.uv.xy);
    return sum;
}
