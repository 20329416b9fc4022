//! Attributes, semantics and registers, and skipping effect syntax as DXC does.

use hlslc_base::{List, Span};
use smallvec::SmallVec;

use super::Cursor;
use crate::ast::{Annotation, AnnotationKind, Attribute, Name, Register};
use crate::names;
use crate::token::Kind;

pub(super) type Attributes = SmallVec<[Attribute; 2]>;

/// Whether FXC knows this profile, or this prefix of profiles.
pub(super) fn is_old_profile(text: &str) -> bool {
    const VERSIONS: &str = "1_0 1_1 1_2 1_3 1_4 2_0 2_a 2_b 2_x 2_sw 3_0 3_sw 4_0 4_1 5_0 5_1";
    let (stage, version) = text.split_once('_').unwrap_or((text, "5_0"));
    matches!(stage, "vs" | "ps" | "gs" | "hs" | "ds" | "cs" | "fx" | "tx" | "lib")
        && (version.starts_with("4_0_level_9_") || VERSIONS.split(' ').any(|known| known == version))
}

impl Cursor<'_> {
    #[inline]
    pub(super) fn attribute_list(&mut self) -> List<Attribute> {
        if !self.at(Kind::OpenBracket) {
            return List::EMPTY;
        }
        let mut attributes = Attributes::new();
        self.attributes(&mut attributes);
        self.ast.list(&attributes)
    }

    pub(super) fn attributes(&mut self, attributes: &mut Attributes) {
        while self.at(Kind::OpenBracket) {
            self.bracketed(Kind::CloseBracket, |this| {
                if this.at(Kind::OpenBracket) {
                    this.bracketed(Kind::CloseBracket, |this| this.attribute_group(true, attributes));
                } else {
                    this.attribute_group(false, attributes);
                }
            });
        }
    }

    fn attribute_group(&mut self, double_brackets: bool, attributes: &mut Attributes) {
        while self.at(Kind::Identifier) {
            let (mut namespace, mut word) = (None, self.bump());
            if self.at(Kind::ColonColon) && self.peek(1).kind == Kind::Identifier {
                self.bump();
                (namespace, word) = (Some(word.symbol), self.bump());
            }
            let arguments = if self.at(Kind::OpenParen) { self.arguments() } else { List::EMPTY };
            let name = Name { symbol: word.symbol, span: word.span };
            attributes.push(Attribute { namespace, name, arguments, double_brackets });
            if !self.eat(Kind::Comma) {
                break;
            }
        }
    }

    /// The first position from `position` on that is not part of an attribute.
    #[inline]
    pub(super) fn after_attributes(&self, mut position: usize) -> usize {
        let mut depth = 0u32;
        loop {
            match self.token_at(position).kind {
                Kind::OpenBracket => depth += 1,
                Kind::End | Kind::Semicolon => return position,
                _ if depth == 0 => return position,
                Kind::CloseBracket => depth -= 1,
                _ => {}
            }
            position += 1;
        }
    }

    /// Whether a colon at hand starts an annotation, and not the width of a bit-field.
    pub(super) fn at_annotation(&self) -> bool {
        self.at(Kind::Colon)
            && (self.peek(1).is_name() || matches!(self.peek(1).symbol, names::REGISTER | names::PACKOFFSET))
    }

    /// With `takes_states`, braces after them hold states, and not a body.
    #[inline]
    pub(super) fn annotations(&mut self, takes_states: bool) -> List<Annotation> {
        if !matches!(self.token.kind, Kind::Colon | Kind::Less | Kind::OpenBrace) {
            return List::EMPTY;
        }
        let mut annotations = SmallVec::<[Annotation; 2]>::new();
        while self.at_annotation() {
            self.bump();
            let word = self.bump();
            let kind = match word.symbol {
                _ if word.is_name() && !self.at(Kind::OpenParen) => Some(AnnotationKind::Semantic(word.symbol)),
                _ if !self.at(Kind::OpenParen) => {
                    self.expected("'('");
                    None
                }
                names::REGISTER => self.bracketed(Kind::CloseParen, Self::register).map(AnnotationKind::Register),
                names::PACKOFFSET => self.bracketed(Kind::CloseParen, Self::pack_offset),
                names::READ | names::WRITE => {
                    let stages = self.bracketed(Kind::CloseParen, Self::payload_stages);
                    Some(AnnotationKind::PayloadAccess { write: word.symbol == names::WRITE, stages })
                }
                _ => {
                    self.error(word.span, "expected a semantic, 'register', 'packoffset', 'read' or 'write'");
                    self.skip_group();
                    None
                }
            };
            annotations.extend(kind.map(|kind| Annotation { kind, span: self.since(word.span) }));
        }
        if self.dialect.checks_effects() {
            annotations.extend(self.effect_annotations());
            annotations.extend(takes_states.then(|| self.state_blocks()).flatten());
        } else {
            self.skip_effect_annotations();
            if takes_states && self.at(Kind::OpenBrace) {
                self.skip_effect_block("state block");
            }
        }
        self.ast.list(&annotations)
    }

    fn register(&mut self) -> Option<Register> {
        let mut register = Register { profile: None, slot: None, offset: None, space: None };
        let mut word = self.name();
        let text = self.names.text(word.symbol);
        let is_profile = matches!(
            text.as_bytes(),
            [b'a'..=b'z', b's'] | [b'a'..=b'z', b's', b'_', ..] | [b'l', b'i', b'b', b'_', ..]
        );
        let is_loose = self.dialect.has_loose_registers();
        if is_profile && is_loose && !is_old_profile(text) {
            self.error(word.span, format!("'{text}' is not a profile"));
        }
        if is_profile && self.eat(Kind::Comma) {
            register.profile = Some(word.symbol);
            word = self.name();
        }
        if !self.names.text(word.symbol).starts_with("space") {
            register.slot = Some(self.slot(word, if is_loose { "bcistuvo" } else { "bcistu" })?);
            if self.at(Kind::OpenBracket) {
                register.offset = Some(self.bracketed(Kind::CloseBracket, Self::expression));
            }
            if !self.eat(Kind::Comma) {
                return Some(register);
            }
            word = self.name();
        }
        let parts = self.names.text(word.symbol).split_at_checked("space".len());
        let parts = parts.filter(|parts| parts.0 == "space" || is_loose && parts.0.eq_ignore_ascii_case("space"));
        register.space = parts.and_then(|parts| parts.1.parse().ok());
        if register.space.is_none() {
            self.lose_track(word.span, "expected a register space, such as 'space1'");
        }
        Some(register)
    }

    /// A register's letter, which must be one of `letters`, and its number.
    fn slot(&mut self, word: Name, letters: &str) -> Option<(u8, u32)> {
        let text = self.names.text(word.symbol);
        let letter = text.bytes().next()?.to_ascii_lowercase();
        let ignores_rest = self.dialect.has_loose_registers() && letter != b'b' && letters.len() > 1;
        let digits = text.get(1..).map(|rest| rest.split(|each: char| ignores_rest && !each.is_ascii_digit()));
        let number = if text.len() == 1 { Some(0) } else { digits.and_then(|mut parts| parts.next()?.parse().ok()) };
        let slot = number.filter(|_| letters.contains(char::from(letter))).map(|number| (letter, number));
        if slot.is_none() {
            let example = if letters.len() == 1 { "'c0'" } else { "'b0', 't1' or 's2'" };
            let message = format!("'{text}' is not a register; expected a letter and a number, such as {example}");
            self.lose_track(word.span, message);
        }
        slot
    }

    fn pack_offset(&mut self) -> Option<AnnotationKind> {
        let word = self.name();
        let (_, register) = self.slot(word, "c")?;
        let mut component = 0;
        if self.eat(Kind::Dot) {
            let word = self.name();
            let text = self.names.text(word.symbol);
            match "xyzwrgba".find(text).filter(|_| text.len() == 1) {
                Some(index) => component = index as u32 % 4,
                None => self.error(word.span, "expected one of the components x, y, z and w"),
            }
        }
        Some(AnnotationKind::PackOffset { register, component })
    }

    fn payload_stages(&mut self) -> List<Name> {
        let mut stages = Vec::new();
        while self.token.is_name() {
            stages.push(self.name());
            self.eat(Kind::Comma);
        }
        self.ast.list(&stages)
    }

    /// Skips `< type name = value; ... >`, if it is at hand.
    #[inline]
    fn skip_effect_annotations(&mut self) {
        if self.at(Kind::Less) {
            let open = self.bump().span;
            self.ignore_effect_syntax(open, "annotation");
            while !self.eat(Kind::Greater) {
                self.skip_until(|kind| kind == Kind::Semicolon);
                if !self.eat(Kind::Semicolon) {
                    return self.unclosed(Kind::Greater, open);
                }
            }
        }
    }

    pub(super) fn skip_effect_block(&mut self, what: &str) {
        self.ignore_effect_syntax(self.token.span, what);
        self.skip_until(|kind| kind == Kind::OpenBrace);
        if self.at(Kind::OpenBrace) {
            self.skip_group();
        }
        if self.previous().kind != Kind::CloseBrace {
            self.expected("a block in braces");
        }
    }

    pub(super) fn ignore_effect_syntax(&mut self, span: Span, what: &str) {
        self.diagnostics.warning("effects-syntax", span, format!("this effect {what} is ignored"));
    }
}
