//! A document's diagnostics, and the fixes that they suggest.

use std::ops::Range;

use hlslc_base::HashSet;
use serde_json::{Value, json};

use super::View;
use crate::analysis::{Build, Place, Problem};

const ERROR: u8 = 1;
const WARNING: u8 = 2;
const HINT: u8 = 4;
const UNNECESSARY: u8 = 1;

/// Each problem that the document shows, once, with where.
fn shown<'a>(view: &View<'a>, builds: &'a [Build]) -> Vec<(Range<usize>, &'a Problem)> {
    let is_here = |place: &&Place| place.path == *view.path;
    let locate = |problem: &'a Problem| {
        let range = match &problem.place {
            None if view.analysis.is_root(view.path) => view.text.line_range(0),
            place if let Some(place) = place.as_ref().filter(is_here) => place.range.clone(),
            // An included file's errors are shown at the line that includes it.
            _ => problem.inclusions.iter().find(is_here).filter(|_| problem.is_error)?.range.clone(),
        };
        Some((range, problem))
    };
    let (all, mut seen) =
        (view.analysis.problems.iter().chain(builds.iter().flat_map(|build| &build.problems)), HashSet::default());
    all.filter_map(locate).filter(|(range, problem)| seen.insert((range.clone(), &problem.message))).collect()
}

pub(crate) fn diagnostics(view: &View, builds: &[Build]) -> Vec<Value> {
    let inactive = view.analysis.inactive_lines(view.path).into_iter().filter(|_| view.client.fades_code).map(|lines| {
        let range = view.range(&(view.text.line_range(lines.start).start..view.text.line_range(lines.end - 1).end));
        json!({ "range": range, "severity": HINT, "tags": [UNNECESSARY], "source": "hlslc", "message": "inactive with these flags" })
    });
    shown(view, builds).iter().map(|(range, problem)| diagnostic(view, range, problem)).chain(inactive).collect()
}

fn diagnostic(view: &View, range: &Range<usize>, problem: &Problem) -> Value {
    let (mut message, mut related) = (problem.message.clone(), Vec::new());
    if let Some(place) = problem.place.as_ref().filter(|place| place.path != *view.path) {
        let file = place.path.file_name().unwrap_or_default().display();
        message = format!("in {file}:{}: {message}", place.text.line_of(place.range.start) + 1);
        related.push(json!({ "location": view.location(place), "message": problem.message }));
    }
    for note in &problem.notes {
        match note.place.as_ref().filter(|_| note.replacement.is_none()) {
            Some(place) => related.push(json!({ "location": view.location(place), "message": note.message })),
            None => message += &format!("\n{}", note.message),
        }
    }
    let severity = if problem.is_error { ERROR } else { WARNING };
    let mut diagnostic = json!({ "range": view.range(range), "severity": severity, "source": "hlslc", "message": message, "relatedInformation": related });
    problem.warning_name.iter().for_each(|&name| diagnostic["code"] = name.into());
    diagnostic
}

pub(crate) fn code_actions(view: &View, wanted: Range<usize>) -> Value {
    let mut actions = Vec::new();
    let near = |range: &Range<usize>| range.start <= wanted.end && wanted.start <= range.end;
    for (range, problem) in
        shown(view, view.analysis.finished_builds().unwrap_or_default()).iter().filter(|each| near(&each.0))
    {
        for (place, replacement) in
            problem.notes.iter().filter_map(|note| note.place.as_ref().zip(note.replacement.as_ref()))
        {
            let edit = json!({ "range": place.text.range(&place.range, view.client.encoding), "newText": replacement });
            let title = match (place.spelling(), replacement.as_str()) {
                ("", new) => format!("Insert '{new}'"),
                (old, "") => format!("Remove '{old}'"),
                (old, new) => format!("Change '{old}' to '{new}'"),
            };
            actions.push(json!({
                "title": title,
                "kind": "quickfix",
                "isPreferred": true,
                "diagnostics": [diagnostic(view, range, problem)],
                "edit": { "changes": { (view.uri_of)(&place.path): [edit] } },
            }));
        }
    }
    actions.into()
}
