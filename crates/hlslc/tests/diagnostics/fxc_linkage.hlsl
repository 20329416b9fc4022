// hlslc -T ps_5_0
interface Light { float brightness(); };
class Lamp : Light { float brightness() { return 1; } };
Light Chosen;

float4 main(float x : X) : SV_Target {
    Lamp lamp;
    Light unset, light = lamp;
    if (x > 0) light = lamp; // error: outside branches and loops
    x += unset.brightness(); // error: has not been given an instance
    return x + Chosen.brightness(); // error: dynamic linkage is not supported
}
