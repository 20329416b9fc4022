//! LLVM IR as the input. What it computes is for the judged tests.

use std::fmt::Write;

use hlslc::{Compilation, NoIncludes, Options};

const VERTEX: &str = include_str!("../../../../tests/shaders/llvm/vertex.ll");
const LIBRARY: &str = include_str!("../../../../tests/shaders/llvm/library.ll");
const MEMORY: &str = include_str!("../../../../tests/shaders/llvm/memory.ll");
const PRELUDE: &str = include_str!("../../../../tests/shaders/llvm/put.inc");

fn compile(source: impl AsRef<[u8]>, flags: &str) -> Compilation {
    hlslc::compile("a.ll", source, &Options::from_args(flags.split(' ')).unwrap(), &NoIncludes)
}

#[track_caller]
fn listing(source: &str, flags: &str) -> String {
    let compilation = compile(source, flags);
    let errors: String = compilation.diagnostics().iter().map(|each| each.rendered()).collect();
    hlslc::disassemble(compilation.object().expect(&errors)).unwrap()
}

/// `body` is that of a compute shader, which starts on line 2, and has `%x` from the application.
fn shader(body: &str, others: &str) -> String {
    format!("define void @main() #0 {{ entry: %x = call i32 @hidden(i32 0)\n{body}\n}}\n{others}\n{PRELUDE}")
}

#[track_caller]
fn check_error(source: &str, expected: &str) {
    let compilation = compile(source, "-T cs_6_0");
    let first = compilation.diagnostics().first().map(|each| each.rendered()).unwrap_or_default();
    assert_eq!((first.lines().next(), compilation.succeeded()), (Some(expected), false));
}

#[test]
fn the_triple_gives_what_the_flags_leave_open() {
    assert!(listing(VERTEX, "a.ll").contains("Version: 1.6"));
    assert!(listing(VERTEX, "a.ll -fspv-target-env=vulkan1.1").contains("Version: 1.3"));
    assert!(listing(VERTEX, "-T vs_6_1").contains("!\"vs\", i32 6, i32 1"));
    assert!(listing(LIBRARY, "a.ll -Zi -Qembed_debug").contains("!\"lib\", i32 6, i32 3"));
    assert!(listing(VERTEX, "-T vs_2_0").contains("a0.x"));

    let hlsl = "[numthreads(1, 1, 1)] void main() {}";
    assert!(listing(hlsl, "-target dxil-pc-shadermodel6.5-compute").contains("!\"cs\", i32 6, i32 5"));
    assert!(listing(hlsl, "-target spirv-unknown-vulkan1.2-compute").contains("Version: 1.5"));
    assert!(compile(hlsl, "a.ll").diagnostics()[0].message().contains("needs a profile"));
    assert!(compile(shader("ret void", ""), "a.ll").diagnostics()[0].message().contains("names no shader profile"));
    check_error(VERTEX, "a.ll: error: 'main' is a vertex shader, but the profile is for a compute shader");
}

#[test]
fn an_export_keeps_what_its_pointers_point_to() {
    let text = listing(LIBRARY, "-T lib_6_3");
    assert!(text.contains("%struct.Hit = type { <3 x float>, i32 }"), "{text}");
    assert!(text.contains("%struct.Payload = type { [2 x i32] }"), "{text}");
    let definition = text.lines().find(|line| line.starts_with("define float @_Z5shade")).unwrap();
    assert!(
        ["%struct.Hit*", "%struct.Payload*", "<2 x i32>*"].iter().all(|ty| definition.contains(ty)),
        "{definition}"
    );
}

#[test]
fn a_library_for_vulkan_exports_nothing() {
    let library = shader("ret void", "define float @_Z5twicef(float %x) {\n%y = fadd float %x, %x\nret float %y\n}");
    assert!(!listing(&library, "-T lib_6_3 -spirv").contains("twice"));
    assert!(listing(&library, "-T lib_6_3 -spirv -fspv-target-env=universal1.5").contains("twice"));
}

/// LLVM gives a vector of three the room of four here, but Clang pads as if it did not.
#[test]
fn a_constant_buffer_has_the_offsets_that_clang_means() {
    let offset_of_second = |padding: u32| {
        let others = format!(
            r#"%Layout = type <{{ <3 x float>, target("spirv.Padding", {padding}), <4 x i32> }}>
            @Block.cb = global target("spirv.VulkanBuffer", %Layout, 2, 0) poison
            @second = external addrspace(12) global <4 x i32>
            !hlsl.cbs = !{{!{{ptr @Block.cb, null, ptr addrspace(12) @second}}}}"#
        );
        let source = shader("%y = load i32, ptr addrspace(12) @second\ncall void @put(i32 %y)\nret void", &others);
        let text = listing(&source, "-T cs_6_0 -spirv");
        text.lines().find_map(|line| line.split_once(" 1 Offset ")).unwrap().1.to_owned()
    };
    assert_eq!([4, 36].map(offset_of_second), ["16", "48"]);
}

#[test]
fn a_vector_in_a_buffer_is_loaded_whole() {
    let handle = r#"target("dx.RawBuffer", { i32, <3 x float>, [5 x i32] }, 0, 0)"#;
    let others = format!(
        "target datalayout = \"v96:32:32\"\ndeclare {handle} @llvm.dx.resource.handlefrombinding.tdx.a(i32, i32, i32, i32, ptr)
        declare ptr @llvm.dx.resource.getpointer.tdx.a({handle}, i32)\ndeclare float @llvm.dx.fdot.v3f32(<3 x float>, <3 x float>)"
    );
    for extra in 1..12 {
        let body = format!(
            "%h = call {handle} @llvm.dx.resource.handlefrombinding.tdx.a(i32 0, i32 0, i32 1, i32 0, ptr null)
            %e = call ptr @llvm.dx.resource.getpointer.tdx.a({handle} %h, i32 %x)\n%p = getelementptr i8, ptr %e, i32 4
            %v = load <3 x float>, ptr %p\n%d = call float @llvm.dx.fdot.v3f32(<3 x float> %v, <3 x float> %v)
            call void @put.float(float %d)\nret void"
        );
        let source = shader(&body, &others).replace("[5 x", &format!("[{extra} x"));
        assert_eq!(listing(&source, "-T cs_6_0").matches("= call %dx.types.ResRet.f32").count(), 1);
    }
}

#[test]
fn a_root_signature_is_taken_from_metadata() {
    let metadata = r#"!dx.rootsignatures = !{!0}
        !0 = !{ptr @main, !{!{!"DescriptorTable", i32 0, !{!"UAV", i32 16, i32 0, i32 0, i32 -1, i32 2}}, !{!"RootCBV", i32 0, i32 1, i32 2, i32 4}}, i32 2}"#;
    let hlsl = r#"[RootSignature("DescriptorTable(UAV(u0, numDescriptors = 16, flags = DATA_VOLATILE)), CBV(b1, space = 2, flags = DATA_STATIC_WHILE_SET_AT_EXECUTE)")] [numthreads(1, 1, 1)] void main() {}"#;
    let signature = |source: &str| compile(source, "-T cs_6_0 -extractrootsignature -Fo a").object().unwrap().to_vec();
    assert_eq!(signature(&shader("call void @put(i32 %x)\nret void", metadata)), signature(hlsl));
}

#[test]
fn indices_of_64_bits_need_no_64_bit_integers() {
    let body = "%long = zext i32 %x to i64\n%next = add i64 %long, 1\n%word = call ptr @word(i32 0, i32 0)
        %place = getelementptr i32, ptr %word, i64 %next\nstore i32 1, ptr %place\nret void";
    assert!(!listing(&shader(body, ""), "-T cs_6_0 -spirv").contains("Int64"));
    let divided = body.replace("add i64 %long, 1", "udiv i64 -1, %long");
    assert!(listing(&shader(&divided, ""), "-T cs_6_0 -spirv").contains("Int64"));
}

#[test]
fn memory_gets_the_type_that_it_is_used_with() {
    let body = "%bytes = alloca [64 x i8]\n%y = call i32 @hidden(i32 1)\n%offset = shl i32 %x, 2
        %a = getelementptr i8, ptr %bytes, i32 %offset\nstore float 1.0, ptr %a\n%b = getelementptr float, ptr %bytes, i32 %y
        %value = load float, ptr %b\ncall void @put.float(float %value)\nret void";
    assert!(listing(&shader(body, ""), "-T cs_6_0").contains("alloca [16 x float]"));
}

/// Every block can jump to every other, which copying would take exponential room to undo.
#[test]
fn irreducible_code_is_not_copied() {
    let cases: String = (1..40).map(|block| format!("i32 {block}, label %b{block} ")).collect();
    let mut body = format!("switch i32 %x, label %b0 [ {cases} ]\nexit:\nret void\n");
    for block in 0..40 {
        let code = format!("call void @put(i32 7700{block:02})\n%y{block} = call i32 @hidden(i32 {block})");
        writeln!(body, "b{block}:\n{code}\nswitch i32 %y{block}, label %exit [ i32 0, label %b0 {cases} ]").unwrap();
    }
    assert_eq!(listing(&shader(&body, ""), "-T cs_6_0 -Od").matches("i32 7700").count(), 40);
}

#[test]
fn what_logical_addressing_lacks_is_named() {
    let lines = "!1 = !DILocation(line: 7, column: 9, scope: !2)\n!2 = distinct !DISubprogram(file: !DIFile(filename: \"k.c\"))";
    check_error(
        &shader("%p = inttoptr i32 %x to ptr, !dbg !1\nstore i32 1, ptr %p\nret void", lines),
        "a.ll:2:1: error: an integer is cast to a pointer, which logical addressing cannot follow, in '%p = inttoptr' of function 'main', from k.c:7:9",
    );
    check_error(
        &shader("call void @again()\nret void", "define void @again() {\ncall void @again()\nret void\n}"),
        "a.ll:6:1: error: the function 'again' is recursive, which no shader can be, in 'call' of function 'again'",
    );
    check_error(
        &shader(
            "%c = icmp eq i32 %x, 0\n%f = select i1 %c, ptr @put, ptr @other\ncall void %f(i32 1)\nret void",
            "declare void @other(i32)",
        ),
        "a.ll:4:1: error: a shader cannot call through a pointer that is chosen at run time, in 'call' of function 'main'",
    );
    check_error(
        &shader("%p = alloca i32, i32 %x\nret void", ""),
        "a.ll:2:1: error: a shader cannot allocate memory of a size that is not constant, in '%p = alloca' of function 'main'",
    );
    check_error(
        &shader("%word = call ptr @word(i32 0, i32 0)\n%p = load ptr, ptr %word\nstore i32 1, ptr %p\nret void", ""),
        "a.ll:4:1: error: this follows a pointer that was stored as a number, which logical addressing cannot do, in 'store' of function 'main'",
    );
    check_error(
        &shader("call void @puts(ptr null)\nret void", "declare void @puts(ptr)"),
        "a.ll:2:1: error: the function 'puts' is not defined, in 'call' of function 'main'",
    );
}

#[test]
fn mistakes_in_the_text_have_places() {
    check_error(&shader("%y = add i32 %x, %z\nret void", ""), "a.ll:2:18: error: '%z' is not defined");
    check_error(&shader("%y = add i64 %x, 1\nret void", ""), "a.ll:2:14: error: this value has another type elsewhere");
    check_error(&shader("%y = add i32 %x 1\nret void", ""), "a.ll:2:17: error: expected ','");
    check_error(&shader("%x = freeze i32 1\nret void", ""), "a.ll:2:1: error: this name is defined twice");
    check_error(
        &shader("%y = fadd i32 %x, 1\nret void", ""),
        "a.ll:2:1: error: the operands do not fit the operation, in '%y = fadd' of function 'main'",
    );
    check_error("@a = global [1 x i8] c\"open", "a.ll:1:23: error: this string does not end");
}

#[test]
fn absurd_modules_get_errors() {
    let doubling =
        |level| format!("define void @f{level}() {{\ncall void @f{0}()\ncall void @f{0}()\nret void\n}}\n", level + 1);
    let chain = |level| format!("define void @f{level}() {{\ncall void @f{}()\nret void\n}}\n", level + 1);
    let calls = |functions: String, last| {
        shader("call void @f0()\nret void", &format!("{functions}define void @f{last}() {{ ret void }}"))
    };
    let types: String = (0..60).map(|level| format!("%T{level} = type {{ %T{0}, %T{0} }}\n", level + 1)).collect();
    let constants = format!("{types}%T60 = type {{}}\n@a = external addrspace(13) global %T0");
    for (source, message) in [
        (shader("%y = load i32, ptr addrspace(13) @a\nret void", &constants), "too large for a shader"),
        (calls((0..60).map(doubling).collect(), 60), "too large once its calls are inlined"),
        (calls((0..2000).map(chain).collect(), 2000), "nested more than 400 deep"),
        (format!("@a = global {}", "[1 x ".repeat(100_000)), "nested more than 200 deep"),
        (shader("%p = alloca %T\nret void", "%T = type { %T }"), "has no size"),
        (shader("%p = alloca [100000000 x i32]\nret void", ""), "too large for a shader"),
        (shader("%y = zext i32 %x to i8000000\nret void", ""), "more than 128 bits"),
        (shader("store i32 1, ptr @a\nret void", "@a = alias i32, ptr @a"), "nested too deeply"),
    ] {
        let compilation = compile(source, "-T cs_6_0");
        assert!(compilation.diagnostics()[0].message().contains(message), "{}", compilation.diagnostics()[0].message());
    }
}

#[test]
fn a_module_that_is_cut_short_gets_an_error() {
    let whole = format!("{MEMORY}{PRELUDE}");
    for len in (300..whole.len() - 80).step_by(37) {
        let compilation = compile(&whole.as_bytes()[..len], "-T cs_6_0");
        assert!(!compilation.diagnostics()[0].message().starts_with("internal error"), "at {len}");
    }
}
