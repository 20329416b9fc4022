// Neighbouring threads store to the two halves of one word, and neither may undo the other.
// hlslc -T cs_6_2 -enable-16bit-types
// targets: spirv
// buffer u1 = -1 -1 -1 -1 -1 -1 -1 -1
#include "put.hlsli"

RWByteAddressBuffer bytes : register(u1);

[numthreads(8, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    bytes.Store<uint16_t>(thread * 2, (uint16_t)thread);
    AllMemoryBarrierWithGroupSync();
    if (thread == 0) {
        put(bytes.Load4(0));                                        // = 0x10000 0x30002 0x50004 0x70006
        bytes.Store<uint16_t3>(hidden(18u), bytes.Load<uint16_t3>(hidden(6u)));
        put(bytes.Load3(16));                                       // = 0x3ffff 0x50004 -1
        bytes.Store<uint16_t3>(hidden(24u), uint16_t3(7, 8, 9));
        put(bytes.Load2(24));                                       // = 0x80007 0xffff0009
    }
}
