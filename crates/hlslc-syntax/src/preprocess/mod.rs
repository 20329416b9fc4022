//! C's preprocessor, from files to tokens.
//!
//! Tokens come from a stack of files, or from `pending`, where expanded macros wait to be read again.

mod condition;
mod define;
mod directive;
mod expand;
mod include;
pub mod journal;
mod pragma;
mod predefined;
mod text;

use std::path::PathBuf;
use std::sync::Arc;

use hlslc_base::{Diagnostics, Interner, SourceMap, Span, Symbol, Target};
pub use pragma::{WarningLevel, WarningPragmas};
pub use text::{PreprocessedText, preprocess};

use self::define::Macros;
use self::directive::Conditional;
use self::include::{Headers, OpenFile};
use crate::token::{Flags, Kind, Token};
use crate::{Dialect, FileSystem, FileText, literal, names};

/// The file that a compile starts from.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// Its path, which is also where the search for its includes starts.
    pub name: &'a str,
    pub file: &'a Arc<FileText>,
}

#[derive(Clone, Copy, Debug)]
pub struct PreprocessOptions<'a> {
    pub target: Target,
    pub dialect: Dialect,
    /// Names, which may have parameters, and their bodies.
    pub defines: &'a [(String, String)],
    pub include_dirs: &'a [PathBuf],
    /// The major and minor version, when the target is SPIR-V.
    pub spirv_version: (u8, u8),
    /// The macro to expand into [`SourceFacts::root_signature`].
    pub root_signature_macro: Option<&'a str>,
}

/// What preprocessing found out, beside the tokens.
#[derive(Clone, Debug, Default)]
pub struct SourceFacts {
    /// Each file that was included, once, in order.
    pub included_files: Vec<PathBuf>,
    pub warning_pragmas: WarningPragmas,
    /// What [`PreprocessOptions::root_signature_macro`] expands to, unquoted, and its place. `None` if it is not defined.
    pub root_signature: Option<(String, Span)>,
    /// The constant register and the numbers of each `#pragma def` that is meant for this profile.
    pub definitions: Vec<(u32, [f32; 4])>,
    /// Only for an editor.
    pub journal: Option<Box<journal::Journal>>,
}

pub(crate) struct Preprocessed {
    /// The last is [`Kind::End`]. After a fatal error it is the only one.
    pub(crate) tokens: Vec<Token>,
    pub(crate) names: Interner,
    pub(crate) sources: SourceMap,
    pub(crate) diagnostics: Diagnostics,
    pub(crate) facts: SourceFacts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Consumer {
    Parser,
    /// The parser, with a journal. The tokens before a fatal error are kept.
    Editor,
    Text,
}

/// More errors than this mean that the input is not a shader.
pub(crate) const MAX_ERRORS: usize = 1000;

/// Room for an engine's headers. In a batch it costs nothing, as one compile after another uses the same memory.
const BATCH_TOKENS: usize = 1 << 17;

struct Preprocessor<'a> {
    options: &'a PreprocessOptions<'a>,
    file_system: &'a dyn FileSystem,
    consumer: Consumer,
    names: Interner,
    sources: SourceMap,
    diagnostics: Diagnostics,
    facts: SourceFacts,
    file: OpenFile,
    includers: Vec<OpenFile>,
    headers: Headers,
    conditionals: Vec<Conditional>,
    macros: Macros,
    /// Tokens to read before the file's next, last first.
    pending: Vec<Token>,
    /// A stack of the token lists being worked on: arguments, their expansions and directives.
    scratch: Vec<Token>,
    /// How many arguments are being expanded, one inside the other.
    argument_depth: u32,
    /// How many more tokens macros may handle.
    budget: usize,
    counter: u32,
    pack_matrix: Flags,
    output: Vec<Token>,
    halted: bool,
}

pub(crate) fn run(
    source: Source<'_>,
    options: &PreprocessOptions<'_>,
    file_system: &dyn FileSystem,
    consumer: Consumer,
) -> Preprocessed {
    let mut preprocessor = Preprocessor {
        options,
        file_system,
        consumer,
        names: names::interner(400),
        sources: SourceMap::default(),
        diagnostics: Diagnostics::default(),
        facts: SourceFacts { journal: (consumer == Consumer::Editor).then(Box::default), ..SourceFacts::default() },
        file: OpenFile::empty(),
        includers: Vec::new(),
        headers: Headers::default(),
        conditionals: Vec::new(),
        macros: Macros::default(),
        pending: Vec::new(),
        scratch: Vec::new(),
        argument_depth: 0,
        budget: expand::TOKEN_BUDGET,
        counter: 0,
        pack_matrix: Flags::empty(),
        output: Vec::with_capacity(source.file.text.len() / 4 + if source.file.is_shared() { BATCH_TOKENS } else { 0 }),
        halted: false,
    };
    preprocessor.open_main_file(source);
    preprocessor.predefine();
    preprocessor.read_all();
    preprocessor.facts.root_signature = options.root_signature_macro.and_then(|name| preprocessor.macro_string(name));
    let Preprocessor { output, names, sources, diagnostics, facts, .. } = preprocessor;
    Preprocessed { tokens: output, names, sources, diagnostics, facts }
}

impl Preprocessor<'_> {
    fn read_all(&mut self) {
        loop {
            if self.file.lexer.is_replaying() && self.pending.is_empty() {
                self.copy_plain_tokens();
            }
            let mut token = self.next_expanded();
            token.flags |= self.pack_matrix;
            match token.kind {
                Kind::End => {
                    if self.halted && self.consumer != Consumer::Editor {
                        self.output.clear();
                    }
                    return self.output.push(token);
                }
                Kind::ShiftRight | Kind::GreaterEqual | Kind::ShiftRightEqual if self.consumer != Consumer::Text => {
                    self.output_in_pieces(token);
                }
                _ => self.output.push(token),
            }
        }
    }

    /// Most of a header's tokens go to the output as they are.
    #[inline(never)]
    fn copy_plain_tokens(&mut self) {
        let (macros, flags, start) = (&self.macros, self.pack_matrix, self.output.len());
        self.file.lexer.copy_while(&mut self.names, &mut self.output, |token| {
            let is_special =
                matches!(token.kind, Kind::Hash | Kind::ShiftRight | Kind::GreaterEqual | Kind::ShiftRightEqual);
            (!is_special && macros.get(token.symbol).is_none()).then_some(Token { flags: token.flags | flags, ..token })
        });
        self.file.items += (self.output.len() - start) as u32;
    }

    fn output_in_pieces(&mut self, token: Token) {
        let spelling = token.kind.spelling();
        for (index, piece) in spelling.bytes().enumerate() {
            let kind = if piece == b'>' { Kind::Greater } else { Kind::Equal };
            let flags = if index + 1 < spelling.len() { token.flags | Flags::JOINED } else { token.flags };
            self.output.push(Token { kind, flags, ..token });
        }
    }

    /// The next token, with directives obeyed but macros left alone.
    #[inline(always)]
    fn next_raw(&mut self) -> Token {
        loop {
            match self.pending.pop() {
                Some(token) if token.kind == Kind::EndOfMacro => self.macros.set_active(token.symbol, false),
                Some(token) => return token,
                None => {
                    let token = self.file.lexer.next(&mut self.names);
                    match token.kind {
                        Kind::Hash if token.flags.contains(Flags::LINE_START) => self.directive(),
                        Kind::End if self.close_file() => {}
                        _ => {
                            self.file.items += 1;
                            return token;
                        }
                    }
                }
            }
        }
    }

    fn macro_string(&mut self, name: &str) -> Option<(String, Span)> {
        let symbol: Symbol = self.names.get(name)?;
        let span = self.macros.get(symbol)?.name_span;
        let mut text = String::new();
        for token in self.expand_all(&[Token::new(Kind::Identifier, symbol, span)]) {
            let spelling = token.spelling(&self.names);
            if token.kind == Kind::String {
                literal::unescape(spelling, &mut text);
            } else {
                text.push_str(if token.flags.intersects(Flags::SPACING) { " " } else { "" });
                text.push_str(spelling);
            }
        }
        Some((text, span))
    }

    #[cold]
    fn error(&mut self, span: Span, message: impl Into<String>) {
        if self.diagnostics.error_count() >= MAX_ERRORS {
            self.halt(span, "too many errors; stopping here");
        } else if !self.halted {
            self.diagnostics.error(span, message);
        }
    }

    /// Reports an error that nothing sensible can follow, and ends the input.
    #[cold]
    fn halt(&mut self, span: Span, message: impl Into<String>) {
        if !std::mem::replace(&mut self.halted, true) {
            self.diagnostics.error(span, message);
        }
        self.record(Self::record_stop);
        self.file = OpenFile::empty();
        self.includers.clear();
        self.conditionals.clear();
        self.pending.clear();
    }
}
