//! Handing the finished code, and the options that concern it, to the back end for its format.

#![cfg_attr(not(all(feature = "dxil", feature = "spirv", feature = "d3dbc")), allow(unused))]

use hlslc_base::{Diagnostic, Format, SourceMap, Span, Stage};
use hlslc_interface::root_signature::{Declared, RootSignature, Scope, Version};
use hlslc_ir::Module;

use crate::Options;

/// The text of a root signature, and its place.
pub(crate) type RootSignatureText = (String, Span);

/// `root_signature` is from `-rootsig-define`, and overrides the entry point's own. `definitions` are from
/// `#pragma def`.
pub(crate) fn write(
    module: &mut Module,
    options: &Options,
    sources: &SourceMap,
    root_signature: Option<RootSignatureText>,
    definitions: Vec<(u32, [f32; 4])>,
) -> Result<Vec<u8>, Diagnostic> {
    match module.target.format {
        #[cfg(feature = "dxil")]
        Format::Dxil => dxil::write(module, options, sources, root_signature),
        #[cfg(feature = "spirv")]
        Format::Spirv => {
            let origin = hlslc_spirv::Origin { sources, arguments: &options.debug.arguments };
            hlslc_spirv::write(module, &options.vulkan, options.debug.is_written.then_some(origin))
        }
        #[cfg(feature = "d3dbc")]
        Format::Dxbc | Format::D3d9 => {
            let root_signature = root_signature_of(module, options, root_signature)?;
            let options = hlslc_d3dbc::Options {
                legacy_semantics: options.backwards_compatible,
                root_signature,
                flags: compile_flags(options),
                strips_reflection: options.direct3d.strips_reflection && !options.reflects,

                definitions,
            };
            hlslc_d3dbc::write(module, &options)
        }
        #[cfg(not(all(feature = "dxil", feature = "spirv", feature = "d3dbc")))]
        format => Err(Diagnostic::error(Span::NONE, missing("write", format))),
    }
}

#[cfg(feature = "d3dbc")]
fn compile_flags(options: &Options) -> hlslc_d3dbc::CompileFlags {
    use hlslc_d3dbc::CompileFlags as Flags;
    let flags = [
        (Flags::SKIP_OPTIMIZATION, !options.optimizer.optimizes),
        (Flags::ROW_MAJOR, options.row_major),
        (Flags::AVOID_BRANCHES, options.optimizer.prefers_branches == Some(false)),
        (Flags::PREFER_BRANCHES, options.optimizer.prefers_branches == Some(true)),
        (Flags::BACKWARDS_COMPATIBLE, options.backwards_compatible),
        (Flags::IEEE_STRICT, options.optimizer.ieee_strict),
        (Flags::RESOURCES_MAY_ALIAS, options.direct3d.resources_may_alias),
        (Flags::ALL_RESOURCES_BOUND, options.direct3d.all_resources_bound),
    ];
    flags.into_iter().filter_map(|(flag, is_set)| is_set.then_some(flag)).collect()
}

fn root_signature_of(
    module: &Module,
    options: &Options,
    defined: Option<RootSignatureText>,
) -> Result<Option<RootSignature>, Diagnostic> {
    let own = module.entries.first().and_then(|entry| entry.point.properties.root_signature.as_ref());
    let defined = defined.map(|(text, span)| (Declared::Text(text), span));
    let declared = defined.as_ref().or(own).filter(|_| module.target.profile.stage != Stage::Library);
    declared.map(|declared| parse(declared, u8::from(!options.direct3d.root_signature_1_0), Scope::Global)).transpose()
}

fn parse((declared, span): &(Declared, Span), minor_version: u8, scope: Scope) -> Result<RootSignature, Diagnostic> {
    let version = if minor_version == 0 { Version::V1_0 } else { Version::V1_1 };
    declared
        .resolve(version, scope)
        .map_err(|message| Diagnostic::error(*span, format!("in the root signature: {message}")))
}

#[cfg(feature = "dxil")]
pub(crate) use dxil::write_root_signature;

#[cfg(not(feature = "dxil"))]
pub(crate) fn write_root_signature(_: &RootSignatureText, _: u8) -> Result<Vec<u8>, Diagnostic> {
    Err(Diagnostic::error(Span::NONE, missing("write", Format::Dxil)))
}

#[cfg(not(all(feature = "dxil", feature = "spirv", feature = "d3dbc")))]
pub(crate) fn missing(verb: &str, format: Format) -> String {
    let name = match format {
        Format::Dxil => "DXIL",
        Format::Spirv => "SPIR-V",
        Format::Dxbc => "DXBC",
        Format::D3d9 => "Direct3D 9 bytecode",
    };
    format!("this build of hlslc cannot {verb} {name}")
}

#[cfg(feature = "dxil")]
mod dxil {
    use hlslc_base::{Diagnostic, SourceMap, Span};
    use hlslc_dxil::Denormals;
    use hlslc_interface::Packing;
    use hlslc_interface::root_signature::{Declared, Scope};
    use hlslc_ir::Module;

    use super::{RootSignatureText, parse, root_signature_of};
    use crate::Options;

    pub(super) fn write(
        module: &mut Module,
        options: &Options,
        sources: &SourceMap,
        defined: Option<RootSignatureText>,
    ) -> Result<Vec<u8>, Diagnostic> {
        let origin = options.debug.is_written.then(|| hlslc_dxil::Origin {
            sources,
            main_file: sources.distinct_files().next().map_or("", |file| &file.name),
            defines: &options.defines,
            arguments: &options.debug.arguments,
            pdb_name: options.debug.pdb_name.as_deref(),
            hashes_source: options.debug.hashes_source,
        });
        let (direct3d, links) = (&options.direct3d, options.links);
        let options = hlslc_dxil::Options {
            root_signature: root_signature_of(module, options, defined)?,
            root_signature_1_0: direct3d.root_signature_1_0,

            strip_reflection: direct3d.strips_reflection && !options.reflects,
            packing: if direct3d.packs_optimized { Packing::Optimized } else { Packing::PrefixStable },
            legacy_semantics: options.backwards_compatible,
            automatic_space: direct3d.auto_binding_space,
            reserve_unused_registers: direct3d.reserves_unused_registers,
            disable_optimizations: !options.optimizer.optimizes,
            all_resources_bound: direct3d.all_resources_bound,
            resources_may_alias: direct3d.resources_may_alias,
            denormals: match direct3d.denormals {
                Some("preserve") => Denormals::Preserve,
                Some("ftz") => Denormals::FlushToZero,
                _ => Denormals::Any,
            },
        };
        let container = hlslc_dxil::write(module, &options, origin)?;
        if links {
            // No checker has seen a library's code.
            let failure = |error| Diagnostic::error(Span::NONE, format!("the linked shader is not valid: {error}"));
            crate::validate(&container).map_err(failure)?;
        } else if cfg!(debug_assertions) {
            crate::validate(&container).unwrap_or_else(|error| panic!("the DXIL is not valid: {error}"));
        }
        Ok(container)
    }

    pub(crate) fn write_root_signature(
        (text, span): &RootSignatureText,
        minor_version: u8,
    ) -> Result<Vec<u8>, Diagnostic> {
        parse(&(Declared::Text(text.clone()), *span), minor_version, Scope::Either)
            .map(|parsed| hlslc_dxil::write_root_signature(&parsed))
    }
}
