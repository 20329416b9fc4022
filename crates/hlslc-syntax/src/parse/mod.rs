//! A recursive-descent parser that never backs up, and always finishes.
//!
//! What C++ leaves ambiguous is decided by looking ahead at tokens and by the classes of names. After an error, further
//! errors are held back until the end of the statement or declaration.

mod annotation;
mod checkpoint;
mod declaration;
mod effect;
mod expression;
mod path;
mod record;
mod scope;
mod statement;
mod template;
mod types;

use hlslc_base::{Diagnostics, Interner, SourceMap, Span, Symbol};

pub use self::checkpoint::{Checkpoint, Essence};
use self::scope::Scopes;
use crate::ast::{Ast, Item, Lengths, MAX_DEPTH, Name};
use crate::preprocess::{self, Consumer, MAX_ERRORS, PreprocessOptions, Preprocessed, Source, SourceFacts};
use crate::token::{Flags, Kind, Token};
use crate::{Dialect, FileSystem, NameLookup, names};

pub struct Parser {
    parsed: Parsed,
    tokens: Vec<Token>,
    position: usize,
    dialect: Dialect,
    scopes: Scopes,
    /// The opening brace of each namespace that is open. `namespace a::b {` opens two, and only the outer has a brace.
    namespaces: Vec<Option<Span>>,
    /// The nodes of the last item's function bodies.
    bodies: Option<(Lengths, Lengths)>,
}

/// All that is left when parsing is over.
#[derive(Clone)]
pub struct Parsed {
    pub ast: Ast,
    pub names: Interner,
    pub sources: SourceMap,
    pub diagnostics: Diagnostics,
    pub facts: SourceFacts,
}

/// What the checker borrows between items.
pub struct Parts<'a> {
    pub ast: &'a Ast,
    pub names: &'a mut Interner,
    pub sources: &'a SourceMap,
    pub diagnostics: &'a mut Diagnostics,
}

impl Parser {
    /// Preprocesses `source`.
    pub fn new(source: Source<'_>, options: &PreprocessOptions<'_>, files: &dyn FileSystem) -> Self {
        Self::of(preprocess::run(source, options, files, Consumer::Parser), options)
    }

    /// The same, with a [`Journal`](crate::journal::Journal) among the facts.
    pub fn for_editor(source: Source<'_>, options: &PreprocessOptions<'_>, files: &dyn FileSystem) -> Self {
        Self::of(preprocess::run(source, options, files, Consumer::Editor), options)
    }

    fn of(
        Preprocessed { tokens, names, sources, diagnostics, facts }: Preprocessed,
        options: &PreprocessOptions<'_>,
    ) -> Self {
        let parsed = Parsed { ast: Ast::default(), names, sources, diagnostics, facts };
        Self {
            parsed,
            tokens,
            position: 0,
            dialect: options.dialect,
            scopes: Scopes::default(),
            namespaces: Vec::new(),
            bodies: None,
        }
    }

    /// `lookup` must know every item returned so far. Each namespace that is opened is also closed.
    pub fn next_item(&mut self, lookup: &dyn NameLookup) -> Option<Item> {
        let Parsed { ast, names, diagnostics, .. } = &mut self.parsed;
        if let Some((start, end)) = self.bodies.take() {
            ast.reclaim(start, end);
        }
        let mut cursor = Cursor {
            tokens: &self.tokens,
            position: self.position,
            token: self.tokens[self.position],
            dialect: self.dialect,
            ast,
            names,
            diagnostics,
            lookup,
            scopes: &mut self.scopes,
            deferred: Vec::new(),
            bodies: None,
            has_templates: false,
            depth: 0,
            deepest: 0,
            in_template_arguments: false,
            in_state: false,
            recovering: false,
            halted: false,
        };
        let item = cursor.item(&mut self.namespaces);
        if cursor.halted {
            self.namespaces.fill(None);
        }
        (self.position, self.bodies) = (cursor.position, cursor.bodies.filter(|_| !cursor.has_templates));
        self.scopes.clear();
        item
    }

    pub fn parts(&mut self) -> Parts<'_> {
        let Parsed { ast, names, sources, diagnostics, .. } = &mut self.parsed;
        Parts { ast, names, sources, diagnostics }
    }

    /// The last token of the last item.
    pub fn last_span(&self) -> Span {
        self.tokens[self.position.saturating_sub(1)].span
    }

    pub fn finish(mut self) -> Parsed {
        if let Some(journal) = &mut self.parsed.facts.journal {
            journal.tokens = self.tokens;
        }
        self.parsed
    }
}

/// The parser at work on one item.
struct Cursor<'a> {
    tokens: &'a [Token],
    position: usize,
    /// The one at `position`.
    token: Token,
    dialect: Dialect,
    ast: &'a mut Ast,
    names: &'a mut Interner,
    diagnostics: &'a mut Diagnostics,
    lookup: &'a dyn NameLookup,
    scopes: &'a mut Scopes,
    /// The method bodies of the innermost struct.
    deferred: Vec<record::DeferredBody>,
    /// The nodes of the function bodies that were parsed last.
    bodies: Option<(Lengths, Lengths)>,
    has_templates: bool,
    depth: u32,
    /// The greatest depth in the current operand, to which each postfix operator adds one.
    deepest: u32,
    /// `>` closes a list instead of comparing.
    in_template_arguments: bool,
    /// Within an effect's block of states.
    in_state: bool,
    recovering: bool,
    halted: bool,
}

impl Cursor<'_> {
    fn item(&mut self, namespaces: &mut Vec<Option<Span>>) -> Option<Item> {
        if self.at(Kind::End) {
            if let Some(brace) = namespaces.pop()? {
                self.unclosed(Kind::CloseBrace, brace);
            }
            return Some(Item::CloseNamespace);
        }
        if self.at(Kind::CloseBrace) && !namespaces.is_empty() {
            if namespaces.pop().flatten().is_some() {
                self.bump();
            }
            return Some(Item::CloseNamespace);
        }
        // The first of `namespace a::b {` was opened by the last item.
        let is_inner = self.at(Kind::ColonColon) && self.previous().is_name();
        if is_inner || (self.at_word(names::NAMESPACE) && self.peek(2).kind != Kind::Equal) {
            let keyword = self.bump();
            let name = if self.at(Kind::OpenBrace) { None } else { Some(self.name()) };
            if name.is_none() || !self.at(Kind::ColonColon) {
                self.expect(Kind::OpenBrace);
            }
            if namespaces.len() >= MAX_DEPTH as usize {
                self.too_deep();
            }
            namespaces.push(Some(keyword.span).filter(|_| !is_inner));
            return Some(Item::OpenNamespace(name));
        }
        Some(Item::Declaration(self.declaration(declaration::Context::Global)))
    }

    #[inline]
    fn token_at(&self, position: usize) -> Token {
        self.tokens[position.min(self.tokens.len() - 1)]
    }

    #[inline]
    fn peek(&self, ahead: usize) -> Token {
        self.token_at(self.position + ahead)
    }

    #[inline]
    fn previous(&self) -> Token {
        self.position.checked_sub(1).map_or(Token::end(self.token.span), |position| self.tokens[position])
    }

    #[inline]
    fn go_to(&mut self, position: usize) {
        self.position = position.min(self.tokens.len() - 1);
        self.token = self.tokens[self.position];
    }

    #[inline]
    fn bump(&mut self) -> Token {
        let token = self.token;
        self.go_to(self.position + 1);
        token
    }

    #[inline]
    fn at(&self, kind: Kind) -> bool {
        self.token.kind == kind
    }

    #[inline]
    fn at_word(&self, word: Symbol) -> bool {
        self.token.symbol == word
    }

    #[inline]
    fn eat(&mut self, kind: Kind) -> bool {
        self.at(kind).then(|| self.bump()).is_some()
    }

    #[inline]
    fn eat_word(&mut self, word: Symbol) -> bool {
        self.at_word(word).then(|| self.bump()).is_some()
    }

    #[inline]
    fn expect(&mut self, kind: Kind) -> bool {
        self.eat(kind) || {
            self.expected(&format!("'{}'", kind.spelling()));
            false
        }
    }

    /// From `start` to the last token read.
    #[inline]
    fn since(&self, start: Span) -> Span {
        start.to(self.previous().span)
    }

    #[inline]
    fn name(&mut self) -> Name {
        let Token { symbol, span, .. } = self.token;
        if self.token.is_name() && (symbol != names::THIS || !self.dialect.reserves_this()) {
            self.bump();
            return Name { symbol, span };
        }
        // What the next line holds is rarely the mistake.
        if self.token.flags.contains(crate::token::Flags::LINE_START)
            && self.previous().is_name()
            && self.token.kind != Kind::Identifier
        {
            self.lose_track(self.previous().span, format!("expected a name after {}", self.describe(self.previous())));
        }
        self.expected("a name");
        Name { symbol: names::EMPTY, span }
    }

    /// Runs `parse` one level deeper. Past the limit the input ends, so `parse` returns at once.
    #[inline(always)]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        if self.depth > MAX_DEPTH {
            self.too_deep();
        }
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Runs `parse` between the bracket at hand and its partner, `close`.
    #[inline(always)]
    fn bracketed<T>(&mut self, close: Kind, parse: impl FnOnce(&mut Self) -> T) -> T {
        let open = self.bump().span;
        let outer = std::mem::replace(&mut self.in_template_arguments, false);
        let result = parse(self);
        self.in_template_arguments = outer;
        if !self.eat(close) {
            self.unclosed(close, open);
            self.skip_until(|kind| kind == close || (kind == Kind::Semicolon && close != Kind::CloseBrace));
            self.eat(close);
        }
        result
    }

    /// Expects the semicolon that ends a statement or declaration, and gets back on track if it is not there.
    #[inline]
    fn semicolon(&mut self) {
        if !self.eat(Kind::Semicolon) {
            self.missing_semicolon();
        }
        self.recovering = false;
    }

    #[cold]
    fn missing_semicolon(&mut self) {
        let was_lost = self.recovering;
        if self.at(Kind::Stray) {
            self.expected("';'");
        } else {
            let end = self.previous().span.end;
            self.lose_track(Span::new(end, end), format!("expected ';' before {}", self.describe(self.token)));
        }
        if was_lost || !self.token.flags.contains(Flags::LINE_START) {
            self.skip_until(|kind| matches!(kind, Kind::Semicolon | Kind::OpenBrace));
            if self.at(Kind::OpenBrace) {
                self.skip_group();
            }
            self.eat(Kind::Semicolon);
        }
    }

    /// Skips whole bracketed groups until `stop` says so, or the enclosing braces end.
    fn skip_until(&mut self, stop: impl Fn(Kind) -> bool) {
        while !stop(self.token.kind) && !matches!(self.token.kind, Kind::End | Kind::CloseBrace) {
            self.skip_group();
        }
    }

    /// Skips one token, or from an opening bracket to its partner.
    fn skip_group(&mut self) {
        let is_block = self.at(Kind::OpenBrace);
        let mut depth = 0;
        loop {
            match self.bump().kind {
                Kind::OpenBrace if is_block => depth += 1,
                Kind::CloseBrace if is_block => depth -= 1,
                Kind::OpenParen | Kind::OpenBracket if !is_block => depth += 1,
                Kind::CloseParen | Kind::CloseBracket if !is_block => depth -= 1,
                _ => {}
            }
            let runs_away =
                !is_block && matches!(self.token.kind, Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace);
            if depth <= 0 || runs_away || self.at(Kind::End) {
                return;
            }
        }
    }

    fn describe(&self, token: Token) -> String {
        match token.kind {
            Kind::End => "the end of the file".into(),
            Kind::String => "a string".into(),
            _ => format!("'{}'", token.spelling(self.names).chars().take(80).collect::<String>()),
        }
    }

    #[cold]
    fn expected(&mut self, what: &str) {
        let (token, found) = (self.token, self.describe(self.token));
        let message = match token.spelling(self.names) {
            "\"" | "'" => "this quotation mark is never closed".into(),
            text if token.kind == Kind::Stray => format!("the character '{}' is not part of HLSL", text.escape_debug()),
            _ if names::is_reserved(token.symbol) => format!("{found} is a reserved keyword in HLSL"),
            _ => format!("expected {what}, found {found}"),
        };
        self.lose_track(token.span, message);
    }

    #[cold]
    fn unclosed(&mut self, close: Kind, open: Span) {
        let before = self.diagnostics.as_slice().len();
        self.expected(&format!("'{}'", close.spelling()));
        for error in self.diagnostics.split_off(before) {
            self.diagnostics.report(error.with_note(open, "to match this"));
        }
    }

    /// Reports an error after which the parser does not know where it is.
    #[cold]
    fn lose_track(&mut self, span: Span, message: impl Into<String>) {
        self.error(span, message);
        self.recovering = true;
    }

    #[cold]
    fn error(&mut self, span: Span, message: impl Into<String>) {
        if self.diagnostics.error_count() >= MAX_ERRORS {
            self.halt("too many errors; stopping here".into());
        } else if !self.recovering && !self.halted {
            self.diagnostics.error(span, message);
        }
    }

    /// Reports the use of `feature` if the dialect lacks it.
    fn require(&mut self, available: bool, span: Span, feature: &str, version: u32) {
        if !available {
            self.error(span, format!("{feature} need HLSL {version} or later (-HV {version})"));
        }
    }

    #[cold]
    fn too_deep(&mut self) {
        self.halt(format!("the code is nested more than {MAX_DEPTH} deep"));
    }

    #[cold]
    fn halt(&mut self, message: String) {
        if !std::mem::replace(&mut self.halted, true) {
            self.diagnostics.error(self.token.span, message);
        }
        self.go_to(usize::MAX);
    }
}
