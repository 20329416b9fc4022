//! LLVM IR to the compiler's own.
//!
//! [`text`] and [`bitcode`] read a module into the [`model`]. [`import`] turns that into the IR, with the help of the
//! conventions of the language that it was compiled from.
//!
//! This crate is internal to hlslc and has no stable API.

pub mod bitcode;
mod clang;
#[cfg(feature = "dxil")]
pub mod dxil;
mod error;
pub mod import;
pub mod model;
mod native;
pub mod text;

use hlslc_base::Target;
use hlslc_interface::BufferLayout;
use hlslc_ir::Effect;
use hlslc_ir::debug::{Context, Scope, ScopeKind, Symbols};

pub use error::{Error, Result, SourceLine};

#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    pub target: Target,
    /// It need not be given if there is only one.
    pub entry_point: Option<&'a str>,
    /// Vulkan has no linking, so a library for it has only its shaders.
    pub can_link: bool,
    /// The position in the source map of the module's text, if it has any.
    pub first_position: Option<u32>,
}

pub struct Translation {
    pub module: hlslc_ir::Module,
    /// What Vulkan's buffers need in order to be laid out as the source has them.
    pub layout: Option<BufferLayout>,
}

/// Whether `bytes` start as a module does.
pub fn is_module(bytes: &[u8]) -> bool {
    bitcode::is_bitcode(bytes) || text::is_assembly(bytes)
}

pub fn read(bytes: &[u8]) -> Result<model::Module> {
    if bitcode::is_bitcode(bytes) { bitcode::read(bytes) } else { text::read(bytes) }
}

/// Gives each function the scope that debug information needs. Its lines are those of the module's own text.
pub fn add_scopes(module: &mut hlslc_ir::Module) {
    let symbols = module.debug.insert(Symbols::default());
    for function in module.functions.values_mut() {
        let span =
            function.instructions.values().map(|each| each.span).find(|span| !span.is_none()).unwrap_or_default();
        let code = function.instructions.values_mut().filter(|each| each.op.effect() != Effect::Floating);
        let kind = ScopeKind::Function { name: function.name.clone(), signature: vec![function.result] };
        let scope = symbols.scopes.push(Scope { span, kind });
        let context = symbols.intern(Context { scope, call: None }).unwrap_or_default();
        code.for_each(|instruction| instruction.context = context);
    }
}

pub fn translate(source: &model::Module, options: &Options<'_>) -> Result<Translation> {
    if native::is_native(source) { native::translate(source, options) } else { clang::translate(source, options) }
}
