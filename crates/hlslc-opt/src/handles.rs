//! Making every resource handle name its declaration.
//!
//! A handle that comes from a select or a label is replaced by two numbers: which declaration, and which index. The
//! handle is made again at each use. Where several declarations are possible, the use is repeated for each of them.
//! If the target cannot index an array of resources, each element counts as a declaration.

use hlslc_base::{Diagnostic, Diagnostics, Format, HashMap, HashSet, Span, Target};
use hlslc_interface::{Scalar, Type, TypeId, Types};
use hlslc_ir::{Effect, Flags, Function, Hint, Instruction, Op, Rewriter, Value, Values, rewrite};

use crate::sources::{self, Sources};

/// A declaration's number, and an index.
const PAIR: TypeId = TypeId::short_vector(Scalar::U32, 2);

pub(crate) fn can_index(target: Target) -> bool {
    target.format != Format::Dxbc || target.profile.model.at_least(5, 1)
}

/// Returns whether the function changed. It also turns `non_uniform` marks into flags on handles.
pub(crate) fn resolve(
    target: Target,
    types: &mut Types,
    function: &mut Function,
    diagnostics: &mut Diagnostics,
) -> bool {
    let is_plain = |each: &Instruction| {
        each.op != Op::NonUniform && (is_direct(each.op) || !matches!(types[each.ty], Type::Resource(_)))
    };
    if function.instructions.values().all(is_plain) {
        return false;
    }
    let (mut has_choices, mut has_marks) = (false, false);
    function.walk(function.body, &mut |value| {
        has_marks |= function[value].op == Op::NonUniform;
        has_choices |= function.operands(value).iter().any(|&operand| {
            matches!(types[function[operand].ty], Type::Resource(_)) && !is_direct(function[operand].op)
        });
    });
    if !has_choices && !has_marks {
        return false;
    }
    let sources = sources::of_label_values(function);
    if has_marks {
        flag_non_uniform_handles(function, &sources);
    }
    let mut resolver = Resolver {
        sources,
        can_index: can_index(target),
        declarations: Vec::new(),
        handle_types: HashMap::default(),
        diagnostics,
    };
    if has_choices {
        for (value, instruction) in function.instructions.iter_mut() {
            if matches!(types[instruction.ty], Type::Resource(_)) {
                resolver.handle_types.insert(value, std::mem::replace(&mut instruction.ty, PAIR));
            }
        }
    }
    *function = rewrite(types, function, |rewriter, value| resolver.replace(rewriter, value));
    true
}

fn is_direct(op: Op) -> bool {
    matches!(op, Op::Resource | Op::HeapResource)
}

fn flag_non_uniform_handles(function: &mut Function, sources: &Sources) {
    let mut users: Sources = Sources::default();
    let mut work = Vec::new();
    function.walk(function.body, &mut |value| match function[value].op {
        Op::NonUniform => work.push(value),
        op if op.effect() == Effect::Lanewise
            || is_direct(op)
            || matches!(op, Op::Construct | Op::Extract | Op::Insert | Op::Swizzle) =>
        {
            function.operands(value).iter().for_each(|&operand| users.entry(operand).or_default().push(value));
        }
        _ => {}
    });
    for (&receiver, arguments) in sources {
        arguments.iter().for_each(|&argument| users.entry(argument).or_default().push(receiver));
    }
    while let Some(value) = work.pop() {
        if is_direct(function[value].op) {
            function[value].flags |= Flags::NON_UNIFORM;
        }
        work.extend(users.remove(&value).into_iter().flatten());
    }
}

/// A handle's operation and immediate, and its element if those are told apart.
type Declaration = (Op, u64, Option<u64>);

struct Resolver<'a> {
    sources: Sources,
    can_index: bool,
    /// Those that have a number.
    declarations: Vec<Declaration>,
    /// The true types of the values that are now pairs.
    handle_types: HashMap<Value, TypeId>,
    diagnostics: &'a mut Diagnostics,
}

impl Resolver<'_> {
    fn replace(&mut self, rewriter: &mut Rewriter<'_>, old: Value) -> Option<Value> {
        let source = rewriter.source;
        match source[old].op {
            Op::NonUniform => Some(rewriter.get(source.operands(old)[0])),
            _ if self.handle_types.is_empty() => None,
            op if is_direct(op) && self.handle_types.contains_key(&old) => {
                let number = rewriter.u32(self.number_of(source, &source[old]));
                let index = rewriter.get(source.operands(old)[0]).present().unwrap_or_else(|| rewriter.u32(0));
                let index = rewriter.convert(index, Scalar::U32);
                Some(rewriter.construct(PAIR, &[number, index]))
            }
            Op::Select => None,
            // A pointer is made again at each use, like its handle.
            Op::Contents | Op::Access if self.handle_behind(source, old).is_some() => Some(Value::ABSENT),
            _ if self.handle_types.contains_key(&old) => Some(rewriter.undefined(PAIR)),
            _ => {
                let mut handles: Values =
                    source.operands(old).iter().filter_map(|&each| self.handle_behind(source, each)).collect();
                handles.dedup();
                (!handles.is_empty()).then(|| self.repeat_use(rewriter, old, &handles, &mut Vec::new()))
            }
        }
    }

    fn declaration(&self, source: &Function, handle: &Instruction) -> Declaration {
        (
            handle.op,
            handle.immediate,
            source.constant_bits(source.lists[handle.operands][0]).filter(|_| !self.can_index),
        )
    }

    fn number_of(&mut self, source: &Function, handle: &Instruction) -> u32 {
        let declaration = self.declaration(source, handle);
        self.declarations.iter().position(|&each| each == declaration).unwrap_or_else(|| {
            self.declarations.push(declaration);
            self.declarations.len() - 1
        }) as u32
    }

    /// `value` if it is a handle, or the handle that it points into.
    fn handle_behind(&self, source: &Function, value: Value) -> Option<Value> {
        let root = source.root_of(value);
        let handle = if source[root].op == Op::Contents { source.operands(root)[0] } else { root };
        self.handle_types.contains_key(&handle).then_some(handle)
    }

    /// Emits `old` for each way of resolving `handles`. `made` has the real handles for those already resolved.
    fn repeat_use(
        &mut self,
        rewriter: &mut Rewriter<'_>,
        old: Value,
        handles: &[Value],
        made: &mut Vec<(Value, Value)>,
    ) -> Value {
        let source = rewriter.source;
        let Instruction { op, ty, immediate, .. } = source[old];
        let Some((&handle, others)) = handles.split_first() else {
            let operands: Values =
                source.operands(old).iter().map(|&operand| remake(rewriter, operand, made)).collect();
            return rewriter.emit_with(op, ty, &operands, immediate);
        };
        let candidates = match self.candidates(source, handle, old) {
            Ok(candidates) => candidates,
            Err(error) => {
                self.diagnostics.report(error);
                return rewriter.undefined(ty);
            }
        };
        let pair = rewriter.get(handle);
        let mut emit_for = |this: &mut Self, rewriter: &mut Rewriter<'_>, candidate: &Instruction| {
            let is_single = source.lists[candidate.operands] == [Value::ABSENT];
            let index = match this.declaration(source, candidate).2 {
                _ if is_single => Value::ABSENT,
                Some(element) => rewriter.u32(element as u32),
                None => rewriter.extract(pair, 1),
            };
            let flags = std::mem::replace(&mut rewriter.flags, candidate.flags);
            made.push((
                handle,
                rewriter.emit_with(candidate.op, this.handle_types[&handle], &[index], candidate.immediate),
            ));
            rewriter.flags = flags;
            let value = this.repeat_use(rewriter, old, others, made);
            made.pop();
            value
        };
        if let [only] = &candidates[..] {
            return emit_for(self, rewriter, only);
        }
        let number = rewriter.extract(pair, 0);
        // A derivative needs its neighbours, which may choose otherwise, so every candidate runs.
        if op.effect() == Effect::Derivative {
            let first = emit_for(self, rewriter, &candidates[0]);
            return candidates[1..].iter().fold(first, |others, candidate| {
                let (value, own) =
                    (emit_for(self, rewriter, candidate), rewriter.u32(self.number_of(source, candidate)));
                let is_chosen = rewriter.test(Op::Equal, &[number, own]);
                rewriter.select(is_chosen, value, others)
            });
        }
        let label = rewriter.open(Op::Switch, &[number], Hint::None);
        let result_count = usize::from(ty != TypeId::VOID);
        for (position, candidate) in candidates.iter().enumerate() {
            let selector = [self.number_of(source, candidate).into()];
            rewriter.begin_region(&[], if position + 1 < candidates.len() { &selector } else { &[] });
            let value = emit_for(self, rewriter, candidate);
            rewriter.jump(Op::Exit, label, &[value][..result_count]);
            rewriter.end_region();
        }
        let results = rewriter.close(&[ty][..result_count]);
        rewriter.function.lists[results].first().copied().unwrap_or(Value::ABSENT)
    }

    /// One direct handle for each declaration that `handle` may come from.
    fn candidates(&self, source: &Function, handle: Value, user: Value) -> Result<Vec<Instruction>, Diagnostic> {
        let failure = |message: &str, note: Option<(Span, &str)>| {
            let error = Diagnostic::error(source[user].span, message);
            note.into_iter().fold(error, |error, (span, note)| error.with_note(span, note))
        };
        let (mut work, mut seen, mut found) = (vec![handle], HashSet::default(), Vec::<Instruction>::new());
        while let Some(value) = work.pop() {
            let instruction = source[value];
            match instruction.op {
                Op::Resource | Op::HeapResource => {
                    match found
                        .iter_mut()
                        .find(|each| self.declaration(source, each) == self.declaration(source, &instruction))
                    {
                        Some(earlier) => earlier.flags |= instruction.flags,
                        None => found.push(instruction),
                    }
                }
                _ if !seen.insert(value) => {}
                Op::Undefined => {}
                Op::Select => work.extend(source.operands(value)[1..].iter().rev()),
                Op::Result | Op::Argument => work.extend(self.sources.get(&value).into_iter().flatten().rev()),
                _ => {
                    let note = (instruction.span, "a resource cannot be kept in memory, or in so large an array");
                    return Err(failure("cannot tell which global resource this uses", Some(note)));
                }
            }
        }
        let has_status = |each: &Instruction| each.op == Op::Status && source.lists[each.operands] == [user];
        match found.len() {
            0 => Err(failure("this uses a resource that was never assigned", None)),
            2.. if source.instructions.values().any(has_status)
                || source[user].op == Op::Store && !has_contents(source, user) =>
            {
                let note = (source[handle].span, "the choice is made here");
                Err(failure(
                    "this cannot use a resource that is chosen at run time from several declarations",
                    Some(note),
                ))
            }
            _ => Ok(found),
        }
    }
}

fn has_contents(source: &Function, store: Value) -> bool {
    source[source.root_of(source.operands(store)[0])].op == Op::Contents
}

/// An operand, with the real handles in `made` standing for their pairs.
fn remake(rewriter: &mut Rewriter<'_>, old: Value, made: &[(Value, Value)]) -> Value {
    let source = rewriter.source;
    if let Some(&(_, handle)) = made.iter().find(|each| each.0 == old) {
        return handle;
    }
    if source[source.root_of(old)].op != Op::Contents {
        return rewriter.get(old);
    }
    let operands: Values = source.operands(old).iter().map(|&operand| remake(rewriter, operand, made)).collect();
    rewriter.emit(source[old].op, source[old].ty, &operands)
}
