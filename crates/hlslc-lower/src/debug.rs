//! The source's scopes and variables, for debug information.

use hlslc_base::Span;
use hlslc_interface::TypeId;
use hlslc_ir::Value;
use hlslc_ir::debug::{self, Content, Context, MAX_DESCRIBED_SCALARS, Scope, ScopeKind, Subject};
use hlslc_sema::{self as sema, StmtKind};

use crate::body::Body;
use crate::place::Root;

impl Body<'_, '_> {
    /// An entry point's wrapper enters the scope of the function that it wraps.
    pub(crate) fn enter_function(&mut self, id: sema::FunctionId) {
        if self.context.module.debug.is_none() {
            return;
        }
        if self.context.function_scopes.slot(id).is_none() {
            let (program, source) = (self.program, &self.program[id]);
            let variables = [source.result].into_iter().chain(program[source.parameters].iter().copied());
            let types = variables.map(|each| program[each].ty.ty).filter(|&ty| !program.is_interface(ty));
            let signature = types.map(|ty| self.ty(ty)).collect();
            let owner = source.owner.map_or(String::new(), |owner| format!("{}::", program[owner].name));
            let name = owner + self.context.names.text(source.name);
            self.context.function_scopes[id] = self.add_scope(source.span, ScopeKind::Function { name, signature });
        }
        self.builder.context = self.context.function_scopes[id].unwrap_or_default();
    }

    /// Enters a scope for a block that declares something, unless it is a function's body.
    pub(crate) fn enter_block(&mut self, id: sema::StmtId, statements: &[sema::StmtId]) {
        let Some(symbols) = &self.context.module.debug else { return };
        if let Some(Context { scope: parent, .. }) = symbols.context(self.builder.context)
            && self.source.is_some_and(|function| self.program[function].body != Some(id))
            && statements.iter().any(|&each| matches!(self.program[each].kind, StmtKind::Declare(_)))
            && let Some(context) = self.add_scope(self.program[id].span, ScopeKind::Block { parent })
        {
            self.builder.context = context;
        }
    }

    fn add_scope(&mut self, span: Span, kind: ScopeKind) -> Option<debug::ContextId> {
        let symbols = self.context.module.debug.as_mut()?;
        let scope = symbols.scopes.push(Scope { span, kind });
        symbols.intern(Context { scope, call: None })
    }

    /// `argument` is a parameter's place in its list, from 1.
    #[inline]
    pub(crate) fn name_variable(&mut self, id: sema::VariableId, root: Root, argument: usize) {
        if self.context.module.debug.is_some()
            && let Root::Value(value) | Root::Pointer(value) = root
        {
            self.name_value(self.context.name_of(id), self.program[id].span, value, argument);
        }
    }

    /// `value` is the variable's, or a pointer to it.
    pub(crate) fn name_value(&mut self, name: &str, span: Span, value: Value, argument: usize) {
        let (context, types) = (self.builder.context, &*self.builder.types);
        let ty = match types[self.builder.ty(value)] {
            hlslc_interface::Type::Pointer(pointee) => pointee,
            _ => self.builder.ty(value),
        };
        if let Some(symbols) = &mut self.context.module.debug
            && let Some(Context { scope, .. }) = symbols.context(context)
            && ty != TypeId::VOID
            && !name.is_empty()
            && debug::scalar_count(types, ty) <= MAX_DESCRIBED_SCALARS
        {
            let variable = debug::Variable { name: name.into(), ty, span, scope, argument: argument as u32 };
            let subject = Subject { variable: symbols.variables.push(variable), context };
            self.builder.note(subject, 0, Content::Whole(value));
        }
    }
}
