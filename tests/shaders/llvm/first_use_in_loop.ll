; A variable that is first touched inside a loop keeps its value from one trip to the next.
define void @main() #0 {
entry:
  %last = alloca i32
  %count = call i32 @hidden(i32 3)
  br label %test
test:
  %trip = phi i32 [ 0, %entry ], [ %next, %body ]
  %goes_on = icmp ult i32 %trip, %count
  br i1 %goes_on, label %body, label %done
body:
  %next = add i32 %trip, 1
  store i32 %next, ptr %last
  br label %test
done:
  %kept = load i32, ptr %last
  call void @put(i32 %kept)  ; = 3
  ret void
}
