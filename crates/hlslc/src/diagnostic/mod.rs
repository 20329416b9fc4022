//! Errors and warnings, as the caller sees them.

mod publish;
mod render;

pub(crate) use publish::Publisher;
pub(crate) use render::{Format, Style};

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
    end_column: u32,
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

    /// The column after the text that is meant, or after its first line.
    pub fn end_column(&self) -> u32 {
        self.end_column
    }
}

/// An error or a warning. It displays as one line, `file:line:column: error: message`.
///
/// ```
/// let options = hlslc::Options::from_args(["-T", "ps_6_0"])?;
/// let source = "float main() : SV_Target {\n    return gain;\n}";
/// let compilation = hlslc::compile("a.hlsl", source, &options, &hlslc::NoIncludes);
/// let error = &compilation.diagnostics()[0];
/// assert_eq!(error.severity(), hlslc::Severity::Error);
/// let place = error.location().expect("a name has a place");
/// assert_eq!((place.file(), place.line(), place.column(), place.end_column()), ("a.hlsl", 2, 12, 16));
/// # Ok::<(), hlslc::OptionsError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    warning_name: Option<&'static str>,
    location: Option<Location>,
    /// Stands in for the location when there is none.
    main_file: String,
    style: Style,
    excerpt: Option<render::Excerpt>,
    replacement: Option<String>,
    notes: Vec<Diagnostic>,
}

impl Diagnostic {
    /// An error that has no place in the file.
    pub(crate) fn about_file(name: &str, message: String, options: &crate::Options) -> Self {
        Self {
            severity: Severity::Error,
            message,
            warning_name: None,
            location: None,
            main_file: name.into(),
            style: options.warnings.style,
            excerpt: None,
            replacement: None,
            notes: Vec::new(),
        }
    }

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

    /// For a note that suggests a fix, the text to put between its location's columns.
    pub fn replacement(&self) -> Option<&str> {
        self.replacement.as_deref()
    }

    /// The lines that the command line prints: the message, the underlined source, and the notes. With
    /// `-fdiagnostics-format=json` it is one line of JSON.
    pub fn rendered(&self) -> String {
        self.render(true)
    }
}

impl std::error::Error for Diagnostic {}
