//! Copying a function through the builder, with some instructions replaced.

use std::ops::{Deref, DerefMut};

use hlslc_base::{IndexVec, List};
use hlslc_interface::{TypeId, Types};
use smallvec::SmallVec;

use crate::debug::{Anchors, Content};
use crate::{Builder, Effect, Function, Instruction, Label, Op, Region, Value, Values};

/// Copies `source`, folding and reusing values on the way. `replace` sees each instruction that is neither a control
/// instruction nor a terminator. It emits a replacement and returns its value, or returns `None` to have it copied.
pub fn rewrite(
    types: &mut Types,
    source: &Function,
    mut replace: impl FnMut(&mut Rewriter<'_>, Value) -> Option<Value>,
) -> Function {
    let function = Function::new(source.name.clone(), source.result, source.span);
    let mut builder = Builder::new(types, function, &types_of(source, source.body.parameters));
    builder.optimize();
    builder.reserve(source.instructions.len());
    let values = IndexVec::filled(None, source.instructions.len());
    let labels = IndexVec::filled(Label::new(0), source.controls.len());
    let mut rewriter = Rewriter { source, builder, values, labels, anchors: Anchors::of(source) };
    rewriter.set_each(source.body.parameters, rewriter.builder.function.body.parameters);
    rewriter.region(source.body, &mut replace);
    rewriter.builder.finish()
}

/// A [`Builder`] whose span and flags are those of the instruction being replaced.
pub struct Rewriter<'a> {
    pub source: &'a Function,
    pub builder: Builder<'a>,
    values: IndexVec<Value, Option<Value>>,
    labels: IndexVec<Label, Label>,
    anchors: Anchors,
}

impl Rewriter<'_> {
    /// What a value of the source has become.
    #[inline]
    pub fn get(&mut self, old: Value) -> Value {
        *self.values[old].get_or_insert_with(|| self.builder.import(self.source, old))
    }

    pub fn set(&mut self, old: Value, new: Value) {
        self.values[old] = Some(new);
    }

    /// What the operands of an instruction of the source have become.
    pub fn operands(&mut self, old: Value) -> Values {
        self.source.operands(old).iter().map(|&operand| self.get(operand)).collect()
    }

    /// Emits an instruction of the source as it is.
    pub fn copy(&mut self, old: Value) -> Value {
        let Instruction { op, ty, immediate, .. } = self.source[old];
        let operands = self.operands(old);
        self.builder.emit_with(op, ty, &operands, immediate)
    }

    fn region(&mut self, region: Region, replace: &mut impl FnMut(&mut Rewriter<'_>, Value) -> Option<Value>) {
        let source = self.source;
        for &old in &source.lists[region.instructions] {
            let instruction = &source[old];
            (self.builder.span, self.builder.flags) = (instruction.span, instruction.flags);
            self.builder.context = instruction.context;
            for note in self.anchors.before(old) {
                let content = match note.content {
                    Content::Part(old, scalar) => {
                        self.builder.content_of(self.values[old].unwrap_or(Value::ABSENT), scalar)
                    }
                    other => other,
                };
                self.builder.note(note.subject, note.scalar, content);
            }
            let new = match (instruction.op.effect(), instruction.op) {
                (Effect::Control, _) => {
                    self.control(old, replace);
                    continue;
                }
                (_, op @ (Op::Exit | Op::Continue | Op::Repeat)) => {
                    let arguments = self.operands(old);
                    self.builder.jump(op, self.labels[instruction.label()], &arguments)
                }
                (Effect::Terminator, _) => self.copy(old),
                _ => replace(self, old).unwrap_or_else(|| self.copy(old)),
            };
            self.set(old, new);
        }
    }

    fn control(&mut self, old: Value, replace: &mut impl FnMut(&mut Rewriter<'_>, Value) -> Option<Value>) {
        let (source, label) = (self.source, self.source[old].label());
        let control = source.controls[label];
        let operands = self.operands(old);
        self.labels[label] = self.builder.open(source[old].op, &operands, control.hint);
        for &region in source.regions_of(label) {
            let types = types_of(source, region.parameters);
            let parameters = self.builder.begin_region(&types, &source.selectors[region.selectors]);
            self.set_each(region.parameters, parameters);
            self.region(region, replace);
            self.builder.end_region();
        }
        (self.builder.span, self.builder.flags) = (source[old].span, source[old].flags);
        let results = self.builder.close(&types_of(source, control.results));
        self.set_each(control.results, results);
    }

    fn set_each(&mut self, old: List<Value>, new: List<Value>) {
        for (&old, &new) in self.source.lists[old].iter().zip(&self.builder.function.lists[new]) {
            self.values[old] = Some(new);
        }
    }
}

fn types_of(function: &Function, values: List<Value>) -> SmallVec<[TypeId; 8]> {
    function.lists[values].iter().map(|&value| function[value].ty).collect()
}

impl<'a> Deref for Rewriter<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl DerefMut for Rewriter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}
