//! The DXBC and Direct3D 9 back ends.
//!
//! Both formats compute in registers of four lanes. The IR is first split into scalars, as for DXIL. Each format then
//! picks an instruction for each scalar, and the shared [`vec4`] stage merges sibling lanes and assigns registers.
//!
//! So far they take vertex and pixel shaders of models 5.0 and 3.0, and answer what they lack with an error.
//!
//! This crate is internal to hlslc and has no stable API.

mod d3d9;
mod dxbc;
mod table;
mod vec4;

use hlslc_base::{Diagnostic, Format, Span, Stage};
use hlslc_interface::Signature;
use hlslc_ir::Module;

/// What a compiler's name field holds.
const CREATOR: &str = "hlslc";

/// Takes an optimised module. With `legacy_semantics`, Direct3D 9's names mean system values in DXBC too.
pub fn write(module: &mut Module, legacy_semantics: bool) -> Result<Vec<u8>, Diagnostic> {
    let (profile, is_d3d9) = (module.target.profile, module.target.format == Format::D3d9);
    let is_known_model = matches!((profile.model.major, profile.model.minor), (3 | 5, 0));
    if !is_known_model || !matches!(profile.stage, Stage::Vertex | Stage::Pixel) {
        let message = format!(
            "the profile {profile} is not supported yet; of the old ones, vs_3_0, ps_3_0, vs_5_0 and ps_5_0 are"
        );
        return Err(Diagnostic::error(Span::NONE, message));
    }
    let signature = Signature::of(&module.entries[0].point, &module.types, module.target, legacy_semantics || is_d3d9)?;
    hlslc_opt::lowering::scalarize(module, std::slice::from_ref(&signature))?;
    let function = &mut module.functions[module.entries[0].function];
    hlslc_ir::sweep(&module.types, function);
    hlslc_opt::shallow_exits(function);
    if is_d3d9 { d3d9::write(module, &signature) } else { dxbc::write(module, &signature) }
}

fn unsupported(module: &Module, span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(span, format!("{what} is not supported yet in {}", module.target.profile))
}
