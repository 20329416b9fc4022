// Every ray tracing stage, and a query.
// hlslc -T lib_6_5

struct Payload { float4 color; };
struct Sphere { float3 normal; };

RaytracingAccelerationStructure scene : register(t0);
RWTexture2D<float4> image : register(u1);

[shader("raygeneration")]
void generate() {
    RayDesc ray = { float3(DispatchRaysIndex()), 0, float3(0, 0, 1), 100 };
    Payload payload = { 0, 0, 0, 1 };
    RayQuery<RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray);
    while (query.Proceed()) {
        query.CommitNonOpaqueTriangleHit();
    }
    if (query.CommittedStatus() == COMMITTED_TRIANGLE_HIT) {
        payload.color = query.CommittedObjectToWorld3x4()[1];
        TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, payload);
    }
    image[DispatchRaysIndex().xy] = payload.color;
}

[shader("intersection")]
void intersect() {
    Sphere sphere = { ObjectRayDirection() };
    ReportHit(RayTCurrent() / 2, 0, sphere);
}

[shader("anyhit")]
void filter(inout Payload payload, Sphere sphere) {
    payload.color.a *= 0.5;
    if (sphere.normal.z > 0) {
        IgnoreHit();
    }
}

[shader("closesthit")]
void shade(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    payload.color = mul(float3(hit.barycentrics, InstanceID()), WorldToObject3x4());
    CallShader(PrimitiveIndex(), payload);
}

[shader("callable")]
void tint(inout Payload payload) { payload.color.r = 1; }

[shader("miss")]
void sky(inout Payload payload) { payload.color.rgb = WorldRayDirection(); }
