//! From `dx.op` calls back to the IR's operations.

mod arithmetic;
mod rays;
mod resources;
mod stage;

use std::ops::{Deref, DerefMut};

use hlslc_bitcode::dx::Opcode;
use hlslc_interface::{EntryPoint, ResourceType, Role, Scalar, TypeId};
use hlslc_ir::{Builder, Flags, Op, Value};

use super::conventions::{Linker, Passed};
use super::entry::Elements;
use crate::import::{Call, Datum, Importer};
use crate::model::{self, Type};
use crate::{Error, Result, fail};

/// What an operation gives.
enum Given {
    Nothing,
    Value(Value),
    /// A handle or a hit, which keeps the IR's type.
    Object(Value),
    Datum(Datum),
    /// The same as one of its operands.
    Operand(usize),
    /// The first fields of a struct.
    Parts(Vec<Value>),
    /// A vector, as a struct.
    Lanes(Value),
    /// The same, with the status of this read as the last field.
    Read(Value),
    /// A pointer of the IR.
    Pointer(Value),
}

/// One call. Its operands are counted from the one after the opcode.
struct Site<'s, 'a> {
    importer: &'s mut Importer<'a>,
    linker: &'s Linker,
    call: &'s Call<'a>,
    opcode: Opcode,
}

pub(super) fn emit<'a>(importer: &mut Importer<'a>, linker: &Linker, call: &Call<'a>) -> Result<Datum> {
    let number = call.operands.first().and_then(|&first| importer.source.integer(first));
    let opcode = number.and_then(|number| Opcode::from_number(number as i64));
    let opcode =
        opcode.ok_or_else(|| Error::new(format!("'{}' is not an operation of shader model 6.9", call.name)))?;
    importer.flags.set(Flags::PRECISE, !call.instruction.flags.is_fast);
    let mut site = Site { importer, linker, call, opcode };
    if !site.fits() {
        fail!("the operands do not fit the operation '{opcode:?}'");
    }
    for translate in [Site::resource_operation, Site::stage_operation, Site::arithmetic, Site::ray_operation] {
        if let Some(given) = translate(&mut site)? {
            return site.result(given);
        }
    }
    fail!("the operation '{opcode:?}' cannot be linked")
}

fn signed(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::U16 => Scalar::I16,
        Scalar::MinU16 => Scalar::MinI16,
        Scalar::U32 => Scalar::I32,
        Scalar::U64 => Scalar::I64,
        other => other,
    }
}

impl<'a> Site<'_, 'a> {
    /// Whether the operands are of the types that the operation takes.
    fn fits(&self) -> bool {
        let (source, letters) = (self.importer.source, &self.opcode.class().signature().as_bytes()[2..]);
        let letter_of = |ty| match source.types[source.types.lanes(ty).0] {
            Type::Integer(1) => b'1',
            Type::Integer(8) => b'8',
            Type::Integer(16) => b'w',
            Type::Integer(32) => b'i',
            Type::Integer(64) => b'l',
            Type::Half => b'h',
            Type::Float => b'f',
            Type::Double => b'd',
            _ => b'u',
        };
        let (overloads, mut overload) = (self.opcode.overloads().as_bytes(), None);
        let mut fits = |(&letter, &operand)| match (letter, source.type_of(operand)) {
            (b'o', ty) => {
                let is_vector = source.types.part_count(ty).is_some();
                *overload.get_or_insert(ty) == ty
                    && overloads.contains(&letter_of(ty))
                    && (!is_vector || overloads.contains(&b'<'))
            }
            (b'A'..=b'Z' | b'n' | b'e', ty) => letter_of(ty) == b'u',
            (_, ty) => letter_of(ty) == letter && source.types.part_count(ty).is_none(),
        };
        letters.len() == self.count() && letters.iter().zip(&self.call.operands[1..]).all(&mut fits)
    }

    fn result(&mut self, given: Given) -> Result<Datum> {
        let (source, ty) = (self.importer.source, self.call.result);
        let parts = match given {
            Given::Nothing => return Ok(Datum::Undefined),
            Given::Value(value) => return self.importer.to_datum(value, ty),
            Given::Object(value) => return Ok(value.into()),
            Given::Datum(datum) => return Ok(datum),
            Given::Operand(at) => return Ok(self.datum(at).clone()),
            Given::Pointer(pointer) => return self.passed(None)?.pointer_to(self.importer, pointer).map(Datum::from),
            Given::Parts(parts) => parts,
            Given::Lanes(vector) => self.lanes_of(vector),
            Given::Read(read) => {
                let is_whole = self.opcode == Opcode::RawBufferVectorLoad;
                let mut parts = if is_whole { vec![read] } else { self.lanes_of(read) };
                parts.resize(if is_whole { 1 } else { 4 }, Value::ABSENT);
                if self.call.instruction.result.is_some_and(|result| self.linker.with_status.contains(&result)) {
                    parts.push(self.emit(Op::Status, TypeId::U32, &[read]));
                }
                parts
            }
        };
        let Type::Struct { fields, .. } = &source.types[ty] else {
            fail!("the operation '{:?}' gives a struct", self.opcode)
        };
        let field = |(position, &field)| match parts.get(position).and_then(|part: &Value| part.present()) {
            Some(part) => self.importer.to_datum(part, field),
            None => Ok(Datum::Undefined),
        };
        fields.iter().enumerate().map(field).collect::<Result<_>>().map(Datum::Parts)
    }

    fn builder(&mut self) -> &mut Builder<'a> {
        self.importer
    }

    fn count(&self) -> usize {
        self.call.operands.len() - 1
    }

    fn datum(&self, at: usize) -> &Datum {
        &self.call.arguments[at + 1]
    }

    fn is_undefined(&self, at: usize) -> bool {
        self.importer.source.is_undefined(self.call.operands[at + 1])
    }

    fn constant(&self, at: usize) -> Result<u32> {
        let number = self.importer.source.integer(self.call.operands[at + 1]);
        number.map(|number| number as u32).ok_or_else(|| Error::new(format!("'{:?}' needs a constant", self.opcode)))
    }

    /// What a constant stands for, by its number.
    fn choice<T: Copy>(&self, at: usize, choices: &[T]) -> Result<T> {
        let choice = choices.get(self.constant(at)? as usize).copied();
        choice.ok_or_else(|| Error::new(format!("'{:?}' is of an unknown kind", self.opcode)))
    }

    /// The type of a scalar or a vector, whose integers are unsigned.
    fn type_for(&mut self, ty: model::TypeId) -> Result<TypeId> {
        let (lane, count) = self.importer.source.types.lanes(ty);
        let scalar =
            self.importer.scalar_for(lane).ok_or_else(|| Error::new(format!("'{:?}' needs a number", self.opcode)))?;
        Ok(self.types.vector(scalar, count))
    }

    /// Of the result, or of its first field.
    fn result_type(&mut self) -> Result<TypeId> {
        match &self.importer.source.types[self.call.result] {
            Type::Struct { fields, .. } if let Some(&first) = fields.first() => self.type_for(first),
            _ => self.type_for(self.call.result),
        }
    }

    fn result_scalar(&mut self) -> Result<Scalar> {
        self.result_type().map(|ty| self.types.scalar_of(ty).unwrap_or(Scalar::U32))
    }

    fn number(&mut self, at: usize) -> Result<Value> {
        let ty = self.importer.source.type_of(self.call.operands[at + 1]);
        let wanted = self.type_for(ty)?;
        self.importer.to_ir(&self.call.arguments[at + 1], ty, wanted)
    }

    fn numbers<const COUNT: usize>(&mut self, first: usize) -> Result<[Value; COUNT]> {
        let mut numbers = [Value::ABSENT; COUNT];
        for (offset, number) in numbers.iter_mut().enumerate() {
            *number = self.number(first + offset)?;
        }
        Ok(numbers)
    }

    fn optional(&mut self, at: usize) -> Result<Value> {
        if self.is_undefined(at) { Ok(Value::ABSENT) } else { self.number(at) }
    }

    /// Of several operands in a row.
    fn vector(&mut self, first: usize, count: usize) -> Result<Value> {
        let lanes = (first..first + count).map(|at| self.number(at)).collect::<Result<Vec<_>>>()?;
        if lanes.iter().any(|&lane| self.ty(lane) != self.ty(lanes[0])) {
            fail!("the operation '{:?}' does not fit its resource", self.opcode);
        }
        Ok(self.builder().vector(&lanes))
    }

    fn signed(&mut self, value: Value) -> Value {
        let scalar = self.types.scalar_of(self.ty(value)).unwrap_or(Scalar::U32);
        self.convert(value, signed(scalar))
    }

    fn signed_if(&mut self, at: usize, is_signed: bool) -> Result<Value> {
        self.number(at).map(|number| if is_signed { self.signed(number) } else { number })
    }

    fn lanes_of(&mut self, vector: Value) -> Vec<Value> {
        (0..self.types.lanes(self.ty(vector))).map(|lane| self.lane(vector, lane)).collect()
    }

    fn object(&self, at: usize) -> Result<Value> {
        let &Datum::Value(object) = self.datum(at) else { fail!("a hit or a node's handle cannot be kept in memory") };
        Ok(object)
    }

    fn handle(&mut self, at: usize) -> Result<(Value, ResourceType)> {
        let pointer = self.importer.pointer_of(&self.call.arguments[at + 1])?;
        let handle = self.importer.handle(&pointer)?;
        Ok((handle, self.types.resource(self.ty(handle)).ok_or_else(|| Error::new("a handle is no resource's"))?))
    }

    fn statement(&mut self, op: Op, operands: &[Value]) -> Given {
        self.emit(op, TypeId::VOID, operands);
        Given::Nothing
    }

    /// What an operand points to, or else the result.
    fn passed(&self, at: Option<usize>) -> Result<Passed> {
        let passed = self.linker.pointees.get(&(self.call.function, at.map(|at| at + 1))).copied();
        passed.ok_or_else(|| Error::new(format!("'{:?}' needs a pointer", self.opcode)))
    }

    /// Gives `operation` the IR's pointer for an operand.
    fn with_memory<T>(&mut self, at: usize, operation: impl FnOnce(&mut Self, Value) -> T) -> Result<T> {
        if let Some(shared) = self.linker.shared_pointer(self.importer, self.call.operands[at + 1]) {
            return Ok(operation(self, shared));
        }
        let (passed, argument) = (self.passed(Some(at))?, &self.call.arguments[at + 1]);
        let copy = passed.copy_in(self.importer, argument)?;
        let result = operation(self, copy);
        if !matches!(self.opcode, Opcode::DispatchMesh | Opcode::ReportHit | Opcode::HitObjectFromRayQueryWithAttrs) {
            passed.copy_out(self.importer, copy, argument)?;
        }
        Ok(result)
    }

    fn entry(&self) -> Result<usize> {
        self.linker
            .current_entry()
            .ok_or_else(|| Error::new(format!("only an entry point can use '{:?}'", self.opcode)))
    }

    fn elements(&self) -> Result<&Elements> {
        Ok(&self.linker.elements[self.entry()?])
    }

    fn point(&self) -> Result<&EntryPoint> {
        Ok(&self.importer.module.entries[self.entry()?].point)
    }

    /// The IR's pointer to the parameter that has a role.
    fn parameter(&mut self, has_role: impl Fn(Role) -> bool) -> Result<Value> {
        let found = self.point()?.parameters.iter().find(|each| has_role(each.1.role)).map(|(id, each)| (id, each.ty));
        let (id, ty) =
            found.ok_or_else(|| Error::new(format!("the shader has no parameter for '{:?}'", self.opcode)))?;
        let pointer = self.types.pointer(ty);
        Ok(self.floating(Op::Parameter, pointer, id.index() as u64))
    }
}

impl<'a> Deref for Site<'_, 'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        self.importer
    }
}

impl DerefMut for Site<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.importer
    }
}
