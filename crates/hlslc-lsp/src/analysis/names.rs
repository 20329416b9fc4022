//! The names in a shader, those of macros included, and what each refers to.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use hlslc_base::{Span, Symbol};
use hlslc_sema::editor::{Meaning, Referent, Role};
use hlslc_sema::{FunctionId, Storage, StructId, Type, VariableId};
use hlslc_syntax::ast::Name;
use hlslc_syntax::journal::MacroDefinition;

use super::{Analysis, Place};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Code(Referent),
    /// With the name in its definition.
    Macro(Span),
}

#[derive(Clone, Copy)]
pub(crate) struct Occurrence {
    pub(crate) name: Name,
    pub(crate) target: Target,
    pub(crate) role: Role,
}

/// Equal for one thing in the analyses of different shaders.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Identity {
    pub(crate) name: String,
    origin: Origin,
}

#[derive(Clone, PartialEq, Eq)]
enum Origin {
    Declared(Arc<Path>, usize),
    /// Macros of one name stand in for each other from shader to shader, and so count as one.
    Macro,
    BuiltIn(Kind),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Namespace,
    Type,
    Struct,
    Enum,
    TypeParameter,
    Parameter,
    Local,
    Global,
    Constant,
    Field,
    Enumerator,
    Function,
    Method,
    Buffer,
    Macro,
    Annotation,
}

impl Analysis {
    pub(crate) fn occurrences(&self) -> impl Iterator<Item = Occurrence> {
        let definitions =
            self.journal.macros.iter().map(|each| (each.name, Target::Macro(each.name.span), Role::Definition));
        let uses = self.journal.macro_uses.iter().map(|each| (each.name, Target::Macro(each.definition), Role::Use));
        let code = self.index.mentions.iter().map(|each| (each.name, Target::Code(each.referent), each.role));
        definitions.chain(uses).chain(code).map(|(name, target, role)| Occurrence { name, target, role })
    }

    /// One for each name that the file spells, in order. Of several, the first counts.
    pub(crate) fn occurrences_in(&self, path: &Path) -> Vec<(Range<usize>, Occurrence)> {
        let readings: Vec<_> = self.readings(path).collect();
        let locate = |occurrence: Occurrence| {
            let span = self.spelled_span(occurrence.name.span);
            let (text, positions) = readings.iter().find(|reading| reading.1.contains(&span.start))?;
            let start = (span.start - positions.start) as usize;
            let name = self.name(occurrence.name.symbol);
            let range = start..start + span.end.checked_sub(span.start)? as usize;
            (text.content.get(range.clone())? == name).then_some((range, occurrence))
        };
        let mut found: Vec<_> = self.occurrences().filter_map(locate).collect();
        found.sort_by_key(|(range, occurrence)| (range.start, occurrence.role == Role::Use));
        found.dedup_by_key(|(range, _)| range.start);
        found
    }

    /// The name at `offset`, if the compiler met it there.
    pub(crate) fn occurrence_at(&self, path: &Path, offset: usize) -> Option<(Range<usize>, Occurrence)> {
        self.occurrences_in(path).into_iter().rfind(|(range, _)| (range.start..=range.end).contains(&offset))
    }

    /// The same, but a word in an inactive group or an unused macro is taken for the global of its name.
    pub(crate) fn occurrence_or_namesake_at(&self, path: &Path, offset: usize) -> Option<(Range<usize>, Occurrence)> {
        self.occurrence_at(path, offset).or_else(|| {
            let text = self.file(path)?.0;
            let range = text.word_at(offset)?;
            let is_member = text.lexemes_before(range.start).last().is_some_and(|last| text.spelling(last) == ".");
            let symbol = self.parsed.names.get(&text.content[range.clone()]).filter(|_| !is_member)?;
            let is_global = |each: &Occurrence| {
                let is_inner = matches!(
                    self.kind(each.target),
                    Kind::TypeParameter | Kind::Parameter | Kind::Local | Kind::Field | Kind::Method | Kind::Annotation
                );
                !is_inner && !self.is_local(each.target)
            };
            let namesake = self.occurrences().filter(|each| each.name.symbol == symbol).find(is_global)?;
            Some((range, Occurrence { name: Name { symbol, span: Span::NONE }, role: Role::Use, ..namesake }))
        })
    }

    /// The name in the declaration that `target` is known by.
    pub(crate) fn origin(&self, target: Target) -> Option<Span> {
        match target {
            Target::Code(referent) => self.index.origin(&self.program, referent),
            Target::Macro(span) => (!span.is_none()).then_some(span),
        }
    }

    pub(crate) fn identity(&self, occurrence: &Occurrence) -> Identity {
        let origin = match (occurrence.target, self.origin(occurrence.target).and_then(|span| self.spelled(span))) {
            (Target::Macro(_), _) => Origin::Macro,
            (_, Some(place)) => Origin::Declared(place.path, place.range.start),
            (target, None) => Origin::BuiltIn(self.kind(target)),
        };
        Identity { name: self.name(occurrence.name.symbol).into(), origin }
    }

    /// Where its letters are, or else the macro call that pastes it together.
    pub(crate) fn place_of(&self, name: Name) -> Option<Place> {
        self.spelled(name.span)
            .filter(|place| place.spelling() == self.name(name.symbol))
            .or_else(|| self.written(name.span))
    }

    /// The name in the declaration that has the body, or else in the first.
    pub(crate) fn definition(&self, occurrence: &Occurrence) -> Option<Span> {
        let origin = self.origin(occurrence.target)?;
        let defines = |each: &Occurrence| each.role == Role::Definition && self.origin(each.target) == Some(origin);
        Some(self.occurrences().find(defines).map_or(origin, |each| each.name.span))
    }

    pub(crate) fn macro_definition(&self, symbol: Symbol, span: Span) -> Option<&MacroDefinition> {
        self.journal.macros.iter().rfind(|each| (each.name.symbol, each.name.span) == (symbol, span))
    }

    pub(crate) fn owner_of_field(&self, field: VariableId) -> Option<StructId> {
        self.program.structs.iter().find(|(_, owner)| owner.fields.contains(&field)).map(|(id, _)| id)
    }

    /// The function whose parameter or result this is.
    pub(crate) fn function_of(&self, variable: VariableId) -> Option<FunctionId> {
        let has_it = |&id: &FunctionId| {
            self.program[id].result == variable || self.program[self.program[id].parameters].contains(&variable)
        };
        self.program.functions.ids().find(has_it)
    }

    /// Whether only its own function or template can name it.
    pub(crate) fn is_local(&self, target: Target) -> bool {
        match target {
            Target::Code(Referent::Variable(id)) => {
                matches!(self.program[id].storage, Storage::Local | Storage::StaticLocal | Storage::Parameter(_))
            }
            Target::Code(Referent::Declared(_, Meaning::TypeParameter(_) | Meaning::ValueParameter(..))) => true,
            _ => false,
        }
    }

    pub(crate) fn kind(&self, target: Target) -> Kind {
        let Target::Code(referent) = target else { return Kind::Macro };
        match referent {
            Referent::Variable(id) => match self.program[id].storage {
                Storage::Parameter(_) | Storage::Result => Kind::Parameter,
                Storage::Field { .. } => Kind::Field,
                Storage::Local | Storage::StaticLocal => Kind::Local,
                Storage::Static if self.program[id].ty.is_const => Kind::Constant,
                Storage::Static | Storage::GroupShared | Storage::Uniform { .. } => Kind::Global,
            },
            Referent::Function(id) if self.program[id].owner.is_some() => Kind::Method,
            Referent::Function(_) | Referent::Intrinsic(_) => Kind::Function,
            Referent::Buffer(_) => Kind::Buffer,
            Referent::Declared(_, meaning) => match meaning {
                Meaning::Type(ty) if matches!(self.program[ty], Type::Enum(_)) => Kind::Enum,
                Meaning::Type(_) | Meaning::TypeTemplate => Kind::Struct,
                Meaning::Alias(_) => Kind::Type,
                Meaning::Enumerator(..) => Kind::Enumerator,
                Meaning::Namespace => Kind::Namespace,
                Meaning::TypeParameter(_) => Kind::TypeParameter,
                Meaning::ValueParameter(..) | Meaning::VariableTemplate => Kind::Constant,
                Meaning::FunctionTemplate => Kind::Function,
            },
            Referent::Method(..) => Kind::Method,
            Referent::Swizzle(_) | Referent::BuiltinMember => Kind::Field,
            Referent::BuiltinType => Kind::Type,
            Referent::BuiltinConstant(_) => Kind::Constant,
            Referent::BuiltinName => Kind::Global,
            Referent::Attribute(_) | Referent::Semantic(_) => Kind::Annotation,
        }
    }
}
