// Control points, patch constants and every kind of factor.
// hlslc -T hs_6_0 -E hull
// hlslc -T ds_6_0 -E domain
// hlslc -T hs_6_0 -E hull -fspv-use-vulkan-memory-model

struct Point {
    float4 position : SV_Position;
    float2 clip : SV_ClipDistance;
    float2x2 frame : FRAME;
    bool isEdge : EDGE;
};

struct Patch {
    float edges[4] : SV_TessFactor;
    float inside[2] : SV_InsideTessFactor;
    float3 centers[2] : CENTER;
};

Patch patch(InputPatch<Point, 3> given, OutputPatch<Point, 4> made, uint id : SV_PrimitiveID) {
    Patch result = (Patch)1;
    result.edges[id % 4] = given[id % 3].clip.y;
    result.centers[1] = made[id % 4].position.xyz;
    return result;
}

[domain("quad")]
[partitioning("fractional_odd")]
[outputtopology("triangle_ccw")]
[outputcontrolpoints(4)]
[patchconstantfunc("patch")]
Point hull(InputPatch<Point, 3> given, uint index : SV_OutputControlPointID, uint id : SV_PrimitiveID) {
    return given[(index + id) % 3];
}

[domain("quad")]
Point domain(Patch constants, OutputPatch<Point, 4> points, float2 at : SV_DomainLocation, uint id : SV_PrimitiveID) {
    Point result = points[id % 4];
    result.position.xyz += constants.centers[id % 2] * at.x * constants.inside[1];
    return result;
}
