; A vertex shader as Clang writes it for its spirv triple: inputs and outputs are globals that are named for their semantics.
; hlslc -T vs_6_0

target triple = "spirv-unknown-vulkan1.3-vertex"

%__cblayout_Scene = type <{ [4 x <4 x float>] }>

@Scene.cb = global target("spirv.VulkanBuffer", %__cblayout_Scene, 2, 0) poison
@offsets = external hidden addrspace(12) global [4 x <4 x float>]
@POSITION0 = external hidden thread_local addrspace(7) externally_initialized constant <4 x float>, !spirv.Decorations !1
@COLOR0 = external hidden thread_local addrspace(7) externally_initialized constant [2 x float], !spirv.Decorations !2
@SV_Position = external hidden thread_local addrspace(8) global <4 x float>, !spirv.Decorations !3
@COLOR0.1 = external hidden thread_local addrspace(8) global float, !spirv.Decorations !1

define void @main() "hlsl.shader"="vertex" {
  %position = load <4 x float>, ptr addrspace(7) @POSITION0
  %shade = load float, ptr addrspace(7) getelementptr inbounds nuw (i8, ptr addrspace(7) @COLOR0, i64 4)
  %index = fptosi float %shade to i32
  %long = sext i32 %index to i64
  %place = getelementptr <4 x float>, ptr addrspace(12) @offsets, i64 %long
  %offset = load <4 x float>, ptr addrspace(12) %place
  %moved = fadd fast <4 x float> %position, %offset
  store <4 x float> %moved, ptr addrspace(8) @SV_Position
  store float %shade, ptr addrspace(8) @COLOR0.1
  ret void
}

!hlsl.cbs = !{!0}
!0 = !{ptr @Scene.cb, ptr addrspace(12) @offsets}
!1 = !{!{i32 30, i32 0}}
!2 = !{!{i32 30, i32 1}}
!3 = !{!{i32 11, i32 0}}
