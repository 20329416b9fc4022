//! The signatures of the call that the cursor is in.

use hlslc_base::HashSet;
use hlslc_sema::editor::{Meaning, Referent, Role};
use hlslc_syntax::Lexeme;
use serde_json::{Value, json};

use super::description::{Description, describe};
use super::{View, markdown};
use crate::analysis::{Analysis, Occurrence, Target};
use crate::protocol::Text;

/// Brackets are counted, since the parser's tree has nothing for a call whose end is not typed yet.
pub(crate) fn signature_help(view: &View, offset: usize) -> Option<Value> {
    let (text, mut before) = (view.text, view.text.lexemes_before(offset));
    let (mut depth, mut commas) = (0u32, 0);
    while let Some((last, rest)) = before.split_last() {
        before = rest;
        match (text.spelling(last), depth) {
            (";", _) => break,
            (")" | "]" | "}", _) => depth += 1,
            ("(" | "[" | "{", 1..) => depth -= 1,
            (",", 0) => commas += 1,
            ("(", 0) if let Some(help) = help_for(view, before, commas) => return Some(help),
            ("(" | "[" | "{", 0) => commas = 0,
            _ => {}
        }
    }
    None
}

/// The name at the end of `before`, or in front of the template arguments there.
fn callee<'a>(text: &Text, before: &'a [Lexeme]) -> Option<&'a Lexeme> {
    let mut angles = 0;
    let mut earlier = before.iter().rev().take_while(|each| text.spelling(each) != ";");
    let name = earlier.find(|each| {
        let (outer, spelling) = (angles, text.spelling(each));
        angles += spelling.matches('>').count() as isize - spelling.matches('<').count() as isize;
        outer <= 0 && angles <= 0
    });
    name.filter(|name| name.is_word)
}

fn help_for(view: &View, before: &[Lexeme], argument: usize) -> Option<Value> {
    let analysis = view.analysis;
    let (_, occurrence) = analysis.occurrence_or_namesake_at(view.path, callee(view.text, before)?.range.start)?;
    let name = analysis.name(occurrence.name.symbol);
    let described = overloads(analysis, &occurrence)
        .into_iter()
        .flat_map(|target| describe(analysis, name, target).into_iter().map(move |description| (target, description)));
    let described: Vec<(Target, Description)> = described.collect();
    let fits = |description: &Description| argument < description.parameters(name).len().max(1);
    let active = (described.iter().position(|(target, each)| *target == occurrence.target && fits(each)))
        .or_else(|| described.iter().position(|(_, each)| fits(each)));
    let signature = |(_, description): &(Target, Description)| {
        let label = description.declaration.as_str();
        // These offsets count UTF-16 whatever the encoding of positions.
        let width = |end: usize| label[..end].encode_utf16().count();
        let parameters = description
            .parameters(name)
            .into_iter()
            .map(|range| json!({ "label": [width(range.start), width(range.end)] }));
        let mut signature = json!({ "label": label, "parameters": parameters.collect::<Value>() });
        description.documentation.iter().for_each(|text| signature["documentation"] = markdown(text));
        signature
    };
    let signatures: Value = described.iter().map(signature).collect();
    (!described.is_empty() && occurrence.role == Role::Use).then(
        || json!({ "signatures": signatures, "activeSignature": active.unwrap_or(0), "activeParameter": argument }),
    )
}

/// All that the call could mean, with what it does mean first.
fn overloads(analysis: &Analysis, callee: &Occurrence) -> Vec<Target> {
    let home = |target: Target| match target {
        Target::Code(Referent::Function(id)) => Some((analysis.program[id].owner, analysis.program[id].namespace)),
        _ => None,
    };
    let is_template = |target| matches!(target, Target::Code(Referent::Declared(_, Meaning::FunctionTemplate)));
    match callee.target {
        Target::Macro(span)
            if analysis.macro_definition(callee.name.symbol, span).is_some_and(|each| each.has_parameters) =>
        {
            vec![callee.target]
        }
        Target::Code(Referent::Intrinsic(_) | Referent::Method(..)) => vec![callee.target],
        own if home(own).is_some() || is_template(own) => {
            let namesakes =
                analysis.occurrences().filter(|each| each.role != Role::Use && each.name.symbol == callee.name.symbol);
            let own_home = home(own).unwrap_or((None, None));
            let is_beside =
                |&other: &Target| home(other) == Some(own_home) || is_template(other) && own_home.0.is_none();
            let mut seen = HashSet::default();
            let all = [own].into_iter().chain(namesakes.map(|each| each.target).filter(is_beside));
            all.filter(|&each| seen.insert(analysis.origin(each))).collect()
        }
        _ => Vec::new(),
    }
}
