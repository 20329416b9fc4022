// A payload outside a library, where memory holds no vectors.
// targets: dxil
// hlslc -T as_6_5 -E amplify
// hlslc -T ms_6_5 -E mesh

struct Payload {
    float4x4 transform;
    uint3 triangles[2];
    bool isVisible;
};

struct Vertex {
    float4 position : SV_Position;
    float2x2 frame : FRAME;
};

struct Primitive {
    bool isCulled : SV_CullPrimitive;
};

groupshared Payload staged;
float4x4 transform;

[numthreads(2, 1, 1)]
void amplify(uint thread : SV_GroupIndex) {
    staged.transform[thread] = transform[thread];
    staged.triangles[thread] = thread + uint3(0, 1, 2);
    DispatchMesh(1, 1, 1, staged);
}

[numthreads(4, 1, 1)]
[outputtopology("triangle")]
void mesh(uint thread : SV_GroupIndex, in payload Payload given, out vertices Vertex corners[4],
          out primitives Primitive faces[2], out indices uint3 triangles[2]) {
    SetMeshOutputCounts(4, 2);
    corners[thread].position = given.transform[thread];
    corners[thread].frame[thread & 1] = 1;
    if (thread < 2) {
        triangles[thread] = given.triangles[thread];
        faces[thread].isCulled = !given.isVisible;
    }
}
