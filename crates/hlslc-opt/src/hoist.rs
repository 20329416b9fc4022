//! Computing once, before a control instruction, what is computed in both arms of it, or both in it and after it.
//!
//! No path gains an instruction unless it leaves early, and then only a harmless one.

use std::hash::{Hash, Hasher};

use hlslc_base::{FxHasher, HashMap, IndexVec, List, define_index};
use hlslc_interface::Types;
use hlslc_ir::debug::Content;
use hlslc_ir::{Effect, Flags, Function, Op, Region, Value};

use crate::cost;

define_index! { struct RegionId; }

/// Equal values that share a scope must have been merged already.
pub fn hoist(types: &Types, function: &mut Function) {
    if function.controls.is_empty() {
        return;
    }
    let count = function.instructions.len();
    let mut hoister = Hoister {
        types,
        function,
        regions: IndexVec::new(),
        values: IndexVec::filled(Placement::default(), count),
        latest: HashMap::with_capacity_and_hasher(count / 4, Default::default()),
        hoisted: HashMap::default(),
    };
    hoister.region(hoister.function.body, None);
    if !hoister.hoisted.is_empty() {
        hoister.function.body.instructions = hoister.relist(hoister.function.body);
        for note in &mut hoister.function.notes {
            if let Content::Part(value, _) = &mut note.content {
                *value = hoister.values[*value].replacement.unwrap_or(*value);
            }
        }
    }
}

struct Hoister<'a> {
    types: &'a Types,
    function: &'a mut Function,
    regions: IndexVec<RegionId, RegionState>,
    values: IndexVec<Value, Placement>,
    /// The last movable instruction with each hash, of the forms that are no value's first user.
    latest: HashMap<u64, Value>,
    /// What now stands before each control instruction, in order, with what has since moved further out.
    hoisted: HashMap<Value, Vec<Value>>,
}

#[derive(Clone, Copy)]
struct RegionState {
    /// The control instruction that owns it, and that one's region.
    owner: Option<(Value, RegionId)>,
    is_open: bool,
}

#[derive(Clone, Copy, Default)]
struct Placement {
    region: Option<RegionId>,
    /// Whether a control instruction comes earlier in that region, so that it may be skipped.
    is_guarded: bool,
    before: Option<Value>,
    replacement: Option<Value>,
    /// The last movable instruction of the first form that has this value as its newest operand.
    first_user: Option<Value>,
}

impl Hoister<'_> {
    fn region(&mut self, region: Region, owner: Option<(Value, RegionId)>) {
        let id = self.regions.push(RegionState { owner, is_open: true });
        let mut is_guarded = false;
        for position in 0..region.instructions.len() {
            let value = self.function.lists[region.instructions][position];
            let instruction = self.function[value];
            let mut newest = Value::ABSENT;
            for operand in &mut self.function.lists[instruction.operands] {
                *operand = self.values[*operand].replacement.unwrap_or(*operand);
                newest = newest.max(*operand);
            }
            self.values[value] = Placement { region: Some(id), is_guarded, ..Placement::default() };
            if instruction.op.is_control() {
                for index in 0..self.function.regions_of(instruction.label()).len() {
                    self.region(self.function.regions_of(instruction.label())[index], Some((value, id)));
                }
                is_guarded = true;
            } else if self.is_movable(value) {
                let first_user = self.values[newest].first_user;
                match first_user {
                    Some(user) if !self.are_equal(user, value) => self.look_up(value, id),
                    Some(user) if self.replace(user, value, id) => {}
                    _ => self.values[newest].first_user = Some(value),
                }
            }
        }
        self.regions[id].is_open = false;
    }

    fn look_up(&mut self, value: Value, current: RegionId) {
        let hash = self.hash(value);
        if let Some(earlier) = self.latest.insert(hash, value)
            && self.are_equal(earlier, value)
            && self.replace(earlier, value, current)
        {
            self.latest.insert(hash, earlier);
        }
    }

    /// Returns whether `earlier` takes the place of its equal.
    fn replace(&mut self, earlier: Value, later: Value, current: RegionId) -> bool {
        let is_in_scope = self.bring_into_scope(earlier, later, current);
        if is_in_scope {
            self.values[later].replacement = Some(earlier);
            self.function[earlier].flags = self.function[earlier].flags | self.function[later].flags;
        }
        is_in_scope
    }

    fn is_movable(&self, value: Value) -> bool {
        match self.function[value].op {
            Op::Load | Op::RawLoad | Op::TexelLoad => {
                self.function.is_read_only(self.types, self.function.operands(value)[0])
            }
            op => matches!(op.effect(), Effect::Pure | Effect::Lanewise | Effect::Derivative),
        }
    }

    /// Moves `earlier` out of its region if that pays, and returns whether it is then in scope for `later`.
    fn bring_into_scope(&mut self, earlier: Value, later: Value, current: RegionId) -> bool {
        let Some(home) = self.values[earlier].region else { return false };
        let (mut region, mut control) = (home, None);
        while let RegionState { owner: Some((owner, outer)), is_open: false } = self.regions[region] {
            (region, control) = (outer, Some(owner));
        }
        let Some(control) = control else { return true };
        let owner = self.regions[current].owner;
        let is_in_both_arms = self.function[control].op == Op::If
            && owner == Some((control, region))
            && owner == self.regions[home].owner;
        let always_runs = is_in_both_arms && !self.values[earlier].is_guarded && !self.values[later].is_guarded;
        if !always_runs
            && !((is_in_both_arms || region == current) && cost::can_speculate(self.types, self.function, earlier))
        {
            return false;
        }
        let is_guarded = self.values[control].is_guarded || !always_runs;
        self.values[earlier] =
            Placement { region: Some(region), is_guarded, before: Some(control), ..self.values[earlier] };
        self.hoisted.entry(control).or_default().push(earlier);
        true
    }

    fn hash(&self, value: Value) -> u64 {
        let (instruction, mut hasher) = (&self.function[value], FxHasher::default());
        (instruction.op, instruction.ty, instruction.immediate).hash(&mut hasher);
        self.function.operands(value).iter().for_each(|operand| operand.hash(&mut hasher));
        hasher.finish()
    }

    fn are_equal(&self, a: Value, b: Value) -> bool {
        let key = |value: Value| {
            let instruction = &self.function[value];
            (instruction.op, instruction.ty, instruction.immediate, instruction.flags & Flags::NON_UNIFORM)
        };
        key(a) == key(b) && self.function.operands(a).iter().eq(self.function.operands(b))
    }

    fn relist(&mut self, region: Region) -> List<Value> {
        let mut list = Vec::with_capacity(region.instructions.len());
        for position in 0..region.instructions.len() {
            let value = self.function.lists[region.instructions][position];
            if self.function[value].op.is_control() {
                let hoisted = self.hoisted.remove(&value).into_iter().flatten();
                list.extend(hoisted.filter(|&each| self.values[each].before == Some(value)));
                let regions = self.function.controls[self.function[value].label()].regions;
                for index in 0..regions.len() {
                    self.function.regions[regions][index].instructions =
                        self.relist(self.function.regions[regions][index]);
                }
            }
            if self.values[value].before.is_none() && self.values[value].replacement.is_none() {
                list.push(value);
            }
        }
        self.function.lists.add(&list)
    }
}
