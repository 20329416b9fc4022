; Integers of the widths that an optimiser makes, and the intrinsics on them.

declare i8 @llvm.sadd.sat.i8(i8, i8)
declare i32 @llvm.usub.sat.i32(i32, i32)
declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32)
declare { i64, i1 } @llvm.umul.with.overflow.i64(i64, i64)
declare { i24, i1 } @llvm.ssub.with.overflow.i24(i24, i24)
declare i32 @llvm.fshl.i32(i32, i32, i32)
declare i24 @llvm.fshr.i24(i24, i24, i24)
declare i24 @llvm.ctlz.i24(i24, i1)
declare i64 @llvm.cttz.i64(i64, i1)
declare i64 @llvm.ctlz.i64(i64, i1)
declare i48 @llvm.bswap.i48(i48)
declare i8 @llvm.bitreverse.i8(i8)
declare i8 @llvm.scmp.i8.i32(i32, i32)
declare i8 @llvm.abs.i8(i8, i1)
declare i64 @llvm.smin.i64(i64, i64)
declare <8 x i16> @llvm.umax.v8i16(<8 x i16>, <8 x i16>)
declare i16 @llvm.vector.reduce.add.v8i16(<8 x i16>)

define void @main() #0 {
  %minus3 = call i32 @hidden(i32 -3)
  %big = call i32 @hidden(i32 2000000000)
  %byte = trunc i32 %minus3 to i8
  %odd = trunc i32 %minus3 to i24

  %a = udiv i8 %byte, 2
  %a.word = zext i8 %a to i32
  call void @put(i32 %a.word)                               ; = 126
  %b = sdiv i8 %byte, 2
  %b.word = sext i8 %b to i32
  call void @put(i32 %b.word)                               ; = -1
  %c = ashr i24 %odd, 1
  %c.word = zext i24 %c to i32
  call void @put(i32 %c.word)                               ; = 0xfffffe
  %d = mul i24 %odd, %odd
  %d.less = icmp slt i24 %odd, %d
  call void @put.bool(i1 %d.less)                           ; = 1
  %bit = trunc i32 %minus3 to i1
  %e = add i1 %bit, %bit
  call void @put.bool(i1 %e)                                ; = 0
  %f = icmp slt i1 %bit, false
  call void @put.bool(i1 %f)                                ; = 1

  ; The sum of 0 up to n, as an optimiser writes it without a loop.
  %n = zext i32 %big to i33
  %before = add i33 %n, -1
  %twice = mul i33 %n, %before
  %sum = lshr i33 %twice, 1
  %sum.word = trunc i33 %sum to i32
  call void @put(i32 %sum.word)                             ; = 321730048

  %wide = sext i32 %minus3 to i64
  %large = zext i32 %big to i64
  %product = mul i64 %wide, %large
  call void @put.long(i64 %product)                         ; = 0x9a5f4400 0xfffffffe
  %count = call i64 @hidden.long(i64 33)
  %right = ashr i64 %product, %count
  call void @put.long(i64 %right)                           ; = -1 -1
  %left = shl i64 %wide, %count
  call void @put.long(i64 %left)                            ; = 0 -6
  %least = call i64 @llvm.smin.i64(i64 %large, i64 %product)
  call void @put.long(i64 %least)                           ; = 0x9a5f4400 0xfffffffe
  %single = sitofp i64 %product to float
  call void @put.float(float %single)                       ; = -6e9
  %back = fptosi float %single to i64
  call void @put.long(i64 %back)                            ; = 0x9a5f4400 0xfffffffe

  %huge = sext i64 %product to i128
  %square = mul i128 %huge, %huge
  %quotient = sdiv i128 %square, -7000000000
  %quotient.low = trunc i128 %quotient to i64
  call void @put.long(i64 %quotient.low)                    ; = 0xcd763a4a 0xfffffffe

  %g = call i8 @llvm.sadd.sat.i8(i8 %byte, i8 -127)
  %g.word = sext i8 %g to i32
  call void @put(i32 %g.word)                               ; = -128
  %h = call i32 @llvm.usub.sat.i32(i32 %big, i32 %minus3)
  call void @put(i32 %h)                                    ; = 0
  %i = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %minus3, i32 700000000)
  %i.value = extractvalue { i32, i1 } %i, 0
  %i.overflows = extractvalue { i32, i1 } %i, 1
  call void @put(i32 %i.value)                              ; = -2100000000
  call void @put.bool(i1 %i.overflows)                      ; = 0
  %j = call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %large, i64 10000000000)
  %j.overflows = extractvalue { i64, i1 } %j, 1
  call void @put.bool(i1 %j.overflows)                      ; = 1
  %k = call { i24, i1 } @llvm.ssub.with.overflow.i24(i24 %odd, i24 8388607)
  %k.overflows = extractvalue { i24, i1 } %k, 1
  call void @put.bool(i1 %k.overflows)                      ; = 1
  %l = call i32 @llvm.fshl.i32(i32 305419896, i32 305419896, i32 %minus3)
  call void @put(i32 %l)                                    ; = 0x02468acf
  %m = call i24 @llvm.fshr.i24(i24 5, i24 %odd, i24 28)
  %m.word = zext i24 %m to i32
  call void @put(i32 %m.word)                               ; = 0x5fffff
  %o = call i24 @llvm.ctlz.i24(i24 %d, i1 false)
  %o.word = zext i24 %o to i32
  call void @put(i32 %o.word)                               ; = 20
  %p = call i64 @llvm.cttz.i64(i64 %left, i1 false)
  %q = call i64 @llvm.ctlz.i64(i64 %large, i1 false)
  call void @put.long(i64 %p)                               ; = 33 0
  call void @put.long(i64 %q)                               ; = 33 0
  %six = trunc i64 %product to i48
  %r = call i48 @llvm.bswap.i48(i48 %six)
  %r.long = zext i48 %r to i64
  call void @put.long(i64 %r.long)                          ; = 0x5f9afeff 0x44
  %s = call i8 @llvm.bitreverse.i8(i8 %byte)
  %s.word = zext i8 %s to i32
  call void @put(i32 %s.word)                               ; = 0xbf
  %t = call i8 @llvm.scmp.i8.i32(i32 %minus3, i32 %big)
  %u = call i8 @llvm.abs.i8(i8 %t, i1 false)
  %pair.0 = insertelement <2 x i8> poison, i8 %t, i32 0
  %pair = insertelement <2 x i8> %pair.0, i8 %u, i32 1
  %v = bitcast <2 x i8> %pair to i16
  %v.word = zext i16 %v to i32
  call void @put(i32 %v.word)                               ; = 0x01ff

  %which = and i32 %minus3, 7
  %changed = insertelement <8 x i16> <i16 1, i16 2, i16 3, i16 4, i16 5, i16 6, i16 7, i16 8>, i16 %v, i32 %which
  %raised = call <8 x i16> @llvm.umax.v8i16(<8 x i16> %changed, <8 x i16> splat (i16 3))
  %total = call i16 @llvm.vector.reduce.add.v8i16(<8 x i16> %raised)
  %total.word = zext i16 %total to i32
  call void @put(i32 %total.word)                           ; = 544
  %tests = icmp ugt <8 x i16> %changed, splat (i16 6)
  %mask = bitcast <8 x i1> %tests to i8
  %mask.word = zext i8 %mask to i32
  call void @put(i32 %mask.word)                            ; = 0xe0

  switch i64 %left, label %other [ i64 0, label %other
                                   i64 -25769803776, label %found ]
found:
  call void @put(i32 1)                                     ; = 1
  ret void
other:
  unreachable
}
