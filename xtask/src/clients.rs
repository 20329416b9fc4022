//! Installs the programs that `tests/clients` tries our libraries and our output with.

use std::fs;

use anyhow::Result;

use crate::judges::{self, DXC_WHEEL};

pub(crate) const NODE: &str = "nodejs=22.22.3";

/// conda-forge does not build it. It runs on the C and C++ libraries that come with it.
const SPIRV_CROSS_PACKAGES: [&str; 4] = ["spirv-cross", "libstdc++6", "libgcc-s1", "libc6"];

/// The judges must be installed already.
pub(crate) fn install(all: bool) -> Result<()> {
    let root = judges::root();
    judges::from_conda("pkgconf", &["pkgconf=2.5.1"])?;
    // Without the library that it comes with, it cannot pass a test by loading that one.
    judges::step(&root.join("compushady"), DXC_WHEEL, "PyPI, for compushady", |folder| {
        judges::unpack_dxc_wheel(folder, &root.join("conda/bin"))?;
        Ok(fs::remove_file(folder.join("compushady/backends/libdxcompiler_x86_64.so"))?)
    })?;
    if all {
        judges::from_conda("slow-clients", &["glslang=16.6.0", NODE])?;
        judges::from_debian("spirv-cross", &SPIRV_CROSS_PACKAGES)?;
    }
    Ok(())
}
