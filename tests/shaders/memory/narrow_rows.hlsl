// A row holds eight 16-bit numbers, but one that is spelled with minimum precision in a struct starts a word.
// targets: dxil
// hlslc -T cs_6_2 -enable-16bit-types -Wno-conversion
#include "put.hlsli"

struct Block {
    // buffer b0 = 0x00020001 0x00040003 0x00060005 0x00080007
    uint16_t3 first;
    min16uint second;
    uint16_t2 third;
};
ConstantBuffer<Block> block : register(b0);

[numthreads(1, 1, 1)]
void main() {
    put((uint)block.first[hidden(2u)]);   // = 3
    put((uint)block.second);              // = 5
    put((uint2)block.third);              // = 6 7
}
