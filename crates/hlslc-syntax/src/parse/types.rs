//! Types and their modifiers.

use hlslc_base::{List, Span, Symbol};
use smallvec::SmallVec;

use super::Cursor;
use super::annotation::Attributes;
use super::path::Role;
use crate::ast::{Dimension, Modifiers, Orientation, TypeExpr, TypeExprId, TypeExprKind};
use crate::token::{Flags, Kind, Token};
use crate::{NameClass, names};

fn modifier(word: Symbol) -> Option<Modifiers> {
    Some(match word {
        names::STATIC => Modifiers::STATIC,
        names::EXTERN => Modifiers::EXTERN,
        names::UNIFORM => Modifiers::UNIFORM,
        names::GROUPSHARED => Modifiers::GROUPSHARED,
        names::SHARED => Modifiers::SHARED,
        names::INLINE => Modifiers::INLINE,
        names::EXPORT => Modifiers::EXPORT,
        names::CONST => Modifiers::CONST,
        names::VOLATILE => Modifiers::VOLATILE,
        names::PRECISE => Modifiers::PRECISE,
        names::ROW_MAJOR => Modifiers::ROW_MAJOR,
        names::COLUMN_MAJOR => Modifiers::COLUMN_MAJOR,
        names::SNORM => Modifiers::SNORM,
        names::UNORM => Modifiers::UNORM,
        names::LINEAR => Modifiers::LINEAR,
        names::CENTROID => Modifiers::CENTROID,
        names::NOINTERPOLATION => Modifiers::NOINTERPOLATION,
        names::NOPERSPECTIVE => Modifiers::NOPERSPECTIVE,
        names::SAMPLE => Modifiers::SAMPLE,
        names::CENTER => Modifiers::CENTER,
        names::IN => Modifiers::IN,
        names::OUT => Modifiers::OUT,
        names::INOUT => Modifiers::IN | Modifiers::OUT,
        names::GLOBALLYCOHERENT => Modifiers::GLOBALLYCOHERENT,
        names::REORDERCOHERENT => Modifiers::REORDERCOHERENT,
        names::POINT => Modifiers::POINT,
        names::LINE => Modifiers::LINE,
        names::TRIANGLE => Modifiers::TRIANGLE,
        names::LINEADJ => Modifiers::LINEADJ,
        names::TRIANGLEADJ => Modifiers::TRIANGLEADJ,
        names::INDICES => Modifiers::INDICES,
        names::VERTICES => Modifiers::VERTICES,
        names::PRIMITIVES => Modifiers::PRIMITIVES,
        names::PAYLOAD => Modifiers::PAYLOAD,
        _ => return None,
    })
}

impl Cursor<'_> {
    /// Whether a type starts at `position` with a keyword or a modifier.
    #[inline]
    pub(super) fn starts_type_with_keyword(&self, position: usize) -> bool {
        use names::{AUTO, CLASS, DECLTYPE, ENUM, INTERFACE, STRUCT, TYPENAME, UNSIGNED, VOID};
        let word = self.token_at(position).symbol;
        matches!(word, VOID | UNSIGNED | STRUCT | CLASS | INTERFACE | ENUM | TYPENAME | DECLTYPE | AUTO)
            || self.modifier_at(position).is_some()
    }

    /// Whether what starts at `position` is a type and not an expression, where either could stand.
    pub(super) fn starts_type(&self, position: usize) -> bool {
        let token = self.token_at(position);
        let end = if matches!(token.symbol, names::TYPENAME | names::UNSIGNED) {
            self.classify_ahead(position + 1).1
        } else if self.starts_type_with_keyword(position) {
            return true;
        } else if token.is_name() || token.kind == Kind::ColonColon {
            let (NameClass::Type | NameClass::TypeTemplate, end) = self.classify_ahead(position) else { return false };
            end
        } else {
            return false;
        };
        self.token_at(end).kind != Kind::OpenParen
    }

    /// Words such as `sample` are modifiers only in front of another word.
    #[inline]
    fn modifier_at(&self, position: usize) -> Option<Modifiers> {
        let word = self.token_at(position).symbol;
        let modifier = modifier(word)?;
        let is_modifier = names::is_keyword(word)
            || (self.token_at(position + 1).kind == Kind::Identifier
                && (self.token_at(position + 2).kind == Kind::Identifier
                    || self.classify_ahead(position).0 != NameClass::Type));
        is_modifier.then_some(modifier)
    }

    /// A type with the modifiers around it. Attributes among the modifiers join `attributes`.
    pub(super) fn specifier(&mut self, attributes: &mut Attributes) -> TypeExprId {
        let start = self.token.span;
        let mut modifiers = Modifiers::empty();
        self.modifiers(&mut modifiers);
        while self.at(Kind::OpenBracket) {
            self.attributes(attributes);
            self.modifiers(&mut modifiers);
        }
        let first = self.token;
        let kind = match first.symbol {
            _ if self.at_path() => TypeExprKind::Named(self.path(Role::Type)),
            names::STRUCT | names::CLASS | names::INTERFACE => self.nested(|this| this.struct_specifier(attributes)),
            names::ENUM => self.nested(|this| this.enum_specifier(attributes)),
            _ => self.keyword_type(),
        };
        if matches!((first.symbol, kind), (names::STRUCT | names::CLASS, TypeExprKind::Named(_))) {
            modifiers |= Modifiers::STRUCT;
        }
        let mut after = Modifiers::empty();
        self.modifiers(&mut after);
        if after.intersects(Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR | Modifiers::SNORM | Modifiers::UNORM)
            && !self.dialect.is_lax_about_modifiers()
        {
            self.error(self.previous().span, "this modifier must come before the type");
        }
        modifiers |= after;
        if matches!(self.token.kind, Kind::Star | Kind::Amp | Kind::AmpAmp) {
            let operator = self.bump();
            let what = if operator.kind == Kind::Star { "pointers" } else { "references" };
            self.error(operator.span, format!("HLSL has no {what}"));
        }
        self.add_type(kind, modifiers, first, self.since(start))
    }

    fn keyword_type(&mut self) -> TypeExprKind {
        if self.eat_word(names::VOID) {
            TypeExprKind::Void
        } else if self.eat_word(names::TYPENAME) {
            TypeExprKind::Named(self.path(Role::Type))
        } else if self.eat_word(names::UNSIGNED) {
            let has_type = self.token.is_name()
                && matches!(self.classify_ahead(self.position).0, NameClass::Type | NameClass::TypeTemplate);
            TypeExprKind::Unsigned(has_type.then(|| self.path(Role::Type)))
        } else if self.at_word(names::DECLTYPE) && self.peek(1).kind == Kind::OpenParen {
            self.bump();
            TypeExprKind::Of(self.bracketed(Kind::CloseParen, Self::expression))
        } else if self.dialect.has_auto() && self.eat_word(names::AUTO) {
            TypeExprKind::Auto
        } else {
            self.expected("a type");
            TypeExprKind::Error
        }
    }

    #[inline]
    fn modifiers(&mut self, modifiers: &mut Modifiers) {
        while let Some(modifier) = self.modifier_at(self.position) {
            *modifiers |= modifier;
            self.bump();
        }
    }

    /// A type without a name, as in a cast.
    pub(super) fn abstract_type(&mut self) -> TypeExprId {
        let first = self.token;
        let element = self.nested(|this| this.specifier(&mut Attributes::new()));
        if !self.at(Kind::OpenBracket) {
            return element;
        }
        let kind = TypeExprKind::Array(element, self.dimensions());
        self.add_type(kind, Modifiers::empty(), first, self.since(first.span))
    }

    #[inline]
    pub(super) fn dimensions(&mut self) -> List<Dimension> {
        let mut dimensions = SmallVec::<[Dimension; 4]>::new();
        while self.at(Kind::OpenBracket) && self.peek(1).kind != Kind::OpenBracket {
            let length = |this: &mut Self| (!this.at(Kind::CloseBracket)).then(|| this.expression());
            dimensions.push(self.bracketed(Kind::CloseBracket, length));
            if self.depth as usize + dimensions.len() > crate::ast::MAX_DEPTH as usize {
                self.too_deep();
            }
        }
        self.ast.list(&dimensions)
    }

    #[inline]
    pub(super) fn add_type(
        &mut self,
        kind: TypeExprKind,
        modifiers: Modifiers,
        first: Token,
        span: Span,
    ) -> TypeExprId {
        let pack_matrix = if first.flags.contains(Flags::ROW_MAJOR) {
            Some(Orientation::RowMajor)
        } else {
            first.flags.contains(Flags::COLUMN_MAJOR).then_some(Orientation::ColumnMajor)
        };
        self.ast.types.push(TypeExpr { kind, modifiers, pack_matrix, span })
    }
}
