; Clang's handles: a constant buffer with an array and a packoffset, a structured buffer, and a choice between buffers.
; hlslc -T cs_6_0 -fvk-use-dx-layout
; buffer b1 = 0 0 0 0  1.5 0 0 0  2.5 0 0 0  3.5 0 0 0  0 7 0 0
; buffer t2 = 1.0 2.0 3.0 10 11 12 13  4.0 5.0 6.0 20 21 22 23
; buffer t3 = 0.0 0.0 0.0 30 31 32 33  0.0 0.0 0.0 40 41 42 43
; buffer t4 = 0x04030201 0x08070605

target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.0-pc-shadermodel6.0-compute"

%__cblayout_Settings = type <{ target("dx.Padding", 16), <{ [2 x <{ float, target("dx.Padding", 12) }>], float }>, target("dx.Padding", 16), i32 }>
%struct.Item = type { <3 x float>, [4 x i8], [2 x i32], [2 x i32] }

@Settings.cb = global target("dx.CBuffer", %__cblayout_Settings) poison
@weights = external hidden addrspace(2) global <{ [2 x <{ float, target("dx.Padding", 12) }>], float }>
@placed = external hidden addrspace(2) global i32
@Settings.str = private constant [9 x i8] c"Settings\00"
@First.str = private constant [6 x i8] c"First\00"

declare target("dx.CBuffer", %__cblayout_Settings) @llvm.dx.resource.handlefrombinding.tdx.CBuffer(i32, i32, i32, i32, ptr)
declare target("dx.RawBuffer", %struct.Item, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.Items(i32, i32, i32, i32, ptr)
declare target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.Bytes(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.Items(target("dx.RawBuffer", %struct.Item, 0, 0), i32)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.Bytes(target("dx.RawBuffer", i8, 0, 0), i32)
declare i32 @llvm.dx.resource.getdimensions.x.tdx.Items(target("dx.RawBuffer", %struct.Item, 0, 0))
declare i32 @llvm.dx.firstbituhigh.i32(i32)
declare i32 @llvm.spv.firstbituhigh.i32(i32)
declare i32 @llvm.dx.sclamp.i32(i32, i32, i32)
declare float @llvm.dx.fdot.v3f32(<3 x float>, <3 x float>)

define void @main() #0 {
entry:
  %settings = call target("dx.CBuffer", %__cblayout_Settings) @llvm.dx.resource.handlefrombinding.tdx.CBuffer(i32 0, i32 1, i32 1, i32 0, ptr @Settings.str)
  store target("dx.CBuffer", %__cblayout_Settings) %settings, ptr @Settings.cb
  %first = call target("dx.RawBuffer", %struct.Item, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.Items(i32 0, i32 2, i32 1, i32 0, ptr @First.str)
  %second = call target("dx.RawBuffer", %struct.Item, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.Items(i32 0, i32 3, i32 1, i32 0, ptr null)
  %bytes = call target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefrombinding.tdx.Bytes(i32 0, i32 4, i32 1, i32 0, ptr null)
  %one = call i32 @hidden(i32 1)

  %weight = getelementptr <{ float, target("dx.Padding", 12) }>, ptr addrspace(2) @weights, i32 %one
  %a = load float, ptr addrspace(2) %weight
  call void @put.float(float %a)                            ; = 2.5
  %b = load i32, ptr addrspace(2) @placed
  call void @put(i32 %b)                                    ; = 7

  %item = call ptr @llvm.dx.resource.getpointer.p0.tdx.Items(target("dx.RawBuffer", %struct.Item, 0, 0) %first, i32 %one)
  %position = load <3 x float>, ptr %item
  %c = call float @llvm.dx.fdot.v3f32(<3 x float> %position, <3 x float> <float 1.0, float 10.0, float 100.0>)
  call void @put.float(float %c)                            ; = 654.0
  ; The second array, at `one - 1`, with the constants merged so that they point into the first.
  %merged = getelementptr i8, ptr %item, i32 20
  %shifted = getelementptr i32, ptr %merged, i32 %one
  %d = load i32, ptr %shifted
  call void @put(i32 %d)                                    ; = 22

  %is_one = icmp eq i32 %one, 1
  br i1 %is_one, label %other, label %join
other:
  %other.item = call ptr @llvm.dx.resource.getpointer.p0.tdx.Items(target("dx.RawBuffer", %struct.Item, 0, 0) %second, i32 0)
  %other.field = getelementptr i8, ptr %other.item, i32 28
  br label %join
join:
  %field = phi ptr [ %shifted, %entry ], [ %other.field, %other ]
  %buffer = phi target("dx.RawBuffer", %struct.Item, 0, 0) [ %first, %entry ], [ %second, %other ]
  %e = load i32, ptr %field
  call void @put(i32 %e)                                    ; = 33
  %f = call i32 @llvm.dx.resource.getdimensions.x.tdx.Items(target("dx.RawBuffer", %struct.Item, 0, 0) %buffer)
  call void @put(i32 %f)                                    ; = 2

  %unaligned = call ptr @llvm.dx.resource.getpointer.p0.tdx.Bytes(target("dx.RawBuffer", i8, 0, 0) %bytes, i32 %one)
  %g = load i32, ptr %unaligned, align 1
  call void @put(i32 %g)                                    ; = 0x05040302

  %h = call i32 @llvm.dx.firstbituhigh.i32(i32 %b)
  %i = call i32 @llvm.spv.firstbituhigh.i32(i32 %b)
  %j = call i32 @llvm.dx.sclamp.i32(i32 %b, i32 -9, i32 -2)
  call void @put(i32 %h)                                    ; = 29
  call void @put(i32 %i)                                    ; = 2
  call void @put(i32 %j)                                    ; = -2
  ret void
}

!hlsl.cbs = !{!0}
!0 = !{ptr @Settings.cb, ptr addrspace(2) @weights, ptr addrspace(2) @placed}
