// Reads of a constant buffer, with each kind of step chosen at run time.
// hlslc -T cs_6_0
// hlslc -T cs_6_6
#include "put.hlsli"

struct Light {
    float2 position;
    bool isOn;
    int level;
};

cbuffer Block : register(b0) {
    // buffer b0 = 1.0 2.0 3.0 4.0  5.0 6.0 0 0  7.0 8.0 0 0  9.0 10.0 0 0  11.0 12.0 13.0 0  14.0 15.0 16.0 0  17.0 18.0 2 -3  19.0 20.0 0 -4  21.0 0 0 0  22.0 0 0 0  23.0 0 0 0  24.0 25.0 0 0
    float4 lanes;
    column_major float2x3 columns;
    row_major float2x3 rows;
    Light lights[2];
    float grid[2][2];
    float last;
};

[numthreads(1, 1, 1)]
void main() {
    uint one = hidden(1u), two = hidden(2u);
    put(lanes[two]);                    // = 3.0
    put(columns[one]);                  // = 6.0 8.0 10.0
    put(columns[0][two]);               // = 9.0
    put(columns[one][one]);             // = 8.0
    put(rows[one]);                     // = 14.0 15.0 16.0
    put(rows[one][two]);                // = 16.0
    put(lights[one].position[one]);     // = 20.0
    put(lights[one - 1].isOn);          // = 1
    put(lights[one].isOn);              // = 0
    put(lights[one].level);             // = -4
    put(grid[one][0]);                  // = 23.0
    put(grid[0][one]);                  // = 22.0
    put(last);                          // = 25.0
    put(mul(float2(1, 10), columns));   // = 65.0 87.0 109.0
    put(mul(rows, float3(1, 0, 100)));  // = 1311.0 1614.0
}
