//! LLVM's own intrinsics, and the functions of C's library that compilers call in their place.

mod floats;
mod integers;

use hlslc_ir::Op;

use super::values::Integer;
use super::{Call, Datum, Importer, Pointer};
use crate::model::{AttributeValue, BinaryOperator, Operation, Type, TypeId};
use crate::{Result, fail};

/// They tell an optimiser or a debugger something, and do nothing.
const NOTES: [&str; 12] = [
    "assume",
    "dbg.",
    "donothing",
    "experimental.convergence.",
    "experimental.noalias.scope.decl",
    "fake.use",
    "invariant.",
    "lifetime.",
    "prefetch",
    "sideeffect",
    "stackrestore",
    "stacksave",
];

/// C's names for floats' intrinsics, where they differ. Those for `float` end with `f`.
const LIBRARY_NAMES: [(&str, &str); 2] = [("fmin", "minnum"), ("fmax", "maxnum")];

impl Call<'_> {
    /// The name without the types that follow it, if this is an intrinsic.
    pub fn intrinsic_name(&self) -> Option<&str> {
        let name = self.name.strip_prefix("llvm.")?;
        let is_type = |word: &str| match word.as_bytes() {
            [b'i' | b'f' | b'v' | b'p' | b'a', b'0'..=b'9', ..] => true,
            _ => matches!(word, "tdx" | "tspirv") || word.starts_with("s_") || word.starts_with("sl_"),
        };
        let len: usize = name.split('.').take_while(|word| !is_type(word)).map(|word| word.len() + 1).sum();
        name.get(..len.saturating_sub(1))
    }
}

impl Importer<'_> {
    /// An argument and its type.
    pub fn argument(&self, call: &Call<'_>, position: usize) -> Result<(Datum, TypeId)> {
        match call.arguments.get(position).zip(call.operands.get(position)) {
            Some((datum, &operand)) => Ok((datum.clone(), self.source.type_of(operand))),
            None => fail!("'{}' is called with too few arguments", call.name),
        }
    }

    pub fn pointer_argument(&mut self, call: &Call<'_>, position: usize) -> Result<Pointer> {
        let datum = self.argument(call, position)?.0;
        let pointer = self.pointer_of(&datum)?;
        let Operation::Call { attributes } = call.instruction.operation else { return Ok(pointer) };
        Ok(match self.source.parameter_attribute(attributes, position, "align") {
            Some(AttributeValue::Integer(alignment)) => self.aligned_argument(&pointer, alignment),
            _ => pointer,
        })
    }

    /// An integer of any width, as a `u32`.
    pub fn word_argument(&mut self, call: &Call<'_>, position: usize) -> Result<hlslc_ir::Value> {
        self.index_of(&self.argument(call, position)?, false)
    }

    pub(super) fn intrinsic(&mut self, call: &Call<'_>) -> Result<Option<Datum>> {
        let name = call.intrinsic_name().unwrap_or_else(|| self.library_name(call));
        let datum = match name {
            _ if call.name.starts_with("llvm.") && NOTES.iter().any(|note| name.starts_with(note)) => Datum::Undefined,
            "trap" | "ubsantrap" | "debugtrap" => self.end_thread(),
            "expect"
            | "expect.with.probability"
            | "launder.invariant.group"
            | "strip.invariant.group"
            | "threadlocal.address"
            | "ssa.copy"
            | "annotation"
            | "ptr.annotation"
            | "canonicalize"
            | "arithmetic.fence" => self.same_as_first(call)?,
            "is.constant" | "allow.runtime.check" | "allow.ubsan.check" => self.zero_datum(call.result)?,
            // The first byte of a static local's guard says whether it has its value.
            "__cxa_guard_acquire" => {
                let guard = self.pointer_argument(call, 0)?;
                let state = (self.load_datum(&guard, TypeId::I8, 1)?, TypeId::I8);
                let state = self.index_of(&state, false)?;
                let is_first = self.with_word(Op::Equal, state, 0);
                self.to_datum(is_first, call.result)?
            }
            "__cxa_guard_release" => {
                let (guard, done) = (self.pointer_argument(call, 0)?, self.u32(1));
                self.store_datum(&guard, &done.into(), TypeId::I8, 1).map(|()| Datum::Undefined)?
            }
            "objectsize" => {
                let (wants_least, zero) = (self.word_argument(call, 1)?, self.zero_datum(call.result)?);
                let (zero, wants_most) = (self.integer(&zero, call.result)?, self.with_word(Op::Equal, wants_least, 0));
                let most = self.like(&zero, u128::MAX);
                self.pick(wants_most, &most, &zero).into()
            }
            "memcpy" | "memcpy.inline" | "memmove" | "memset" | "memset.inline" | "memcmp" | "bcmp" => {
                self.on_bytes(name, call)?
            }
            _ if let Some(operation) = name.strip_prefix("vector.reduce.") => return self.reduction(operation, call),
            _ => {
                let operands = (0..call.operands.len())
                    .map(|position| self.argument(call, position))
                    .collect::<Result<Vec<_>>>()?;
                return self.on_numbers(name, &operands, call.result, call.instruction.flags.is_fast);
            }
        };
        Ok(Some(datum))
    }

    /// The intrinsic that a function of C's library is, or nothing.
    fn library_name<'c>(&self, call: &'c Call<'_>) -> &'c str {
        let name = match (call.name, call.result) {
            (name @ ("memcpy" | "memmove" | "memset" | "memcmp" | "bcmp"), _) => return name,
            (name @ ("__cxa_guard_acquire" | "__cxa_guard_release"), _) => return name,
            (name, TypeId::FLOAT) => name.strip_suffix('f').unwrap_or(""),
            (name, TypeId::DOUBLE) => name,
            _ => "",
        };
        let name = LIBRARY_NAMES.iter().find(|row| row.0 == name).map_or(name, |row| row.1);
        if floats::is_known(name) { name } else { "" }
    }

    fn same_as_first(&mut self, call: &Call<'_>) -> Result<Datum> {
        match self.argument(call, 0)? {
            (datum, ty) if ty == call.result => Ok(datum),
            _ => fail!("the operands do not fit the operation"),
        }
    }

    fn on_bytes(&mut self, name: &str, call: &Call<'_>) -> Result<Datum> {
        let (first, size) = (self.pointer_argument(call, 0)?, self.word_argument(call, 2)?);
        if name.starts_with("memset") {
            let byte = self.word_argument(call, 1)?;
            let byte = self.with_word(Op::And, byte, 0xff);
            self.fill(&first, byte, size);
            return Ok(first.into());
        }
        let second = self.pointer_argument(call, 1)?;
        if name.ends_with("cmp") {
            return Ok(self.compare_bytes(&first, &second, size).into());
        }
        self.copy(&first, &second, size, name == "memmove");
        Ok(first.into())
    }

    /// One that works on each lane by itself.
    fn on_numbers(
        &mut self,
        name: &str,
        operands: &[(Datum, TypeId)],
        result: TypeId,
        is_fast: bool,
    ) -> Result<Option<Datum>> {
        let types = &self.source.types;
        let Some(&(_, first)) = operands.first() else { return Ok(None) };
        let is_integer = matches!(types[types.lanes(first).0], Type::Integer(_));
        if !(if is_integer { integers::is_known(name) } else { floats::is_known(name) }) {
            return Ok(None);
        }
        // Some give two things, each of which has the operands' lanes.
        let fields =
            if let Type::Struct { fields, .. } = &types[result] { fields } else { std::slice::from_ref(&result) };
        let mut results = Vec::new();
        for (position, &field) in fields.iter().enumerate() {
            let is_alike = |ty| types.lanes(ty).1 == types.lanes(first).1;
            if !is_alike(field) || operands.iter().any(|&(_, ty)| !is_alike(ty) && types.part_count(ty).is_some()) {
                fail!("the operands do not fit the operation");
            }
            results.push(self.lanewise(operands, field, &|this, lanes, ty| {
                let datum = if is_integer {
                    this.on_integers(name, lanes, ty, position)
                } else {
                    this.on_floats(name, lanes, ty, position, is_fast)
                }?;
                this.checked(datum, ty)
            })?);
        }
        if fields == [result] { Ok(results.pop()) } else { self.aggregate(result, results).map(Some) }
    }

    /// A module may declare an intrinsic with any type.
    fn checked(&mut self, datum: Datum, ty: TypeId) -> Result<Datum> {
        match datum {
            Datum::Words(_) => self.integer(&datum, ty).map(Integer::into),
            _ => self.value_of(&datum, ty).map(Datum::Value),
        }
    }

    fn reduction(&mut self, operation: &str, call: &Call<'_>) -> Result<Option<Datum>> {
        let has_start = matches!(operation, "fadd" | "fmul");
        let ((vector, ty), lane, is_fast) =
            (self.argument(call, has_start.into())?, call.result, call.instruction.flags.is_fast);
        let mut lanes = self.parts_of(&vector, ty)?;
        if has_start {
            lanes.insert(0, self.same_as_first(call)?);
        }
        let Some((first, others)) = lanes.split_first().filter(|_| self.source.types.lanes(ty).0 == lane) else {
            fail!("the operands do not fit the operation");
        };
        let name = [("fmin", "minnum"), ("fmax", "maxnum")]
            .iter()
            .find(|row| row.0 == operation)
            .map_or(operation.trim_start_matches('f'), |row| row.1);
        let mut total = first.clone();
        for next in others {
            total = match BinaryOperator::from_name(operation) {
                Some(operator) => {
                    let operand = call.operands[usize::from(has_start)];
                    super::check::operation(self.source, Operation::Binary(operator), &[operand, operand], ty)?;
                    self.binary(operator, &total, next, lane, is_fast)?
                }
                None => match self.on_numbers(name, &[(total, lane), (next.clone(), lane)], lane, is_fast)? {
                    Some(datum) => datum,
                    None => return Ok(None),
                },
            };
        }
        Ok(Some(total))
    }
}
