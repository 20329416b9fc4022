//! Whole compilations through the public interface.

mod bitcode;
mod debug;
mod diagnostics;
mod direct3d12;
mod direct3d9;
mod dxbc;
mod limits;
mod linking;
mod llvm;
mod native;
mod old_targets;
mod reflection;
mod rendering;
mod short_code;
mod tools;
