//! Cargo as a client: publishing, installing, and the example that has a build script.

use std::fs;
use std::process::Command;

use hlslc_clients::{cargo, checkout, installed, lasting, run, scratch};

/// Cargo builds each crate from its archive, against the archives of the others.
#[test]
fn cargo_packages_the_workspace() {
    let mut package = cargo("package --workspace --allow-dirty --target-dir");
    // Cargo caches an archive by its folder and version, so each run has a new folder.
    let folder = scratch(&format!("package-{}", std::process::id()));
    run(package.arg(&folder).env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0"));
    fs::remove_dir_all(folder).unwrap();
}

/// It takes the last commit, and not the files as they are now.
#[test]
fn cargo_installs_from_git() {
    let folder = std::env::temp_dir().join(format!("hlslc-installed-{}", std::process::id()));
    let mut install = cargo("install --debug --locked --force hlslc-cli --git");
    install.arg(format!("file://{}", checkout().display())).arg("--root").arg(&folder);
    // Not a lasting folder: Cargo would take one commit's crates for another's.
    run(install.arg("--target-dir").arg(folder.join("target")));
    fs::write(folder.join("a.hlsl"), "float4 main() : SV_Target { return 1; }").unwrap();
    let listing = run(Command::new(folder.join("bin/hlslc")).current_dir(&folder).args(["-Tps_6_0", "-Fc-", "a.hlsl"]));
    fs::remove_dir_all(folder).unwrap();
    assert!(listing.contains("dx.op.storeOutput.f32"), "{listing}");
}

#[test]
fn wgpu_renders_the_readmes_picture() {
    let example = |verb: &str| {
        let mut command = cargo(&format!("{verb} --manifest-path examples/wgpu/Cargo.toml --target-dir"));
        command.arg(lasting("wgpu")).arg("--");
        command
    };
    run(example("clippy").arg("-Dwarnings"));
    // The loader's folder has a C++ library and more, which Cargo must not find there.
    let folder = scratch("wgpu-picture");
    fs::copy(installed("conda/lib/libvulkan.so.1"), folder.join("libvulkan.so.1")).unwrap();
    run(example("run").arg(folder.join("scene.png")).env("LD_LIBRARY_PATH", &folder));

    let [drawn, kept] = [folder.join("scene.png"), checkout().join("docs/scene.png")].map(|path| {
        let mut reader = png::Decoder::new(std::io::Cursor::new(fs::read(path).unwrap())).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut bytes).unwrap();
        bytes
    });
    // Another processor rounds differently, which shows at the edges.
    let wrong = drawn.iter().zip(&kept).filter(|(drawn, kept)| drawn.abs_diff(**kept) > 2).count();
    assert!(drawn.len() == kept.len() && wrong < kept.len() / 1000, "{wrong} values differ");
}
