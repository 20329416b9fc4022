
; What a test in LLVM IR needs to report results. It is appended to each that calls `@put`. See docs/testing.md.

@next.result = internal global i32 0

declare target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.words(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer.p0.tdx.words(target("dx.RawBuffer", i32, 1, 0), i32)

define internal ptr @word(i32 %register, i32 %index) {
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding.tdx.words(i32 0, i32 %register, i32 1, i32 0, ptr null)
  %word = call ptr @llvm.dx.resource.getpointer.p0.tdx.words(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %index)
  ret ptr %word
}

define internal void @put(i32 %x) {
  %index = atomicrmw add ptr @next.result, i32 1 monotonic
  %word = call ptr @word(i32 0, i32 %index)
  store i32 %x, ptr %word
  ret void
}

define internal void @put.float(float %x) {
  %bits = bitcast float %x to i32
  call void @put(i32 %bits)
  ret void
}

define internal void @put.bool(i1 %x) {
  %word = zext i1 %x to i32
  call void @put(i32 %word)
  ret void
}

; The low word first.
define internal void @put.long(i64 %x) {
  %words = bitcast i64 %x to <2 x i32>
  %low = extractelement <2 x i32> %words, i32 0
  %high = extractelement <2 x i32> %words, i32 1
  call void @put(i32 %low)
  call void @put(i32 %high)
  ret void
}

; The same value, but the compiler cannot know it.
define internal i32 @hidden(i32 %x) {
  %word = call ptr @word(i32 15, i32 0)
  %zero = load i32, ptr %word
  %same = xor i32 %x, %zero
  ret i32 %same
}

define internal float @hidden.float(float %x) {
  %bits = bitcast float %x to i32
  %hidden = call i32 @hidden(i32 %bits)
  %same = bitcast i32 %hidden to float
  ret float %same
}

define internal i64 @hidden.long(i64 %x) {
  %zero = call i32 @hidden(i32 0)
  %zeros = sext i32 %zero to i64
  %same = xor i64 %x, %zeros
  ret i64 %same
}

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }
attributes #8 = { "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }
