; LLVM 15 and 16 can still write what a pointer points to, and have constant expressions that later ones lack.

%Pair = type { i32, [2 x i32] }

@pair = internal global %Pair { i32 1, [2 x i32] [i32 2, i32 3] }, align 4

declare void @llvm.memcpy.p0i8.p0i8.i64(i8* noalias nocapture writeonly, i8* noalias nocapture readonly, i64, i1 immarg)
declare void @llvm.dbg.value(metadata, metadata, metadata)

define void @main() #0 {
  %1 = alloca %Pair, align 4
  %2 = bitcast %Pair* %1 to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 4 %2, i8* align 4 bitcast (%Pair* @pair to i8*), i64 12, i1 false)
  %3 = call i32 (i32) @hidden(i32 1)
  call void @llvm.dbg.value(metadata i32 %3, metadata !{}, metadata !DIExpression(DW_OP_plus_uconst, 4))
  %4 = getelementptr inbounds %Pair, %Pair* %1, i64 0, i32 1, i32 %3
  %5 = load i32, i32* %4, align 4
  call void @put(i32 %5)                                    ; = 3
  call void @put(i32 select (i1 icmp ne (%Pair* @pair, %Pair* null), i32 zext (i8 -1 to i32), i32 0)) ; = 255
  ret void
}
