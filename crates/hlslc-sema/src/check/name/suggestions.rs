//! Errors for names that are not there, with a guess at what was meant.

use hlslc_base::{Diagnostic, nearest};
use hlslc_syntax::ast::Name;

use super::{ScopeId, Want};
use crate::builtins::nearest_type;
use crate::check::Checker;
use crate::{Intrinsic, Ty, Type};

/// A guess looks at every name, so a file full of errors gets only a few.
const MAX_GUESSES: usize = 32;

impl Checker<'_> {
    #[cold]
    pub(in crate::check) fn undeclared<T>(&mut self, name: Name, want: Want) -> Option<T> {
        let text = self.text(name.symbol);
        let message = match want {
            Want::Anything => format!("use of undeclared identifier '{text}'"),
            Want::Scope => format!("unknown type name '{text}'"),
        };
        let scopes: Vec<ScopeId> = self.scopes.outward(self.scope).collect();
        let functions = Intrinsic::all().filter(|_| want == Want::Anything);
        self.report_with_guess(name, message, |checker| {
            let own = checker.names_in(&scopes, want);
            glsl_spelling(text)
                .or_else(|| nearest(text, own.into_iter().chain(functions.map(|each| each.name()))).map(String::from))
                .or_else(|| nearest_type(text))
        });
        None
    }

    /// `scope` is that of a struct, enum or namespace, and `builtins` are the methods of an object.
    #[cold]
    pub(in crate::check) fn no_member(&mut self, name: Name, owner: &str, scope: Option<ScopeId>, builtins: &[&str]) {
        let text = self.text(name.symbol);
        self.report_with_guess(name, format!("no member named '{text}' in '{owner}'"), |checker| {
            let own = checker.names_in(scope.as_slice(), Want::Anything);
            nearest(text, own.into_iter().chain(builtins.iter().copied())).map(String::from)
        });
    }

    pub(in crate::check) fn scope_of_members(&self, ty: Ty) -> Option<ScopeId> {
        if let Type::Struct(id) = self.program[ty] { Some(self.scopes.of_struct[id]) } else { None }
    }

    fn report_with_guess(&mut self, name: Name, message: String, guess: impl FnOnce(&Self) -> Option<String>) {
        let mut error = Diagnostic::error(name.span, message);
        if self.trials == 0
            && self.diagnostics.error_count() < MAX_GUESSES
            && let Some(guess) = guess(self)
        {
            error = error.with_fix(name.span, format!("did you mean '{guess}'?"), guess);
        }
        self.diagnostics.report(error);
    }

    fn names_in(&self, scopes: &[ScopeId], want: Want) -> Vec<&str> {
        let scopes: Vec<_> = scopes.iter().flat_map(|&scope| self.scopes.with_imports(scope)).collect();
        let declared =
            self.scopes.entries().filter(|&(scope, _, entity)| want.filter()(entity) && scopes.contains(&scope));
        declared.map(|(_, name, _)| self.text(name)).collect()
    }
}

/// HLSL's name for something of GLSL's.
fn glsl_spelling(name: &str) -> Option<String> {
    const FUNCTIONS: [(&str, &str); 6] = [
        ("mix", "lerp"),
        ("fract", "frac"),
        ("inversesqrt", "rsqrt"),
        ("dFdx", "ddx"),
        ("dFdy", "ddy"),
        ("floatBitsToUint", "asuint"),
    ];
    const VECTORS: [(&str, &str); 4] = [("vec", "float"), ("ivec", "int"), ("uvec", "uint"), ("bvec", "bool")];
    match name.split_at_checked(name.len().checked_sub(1)?)? {
        ("mat", size @ ("2" | "3" | "4")) => Some(format!("float{size}x{size}")),
        (stem, size @ ("2" | "3" | "4")) => VECTORS.iter().find(|row| row.0 == stem).map(|row| [row.1, size].concat()),
        _ => FUNCTIONS.iter().find(|row| row.0 == name).map(|row| row.1.into()),
    }
}
