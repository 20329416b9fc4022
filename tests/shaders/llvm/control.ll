; Cycles with several entries, exits from several loops at once, and phis that swap.

declare void @fail() noreturn

define void @main() #0 {
  %zero = call i32 @hidden(i32 0)
  %one = call i32 @hidden(i32 1)
  %a = call i32 @two_entries(i32 %zero)
  call void @put(i32 %a)                                    ; = 12121
  %b = call i32 @two_entries(i32 %one)
  call void @put(i32 %b)                                    ; = 2121
  %c = call i32 @nested_entries(i32 %zero)
  call void @put(i32 %c)                                    ; = 1232123
  %d = call i32 @nested_entries(i32 %one)
  call void @put(i32 %d)                                    ; = 3212321
  %e = call i32 @search(i32 %one)
  call void @put(i32 %e)                                    ; = 304
  %is_one = icmp eq i32 %one, 1
  br i1 %is_one, label %stop, label %go_on
stop:
  %is_zero = icmp eq i32 %zero, 0
  br i1 %is_zero, label %spin, label %fail
spin:
  br label %spin
fail:
  call void @fail()
  unreachable
go_on:
  call void @put(i32 99)
  ret void
}

; Each block that runs appends its digit.
define internal i32 @append(i32 %digits, i32 %digit) {
  %moved = mul i32 %digits, 10
  %result = add i32 %moved, %digit
  ret i32 %result
}

define internal i32 @two_entries(i32 %start) {
entry:
  %is_first = icmp eq i32 %start, 0
  br i1 %is_first, label %one, label %two
one:
  %before.1 = phi i32 [ 0, %entry ], [ %after.2, %two ]
  %after.1 = call i32 @append(i32 %before.1, i32 1)
  %is_full = icmp ugt i32 %after.1, 2000
  br i1 %is_full, label %exit, label %two
two:
  %before.2 = phi i32 [ 0, %entry ], [ %after.1, %one ]
  %after.2 = call i32 @append(i32 %before.2, i32 2)
  br label %one
exit:
  ret i32 %after.1
}

; Inside a cycle with two entries there is another.
define internal i32 @nested_entries(i32 %start) {
entry:
  switch i32 %start, label %three [ i32 0, label %one ]
one:
  %before.1 = phi i32 [ 0, %entry ], [ %after.2, %two ]
  %after.1 = call i32 @append(i32 %before.1, i32 1)
  %full.1 = icmp ugt i32 %after.1, 1000000
  br i1 %full.1, label %exit, label %two
two:
  %before.2 = phi i32 [ %after.1, %one ], [ %after.3, %three ]
  %rises = phi i1 [ true, %one ], [ false, %three ]
  %after.2 = call i32 @append(i32 %before.2, i32 2)
  br i1 %rises, label %three, label %one
three:
  %before.3 = phi i32 [ 0, %entry ], [ %after.2, %two ]
  %after.3 = call i32 @append(i32 %before.3, i32 3)
  %full.3 = icmp ugt i32 %after.3, 1000000
  br i1 %full.3, label %exit, label %two
exit:
  %result = phi i32 [ %after.1, %one ], [ %after.3, %three ]
  ret i32 %result
}

; The first i and j with i * j = 12 and j below 5, in an order that two phis swap.
define internal i32 @search(i32 %first) {
entry:
  br label %outer
outer:
  %i = phi i32 [ %first, %entry ], [ %i.next, %outer.end ]
  %x = phi i32 [ 100, %entry ], [ %y, %outer.end ]
  %y = phi i32 [ 1, %entry ], [ %x, %outer.end ]
  br label %inner
inner:
  %j = phi i32 [ %first, %outer ], [ %j.next, %inner.end ]
  %product = mul i32 %i, %j
  %is_found = icmp eq i32 %product, 12
  br i1 %is_found, label %found, label %inner.end
inner.end:
  %j.next = add i32 %j, 1
  %has_more = icmp ult i32 %j.next, 5
  br i1 %has_more, label %inner, label %outer.end
outer.end:
  %i.next = add i32 %i, 1
  br label %outer
found:
  %high = mul i32 %i, %x
  %low = mul i32 %j, %y
  %result = add i32 %high, %low
  ret i32 %result
}
