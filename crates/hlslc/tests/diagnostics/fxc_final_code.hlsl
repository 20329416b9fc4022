// hlslc -T ps_4_0 -WX
#pragma warning(disable : 3206)
#pragma message("This is no warning.")

float never_called() {}

float decided(bool always) {
    if (always) return 1;
}

float undecided(bool sometimes) {
    if (sometimes) return 1;
} // error: can reach its end

float4 main(float4 x : X) : SV_Target {
    float3 cut = x;
    float pair[2] = { x.xy };
    if (false) cut += pair[2];
    if (x.w > 0) cut += pair[2]; // error: out of bounds
    return decided(true) + undecided(cut.x > 0);
}

// hlslc -T ps_6_0
#pragma warning(error : 3206)
float main(float2 x : X) : SV_Target { return x; } // warning: implicit truncation
