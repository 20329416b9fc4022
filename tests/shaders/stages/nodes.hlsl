// A work graph with each kind of launch, input and output.
// hlslc -T lib_6_8
// targets: dxil

struct [NodeTrackRWInputSharing] Job {
    uint finished;
    uint2 grid : SV_DispatchGrid;
    float2x2 transform;
};
struct Item { float3 position; bool visible; };

RWBuffer<float> Totals;
groupshared uint tally;

[Shader("node")] [NodeLaunch("broadcasting")] [NodeIsProgramEntry]
[NodeMaxDispatchGrid(8, 8, 1)] [NumThreads(4, 1, 1)]
void split(
    globallycoherent RWDispatchNodeInputRecord<Job> job,
    [MaxRecords(4)] [NodeID("collect")] NodeOutput<Item> items,
    [MaxRecordsSharedWith(items)] [NodeArraySize(2)] [AllowSparseNodes] EmptyNodeOutputArray pings,
    uint thread : SV_GroupIndex
) {
    ThreadNodeOutputRecords<Item> item = items.GetThreadNodeOutputRecords(1);
    item.Get().position = job.Get().transform[thread % 2].xyy;
    item.Get().visible = pings[thread % 2].IsValid();
    item.OutputComplete();
    InterlockedAdd(job.Get().finished, 1);
    Barrier(job, DEVICE_SCOPE | GROUP_SYNC);
    pings[0].GroupIncrementOutputCount(job.FinishedCrossGroupSharing());
}

[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(4, 1, 1)]
void collect([MaxRecords(4)] GroupNodeInputRecords<Item> items, uint thread : SV_GroupIndex) {
    if (thread < items.Count() && items[thread].visible)
        InterlockedAdd(tally, 1);
    Barrier(GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC);
    Totals[thread] = tally;
}

[Shader("node")] [NodeLaunch("thread")] [NodeMaxRecursionDepth(3)]
void again(ThreadNodeInputRecord<Item> item, [MaxRecords(1)] NodeOutput<Item> again) {
    ThreadNodeOutputRecords<Item> next = again.GetThreadNodeOutputRecords(GetRemainingRecursionLevels() > 0);
    if (GetRemainingRecursionLevels() > 0)
        next[0] = item.Get();
    next.OutputComplete();
}
