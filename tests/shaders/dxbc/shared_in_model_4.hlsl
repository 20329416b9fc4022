// hlslc -T cs_4_0
// hlslc -T cs_5_0
// targets: fxc
// In model 4, each thread writes only its own element, whichever way it names it.
RWStructuredBuffer<uint> Results : register(u0);

struct Cell {
    uint2 pair;
    uint list[3];
};
groupshared Cell cells[4];

[numthreads(2, 2, 1)]
void main(uint index : SV_GroupIndex, uint3 id : SV_GroupThreadID) {
    cells[index].pair = uint2(index, 10 * index);
    cells[id.y * 2 + id.x].list[0] = 100 + index;
    cells[index].list[1] = 200 + index;
    cells[index].list[2] = 300 + index;
    GroupMemoryBarrierWithGroupSync();
    uint next = (index + 1) % 4;
    Results[index] = cells[next].pair.x + cells[next].pair.y + cells[next].list[index % 3] + cells[3].list[1];
}
// = 315 427 539 303
