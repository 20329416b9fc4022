; Threads that write the bytes of one word, and atomics that no target has.

@bytes = addrspace(3) global [8 x i8] undef, align 4
@sum = addrspace(3) global float zeroinitializer
@least = addrspace(3) global i32 undef
@counts = addrspace(3) global [2 x i16] undef, align 4

declare i32 @llvm.dx.flattened.thread.id.in.group()
declare void @llvm.dx.group.memory.barrier.with.group.sync() convergent

define void @main() #8 {
  %thread = call i32 @llvm.dx.flattened.thread.id.in.group()
  store float 0.0, ptr addrspace(3) @sum
  store i32 0, ptr addrspace(3) @least
  store i32 0, ptr addrspace(3) @counts
  call void @llvm.dx.group.memory.barrier.with.group.sync()

  %own = getelementptr i8, ptr addrspace(3) @bytes, i32 %thread
  %byte = trunc i32 %thread to i8
  store i8 %byte, ptr addrspace(3) %own
  %number = uitofp i32 %thread to float
  atomicrmw fadd ptr addrspace(3) @sum, float %number monotonic
  %centred = sub i32 3, %thread
  atomicrmw min ptr addrspace(3) @least, i32 %centred monotonic
  %half = and i32 %thread, 1
  %count = getelementptr i16, ptr addrspace(3) @counts, i32 %half
  atomicrmw sub ptr addrspace(3) %count, i16 1 monotonic
  call void @llvm.dx.group.memory.barrier.with.group.sync()

  %is_first = icmp eq i32 %thread, 0
  br i1 %is_first, label %report, label %exit
report:
  %a = load i64, ptr addrspace(3) @bytes, align 4
  call void @put.long(i64 %a)                               ; = 0x03020100 0x07060504
  %b = load float, ptr addrspace(3) @sum
  call void @put.float(float %b)                            ; = 28.0
  %c = cmpxchg ptr addrspace(3) @least, i32 -4, i32 9 monotonic monotonic
  %c.old = extractvalue { i32, i1 } %c, 0
  %c.is_done = extractvalue { i32, i1 } %c, 1
  call void @put(i32 %c.old)                                ; = -4
  call void @put.bool(i1 %c.is_done)                        ; = 1
  %d = load i32, ptr addrspace(3) @counts
  call void @put(i32 %d)                                    ; = 0xfffcfffc
  br label %exit
exit:
  ret void
}
