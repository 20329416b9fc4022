// hlslc -T vs_6_0
float4 main(int id : SV_VertexID) : SV_Position { return id; } // error: must be a 'uint'
