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
    return decided(true) + undecided(cut.x > 0);
}
