; Exported functions keep the types that their pointers lead to, even one that the module has dropped.
; hlslc -T lib_6_3
; targets: dxil

target datalayout = "e-m:e-p:32:32-i1:32-i64:64-v96:32:32"
target triple = "dxilv1.3-pc-shadermodel6.3-library"

%struct.Hit = type { <3 x float>, [4 x i8], i32 }

declare hidden float @_Z6shadowfR3Hit(float, ptr dereferenceable(20))

define float @_Z5shadeR3HitR7PayloadRDv2_ii(ptr dereferenceable(20) %hit, ptr dereferenceable(8) %unused, ptr dereferenceable(8) %pair, i32 %lane) {
  %count = getelementptr i8, ptr %hit, i32 16
  store i32 %lane, ptr %count
  %chosen = getelementptr i32, ptr %pair, i32 %lane
  store i32 -1, ptr %chosen
  %x = load float, ptr %hit
  %shadow = call float @_Z6shadowfR3Hit(float %x, ptr %hit)
  ret float %shadow
}

define void @_Z4copy3Hit(ptr sret(%struct.Hit) %result, ptr byval(%struct.Hit) %hit) {
  call void @llvm.memcpy.p0.p0.i32(ptr %result, ptr %hit, i32 20, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
