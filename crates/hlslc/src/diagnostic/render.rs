//! Diagnostics as text, for people or as JSON.

use std::fmt::{self, Write};

use super::{Diagnostic, Location, Severity};

/// Of a longer source line, only this many bytes on each side of the caret are shown.
const EXCERPT_REACH: usize = 120;

const BOLD: &str = "\x1b[1m";
const BLUE: &str = "\x1b[1;34m";
const PLAIN: &str = "\x1b[0m";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Style {
    pub(crate) format: Format,
    pub(crate) is_coloured: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Format {
    #[default]
    Clang,
    /// Places are written `file(line,column)`, which Visual Studio recognises.
    Msvc,
    Json,
}

/// A source line, in three parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Excerpt {
    before: String,
    marked: String,
    after: String,
}

impl Excerpt {
    pub(super) fn new(line: &str, offset: usize, width: usize) -> Self {
        let [start, offset, marked, end] =
            [offset.saturating_sub(EXCERPT_REACH), offset, offset + width.min(EXCERPT_REACH), offset + EXCERPT_REACH]
                .map(|position| line.floor_char_boundary(position));
        Self {
            before: line[start..offset].into(),
            marked: line[offset..marked].into(),
            after: line[marked..end].into(),
        }
    }
}

impl Severity {
    fn word_and_colour(self) -> (&'static str, &'static str) {
        match self {
            Severity::Error => ("error", "\x1b[1;31m"),
            Severity::Warning => ("warning", "\x1b[1;33m"),
            Severity::Note => ("note", "\x1b[1;36m"),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_heading(f, false)
    }
}

impl Diagnostic {
    pub(crate) fn render(&self, may_colour: bool) -> String {
        let mut text = String::new();
        let _ = match self.style.format {
            Format::Json => self.write_json(&mut text).and_then(|()| text.write_char('\n')),
            _ => self.write_text(&mut text, may_colour && self.style.is_coloured),
        };
        text
    }

    fn write_heading(&self, out: &mut dyn Write, is_coloured: bool) -> fmt::Result {
        let (word, colour) = self.severity.word_and_colour();
        let [bold, colour, plain] = [BOLD, colour, PLAIN].map(|code| if is_coloured { code } else { "" });
        let file = Printable(self.location.as_ref().map_or(&self.main_file, |location| &location.file));
        match &self.location {
            Some(Location { line, column, .. }) if self.style.format == Format::Msvc => {
                write!(out, "{bold}{file}({line},{column})")?
            }
            Some(Location { line, column, .. }) => write!(out, "{bold}{file}:{line}:{column}")?,
            None => write!(out, "{bold}{file}")?,
        }
        write!(out, ": {colour}{word}:{plain}{bold} {}{plain}", Printable(&self.message))?;
        self.warning_name.map_or(Ok(()), |name| write!(out, " [-W{name}]"))
    }

    fn write_text(&self, out: &mut String, is_coloured: bool) -> fmt::Result {
        let [blue, colour, plain] =
            [BLUE, self.severity.word_and_colour().1, PLAIN].map(|code| if is_coloured { code } else { "" });
        if self.severity == Severity::Note && self.location.is_none() {
            return writeln!(out, "{blue}{:5} ={plain} note: {}", "", Printable(&self.message));
        }
        self.write_heading(out, is_coloured)?;
        out.push('\n');
        if let Some((Excerpt { before, marked, after }, location)) = self.excerpt.as_ref().zip(self.location.as_ref()) {
            // A fix shows the line as it would be.
            let (marked, marks) = self.replacement.as_ref().map_or((marked, "^~"), |replacement| (replacement, "++"));
            let number = format!("{:5}", location.line);
            writeln!(out, "{blue}{number} |{plain} {}{}{}", Printable(before), Printable(marked), Printable(after))?;
            let indent: String = before.chars().map(|letter| if letter == '\t' { '\t' } else { ' ' }).collect();
            let (first, rest) = (&marks[..1], marks[1..].repeat(marked.chars().count().saturating_sub(1)));
            writeln!(out, "{blue}{:1$} |{plain} {indent}{colour}{first}{rest}{plain}", "", number.len())?;
        }
        self.notes.iter().try_for_each(|note| note.write_text(out, is_coloured))
    }

    fn write_json(&self, out: &mut String) -> fmt::Result {
        write!(out, r#"{{"severity":"{}","message":{}"#, self.severity.word_and_colour().0, Json(&self.message))?;
        if let Some(name) = self.warning_name {
            write!(out, r#","warning":{}"#, Json(name))?;
        }
        if let Some(Location { file, line, column, end_column }) = &self.location {
            write!(out, r#","file":{},"line":{line},"column":{column},"end_column":{end_column}"#, Json(file))?;
        }
        if let Some(replacement) = &self.replacement {
            write!(out, r#","replacement":{}"#, Json(replacement))?;
        }
        out.push_str(r#","notes":["#);
        for (index, note) in self.notes.iter().enumerate() {
            out.push_str(if index > 0 { "," } else { "" });
            note.write_json(out)?;
        }
        out.write_str("]}")
    }
}

/// Text from the user, without the control characters that could drive a terminal or forge a line.
struct Printable<'a>(&'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let printable = |letter: char| if letter.is_control() && letter != '\t' { '\u{fffd}' } else { letter };
        self.0.chars().try_for_each(|letter| f.write_char(printable(letter)))
    }
}

struct Json<'a>(&'a str);

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for letter in self.0.chars() {
            match letter {
                '"' | '\\' => write!(f, "\\{letter}")?,
                _ if letter.is_control() => write!(f, "\\u{:04x}", u32::from(letter))?,
                _ => f.write_char(letter)?,
            }
        }
        f.write_char('"')
    }
}
