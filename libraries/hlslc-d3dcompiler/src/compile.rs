//! Compiling and preprocessing.

use std::fmt::Write;

use hlslc::{Diagnostic, Options, OutputKind, Severity};
use hlslc_com::{Array, Error, HResult, NarrowStr, Ref, WideStr, contain};

use crate::includes::{ID3DInclude, with_includes};
use crate::{Bytes, INVALID_CALL, OutBlob, blob, slice, text_blob};

/// By their bits in the first word of flags. The others change nothing that hlslc writes.
const FLAGS: [(u32, &str); 11] = [
    (2, "-Od"),
    (3, "-Zpr"),
    (4, "-Zpc"),
    (9, "-Gfa"),
    (10, "-Gfp"),
    (11, "-Ges"),
    (12, "-Gec"),
    (13, "-Gis"),
    (18, "-WX"),
    (19, "-res-may-alias"),
    (21, "-all-resources-bound"),
];
const ROOT_SIGNATURE_1_0: u32 = 1 << 4;

/// A `D3D_SHADER_MACRO`. A list of them ends with one that has no name.
#[repr(C)]
pub(crate) struct Macro<'a> {
    pub(crate) name: NarrowStr<'a>,
    pub(crate) body: NarrowStr<'a>,
}

type Macros<'a> = Array<'a, Macro<'a>>;
type Handler<'a> = Ref<'a, dyn ID3DInclude>;

/// What compiling and preprocessing have in common.
struct Call<'a> {
    name: Option<String>,
    macros: Macros<'a>,
    handler: Handler<'a>,
    product: OutBlob<'a>,
    messages: OutBlob<'a>,
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "system" fn D3DCompile<'a>(
    source: Bytes<'a>,
    size: usize,
    name: NarrowStr<'a>,
    macros: Macros<'a>,
    handler: Handler<'a>,
    entry_point: NarrowStr<'a>,
    profile: NarrowStr<'a>,
    flags: u32,
    more_flags: u32,
    product: OutBlob<'a>,
    messages: OutBlob<'a>,
) -> HResult {
    contain(|| {
        let call = Call::new(name.read(), macros, handler, product, messages);
        // SAFETY: the size came with the source.
        call.compile(unsafe { slice(&source, size) }?, entry_point, profile, [flags, more_flags])
    })
}

#[unsafe(no_mangle)]
unsafe extern "system" fn D3DCompile2<'a>(
    source: Bytes<'a>,
    size: usize,
    name: NarrowStr<'a>,
    macros: Macros<'a>,
    handler: Handler<'a>,
    entry_point: NarrowStr<'a>,
    profile: NarrowStr<'a>,
    flags: u32,
    more_flags: u32,
    template_flags: u32,
    _template: Bytes<'a>,
    template_size: usize,
    product: OutBlob<'a>,
    messages: OutBlob<'a>,
) -> HResult {
    if template_flags != 0 && template_size != 0 {
        let call = Call::new(None, macros, handler, product, messages);
        return call.refuse("taking registers from a template shader is not supported", Error::NOT_IMPLEMENTED);
    }
    // SAFETY: the arguments are the host's.
    unsafe {
        D3DCompile(source, size, name, macros, handler, entry_point, profile, flags, more_flags, product, messages)
    }
}

#[unsafe(no_mangle)]
pub(crate) extern "system" fn D3DCompileFromFile<'a>(
    name: WideStr<'a>,
    macros: Macros<'a>,
    handler: Handler<'a>,
    entry_point: NarrowStr<'a>,
    profile: NarrowStr<'a>,
    flags: u32,
    more_flags: u32,
    product: OutBlob<'a>,
    messages: OutBlob<'a>,
) -> HResult {
    contain(|| {
        let call = Call::new(name.read(), macros, handler, product, messages);
        let source = std::fs::read(call.name.as_ref().ok_or(INVALID_CALL)?)?;
        call.compile(&source, entry_point, profile, [flags, more_flags])
    })
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "system" fn D3DPreprocess<'a>(
    source: Bytes<'a>,
    size: usize,
    name: NarrowStr<'a>,
    macros: Macros<'a>,
    handler: Handler<'a>,
    product: OutBlob<'a>,
    messages: OutBlob<'a>,
) -> HResult {
    contain(|| {
        let call = Call::new(name.read(), macros, handler, product, messages);
        // SAFETY: the size came with the source. The profile only picks FXC's dialect.
        call.run(unsafe { slice(&source, size) }?, vec!["-P".into(), "-Tps_5_0".into()])
    })
}

impl<'a> Call<'a> {
    fn new(
        name: Option<String>,
        macros: Macros<'a>,
        handler: Handler<'a>,
        product: OutBlob<'a>,
        messages: OutBlob<'a>,
    ) -> Self {
        product.offer(None);
        messages.offer(None);
        Self { name, macros, handler, product, messages }
    }

    fn refuse(&self, message: &str, status: Error) -> HResult {
        self.messages.offer(Some(text_blob(format!("error X0000: {message}\n"))));
        Err(status)
    }

    fn compile(&self, source: &[u8], entry_point: NarrowStr<'_>, profile: NarrowStr<'_>, flags: [u32; 2]) -> HResult {
        let profile = profile.read().unwrap_or_default();
        if profile.contains("_6_") || profile.starts_with("fx_") || profile.starts_with("lib_") {
            return self.refuse(&format!("the profile '{profile}' is not supported"), INVALID_CALL);
        }
        let Some(entry_point) = entry_point.read() else { return self.refuse("no entry point is named", INVALID_CALL) };
        let mut arguments = vec!["-T".into(), profile, "-E".into(), entry_point];
        arguments.extend(FLAGS.iter().filter(|flag| flags[0] >> flag.0 & 1 != 0).map(|flag| flag.1.into()));
        arguments.extend((flags[1] & ROOT_SIGNATURE_1_0 != 0).then(|| "-force-rootsig-ver=rootsig_1_0".into()));
        self.run(source, arguments)
    }

    fn run(&self, source: &[u8], mut arguments: Vec<String>) -> HResult {
        let mut next = self.macros.as_ptr();
        // SAFETY: the list is readable up to the macro that has no name.
        while let Some((name, body)) =
            unsafe { next.as_ref() }.and_then(|each| Some((each.name.read()?, each.body.read())))
        {
            arguments.push(format!("-D{name}={}", body.unwrap_or_default()));
            next = next.wrapping_add(1);
        }
        let options = match Options::from_args(arguments) {
            Ok(options) => options,
            Err(error) => return self.refuse(&error.to_string(), INVALID_CALL),
        };
        let name = self.name.as_deref().unwrap_or("Shader");
        let compilation = with_includes(&self.handler, |includes| hlslc::compile(name, source, &options, includes));
        if !compilation.diagnostics().is_empty() {
            self.messages.offer(Some(text_blob(compilation.diagnostics().iter().map(in_fxc_form).collect::<String>())));
        }
        for output in compilation.outputs() {
            match output.kind() {
                OutputKind::Object => self.product.offer(Some(blob(output.bytes().into()))),
                OutputKind::Preprocessed => self.product.offer(Some(text_blob(output.bytes()))),
                _ => {}
            }
        }
        compilation.succeeded().then_some(()).ok_or(Error::FAIL)
    }
}

/// Hosts look for a place and a number in each line. hlslc's messages have no numbers, so all have the same.
fn in_fxc_form(diagnostic: &Diagnostic) -> String {
    let (mut text, word) = (String::new(), if diagnostic.severity() == Severity::Error { "error" } else { "warning" });
    let notes = diagnostic.notes().iter().map(|note| (note, "note".into()));
    for (each, label) in [(diagnostic, format!("{word} X0000"))].into_iter().chain(notes) {
        each.location().inspect(|at| _ = write!(text, "{}({},{}): ", at.file(), at.line(), at.column()));
        _ = writeln!(text, "{label}: {}", each.message());
    }
    text
}
