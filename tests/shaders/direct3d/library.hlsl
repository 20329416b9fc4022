// Every way for a value to cross between libraries, and a pipeline's subobjects.
// targets: dxil
// hlslc -T lib_6_3
// hlslc -T lib_6_6 -auto-binding-space 2

struct Payload {
    float3 color;
    float2x3 basis;
    row_major float2x2 rotation;
    bool isHit;
};

RaytracingAccelerationStructure scene;
RWTexture2D<float4> images[4];
float exposure;

GlobalRootSignature root = {"DescriptorTable(UAV(u0, numDescriptors = 4)), SRV(t0), CBV(b0)"};
TriangleHitGroup opaque = {"", "shade"};
RaytracingShaderConfig sizes = {64, 8};
SubobjectToExportsAssociation association = {"sizes", "generate;shade"};

float2x3 elsewhere(float2x3 basis, bool2 mask, float1 single, inout Payload payload, out row_major float2x2 rotation);

export float3 blend(float3 color, float2x3 basis, bool keep, inout float1 weight) {
    weight += basis[1][2];
    return keep ? color : basis[0];
}

[shader("raygeneration")]
void generate() {
    uint2 pixel = DispatchRaysIndex().xy;
    Payload payload = (Payload)0;
    RayDesc ray = {float3(pixel, 0), 0, float3(0, 0, 1), 100};
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, payload);
    row_major float2x2 rotation;
    float2x3 basis = elsewhere(payload.basis, pixel > 4, exposure, payload, rotation);
    images[NonUniformResourceIndex(pixel.x & 3)][pixel] += float4(basis[1] * payload.color, rotation[1][0]);
}

[shader("closesthit")]
void shade(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    payload.basis[PrimitiveIndex() & 1][HitKind() & 1] = hit.barycentrics.y;
    payload.rotation[1] = ObjectToWorld3x4()[2].zw;
    payload.isHit = true;
}
