// hlslc -T ms_6_5
// targets: dxil
struct Vertex { float4 position : SV_Position; };

[numthreads(32, 1, 1)] [outputtopology("triangle")]
void main(uint id : SV_GroupIndex, out vertices Vertex corners[96], out indices uint3 faces[48]) {
    SetMeshOutputCounts(96, 48);
    corners[id].position = id;
    faces[id] = uint3(0, 1, 2);
}

// breaks INSTR.MISSINGSETMESHOUTPUTCOUNTS: call void @dx.op.setMeshOutputCounts => ;
// breaks INSTR.MULTIPLESETMESHOUTPUTCOUNTS: ret void => call void @dx.op.setMeshOutputCounts(i32 168, i32 1, i32 1) ret void
// breaks SM.MESHSHADERMAXVERTEXCOUNT: i32 96, i32 48, i32 2 => i32 257, i32 48, i32 2
// breaks SM.MESHSHADERMAXPRIMITIVECOUNT: i32 96, i32 48, i32 2 => i32 96, i32 257, i32 2
// breaks SM.MAXTHEADGROUP: !{i32 32, i32 1, i32 1} => !{i32 32, i32 8, i32 1}
