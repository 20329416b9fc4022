// hlslc -T lib_6_8
struct Record { uint value; };

[Shader("node")] [NumThreads(1, 1, 1)]
void without_grid() {} // error: needs [NodeDispatchGrid]

[Shader("node")] [NodeLaunch("thread")]
void wrong_input(DispatchNodeInputRecord<Record> input) {} // error: does not suit

[Shader("node")] [NodeLaunch("thread")]
[NumThreads(2, 1, 1)] // error: one thread
void crowded() {}

[Shader("node")] [NodeLaunch("thread")]
void lonely([MaxRecordsSharedWith(nobody)] NodeOutput<Record> output) {} // error: another output
