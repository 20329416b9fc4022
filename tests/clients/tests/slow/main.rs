//! The clients that take minutes to build, or that need Debian or Wine.

mod cargo;
mod spirv_cross;
mod wasm;
mod windows;

use std::fs;
use std::path::PathBuf;

/// Each shader in `examples`, with each list of arguments that its comments give.
fn examples() -> Vec<(PathBuf, Vec<String>)> {
    let mut found = Vec::new();
    for name in ["blur.hlsl", "material.hlsl", "reduce.hlsl", "wgpu/scene.hlsl"] {
        let path = hlslc_clients::checkout().join("examples").join(name);
        for line in fs::read_to_string(&path).unwrap().lines().filter_map(|line| line.strip_prefix("//   hlslc ")) {
            found.push((
                path.clone(),
                line.split(' ').filter(|word| !word.ends_with(".hlsl")).map(String::from).collect(),
            ));
        }
    }
    assert_eq!(found.len(), 6);
    found
}
