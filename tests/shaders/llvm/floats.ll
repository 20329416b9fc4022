; Comparisons with a NaN, and the intrinsics whose signs and special cases are C's.

declare float @llvm.round.f32(float)
declare float @llvm.pow.f32(float, float)
declare float @llvm.powi.f32.i32(float, i32)
declare float @llvm.ldexp.f32.i32(float, i32)
declare float @llvm.copysign.f32(float, float)
declare float @llvm.maximum.f32(float, float)
declare float @llvm.log10.f32(float)
declare i8 @llvm.fptosi.sat.i8.f32(float)
declare i32 @llvm.fptoui.sat.i32.f32(float)
declare i1 @llvm.is.fpclass.f32(float, i32)
declare float @llvm.vector.reduce.fadd.v3f32(float, <3 x float>)
declare float @fmaxf(float, float)

define void @main() #0 {
  %x = call float @hidden.float(float -2.5)
  %nan = call float @hidden.float(float 0x7FF8000000000000)
  %a = fcmp ult float %x, %nan
  %b = fcmp one float %x, %nan
  %c = fcmp uno float %x, %nan
  %d = fcmp ueq float %x, 1.0
  call void @put.bool(i1 %a)                                ; = 1
  call void @put.bool(i1 %b)                                ; = 0
  call void @put.bool(i1 %c)                                ; = 1
  call void @put.bool(i1 %d)                                ; = 0

  %e = call float @llvm.round.f32(float %x)
  call void @put.float(float %e)                            ; = -3.0
  %three = fneg float %e
  %f = call float @llvm.pow.f32(float %x, float %three)
  call void @put.float(float %f)                            ; = -15.625
  %g = call float @llvm.powi.f32.i32(float %x, i32 -2)
  call void @put.float(float %g)                            ; = 0.16
  %exponent = call i32 @hidden(i32 10)
  %h = call float @llvm.ldexp.f32.i32(float %x, i32 %exponent)
  call void @put.float(float %h)                            ; = -2560.0
  %zero = call float @hidden.float(float -0.0)
  %i = call float @llvm.copysign.f32(float 4.0, float %zero)
  call void @put.float(float %i)                            ; = -4.0
  %j = call float @llvm.maximum.f32(float %x, float %nan)
  %j.is_nan = call i1 @llvm.is.fpclass.f32(float %j, i32 3)
  call void @put.bool(i1 %j.is_nan)                         ; = 1
  %is_positive_zero = call i1 @llvm.is.fpclass.f32(float %zero, i32 64)
  %is_negative_normal = call i1 @llvm.is.fpclass.f32(float %x, i32 8)
  call void @put.bool(i1 %is_positive_zero)                 ; = 0
  call void @put.bool(i1 %is_negative_normal)               ; = 1
  %k = call float @fmaxf(float %x, float %e)
  call void @put.float(float %k)                            ; = -2.5
  %thousand = call float @hidden.float(float 1.0e3)
  %l = call float @llvm.log10.f32(float %thousand)
  call void @put.float(float %l)                            ; = 3.0
  %m = frem float %thousand, 7.5
  call void @put.float(float %m)                            ; = 2.5

  %n = call i8 @llvm.fptosi.sat.i8.f32(float %h)
  %n.word = sext i8 %n to i32
  call void @put(i32 %n.word)                               ; = -128
  %o = call i32 @llvm.fptoui.sat.i32.f32(float %nan)
  call void @put(i32 %o)                                    ; = 0

  %vector = insertelement <3 x float> <float 1.0, float 2.0, float poison>, float %x, i64 2
  %p = call float @llvm.vector.reduce.fadd.v3f32(float 10.0, <3 x float> %vector)
  call void @put.float(float %p)                            ; = 10.5

  ; Without `fast`, this is not folded away.
  %large = fadd float %x, 0x4170000000000000
  %rounded = fsub float %large, 0x4170000000000000
  call void @put.float(float %rounded)                      ; = -2.0
  ret void
}
