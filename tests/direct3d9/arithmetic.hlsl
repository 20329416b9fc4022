// vkd3d has no `expp`, so nothing that takes a fraction runs as `vs_1_1`. Nor has it a vertex shader's `lit`.

float4 gain = { 1, 2, 3, 4 };
float4 bias = { 10, 20, 30, 40 };
float2x3 shear = { 1, 2, 3, 4, 5, 6 };
row_major float2x3 rows = { 1, 2, 3, 4, 5, 6 };

// vs_1_1 vs_2_0 vs_3_0 ps_2_0 ps_2_a ps_3_0 = 15.5 -4.75 -43.5 84
float4 several_constants_and_inputs(Inputs i) { return gain * bias * i.x / gain + bias * (i.n == 3) + i.x * i.n.z - (i.n == 2) * -0.5 - (i.n == 1) * -3 + (i.n == 0) * 2; }

// vs_1_1 ps_2_0 ps_2_b ps_3_0 = 3 -0.5 1.5 -0.25
float4 swizzles(Inputs i) { return i.x.wzxy + i.n.zzzw; }

// vs_2_0 vs_3_0 ps_2_0 ps_3_0 = 0 0 -1 2
float4 truncation(Inputs i) { return (int4)i.x; }

// vs_2_0 vs_3_0 ps_2_0 ps_3_0 = 0 -1 -1 0.75
float4 roundings(Inputs i) { return float4(floor(i.x.xy), ceil(i.x.z), frac(i.x.y)); }

// vs_2_0 ps_2_0 ps_3_0 = 2 1 -3 -1
float4 integer_division(Inputs i) {
    int seven = 2 * (int)i.n.x + 1;
    return float4(seven / 3, seven % 3, -seven / 2, -seven % 2);
}

// vs_2_0 ps_2_0 ps_3_0 = 0.4794255 -0.2474040 -0.9974950 0.9092974
float4 sines_of_a_vector(Inputs i) { return sin(i.x); }

// vs_2_0 vs_3_0 ps_2_0 ps_3_0 = 0.9092974 -0.4161468 0.8775826 1
float4 sine_with_cosine(Inputs i) {
    float sine, cosine;
    sincos(i.x.w, sine, cosine);
    return float4(sine, cosine, cos(i.x.x), 1);
}

// vs_2_0 vs_3_0 ps_2_0 ps_3_0 = 1.125 0.875 0.375 0
float4 interpolation(Inputs i) { return lerp(i.x, i.n, i.color); }

// ps_2_0 ps_3_0 = 1 0.5 0.125 1
float4 lighting(Inputs i) { return lit(i.x.x, i.uv.z, i.n.x); }

// ps_2_0 = 1 0 0 1
float4 lighting_from_behind(Inputs i) { return lit(i.x.y, i.uv.z, i.n.x); }

// vs_1_1 vs_2_0 ps_2_0 ps_3_0 = -2.5 -3.75 10 28
float4 matrices(Inputs i) { return float4(mul(i.x.xy, shear).xy * 5 - float2(0, 2.5), mul(rows, i.n.xyz)); }

// vs_2_0 ps_2_0 = 3 -1.5 -12 12
float4 scales_and_offsets(Inputs i) { return ((i.x + 1) * 2 - 1) * 3 - 3 + float4(0, 0, -3, 0); }

// vs_2_0 ps_2_0 ps_3_0 = 0.75 -0.75 2 1
float4 mantissas_and_exponents(Inputs i) {
    float2 exponent, mantissa = frexp(float2(i.n.x, i.x.z), exponent);
    return float4(mantissa, exponent);
}

// vs_1_1 ps_2_0 ps_3_0 = 0.5 0.25 1.5 1.4142136
float4 magnitudes(Inputs i) { return float4(abs(i.x.xyz), length(i.n.zz)); }

// ps_2_0 ps_2_b ps_3_0 = 3.125 1.875 -0.125 2
float4 a_colour_with_coordinates(Inputs i) { return i.color * i.x + i.n; }
