// hlslc -T cs_4_0
// hlslc -T cs_5_0
// targets: fxc
// Model 4 has no instructions for these.
// buffer b0 = 0 0x00fffff0 0xffffffff 0x80000000  -1.5 0.0000152587890625 0x7f800000 65504.0  0xbe00 0x0100 0x7c00 0x1238000
RWStructuredBuffer<uint4> Results : register(u0);
cbuffer Inputs : register(b0) {
    uint4 words;
    float4 floats;
    uint4 halves;
};

[numthreads(1, 1, 1)]
void main() {
    Results[0] = countbits(words);            // = 0 20 32 1
    Results[1] = firstbitlow(words);          // = -1 4 0 31
    Results[2] = firstbithigh(words);         // = -1 23 31 31
    Results[3] = firstbithigh((int4)words);   // = -1 23 -1 30
    Results[4] = reversebits(words);          // = 0 0x0fffff00 -1 1
    Results[5] = f32tof16(floats);            // = 0xbe00 0x0100 0x7c00 0x7bff
    Results[6] = asuint(f16tof32(halves));    // = -1.5 0x37800000 0x7f800000 0x80000000
}
