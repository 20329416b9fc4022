//! Finds the loads and stores of neighbouring words that one instruction can do.

use hlslc_base::{HashMap, HashSet};
use hlslc_interface::Types;
use hlslc_ir::{Effect, Function, Op, Region, Value};
use smallvec::{SmallVec, smallvec};

use crate::dxbc::arrays::Arrays;
use crate::dxbc::tokens::file;

const MOST_BYTES: u32 = 16;
/// How many runs of loads stay open, so that finding one takes constant time.
const CANDIDATES: usize = 8;

/// The accesses of a run, each with its distance in words from the lowest, which comes first.
pub(super) type Run = SmallVec<[(Value, u32); 4]>;

#[derive(Default)]
pub(super) struct Runs {
    /// Under the access that does it all: the first load, or the last store.
    pub by_doer: HashMap<Value, Run>,
    /// The other accesses of those runs.
    pub done: HashSet<Value>,
}

/// Accesses with the same base differ by a known number of bytes.
#[derive(Clone, Copy, PartialEq)]
enum Base {
    /// A handle, an element, and the variable part of the offset.
    Buffer(Value, Value, Value),
    /// An array's number, and a row.
    Shared(u32, Value),
}

struct Open {
    base: Base,
    /// In the order of the code, each with its offset in bytes.
    accesses: SmallVec<[(Value, u32); 4]>,
    start: u32,
    end: u32,
}

pub(super) fn find(
    function: &Function,
    types: &Types,
    arrays: &Arrays<'_>,
    has_status: &dyn Fn(Value) -> bool,
) -> Runs {
    let mut finder = Finder { function, types, arrays, has_status, runs: Runs::default() };
    finder.region(function.body);
    finder.runs
}

struct Finder<'a> {
    function: &'a Function,
    types: &'a Types,
    arrays: &'a Arrays<'a>,
    has_status: &'a dyn Fn(Value) -> bool,
    runs: Runs,
}

impl Finder<'_> {
    fn region(&mut self, region: Region) {
        let (function, mut loads, mut stores) = (self.function, Vec::<Open>::new(), None::<Open>);
        for &value in &function.lists[region.instructions] {
            let (op, operands) = (function[value].op, function.operands(value));
            let is_fixed = || operands.first().is_some_and(|&place| function.is_read_only(self.types, place));
            if matches!(op.effect(), Effect::Pure | Effect::Lanewise) {
                continue;
            }
            let (access, reads) = (self.access(value), op.effect() == Effect::Reads);
            let extends = |run: &Open, access: &Open| {
                run.base == access.base && run.end == access.start && access.end - run.start <= MOST_BYTES
            };
            let keeps_stores = if reads {
                is_fixed()
            } else {
                stores.as_ref().zip(access.as_ref()).is_some_and(|(run, access)| extends(run, access))
            };
            if !keeps_stores {
                self.close(stores.take(), false);
            }
            if !reads {
                loads.drain(..).for_each(|run| self.close(Some(run), true));
            }
            match (access, &mut stores) {
                (Some(access), _) if reads => {
                    match loads.iter_mut().rev().take(CANDIDATES).find(|run| run.can_load(&access)) {
                        Some(run) => run.join(access),
                        None => loads.push(access),
                    }
                }
                (Some(access), Some(run)) => run.join(access),
                (Some(access), None) => stores = Some(access),
                _ if op.is_control() => {
                    function.regions_of(function[value].label()).iter().for_each(|&inner| self.region(inner))
                }
                _ => {}
            }
        }
    }

    /// The run of only `value`, if that reads or writes words of a buffer or of shared memory.
    fn access(&self, value: Value) -> Option<Open> {
        let (function, operands) = (self.function, self.function.operands(value));
        let (base, start, data) = match function[value].op {
            Op::RawLoad | Op::RawStore if !(self.has_status)(value) => {
                let (variable, start) = split_constant(function, operands[2]);
                (Base::Buffer(operands[0], operands[1], variable), start, operands.get(3))
            }
            Op::Load | Op::Store => {
                let root = Some(&function[function.root_of(operands[0])]).filter(|root| root.op == Op::Global)?;
                let column = self
                    .arrays
                    .global(root.id())
                    .filter(|column| column.array.file == file::SHARED && column.per_row == 1)?;
                let row = function.operands(operands[0]).get(1).copied().unwrap_or(Value::ABSENT);
                (Base::Shared(column.array.index().offset, row), 4 * column.word, operands.get(1))
            }
            _ => return None,
        };
        let ty = function[*data.unwrap_or(&value)].ty;
        let end = start.checked_add(self.types.scalar_of(ty)?.size() * self.types.lanes(ty))?;
        start.is_multiple_of(4).then(|| Open { base, accesses: smallvec![(value, start)], start, end })
    }

    fn close(&mut self, run: Option<Open>, is_load: bool) {
        let Some(Open { accesses, start, .. }) = run.filter(|run| run.accesses.len() > 1) else { return };
        let doer = accesses[if is_load { 0 } else { accesses.len() - 1 }].0;
        self.runs.done.extend(accesses.iter().map(|access| access.0).filter(|&access| access != doer));
        let mut run: Run = accesses.iter().map(|&(value, offset)| (value, (offset - start) / 4)).collect();
        run.sort_by_key(|access| access.1);
        self.runs.by_doer.insert(doer, run);
    }
}

impl Open {
    /// An address that is computed may not be there yet at the first load, so only a constant one can be the lowest.
    fn can_load(&self, access: &Open) -> bool {
        let is_computed = matches!(self.base, Base::Buffer(.., variable) if variable != Value::ABSENT);
        self.base == access.base
            && self.end.max(access.end) - self.start.min(access.start) <= MOST_BYTES
            && (access.start >= self.start || !is_computed)
    }

    fn join(&mut self, access: Open) {
        (self.start, self.end) = (self.start.min(access.start), self.end.max(access.end));
        self.accesses.extend(access.accesses);
    }
}

/// An integer as a value, which is absent for a constant, plus a number that is not negative.
pub(super) fn split_constant(function: &Function, integer: Value) -> (Value, u32) {
    let number =
        |value: Value| function.constant_bits(value).and_then(|bits| i32::try_from(bits).ok()).map(|bits| bits as u32);
    match (function.constant_bits(integer), function[integer].op, function.operands(integer)) {
        (Some(bits), ..) => (Value::ABSENT, bits as u32),
        (_, Op::Add, &[a, b]) => number(b).map(|b| (a, b)).or_else(|| Some((b, number(a)?))).unwrap_or((integer, 0)),
        _ => (integer, 0),
    }
}
