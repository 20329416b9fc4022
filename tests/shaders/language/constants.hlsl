// What can stand as a length, a label or a template argument.
#include "put.hlsli"

struct Size { uint width, height; };
static const Size Tile = { 2, 3 };
static const uint3 Group = uint3(Tile.width, Tile.height, 1) * 2;
static const int Table[] = { 4, 5, 6 };
static const float Half = 0.5;

struct Packed { uint a : 20; uint b : 20; uint c : 12; double d; };

int label(int x) {
    switch (x) {
    case Table[1]: return 1;
    case max(Tile.width, 7u): {
    case (int)(Half * 16): return 2;
    }
    default: return 3;
    }
}

[numthreads(1, 1, 1)]
void main() {
    int cells[Group.x * Group.y];
    put(sizeof(cells));                                        // = 96
    put(sizeof(Packed));                                       // = 16
    put(int4(label(hidden(5l)), label(7), label(8), label(9))); // = 1 2 2 3
    _Static_assert(-7 / 2 == -3 && (uint)-1 > 0 && (1u << 33) == 2, "integers wrap as they do at run time");
}
