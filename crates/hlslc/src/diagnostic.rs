//! Errors and warnings as the caller sees them: located, filtered by the `-W` flags, and put into words.

use std::fmt::{self, Write};

use hlslc_base::{Diagnostics, SourceMap, Span};
use hlslc_syntax::WarningPragmas;

use crate::options::Warnings;

/// Of a longer source line, only this many bytes on each side of the caret are shown.
const EXCERPT_REACH: usize = 120;
/// Of a longer chain of macro expansions, only the innermost are shown.
const MACRO_NOTES: usize = 4;

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The shader was not compiled.
    Error,
    /// The shader was compiled, but may not do what was meant.
    Warning,
    /// More about another diagnostic.
    Note,
}

/// A place in the source, after `#line` has been applied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    file: String,
    line: u32,
    column: u32,
}

impl Location {
    /// The name given to [`compile`](crate::compile), or the path of an included file.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// Counted from 1, in bytes.
    pub fn column(&self) -> u32 {
        self.column
    }
}

/// An error or a warning. It displays as one line, `file:line:column: error: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    warning_name: Option<&'static str>,
    location: Option<Location>,
    /// Stands in for the location when there is none.
    main_file: String,
    in_msvc_form: bool,
    excerpt: String,
    notes: Vec<Diagnostic>,
}

impl Diagnostic {
    /// How serious it is, after `-WX` and its like.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong. The wording may change in any release.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// For a warning, the name that `-Wno-` turns it off by.
    pub fn warning_name(&self) -> Option<&str> {
        self.warning_name
    }

    /// Where it is, unless it concerns the shader as a whole.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// Other places and remarks that explain it.
    pub fn notes(&self) -> &[Diagnostic] {
        &self.notes
    }

    /// The lines that the command line prints: the message, the source line with a caret, and the notes.
    pub fn rendered(&self) -> String {
        let mut text = format!("{self}\n{}", self.excerpt);
        text.extend(self.notes.iter().map(Diagnostic::rendered));
        text
    }

    fn new(severity: Severity, message: String, span: Span, sources: &SourceMap, main_file: &str) -> Self {
        let place = sources.locate(span.start);
        let written = sources.written_span(span);
        let width = (written.end - written.start) as usize;
        Self {
            severity,
            message,
            warning_name: None,
            location: place.map(|place| Location { file: place.name.into(), line: place.line, column: place.column }),
            main_file: main_file.into(),
            in_msvc_form: false,
            excerpt: place.map_or_else(String::new, |place| excerpt(place.line_text, place.column as usize - 1, width)),
            notes: Vec::new(),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(Location { file, line, column }) if self.in_msvc_form => write!(f, "{file}({line},{column}): ")?,
            Some(Location { file, line, column }) => write!(f, "{file}:{line}:{column}: ")?,
            None => write!(f, "{}: ", self.main_file)?,
        }
        let severity = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        write!(f, "{severity}: {}", self.message)?;
        self.warning_name.map_or(Ok(()), |name| write!(f, " [-W{name}]"))
    }
}

impl std::error::Error for Diagnostic {}

pub(crate) fn publish(
    found: &Diagnostics,
    sources: &SourceMap,
    pragmas: &WarningPragmas,
    main_file: &str,
    flags: &Warnings,
) -> Vec<Diagnostic> {
    let note = |message, span| Diagnostic::new(Severity::Note, message, span, sources, main_file);
    let mut published = Vec::new();
    let mut errors = 0;
    for each in found.as_slice() {
        let (severity, warning_name) = match each.severity {
            hlslc_base::Severity::Error => (Some(Severity::Error), None),
            hlslc_base::Severity::Warning(name) => (
                flags.severity(name, pragmas.level(sources, name, each.span)),
                Some(name).filter(|name| !name.is_empty()),
            ),
        };
        let Some(severity) = severity else { continue };
        errors += usize::from(severity == Severity::Error);
        if flags.error_limit != 0 && errors > flags.error_limit {
            let message = "too many errors; -ferror-limit=0 shows them all".into();
            published.push(Diagnostic::new(Severity::Error, message, Span::NONE, sources, main_file));
            break;
        }
        let mut diagnostic = Diagnostic::new(severity, each.message.clone(), each.span, sources, main_file);
        diagnostic.warning_name = warning_name;
        let mut position = each.span.start;
        while let Some(expansion) = sources.expansion_at(position).filter(|_| diagnostic.notes.len() < MACRO_NOTES) {
            let spelling = expansion.spelling(position);
            diagnostic.notes.push(note("expanded from this macro".into(), Span::new(spelling, spelling)));
            position = expansion.call.start;
        }
        diagnostic.notes.extend(each.notes.iter().map(|each| note(each.message.clone(), each.span)));
        diagnostic.in_msvc_form = flags.in_msvc_form;
        diagnostic.notes.iter_mut().for_each(|note| note.in_msvc_form = flags.in_msvc_form);
        published.push(diagnostic);
    }
    published
}

/// The line, and under it a caret at byte `offset` that is continued for `width` bytes.
fn excerpt(line: &str, offset: usize, width: usize) -> String {
    let offset = line.floor_char_boundary(offset);
    let start = line.floor_char_boundary(offset.saturating_sub(EXCERPT_REACH));
    let end = line.floor_char_boundary(offset + EXCERPT_REACH);
    let marked = line[offset..end.min(line.floor_char_boundary(offset + width))].chars().count();
    // Control characters could drive the terminal.
    let printable = |letter: char| if letter.is_control() && letter != '\t' { '\u{fffd}' } else { letter };
    let mut text: String = line[start..end].chars().map(printable).collect();
    text.push('\n');
    text.extend(line[start..offset].chars().map(|letter| if letter == '\t' { '\t' } else { ' ' }));
    let _ = writeln!(text, "{:~<marked$}", "^");
    text
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::Options;

    fn check(flags: &[&str], expected: &str) {
        let mut sources = SourceMap::default();
        sources.add_file("a.hlsl".into(), Arc::new("int a;\n\tint é = 1.5;\n".into()), Span::NONE);
        let mut found = Diagnostics::default();
        let warning = hlslc_base::Diagnostic::warning("conversion", Span::new(18, 21), "loses the fraction");
        found.report(warning.with_note(Span::NONE, "cast it"));
        let options = Options::from_args(["-Tps_6_0"].iter().chain(flags)).unwrap();
        let published = publish(&found, &sources, &WarningPragmas::default(), "a.hlsl", &options.warnings);
        assert_eq!(published.iter().map(Diagnostic::rendered).collect::<String>(), expected);
    }

    #[test]
    fn warning_flags_hide_and_promote() {
        let rest = ": loses the fraction [-Wconversion]\n\tint é = 1.5;\n\t        ^~~\na.hlsl: note: cast it\n";
        check(&[], &format!("a.hlsl:2:11: warning{rest}"));
        check(&["-fdiagnostics-format=msvc"], &format!("a.hlsl(2,11): warning{rest}"));
        check(&["-WX"], &format!("a.hlsl:2:11: error{rest}"));
        check(&["-Werror=conversion"], &format!("a.hlsl:2:11: error{rest}"));
        check(&["-WX", "-Wno-error=conversion"], &format!("a.hlsl:2:11: warning{rest}"));
        check(&["-Wno-conversion", "-Wconversion"], &format!("a.hlsl:2:11: warning{rest}"));
        check(&["-WX", "-Wno-conversion"], "");
        check(&["-no-warnings"], "");
    }

    #[test]
    fn a_long_line_is_cut_around_the_caret() {
        let text = excerpt(&"x".repeat(10_000), 5_000, 1);
        assert_eq!(text, format!("{}\n{}^\n", "x".repeat(2 * EXCERPT_REACH), " ".repeat(EXCERPT_REACH)));
    }
}
