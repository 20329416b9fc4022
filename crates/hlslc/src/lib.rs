//! An HLSL compiler that writes DXIL, SPIR-V, DXBC and Direct3D 9 bytecode.
//!
//! Build [`Options`] from the arguments that DXC takes, and pass them to [`compile`] with the source:
//!
//! ```
//! let options = hlslc::Options::from_args(["-T", "ps_6_0", "-spirv"])?;
//! let source = "float4 main(float4 color : COLOR) : SV_Target { return color * 2; }";
//! let compilation = hlslc::compile("double.hlsl", source, &options, &hlslc::NoIncludes);
//! for diagnostic in compilation.diagnostics() {
//!     eprint!("{}", diagnostic.rendered());
//! }
//! let spirv: &[u8] = compilation.object().expect("the shader has no errors");
//! # Ok::<(), hlslc::OptionsError>(())
//! ```
//!
//! A compile reads files only through [`Includes`], and has no global state, so any number of compiles can run side by side. Each back end is a
//! Cargo feature: `dxil`, `spirv` and `d3dbc`. With `llvm`, the source may also be LLVM IR. All are on by default.

#![warn(missing_docs)]

pub mod batch;
pub mod build;
pub mod reflection;

mod back_ends;
mod binary;
mod compilation;
mod diagnostic;
mod disk;
mod drafts;
#[cfg(feature = "internal-editor")]
#[doc(hidden)]
pub mod editor;
mod fault;
mod header;
mod includes;
#[cfg(feature = "llvm")]
mod llvm;
mod options;
mod parts;
mod pdb;
mod pipeline;
mod stack;

pub use binary::{BinaryError, disassemble, reflect, sign, validate};
pub use compilation::{Compilation, Output, OutputKind, compile, compile_on_this_thread};
pub use diagnostic::{Diagnostic, Location, Severity};
pub use disk::DiskIncludes;
pub use includes::{Includes, NoIncludes};
pub use options::{Options, OptionsError, Request};
pub use reflection::Reflection;
pub use stack::STACK_SIZE;

/// What the command line and the C libraries share with this crate. It is not part of the API, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::binary::is_compiled;
    pub use crate::drafts::{print, write_all};
    pub use crate::includes::Inclusion;
    pub use crate::options::{Imitation, Original};
}
