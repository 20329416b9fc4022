//! The names that the current item declares, which the checker has not seen yet.

use hlslc_base::{HashMap, HashSet, IndexVec, Symbol};
use smallvec::SmallVec;

use super::Cursor;
use crate::NameClass;
use crate::ast::{Name, Path, Segment};

#[derive(Default)]
pub(super) struct Scopes {
    classes: IndexVec<Symbol, Option<NameClass>>,
    /// Each name that was declared, with the class that it had before.
    shadowed: Vec<(Symbol, Option<NameClass>)>,
    /// The members of this item's structs, by the struct's name and their own.
    members: HashMap<(Symbol, Symbol), NameClass>,
    /// Structs and namespaces whose members need no qualifier here: bases, the owner of a method defined out of line,
    /// and what `using namespace` names.
    opened: Vec<(bool, SmallVec<[Segment; 2]>)>,
    /// The names of member templates, from all items. After `.` the struct is not known, so only the name can tell.
    pub(super) templates: HashSet<Symbol>,
}

#[derive(Clone, Copy)]
pub(super) struct Mark {
    shadowed: usize,
    opened: usize,
}

impl Scopes {
    #[inline]
    pub(super) fn declare(&mut self, name: Name, class: NameClass) {
        self.shadowed.push((name.symbol, self.classes.slot(name.symbol).replace(class)));
    }

    #[inline]
    pub(super) fn class(&self, name: Symbol) -> Option<NameClass> {
        *self.classes.get(name)?
    }

    pub(super) fn open(&mut self, global: bool, path: &[Segment]) {
        self.opened.push((global, path.into()));
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { shadowed: self.shadowed.len(), opened: self.opened.len() }
    }

    /// Remembers all that was declared since `mark` as the members of `owner`.
    pub(super) fn record_members(&mut self, owner: Symbol, mark: Mark) {
        for &(name, _) in &self.shadowed[mark.shadowed..] {
            self.members.extend(self.classes[name].map(|class| ((owner, name), class)));
        }
    }

    pub(super) fn leave(&mut self, mark: Mark) {
        for (name, class) in self.shadowed.drain(mark.shadowed..).rev() {
            self.classes[name] = class;
        }
        self.opened.truncate(mark.opened);
    }

    pub(super) fn clear(&mut self) {
        self.leave(Mark { shadowed: 0, opened: 0 });
        if !self.members.is_empty() {
            self.members = HashMap::default();
        }
    }
}

impl Cursor<'_> {
    #[inline(always)]
    pub(super) fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.scopes.mark();
        let result = parse(self);
        self.scopes.leave(mark);
        result
    }

    pub(super) fn open_scope(&mut self, path: Path) {
        self.scopes.open(path.global, &self.ast[path.segments]);
    }

    #[inline]
    pub(super) fn classify(&self, global: bool, path: &[Segment]) -> NameClass {
        if !global {
            if let Some(class) = self.scopes.class(path[0].name.symbol) {
                match path {
                    [.., owner, member] => {
                        let known = self.scopes.members.get(&(owner.name.symbol, member.name.symbol));
                        if known.is_some() || class != NameClass::Value {
                            return known.copied().unwrap_or(NameClass::Unknown);
                        }
                    }
                    _ => return class,
                }
            }
            for (global, scope) in self.scopes.opened.iter().rev() {
                let qualified: SmallVec<[Segment; 4]> = scope.iter().chain(path).copied().collect();
                let class = self.lookup.classify(self.ast, self.names, *global, &qualified);
                if class != NameClass::Unknown {
                    return class;
                }
            }
        }
        self.lookup.classify(self.ast, self.names, global, path)
    }
}
