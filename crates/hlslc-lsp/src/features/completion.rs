//! What could be typed at the cursor.
//!
//! The shader is checked again with a special name in place of the word there. Where the checker looks that name up, it
//! lists what it would have found, so scopes, macros and templates need no thought here.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use hlslc::editor;
use hlslc_base::{Format, HashSet};
use hlslc_sema::editor::CURSOR;
use serde_json::{Value, json};

use super::description::describe;
use super::{View, markdown};
use crate::analysis::{Analysis, Kind, Target};
use crate::glossary::Section;
use crate::workspace::is_source;

pub(crate) const TRIGGERS: [&str; 7] = [".", ":", "[", "#", "\"", "<", "/"];

const DIRECTIVES: [&str; 13] = [
    "define", "elif", "else", "endif", "error", "if", "ifdef", "ifndef", "include", "line", "pragma", "undef",
    "warning",
];
/// These are keywords only in their own places.
const CONTEXTUAL_KEYWORDS: [&str; 9] =
    ["precise", "sample", "globallycoherent", "indices", "vertices", "primitives", "payload", "static_assert", "this"];

// The protocol's kinds of item.
const KEYWORD: u8 = 14;
const FILE: u8 = 17;
const FOLDER: u8 = 19;
const PROPERTY: u8 = 10;

fn item_kind(kind: Kind) -> u8 {
    match kind {
        Kind::Method => 2,
        Kind::Function => 3,
        Kind::Field => 5,
        Kind::Parameter | Kind::Local | Kind::Global => 6,
        Kind::Type => 7,
        Kind::Namespace => 9,
        Kind::Annotation => PROPERTY,
        Kind::Enum => 13,
        Kind::Enumerator => 20,
        Kind::Constant | Kind::Macro => 21,
        Kind::Struct | Kind::Buffer => 22,
        Kind::TypeParameter => 25,
    }
}

/// If `is_triggered`, one of [`TRIGGERS`] was just typed, and the user has not asked for every name.
pub(crate) fn completion(view: &View, offset: usize, is_triggered: bool) -> Value {
    let mut items = items(view, offset, is_triggered);
    let mut seen = HashSet::default();
    items.retain(|item| seen.insert(item["label"].as_str().map(String::from)));
    for (index, item) in items.iter_mut().enumerate() {
        item["sortText"] = format!("{index:05}").into();
    }
    items.into()
}

fn items(view: &View, offset: usize, is_triggered: bool) -> Vec<Value> {
    let text = view.text;
    let line = &text.content[text.line_range(text.line_of(offset)).start.min(offset)..offset];
    let directive = line.trim_start().strip_prefix('#').map(str::trim_start);
    if let Some(written) =
        directive.and_then(|rest| rest.strip_prefix("include")?.trim_start().strip_prefix(['"', '<']))
    {
        return include_paths(view, written, offset);
    }
    let word = text.word_at(offset).unwrap_or(offset..offset);
    let before = text.lexemes_before(word.start);
    let gap = text.content.get(before.last().map_or(0, |last| last.range.end)..word.start);
    let follows_number = gap == Some("")
        && before.last().is_some_and(|last| text.spelling(last).starts_with(|first: char| first.is_ascii_digit()));
    if gap.is_none_or(ends_in_comment) || follows_number {
        return Vec::new();
    }
    if directive.is_some_and(|rest| !rest.contains(|letter: char| !letter.is_alphabetic())) {
        return DIRECTIVES.iter().map(|name| keyword(name)).collect();
    }

    let previous: Vec<&str> = before.iter().rev().take(4).map(|each| text.spelling(each)).collect();
    let is_specific = matches!(previous.first(), Some(&("." | "::" | ":" | "[")));
    if is_triggered && !is_specific {
        return Vec::new();
    }
    let probe = view.analysis.with_edit(view.path, &with_cursor(view, word, directive.is_some()));
    let names = || probe.index.candidates.iter().map(|(name, referent)| item(&probe, name, Target::Code(*referent)));
    let targets_vulkan =
        editor::lowering_options(&probe.unit.options).is_some_and(|each| each.target.format == Format::Spirv);
    match (probe.index.has_met_cursor, &previous[..]) {
        (true, ["." | "::", ..]) => names().collect(),
        (false, ["::", "vk", "[" | ",", ..]) => entries(Section::Attributes, |name| name.strip_prefix("vk::")),
        (false, ["." | "::", ..]) => Vec::new(),
        (false, ["[", "[", ..]) if directive.is_none() => {
            entries(Section::Attributes, |name| (targets_vulkan || name.contains("::")).then_some(name))
        }
        (false, ["[", ..]) if directive.is_none() => {
            entries(Section::Attributes, |name| (!name.contains("::")).then_some(name))
        }
        (false, [":", ..]) if directive.is_none() => {
            [entries(Section::Semantics, Some), ["register", "packoffset"].map(keyword).into()].concat()
        }
        _ if is_triggered => Vec::new(),
        _ => {
            let macros = probe.journal.macros.iter().rev().map(|each| (probe.name(each.name.symbol), each.name.span));
            let macros =
                macros.filter(|each| each.0 != CURSOR).map(|(name, span)| item(&probe, name, Target::Macro(span)));
            if directive.is_some_and(|rest| !rest.starts_with("define")) {
                return macros.chain([keyword("defined")]).collect();
            }
            let keywords = hlslc_syntax::names::keywords()
                .iter()
                .chain(&CONTEXTUAL_KEYWORDS)
                .filter(|name| !name.starts_with('_'));
            names().chain(keywords.map(|name| keyword(name))).chain(macros).collect()
        }
    }
}

/// The text with the special name in place of `word`, and mended enough that the parser keeps it.
fn with_cursor(view: &View, word: Range<usize>, is_in_directive: bool) -> String {
    let text = view.text;
    let spellings = || text.lexemes().iter().map(|each| text.spelling(each));
    let previous = text.lexemes_before(word.start).last().map(|last| text.spelling(last));
    let next = text.lexemes().iter().find(|each| each.range.start >= word.end);
    // A macro's call that is left open would swallow the rest of the file.
    let [opened, closed] = ["(", ")"].map(|bracket| spellings().filter(|each| *each == bracket).count());
    let closers = ")".repeat(opened.saturating_sub(closed));
    let marker = if is_in_directive {
        format!(" {CURSOR} ")
    } else if previous.is_none_or(|last| matches!(last, ";" | "{" | "}") || starts_after_directive(view, word.start)) {
        // A lone name is no declaration, and outside functions the parser would drop it.
        format!(" {CURSOR} {CURSOR};")
    } else if next.is_some_and(|next| next.is_word && next.starts_line) {
        // With the next line's first word, it would read as a declaration.
        format!(" {CURSOR} {closers};")
    } else {
        format!(" {CURSOR} {closers}")
    };
    // In an inactive group the name is never read, and the checker must know it to offer the global ones.
    format!("{}\n\n#undef {CURSOR}\n", text.with_replacement(word, &marker).content)
}

/// `gap` is only white space and comments.
fn ends_in_comment(mut gap: &str) -> bool {
    while let Some(start) = gap.find('/') {
        let (body, close) =
            (gap.get(start + 2..).unwrap_or(""), if gap[start..].starts_with("//") { "\n" } else { "*/" });
        let Some((_, rest)) = body.split_once(close) else { return true };
        gap = rest;
    }
    false
}

/// Whether the last thing before `offset` is a directive on an earlier line.
fn starts_after_directive(view: &View, offset: usize) -> bool {
    let first = view.text.lexemes_before(offset).iter().rfind(|each| each.starts_line);
    first.is_some_and(|first| view.text.spelling(first) == "#")
}

fn keyword(name: &str) -> Value {
    json!({ "label": name, "kind": KEYWORD })
}

fn entries(section: Section, label: impl Fn(&'static str) -> Option<&'static str>) -> Vec<Value> {
    let item =
        |(name, entry)| Some(json!({ "label": label(name)?, "kind": PROPERTY, "documentation": markdown(entry) }));
    section.entries().filter_map(item).collect()
}

fn item(analysis: &Analysis, name: &str, target: Target) -> Value {
    let description = describe(analysis, name, target).into_iter().next().unwrap_or_default();
    let mut item = json!({ "label": name, "kind": item_kind(analysis.kind(target)), "detail": description.declaration.lines().next() });
    description.documentation.iter().for_each(|text| item["documentation"] = markdown(text));
    item
}

/// `written` is the path so far, which ends at `offset`.
fn include_paths(view: &View, written: &str, offset: usize) -> Vec<Value> {
    if written.contains(['"', '>']) {
        return Vec::new();
    }
    let (folder, name) = written.rsplit_once(['/', '\\']).unwrap_or(("", written));
    let unit = &view.analysis.unit;
    let beside = [&**view.path, &*unit.root].into_iter().filter_map(Path::parent);
    let searched = beside.chain(editor::include_folders(&unit.options).iter().map(|folder| &**folder));
    let entries = searched
        .flat_map(|searched| searched.join(folder.replace('\\', "/")).read_dir().into_iter().flatten().flatten());
    let paths =
        entries.map(|entry| entry.path()).filter(|path| (path.is_dir() || is_source(path)) && *path != **view.path);
    let found: BTreeSet<_> =
        paths.filter_map(|path| Some((path.is_dir(), path.file_name()?.to_str()?.to_owned()))).collect();
    let range = view.range(&(offset - name.len()..offset));
    let item = |(is_folder, name): (bool, String)| {
        let (label, kind) = if is_folder { (name + "/", FOLDER) } else { (name, FILE) };
        json!({ "label": label, "kind": kind, "textEdit": { "range": range, "newText": label } })
    };
    found.into_iter().filter(|each| !each.1.starts_with('.')).map(item).collect()
}
