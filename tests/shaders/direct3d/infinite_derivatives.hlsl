// The validator accepts the derivatives of constants that are infinite, or become so in 16 bits.
// hlslc -T ps_6_0
// hlslc -T ps_6_2 -enable-16bit-types
// targets: dxil

float4 main() : SV_Target {
    float infinity = 1.#INF, large = 1e10;
    return float4(ddx(infinity), ddy_fine(-infinity), fwidth(infinity), ddx_fine((min16float)large));
}
