//! From positions back to files, lines and macro expansions.

use std::sync::{Arc, OnceLock};

use crate::{IndexVec, Span, Symbol, define_index};

define_index! { pub struct FileId; }

/// Files take the positions below this, and macro expansions those from it up.
const FIRST_EXPANDED: u32 = 1 << 30;

/// One inclusion of a file. A file that is read twice has two of these, which share their text.
#[derive(Clone, Debug)]
pub struct SourceFile {
    pub name: Arc<str>,
    pub text: Arc<String>,
    /// The position of the first byte.
    pub start: u32,
    /// The `#include` that brought the file in, or [`Span::NONE`].
    pub included_at: Span,
    line_directives: Vec<LineDirective>,
    line_starts: OnceLock<Vec<u32>>,
}

#[derive(Clone, Debug)]
struct LineDirective {
    offset: u32,
    line: u32,
    name: Arc<str>,
}

/// One use of a macro. Its positions mirror those of the macro's body.
#[derive(Clone, Copy, Debug)]
pub struct Expansion {
    start: u32,
    pub name: Symbol,
    pub body: Span,
    pub call: Span,
}

/// A place as it is shown to people. Lines and columns count from 1, and `#line` has been applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: FileId,
    pub name: &'a str,
    pub line: u32,
    /// In bytes.
    pub column: u32,
    /// The whole line, without its ending.
    pub line_text: &'a str,
}

#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: IndexVec<FileId, SourceFile>,
    expansions: Vec<Expansion>,
}

impl SourceMap {
    /// `None` when the position space is used up.
    pub fn add_file(&mut self, name: Arc<str>, text: Arc<String>, included_at: Span) -> Option<FileId> {
        let start = self.files.values().last().map_or(1, |last| last.start + last.text.len() as u32 + 1);
        let fits = text.len() < (FIRST_EXPANDED - start) as usize;
        let line_starts = OnceLock::new();
        fits.then(|| {
            self.files.push(SourceFile { name, text, start, included_at, line_directives: Vec::new(), line_starts })
        })
    }

    /// Returns the position that stands for `body.start` in this expansion, or `None` when the space is used up.
    #[inline]
    pub fn add_expansion(&mut self, name: Symbol, body: Span, call: Span) -> Option<u32> {
        let start = self.expansions.last().map_or(FIRST_EXPANDED, |last| last.start + last.len() + 1);
        let expansion = Expansion { start, name, body, call };
        start.checked_add(expansion.len() + 1)?;
        self.expansions.push(expansion);
        Some(start)
    }

    /// Gives the line that begins at `position` the number `line`, and optionally another file name.
    pub fn add_line_directive(&mut self, position: u32, line: u32, name: Option<Arc<str>>) {
        let Some(id) = self.file_at(position) else { return };
        let file = &mut self.files[id];
        let name = name.unwrap_or_else(|| file.line_directives.last().map_or(&file.name, |last| &last.name).clone());
        file.line_directives.push(LineDirective { offset: position - file.start, line, name });
    }

    /// From now on, places are shown as if there were no `#line`.
    pub fn forget_line_directives(&mut self) {
        self.files.values_mut().for_each(|file| file.line_directives.clear());
    }

    /// How far `position` lies into the positions of files, or into those of expansions.
    pub fn offset_in_its_range(position: u32) -> u32 {
        position.checked_sub(FIRST_EXPANDED).unwrap_or(position)
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id]
    }

    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.values()
    }

    /// Each file once, with the main one first, and without the text that the compiler itself supplies.
    pub fn distinct_files(&self) -> impl Iterator<Item = &SourceFile> {
        let mut seen = crate::HashSet::default();
        self.files().filter(move |file| !file.name.starts_with('<') && seen.insert(&file.name))
    }

    /// The macro expansion that `position` lies in, if any.
    pub fn expansion_at(&self, position: u32) -> Option<&Expansion> {
        self.expansions[..self.expansions.partition_point(|expansion| expansion.start <= position)].last()
    }

    /// The text that the user wrote for `span`: each end is followed out to its outermost macro call. If the ends
    /// then disagree, the result is empty at the start.
    pub fn written_span(&self, span: Span) -> Span {
        let Span { mut start, mut end } = span;
        while let Some(expansion) = self.expansion_at(start) {
            start = expansion.call.start;
        }
        while let Some(expansion) = self.expansion_at(end) {
            end = expansion.call.end;
        }
        Span::new(start, if end >= start && self.file_at(start) == self.file_at(end) { end } else { start })
    }

    /// Where the user wrote `position`, or the outermost macro call that produced it.
    pub fn locate(&self, position: u32) -> Option<Location<'_>> {
        let position = self.written_span(Span::new(position, position)).start;
        let id = self.file_at(position)?;
        let file = &self.files[id];
        let offset = (position - file.start).min(file.text.len() as u32);
        let index = file.line_index(offset);
        let line_start = file.line_starts()[index as usize];
        let line_text = file.text[line_start as usize..].split(['\n', '\r']).next().unwrap_or_default();
        let directives = &file.line_directives;
        let (name, line) = match directives[..directives.partition_point(|each| each.offset <= offset)].last() {
            Some(directive) => {
                (&directive.name, directive.line.saturating_add(index - file.line_index(directive.offset)))
            }
            None => (&file.name, index + 1),
        };
        Some(Location { file: id, name, line, column: offset - line_start + 1, line_text })
    }

    fn file_at(&self, position: u32) -> Option<FileId> {
        let following = self.files.values().as_slice().partition_point(|file| file.start <= position);
        following.checked_sub(1).map(FileId::new)
    }
}

impl Expansion {
    /// Where `position`, which lies in this expansion, is spelled in the macro's definition.
    pub fn spelling(&self, position: u32) -> u32 {
        self.body.start + (position - self.start)
    }

    fn len(&self) -> u32 {
        self.body.end.saturating_sub(self.body.start)
    }
}

impl SourceFile {
    fn line_index(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32 - 1
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn map_of(text: &str) -> SourceMap {
        let mut map = SourceMap::default();
        map.add_file("a.hlsl".into(), Arc::new(text.into()), Span::NONE).unwrap();
        map
    }

    #[test]
    fn every_line_ending_counts_once() {
        let map = map_of("a\r\nb\rc\n de");
        let place = map.locate(1 + 9).unwrap();
        assert_eq!((place.line, place.column, place.line_text), (4, 3, " de"));
        assert_eq!(map.locate(0), None);
    }

    #[test]
    fn line_directives_renumber_what_follows() {
        let mut map = map_of("a\nb\nc\n");
        map.add_line_directive(1 + 2, 40, Some("b.hlsl".into()));
        let place = map.locate(1 + 4).unwrap();
        assert_eq!((place.name, place.line), ("b.hlsl", 41));
        assert_eq!(map.locate(1).unwrap().name, "a.hlsl");
    }

    #[test]
    fn expanded_positions_lead_to_the_outermost_call() {
        let mut map = map_of("body\ncall");
        let outer = map.add_expansion(Symbol::new(0), Span::new(1, 5), Span::new(6, 10)).unwrap();
        let inner = map.add_expansion(Symbol::new(1), Span::new(1, 5), Span::new(outer, outer + 4)).unwrap();
        assert_eq!(map.written_span(Span::new(inner + 1, inner + 2)), Span::new(6, 10));
        assert_eq!(map.expansion_at(inner + 1).unwrap().spelling(inner + 1), 2);
    }
}
