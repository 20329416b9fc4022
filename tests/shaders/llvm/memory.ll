; Types from opaque pointers: byte offsets, copies, one place with two types, and pointers that are chosen or stored.

target datalayout = "e-p:32:32-i64:64"

%Node = type { ptr, i32 }
%Mixed = type { i8, i16, float, [2 x i32] }

@squares = constant [5 x i16] [i16 0, i16 1, i16 4, i16 9, i16 16]
@guard = global i64 0
@text = constant [6 x i8] c"hello\00"
@last = constant %Node { ptr null, i32 30 }
@middle = global %Node { ptr @last, i32 20 }
@table = constant [2 x ptr] [ptr getelementptr (i8, ptr @text, i32 1), ptr @squares]

declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
declare i32 @__cxa_guard_acquire(ptr)
declare void @__cxa_guard_release(ptr)
declare i32 @memcmp(ptr, ptr, i32)

define void @main() #0 {
  %first = call i32 @__cxa_guard_acquire(ptr @guard)
  call void @__cxa_guard_release(ptr @guard)
  %again = call i32 @__cxa_guard_acquire(ptr @guard)
  call void @put(i32 %first)                                ; = 1
  call void @put(i32 %again)                                ; = 0
  %one = call i32 @hidden(i32 1)
  call void @punning(i32 %one)
  call void @copies(i32 %one)
  call void @choices(i32 %one)
  call void @list()
  ret void
}

define internal void @punning(i32 %one) {
  %place = alloca [2 x float]
  store <2 x float> <float 1.0, float -2.0>, ptr %place
  %second = getelementptr i8, ptr %place, i32 4
  %bits = load i32, ptr %second
  call void @put(i32 %bits)                                 ; = 0xc0000000
  %some = getelementptr i8, ptr %place, i32 %one
  store i8 -86, ptr %some
  %straddling = getelementptr i8, ptr %some, i32 1
  %unaligned = load i32, ptr %straddling, align 1
  call void @put(i32 %unaligned)                            ; = 0x3f80
  %whole = load i64, ptr %place
  call void @put.long(i64 %whole)                           ; = 0x3f80aa00 0xc0000000
  ret void
}

define internal i32 @spoil(ptr byval(%Mixed) %copy) {
  %word = getelementptr %Mixed, ptr %copy, i32 0, i32 3, i32 1
  %old = load i32, ptr %word
  store i32 0, ptr %word
  ret i32 %old
}

define internal void @copies(i32 %one) {
  %all = alloca [3 x %Mixed]
  %single = alloca %Mixed
  call void @llvm.memset.p0.i32(ptr %all, i8 1, i32 48, i1 false)
  store %Mixed { i8 7, i16 -2, float 0.5, [2 x i32] [i32 10, i32 11] }, ptr %single
  %chosen = getelementptr %Mixed, ptr %all, i32 %one
  call void @llvm.memcpy.p0.p0.i32(ptr %chosen, ptr %single, i32 16, i1 false)
  %short = getelementptr i8, ptr %all, i32 18
  %a = load i16, ptr %short
  %a.word = sext i16 %a to i32
  call void @put(i32 %a.word)                               ; = -2
  %b = call i32 @spoil(ptr byval(%Mixed) %chosen)
  %c = call i32 @spoil(ptr byval(%Mixed) %chosen)
  %d = call i32 @spoil(ptr byval(%Mixed) %all)
  call void @put(i32 %b)                                    ; = 11
  call void @put(i32 %c)                                    ; = 11
  call void @put(i32 %d)                                    ; = 0x01010101

  %bytes = alloca [8 x i8]
  store i64 0, ptr %bytes
  %five = add i32 %one, 4
  call void @llvm.memcpy.p0.p0.i32(ptr %bytes, ptr @text, i32 %five, i1 false)
  %order = call i32 @memcmp(ptr %bytes, ptr @text, i32 6)
  call void @put(i32 %order)                                ; = 0
  %later = getelementptr i8, ptr %bytes, i32 2
  call void @llvm.memmove.p0.p0.i32(ptr %later, ptr %bytes, i32 %five, i1 false)
  %moved = load i64, ptr %bytes
  call void @put.long(i64 %moved)                           ; = 0x65686568 0x006f6c6c
  %after = call i32 @memcmp(ptr %bytes, ptr @text, i32 %five)
  %is_less = icmp slt i32 %after, 0
  call void @put.bool(i1 %is_less)                          ; = 1
  ret void
}

define internal void @choices(i32 %one) {
entry:
  %a = alloca i32
  %b = alloca [3 x i32]
  store i32 5, ptr %a
  store [3 x i32] [i32 1, i32 2, i32 3], ptr %b
  %is_one = icmp eq i32 %one, 1
  %inner = getelementptr i32, ptr %b, i32 2
  %either = select i1 %is_one, ptr %inner, ptr %a
  store i32 40, ptr %either
  %end = getelementptr i8, ptr %b, i32 12
  br label %walk
walk:
  %cursor = phi ptr [ %b, %entry ], [ %next, %walk ]
  %sum = phi i32 [ 0, %entry ], [ %more, %walk ]
  %item = load i32, ptr %cursor
  %more = add i32 %sum, %item
  %next = getelementptr i8, ptr %cursor, i32 4
  %goes_on = icmp ult ptr %next, %end
  br i1 %goes_on, label %walk, label %done
done:
  call void @put(i32 %more)                                 ; = 43
  %from = ptrtoint ptr %b to i32
  %to = ptrtoint ptr %cursor to i32
  %distance = sub i32 %to, %from
  call void @put(i32 %distance)                             ; = 8

  %slot = getelementptr ptr, ptr @table, i32 %one
  %target = load ptr, ptr %slot
  %fourth = getelementptr i16, ptr %target, i32 3
  %square = load i16, ptr %fourth
  %square.word = zext i16 %square to i32
  call void @put(i32 %square.word)                          ; = 9

  ; An optimiser copies a pointer as it would an integer.
  %holder = alloca ptr
  %number = load i32, ptr @table
  store i32 %number, ptr %holder
  %letters = load ptr, ptr %holder
  %letter = load i8, ptr %letters
  %letter.word = zext i8 %letter to i32
  call void @put(i32 %letter.word)                          ; = 101
  ret void
}

define internal void @list() {
entry:
  %first = alloca %Node
  store %Node { ptr @middle, i32 10 }, ptr %first
  br label %visit
visit:
  %node = phi ptr [ %first, %entry ], [ %next, %visit ]
  %field = getelementptr %Node, ptr %node, i32 0, i32 1
  %value = load i32, ptr %field
  call void @put(i32 %value)                                ; = 10 20 30
  %next = load ptr, ptr %node
  %is_last = icmp eq ptr %next, null
  br i1 %is_last, label %done, label %visit
done:
  ret void
}
