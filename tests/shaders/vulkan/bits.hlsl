// The bit operations that Vulkan has only for 32-bit integers, or not at all.
// hlslc -T cs_6_6 -enable-16bit-types
// hlslc -T cs_6_6 -enable-16bit-types -fspv-target-env=vulkan1.1
// targets: spirv
#include "put.hlsli"

uint64_t wide(uint high, uint low) { return (uint64_t)hidden(high) << 32 | hidden(low); }

[numthreads(1, 1, 1)]
void main() {
    put(countbits(wide(7, 0x11)));                                  // = 5
    put(uint2(firstbitlow(wide(8, 0)), firstbitlow(wide(8, 4))));   // = 35 2
    put(uint2(firstbithigh(wide(8, 4)), firstbithigh(wide(0, 4)))); // = 35 2
    put(uint2(firstbitlow(wide(0, 0)), firstbithigh(wide(0, 0))));  // = -1 -1
    put(firstbithigh((int64_t)wide(0xffffffff, 0xfffffff0)));       // = 3
    put((uint)(reversebits(wide(1, 2)) >> 32));                     // = 0x40000000
    put((uint)reversebits(wide(1, 2)));                             // = 0x80000000

    int16_t minusTwo = (int16_t)hidden(-2l);
    put(uint2(countbits(minusTwo), firstbithigh(minusTwo)));        // = 15 0
    put((uint)reversebits((uint16_t)hidden(3u)));                   // = 0xc000
    put(int2((uint16_t)minusTwo, minusTwo >> 17));                  // = 65534 -1

    put(hidden(int4(-7, 7, -7, 7)) % hidden(int4(3, -3, -3, 3)));   // = -1 1 -1 1
    put(sign(hidden(uint2(0, 0x80000000))));                        // = 0 1
    put(dot4add_i8packed(hidden(0xff020304u), 0x01010180u, 1));     // = -507
    put(dot4add_u8packed(hidden(0xff020304u), 0x01010180u, 1));     // = 773
    put(unpack_s8s32((int8_t4_packed)hidden(0x80ff017fu)));         // = 127 1 -1 -128
    put((uint)pack_clamp_s8(hidden(int4(300, -300, -1, 5))));       // = 0x05ff807f
    put((uint)pack_clamp_u8(hidden(int4(300, -300, -1, 5))));       // = 0x050000ff
    put(msad4(hidden(0x00030201u), uint2(0x04040404, 0), 10));      // = 16 16 18 18
    put(f32tof16(hidden(float2(1, -2))));                           // = 0x3c00 0xc000
    put((float)asdouble(hidden(0u), hidden(0x40040000u)));          // = 2.5
}
