//! WebAssembly has no threads, so a compile runs on the module's own stack. That must hold `hlslc::STACK_SIZE`.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        let megabytes = if var("CARGO_CFG_DEBUG_ASSERTIONS").is_ok() { 64 } else { 8 };
        println!("cargo::rustc-cdylib-link-arg=-zstack-size={}", megabytes << 20);
    }
}
