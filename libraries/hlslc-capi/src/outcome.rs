//! A `hlslc_result`: all that an operation gave, in the forms that C reads.

use std::ffi::{CString, c_char};
use std::ptr;

use hlslc::{Compilation, Location, OutputKind, Severity};

/// The `HLSLC_OUTPUT_` constants.
const OUTPUT_NUMBERS: &[(OutputKind, u32)] = &[
    (OutputKind::Object, 1),
    (OutputKind::Preprocessed, 2),
    (OutputKind::Listing, 3),
    (OutputKind::Header, 4),
    (OutputKind::Dependencies, 5),
    (OutputKind::Pdb, 6),
    (OutputKind::Reflection, 7),
    (OutputKind::RootSignature, 8),
    (OutputKind::Hash, 9),
    (OutputKind::Private, 10),
];

#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) succeeded: bool,
    pub(crate) outputs: Vec<Output>,
    pub(crate) messages: CString,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// What the diagnostics point to.
    strings: Vec<Vec<u8>>,
}

pub(crate) struct Output {
    pub(crate) number: u32,
    /// The bytes, and at least one zero.
    pub(crate) words: Vec<u32>,
    pub(crate) size: usize,
}

/// `hlslc_diagnostic`.
#[repr(C)]
pub(crate) struct Diagnostic {
    message: *const c_char,
    warning_name: *const c_char,
    file: *const c_char,
    severity: u32,
    line: u32,
    column: u32,
    end_column: u32,
}

impl Outcome {
    pub(crate) fn of(compilation: &Compilation) -> Self {
        let messages = c_string(&compilation.diagnostics().iter().map(|each| each.rendered()).collect::<String>());
        let outputs = compilation.outputs().iter().filter_map(|each| Output::new(each.kind(), each.bytes())).collect();
        let mut outcome = Self { succeeded: compilation.succeeded(), outputs, messages, ..Self::default() };
        for each in compilation.diagnostics().iter().flat_map(|each| std::iter::once(each).chain(each.notes())) {
            outcome.report(each.severity(), each.message(), each.warning_name(), each.location());
        }
        outcome
    }

    pub(crate) fn success(kind: OutputKind, bytes: &[u8]) -> Self {
        Self { succeeded: true, outputs: Output::new(kind, bytes).into_iter().collect(), ..Self::default() }
    }

    pub(crate) fn failure(message: &str) -> Self {
        let mut outcome = Self { messages: c_string(&format!("error: {message}\n")), ..Self::default() };
        outcome.report(Severity::Error, message, None, None);
        outcome
    }

    fn report(&mut self, severity: Severity, message: &str, warning_name: Option<&str>, place: Option<&Location>) {
        let mut keep = |text| self.strings.push_mut(c_string(text).into_bytes_with_nul()).as_ptr().cast();
        self.diagnostics.push(Diagnostic {
            message: keep(message),
            warning_name: warning_name.map_or(ptr::null(), &mut keep),
            file: place.map_or(ptr::null(), |place| keep(place.file())),
            severity: match severity {
                Severity::Error => 1,
                Severity::Warning => 2,
                _ => 3,
            },
            line: place.map_or(0, Location::line),
            column: place.map_or(0, Location::column),
            end_column: place.map_or(0, Location::end_column),
        });
    }
}

impl Output {
    fn new(kind: OutputKind, bytes: &[u8]) -> Option<Self> {
        let number = OUTPUT_NUMBERS.iter().find(|row| row.0 == kind)?.1;
        let ((whole, rest), mut last) = (bytes.as_chunks(), [0; 4]);
        last[..rest.len()].copy_from_slice(rest);
        Some(Self {
            number,
            words: whole.iter().copied().chain([last]).map(u32::from_ne_bytes).collect(),
            size: bytes.len(),
        })
    }
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}
