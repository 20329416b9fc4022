// hlslc -T cs_6_5 -E occlusion
// hlslc -T lib_6_5
// targets: dxil spirv
#include "engine.hlsli"

enum class Quality : uint { Low, High = 4 };

template <typename T, int COUNT>
struct Stack {
    T items[COUNT];
    uint size;
    void push(T item) { items[size++] = item; }
    T pop() { return items[--size]; }
};

template <typename T> T twice(T value) { return value + value; }

struct Bounds {
    float3 low, high;
    Bounds operator+(float3 offset) { Bounds moved = { low + offset, high + offset }; return moved; }
    static Bounds around(float3 centre) { Bounds bounds; bounds.low = centre - 1; bounds.high = centre + 1; return bounds; }
};

struct Node { float3 low; uint left : 24; uint isLeaf : 8; float3 high; int material; };
struct Settings { uint depthTexture, nodeBuffer; float radius; };
struct Payload { float3 colour; uint depth; };

ConstantBuffer<Settings> settings : register(b3);
Texture2D textures[] : register(t0, space1);
ByteAddressBuffer buffers[] : register(t0, space2);
RaytracingAccelerationStructure scene : register(t0, space3);
RWTexture2D<float4> output : register(u0);

float walk(float3 origin, float3 direction) {
    Stack<uint, 16> stack;
    stack.size = 0;
    stack.push(0);
    float closest = 1.#INF;
    while (stack.size > 0) {
        const Node node = buffers[settings.nodeBuffer].Load<Node>(stack.pop() * sizeof(Node));
        Bounds bounds = Bounds::around(node.low) + node.high;
        float reach;
        if (!hitsBox(origin, rcp(direction), bounds.low, bounds.high, reach)) continue;
        if (node.isLeaf) {
            closest = min(closest, reach * textures[NonUniformResourceIndex(node.material)].SampleLevel(linearWrap, origin.xy, 0).a);
        } else if (stack.size < 15) {
            stack.push(node.left);
            stack.push(node.left + 1);
        }
    }
    return closest;
}

[shader("compute")] [numthreads(8, 8, 1)]
void occlusion(uint2 pixel : SV_DispatchThreadID) {
    float3 origin = camera.unproject((pixel + 0.5f) * texel, textures[settings.depthTexture][pixel].r);
    float open = 0;
    for (uint i = 0; i < (uint)Quality::High; ++i) {
        RayDesc ray = { origin, 0.01, normalize(float3(twice(DISC[i]), 1)), settings.radius };
        RayQuery<RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH> query;
        query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray);
        while (query.Proceed()) query.CommitNonOpaqueTriangleHit();
        open += query.CommittedStatus() == COMMITTED_NOTHING ? saturate(walk(origin, ray.Direction)) : 0;
    }
    open = WaveActiveSum(open) / WaveGetLaneCount() + QuadReadAcrossX(open) + WaveReadLaneFirst(open);
    output[pixel] = select(isinf(open.xxxx), 1, open);
}

[shader("raygeneration")]
void primary() {
    RayDesc ray = { camera.position, 0, camera.unproject(DispatchRaysIndex().xy * texel, 1), 1e4 };
    Payload payload = (Payload)0;
    TraceRay(scene, RAY_FLAG_CULL_BACK_FACING_TRIANGLES, ~0, 0, 1, 0, ray, payload);
    output[DispatchRaysIndex().xy] = float4(payload.colour, 1);
}

[shader("closesthit")]
void shade(inout Payload payload, in BuiltInTriangleIntersectionAttributes hit) {
    uint3 corners = buffers[NonUniformResourceIndex(InstanceID())].Load3(PrimitiveIndex() * 12);
    payload.colour = mul(ObjectToWorld3x4(), float4(corners, 1)) * walk(WorldRayOrigin(), hit.barycentrics.xyx * RayTCurrent());
}
