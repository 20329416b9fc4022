// Loads and stores of neighbouring words become one instruction, but never pass each other.
// buffer u1 = 1 2 3 4 5 6 7 8
#include "../put.hlsli"

struct Item {
    uint a;
    uint2 b;
    uint c;
};
RWStructuredBuffer<Item> Items : register(u1);
groupshared Item kept[2];
groupshared double wide[2];
static const double table[3] = { 0.5, 1e100l, -3 };

[numthreads(1, 1, 1)]
void main() {
    uint one = hidden(1u), also = hidden(1u);
    put(Items[one].c + 10 * Items[one].a);      // = 58
    Items[one].a = 20;
    Items[one].b = Items[also].a + uint2(1, 2);
    Items[one].c = Items[also].b.y;
    put(Items[1].b);                            // = 21 22
    put(Items[1].c);                            // = 22

    kept[one] = Items[0];
    kept[one].a = kept[also].c;
    kept[also].b.x = kept[one].a + 1;
    put(uint4(kept[1].a, kept[1].b, kept[1].c));  // = 4 5 3 4

    double local[5] = { 1, 2, 3, 4, 5 };
    local[one + 1] = table[one] / 1e99l;
    wide[one] = local[also + 1] + table[also + 1];
    put((float)(wide[also] + local[one + 3]));  // = 12.0
}
