// hlslc -T ms_6_5
struct Vertex { float4 position : SV_Position; };
struct Primitive { uint layer : LAYER; };

[numthreads(256, 1, 1)] [outputtopology("line")]
void main(                                   // error: a thread group can have 128 threads, not 256 // error: the same number of elements
    out vertices Vertex points[300],         // error: at most 256 elements
    out indices uint3 lines[8],              // error: must be an array of 'uint2'
    out primitives Primitive extras[9]
) {
    SetMeshOutputCounts(2, 1);
    SetMeshOutputCounts(4, 2);               // error: in only one place
}
