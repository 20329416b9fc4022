//! Every flag, as data. Parsing, the help text and the suggestion for a misspelled flag all read this table.

use hlslc_base::Profile;
use hlslc_interface::{BindingShift, BufferLayout, Environment, RegisterBinding};
use hlslc_syntax::Dialect;

use super::triple::Triple;
use super::{Options, Request};
use crate::diagnostic::Format;

pub(super) struct Group {
    pub(super) title: &'static str,
    pub(super) flags: &'static [Flag],
}

pub(super) struct Flag {
    /// Without the leading `-` or `/`, and separated by spaces.
    pub(super) names: &'static str,
    /// One word for each value that the flag takes.
    pub(super) values: &'static str,
    pub(super) help: &'static str,
    pub(super) effect: Effect,
}

pub(super) enum Effect {
    Switch(fn(&mut Options)),
    Text(fn(&mut Options, String)),
    /// The error says what was expected.
    Checked(fn(&mut Options, &[&str]) -> Result<(), String>),
    Ignored,
    /// It would change the output, so ignoring it would mislead.
    Unsupported,
}

const fn switch(names: &'static str, help: &'static str, apply: fn(&mut Options)) -> Flag {
    Flag { names, values: "", help, effect: Effect::Switch(apply) }
}

const fn text(names: &'static str, values: &'static str, help: &'static str, apply: fn(&mut Options, String)) -> Flag {
    Flag { names, values, help, effect: Effect::Text(apply) }
}

const fn checked(
    names: &'static str,
    values: &'static str,
    help: &'static str,
    apply: fn(&mut Options, &[&str]) -> Result<(), String>,
) -> Flag {
    Flag { names, values, help, effect: Effect::Checked(apply) }
}

const fn ignored(names: &'static str, values: &'static str, help: &'static str) -> Flag {
    Flag { names, values, help, effect: Effect::Ignored }
}

const fn unsupported(names: &'static str, values: &'static str) -> Flag {
    Flag { names, values, help: "", effect: Effect::Unsupported }
}

pub(super) const GROUPS: &[Group] = &[
    Group { title: "What to compile", flags: INPUT },
    Group { title: OUTPUT_TITLE, flags: OUTPUT },
    Group { title: "Language", flags: LANGUAGE },
    Group { title: "Warnings", flags: WARNINGS },
    Group { title: "Optimisation", flags: OPTIMIZATION },
    Group { title: "Debug information (for DXIL and SPIR-V)", flags: DEBUG },
    Group { title: "Direct3D", flags: DIRECT3D },
    Group { title: "The parts of DXIL and DXBC", flags: PARTS },
    Group { title: VULKAN_TITLE, flags: VULKAN },
    Group { title: "About the compiler", flags: ABOUT },
    Group { title: "Accepted for DXC's or FXC's sake, with no effect", flags: IGNORED },
    Group { title: "DXC's flags that are not supported", flags: UNSUPPORTED },
];

pub(super) const OUTPUT_TITLE: &str = "What to write";
pub(super) const VULKAN_TITLE: &str = "Vulkan (with -spirv)";

#[rustfmt::skip]
const INPUT: &[Flag] = &[
    checked("T", "PROFILE", "Stage and shader model, such as vs_6_0, ps_6_6, cs_5_0 or lib_6_3", |o, v| {
        let expected = "a profile such as vs_6_0, ps_6_6, cs_5_0 or lib_6_3";
        // DXC's profile for libraries that are only linked.
        let name = if v[0] == "lib_6_x" { "lib_6_8" } else { v[0] };
        o.direct3d.external_by_default = o.direct3d.external_by_default.or((name != v[0]).then_some(true));
        Profile::parse(name).map(|profile| o.profile = Some(profile)).ok_or(expected.into())
    }),
    checked("target", "TRIPLE", "The profile and the format, as Clang names them", |o, v| {
        let expected = "a triple such as dxil-pc-shadermodel6.5-compute or spirv-unknown-vulkan1.3-pixel";
        Triple::parse(v[0]).map(|triple| triple.apply(o)).ok_or(expected.into())
    }),
    text("E", "NAME", "Entry point (default: main)", |o, v| o.entry_point = Some(v)),
    text("D", "NAME[=VALUE]", "Define a macro", |o, v| {
        let (name, body) = v.split_once('=').unwrap_or((&v, "1"));
        o.defines.push((name.into(), body.into()));
    }),
    text("I", "FOLDER", "Search this folder for included files", |o, v| o.include_folders.push(v.into())),
    switch("link", "Link DXIL libraries, named as in a.dxil;b.dxil, in place of compiling", |o| o.links = true),
    switch("spirv", "Write SPIR-V for Vulkan, whatever the profile", |o| o.spirv = true),
];

#[rustfmt::skip]
const OUTPUT: &[Flag] = &[
    text("Fo", "FILE", "Write the compiled shader", |o, v| o.files.object = Some(v.into())),
    text("Fh", "FILE", "Write the compiled shader as a C header", |o, v| o.files.header = Some(v.into())),
    checked("Vn", "NAME", "Name the header's array (default: g_ and the entry point)", |o, v| {
        o.header_variable = Some(v[0].into());
        crate::header::is_identifier(v[0]).then_some(()).ok_or("a name that C allows".into())
    }),
    text("Fc", "FILE", "Write the compiled shader as a listing", |o, v| o.files.listing = Some(v.into())),
    text("Fd", "FILE", "Write debug information as a PDB; in a FOLDER/, it is named by the hash", |o, v| o.files.pdb = Some(v.into())),
    text("Fre", "FILE", "Write the reflection, as JSON", |o, v| (o.reflects, o.files.reflection) = (true, Some(v.into()))),
    text("Fe", "FILE", "Write errors and warnings to a file", |o, v| o.files.errors = Some(v.into())),
    switch("P", "Only preprocess, to standard output unless a file is named", |o| o.preprocesses_only = true),
    text("Fi", "FILE", "Write the preprocessed source (with -P)", |o, v| o.files.preprocessed = Some(v.into())),
    switch("M MD", "Also list the files read, as a Make rule", |o| o.lists_dependencies = true),
    text("MF", "FILE", "Write that rule to a file", |o, v| {
        (o.lists_dependencies, o.files.dependencies) = (true, Some(v.into()));
    }),
];

#[rustfmt::skip]
const LANGUAGE: &[Flag] = &[
    checked("HV", "YEAR", "HLSL version: 2016, 2017, 2018, 2021 (default) or 202x", |o, v| {
        one_of(v[0], &["2016", "2017", "2018", "2021", "202x"]).map(|year| o.dialect = Dialect::from_version(year))
    }),
    switch("enable-16bit-types", "Real 16-bit types in place of minimum precision (6_2 and up)", |o| o.native_16bit = true),
    switch("Zpr", "Matrices are row-major unless declared otherwise", |o| o.row_major = true),
    switch("Zpc", "Matrices are column-major unless declared otherwise (default)", |o| o.row_major = false),
    switch("Gec", "Accept Direct3D 9 syntax and writes to uniforms", |o| o.backwards_compatible = true),
    switch("Ges", "Refuse sampler2D, texture and their kin in FXC's dialect", |o| o.strict = true),
    switch("ignore-line-directives", "Report true positions, whatever #line says", |o| o.ignores_line_directives = true),
];

#[rustfmt::skip]
const WARNINGS: &[Flag] = &[
    switch("WX", "Treat warnings as errors", |o| o.warnings.all_are_errors = true),
    switch("no-warnings w", "Hide all warnings", |o| o.warnings.all_hidden = true),
    text("W", "[no-][error=]NAME", "Show, hide or promote one warning, as in -Wno-conversion", |o, v| o.warnings.add_flag(&v)),
    checked("fdiagnostics-format=", "FORMAT", "The form of messages: clang (default), msvc or json", |o, v| {
        one_of(v[0], &["clang", "msvc", "json"]).map(|name| o.warnings.style.format = match name {
            "msvc" => Format::Msvc,
            "json" => Format::Json,
            _ => Format::Clang,
        })
    }),
    switch("fcolor-diagnostics", "Colour messages (default on a terminal, unless NO_COLOR is set)", |o| o.warnings.style.is_coloured = true),
    switch("fno-color-diagnostics", "Never colour messages", |o| o.warnings.style.is_coloured = false),
    checked("ferror-limit=", "N", "Show at most N errors (default: 2000; 0 for all)", |o, v| {
        number(v[0]).map(|limit| o.warnings.error_limit = limit as usize)
    }),
];

#[rustfmt::skip]
const OPTIMIZATION: &[Flag] = &[
    switch("Od O0", "Make only the changes that the target requires", |o| o.optimizer.optimizes = false),
    switch("O1 O2 O3", "Optimise (default); the three levels are the same", |o| o.optimizer.optimizes = true),
    switch("Gis", "Keep to IEEE arithmetic, as if everything were precise", |o| o.optimizer.ieee_strict = true),
    switch("Gfa", "Avoid branches where there is a choice", |o| o.optimizer.prefers_branches = Some(false)),
    switch("Gfp", "Prefer branches where there is a choice", |o| o.optimizer.prefers_branches = Some(true)),
];

#[rustfmt::skip]
const DEBUG: &[Flag] = &[
    switch("Zi", "Write the source, the places of instructions and the values of variables", |o| o.debug.is_asked = true),
    switch("Zs", "The same, but only to a PDB", |o| (o.debug.is_asked, o.debug.is_stripped) = (true, true)),
    switch("Qembed_debug", "Keep it in the DXIL, even with -Fd", |o| o.debug.is_embedded = true),
    switch("Qstrip_debug", "Leave it out of the DXIL", |o| o.debug.is_stripped = true),
    switch("Qpdb_in_private", "Put the PDB in the DXIL's private part", |o| o.debug.is_private = true),
    switch("Zsb", "Make the shader's hash of its code alone (default)", |o| o.debug.hashes_source = false),
    switch("Zss", "Make it of the debug information too", |o| o.debug.hashes_source = true),
    checked("fspv-debug=", "KIND", "For SPIR-V: file, source, line, tool, vulkan or vulkan-with-source", |o, v| {
        super::debug::level(v[0]).map(|level| o.vulkan.debug |= level)
    }),
];

#[rustfmt::skip]
const DIRECT3D: &[Flag] = &[
    text("rootsig-define", "MACRO", "Take the root signature from a macro", |o, v| o.direct3d.root_signature_macro = Some(v)),
    checked("force-rootsig-ver force_rootsig_ver", "VERSION", "rootsig_1_0 or rootsig_1_1 (default)", |o, v| {
        one_of(v[0], &["rootsig_1_0", "rootsig_1_1"]).map(|name| o.direct3d.root_signature_1_0 = name == "rootsig_1_0")
    }),
    checked("auto-binding-space", "SPACE", "The space of resources that name no register", |o, v| {
        number(v[0]).map(|space| o.direct3d.auto_binding_space = Some(space))
    }),
    switch("flegacy-resource-reservation", "Keep the registers of unused resources reserved", |o| o.direct3d.reserves_unused_registers = true),
    switch("pack-prefix-stable pack_prefix_stable", "Pack signatures in order (default)", |o| o.direct3d.packs_optimized = false),
    switch("pack-optimized pack_optimized", "Pack signatures tightly; both stages must declare the same one", |o| o.direct3d.packs_optimized = true),
    switch("all-resources-bound all_resources_bound", "Promise that every resource is bound", |o| o.direct3d.all_resources_bound = true),
    switch("res-may-alias res_may_alias", "Tell the driver that resources may alias", |o| o.direct3d.resources_may_alias = true),
    checked("denorm", "MODE", "Denormal floats: any (default), preserve or ftz (6_2 and up)", |o, v| {
        one_of(v[0], &["any", "preserve", "ftz"]).map(|mode| o.direct3d.denormals = Some(mode))
    }),
    text("exports", "NAME[=FUNCTION];...", "Export only these functions from a library", |o, v| o.direct3d.exports.push(v)),
    switch("export-shaders-only", "Export only entry points from a library", |o| o.direct3d.exports_shaders_only = true),
    checked("default-linkage", "LINKAGE", "For a library's functions: internal or external", |o, v| {
        one_of(v[0], &["internal", "external"]).map(|name| o.direct3d.external_by_default = Some(name == "external"))
    }),
    switch("enable-payload-qualifiers", "Check ray payload qualifiers (default from 6_7)", |o| o.direct3d.payload_qualifiers = Some(true)),
    switch("disable-payload-qualifiers", "Ignore ray payload qualifiers", |o| o.direct3d.payload_qualifiers = Some(false)),
    checked("validator-version", "VERSION", "Only what is written anyway: 1.8, or 1.9 for shader model 6.9", |o, v| {
        one_of(v[0], &["1.8", "1.9"]).map(|version| o.direct3d.validator_version = Some(version))
    }),
];

#[rustfmt::skip]
const PARTS: &[Flag] = &[
    switch("dumpbin", "Take a compiled shader in place of source, and list it unless more is asked", |o| o.reads_binary = true),
    switch("Qstrip_reflect", "Leave out the reflection", |o| o.direct3d.strips_reflection = true),
    switch("Qstrip_rootsignature", "Leave out the root signature", |o| o.parts.strips_root_signature = true),
    switch("Qstrip_priv", "Leave out the private data", |o| o.parts.strips_private = true),
    text("Frs", "FILE", "Write the root signature, if there is one", |o, v| o.files.root_signature = Some(v.into())),
    switch("extractrootsignature", "Write the root signature in place of the shader", |o| o.parts.extracts_root_signature = true),
    text("setrootsignature", "FILE", "Put in a compiled root signature, which must fit", |o, v| o.parts.root_signature_to_set = Some(v.into())),
    text("verifyrootsignature", "FILE", "Check that a compiled root signature fits", |o, v| o.parts.root_signature_to_verify = Some(v.into())),
    text("setprivate", "FILE", "Put in a file as private data", |o, v| o.parts.private_to_set = Some(v.into())),
    text("getprivate", "FILE", "Write the private data", |o, v| o.files.private = Some(v.into())),
    text("Fsh", "FILE", "Write the hash of DXIL", |o, v| o.files.hash = Some(v.into())),
];

#[rustfmt::skip]
const VULKAN: &[Flag] = &[
    checked("fspv-target-env=", "VERSION", "vulkan1.0 (default) to vulkan1.4, vulkan1.1spirv1.4 or universal1.5", |o, v| {
        let name = one_of(v[0], &Environment::names().collect::<Vec<_>>());
        name.map(|name| (o.vulkan.environment, o.has_environment) = (Environment::from_name(name).unwrap_or_default(), true))
    }),
    text("fspv-extension=", "NAME", "Allow only the extensions named; KHR stands for all of Khronos's", |o, v| o.vulkan.extensions.push(v)),
    text("fspv-entrypoint-name=", "NAME", "Rename the entry point", |o, v| o.vulkan.entry_point_name = Some(v)),
    checked("fvk-use-dx-layout", "", "Lay buffers out as Direct3D does", |o, _| layout(o, BufferLayout::Direct3d)),
    checked("fvk-use-gl-layout", "", "Lay buffers out as std140 and std430", |o, _| layout(o, BufferLayout::OpenGl)),
    checked("fvk-use-scalar-layout", "", "Lay buffers out with scalar alignment", |o, _| layout(o, BufferLayout::Scalar)),
    checked("fvk-b-shift", "N SPACE", "Add N to the bindings of b registers in a space, or in 'all'", |o, v| shift(o, 'b', v)),
    checked("fvk-t-shift", "N SPACE", "The same for t registers", |o, v| shift(o, 't', v)),
    checked("fvk-s-shift", "N SPACE", "The same for s registers", |o, v| shift(o, 's', v)),
    checked("fvk-u-shift", "N SPACE", "The same for u registers", |o, v| shift(o, 'u', v)),
    switch("fvk-auto-shift-bindings", "Shift the resources that name no register too", |o| o.vulkan.shifts_automatic_bindings = true),
    checked("fvk-bind-register vkbr", "REGISTER SPACE BINDING SET", "Bind one register by hand", bind_register),
    checked("fvk-bind-globals", "BINDING SET", "Bind $Globals", |o, v| pair(v).map(|at| o.vulkan.globals_binding = Some(at))),
    checked("fvk-bind-resource-heap", "BINDING SET", "Bind ResourceDescriptorHeap", |o, v| pair(v).map(|at| o.vulkan.resource_heap_binding = Some(at))),
    checked("fvk-bind-sampler-heap", "BINDING SET", "Bind SamplerDescriptorHeap", |o, v| pair(v).map(|at| o.vulkan.sampler_heap_binding = Some(at))),
    checked("fvk-bind-counter-heap", "BINDING SET", "Bind the counters of buffers in the heap", |o, v| pair(v).map(|at| o.vulkan.counter_heap_binding = Some(at))),
    switch("fvk-invert-y", "Negate the y of SV_Position before rasterising", |o| o.vulkan.inverts_y = true),
    switch("fvk-use-dx-position-w", "Give a pixel shader's SV_Position Direct3D's w", |o| o.vulkan.reciprocal_position_w = true),
    switch("fvk-support-nonzero-base-instance", "Count SV_InstanceID from the draw's first instance", |o| o.vulkan.nonzero_base_instance = true),
    switch("fvk-support-nonzero-base-vertex", "Count SV_VertexID from the draw's first vertex", |o| o.vulkan.nonzero_base_vertex = true),
    checked("fvk-stage-io-order=", "ORDER", "Number locations by declaration (decl, the default) or by name (alpha)", |o, v| {
        one_of(v[0], &["decl", "alpha"]).map(|order| o.vulkan.alphabetical_locations = order == "alpha")
    }),
    switch("fspv-preserve-bindings", "Keep unused resources", |o| o.vulkan.preserves_bindings = true),
    switch("fspv-preserve-interface", "Keep unused inputs and outputs", |o| o.vulkan.preserves_interface = true),
    switch("fspv-reflect", "Record HLSL's semantics and resource types", |o| o.vulkan.reflects = true),
    switch("fspv-flatten-resource-arrays", "Give each element of a resource array its own binding", |o| o.vulkan.flattens_resource_arrays = true),
    switch("fspv-use-unknown-image-format", "Give storage images no format unless one is declared", |o| o.vulkan.unknown_image_formats = true),
    switch("fspv-use-legacy-buffer-matrix-order", "Read matrices from raw buffers by rows", |o| o.vulkan.legacy_buffer_matrix_order = true),
    switch("fspv-enable-maximal-reconvergence", "Ask for maximal reconvergence", |o| o.vulkan.maximal_reconvergence = true),
    switch("fspv-use-vulkan-memory-model", "Use the Vulkan memory model", |o| o.vulkan.vulkan_memory_model = true),
];

#[rustfmt::skip]
const ABOUT: &[Flag] = &[
    switch("help h ? help-hidden", "Show this text", |o| o.request = Request::Help),
    switch("version", "Show the version", |o| o.request = Request::Version),
    switch("ftime-report", "Show the time that each phase took", |o| o.reports_times = true),
    switch("print-after-all", "Show the intermediate code after each phase", |o| o.traces = true),
];

#[rustfmt::skip]
const IGNORED: &[Flag] = &[
    ignored("Qsource_in_debug_module", "", "The source is always there"),
    ignored("fdisable-loc-tracking", "", "Places cost nothing to track"),
    ignored("Vd", "", "No separate validator runs, and DXIL is always signed"),
    ignored("select-validator", "NAME", "The same"),
    ignored("no-legacy-cbuf-layout not_use_legacy_cbuf_load", "", "DXC ignores these too"),
    ignored("Qstrip_reflect_from_dxil", "", "There is nothing to strip"),
    ignored("enable_unbounded_descriptor_tables", "", "Always so"),
    ignored("Gpp", "", "Full precision is always allowed"),
    ignored("Op Gdp Gch", "", "These concern effects, which are never written"),
    ignored("opt-disable opt-enable memdep-block-scan-limit fspv-max-id", "VALUE", "These tune DXC's own passes"),
    ignored("opt-select", "NAME VALUE", "The same"),
    ignored("enable-lifetime-markers disable-lifetime-markers force-zero-store-lifetimes fnew-inlining-behavior \
             funroll-loops fno-unroll-loops freroll-loops fno-reroll-loops preserve-intermediate-values \
             ignore-opt-semdefs disable-exception-handling fspv-reduce-load-size fspv-fix-func-call-arguments", "", "The same"),
    ignored("ffinite-math-only funsafe-math-optimizations fassociative-math", "", "Floats fold freely unless precise"),
    ignored("nologo Cc Ni No Lx verbose v Qunused-arguments all-warnings fdiagnostics-color fno-diagnostics-color \
             fdiagnostics-show-option fno-diagnostics-show-option fno-caret-diagnostics \
             fshow-column fno-show-column fshow-source-location fspell-checking fno-spell-checking", "", "Messages have one style"),
    ignored("fdiagnostics-color= fdiagnostics-show-category= fspell-checking-limit= encoding", "VALUE", "The same"),
];

#[rustfmt::skip]
const UNSUPPORTED: &[Flag] = &[
    unsupported("import-binding-table \
                 binding-table-define precise-output ignore-semdef override-semdef shtemplate \
                 mergeUAVs matchUAVs external external-fn print-before print-after Oconfig= ftime-trace= \
                 ftime-trace-granularity=", "VALUE"),
    unsupported("recompile metal ast-dump ast-dump-implicit fcgl Odump H Vi \
                 print-before-all fspv-print-all ftime-trace verify Qkeep_reflect_in_dxil flegacy-macro-expansion \
                 fno-finite-math-only fno-unsafe-math-optimizations \
                 fno-associative-math fno-reciprocal-math fsigned-zeros fhonor-nans fhonor-infinities", ""),
];

fn one_of(value: &str, choices: &[&'static str]) -> Result<&'static str, String> {
    choices
        .iter()
        .copied()
        .find(|choice| choice.eq_ignore_ascii_case(value))
        .ok_or_else(|| format!("one of {}", choices.join(", ")))
}

fn number(value: &str) -> Result<u32, String> {
    value.parse().map_err(|_| "whole numbers from 0 up".into())
}

fn pair(values: &[&str]) -> Result<(u32, u32), String> {
    Ok((number(values[0])?, number(values[1])?))
}

fn layout(options: &mut Options, layout: BufferLayout) -> Result<(), String> {
    match options.vulkan.layout.replace(layout) {
        Some(other) if other != layout => Err("to be the only -fvk-use-*-layout flag".into()),
        _ => Ok(()),
    }
}

fn shift(options: &mut Options, register_type: char, values: &[&str]) -> Result<(), String> {
    let space = if values[1].eq_ignore_ascii_case("all") { None } else { Some(number(values[1])?) };
    options.vulkan.shifts.push(BindingShift { register_type, amount: number(values[0])?, space });
    Ok(())
}

fn bind_register(options: &mut Options, values: &[&str]) -> Result<(), String> {
    let mut letters = values[0].chars();
    let register_type =
        letters.next().map(|letter| letter.to_ascii_lowercase()).filter(|letter| "btsu".contains(*letter));
    let register_type = register_type.ok_or("a register such as t0 first")?;
    let (register, space, (binding, set)) = (number(letters.as_str())?, number(values[1])?, pair(&values[2..])?);
    options.vulkan.register_bindings.push(RegisterBinding { register_type, register, space, binding, set });
    Ok(())
}
