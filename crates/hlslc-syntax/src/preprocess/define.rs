//! The table of macros, and `#define`.

use hlslc_base::{IndexVec, List, ListPool, Span, Symbol, define_index};
use smallvec::SmallVec;

use super::Preprocessor;
use super::predefined::Builtin;
use crate::names;
use crate::token::{Flags, Kind, Token};

define_index! { pub(super) struct MacroId; }

#[derive(Clone, Copy)]
pub(super) struct Macro {
    pub(super) name_span: Span,
    pub(super) body: List<Token>,
    pub(super) form: Form,
    /// The body has `##`, or a `#` that makes a string.
    pub(super) has_operators: bool,
    /// Its expansion is being read.
    pub(super) active: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Object,
    /// The variable arguments are the last of the `parameters`.
    Function {
        parameters: u32,
        variadic: bool,
    },
    Builtin(Builtin),
}

#[derive(Default)]
pub(super) struct Macros {
    by_name: IndexVec<Symbol, Option<MacroId>>,
    definitions: IndexVec<MacroId, Macro>,
    pub(super) bodies: ListPool<Token>,
    /// What `#pragma push_macro` put aside.
    saved: Vec<(Symbol, Option<MacroId>)>,
}

impl Macros {
    #[inline]
    pub(super) fn get(&self, name: Symbol) -> Option<&Macro> {
        Some(&self.definitions[(*self.by_name.get(name)?)?])
    }

    pub(super) fn insert(&mut self, name: Symbol, definition: Macro) {
        *self.by_name.slot(name) = Some(self.definitions.push(definition));
    }

    pub(super) fn remove(&mut self, name: Symbol) {
        *self.by_name.slot(name) = None;
    }

    #[inline]
    pub(super) fn set_active(&mut self, name: Symbol, active: bool) {
        if let Some(&Some(id)) = self.by_name.get(name) {
            self.definitions[id].active = active;
        }
    }

    pub(super) fn save(&mut self, name: Symbol) {
        self.saved.push((name, *self.by_name.slot(name)));
    }

    pub(super) fn restore(&mut self, name: Symbol) {
        if let Some(index) = self.saved.iter().rposition(|saved| saved.0 == name) {
            *self.by_name.slot(name) = self.saved.remove(index).1;
        }
    }

    fn are_same(&self, a: &Macro, b: &Macro) -> bool {
        let essence = |token: &Token| (token.kind, token.symbol);
        a.form == b.form && self.bodies[a.body].iter().map(essence).eq(self.bodies[b.body].iter().map(essence))
    }
}

impl Preprocessor<'_> {
    pub(super) fn define(&mut self) {
        let Some(name) = self.macro_name() else { return };
        if name.symbol == names::DEFINED {
            return self.error(name.span, "'defined' cannot be the name of a macro");
        }
        let mut parameters = SmallVec::new();
        let mut form = Form::Object;
        let mut token = self.next_in_line();
        if token.kind == Kind::OpenParen && !token.flags.contains(Flags::SPACE_BEFORE) {
            let Some(variadic) = self.macro_parameters(&mut parameters) else { return };
            form = Form::Function { parameters: parameters.len() as u32, variadic };
            token = self.next_in_line();
        }
        let start = self.scratch.len();
        let mut has_operators = false;
        while token.kind != Kind::End {
            has_operators |= token.kind == Kind::HashHash || (token.kind == Kind::Hash && form != Form::Object);
            if let Some(index) = parameters.iter().position(|&parameter| parameter == token.symbol) {
                (token.kind, token.symbol) = (Kind::Parameter, Symbol::new(index));
            }
            self.scratch.push(token);
            token = self.next_in_line();
        }
        let fault = if has_operators { misplaced_operator(&self.scratch[start..], form) } else { None };
        let body = self.macros.bodies.add(&self.scratch[start..]);
        self.scratch.truncate(start);
        if let Some((span, message)) = fault {
            return self.error(span, message);
        }
        let definition = Macro { name_span: name.span, body, form, has_operators, active: false };
        if let Some(earlier) =
            self.macros.get(name.symbol).filter(|earlier| !self.macros.are_same(earlier, &definition))
        {
            let message = format!("'{}' macro redefined", self.names.text(name.symbol));
            let warning = hlslc_base::Diagnostic::warning("macro-redefined", name.span, message);
            self.diagnostics.report(warning.with_note(earlier.name_span, "the previous definition is here"));
        }
        self.macros.insert(name.symbol, definition);
        self.record(|this| this.record_definition(name.symbol));
    }

    pub(super) fn macro_name(&mut self) -> Option<Token> {
        let name = self.next_in_line();
        if name.kind != Kind::Identifier {
            self.error(name.span, "expected the name of a macro");
            return None;
        }
        Some(name)
    }

    /// Reads up to the closing parenthesis, and returns whether the macro is variadic.
    fn macro_parameters(&mut self, parameters: &mut SmallVec<[Symbol; 8]>) -> Option<bool> {
        let (span, message) = loop {
            let name = self.next_in_line();
            let mut next = name;
            match name.kind {
                Kind::CloseParen if parameters.is_empty() => return Some(false),
                Kind::Ellipsis => parameters.push(names::VA_ARGS),
                Kind::Identifier if parameters.contains(&name.symbol) => {
                    break (name.span, "the macro already has a parameter of this name");
                }
                Kind::Identifier => {
                    parameters.push(name.symbol);
                    next = self.next_in_line();
                }
                _ => break (name.span, "expected the name of a macro parameter"),
            }
            let variadic = next.kind == Kind::Ellipsis;
            if variadic {
                next = self.next_in_line();
            }
            match next.kind {
                Kind::CloseParen => return Some(variadic),
                Kind::Comma if !variadic => {}
                _ => break (next.span, "expected ')' after the macro's parameters"),
            }
        };
        self.error(span, message);
        None
    }
}

fn misplaced_operator(body: &[Token], form: Form) -> Option<(Span, &'static str)> {
    body.iter().enumerate().find_map(|(index, token)| match (token.kind, body.get(index + 1).map(|next| next.kind)) {
        (Kind::HashHash, next) if index == 0 || next.is_none() => {
            Some((token.span, "'##' cannot be at either end of a macro"))
        }
        (Kind::Hash, next) if form != Form::Object && next != Some(Kind::Parameter) => {
            Some((token.span, "'#' must be followed by a macro parameter"))
        }
        _ => None,
    })
}
