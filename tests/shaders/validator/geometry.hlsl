// hlslc -T gs_6_0
// targets: dxil
struct Vertex { float4 position : SV_Position; float2 uv : UV; };

[maxvertexcount(17)] [instance(9)]
void main(triangle Vertex corners[3], inout TriangleStream<Vertex> stream) {
    stream.Append(corners[2]);
}

// breaks SM.GSOUTPUTVERTEXCOUNTRANGE: i32 3, i32 17 => i32 3, i32 1025
// breaks SM.GSTOTALOUTPUTVERTEXDATARANGE: i32 3, i32 17 => i32 3, i32 200
// breaks SM.GSINSTANCECOUNTRANGE: i32 5, i32 9} => i32 5, i32 33}
// breaks SM.GSVALIDINPUTPRIMITIVE: i32 3, i32 17 => i32 4, i32 17
// breaks SM.COMPLETEPOSITION: (i32 5, i32 0, i32 0, i8 3 => (i32 5, i32 0, i32 0, i8 2
// breaks META.SEMANTICCOMPTYPE: !"SV_Position", i8 9 => !"SV_Position", i8 5
