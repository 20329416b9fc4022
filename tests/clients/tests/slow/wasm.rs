//! The library as WebAssembly, under Node.

use std::fs;
use std::process::Command;

use hlslc_clients::{cargo, installed, lasting, own, packaged, run, scratch};

/// A pointer there has 32 bits, which must change no output.
#[test]
fn wasm_under_node_writes_what_the_command_writes() {
    run(&mut cargo("xtask cross wasm32-unknown-unknown build --package hlslc-wasm"));
    let module = lasting("../../wasm32-unknown-unknown/debug/hlslc_wasm.wasm");
    let folder = scratch("wasm");
    let node = || {
        let mut node = Command::new(installed("slow-clients/bin/node"));
        node.arg(own("compile.mjs")).arg(&module).arg(folder.join("wasm"));
        node
    };
    for (source, arguments) in crate::examples() {
        let dxil: Vec<_> = arguments.iter().filter(|word| !word.starts_with("-fspv")).cloned().collect();
        let dxbc = (dxil == arguments).then(|| dxil.iter().map(|word| word.replace("_6_0", "_5_0")).collect());
        for arguments in [[&arguments[..], &["-spirv".into()]].concat(), dxil].into_iter().chain(dxbc) {
            run(Command::new(packaged("bin/hlslc"))
                .args(&arguments)
                .arg("-Fo")
                .arg(folder.join("native"))
                .arg(&source));
            assert_eq!(run(node().arg(&source).args(&arguments)), "");
            let [native, wasm] = ["native", "wasm"].map(|name| fs::read(folder.join(name)).unwrap());
            assert!(native == wasm, "{} differs with {arguments:?}", source.display());
        }
    }
    // There is no clock there.
    fs::write(folder.join("bad.hlsl"), "\n x y;").unwrap();
    let messages = run(node().arg(folder.join("bad.hlsl")).args(["-Tps_6_0", "-ftime-report"]));
    assert!(messages.starts_with("shader.hlsl:2:2: error: "), "{messages}");
}
