//! What is shown of the name under the pointer.

use hlslc_base::Span;
use hlslc_sema::editor::{Referent, Role};
use serde_json::{Value, json};

use super::description::{describe, shortened};
use super::{View, markdown};
use crate::analysis::{Analysis, Occurrence, Target};

/// `last_sound` is the latest analysis that had no errors. Registers come from there while the code is half typed.
pub(crate) fn hover(view: &View, offset: usize, last_sound: Option<&Analysis>) -> Option<Value> {
    let analysis = view.analysis;
    let Some((range, occurrence)) = analysis.occurrence_or_namesake_at(view.path, offset) else {
        let (place, file) = analysis.include_at(view.path, offset)?;
        return Some(
            json!({ "contents": markdown(&format!("`{}`", file.display())), "range": view.range(&place.range) }),
        );
    };
    let descriptions = describe(analysis, analysis.name(occurrence.name.symbol), occurrence.target);
    let declarations: Vec<_> = descriptions.iter().map(|each| &*each.declaration).collect();
    let mut sections = vec![code(&declarations.join("\n"))];
    sections.extend(descriptions.iter().filter_map(|each| each.documentation.clone()));
    sections.dedup();
    match occurrence.target {
        Target::Macro(_) => sections.extend(expansion(view, &occurrence, range.end)),
        Target::Code(referent) => {
            sections.extend(analysis.layout(referent));
            sections.extend(placements(analysis, referent, last_sound));
        }
    }
    Some(json!({ "contents": markdown(&sections.join("\n\n")), "range": view.range(&range) }))
}

fn code(text: &str) -> String {
    format!("```hlsl\n{text}\n```")
}

/// `end` is where the macro's name ends.
fn expansion(view: &View, occurrence: &Occurrence, end: usize) -> Option<String> {
    let (analysis, text, name) = (view.analysis, view.text, occurrence.name);
    let Target::Macro(definition) = occurrence.target else { return None };
    let is_written = !name.span.is_none() && analysis.parsed.sources.expansion_at(name.span.start).is_none();
    (occurrence.role == Role::Use && is_written).then_some(())?;
    let mut call = name.span;
    if analysis.macro_definition(name.symbol, definition)?.has_parameters {
        let mut depth = 0;
        let close = text.lexemes()[text.lexemes_before(end).len()..].iter().find(|each| {
            depth += i32::from(text.spelling(each) == "(") - i32::from(text.spelling(each) == ")");
            depth <= 0
        })?;
        call = Span::new(call.start, call.end + (close.range.end - end) as u32);
    }
    let expanded = analysis.journal.expansion(call, &analysis.parsed.sources, &analysis.parsed.names);
    (!expanded.is_empty()).then(|| format!("Expands to\n{}", code(&shortened(&expanded))))
}

fn placements(analysis: &Analysis, referent: Referent, last_sound: Option<&Analysis>) -> Vec<String> {
    let subjects = analysis.subjects(referent);
    let is_stale = analysis.errors() > 0;
    let source = if is_stale { last_sound } else { Some(analysis) };
    let builds = source.filter(|_| !subjects.is_empty()).map_or(&[][..], Analysis::builds);
    let age = if is_stale { ", when it last compiled" } else { "" };
    let section = |build: &crate::analysis::Build| {
        let own = build.placements.iter().filter(|placement| subjects.contains(&placement.0));
        let lines: String = own.map(|placement| format!("\n- {}", placement.1)).collect();
        (!lines.is_empty()).then(|| format!("In {}{age}:{lines}", build.title))
    };
    builds.iter().filter_map(section).collect()
}
