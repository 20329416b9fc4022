//! Regions and jumps, as SPIR-V's blocks, merges and phis.

use hlslc_base::IndexVec;
use hlslc_ir::{Hint, Label, Op, Region, Value};
use spirv::{Capability, LoopControl, Op as Spv, SelectionControl};

use super::Writer;
use super::types::literal;
use crate::assembler::{Id, Words};
use crate::features::Extension;

#[derive(Default)]
pub(super) struct Flow {
    /// The block at hand; `None` after its terminator.
    block: Option<Id>,
    /// The operands of `OpLoopMerge`, while the block at hand is a loop's header. Its body starts right in it.
    loop_merge: Option<[u32; 3]>,
    targets: IndexVec<Label, Targets>,
    is_interlocked: bool,
}

#[derive(Clone, Default)]
struct Targets {
    exit: Join,
    next: Join,
}

/// A block that jumps lead to.
#[derive(Clone, Default)]
struct Join {
    block: Id,
    /// For each jump, the block that it comes from and then its arguments.
    edges: Words,
}

impl Writer<'_> {
    /// Starts in the block `first`, whose label comes before the variables.
    pub(super) fn begin_function(&mut self, first: Id) {
        let targets = IndexVec::filled(Targets::default(), self.function.controls.len());
        self.body.flow = Flow { block: Some(first), targets, ..Flow::default() };
        self.body.open_scopes.push(true);
    }

    pub(super) fn function_body(&mut self) {
        for &value in &self.function.lists[self.function.body.instructions] {
            if self.body.flow.block.is_none() {
                break;
            }
            if self.body.survey.first_ordered == Some(value) {
                self.body.flow.is_interlocked = true;
                self.begin_interlock();
            }
            self.instruction(value);
        }
    }

    fn region(&mut self, region: Region) {
        self.scoped(|writer| writer.instructions(&writer.function.lists[region.instructions]));
    }

    /// What `write` makes on demand is not used after it.
    fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, scope) = (self.body.scope, self.body.open_scopes.len());
        self.body.open_scopes.push(true);
        self.body.scope = scope as u32;
        let result = write(self);
        self.body.open_scopes[scope] = false;
        self.body.scope = outer;
        result
    }

    fn instructions(&mut self, values: &[Value]) {
        for &value in values {
            if self.body.flow.block.is_none() {
                break;
            }
            self.instruction(value);
        }
    }

    /// Writes the only region of `label` that can reach its end, as part of the region around it.
    fn inline_region(&mut self, label: Label, region: Region) {
        let values = &self.function.lists[region.instructions];
        match values.split_last() {
            Some((&last, rest)) if self.function[last].op == Op::Exit && self.function[last].label() == label => {
                self.instructions(rest);
                if self.body.flow.block.is_some() {
                    for (&result, &argument) in self.function.results_of(label).iter().zip(self.function.operands(last))
                    {
                        let id = self.id(argument);
                        self.define(result, id);
                    }
                }
            }
            _ => self.instructions(values),
        }
    }

    /// A `block` or an `if`. One that is left from within a nested instruction goes inside a switch with one case.
    pub(super) fn block_or_if(&mut self, label: Label, condition: Option<Value>) {
        let regions = self.function.regions_of(label);
        if !self.body.survey.left_from_depth[label] {
            return match condition {
                Some(condition) => self.branch_on(label, condition),
                None => self.inline_region(label, regions[0]),
            };
        }
        let (zero, body, merge) = (self.u32(0), self.out.fresh_id(), self.open_exit(label));
        self.end_with_selection(merge, Hint::None, Spv::Switch, &[zero, body]);
        self.begin_block(body);
        match condition {
            Some(condition) => {
                let never_reached = self.out.fresh_id();
                self.scoped(|writer| writer.two_ways(label, condition, never_reached));
                self.join(Join { block: never_reached, edges: Words::new() }, &[]);
            }
            None => self.region(regions[0]),
        }
        self.close_exit(label);
    }

    fn branch_on(&mut self, label: Label, condition: Value) {
        let regions = self.function.regions_of(label);
        let leaves_loop = |region: &Region| {
            let jump = self.only_jump(*region)?;
            let owner = self.function.controls[self.function[jump].label()].instruction;
            (self.function[owner].op == Op::Loop).then_some(jump)
        };
        // A conditional `break` or `continue` needs no construct, as the two ways never meet.
        if let Some((side, jump)) = regions.iter().enumerate().find_map(|(side, each)| Some((side, leaves_loop(each)?)))
        {
            let (condition, rest) = (self.id(condition), self.out.fresh_id());
            let mut words = [condition, rest, rest];
            words[1 + side] = self.add_edge(jump);
            self.end_block(Spv::BranchConditional, &words);
            self.begin_block(rest);
            return self.inline_region(label, regions[1 - side]);
        }
        let merge = self.open_exit(label);
        self.two_ways(label, condition, merge);
        self.close_exit(label);
    }

    fn two_ways(&mut self, label: Label, condition: Value, merge: Id) {
        let regions = self.function.regions_of(label);
        self.leave_header();
        let condition = self.id(condition);
        // One side that only jumps needs no block.
        let direct = (0..2).rev().find_map(|side| Some((side, self.only_jump(regions[side])?)));
        let blocks = [0, 1].map(|side| match direct {
            Some((direct, jump)) if direct == side => self.add_edge(jump),
            _ => self.out.fresh_id(),
        });
        let hint = self.function.controls[label].hint;
        self.end_with_selection(merge, hint, Spv::BranchConditional, &[condition, blocks[0], blocks[1]]);
        for side in (0..2).filter(|&side| direct.is_none_or(|direct| direct.0 != side)) {
            self.begin_block(blocks[side]);
            self.region(regions[side]);
        }
    }

    fn only_jump(&self, region: Region) -> Option<Value> {
        match self.function.lists[region.instructions] {
            [jump] if matches!(self.function[jump].op, Op::Exit | Op::Continue) => Some(jump),
            _ => None,
        }
    }

    pub(super) fn switch(&mut self, label: Label, selector: Value) {
        let (regions, scalar) = (self.function.regions_of(label), self.scalar_of(selector));
        let blocks: Words = regions.iter().map(|_| self.out.fresh_id()).collect();
        let mut words = Words::from_slice(&[self.id(selector), blocks[regions.len() - 1]]);
        for (region, &block) in regions[..regions.len() - 1].iter().zip(&blocks) {
            for &bits in &self.function.selectors[region.selectors] {
                words.extend(literal(scalar, bits));
                words.push(block);
            }
        }
        let merge = self.open_exit(label);
        self.end_with_selection(merge, self.function.controls[label].hint, Spv::Switch, &words);
        for (index, (&region, block)) in regions.iter().zip(blocks).enumerate() {
            if !region.selectors.is_empty() || index == regions.len() - 1 {
                self.begin_block(block);
                self.region(region);
            }
        }
        self.close_exit(label);
    }

    pub(super) fn loop_(&mut self, label: Label, first_values: &[Value]) {
        let (body, continuing) = (self.function.regions_of(label)[0], self.function.regions_of(label)[1]);
        self.leave_header();
        let first_values = self.ids(first_values);
        let (before, header) = (self.current_block(), self.out.fresh_id());
        self.end_block(Spv::Branch, &[header]);
        self.begin_block(header);
        // Each phi's last two words are filled in once the way back is known.
        let mut phi_ends = Words::new();
        for (&parameter, &first) in self.function.lists[body.parameters].iter().zip(&first_values) {
            let id = self.emit(Spv::Phi, self.ty_of(parameter), &[first, before, 0, 0]);
            phi_ends.push(self.body.code.words.len() as u32);
            self.define(parameter, id);
        }
        let control = match self.function.controls[label].hint {
            Hint::Unroll(_) => LoopControl::UNROLL,
            Hint::Loop => LoopControl::DONT_UNROLL,
            _ => LoopControl::NONE,
        };
        let (merge, next) = (self.open_exit(label), self.out.fresh_id());
        self.body.flow.targets[label].next.block = next;
        self.body.flow.loop_merge = Some([merge, next, control.bits()]);
        self.region(body);

        let next_values = self.continuing(label, continuing).unwrap_or(first_values);
        for (end, value) in phi_ends.into_iter().zip(next_values) {
            let last = self.current_block();
            self.body.code.words[end as usize - 2..][..2].copy_from_slice(&[value, last]);
        }
        self.end_block(Spv::Branch, &[header]);
        self.close_exit(label);
    }

    /// Writes all of a loop's second region but the jump back, and returns that jump's arguments if it can be reached.
    fn continuing(&mut self, label: Label, region: Region) -> Option<Words> {
        let join = std::mem::take(&mut self.body.flow.targets[label].next);
        if join.edges.is_empty() {
            self.begin_block(join.block);
            return None;
        }
        self.join(join, &self.function.lists[region.parameters]);
        let (&repeat, rest) = self.function.lists[region.instructions].split_last()?;
        self.scoped(|writer| {
            writer.instructions(rest);
            if writer.body.flow.block.is_none() || writer.function[repeat].op != Op::Repeat {
                writer.report("on Vulkan, the last expression of a 'for' cannot end the shader");
            }
            Some(writer.ids(writer.function.operands(repeat)))
        })
    }

    pub(super) fn jump(&mut self, jump: Value) {
        let target = self.add_edge(jump);
        self.end_block(Spv::Branch, &[target]);
    }

    /// Records that the block at hand ends with `jump`, and returns the block that it goes to.
    fn add_edge(&mut self, jump: Value) -> Id {
        let (arguments, from) = (self.ids(self.function.operands(jump)), self.current_block());
        let targets = &mut self.body.flow.targets[self.function[jump].label()];
        let join = if self.function[jump].op == Op::Continue { &mut targets.next } else { &mut targets.exit };
        join.edges.push(from);
        join.edges.extend(arguments);
        join.block
    }

    fn open_exit(&mut self, label: Label) -> Id {
        let block = self.out.fresh_id();
        self.body.flow.targets[label].exit.block = block;
        block
    }

    fn close_exit(&mut self, label: Label) {
        let join = std::mem::take(&mut self.body.flow.targets[label].exit);
        self.join(join, self.function.results_of(label));
    }

    fn join(&mut self, join: Join, results: &[Value]) {
        self.begin_block(join.block);
        if join.edges.is_empty() {
            return self.end_block(Spv::Unreachable, &[]);
        }
        for (index, &result) in results.iter().enumerate() {
            let pairs: Words =
                join.edges.chunks(1 + results.len()).flat_map(|edge| [edge[1 + index], edge[0]]).collect();
            let is_same = pairs.chunks(2).all(|pair| pair[0] == pairs[0]);
            let id = if is_same { pairs[0] } else { self.emit(Spv::Phi, self.ty_of(result), &pairs) };
            self.define(result, id);
        }
    }

    pub(super) fn return_(&mut self) {
        if self.body.flow.is_interlocked {
            self.emit_void(Spv::EndInvocationInterlockEXT, &[]);
        }
        self.leave_function(Spv::Return, &[]);
    }

    pub(super) fn leave_function(&mut self, op: Spv, operands: &[Id]) {
        self.leave_header();
        self.end_block(op, operands);
    }

    pub(super) fn demotes(&self) -> bool {
        self.version >= 6 || Extension::DEMOTE.is_named_in(self.options)
    }

    pub(super) fn discard(&mut self, condition: Value) {
        let discard = |writer: &mut Self| {
            if writer.demotes() {
                writer.require(Capability::DemoteToHelperInvocation);
                writer.emit_void(Spv::DemoteToHelperInvocation, &[]);
            } else {
                writer.leave_function(Spv::Kill, &[]);
            }
        };
        match self.function.constant_bits(condition) {
            Some(0) => {}
            Some(_) => discard(self),
            None => {
                let condition = self.id(condition);
                self.only_if(condition, discard);
            }
        }
    }

    /// Writes code that runs if `condition` holds. It must ask for no value that is written on demand.
    pub(super) fn only_if(&mut self, condition: Id, write: impl FnOnce(&mut Self)) {
        let (then, merge) = (self.out.fresh_id(), self.out.fresh_id());
        self.end_with_selection(merge, Hint::None, Spv::BranchConditional, &[condition, then, merge]);
        self.begin_block(then);
        write(self);
        if self.body.flow.block.is_some() {
            self.end_block(Spv::Branch, &[merge]);
        }
        self.begin_block(merge);
    }

    fn end_with_selection(&mut self, merge: Id, hint: Hint, op: Spv, operands: &[u32]) {
        let control = match hint {
            Hint::Branch => SelectionControl::DONT_FLATTEN,
            Hint::Flatten => SelectionControl::FLATTEN,
            _ => SelectionControl::NONE,
        };
        self.leave_header();
        self.emit_void(Spv::SelectionMerge, &[merge, control.bits()]);
        self.end_block(op, operands);
    }

    /// Moves on to a new block if the one at hand is a loop's header, which can only end in a plain branch.
    fn leave_header(&mut self) {
        if self.body.flow.loop_merge.is_some() {
            let next = self.out.fresh_id();
            self.end_block(Spv::Branch, &[next]);
            self.begin_block(next);
        }
    }

    pub(super) fn is_reachable(&self) -> bool {
        self.body.flow.block.is_some()
    }

    fn current_block(&self) -> Id {
        self.body.flow.block.unwrap_or_default()
    }

    fn begin_block(&mut self, block: Id) {
        self.emit_void(Spv::Label, &[block]);
        self.body.flow.block = Some(block);
        self.debug.iter_mut().for_each(|debug| debug.begin_block());
    }

    fn end_block(&mut self, op: Spv, operands: &[u32]) {
        if let Some(words) = self.body.flow.loop_merge.take() {
            self.emit_void(Spv::LoopMerge, &words);
        }
        self.emit_void(op, operands);
        self.body.flow.block = None;
    }
}
