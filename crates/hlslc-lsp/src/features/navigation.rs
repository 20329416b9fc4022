//! Definitions, references and renaming.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use hlslc_base::HashSet;
use hlslc_sema::editor::Role;
use serde_json::{Value, json};

use super::View;
use crate::analysis::{Analysis, Identity, Kind, Occurrence, Place};
use crate::protocol::{Answer, Failure};

pub(crate) fn definition(view: &View, offset: usize, wants_body: bool) -> Option<Value> {
    let analysis = view.analysis;
    let Some((_, occurrence)) = analysis.occurrence_or_namesake_at(view.path, offset) else {
        let (_, file) = analysis.include_at(view.path, offset)?;
        return Some(json!({ "uri": (view.uri_of)(&file), "range": view.range(&(0..0)) }));
    };
    let span = if wants_body { analysis.definition(&occurrence) } else { analysis.origin(occurrence.target) }?;
    Some(view.location(&analysis.place_of(hlslc_syntax::ast::Name { span, ..occurrence.name })?))
}

pub(crate) fn highlights(view: &View, offset: usize) -> Option<Value> {
    let (analysis, (_, occurrence)) = (view.analysis, view.analysis.occurrence_at(view.path, offset)?);
    let identity = analysis.identity(&occurrence);
    let is_same =
        |other: &Occurrence| other.name.symbol == occurrence.name.symbol && analysis.identity(other) == identity;
    let all = analysis.occurrences_in(view.path).into_iter().filter(|(_, other)| is_same(other));
    Some(all.map(|(range, _)| json!({ "range": view.range(&range) })).collect())
}

type PlaceKey = (Arc<Path>, usize);

/// The places of one name, gathered from any number of analyses.
pub(crate) struct Search {
    pub(crate) identity: Identity,
    pub(crate) is_local: bool,
    kind: Kind,
    /// The function that a local is in.
    extent: Option<Place>,
    found: BTreeMap<PlaceKey, (Place, Role)>,
    /// Words of the same spelling where the compiler has not looked, as in an inactive group or an unused macro.
    unread: BTreeMap<PlaceKey, Place>,
    /// Those that some analysis knows to mean something else.
    others: HashSet<PlaceKey>,
    /// It is also made by pasting, or by the flags.
    is_unwritten: bool,
}

impl Search {
    pub(crate) fn at(view: &View, offset: usize) -> Option<Self> {
        let (analysis, (_, occurrence)) = (view.analysis, view.analysis.occurrence_at(view.path, offset)?);
        let is_local = analysis.is_local(occurrence.target);
        let origin = analysis.origin(occurrence.target);
        let mut search = Self {
            identity: analysis.identity(&occurrence),
            is_local,
            kind: analysis.kind(occurrence.target),
            extent: origin.filter(|_| is_local).and_then(|origin| analysis.extent_around(origin)),
            found: BTreeMap::new(),
            unread: BTreeMap::new(),
            others: HashSet::default(),
            is_unwritten: origin.is_none(),
        };
        search.add(analysis);
        Some(search)
    }

    pub(crate) fn add(&mut self, analysis: &Analysis) {
        let symbol = analysis.parsed.names.get(&self.identity.name);
        let mut is_known = false;
        for occurrence in analysis.occurrences().filter(|each| Some(each.name.symbol) == symbol) {
            let (is_it, place) = (analysis.identity(&occurrence) == self.identity, analysis.place_of(occurrence.name));
            is_known |= is_it;
            match place {
                Some(place) if !is_it => _ = self.others.insert(place.key()),
                Some(place) => {
                    self.is_unwritten |= place.spelling() != self.identity.name;
                    let known = self.found.entry(place.key()).or_insert((place, occurrence.role));
                    known.1 = known.1.max(occurrence.role);
                }
                // Flags that define a macro which a file defines too are beyond reach, like any of a build.
                None => {}
            }
        }
        if is_known || self.kind == Kind::Macro {
            analysis.paths().for_each(|path| self.add_unread(analysis, path));
        }
    }

    /// Without types, nothing tells whose member a word is, so members get none.
    fn add_unread(&mut self, analysis: &Analysis, path: &Arc<Path>) {
        let Some((text, _)) = analysis.file(path).filter(|file| file.0.content.contains(&self.identity.name)) else {
            return;
        };
        let within: Range<usize> = match &self.extent {
            _ if matches!(self.kind, Kind::Field | Kind::Method | Kind::Annotation) => return,
            Some(extent) if extent.path == *path => extent.range.clone(),
            _ if self.is_local => return,
            _ => 0..usize::MAX,
        };
        let (inactive, macros) = (analysis.inactive_lines(path), analysis.macro_bodies(path));
        let lexemes = text.lexemes();
        for (index, word) in lexemes.iter().enumerate().filter(|(_, each)| text.spelling(each) == self.identity.name) {
            let (start, line) = (word.range.start, text.line_of(word.range.start));
            let is_member = index > 0 && text.spelling(&lexemes[index - 1]) == ".";
            let is_unread =
                inactive.iter().any(|lines| lines.contains(&line)) || macros.iter().any(|body| body.contains(&start));
            let is_wanted = if self.kind == Kind::Macro {
                text.line(line).contains('#') || is_unread
            } else {
                is_unread && !is_member
            };
            if is_wanted && within.contains(&start) && !text.line(line).contains("#include") {
                let place = Place { path: path.clone(), text: text.clone(), range: word.range.clone() };
                self.unread.insert(place.key(), place);
            }
        }
    }

    fn places(&self, with_declarations: bool) -> Vec<&Place> {
        let read = self
            .found
            .iter()
            .filter(|(_, found)| with_declarations || found.1 == Role::Use)
            .map(|(key, found)| (key, &found.0));
        let unread = self.unread.iter().filter(|(key, _)| !self.found.contains_key(key) && !self.others.contains(key));
        read.chain(unread).collect::<BTreeMap<_, _>>().into_values().collect()
    }

    pub(crate) fn references(&self, view: &View, with_declarations: bool) -> Value {
        self.places(with_declarations).into_iter().map(|place| view.location(place)).collect()
    }

    pub(crate) fn check_renamable(&self) -> Result<(), Failure> {
        let name = &self.identity.name;
        let reason = if self.is_unwritten || self.found.values().all(|found| found.1 == Role::Use) {
            format!(
                "'{name}' cannot be renamed: it is built in, comes from the flags, or is pasted together by a macro"
            )
        } else if self.found.keys().any(|key| self.others.contains(key)) {
            format!("'{name}' cannot be renamed: a macro or a template also uses that word for something else")
        } else {
            return Ok(());
        };
        Err(Failure::new(Failure::REFUSED, reason))
    }

    pub(crate) fn rename(&self, view: &View, new_name: &str) -> Answer {
        self.check_renamable()?;
        let mut names = hlslc_syntax::names::interner(1);
        let is_word = matches!(&hlslc_syntax::lexemes(&Arc::new(new_name.into()))[..], [word] if word.is_word && word.range.len() == new_name.len());
        if !is_word || hlslc_syntax::names::is_keyword(names.intern(new_name)) {
            return Err(Failure::new(Failure::REFUSED, format!("'{new_name}' cannot be a name in HLSL")));
        }
        let mut changes = BTreeMap::<String, Vec<Value>>::new();
        for place in self.places(true) {
            let edit = json!({ "range": place.text.range(&place.range, view.client.encoding), "newText": new_name });
            changes.entry((view.uri_of)(&place.path)).or_default().push(edit);
        }
        Ok(json!({ "changes": changes }))
    }
}

pub(crate) fn prepare_rename(view: &View, offset: usize) -> Answer {
    let Some((search, (range, _))) = Search::at(view, offset).zip(view.analysis.occurrence_at(view.path, offset))
    else {
        return Ok(Value::Null);
    };
    search.check_renamable().map(|()| view.range(&range))
}
