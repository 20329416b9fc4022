//! DXBC: shader model 4 and 5 tokens, in a container with signatures and reflection.

mod arrays;
mod bindings;
pub(crate) mod combined;
mod declarations;
mod declared;
mod emulation;
mod hull;
mod listing;
mod packing;
mod precision;
mod reflection;
mod resources;
mod rules;
mod select;
mod signatures;
mod stage;
mod statistics;
mod streams;
mod tokens;
mod usage;

use hlslc_base::{Diagnostic, Stage};
use hlslc_container::{Container, PutBytes};
use hlslc_interface::{Signature, SignatureKind, SystemValue};
use hlslc_ir::{FunctionId, Module};

use self::arrays::Arrays;
use self::bindings::Bindings;
pub use self::declared::Declared;
pub use self::listing::disassemble;
use self::precision::Precisions;
use self::signatures::Signatures;
use self::stage::Settings;
use self::statistics::Statistics;
use self::streams::Stream;
use self::tokens::opcode::{HS_CONTROL_POINT_PHASE, HS_FORK_PHASE};
pub(crate) use self::usage::NamedMembers;
use self::usage::Usage;
use crate::Options;

/// `for_level9` is the module as it was before it became scalar, if the profile embeds a Direct3D 9 program.
pub(crate) fn write(
    module: &mut Module,
    signature: &Signature,
    options: &Options,
    named: NamedMembers,
    for_level9: Option<Module>,
) -> Result<Vec<u8>, Diagnostic> {
    let streams = streams::used(module)?;
    let signatures = Signatures::new(module, signature, &streams)?;
    rules::check_entry_point(module, &signatures)?;
    emulation::emulate(module, &signatures);
    let targets = signatures.rows.iter().filter(|row| row.element.system_value == SystemValue::Target);
    let render_targets = targets.filter_map(|row| row.register).max().map_or(0, |last| last + 1);
    let bindings = bindings::bind(module, render_targets)?;
    rules::check_resources(module, &bindings, render_targets)?;

    let mut writer = Writer {
        module,
        settings: Settings::of(module, signature, &streams),
        streams,
        signatures,
        bindings,
        arrays: Arrays::new(module)?,
        usage: Usage::new(named),
        statistics: Statistics::new(),
    };
    let code = writer.phases()?;
    rules::check_conservative_depth(&writer.signatures)?;
    if let Some(root_signature) = &options.root_signature {
        rules::check_root_signature(module, &writer.bindings, &writer.usage, root_signature)?;
    }
    writer.container(&code, options, for_level9)
}

struct Writer<'a> {
    module: &'a Module,
    settings: Settings,
    streams: Vec<Stream>,
    signatures: Signatures<'a>,
    bindings: Bindings,
    arrays: Arrays<'a>,
    usage: Usage,
    statistics: Statistics,
}

impl Writer<'_> {
    /// A hull shader has two phases, each with declarations of its own. Any other has one, with no marker.
    fn phases(&mut self) -> Result<Vec<u32>, Diagnostic> {
        let (entry, mut words) = (&self.module.entries[0], Vec::new());
        let Some(patch_constant_function) = entry.patch_constant_function else {
            self.phase(entry.function, false, &mut words)?;
            return Ok(words);
        };
        if hull::passes_through(self.module, &self.signatures, &self.settings) {
            let points = self.signatures.rows.iter_mut().filter(|row| row.kind != SignatureKind::PatchOrPrimitive);
            points.for_each(|row| row.used = row.mask());
        } else {
            tokens::instruction(&mut words, HS_CONTROL_POINT_PHASE, |_| {});
            self.phase(entry.function, false, &mut words)?;
        }
        tokens::instruction(&mut words, HS_FORK_PHASE, |_| {});
        self.phase(patch_constant_function, true, &mut words)?;
        Ok(words)
    }

    fn phase(&mut self, function: FunctionId, is_fork: bool, words: &mut Vec<u32>) -> Result<(), Diagnostic> {
        let (module, function, profile) = (self.module, &self.module.functions[function], self.module.target.profile);
        let mut program = select::select(module, function, &self.signatures, &self.bindings, &mut self.arrays)?;
        let precisions = Precisions::new(&self.signatures, profile.stage, is_fork);
        precisions.legalize(&mut program);
        rules::check_code(profile, function.span, &program, self.arrays.local_rows())?;
        self.usage.add(&program);

        let first = words.len();
        declarations::write(module, &mut self.signatures, &self.streams, &program, is_fork, words);
        self.arrays.declare_locals(words);
        self.arrays.declare_shared(words);
        stage::declare_counts(module, words);
        self.statistics.add(&program, &words[first..], &self.arrays);
        self.arrays.forget_locals();
        let descriptions = resources::descriptions(module, &self.bindings);
        for instruction in &program.instructions {
            tokens::encode(instruction, descriptions.of(instruction), &precisions, words);
        }
        Ok(())
    }

    fn container(mut self, code: &[u32], options: &Options, for_level9: Option<Module>) -> Result<Vec<u8>, Diagnostic> {
        let (module, signatures, flags) = (self.module, &self.signatures, options.flags);
        let features = self.usage.features(module, &self.bindings, signatures);
        let mut words = stage::head(module, &self.settings, features, flags);
        self.arrays.declare_constants(&mut words);
        resources::declare(module, &self.bindings, &self.usage, &mut words);
        words.extend(code);
        words[1] = words.len() as u32;

        let mut container = Container::default();
        if let Some(whole) = for_level9 {
            let location = |element, row| signatures.location(element, row);
            let part = crate::d3d9::level9::write(whole, &module.resources, signatures.signature, &location)?;
            container.part(b"Aon9", |bytes| bytes.extend(part));
        }
        if !options.strips_reflection {
            container
                .part(b"RDEF", |bytes| bytes.extend(reflection::write(module, &self.bindings, &self.usage, flags)));
        }
        signatures.write(module, &mut container);
        // Only Direct3D 11 knows the later name, and the instructions that come with it.
        let profile = module.target.profile;
        let is_extended = profile.model.major >= 5
            || profile.stage == Stage::Compute
            || !features.is_empty() && profile.level9.is_none();
        container.part(if is_extended { b"SHEX" } else { b"SHDR" }, |bytes| bytes.put_u32s(&words));
        if !features.is_empty() {
            container.part(b"SFI0", |bytes| features.write(bytes));
        }
        if !options.strips_reflection {
            let statistics = self.statistics.words(module, &self.settings, signatures.runs_for_each_sample());
            container.part(b"STAT", |bytes| bytes.put_u32s(statistics));
        }
        if let Some(root_signature) = &options.root_signature {
            container.part(b"RTS0", |bytes| bytes.extend(root_signature.to_bytes()));
        }
        Ok(container.sign())
    }
}
