//! SPIRV-Cross, which is how engines reach OpenGL and Metal from HLSL.

use std::process::Command;

use hlslc_clients::{installed, packaged, run, scratch};

/// For each compile of the examples, names in the source that an application or a reader looks for.
const NAMES: [&str; 6] = [
    "vertical source blurred row",
    "viewProjection world in_var_POSITION in_var_NORMAL out_var_TEXCOORD2",
    "Light lights lightCount range cameraPosition shininess albedoMap linearSampler in_var_TEXCOORD2",
    "values total groupSum",
    "out_var_TEXCOORD0",
    "aspect in_var_TEXCOORD0",
];

/// It runs under the loader of the C library that came with it.
fn spirv_cross() -> Command {
    let libraries = installed("spirv-cross/usr/lib/x86_64-linux-gnu");
    let mut command = Command::new(libraries.join("ld-linux-x86-64.so.2"));
    command.arg("--library-path").arg(libraries).arg(installed("spirv-cross/usr/bin/spirv-cross"));
    command
}

#[test]
fn spirv_cross_makes_glsl_and_metal_with_the_sources_names() {
    let folder = scratch("spirv-cross");
    let (module, glsl) = (folder.join("module.spv"), folder.join("shader.glsl"));
    for ((source, arguments), names) in crate::examples().into_iter().zip(NAMES) {
        let stage = [("vs", "vert"), ("ps", "frag"), ("cs", "comp")];
        let (_, stage) = stage.into_iter().find(|row| arguments[1].starts_with(row.0)).unwrap();
        for level in ["-Od", "-O3"] {
            let mut hlslc = Command::new(packaged("bin/hlslc"));
            run(hlslc.args(&arguments).args([level, "-spirv", "-Fo"]).arg(&module).arg(&source));
            let translate = |flags: &str| run(spirv_cross().arg(&module).args(flags.split(' ')));
            let (vulkan, metal) = (translate("--vulkan-semantics"), translate("--msl --msl-version 20100"));
            for (text, flags) in [(&vulkan, &["--target-env", "vulkan1.1"][..]), (&translate("--version 450"), &[])] {
                std::fs::write(&glsl, text).unwrap();
                let mut glslang = Command::new(installed("slow-clients/bin/glslang"));
                run(glslang.current_dir(&folder).args(["-S", stage]).args(flags).arg(&glsl));
            }
            assert!(metal.contains("using namespace metal;"), "{metal}");
            for text in [vulkan, metal] {
                let words: Vec<_> = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
                names.split(' ').for_each(|name| assert!(words.contains(&name), "'{name}' is not in\n{text}"));
            }
        }
    }
}
