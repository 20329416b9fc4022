; Pointers that travel as integers, and zeros that are null pointers.

@nothing = constant [16 x i8] zeroinitializer

define void @main() #0 {
entry:
  %one = call i32 @hidden(i32 1)
  %is_one = icmp eq i32 %one, 1
  %a = alloca [2 x i32]
  %b = alloca i32
  %holder = alloca ptr
  store [2 x i32] [i32 10, i32 11], ptr %a
  store i32 20, ptr %b
  %second = getelementptr i32, ptr %a, i32 %one
  %x = ptrtoint ptr %second to i64
  store ptr %b, ptr %holder
  %y = load i64, ptr %holder

  %chosen = select i1 %is_one, i64 %x, i64 %y
  %p = inttoptr i64 %chosen to ptr
  %p.value = load i32, ptr %p
  call void @put(i32 %p.value)                              ; = 11
  br i1 %is_one, label %other, label %join
other:
  br label %join
join:
  %merged = phi i64 [ %y, %entry ], [ %x, %other ]
  %pair = insertvalue [2 x i64] [i64 0, i64 7], i64 %merged, 0
  %first = call i32 @first([2 x i64] %pair)
  call void @put(i32 %first)                                ; = 11
  store i64 %merged, ptr %holder
  %q = load ptr, ptr %holder
  %q.value = load i32, ptr %q
  call void @put(i32 %q.value)                              ; = 11

  %none = load ptr, ptr @nothing
  %maybe = select i1 %is_one, ptr %none, ptr %b
  %is_none = icmp eq ptr %maybe, null
  call void @put.bool(i1 %is_none)                          ; = 1
  store i64 0, ptr %holder
  %cleared = load ptr, ptr %holder
  %is_cleared = icmp eq ptr %cleared, null
  call void @put.bool(i1 %is_cleared)                       ; = 1
  ret void
}

define internal i32 @first([2 x i64] %span) {
  %copy = alloca { ptr, i64 }
  store [2 x i64] %span, ptr %copy
  %pointer = load ptr, ptr %copy
  %value = load i32, ptr %pointer
  ret i32 %value
}
