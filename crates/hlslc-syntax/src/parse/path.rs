//! Qualified names, and whether a `<` after one opens template arguments.

use hlslc_base::List;
use smallvec::SmallVec;

use super::Cursor;
use crate::ast::{Name, Path, Segment};
use crate::token::{Flags, Kind};
use crate::{NameClass, names};

/// How far to look for the `>` that would close a `<`.
const MAX_LOOK_AHEAD: usize = 1024;

type Segments = SmallVec<[Segment; 4]>;

/// Where a path stands, which decides what `<` means after a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It always opens arguments.
    Type,
    /// It depends on the name's class.
    Expression,
    /// After `.`, where the class is not known.
    Member,
    /// It may open an effect's annotations instead.
    Declarator,
}

impl Cursor<'_> {
    pub(super) fn at_path(&self) -> bool {
        self.token.is_name() || self.at(Kind::ColonColon)
    }

    #[inline]
    pub(super) fn path(&mut self, role: Role) -> Path {
        if self.token.is_name() && !matches!(self.peek(1).kind, Kind::ColonColon | Kind::Less) {
            let name = self.name();
            return self.simple_path(name);
        }
        self.long_path(role)
    }

    #[inline]
    pub(super) fn simple_path(&mut self, name: Name) -> Path {
        Path { global: false, segments: self.ast.list(&[Segment { name, arguments: None }]) }
    }

    fn long_path(&mut self, role: Role) -> Path {
        let global = self.eat(Kind::ColonColon);
        let mut segments = Segments::new();
        loop {
            let is_template = (role == Role::Member || !segments.is_empty()) && self.eat_word(names::TEMPLATE);
            let name = if self.at_word(names::OPERATOR) { self.operator_name() } else { self.name() };
            let mut segment = Segment { name, arguments: None };
            segments.push(segment);
            if self.at(Kind::Less) && (is_template || self.opens_arguments(self.position, role, global, &segments)) {
                segment.arguments = Some(self.template_arguments());
                segments.pop();
                segments.push(segment);
            }
            if !self.eat(Kind::ColonColon) {
                return Path { global, segments: self.ast.list(&segments) };
            }
        }
    }

    /// Whether the `<` at `position`, after `path`, opens template arguments.
    fn opens_arguments(&self, position: usize, role: Role, global: bool, path: &[Segment]) -> bool {
        let closes_before = |kinds: &[Kind], strict| {
            self.after_angle_brackets(position, strict).is_some_and(|end| kinds.contains(&self.token_at(end).kind))
        };
        let call_follows = || closes_before(&[Kind::OpenParen, Kind::ColonColon], true);
        match role {
            Role::Type => true,
            Role::Declarator => {
                closes_before(&[Kind::OpenParen, Kind::ColonColon, Kind::Equal, Kind::Semicolon], false)
                    && self.token_at(position + 1).kind != Kind::Greater
                    || closes_before(&[Kind::OpenParen], false)
            }
            Role::Member => {
                (self.starts_type(position + 1) || self.scopes.templates.contains(&path[path.len() - 1].name.symbol))
                    && closes_before(&[Kind::OpenParen, Kind::ColonColon], false)
            }
            Role::Expression => match self.classify(global, path) {
                NameClass::Type | NameClass::TypeTemplate | NameClass::ValueTemplate => true,
                NameClass::Value | NameClass::Namespace => false,
                NameClass::Unknown => call_follows(),
            },
        }
    }

    /// The position after the `>` that would close the `<` at `position`. If `strict`, an operator that joins two
    /// comparisons rules that out.
    fn after_angle_brackets(&self, position: usize, strict: bool) -> Option<usize> {
        let (mut angles, mut brackets) = (0u32, 0u32);
        for (position, token) in self.tokens.iter().enumerate().skip(position).take(MAX_LOOK_AHEAD) {
            match token.kind {
                Kind::OpenParen | Kind::OpenBracket => brackets += 1,
                Kind::CloseParen | Kind::CloseBracket => brackets = brackets.checked_sub(1)?,
                Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace => return None,
                _ if brackets > 0 => {}
                Kind::AmpAmp | Kind::PipePipe | Kind::Question | Kind::Amp | Kind::Pipe if strict => return None,
                Kind::EqualEqual | Kind::BangEqual if strict => return None,
                Kind::Less => angles += 1,
                Kind::Greater
                    if token.flags.contains(Flags::JOINED) && self.tokens[position + 1].kind == Kind::Equal => {}
                Kind::Greater if angles == 1 => return Some(position + 1),
                Kind::Greater => angles -= 1,
                _ => {}
            }
        }
        None
    }

    /// The class of the path at `position`, and the position after it.
    pub(super) fn classify_ahead(&self, mut position: usize) -> (NameClass, usize) {
        let global = self.token_at(position).kind == Kind::ColonColon;
        position += usize::from(global);
        let mut segments = Segments::new();
        loop {
            position += usize::from(self.token_at(position).symbol == names::TEMPLATE);
            let token = self.token_at(position);
            if !token.is_name() {
                return (NameClass::Unknown, position);
            }
            segments.push(Segment { name: Name { symbol: token.symbol, span: token.span }, arguments: None });
            position += 1;
            let mut arguments = None;
            if self.token_at(position).kind == Kind::Less && self.classify(global, &segments) != NameClass::Value {
                position = self.after_angle_brackets(position, false).unwrap_or(position);
                arguments = Some(List::EMPTY);
            }
            if self.token_at(position).kind != Kind::ColonColon {
                return (self.classify(global, &segments), position);
            }
            let last = segments.len() - 1;
            segments[last].arguments = arguments;
            position += 1;
        }
    }

    /// `operator+` and the like, named by their spelling.
    fn operator_name(&mut self) -> Name {
        let keyword = self.bump().span;
        self.require(self.dialect.has_operator_overloading(), keyword, "overloaded operators", 2021);
        let mut text = String::from("operator");
        let mut token = self.token;
        if token.symbol != names::EMPTY || matches!(token.kind, Kind::End | Kind::Semicolon | Kind::OpenBrace) {
            self.expected("an operator");
            return Name { symbol: names::EMPTY, span: keyword };
        }
        loop {
            text.push_str(self.bump().kind.spelling());
            let closes = matches!(
                (token.kind, self.token.kind),
                (Kind::OpenParen, Kind::CloseParen) | (Kind::OpenBracket, Kind::CloseBracket)
            );
            if !closes && !token.flags.contains(Flags::JOINED) {
                return Name { symbol: self.names.intern(&text), span: self.since(keyword) };
            }
            token = self.token;
        }
    }
}
