//! `#pragma` and `_Pragma`.

use std::sync::Arc;

use hlslc_base::{Format, SourceMap, Span};

use super::directive::Line;
use super::{Consumer, Preprocessor};
use crate::lexer::Lexer;
use crate::literal;
use crate::token::{Flags, Kind, Token};

/// FXC's numbers for the warnings that hlslc has too.
const NUMBERED_WARNINGS: [(&str, &str); 4] = [
    ("1519", "macro-redefined"),
    ("3206", "conversion"),
    ("3554", "unknown-attributes"),
    ("3554", "ignored-attributes"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningLevel {
    Ignored,
    Warning,
    Error,
}

/// Each `#pragma dxc diagnostic` and `#pragma warning`, in the order that they were read.
#[derive(Clone, Debug, Default)]
pub struct WarningPragmas {
    actions: Vec<(Span, Action)>,
}

#[derive(Clone, Debug)]
enum Action {
    Push,
    Pop,
    /// `None` goes back to the default.
    Set(String, Option<WarningLevel>),
}

impl WarningPragmas {
    /// Whether some pragma, wherever it stands, asks for this warning.
    pub fn may_show(&self, name: &str) -> bool {
        self.actions.iter().any(|(_, action)| {
            matches!(action, Action::Set(which, Some(WarningLevel::Warning | WarningLevel::Error)) if which == name || which == "everything")
        })
    }

    /// What the pragmas make of a warning at `span`. Its `name` has no `-W`.
    pub fn level(&self, sources: &SourceMap, name: &str, span: Span) -> Option<WarningLevel> {
        if self.actions.is_empty() {
            return None;
        }
        let place = reading_order(sources, span);
        let earlier = self.actions.partition_point(|(span, _)| reading_order(sources, *span) <= place);
        let (mut level, mut saved) = (None, Vec::new());
        for (_, action) in &self.actions[..earlier] {
            match action {
                Action::Push => saved.push(level),
                Action::Pop => level = saved.pop().unwrap_or(level),
                Action::Set(which, new) if which == name || which == "everything" => level = *new,
                Action::Set(..) => {}
            }
        }
        level
    }
}

/// The positions of the `#include`s that lead to `span`, and then its own.
fn reading_order(sources: &SourceMap, mut span: Span) -> Vec<u32> {
    let mut positions = Vec::new();
    while let Some(location) = sources.locate(span.start) {
        positions.insert(0, sources.written_span(span).start);
        span = sources.file(location.file).included_at;
    }
    positions
}

impl Preprocessor<'_> {
    /// Pragmas that mean nothing here are meant for other compilers.
    pub(super) fn pragma(&mut self, line: &[Token], span: Span) {
        let words: Vec<String> = line.iter().map(|token| token.spelling(&self.names).to_owned()).collect();
        let words: Vec<&str> = words.iter().map(|word| word.trim_matches('"')).collect();
        match words[..] {
            ["once", ..] => return self.include_once(),
            ["push_macro", "(", name, ")"] => return self.macros.save(self.names.intern(name)),
            ["pop_macro", "(", name, ")"] => return self.macros.restore(self.names.intern(name)),
            ["pack_matrix", ..] => self.pack_matrix(&line[1..], span),
            ["def", ..] if self.options.target.format == Format::D3d9 => self.define_register(&line[1..], span),
            ["dxc" | "clang" | "GCC", "diagnostic", ref rest @ ..] => self.diagnostic_pragma(rest, span),
            ["warning", "(", ref rest @ .., ")"] if self.options.dialect.has_old_preprocessor() => {
                self.warning_pragma(rest, span)
            }
            ["message", ..] if !self.options.dialect.has_old_preprocessor() => {
                let tokens = self.expand_all(&line[1..]);
                let strings = tokens.iter().filter(|token| token.kind == Kind::String);
                let mut message = String::new();
                strings.for_each(|token| literal::unescape(token.spelling(&self.names), &mut message));
                self.diagnostics.warning("#pragma-messages", span, message);
            }
            _ => {}
        }
        if self.consumer == Consumer::Text {
            let text = format!("#pragma {}", self.spell(line));
            self.output.push(Token::new(Kind::Pragma, self.names.intern(&text), span));
        }
    }

    /// `_Pragma(string)`
    pub(super) fn pragma_operator(&mut self, operand: &[Token], span: Span) {
        let [Token { kind: Kind::String, symbol, .. }] = self.expand_all(operand)[..] else {
            return self.error(span, "_Pragma takes one string literal");
        };
        let mut text = String::new();
        literal::unescape(self.names.text(symbol), &mut text);
        let mut lexer = Lexer::new(Arc::new(text), 0);
        let tokens = std::iter::repeat_with(|| Token { span, ..lexer.next(&mut self.names) });
        let line: Line = tokens.take_while(|token| token.kind != Kind::End).collect();
        self.pragma(&line, span);
    }

    /// `def(profile, register, x, y, z, w)`
    fn define_register(&mut self, operand: &[Token], span: Span) {
        let text: String = self.expand_all(operand).iter().map(|token| token.spelling(&self.names)).collect();
        let parse = || {
            let fields: Vec<&str> = text.strip_prefix('(')?.strip_suffix(')')?.split(',').collect();
            let [profile, register, x, y, z, w] = fields[..] else { return None };
            let [x, y, z, w] = [x, y, z, w].map(|number| number.trim_end_matches(['f', 'F', 'h', 'H']).parse().ok());
            Some((profile, (register.strip_prefix(['c', 'C'])?.parse().ok()?, [x?, y?, z?, w?])))
        };
        let own = self.options.target.profile;
        match parse() {
            Some((profile, definition))
                if Some(profile) == own.stage.profile_prefix() || profile == own.to_string() =>
            {
                self.facts.definitions.push(definition);
            }
            Some(_) => {}
            None => self.diagnostics.warning("ignored-pragmas", span, "expected (profile, c0, x, y, z, w)"),
        }
    }

    fn pack_matrix(&mut self, operand: &[Token], span: Span) {
        let operand = self.expand_all(operand);
        match operand.iter().map(|token| token.spelling(&self.names)).collect::<String>().to_ascii_lowercase().as_str()
        {
            "(row_major)" => self.pack_matrix = Flags::ROW_MAJOR,
            "(column_major)" => self.pack_matrix = Flags::COLUMN_MAJOR,
            _ => self.diagnostics.warning("ignored-pragmas", span, "expected (row_major) or (column_major)"),
        }
    }

    fn diagnostic_pragma(&mut self, words: &[&str], span: Span) {
        let set = |flag: &str, level| Action::Set(flag.trim_start_matches("-W").to_owned(), Some(level));
        let action = match *words {
            ["push"] => Action::Push,
            ["pop"] => Action::Pop,
            ["ignored", flag] => set(flag, WarningLevel::Ignored),
            ["warning", flag] => set(flag, WarningLevel::Warning),
            ["error" | "fatal", flag] => set(flag, WarningLevel::Error),
            _ => {
                let message = "expected push, pop, or one of ignored, warning and error with a \"-Wname\"";
                return self.diagnostics.warning("unknown-pragmas", span, message);
            }
        };
        self.facts.warning_pragmas.actions.push((span, action));
    }

    /// `warning(disable: 3571 3078; error: 3206)`
    fn warning_pragma(&mut self, words: &[&str], span: Span) {
        let actions = &mut self.facts.warning_pragmas.actions;
        for clause in words.split(|&word| word == ";") {
            match *clause {
                ["push", ..] => actions.push((span, Action::Push)),
                ["pop"] => actions.push((span, Action::Pop)),
                [verb, ":", ref numbers @ ..] => {
                    let level = match verb {
                        "disable" => Some(WarningLevel::Ignored),
                        "error" => Some(WarningLevel::Error),
                        _ => None,
                    };
                    let named = NUMBERED_WARNINGS.iter().filter(|row| numbers.contains(&row.0));
                    actions.extend(named.map(|row| (span, Action::Set(row.1.to_owned(), level))));
                }
                _ => {}
            }
        }
    }
}
