// One pass of a separable Gaussian blur. Each thread group loads its row of texels once, into groupshared memory.
//
//   hlslc -T cs_6_0 blur.hlsl

static const int GroupSize = 64;
static const int Radius = 4;
static const float Weights[Radius + 1] = { 0.2270270, 0.1945946, 0.1216216, 0.0540541, 0.0162162 };

cbuffer Pass : register(b0) {
    bool vertical;
};

Texture2D<float4> source : register(t0);
RWTexture2D<float4> blurred : register(u0);

groupshared float4 row[GroupSize + 2 * Radius];

int2 texel(int along, int across) {
    return vertical ? int2(across, along) : int2(along, across);
}

[numthreads(GroupSize, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint lane : SV_GroupIndex) {
    int2 size;
    source.GetDimensions(size.x, size.y);
    for (int i = lane; i < GroupSize + 2 * Radius; i += GroupSize)
        row[i] = source[clamp(texel(group.x * GroupSize + i - Radius, id.y), 0, size - 1)];
    GroupMemoryBarrierWithGroupSync();

    float4 sum = 0;
    [unroll] for (int offset = -Radius; offset <= Radius; offset++)
        sum += Weights[abs(offset)] * row[lane + Radius + offset];
    blurred[texel(id.x, id.y)] = sum;
}
