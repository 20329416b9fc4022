//! Orders the simultaneous copies of a jump, so that none overwrites what another still needs.

use hlslc_base::HashMap;
use smallvec::SmallVec;

use super::allocate::Home;
use super::coalesce::NEIGHBOURS;
use super::finish::{Finisher, Move};
use super::groups::LANES;
use super::instruction::{Bundle, Instruction};
use super::{Register, Temporary, Usage};

struct Pending {
    /// `None` once it has been made.
    copies: Vec<Option<Move>>,
    /// For each target that is still to be written: its copy, and how many others read it.
    targets: HashMap<Home, (usize, u32)>,
    ready: Vec<usize>,
}

impl Pending {
    /// A copy no longer needs `sources`.
    fn release(&mut self, sources: &[Home]) {
        for source in sources {
            if let Some((copy, readers)) = self.targets.get_mut(source) {
                *readers -= 1;
                self.ready.extend((*readers == 0).then_some(*copy));
            }
        }
    }
}

impl Finisher<'_> {
    pub(super) fn copies(&mut self, jump: &Instruction) {
        let pairs = jump.operands.chunks_exact(2).map(|pair| [pair[0], pair[1]]);
        let needed =
            pairs.filter(|[target, source]| source.usage == Usage::PerLane && !self.is_idle(target, source, 0));
        let mut pending = self.pending(needed.collect());
        // The copies before `cursor` hold up no others. The last ones that did now read the spare register.
        let (mut cursor, mut spare_readers) = (0, SmallVec::<[usize; LANES]>::new());
        loop {
            let mut moves: Vec<Move> = Vec::new();
            for copy in std::mem::take(&mut pending.ready) {
                let Some(copy) = pending.copies[copy].take() else { continue };
                if let Some(target) = self.home(&copy[0], 0) {
                    pending.targets.remove(&target);
                }
                pending.release(&self.needs(&copy));
                let mut recent = moves.iter_mut().rev().take(NEIGHBOURS);
                match recent.find(|other| (0..2).all(|side| self.is_sibling(&other[side], &copy[side]))) {
                    Some(other) => other.iter_mut().zip(copy).for_each(|(all, one)| all.push(one.lanes()[0])),
                    None => moves.push(copy),
                }
            }
            if moves.is_empty() {
                let holds_up = |copy: &Move| self.needs(copy).iter().any(|home| pending.targets.contains_key(home));
                let mut rest = (cursor..pending.copies.len()).filter_map(|at| Some((at, pending.copies[at]?)));
                let Some((first, copy)) = rest.find(|(_, copy)| holds_up(copy)) else { return };
                let is_alike = |(_, other): &(usize, Move)| holds_up(other) && self.is_sibling(&copy[1], &other[1]);
                let nearby =
                    (first..pending.copies.len()).take(NEIGHBOURS).filter_map(|at| Some((at, pending.copies[at]?)));
                let saved: SmallVec<[(usize, Move); LANES]> = nearby.filter(is_alike).take(LANES).collect();
                let spare = self.spare_register(spare_readers.iter().any(|&reader| pending.copies[reader].is_some()));
                let mut saving = [Bundle::of(Usage::Written, spare), copy[1]].map(|operand| operand.picked([]));
                for (&(at, copy), lane) in saved.iter().zip(spare.index()..) {
                    pending.copies[at] = Some([copy[0], Bundle::of(Usage::PerLane, Temporary::new(lane))]);
                    pending.release(&self.needs(&copy));
                    saving.iter_mut().zip([lane as u32, copy[1].lanes()[0]]).for_each(|(all, one)| all.push(one));
                }
                moves.push(saving);
                (cursor, spare_readers) = (first + 1, saved.iter().map(|&(at, _)| at).collect());
            }
            moves.iter().for_each(|pair| self.instruction(self.code.move_opcode, jump.span, pair));
        }
    }

    fn pending(&self, copies: Vec<Move>) -> Pending {
        let homes = copies.iter().enumerate().filter_map(|(at, copy)| Some((self.home(&copy[0], 0)?, (at, 0))));
        let mut targets: HashMap<Home, (usize, u32)> = homes.collect();
        for source in copies.iter().flat_map(|copy| self.needs(copy)) {
            targets.entry(source).and_modify(|(_, readers)| *readers += 1);
        }
        let is_ready = |&at: &usize| self.home(&copies[at][0], 0).is_none_or(|home| targets[&home].1 == 0);
        let ready = (0..copies.len()).filter(is_ready).collect();
        Pending { copies: copies.into_iter().map(Some).collect(), targets, ready }
    }

    /// The lanes that a copy reads, but for its own target.
    fn needs(&self, [target, source]: &Move) -> SmallVec<[Home; 3]> {
        let addresses = source.register(&self.code.registers).into_iter().flat_map(Register::addresses);
        let homes = source.temporaries().chain(addresses).map(|temporary| self.homes[temporary]);
        homes.filter(|&home| Some(home) != self.home(target, 0)).collect()
    }

    /// The first of four temporaries that nothing else uses, for breaking cycles.
    fn spare_register(&mut self, is_last_taken: bool) -> Temporary {
        let spare = self.spare.filter(|_| !is_last_taken).unwrap_or_else(|| {
            let (first, register) = (self.homes.next_id(), self.program.temporary_count);
            (0..LANES as u8).for_each(|lane| _ = self.homes.push(Home { register, lane }));
            self.program.temporary_count += 1;
            first
        });
        *self.spare.insert(spare)
    }

    fn is_sibling(&self, a: &Bundle, b: &Bundle) -> bool {
        let register = |operand| self.home(operand, 0).map(|home| home.register);
        (a.bank, a.modifiers, register(a)) == (b.bank, b.modifiers, register(b))
    }
}
