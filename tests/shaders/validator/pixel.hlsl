// hlslc -T ps_6_0
// targets: dxil
Texture2D image;
SamplerState state;
SamplerComparisonState shadow;
cbuffer Light { float4 tint; uint steps; }

float4 main(float2 uv : UV, nointerpolation uint count : COUNT) : SV_Target {
    float4 colour = image.Sample(state, uv, int2(3, 4)) * tint;
    return colour + image.SampleCmp(shadow, uv, 0.5) + count / steps + log2(uv.x) + asin(uv.y);
}

// breaks INSTR.TEXTUREOFFSET: i32 3, i32 4, i32 undef => i32 3, i32 8, i32 undef
// breaks INSTR.RESOURCEOFFSETTOOMANY: i32 3, i32 4, i32 undef => i32 3, i32 4, i32 1
// breaks INSTR.RESOURCECOORDINATETOOMANY: float undef, float undef, i32 3 => float 1.0, float undef, i32 3
// breaks INSTR.SAMPLERMODEFORSAMPLE: i32 57, i8 3, i32 0, i32 0 => i32 57, i8 3, i32 1, i32 1
// breaks INSTR.SAMPLERMODEFORSAMPLEC: i32 57, i8 3, i32 1, i32 1 => i32 57, i8 3, i32 0, i32 0
// breaks INSTR.OPCONSTRANGE: i32 57, i8 0, i32 0, i32 0 => i32 57, i8 0, i32 0, i32 3
// breaks INSTR.OPERANDRANGE: (i32 4, i32 0, i32 0, i8 1 => (i32 4, i32 0, i32 1, i8 1
// breaks SM.OPERAND: i8 1, i32 undef) => i8 1, i32 0)
// breaks META.SEMANTICCOMPTYPE: !"SV_Target", i8 9 => !"SV_Target", i8 10
// breaks INSTR.ILLEGALDXILOPCODE: unary.f32(i32 23 => unary.f32(i32 9999
// breaks INSTR.NOUDIVBYZERO: ret void => %bad = udiv i32 1, 0 ret void
// breaks INSTR.NOINDEFINITEASIN: ret void => %bad = call float @dx.op.unary.f32(i32 16, float 0x7FF0000000000000) ret void
// breaks INSTR.NOREADINGUNINITIALIZED: ret void => %bad = fadd float undef, 1.0 ret void
// breaks INSTR.ALLOWED: ret void => unreachable
// breaks FLOW.DEADLOOP: ret void => br label %spin spin: br label %spin
// breaks TYPES.NOVECTOR: ret void => %bad = alloca <2 x i32> ret void
// breaks META.SEMAKINDMATCHESNAME: !"UV", i8 9, i8 0 => !"UV", i8 9, i8 3
// breaks META.SIGNATUREOVERLAP: i8 1, i32 1, i8 1, i32 1, i8 0 => i8 1, i32 1, i8 1, i32 0, i8 0
// breaks META.INTEGERINTERPMODE: i8 1, i32 1, i8 1, i32 1, i8 0 => i8 2, i32 1, i8 1, i32 1, i8 0
// breaks META.NOSEMANTICOVERLAP: !"COUNT" => !"UV"
// breaks META.TARGET: dxil-ms-dx => x86_64-linux
// breaks META.KNOWN: !llvm.ident => !dx.unheard
// breaks SM.RESOURCERANGEOVERLAP: !"", i32 0, i32 1, i32 1, i32 1, null => !"", i32 0, i32 0, i32 1, i32 1, null
// breaks SM.PSTARGETINDEXMATCHESROW: i8 0, i32 1, i8 4, i32 0, i8 0 => i8 0, i32 1, i8 4, i32 1, i8 0
