//! Copies regions and control instructions, with a label argument for each leaf.

use hlslc_base::List;
use hlslc_interface::TypeId;
use hlslc_ir::debug::Content;
use hlslc_ir::{Hint, Op, Region, Value};
use smallvec::SmallVec;

use super::{Leaves, Lowering, UNSET};

impl Lowering<'_> {
    pub(super) fn region(&mut self, region: Region) {
        for &value in &self.source.lists[region.instructions] {
            let instruction = &self.source[value];
            (self.builder.span, self.builder.flags) = (instruction.span, instruction.flags);
            self.builder.context = instruction.context;
            if !self.source.notes.is_empty() {
                self.copy_notes_before(value);
            }
            match instruction.op {
                Op::Block | Op::If | Op::Switch | Op::Loop => self.control(value),
                Op::Exit | Op::Continue | Op::Repeat => {
                    let arguments = self.operand_leaves(value);
                    self.builder.jump(instruction.op, self.labels[instruction.label()], &arguments);
                }
                _ => self.operation(value),
            }
        }
    }

    #[cold]
    fn copy_notes_before(&mut self, value: Value) {
        for note in self.anchors.before(value) {
            let content = match note.content {
                Content::Part(value, _) if self.first_leaves[value] == UNSET => Content::Unknown,
                Content::Part(value, lane) => {
                    self.builder.content_of(self.leaves[(self.first_leaves[value] + lane) as usize], 0)
                }
                other => other,
            };
            self.builder.note(note.subject, note.scalar, content);
        }
    }

    fn control(&mut self, value: Value) {
        let (source, label) = (self.source, self.source[value].label());
        let (operands, mut regions) = (self.operand_leaves(value), source.regions_of(label));
        // A condition may turn out to be constant only now that its lanes are apart.
        let known = operands.first().and_then(|&condition| self.builder.function.constant_bits(condition));
        self.labels[label] = match (source[value].op, known) {
            (Op::If, Some(bits)) => {
                regions = if bits != 0 { &regions[..1] } else { &regions[1..] };
                self.builder.open(Op::Block, &[], Hint::None)
            }
            (op, _) => self.builder.open(op, &operands, source.controls[label].hint),
        };
        for &region in regions {
            let types = self.leaf_types_of(region.parameters);
            let parameters = self.builder.begin_region(&types, &source.selectors[region.selectors]);
            self.define_each(region.parameters, parameters);
            self.region(region);
            self.builder.end_region();
        }
        let types = self.leaf_types_of(source.controls[label].results);
        let results = self.builder.close(&types);
        self.define_each(source.controls[label].results, results);
    }

    pub(super) fn operand_leaves(&mut self, value: Value) -> Leaves {
        let mut leaves = Leaves::new();
        self.source.operands(value).iter().for_each(|&operand| self.push_leaves(operand, &mut leaves));
        leaves
    }

    fn leaf_types_of(&self, values: List<Value>) -> SmallVec<[TypeId; 16]> {
        let mut types = SmallVec::new();
        self.source.lists[values].iter().for_each(|&value| self.push_leaf_types(self.source[value].ty, &mut types));
        types
    }

    fn define_each(&mut self, values: List<Value>, leaves: List<Value>) {
        let leaves = Leaves::from_slice(&self.builder.function.lists[leaves]);
        let mut rest = &leaves[..];
        for &value in &self.source.lists[values] {
            let (own, others) = rest.split_at(self.leaf_count(self.source[value].ty));
            self.define(value, own);
            rest = others;
        }
    }
}
