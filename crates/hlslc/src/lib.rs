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
//! | For | See |
//! |---|---|
//! | `#include` | [`Includes`] |
//! | errors and warnings, with their places | [`Diagnostic`] |
//! | listings, PDBs and other outputs | [`Compilation::outputs`] |
//! | bindings, layouts and signatures | [`reflection`] |
//! | a crate's shaders, from `build.rs` | [`build`] |
//! | a whole list of permutations | [`batch`] |
//! | shaders that are compiled already | [`disassemble`], [`reflect`], [`validate`], [`sign`] |
//!
//! # Threads
//!
//! There is no global state, so any number of compiles can run side by side. Options and results can be sent and shared.
//!
//! ```
//! let options = hlslc::Options::from_args(["-T", "ps_6_0"])?;
//! let sources = ["1", "undeclared"].map(|value| format!("float main() : SV_Target {{ return {value}; }}"));
//! let [good, bad] = std::thread::scope(|scope| {
//!     let compile = |source| scope.spawn(|| hlslc::compile("a.hlsl", source, &options, &hlslc::NoIncludes));
//!     sources.map(compile).map(|thread| thread.join().unwrap())
//! });
//! assert!(good.succeeded() && !bad.succeeded());
//! # Ok::<(), hlslc::OptionsError>(())
//! ```
//!
//! # Features
//!
//! Each back end is a Cargo feature, and so is one more front end. All are on by default. Asking for one that was
//! left out is an ordinary error.
//!
//! | Feature | Adds |
//! |---|---|
//! | `dxil` | DXIL, for Direct3D 12 |
//! | `spirv` | SPIR-V, for Vulkan |
//! | `d3dbc` | DXBC, for Direct3D 10 and 11, and Direct3D 9 bytecode |
//! | `llvm` | LLVM IR as a source; with `dxil`, [`link`] |
//!
//! # Stability
//!
//! What these pages show follows semantic versioning. What they hide does not, and may change in any release: the
//! feature `internal-editor`, the modules `editor` and `internal`, and the crates that this one is made of. The wording
//! of messages and the choice of instructions may change too.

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
mod link;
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
pub use link::link;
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
