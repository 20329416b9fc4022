//! Template declarations, parameters and arguments.

use hlslc_base::List;
use smallvec::SmallVec;

use super::Cursor;
use super::annotation::Attributes;
use super::declaration::Context;
use crate::ast::{DeclId, DeclKind, Name, TemplateArgument, TemplateParameter, TemplateParameterKind};
use crate::token::Kind;
use crate::{NameClass, names};

pub(super) fn class_of(parameter: TemplateParameterKind) -> NameClass {
    match parameter {
        TemplateParameterKind::Type => NameClass::Type,
        TemplateParameterKind::Value(_) => NameClass::Value,
        TemplateParameterKind::Template => NameClass::TypeTemplate,
    }
}

impl Cursor<'_> {
    pub(super) fn template(&mut self, context: Context, attributes: Attributes) -> DeclId {
        let start = self.bump().span;
        self.has_templates = true;
        self.require(self.dialect.has_templates(), start, "templates", 2021);
        if !self.at(Kind::Less) {
            // An explicit instantiation makes nothing that a use would not.
            self.scoped(|this| this.declaration(context));
            return self.add_declaration(DeclKind::Empty, &attributes, start);
        }
        let (parameters, declaration, declared) = self.scoped(|this| {
            let parameters = this.template_parameters();
            let declared = this.template_name();
            if let Some((name, class)) = declared {
                this.scopes.declare(name, class);
            }
            let deferred = this.deferred.len();
            let declaration = this.declaration_with(context, attributes);
            if let Some(body) = this.deferred.get_mut(deferred) {
                body.template_parameters = parameters;
            }
            (parameters, declaration, declared)
        });
        if let Some((name, class)) = declared {
            self.scopes.declare(name, class);
            if context == Context::Member {
                self.scopes.templates.insert(name.symbol);
            }
        }
        self.add_declaration(DeclKind::Template { parameters, declaration }, &Attributes::new(), start)
    }

    /// The name that the declaration at hand makes a template, which that declaration may itself use.
    fn template_name(&self) -> Option<(Name, NameClass)> {
        let name_at = |position| {
            let token = self.token_at(position);
            token.is_name().then_some(Name { symbol: token.symbol, span: token.span })
        };
        let start = self.after_attributes(self.position);
        if matches!(self.token_at(start).symbol, names::STRUCT | names::CLASS | names::USING) {
            return Some((name_at(self.after_attributes(start + 1))?, NameClass::TypeTemplate));
        }
        let mut angles = 0;
        for position in start.. {
            match self.token_at(position).kind {
                Kind::Less => angles += 1,
                Kind::Greater => angles -= 1,
                Kind::OpenParen | Kind::Equal if angles > 0 => {}
                Kind::OpenParen | Kind::Equal => return Some((name_at(position - 1)?, NameClass::ValueTemplate)),
                Kind::Semicolon | Kind::OpenBrace | Kind::End => break,
                _ => {}
            }
        }
        None
    }

    fn template_parameters(&mut self) -> List<TemplateParameter> {
        self.angle_bracketed(|this| {
            let is_type = matches!(this.token.symbol, names::TYPENAME | names::CLASS)
                && !(this.peek(1).is_name() && matches!(this.peek(2).kind, Kind::ColonColon | Kind::Less));
            let kind = if is_type {
                this.bump();
                TemplateParameterKind::Type
            } else if this.at_word(names::TEMPLATE) && this.peek(1).kind == Kind::Less {
                this.bump();
                this.scoped(Self::template_parameters);
                if !this.eat_word(names::CLASS) && !this.eat_word(names::TYPENAME) {
                    this.expected("'class'");
                }
                TemplateParameterKind::Template
            } else {
                TemplateParameterKind::Value(this.specifier(&mut Attributes::new()))
            };
            if this.at(Kind::Ellipsis) {
                let ellipsis = this.bump().span;
                this.error(ellipsis, "HLSL has no variadic templates");
            }
            let name = if this.token.is_name() {
                this.name()
            } else {
                Name { symbol: names::EMPTY, span: this.previous().span }
            };
            let default = this.eat(Kind::Equal).then(|| match kind {
                TemplateParameterKind::Value(_) => TemplateArgument::Value(this.element()),
                _ => TemplateArgument::Type(this.abstract_type()),
            });
            this.scopes.declare(name, class_of(kind));
            TemplateParameter { name, kind, default }
        })
    }

    pub(super) fn template_arguments(&mut self) -> List<TemplateArgument> {
        self.angle_bracketed(|this| {
            if this.starts_type(this.position) {
                TemplateArgument::Type(this.abstract_type())
            } else {
                TemplateArgument::Value(this.element())
            }
        })
    }

    /// Items separated by commas, between the `<` at hand and its `>`.
    fn angle_bracketed<T: crate::ast::Pooled>(&mut self, item: impl Fn(&mut Self) -> T) -> List<T> {
        let open = self.bump().span;
        let outer = std::mem::replace(&mut self.in_template_arguments, true);
        let mut items = SmallVec::<[T; 4]>::new();
        let mut more = !self.at(Kind::Greater);
        while more {
            items.push(self.nested(&item));
            more = self.eat(Kind::Comma);
        }
        self.in_template_arguments = outer;
        if !self.eat(Kind::Greater) {
            self.unclosed(Kind::Greater, open);
        }
        self.ast.list(&items)
    }
}
