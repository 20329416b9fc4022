// hlslc -T ps_6_0
float first(float values[]) { return values[0]; }  // error: this array has no length

float4 main() : SV_Target {
    float pair[2] = { 1, 2 };
    return first(pair);
}
