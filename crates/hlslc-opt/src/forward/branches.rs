//! `if` and `switch`.

use hlslc_base::Format;
use hlslc_ir::{Hint, Label, Op, Region, Value, Values};

use super::frames::FrameId;
use super::{Binding, Evaluated, Evaluator, Flow};

/// The most that both arms together may cost, for an `if` to become selects unasked.
const FLATTEN_COST: u32 = 12;
/// The same for DXBC, where a branch costs as much as several vector instructions.
const DXBC_FLATTEN_COST: u32 = 24;
/// How many early exits in a row become nested `if`s. Each level has results of its own, so a long row is better off
/// exiting one block.
const MAX_TAIL_NESTING: u32 = 3;

/// An `if` of the source whose condition is not known.
#[derive(Clone, Copy)]
struct Branch {
    old: Value,
    label: Label,
    hint: Hint,
    condition: Value,
    /// The regions of the source, for a true condition and then a false one.
    arms: [usize; 2],
}

impl<'a> Evaluator<'a> {
    /// `rest` follows the `if` in its region. The flow is never `Next` if `rest` was evaluated too.
    pub(super) fn branch(&mut self, old: Value, rest: &'a [Value]) -> Evaluated {
        let (source, label) = (self.call.source, self.call.source[old].label());
        let (mut condition, mut arms) = (self.value(source.operands(old)[0]), [0, 1]);
        if self.builder.function[condition].op == Op::Not {
            (condition, arms) = (self.builder.function.operands(condition)[0], [1, 0]);
        }
        if let Some(truth) = self.truth(condition) {
            return self.folded(old, arms[usize::from(!truth)]);
        }
        let branch = Branch { old, label, hint: source.controls[label].hint, condition, arms };
        let facts = &self.call.survey.labels[label];
        let most = if self.format == Format::Dxbc { DXBC_FLATTEN_COST } else { FLATTEN_COST };
        let is_cheap = self.round.settings.prefers_branches.map_or(facts.contents.cost <= most, |prefers| !prefers);
        let is_wanted = self.round.settings.optimizes && (is_cheap || branch.hint == Hint::Flatten);
        if !facts.contents.needs_branch && (is_wanted || facts.contents.cost == 0) {
            return self.flatten(branch);
        }
        if is_wanted && self.conditional_discard(branch) {
            return Ok(Flow::Next);
        }
        let Some(leaving) = arms.iter().position(|&arm| !facts.is_exited_from[arm]) else {
            return self.two_armed(branch);
        };
        let jump = source.terminator(source.regions_of(label)[arms[leaving]]);
        let ends_alike = rest.last().is_some_and(|&last| {
            let [a, b] = [jump, last].map(|each| (source[each].op, source[each].immediate));
            a == b
        });
        match self.target_of(jump) {
            Some(target) if ends_alike && self.round.is_first && self.tail_nesting < MAX_TAIL_NESTING => {
                self.tail_nesting += 1;
                let flow = self.with_rest_in_arm(branch, leaving, rest, target);
                self.tail_nesting -= 1;
                flow
            }
            _ => self.guard(branch, leaving),
        }
    }

    /// Replaces an `if` that does nothing but discard with a `discard` that has its condition.
    fn conditional_discard(&mut self, branch: Branch) -> bool {
        let source = self.call.source;
        let arms = branch.arms.map(|arm| &source.lists[source.regions_of(branch.label)[arm].instructions]);
        let (discard, holds) = match arms {
            [&[discard, _], [_]] => (discard, true),
            [[_], &[discard, _]] => (discard, false),
            _ => return false,
        };
        let mut jumps = arms.iter().map(|arm| source[arm[arm.len() - 1]]);
        let rejoins = jumps.all(|jump| jump.op == Op::Exit && jump.label() == branch.label && jump.operands.is_empty());
        // SPIR-V has only the branch.
        let can_merge = self.format != Format::Spirv && branch.hint != Hint::Branch;
        if !can_merge || !rejoins || source[discard].op != Op::Discard {
            return false;
        }
        self.adopt_origin(discard);
        let outer = if holds { branch.condition } else { self.builder.arithmetic(Op::Not, &[branch.condition]) };
        let inner = self.value(source.operands(discard)[0]);
        let both = self.builder.arithmetic(Op::And, &[outer, inner]);
        self.builder.emit(Op::Discard, source[discard].ty, &[both]);
        true
    }

    fn two_armed(&mut self, branch: Branch) -> Evaluated {
        let source = self.call.source;
        let results = self.types_of(source.results_of(branch.label));
        let frame = self.open_branch(branch, &results);
        self.bind(branch.old, Binding::Frame(frame));
        for side in 0..2 {
            self.begin_arm(branch, side);
            let flow = self.region(source.regions_of(branch.label)[branch.arms[side]])?;
            self.end_region(flow);
        }
        let outcome = self.close(&results);
        Ok(self.conclude(branch.label, outcome))
    }

    /// One arm never comes back, so the other can follow the `if`, where its values stay in scope.
    fn guard(&mut self, branch: Branch, leaving: usize) -> Evaluated {
        let frame = self.open_branch(branch, &[]);
        for side in 0..2 {
            self.begin_arm(branch, side);
            let region = self.call.source.regions_of(branch.label)[branch.arms[side]];
            let flow = if side == leaving { self.region(region)? } else { Flow::Jump(frame) };
            self.end_region(flow);
        }
        self.close(&[]);
        self.environment.assume(branch.condition, leaving == 1);
        self.chosen_region(branch.old, branch.arms[1 - leaving])
    }

    /// One arm jumps to `target`, and so does the end of `rest`. With `rest` in the other arm, they meet after the `if`
    /// and need no block.
    fn with_rest_in_arm(&mut self, branch: Branch, leaving: usize, rest: &'a [Value], target: FrameId) -> Evaluated {
        let frame = self.open_branch(branch, &[]);
        for side in 0..2 {
            self.begin_arm(branch, side);
            let flow = if side == leaving {
                self.region(self.call.source.regions_of(branch.label)[branch.arms[side]])?
            } else {
                match self.chosen_region(branch.old, branch.arms[side])? {
                    Flow::Next => self.instructions(rest)?,
                    flow => flow,
                }
            };
            self.end_region(if flow == Flow::Jump(target) { Flow::Jump(frame) } else { flow });
        }
        Ok(if self.close(&[]).0 == Flow::Next { Flow::Jump(target) } else { Flow::Ended })
    }

    fn flatten(&mut self, branch: Branch) -> Evaluated {
        let regions = self.call.source.regions_of(branch.label);
        let (_, if_true) = self.region_in_line(regions[branch.arms[0]], |_| true)?;
        let (_, if_false) = self.region_in_line(regions[branch.arms[1]], |_| true)?;
        self.adopt_origin(branch.old);
        let results: Values = if_true.iter().zip(if_false).map(|(&a, b)| self.select(branch.condition, a, b)).collect();
        Ok(self.conclude(branch.label, (Flow::Next, results)))
    }

    fn open_branch(&mut self, branch: Branch, results: &[hlslc_interface::TypeId]) -> FrameId {
        let label = self.builder.open(Op::If, &[branch.condition], branch.hint);
        self.push_frame(Op::Exit, label, results)
    }

    fn begin_arm(&mut self, branch: Branch, side: usize) {
        self.builder.begin_region(&[], &[]);
        self.environment.assume(branch.condition, side == 0);
    }

    pub(super) fn switch(&mut self, old: Value) -> Evaluated {
        let (source, label) = (self.call.source, self.call.source[old].label());
        let (selector, regions) = (self.value(source.operands(old)[0]), source.regions_of(label));
        let live = self.reachable_cases(selector, regions);
        if let [only] = live[..] {
            return self.folded(old, only);
        }
        let results = self.types_of(source.results_of(label));
        let new_label = self.builder.open(Op::Switch, &[selector], source.controls[label].hint);
        let frame = self.push_frame(Op::Exit, new_label, &results);
        self.bind(old, Binding::Frame(frame));
        for region in live.iter().map(|&case| regions[case]) {
            self.builder.begin_region(&[], &source.selectors[region.selectors]);
            let flow = self.region(region)?;
            self.end_region(flow);
        }
        let outcome = self.close(&results);
        Ok(self.conclude(label, outcome))
    }

    /// The cases that the selector can lead to. The last of them serves as the default.
    fn reachable_cases(&self, selector: Value, cases: &[Region]) -> Vec<usize> {
        let selectors = |case: usize| &self.call.source.selectors[cases[case].selectors];
        let default = cases.len() - 1;
        if let Some(bits) = self.builder.function.constant_bits(selector) {
            return vec![(0..default).find(|&case| selectors(case).contains(&bits)).unwrap_or(default)];
        }
        let mask = self.builder.possible_bits(selector);
        let possible = |case: usize| selectors(case).iter().filter(|&&bits| bits & !mask == 0).count();
        let mut live: Vec<usize> = (0..default).filter(|&case| possible(case) > 0).collect();
        if (live.iter().map(|&case| possible(case)).sum::<usize>() as u128) < 1 << mask.count_ones() {
            live.push(default);
        }
        live
    }

    fn folded(&mut self, old: Value, chosen: usize) -> Evaluated {
        let (source, label) = (self.call.source, self.call.source[old].label());
        for &region in source.regions_of(label) {
            let jump = source.terminator(region);
            if source[jump].op == Op::Exit
                && source[jump].label() != label
                && let Some(target) = self.target_of(jump)
            {
                self.frames[target].has_folded_exit = true;
            }
        }
        self.is_unsettled = true;
        self.chosen_region(old, chosen)
    }

    /// Evaluates one region of a control instruction, in its place.
    pub(super) fn chosen_region(&mut self, old: Value, chosen: usize) -> Evaluated {
        let (source, label) = (self.call.source, self.call.source[old].label());
        let region = source.regions_of(label)[chosen];
        let outcome = if self.call.survey.labels[label].has_nested_jump {
            self.block(&self.types_of(source.results_of(label)), |this, frame| {
                this.bind(old, Binding::Frame(frame));
                this.region(region)
            })?
        } else {
            self.region_in_line(region, |terminator| terminator.op == Op::Exit && terminator.label() == label)?
        };
        Ok(self.conclude(label, outcome))
    }
}
