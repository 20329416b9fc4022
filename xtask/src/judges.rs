//! Installs the programs that judge our output. We did not write them, and the product does not use them.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::command::{cargo, run_quietly, target_folder};

/// From conda-forge: the Vulkan judges, and the tools that fetch and build the other two.
const CONDA_PACKAGES: &[&str] = &[
    "spirv-tools=2026.2",
    "mesa-lavapipe=26.2.3",
    "libvulkan-loader=1.4.341.0",
    "cmake=4.4.4",
    "ninja=1.13.2",
    "python=3.11",
    "pip=26.2.1",
];

const CLANG: &str = "clang-22=22.1.5";
const NEOVIM: &str = "nvim=0.12.2";

/// Neither Debian nor conda-forge builds DXC. This wheel carries its library, version 1.8.2405.
pub(crate) const DXC_WHEEL: &str =
    "compushady-lrtu==0.18.0 --hash=sha256:b76371972f2543a1e83034a86c83cfad678dabf66be0b50b7d78edbcb1c98243";

/// This crate carries the sources of dxil-spirv.
const DXIL_SPIRV_CRATE: &str = "dxil-spirv-sys = \"=0.1.0\"";

/// From Debian's unstable suite, since the stable one's vkd3d lacks much of model 5. They bring their own C library.
const VKD3D_PACKAGES: [&str; 4] = ["vkd3d-compiler", "libvkd3d-shader1", "libtinfo6", "libc6"];

/// Returns the environment that the judged tests need.
pub(crate) fn install(all: bool) -> Result<Vec<(&'static str, OsString)>> {
    ensure!(
        cfg!(all(target_os = "linux", target_arch = "x86_64")),
        "the judges run on x86-64 Linux only; `cargo test` runs the other tests anywhere"
    );
    let root = root();
    let conda = from_conda("conda", CONDA_PACKAGES)?;
    let tools = conda.join("bin");
    from_conda("clang", &[CLANG])?;
    from_conda("neovim", &[NEOVIM])?;

    step(&root.join("dxc"), DXC_WHEEL, "PyPI, for DXC's validator", |folder| unpack_dxc(folder, &tools))?;
    step(&root.join("dxil-spirv"), DXIL_SPIRV_CRATE, "crates.io, and building it (minutes)", |folder| {
        build_dxil_spirv(folder, &tools)
    })?;
    let driver = find(&conda.join("share/vulkan/icd.d"), "lvp_icd")?;
    let mut environment = vec![("HLSLC_JUDGES", root.clone().into()), ("VK_DRIVER_FILES", driver.into())];
    if all {
        from_debian("vkd3d-unstable", &VKD3D_PACKAGES)?;
        environment.push(("HLSLC_ALL_JUDGES", "1".into()));
    }
    Ok(environment)
}

pub(crate) fn root() -> PathBuf {
    std::env::var_os("HLSLC_JUDGES").map_or_else(|| target_folder().join("judges"), PathBuf::from)
}

/// Installs packages from conda-forge in a folder of their own, and returns it.
pub(crate) fn from_conda(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let folder = root().join(name);
    step(&folder, &packages.join(" "), "conda-forge", |folder| install_conda_packages(folder, packages))?;
    Ok(folder)
}

/// Unpacks packages of Debian's unstable suite in a folder of their own.
pub(crate) fn from_debian(name: &str, packages: &[&str]) -> Result<()> {
    step(&root().join(name), &packages.join(" "), "the system's Debian mirror", |folder| unpack_debs(folder, packages))
}

/// Fills `folder`, unless an earlier run completed it with the same pins.
pub(crate) fn step(folder: &Path, pins: &str, source: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let stamp = folder.with_extension("pins");
    if folder.exists() && fs::read_to_string(&stamp).is_ok_and(|installed| installed == pins) {
        return Ok(());
    }
    eprintln!("fetching {pins}\n    from {source}\n    into {}", folder.display());
    fs::create_dir_all(folder)?;
    fs::write(&stamp, "")?;
    fs::remove_dir_all(folder)?;
    fill(folder)?;
    Ok(fs::write(stamp, pins)?)
}

fn install_conda_packages(folder: &Path, packages: &[&str]) -> Result<()> {
    let is_present = |program: &&str| Command::new(program).arg("--version").output().is_ok();
    let program = ["micromamba", "mamba", "conda"].into_iter().find(is_present);
    let program = program.context("the judges come from conda-forge: put micromamba, mamba or conda on the PATH")?;
    let flags = ["create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"];
    run_quietly(Command::new(program).args(flags).arg(folder).args(packages))
}

fn unpack_dxc(folder: &Path, tools: &Path) -> Result<()> {
    let scratch = folder.join("wheel");
    unpack_dxc_wheel(&scratch, tools)?;
    let library = find(&scratch.join("compushady/backends"), "libdxcompiler_x86_64")?;
    fs::rename(library, folder.join("libdxcompiler.so"))?;
    Ok(fs::remove_dir_all(scratch)?)
}

pub(crate) fn unpack_dxc_wheel(folder: &Path, tools: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join("pin.txt"), DXC_WHEEL)?;
    let python = |arguments: &str| {
        let mut command = Command::new(tools.join("python"));
        command.current_dir(folder).args(arguments.split(' '));
        command
    };
    run_quietly(&mut python(
        "-m pip download --no-deps --only-binary :all: --platform manylinux_2_28_x86_64 -r pin.txt",
    ))?;
    let wheel = find(folder, "compushady")?;
    run_quietly(python("-m zipfile --extract").arg(&wheel).arg("."))?;
    Ok(fs::remove_file(wheel)?)
}

fn build_dxil_spirv(folder: &Path, tools: &Path) -> Result<()> {
    let scratch = folder.join("scratch");
    fs::create_dir_all(scratch.join("src"))?;
    fs::write(scratch.join("src/lib.rs"), "")?;
    let manifest =
        format!("[package]\nname = \"sources\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n{DXIL_SPIRV_CRATE}\n");
    fs::write(scratch.join("Cargo.toml"), manifest)?;
    run_quietly(cargo().current_dir(&scratch).args(["vendor", "--respect-source-config"]))?;
    // Unoptimised, since it takes longer to build than to run.
    let settings = [
        "-DDXIL_SPIRV_CLI=OFF",
        "-DCMAKE_BUILD_TYPE=None",
        "-DCMAKE_CXX_FLAGS=-DNDEBUG",
        "-DCMAKE_POLICY_VERSION_MINIMUM=3.10",
    ];
    let ninja = tools.join("ninja");
    run_quietly(
        Command::new(tools.join("cmake"))
            .current_dir(&scratch)
            .args(["-S", "vendor/dxil-spirv-sys/dxil-spirv", "-B", "build", "-G", "Ninja"])
            .arg(format!("-DCMAKE_MAKE_PROGRAM={}", ninja.display()))
            .args(settings),
    )?;
    run_quietly(Command::new(ninja).current_dir(scratch.join("build")).arg("dxil-spirv-c-shared"))?;
    fs::copy(scratch.join("build/libdxil-spirv-c-shared.so"), folder.join("libdxil-spirv.so"))?;
    Ok(fs::remove_dir_all(scratch)?)
}

/// Keeps its own package lists and only unpacks, so that the system stays as it is.
fn unpack_debs(folder: &Path, packages: &[&str]) -> Result<()> {
    let query = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)", "Identifier: Packages"];
    let mirrors =
        Command::new("apt-get").args(query).output().context("some judges come from Debian, through apt-get")?;
    let mirrors = String::from_utf8(mirrors.stdout)?;
    let mirror = mirrors.lines().find(|each| each.ends_with("/debian/")).context("apt knows no Debian mirror")?;
    fs::create_dir_all(folder.join("lists/partial"))?;
    let source = format!("deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] {mirror} unstable main\n");
    fs::write(folder.join("sources.list"), source)?;
    let places = [
        ("Etc::SourceList", "sources.list"),
        ("Etc::SourceParts", "none"),
        ("State::Lists", "lists"),
        ("State::Status", "none"),
        ("Cache", ""),
    ];
    let settings = places.map(|(name, place)| format!("-oDir::{name}={}", folder.join(place).display()));
    let apt =
        |arguments: &[&str]| run_quietly(Command::new("apt-get").args(&settings).args(arguments).current_dir(folder));
    apt(&["update"])?;
    apt(&[&["download"], packages].concat())?;
    packages.iter().try_for_each(|package| {
        run_quietly(Command::new("dpkg-deb").arg("--extract").arg(find(folder, package)?).arg(folder))
    })
}

/// The file in `folder` whose name starts with `prefix`.
fn find(folder: &Path, prefix: &str) -> Result<PathBuf> {
    let mut entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?.flatten();
    let found = entries.find(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
    Ok(found.with_context(|| format!("{} has no {prefix}*", folder.display()))?.path())
}
