//! The DXBC and Direct3D 9 back ends.
//!
//! Both formats compute in registers of four lanes. The IR is first split into scalars, as for DXIL. Each format then
//! picks an instruction for each scalar, and the shared [`vec4`] stage merges sibling lanes and assigns registers.
//!
//! What a format lacks so far gets an error.
//!
//! This crate is internal to hlslc and has no stable API.

mod d3d9;
mod dxbc;
mod formulas;
mod table;
mod vec4;

use hlslc_base::{Diagnostic, Format, Span};
pub use hlslc_container::ReadError;
use hlslc_interface::Signature;
use hlslc_interface::root_signature::RootSignature;
use hlslc_ir::Module;

pub use self::d3d9::{Constant, ConstantTable, ConstantType, Interface, Varying, disassemble as disassemble_d3d9};
pub use self::dxbc::{Declared, disassemble as disassemble_dxbc};

/// What a compiler's name field holds.
const CREATOR: &str = "hlslc";

pub struct Options {
    /// Direct3D 9's names mean system values in DXBC too.
    pub legacy_semantics: bool,
    pub root_signature: Option<RootSignature>,
    pub flags: CompileFlags,
    pub strips_reflection: bool,

    /// For Direct3D 9: the constant registers that the application promises to keep filled, and their numbers.
    pub definitions: Vec<(u32, [f32; 4])>,
}

bitflags::bitflags! {
    /// The options that reflection reports, in the bits that `D3DCompile` takes them in.
    #[derive(Clone, Copy)]
    pub struct CompileFlags: u32 {
        const SKIP_OPTIMIZATION = 1 << 2;
        const ROW_MAJOR = 1 << 3;
        const AVOID_BRANCHES = 1 << 9;
        const PREFER_BRANCHES = 1 << 10;
        const BACKWARDS_COMPATIBLE = 1 << 12;
        const IEEE_STRICT = 1 << 13;
        const RESOURCES_MAY_ALIAS = 1 << 19;
        const ALL_RESOURCES_BOUND = 1 << 21;
    }
}

/// Takes an optimised module.
pub fn write(module: &mut Module, options: &Options) -> Result<Vec<u8>, Diagnostic> {
    let is_d3d9 = module.target.format == Format::D3d9;
    let signature =
        Signature::of(&module.entries[0].point, &module.types, module.target, options.legacy_semantics || is_d3d9)?;
    let mut named = dxbc::NamedMembers::default();
    if !is_d3d9 {
        dxbc::combined::declare_textures(module, options.legacy_semantics)?;
        named = dxbc::NamedMembers::of(module);
    }
    let for_level9 = module.target.profile.level9.map(|_| module.clone());
    hlslc_opt::lowering::scalarize(module, std::slice::from_ref(&signature))?;
    if is_d3d9 {
        return d3d9::write(module, &signature, &options.definitions);
    }
    for function in module.functions.values_mut() {
        *function = formulas::expand(&mut module.types, function);
        hlslc_ir::sweep(&module.types, function);
        hlslc_opt::return_early(function);
        hlslc_opt::shallow_exits(function);
    }
    dxbc::write(module, &signature, options, named, for_level9)
}

fn unsupported(module: &Module, span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(span, format!("{what} is not supported yet in {}", module.target.profile))
}
