// Matrices of both orders and of each kind of scalar, by value and inside a struct.
// DXC's linker fails on this.
// hlslc -T cs_6_0

struct Frames { float2x3 columns; row_major float2x3 rows; };

#if PART == 1
#include "put.hlsli"

float2x3 scaled(float2x3 m, float2 byRow);
int3x2 transposed(row_major int2x3 m);
uint1x3 row(uint3x1 column);
float corners(Frames frames);
Frames numbered(float first);

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    float2x3 m = scaled(float2x3(1, 2, 3, 4, 5, hidden(6.0)), float2(10, 100));
    put(m[0]);                                                  // = 10.0 20.0 30.0
    put(m[1]);                                                  // = 400.0 500.0 600.0

    int3x2 t = transposed(int2x3(1, 2, 3, 4, 5, hidden(-6l)));
    put(int4(t[0], t[2]));                                      // = 1 4 3 -6
    put(row(uint3x1(7, 8, hidden(9u)))[0]);                     // = 7 8 9

    Frames frames = numbered(hidden(1.0));
    put(frames.columns[0]);                                     // = 1.0 2.0 3.0
    put(frames.rows[1]);                                        // = 40.0 50.0 60.0
    frames.columns._13 = 300;
    put(corners(frames));                                       // = 340.0
}
#else
export float2x3 scaled(float2x3 m, float2 byRow) { return float2x3(m[0] * byRow.x, m[1] * byRow.y); }
export int3x2 transposed(row_major int2x3 m) { return transpose(m); }
export uint1x3 row(uint3x1 column) { return transpose(column); }
export float corners(Frames frames) { return frames.columns._13 + frames.rows._21; }

export Frames numbered(float first) {
    float2x3 m = float2x3(0, 1, 2, 3, 4, 5) + first;
    Frames frames = { m, 10 * m };
    return frames;
}
#endif
