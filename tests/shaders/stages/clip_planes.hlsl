// Each plane of [clipplanes] adds a clip distance.
// hlslc -T vs_6_0

cbuffer Planes { float4 near, sides[2]; };

[clipplanes(near, sides[1])]
float4 main(float4 position : POSITION) : SV_Position { return position; }
