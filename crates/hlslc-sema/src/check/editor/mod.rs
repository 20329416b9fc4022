//! Checking for an editor. The checker calls [`Checker::record`] wherever it meets a name, and a compile, which has no
//! recorder, pays one test there.

mod candidates;
mod mentions;

use hlslc_base::{HashMap, Span, Symbol};
use hlslc_syntax::Parser;
use hlslc_syntax::ast::{Item, Name};

pub(super) use self::mentions::builtin_referent;
use super::name::ScopeId;
use super::{Checker, Checking, Options};
use crate::editor::{CURSOR, Index, Indexed, Meaning, Referent, Role};
use crate::{AttributeKind, Function};

/// The value of a constant with more scalars than a matrix is not kept.
const MAX_SCALARS_SHOWN: u64 = 16;

#[derive(Clone, Default)]
pub(super) struct Recorder {
    index: Index,
    cursor: Option<Symbol>,
    /// The declarations of the entities that do not know their own.
    declared: HashMap<(ScopeId, Symbol), (Span, Meaning)>,
    open_namespaces: Vec<Span>,
}

/// As [`check`](crate::check), with the same diagnostics.
pub fn check_for_editor(parser: &mut Parser, options: &Options) -> Indexed {
    let mut checking = Checking::start(parser, options);
    let cursor = parser.parts().names.get(CURSOR);
    checking.tables.recorder = Some(Box::new(Recorder { cursor, ..Recorder::default() }));
    checking.run_to(parser, usize::MAX);
    checking.step(parser, |checker| checker.check_used_instances());

    let mut compiled = None;
    checking.step(parser, |checker| {
        compiled = checker.has_templates().then(|| checker.program.clone());
        checker.quietly(|checker| {
            checker.sketch_templates();
            checker.complete_index();
            Some(())
        });
        checker.tables.instantiation_errors.clear();
    });
    let index = checking.tables.recorder.map(|recorder| recorder.index).unwrap_or_default();
    Indexed { program: checking.program, compiled, index }
}

impl Recorder {
    /// `end` is the item's last token.
    #[cold]
    pub(super) fn follow_namespaces(&mut self, item: Item, end: Span) {
        match item {
            Item::OpenNamespace(name) => self.open_namespaces.push(name.map_or(end, |name| name.span)),
            Item::CloseNamespace => self.index.extents.extend(self.open_namespaces.pop().map(|start| start.to(end))),
            Item::Declaration(_) => {}
        }
    }
}

impl Checker<'_> {
    #[inline(always)]
    pub(super) fn record(&mut self, note: impl FnOnce(&mut Self)) {
        if self.tables.recorder.is_some() {
            std::hint::cold_path();
            note(self);
        }
    }

    fn recorder(&mut self) -> &mut Recorder {
        self.tables.recorder.get_or_insert_default()
    }

    /// Adds what the finished program can tell.
    fn complete_index(&mut self) {
        for id in self.program.buffers.ids() {
            let name = Name { symbol: self.program[id].name, span: self.program[id].span };
            self.mention(name, Referent::Buffer(id), Role::Definition);
        }
        for id in self.program.variables.ids() {
            let variable = self.program[id];
            if let Some(semantic) = variable.annotations.semantic {
                self.mention(semantic, Referent::Semantic(id), Role::Use);
            }
            if variable.ty.is_const
                && self.leaf_count(variable.ty.ty) <= MAX_SCALARS_SHOWN
                && let Some(scalars) = self.evaluate_variable(id, 0)
            {
                self.recorder().index.values.insert(id, scalars.to_vec());
            }
        }
        for id in self.program.functions.ids() {
            self.mention_patch_constant_function(self.program[id]);
            if let Some(template) = self.template_of(id) {
                let span = self.tables.templates[template].name.span;
                self.recorder().index.first_declarations.insert(id, span);
            }
        }
        if self.recorder().cursor.is_some() && !self.recorder().index.has_met_cursor {
            self.offer_names(ScopeId::GLOBAL);
            self.recorder().index.has_met_cursor = false;
        }
        let index = &self.recorder().index;
        let candidates = index.candidates.iter().map(|candidate| candidate.1);
        let referents = index.mentions.iter().map(|mention| mention.referent).chain(candidates);
        let builtins: Vec<_> =
            referents.filter(|each| matches!(each, Referent::Intrinsic(_) | Referent::Method(..))).collect();
        for referent in builtins {
            if !self.recorder().index.signatures.contains_key(&referent) {
                let signatures = self.builtin_signatures(referent);
                self.recorder().index.signatures.insert(referent, signatures);
            }
        }
    }

    /// A hull shader names it in a string.
    fn mention_patch_constant_function(&mut self, hull: Function) -> Option<()> {
        let attribute = self.program.attribute(hull.attributes, AttributeKind::PatchConstantFunc)?;
        let &argument = self.program[attribute.arguments].first()?;
        let (symbol, quoted) = (self.program.string(argument)?, self.span(argument));
        let function = *self.program.functions_named(self.names, self.text(symbol)).last()?;
        let span = Span::new(quoted.start + 1, quoted.end.checked_sub(1)?);
        self.mention(Name { symbol, span }, Referent::Function(function), Role::Use);
        Some(())
    }
}
