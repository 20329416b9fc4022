//! The syntax of effects, by FXC's grammar: techniques, blocks of states, and annotations in angle brackets.
//!
//! None of it reaches a shader. The tree keeps only the declarations and values in it, for the checker to look at.

use std::ops::RangeInclusive;

use hlslc_base::List;

use super::Cursor;
use super::annotation::{Attributes, is_old_profile};
use super::declaration::Context;
use crate::ast::{Annotation, AnnotationKind, DeclKind, Effect, ExprId, ExprKind, IntegerSuffix};
use crate::names;
use crate::token::Kind;

/// The states that are set by a call, and how many arguments each takes.
const STATE_FUNCTIONS: [(&str, RangeInclusive<usize>); 10] = [
    ("SetVertexShader", 1..=1),
    ("SetHullShader", 1..=1),
    ("SetDomainShader", 1..=1),
    ("SetGeometryShader", 1..=1),
    ("SetPixelShader", 1..=1),
    ("SetComputeShader", 1..=1),
    ("SetRasterizerState", 1..=1),
    ("SetDepthStencilState", 2..=2),
    ("SetBlendState", 3..=3),
    ("OMSetRenderTargets", 2..=9),
];

impl Cursor<'_> {
    pub(super) fn at_technique(&self) -> bool {
        matches!(self.token.symbol, names::TECHNIQUE10 | names::TECHNIQUE11 | names::FXGROUP)
            || self.at_word_in_any_case("technique")
    }

    fn at_word_in_any_case(&self, word: &str) -> bool {
        self.at(Kind::Identifier) && self.names.text(self.token.symbol).eq_ignore_ascii_case(word)
    }

    /// A technique, or a group of them.
    pub(super) fn technique(&mut self) -> DeclKind {
        let mut contents = Vec::new();
        if self.at_word(names::FXGROUP) {
            self.container(&mut contents, |this, contents| {
                while matches!(this.token.symbol, names::TECHNIQUE10 | names::TECHNIQUE11) {
                    this.container(contents, Self::passes);
                }
            });
        } else {
            self.container(&mut contents, Self::passes);
        }
        self.recovering = false;
        DeclKind::Technique(self.ast.list(&contents))
    }

    /// `keyword name <annotations> { members }`
    fn container(&mut self, contents: &mut Vec<Annotation>, members: impl FnOnce(&mut Self, &mut Vec<Annotation>)) {
        self.bump();
        if self.token.is_name() {
            self.bump();
        }
        contents.extend(self.effect_annotations());
        self.in_braces(|this| members(this, contents));
    }

    fn passes(&mut self, contents: &mut Vec<Annotation>) {
        while self.at_word_in_any_case("pass") {
            self.container(contents, |this, contents| {
                let states = this.states();
                let kind = AnnotationKind::States(this.ast.list(&[states]));
                contents.push(Annotation { kind, span: this.ast[states].span });
            });
        }
    }

    fn in_braces<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if !self.at(Kind::OpenBrace) {
            self.expected("'{'");
            return None;
        }
        Some(self.nested(|this| this.bracketed(Kind::CloseBrace, parse)))
    }

    /// `< type name = value; ... >`, if it is at hand.
    pub(super) fn effect_annotations(&mut self) -> Option<Annotation> {
        let open = self.at(Kind::Less).then(|| self.bump().span)?;
        let mut declarations = Vec::new();
        self.scoped(|this| {
            while this.at(Kind::Identifier) {
                let position = this.position;
                declarations.push(this.nested(|this| this.declaration_with(Context::Local, Attributes::new())));
                if this.position == position {
                    break;
                }
            }
        });
        if !self.eat(Kind::Greater) {
            self.unclosed(Kind::Greater, open);
        }
        Some(Annotation { kind: AnnotationKind::Effect(self.ast.list(&declarations)), span: self.since(open) })
    }

    /// `{ states }` or `{ { states }, { states } }`, if it is at hand.
    pub(super) fn state_blocks(&mut self) -> Option<Annotation> {
        let start = self.at(Kind::OpenBrace).then_some(self.token.span)?;
        let mut blocks = Vec::new();
        self.in_braces(|this| {
            if !this.at(Kind::OpenBrace) {
                return blocks.push(this.states());
            }
            while blocks.is_empty() || this.eat(Kind::Comma) {
                let Some(block) = this.in_braces(Self::states) else { break };
                blocks.push(block);
            }
        });
        Some(Annotation { kind: AnnotationKind::States(self.ast.list(&blocks)), span: self.since(start) })
    }

    /// What stands between the braces of a state block.
    fn states(&mut self) -> ExprId {
        let start = self.previous().span;
        let outer = std::mem::replace(&mut self.in_state, true);
        let mut values = Vec::new();
        while !matches!(self.token.kind, Kind::CloseBrace | Kind::End) {
            if !self.at(Kind::Identifier) {
                self.expected("the name of a state");
            } else if self.peek(1).kind == Kind::OpenParen {
                let arguments = self.state_call();
                values.extend(&self.ast[arguments]);
            } else {
                self.bump();
                if self.eat(Kind::OpenBracket) {
                    if !self.eat(Kind::Number) {
                        self.expected("a number as the state's index");
                    }
                    self.expect(Kind::CloseBracket);
                }
                if self.expect(Kind::Equal) {
                    values.push(self.initializer());
                }
            }
            self.semicolon();
        }
        self.in_state = outer;
        let values = self.ast.list(&values);
        self.add_expression(ExprKind::Effect(Effect::States(values)), start)
    }

    fn state_call(&mut self) -> List<ExprId> {
        let (word, arguments) = (self.bump(), self.arguments());
        let name = self.names.text(word.symbol);
        let fault = match STATE_FUNCTIONS.iter().find(|row| row.0 == name) {
            Some((_, counts)) if counts.contains(&arguments.len()) => return arguments,
            Some((_, counts)) if arguments.len() < *counts.start() => format!("too few arguments for '{name}'"),
            Some(_) => format!("too many arguments for '{name}'"),
            None => format!("'{name}' is not a function that sets a state"),
        };
        self.error(word.span, fault);
        arguments
    }

    /// The value at hand, if it is one that only effects have.
    #[inline]
    pub(super) fn effect_value(&mut self) -> Option<ExprKind> {
        let effect = match (self.token.symbol, self.peek(1).kind) {
            (names::NULL, _) => {
                self.bump();
                Effect::Null
            }
            (names::SAMPLER_STATE | names::STATEBLOCK_STATE, _) => {
                self.bump();
                return Some(self.in_braces(Self::states).map_or(ExprKind::Error, |states| self.ast[states].kind));
            }
            (names::COMPILE | names::COMPILE_FRAGMENT, Kind::Identifier) => {
                self.bump();
                self.effect_profile();
                Effect::Compiled(self.element())
            }
            (names::COMPILE_SHADER, Kind::OpenParen) => {
                self.bump();
                self.bracketed(Kind::CloseParen, |this| {
                    this.effect_profile();
                    this.expect(Kind::Comma);
                    Effect::Compiled(this.element())
                })
            }
            (names::CONSTRUCT_GS_WITH_SO | names::BIND_INTERFACES, Kind::OpenParen) => {
                self.bump();
                Effect::Shader(self.arguments())
            }
            (_, Kind::OpenBrace) if self.at_assembly() => {
                while self.at_assembly() {
                    self.bump();
                    self.skip_group();
                }
                Effect::Shader(List::EMPTY)
            }
            _ if self.in_state => return self.state_operand(),
            _ => return None,
        };
        Some(ExprKind::Effect(effect))
    }

    fn at_assembly(&self) -> bool {
        self.peek(1).kind == Kind::OpenBrace
            && ["asm", "asm_fragment", "decl"].iter().any(|word| self.at_word_in_any_case(word))
    }

    /// `<value>`, and the filters whose names are keywords.
    fn state_operand(&mut self) -> Option<ExprKind> {
        if self.eat_word(names::POINT) || self.eat_word(names::LINEAR) {
            return Some(ExprKind::Integer { value: 0, suffix: IntegerSuffix::None, decimal: true });
        }
        self.at(Kind::Less).then(|| {
            let value = self.bracketed(Kind::Greater, |this| {
                this.in_template_arguments = true;
                this.expression()
            });
            self.ast[value].kind
        })
    }

    fn effect_profile(&mut self) {
        let profile = self.name();
        let text = self.names.text(profile.symbol);
        if !text.contains('_') || !is_old_profile(text) {
            self.error(profile.span, format!("'{text}' is not a profile that an effect can have"));
        }
    }
}
