//! Semantic tokens: each name, coloured by what it refers to.

use std::ops::Range;

use hlslc_sema::Storage;
use hlslc_sema::editor::{Referent, Role};
use serde_json::{Value, json};

use super::View;
use crate::analysis::{Analysis, Kind, Occurrence, Target};

const TYPES: [(&str, &[Kind]); 14] = [
    ("comment", &[]),
    ("namespace", &[Kind::Namespace]),
    ("type", &[Kind::Type]),
    ("struct", &[Kind::Struct, Kind::Buffer]),
    ("enum", &[Kind::Enum]),
    ("typeParameter", &[Kind::TypeParameter]),
    ("parameter", &[Kind::Parameter]),
    ("variable", &[Kind::Local, Kind::Global, Kind::Constant]),
    ("property", &[Kind::Field]),
    ("enumMember", &[Kind::Enumerator]),
    ("function", &[Kind::Function]),
    ("method", &[Kind::Method]),
    ("macro", &[Kind::Macro]),
    ("decorator", &[Kind::Annotation]),
];
const COMMENT: usize = 0;
const MODIFIERS: [&str; 3] = ["declaration", "readonly", "defaultLibrary"];

pub(crate) fn legend() -> Value {
    json!({ "tokenTypes": TYPES.map(|row| row.0), "tokenModifiers": MODIFIERS })
}

/// For an editor that cannot fade code, inactive lines are comments.
pub(crate) fn semantic_tokens(view: &View) -> Value {
    let (analysis, text, encoding) = (view.analysis, view.text, view.client.encoding);
    let inactive = analysis.inactive_lines(view.path).into_iter().filter(|_| !view.client.fades_code).flatten();
    let mut tokens: Vec<(Range<usize>, usize, usize)> =
        inactive.map(|line| (text.line_range(line), COMMENT, 0)).collect();
    for (range, occurrence) in analysis.occurrences_in(view.path) {
        let kind = analysis.kind(occurrence.target);
        let ty = TYPES.iter().position(|row| row.1.contains(&kind)).unwrap_or(COMMENT);
        tokens.push((range, ty, modifiers(analysis, &occurrence, kind)));
    }
    tokens.sort_by_key(|token| token.0.start);

    let (mut data, mut last, mut end) = (Vec::new(), (0, 0), 0);
    for (range, ty, modifiers) in tokens {
        let Some(spelling) = text.content.get(range.clone()).filter(|own| !own.is_empty() && range.start >= end) else {
            continue;
        };
        let (line, column) = text.line_and_column(range.start, encoding);
        data.extend([
            line - last.0,
            if line == last.0 { column - last.1 } else { column },
            encoding.width(spelling),
            ty,
            modifiers,
        ]);
        (last, end) = ((line, column), range.end);
    }
    json!({ "data": data })
}

/// A bit for each of [`MODIFIERS`].
fn modifiers(analysis: &Analysis, occurrence: &Occurrence, kind: Kind) -> usize {
    let is_read_only = match occurrence.target {
        Target::Code(Referent::Variable(id)) => {
            analysis.program[id].ty.is_const || matches!(analysis.program[id].storage, Storage::Uniform { .. })
        }
        _ => matches!(kind, Kind::Constant | Kind::Enumerator),
    };
    let is_built_in = analysis.origin(occurrence.target).is_none();
    usize::from(occurrence.role != Role::Use) | usize::from(is_read_only) << 1 | usize::from(is_built_in) << 2
}
