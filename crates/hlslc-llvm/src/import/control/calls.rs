//! Calls. Each is inlined here, since what a pointer argument points into differs from one call to the next.

use std::rc::Rc;

use hlslc_base::{HashMap, define_index};

use super::graph::ENTRY;
use super::{OpenLoop, Plan};
use crate::import::carry::Slot;
use crate::import::{Call, Datum, Importer};
use crate::model::{AttributeValue, Body, FunctionId, Instruction, Operation, ValueId, ValueKind};
use crate::{Result, fail};

/// Of calls and regions inside each other.
const MAX_NESTING: u32 = 400;

define_index! {
    /// A chain of calls from a root, which has the same number in every attempt.
    pub(in crate::import) struct ActivationId;
}

/// A function while it is being inlined.
pub(in crate::import) struct Activation {
    pub(in crate::import) id: ActivationId,
    /// `None` in a convention's wrapper.
    pub(in crate::import) function: Option<FunctionId>,
    pub(in crate::import) plan: Rc<Plan>,
    pub(in crate::import) data: HashMap<ValueId, Datum>,
    pub(super) loops: Vec<OpenLoop>,
    /// Of the region that it starts in.
    pub(super) depth: u32,
    pub(super) has_returned: bool,
    /// Present if it returns only at the end of that region.
    pub(super) only_result: Option<Datum>,
    /// How many calls it has made.
    calls: u32,
}

impl Activation {
    pub(in crate::import) fn new(id: ActivationId, function: Option<FunctionId>, plan: Rc<Plan>, depth: u32) -> Self {
        let (data, loops) = Default::default();
        Self { id, function, plan, data, loops, depth, has_returned: false, only_result: None, calls: 0 }
    }
}

impl<'a> Importer<'a> {
    /// Emits the body of `function`, and returns its result.
    pub fn call(&mut self, function: FunctionId, arguments: &[Datum]) -> Result<Datum> {
        let (source, name) = (self.source, self.source.function_name(function));
        let parameters = &source.functions[function].body.parameters;
        if source.functions[function].body.is_empty() {
            fail!("the function '{name}' is not defined");
        }
        if self.callers.iter().any(|caller| caller.0 == Some(function)) || self.activation.function == Some(function) {
            fail!("the function '{name}' is recursive, which no shader can be");
        }
        if arguments.len() < parameters.len() {
            fail!("the function '{name}' is called with too few arguments");
        }
        let plan = match self.lessons.plans.get(&function) {
            Some(plan) => plan.clone(),
            None => Rc::new(Plan::of(source, self.sizes, function)?),
        };
        self.lessons.plans.insert(function, plan.clone());
        self.activation.calls += 1;
        // A wrapper has no instructions to tell its calls apart by.
        let site = self.current.map_or(self.activation.calls as usize, |call| std::ptr::from_ref(call).addr());
        let id = self.lessons.activation(Some(self.activation.id), site, Some(function));

        let callee = Activation::new(id, Some(function), plan, self.depth());
        let (caller, origin) = (std::mem::replace(&mut self.activation, callee), (self.span, self.flags));
        self.callers.push((caller.function, self.current));
        for (position, (&parameter, argument)) in parameters.iter().zip(arguments).enumerate() {
            let argument = match source.parameter_attribute(source.functions[function].attributes, position, "byval") {
                Some(AttributeValue::Type(ty)) => self.private_copy(parameter, ty, argument),
                _ => Ok(argument.clone()),
            };
            self.define(parameter, argument);
        }
        self.tree(ENTRY);
        let result = self.activation.only_result.take().unwrap_or_else(|| self.carried(Slot::Result));
        self.current = self.callers.pop().and_then(|caller| caller.1);
        (self.activation, self.span, self.flags) = (caller, origin.0, origin.1);
        Ok(result)
    }

    pub(in crate::import) fn call_instruction(&mut self, instruction: &'a Instruction) -> Result<Datum> {
        let source = self.source;
        let (callee, operands) =
            (source.operands[instruction.operands][0], &source.operands[instruction.operands][1..]);
        match source.values[callee].kind {
            // It only holds an optimiser back.
            ValueKind::Assembly { is_empty: true } if instruction.result.is_none() => return Ok(Datum::Undefined),
            ValueKind::Assembly { .. } => fail!("a shader cannot have inline assembly"),
            _ => {}
        }
        let callee = self.operand(callee)?;
        let function = self.function_behind(&callee)?;
        let (name, result) = (source.function_name(function), source.result_type(instruction));
        let signature = source.types.signature(source.functions[function].ty);
        if !signature.is_some_and(|(expected, parameters)| {
            let given = operands.iter().map(|&operand| source.type_of(operand)).take(parameters.len());
            expected == result && given.eq(parameters.iter().copied())
        }) {
            fail!("the call does not fit the type of '{name}'");
        }
        let arguments = operands.iter().map(|&operand| self.operand(operand)).collect::<Result<Vec<_>>>()?;
        let call = Call { function, name, instruction, operands, arguments, result };
        let conventions = self.conventions;
        if let Some(datum) = conventions.call(self, &call)? {
            return Ok(datum);
        }
        if !source.functions[function].body.is_empty() {
            return self.call(function, &call.arguments);
        }
        if let Some(datum) = self.intrinsic(&call)? {
            return Ok(datum);
        }
        let Operation::Call { attributes } = instruction.operation else { return Ok(Datum::Undefined) };
        let mut lists = [attributes, source.functions[function].attributes].into_iter();
        if lists.any(|list| source.function_attribute(list, "noreturn").is_some()) {
            return Ok(self.end_thread());
        }
        if name.starts_with("llvm.") {
            fail!("the intrinsic '{name}' is not supported");
        }
        fail!("the function '{name}' is not defined")
    }

    pub(in crate::import) fn body(&self) -> &'a Body {
        &self.source.functions[self.activation.function.expect("a wrapper has no blocks")].body
    }

    /// Returns whether there is room. If there is, the caller takes one off `nesting` when it is done.
    pub(super) fn go_deeper(&mut self) -> bool {
        if self.nesting == MAX_NESTING {
            self.give_up(format!("calls and control flow are nested more than {MAX_NESTING} deep"));
        }
        self.nesting += u32::from(!self.has_given_up);
        !self.has_given_up
    }
}
