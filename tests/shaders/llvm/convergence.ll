; Threads leave a loop two at a time. A wave operation after it sees them all, unless its token is the loop's own.
; targets: dxil spirv
; = 8 8 8 8 8 8 8 8
; = 2 2 2 2 2 2 2 2

declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()
declare i32 @llvm.spv.wave.reduce.sum.i32(i32) convergent
declare i32 @llvm.spv.flattened.thread.id.in.group()

define void @main() #8 {
entry:
  %whole = call token @llvm.experimental.convergence.entry()
  %thread = call i32 @llvm.spv.flattened.thread.id.in.group()
  %turn = lshr i32 %thread, 1
  br label %first
first:
  %i = phi i32 [ 0, %entry ], [ %i.next, %first ]
  %first.token = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %whole) ]
  %i.next = add i32 %i, 1
  %first.ends = icmp eq i32 %i, %turn
  br i1 %first.ends, label %after, label %first
after:
  %all = call i32 @llvm.spv.wave.reduce.sum.i32(i32 1) [ "convergencectrl"(token %whole) ]
  br label %second
second:
  %j = phi i32 [ 0, %after ], [ %j.next, %second ]
  %second.token = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %whole) ]
  %j.next = add i32 %j, 1
  %second.ends = icmp eq i32 %j, %turn
  br i1 %second.ends, label %leaving, label %second
leaving:
  %few = call i32 @llvm.spv.wave.reduce.sum.i32(i32 1) [ "convergencectrl"(token %second.token) ]
  br label %exit
exit:
  store i32 %thread, ptr @next.result
  call void @put(i32 %all)
  %later = add i32 %thread, 8
  store i32 %later, ptr @next.result
  call void @put(i32 %few)
  ret void
}
