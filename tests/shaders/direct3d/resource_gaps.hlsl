// In a constant buffer's struct, an array of resources starts a row, and a structured buffer takes one element's room.
// targets: dxil
// buffer b0 = 0 1 2 3  4 5 6 7  8 9 10 11  12 13 14 15  16 17 18 19
#include "put.hlsli"

struct Material {
    uint first;
    Texture2D plain;
    uint after_plain;
    Texture2D layers[2];
    uint after_array;
    StructuredBuffer<uint4> lights;
    uint after_buffer;
    SamplerState samplers[2];
};

cbuffer Constants : register(b0) {
    Material material;
    uint after_struct;
};

[numthreads(1, 1, 1)]
void main() {
    put(uint4(material.first, material.after_plain, material.after_array, material.after_buffer)); // = 0 1 4 9
    put(after_struct);                                                                             // = 12
}
