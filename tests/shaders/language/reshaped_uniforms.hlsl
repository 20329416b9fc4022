// A uniform array that is cast to another shape is read in place.
#include "put.hlsli"

cbuffer Packed : register(b0) { float4 packed[3]; };
// buffer b0 = 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0

struct Item { float weight; int2 place; };
static const float flat[12] = (float[12])packed;
static const Item items[4] = (Item[4])packed;

[numthreads(1, 1, 1)]
void main() {
    uint two = hidden(2u);
    put(flat[two * 3]);                     // = 6.0
    put(flat[9]);                           // = 9.0
    put(items[two].place.yx);               // = 8 7
    put(((float2[2][2])packed)[two - 1][1]); // = 6.0 7.0
}
