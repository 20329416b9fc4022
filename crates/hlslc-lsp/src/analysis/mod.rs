//! One run of the front end over one shader, and what can be asked of it.

mod builds;
mod entry_points;
mod layout;
mod names;
mod placements;
mod problems;

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use hlslc::editor;
use hlslc_base::{Span, Symbol};
use hlslc_ir::Module;
use hlslc_sema::Program;
use hlslc_sema::editor::{Index, Indexed};
use hlslc_syntax::journal::Journal;
use hlslc_syntax::{FileSystem, FileText, MemoryFiles, Parsed, Parser, Source};

pub(crate) use self::builds::Build;
pub(crate) use self::names::{Identity, Kind, Occurrence, Target};
pub(crate) use self::problems::Problem;
use crate::contained;
use crate::protocol::Text;
use crate::workspace::{Files, Unit, real_path};

pub(crate) struct Analysis {
    pub(crate) unit: Arc<Unit>,
    pub(crate) program: Program,
    pub(crate) index: Index,
    pub(crate) journal: Journal,
    /// Those of the front end.
    pub(crate) problems: Vec<Problem>,
    pub(crate) parsed: Parsed,
    /// The program without the sketches of unused templates, if it has any.
    compiled: Option<Program>,
    /// In the order of their positions, with the shader first.
    inclusions: Vec<Inclusion>,
    files: Arc<Files>,
    builds: OnceLock<Vec<Build>>,
    declarations: OnceLock<Option<Module>>,
}

/// One reading of a file.
struct Inclusion {
    start: u32,
    /// `None` for the macros of the flags.
    path: Option<Arc<Path>>,
    text: Arc<Text>,
    included_at: Span,
}

/// Some bytes of a file, as an analysis saw it.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) path: Arc<Path>,
    pub(crate) text: Arc<Text>,
    pub(crate) range: Range<usize>,
}

impl Place {
    pub(crate) fn spelling(&self) -> &str {
        self.text.content.get(self.range.clone()).unwrap_or_default()
    }

    /// Orders places, and tells them apart.
    pub(crate) fn key(&self) -> (Arc<Path>, usize) {
        (self.path.clone(), self.range.start)
    }
}

/// The files, but for one.
struct Edited<'a> {
    files: &'a Files,
    path: &'a Path,
    file: Arc<FileText>,
}

impl FileSystem for Edited<'_> {
    fn open(&self, path: &Path) -> io::Result<Arc<FileText>> {
        if real_path(path) == self.path { Ok(self.file.clone()) } else { self.files.open(path) }
    }

    fn other_spellings(&self, path: &Path) -> Vec<PathBuf> {
        self.files.other_spellings(path)
    }
}

impl Analysis {
    pub(crate) fn of(unit: &Arc<Unit>, files: &Arc<Files>) -> Self {
        Self::reading(unit, files, &**files)
    }

    /// The same shader, if the file at `path` held `text`.
    pub(crate) fn with_edit(&self, path: &Path, text: &str) -> Self {
        let file = Arc::new(FileText::new(text.into()));
        Self::reading(&self.unit, &self.files, &Edited { files: &self.files, path, file })
    }

    fn reading(unit: &Arc<Unit>, files: &Arc<Files>, file_system: &dyn FileSystem) -> Self {
        let (preprocessing, checking) = editor::front_end_options(&unit.options).expect("every unit has a profile");
        let check = |file: &Arc<FileText>, file_system: &dyn FileSystem| {
            let source = Source { name: &unit.root.to_string_lossy(), file };
            let mut parser = Parser::for_editor(source, &preprocessing, file_system);
            (hlslc_sema::check_for_editor(&mut parser, &checking), parser.finish())
        };
        let root = file_system.open(&unit.root).map_err(|error| format!("cannot read the shader: {error}"));
        let (Indexed { program, compiled, index }, mut parsed) =
            root.and_then(|root| contained(|| check(&root, file_system))).unwrap_or_else(|message| {
                let (indexed, mut parsed) = check(&Arc::new(FileText::new(Vec::new())), &MemoryFiles::default());
                parsed.diagnostics.error(Span::NONE, message);
                (indexed, parsed)
            });
        let inclusion = |file: &hlslc_base::SourceFile| Inclusion {
            start: file.start,
            path: (!file.name.starts_with('<')).then(|| real_path(Path::new(&*file.name)).into()),
            text: Arc::new(Text::new(file.text.clone())),
            included_at: file.included_at,
        };
        let mut analysis = Self {
            unit: unit.clone(),
            program,
            index,
            journal: *parsed.facts.journal.take().unwrap_or_default(),
            problems: Vec::new(),
            compiled,
            inclusions: parsed.sources.files().map(inclusion).collect(),
            parsed,
            files: files.clone(),
            builds: OnceLock::new(),
            declarations: OnceLock::new(),
        };
        let found = analysis.parsed.diagnostics.as_slice();
        analysis.problems = analysis.problems_of(&found[..analysis.journal.reported_at_stop.unwrap_or(found.len())]);
        analysis
    }

    pub(crate) fn name(&self, symbol: Symbol) -> &str {
        self.parsed.names.text(symbol)
    }

    fn compiled(&self) -> &Program {
        self.compiled.as_ref().unwrap_or(&self.program)
    }

    pub(crate) fn errors(&self) -> usize {
        self.problems.iter().filter(|problem| problem.is_error).count()
    }

    pub(crate) fn errors_in(&self, path: &Path) -> usize {
        self.places_of_errors(path).count()
    }

    fn places_of_errors(&self, path: &Path) -> impl Iterator<Item = &Place> {
        let errors = self.problems.iter().filter(|problem| problem.is_error);
        errors.filter_map(|problem| problem.place.as_ref()).filter(move |place| *place.path == *path)
    }

    /// Whether all the errors that `other` finds in `path` are in lines that `#if` leaves out here. An `#error` is
    /// there to be left out.
    pub(crate) fn only_hides_errors_of(&self, other: &Self, path: &Path) -> bool {
        let inactive = self.inactive_lines(path);
        let is_hidden = |place: &Place| {
            let line = place.text.line_of(place.range.start);
            inactive.iter().any(|lines| lines.contains(&line)) && !place.text.line(line).trim_start().starts_with('#')
        };
        !other.has_stopped() && other.errors_in(path) > 0 && other.places_of_errors(path).all(is_hidden)
    }

    /// Whether a compile would not have read to the end.
    pub(crate) fn has_stopped(&self) -> bool {
        self.journal.reported_at_stop.is_some()
    }

    pub(crate) fn missing_includes(&self) -> impl Iterator<Item = &str> {
        self.journal.includes.iter().filter(|include| include.file.is_none()).map(|include| &*include.written)
    }

    /// The real path of each file that was read. Some may come twice.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Arc<Path>> {
        self.inclusions.iter().filter_map(|inclusion| inclusion.path.as_ref())
    }

    pub(crate) fn reads(&self, path: &Path) -> bool {
        self.paths().any(|own| **own == *path)
    }

    pub(crate) fn is_root(&self, path: &Path) -> bool {
        self.paths().next().is_none_or(|root| **root == *path)
    }

    /// The text of the file, and the positions of its first reading.
    pub(crate) fn file(&self, path: &Path) -> Option<(&Arc<Text>, Range<u32>)> {
        self.readings(path).next()
    }

    fn readings(&self, path: &Path) -> impl Iterator<Item = (&Arc<Text>, Range<u32>)> {
        let own = self.inclusions.iter().filter(move |inclusion| inclusion.path.as_deref() == Some(path));
        own.map(|each| (&each.text, each.start..each.start + each.text.content.len() as u32 + 1))
    }

    fn inclusion_at(&self, position: u32) -> Option<&Inclusion> {
        self.inclusions[..self.inclusions.partition_point(|each| each.start <= position)].last()
    }

    /// The text of `span`, which lies in a file or in the macros of the flags.
    pub(crate) fn source_text(&self, span: Span) -> Option<&str> {
        let inclusion = self.inclusion_at(span.start)?;
        let end = span.end.checked_sub(inclusion.start)? as usize;
        inclusion.text.content.get((span.start - inclusion.start) as usize..end)
    }

    /// Where the user wrote `span`, or the outermost macro call that gave it.
    pub(crate) fn written(&self, span: Span) -> Option<Place> {
        let span = self.parsed.sources.written_span(span);
        let Inclusion { start, path, text, .. } = self.inclusion_at(span.start)?;
        let offset = |position: u32| text.content.floor_char_boundary((position - start) as usize);
        Some(Place { path: path.clone()?, text: text.clone(), range: offset(span.start)..offset(span.end) })
    }

    /// Where the token at `span` has its letters, which may be in a macro's definition.
    fn spelled_span(&self, span: Span) -> Span {
        let Some(expansion) = self.parsed.sources.expansion_at(span.start) else { return span };
        let start = if expansion.body.is_none() { 0 } else { expansion.spelling(span.start) };
        Span::new(start, start.saturating_add(span.end.saturating_sub(span.start)).min(expansion.body.end).max(start))
    }

    pub(crate) fn spelled(&self, span: Span) -> Option<Place> {
        self.written(self.spelled_span(span))
    }

    /// The whole of the innermost declaration, outside functions, that has `span` in it.
    pub(crate) fn extent_around(&self, span: Span) -> Option<Place> {
        let name = self.parsed.sources.written_span(span);
        let extents = self.index.extents.iter().map(|&extent| self.parsed.sources.written_span(extent));
        let around = extents.filter(|extent| extent.start <= name.start && name.end <= extent.end);
        self.written(around.min_by_key(|extent| extent.end - extent.start)?)
    }

    /// The `#include` whose file name has `offset` in it, and the file that it found.
    pub(crate) fn include_at(&self, path: &Path, offset: usize) -> Option<(Place, PathBuf)> {
        self.journal.includes.iter().find_map(|include| {
            let place = self
                .written(include.span)
                .filter(|place| *place.path == *path && (place.range.start..=place.range.end).contains(&offset))?;
            Some((place, real_path(Path::new(&**include.file.as_ref()?))))
        })
    }

    /// What follows the name in each `#define` of `path`.
    pub(crate) fn macro_bodies(&self, path: &Path) -> Vec<Range<usize>> {
        let bodies =
            self.journal.macros.iter().filter_map(|each| self.written(Span::new(each.name.span.end, each.end)));
        bodies.filter(|body| *body.path == *path).map(|body| body.range).collect()
    }

    /// The lines of `path` that `#if` leaves out.
    pub(crate) fn inactive_lines(&self, path: &Path) -> Vec<Range<usize>> {
        let Some((text, positions)) = self.file(path) else { return Vec::new() };
        let line = |position: u32| text.line_of((position - positions.start) as usize);
        let own = self
            .journal
            .inactive_groups
            .iter()
            .filter(|group| positions.contains(&group.start) && positions.contains(&group.end));
        own.map(|group| line(group.start) + 1..line(group.end)).filter(|lines| !lines.is_empty()).collect()
    }
}
