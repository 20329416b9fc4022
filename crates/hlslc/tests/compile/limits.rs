//! Input at and past the limits, compiled from a thread with a small stack.

use hlslc::{NoIncludes, Options};

const TARGETS: [&str; 4] = ["-T ps_6_0", "-T ps_6_0 -spirv", "-T ps_5_0 -HV 2021", "-T ps_3_0 -HV 2021"];

/// The first error, or nothing, on each target.
fn errors(source: &str) -> Vec<String> {
    let compile = |arguments: &str| {
        let options = Options::from_args(arguments.split(' ')).unwrap();
        let compilation = hlslc::compile("a.hlsl", source, &options, &NoIncludes);
        let error = compilation.diagnostics().iter().find(|_| !compilation.succeeded());
        error.map_or(String::new(), |error| error.message().into())
    };
    std::thread::scope(|scope| {
        let small = std::thread::Builder::new().stack_size(64 << 10);
        small.spawn_scoped(scope, || TARGETS.map(compile).to_vec()).unwrap().join().unwrap()
    })
}

/// `make` gives a shader that nests this deep.
#[track_caller]
fn check(limit: usize, make: impl Fn(usize) -> String) {
    assert_eq!(errors(&make(limit * 9 / 10)), [""; 4]);
    for error in errors(&make(limit * 20)) {
        assert!(error.contains(&limit.to_string()), "{error}");
    }
}

fn shader(before: &str, body: &str) -> String {
    format!("{before}\nfloat4 main(float4 x : TEXCOORD) : SV_Target {{ {body} return x; }}")
}

#[test]
fn expressions() {
    check(256, |depth| shader("", &format!("x = {}x{};", "(".repeat(depth), ")".repeat(depth))));
    check(256, |depth| shader("", &format!("x = {}x{};", "abs(".repeat(depth / 2), ")".repeat(depth / 2))));
}

#[test]
fn statements() {
    check(256, |depth| shader("", &format!("{} x += 1; {}", "{".repeat(depth), "}".repeat(depth))));
}

#[test]
fn macro_calls() {
    check(256, |depth| shader("#define M(a) a", &format!("x = {}x{};", "M(".repeat(depth), ")".repeat(depth))));
}

#[test]
fn structs() {
    check(256, |depth| {
        let structs: String = (0..depth).map(|level| format!("struct S{} {{ S{level} inner; }};", level + 1)).collect();
        shader(&format!("struct S0 {{ float a; }}; {structs}"), &format!("x += (float)(S{depth})x.y;"))
    });
}

#[test]
fn instances() {
    check(128, |depth| {
        let count = "template <int N> struct Count { static const int value = Count<N - 1>::value + 1; };
                     template <> struct Count<0> { static const int value = 0; };";
        shader(count, &format!("x += Count<{depth}>::value;"))
    });
}

#[test]
fn calls() {
    check(400, |depth| {
        let link = |level| format!("float4 f{}(float4 x) {{ return f{level}(x); }}\n", level + 1);
        let chain: String = (0..depth).map(link).collect();
        shader(&format!("float4 f0(float4 x) {{ return x * 2; }} {chain}"), &format!("x = f{depth}(x);"))
    });
}

#[test]
fn arrays_count_with_structs() {
    check(256, |depth| {
        let types: String = (0..depth).map(|level| format!("typedef T{level} T{}[1];", level + 1)).collect();
        shader(&format!("typedef float T0; {types}"), &format!("x += (float)(T{depth})x.y;"))
    });
}

#[test]
fn nesting_adds_up_over_instances() {
    check(1024, |depth| {
        let operators = "~".repeat(depth / 100);
        let count = format!(
            "template <int N> struct Count {{ static const int value = {operators}Count<N - 1>::value; }};
             template <> struct Count<0> {{ static const int value = 0; }};"
        );
        shader(&count, "x += Count<90>::value;")
    });
}

#[test]
fn defaults_that_use_defaults() {
    check(1024, |depth| {
        let link = |level| format!("float f{}(float x = f{level}()) {{ return x; }}\n", level + 1);
        let chain: String = (0..depth).map(link).collect();
        shader(&format!("float f0() {{ return 1; }} {chain}"), &format!("x += f{depth}();"))
    });
}

#[test]
fn a_long_chain_of_constants_is_constant() {
    let chain: String = (0..3000).map(|link| format!("static const int c{} = c{link} + 1;", link + 1)).collect();
    assert_eq!(
        errors(&shader(&format!("static const int c0 = -2998; {chain}"), "float a[c3000] = { 1, 2 };")),
        [""; 4]
    );
}
