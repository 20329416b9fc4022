//! The symbols of a document, and of the workspace.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::Path;

use hlslc_sema::editor::Role;
use serde_json::{Value, json};

use super::View;
use super::description::describe;
use crate::analysis::{Analysis, Kind, Target};
use crate::protocol::Encoding;

/// A declaration outside functions.
struct Symbol<'a> {
    name: &'a str,
    target: Target,
    kind: Kind,
    range: Range<usize>,
    extent: Range<usize>,
    /// The index of the symbol that it is in.
    parent: Option<usize>,
}

/// A symbol without its analysis.
pub(crate) struct Listed {
    pub(crate) name: String,
    container: Option<String>,
    kind: u8,
    range: Value,
}

fn protocol_kind(kind: Kind) -> u8 {
    match kind {
        Kind::Namespace => 3,
        Kind::Type | Kind::TypeParameter => 5,
        Kind::Method => 6,
        Kind::Field => 8,
        Kind::Enum => 10,
        Kind::Function => 12,
        Kind::Global | Kind::Local | Kind::Parameter | Kind::Annotation => 13,
        Kind::Constant | Kind::Macro => 14,
        Kind::Enumerator => 22,
        Kind::Struct | Kind::Buffer => 23,
    }
}

/// In the order of the file.
fn symbols<'a>(analysis: &'a Analysis, path: &Path) -> Vec<Symbol<'a>> {
    let Some((_, positions)) = analysis.file(path) else { return Vec::new() };
    let within = |span| {
        let span = analysis.parsed.sources.written_span(span);
        positions
            .contains(&span.start)
            .then(|| (span.start - positions.start) as usize..(span.end - positions.start) as usize)
    };
    let mut extents: Vec<_> = analysis.index.extents.iter().filter_map(|&extent| within(extent)).collect();
    extents.sort_by_key(|extent| (extent.start, Reverse(extent.end)));
    extents.dedup();
    let declarations = analysis.occurrences().filter(|each| each.role != Role::Use && !analysis.is_local(each.target));
    let mut declarations: Vec<_> = declarations.filter_map(|each| Some((within(each.name.span)?, each))).collect();
    declarations.sort_by_key(|(range, each)| (range.start, each.name.symbol));
    declarations.dedup_by_key(|(range, each)| (range.start, each.name.symbol));

    let (mut symbols, mut open, mut body) = (Vec::<Symbol>::new(), Vec::<usize>::new(), 0..0);
    for (range, occurrence) in declarations {
        let kind = analysis.kind(occurrence.target);
        if body.contains(&range.start) && kind != Kind::Macro {
            continue;
        }
        let has_it = |extent: &Range<usize>| extent.start <= range.start && range.end <= extent.end;
        let earlier = &extents[..extents.partition_point(|extent| extent.start <= range.start)];
        let extent =
            earlier.iter().rfind(|extent| has_it(extent)).filter(|_| !matches!(kind, Kind::Macro | Kind::Enumerator));
        let extent = extent.unwrap_or(&range).clone();
        open.retain(|&index| has_it(&symbols[index].extent));
        let parent = open
            .iter()
            .rfind(|&&index| symbols[index].extent.start <= extent.start && extent.end <= symbols[index].extent.end)
            .copied();
        match kind {
            Kind::Namespace | Kind::Struct | Kind::Enum | Kind::Buffer => open.push(symbols.len()),
            Kind::Function | Kind::Method => body = range.end..extent.end,
            _ => {}
        }
        symbols.push(Symbol {
            name: analysis.name(occurrence.name.symbol),
            target: occurrence.target,
            kind,
            range,
            extent,
            parent,
        });
    }
    symbols
}

pub(crate) fn document_symbols(view: &View) -> Value {
    if !view.client.nests_symbols {
        let uri = (view.uri_of)(view.path);
        return listed(view.analysis, view.path, view.client.encoding)
            .iter()
            .map(|each| each.information(&uri))
            .collect();
    }
    let symbols = symbols(view.analysis, view.path);
    // The last list is of those that have no parent. Children come after their parents, so each is whole in time.
    let mut children = vec![Vec::new(); symbols.len() + 1];
    for (index, symbol) in symbols.iter().enumerate().rev() {
        let detail = describe(view.analysis, symbol.name, symbol.target).pop().unwrap_or_default().declaration;
        let mut node = json!({
            "name": symbol.name,
            "detail": detail.lines().next(),
            "kind": protocol_kind(symbol.kind),
            "range": view.range(&symbol.extent),
            "selectionRange": view.range(&symbol.range),
        });
        node["children"] = children[index].drain(..).rev().collect();
        children[symbol.parent.unwrap_or(symbols.len())].push(node);
    }
    children[symbols.len()].drain(..).rev().collect()
}

pub(crate) fn listed(analysis: &Analysis, path: &Path, encoding: Encoding) -> Vec<Listed> {
    let (symbols, Some((text, _))) = (symbols(analysis, path), analysis.file(path)) else { return Vec::new() };
    let list = |symbol: &Symbol| Listed {
        name: symbol.name.into(),
        container: symbol.parent.map(|parent| symbols[parent].name.into()),
        kind: protocol_kind(symbol.kind),
        range: text.range(&symbol.range, encoding),
    };
    symbols.iter().map(list).collect()
}

impl Listed {
    pub(crate) fn information(&self, uri: &str) -> Value {
        let location = json!({ "uri": uri, "range": self.range });
        json!({ "name": self.name, "kind": self.kind, "containerName": self.container.as_deref().unwrap_or(""), "location": location })
    }

    /// Lower is better. `None` unless the name has the letters of `query`, which is in lower case, in their order.
    pub(crate) fn distance(&self, query: &str) -> Option<(bool, usize)> {
        let name = self.name.to_lowercase();
        let mut letters = name.chars();
        query.chars().all(|wanted| letters.any(|own| own == wanted)).then(|| (!name.contains(query), name.len()))
    }
}
