// hlslc -T cs_6_0
groupshared float4 used[2049], unused[4096];
RWBuffer<float4> results;

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {  // error: uses 32784 bytes of groupshared memory
    used[id] = results[1];
    results[0] = used[id + 1];
}
