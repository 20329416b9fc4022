//! Debug information: the source text and each instruction's place in it, as core instructions or as those of
//! `NonSemantic.Shader.DebugInfo.100`, which adds scopes and variables.

use hlslc_base::{HashMap, SourceMap, Span};
use hlslc_interface::{DebugLevel, TypeId};
use hlslc_ir::Value;
use hlslc_ir::debug::{Anchors, Call, ContextId, ScopeId, VariableId};
use spirv::{Op as Spv, SourceLanguage};

use super::Writer;
use crate::assembler::Id;

/// The bytes of text that fit one instruction, whatever else it holds.
const LONGEST_TEXT: usize = 4 * 0xfff0;

/// What a debugger needs to show the source, and to compile it again.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    pub sources: &'a SourceMap,
    pub arguments: &'a [String],
}

/// What has been declared, by what it stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Item<'a> {
    Text(&'a str),
    Source(&'a str),
    Unit,
    EmptyExpression,
    Type(TypeId),
    Scope(ScopeId),
    Call(Call),
    Variable(VariableId),
}

type Place = (Span, ContextId);

pub(super) struct Debug<'a> {
    pub(super) origin: Origin<'a>,
    pub(super) items: HashMap<Item<'a>, Id>,
    pub(super) anchors: Anchors,
    /// What the code of the current block has last been marked with.
    pub(super) place: Option<Place>,
    /// Where the last mark begins and ends in the code, and what held before it.
    last_mark: Option<(usize, usize, Option<Place>)>,
}

impl<'a> Debug<'a> {
    pub(super) fn new(origin: Origin<'a>) -> Self {
        Self { origin, items: HashMap::default(), anchors: Anchors::default(), place: None, last_mark: None }
    }

    /// A mark holds only to the end of its block.
    pub(super) fn begin_block(&mut self) {
        (self.place, self.last_mark) = (None, None);
    }
}

impl<'a> Writer<'a> {
    /// The code of `value` comes next.
    #[cold]
    pub(super) fn mark(&mut self, value: Value) {
        let Some(debug) = &mut self.debug else { return };
        // An instruction that is written later, or never, needs no mark.
        if let Some((start, _, before)) = debug.last_mark.take().filter(|mark| mark.1 == self.body.code.words.len()) {
            self.body.code.words.truncate(start);
            debug.place = before;
        }
        let (instruction, sources) = (&self.function[value], debug.origin.sources);
        let has_symbols = self.options.debug.contains(DebugLevel::SYMBOLS);
        if has_symbols {
            self.describe_values_before(value);
        }
        let (span, start) = (sources.written_span(instruction.span), self.body.code.words.len());
        let (Some(debug), Some(place)) = (&mut self.debug, sources.locate(span.start)) else { return };
        let before = debug.place.replace((span, instruction.context));
        if before == debug.place {
            return;
        } else if has_symbols {
            self.mark_with_symbols(span, instruction.context, before.map(|before| before.1));
        } else if self.options.debug.contains(DebugLevel::LINES) {
            let file = self.text(place.name);
            self.emit_void(Spv::Line, &[file, place.line, place.column]);
        }
        self.debug.iter_mut().for_each(|debug| debug.last_mark = Some((start, self.body.code.words.len(), before)));
    }

    /// Every module names its language. With debug information, it does so for each file.
    pub(super) fn write_sources(&mut self) {
        let (model, level) = (self.module.target.profile.model, self.options.debug);
        let language = [SourceLanguage::HLSL as u32, u32::from(model.major) * 100 + u32::from(model.minor) * 10];
        let Some(origin) = self.debug.as_ref().map(|debug| debug.origin) else {
            return self.out.sources.push(Spv::Source, &language);
        };
        if level.contains(DebugLevel::SYMBOLS) {
            origin.sources.distinct_files().for_each(|file| _ = self.source(&file.name));
        }
        if level.contains(DebugLevel::SYMBOLS) || !level.contains(DebugLevel::FILES) {
            self.out.sources.push(Spv::Source, &language);
        } else {
            for file in origin.sources.distinct_files() {
                let first = [language[0], language[1], self.text(&file.name)];
                match level.contains(DebugLevel::TEXT).then(|| pieces(&file.text)).as_deref() {
                    Some([text, rest @ ..]) => {
                        self.out.sources.push_text(Spv::Source, &first, text, &[]);
                        rest.iter().for_each(|text| self.out.sources.push_text(Spv::SourceContinued, &[], text, &[]));
                    }
                    _ => self.out.sources.push(Spv::Source, &first),
                }
            }
        }
        if level.contains(DebugLevel::TOOL) && self.version >= 1 {
            for text in [PRODUCER, &command_line(origin)] {
                self.out.names.push_text(Spv::ModuleProcessed, &[], text, &[]);
            }
        }
    }

    pub(super) fn text(&mut self, text: &'a str) -> Id {
        self.item(Item::Text(text), |writer| writer.out.string(text))
    }

    pub(super) fn item(&mut self, item: Item<'a>, declare: impl FnOnce(&mut Self) -> Id) -> Id {
        self.debug.as_ref().and_then(|debug| debug.items.get(&item).copied()).unwrap_or_else(|| {
            let id = declare(self);
            self.debug.iter_mut().for_each(|debug| _ = debug.items.insert(item, id));
            id
        })
    }
}

pub(super) const PRODUCER: &str = concat!("hlslc ", env!("CARGO_PKG_VERSION"));

pub(super) fn command_line(origin: Origin<'_>) -> String {
    pieces(&origin.arguments.join(" ")).into_iter().next().unwrap_or_default()
}

/// `text` in pieces that each fit an instruction. A zero would end a piece early, and becomes a space.
pub(super) fn pieces(mut text: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.floor_char_boundary(LONGEST_TEXT));
        pieces.push(piece.replace('\0', " "));
        text = rest;
    }
    pieces
}
