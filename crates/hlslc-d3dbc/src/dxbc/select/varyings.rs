//! A stage's inputs and outputs.

use hlslc_base::Stage;
use hlslc_interface::{ParameterId, Role as ParameterRole, Scalar, SystemValue};
use hlslc_ir::{Op, SignatureLane, Value};

use super::Selector;
use crate::dxbc::signatures::special_file;
use crate::dxbc::tokens::file;
use crate::dxbc::tokens::opcode::*;
use crate::vec4::{Lane, Operand, Place, Register, Role, Usage};

impl Selector<'_, '_> {
    /// The lane that a `load_input` or `store_output` names.
    pub(super) fn signature_lane(&mut self, value: Value) -> Option<Place> {
        let SignatureLane { element: id, column } = SignatureLane::from_immediate(self.function[value].immediate);
        let (element, operands) = (&self.signatures.signature.elements[id], self.function.operands(value));
        let known_row = self.function.constant_bits(operands[0]);
        let Some((number, first_column)) = self.signatures.location(id, known_row.unwrap_or(0) as u32) else {
            return Some(Place::Fixed(Register::of(special_file(element)?), column));
        };
        let point = &self.module.entries[0].point;
        let parameter = &point.parameters[element.parameter];
        let file = match (parameter.role, point.stage) {
            _ if self.function[value].op == Op::StoreOutput => file::OUTPUT,
            (ParameterRole::OutputPatch, Stage::Hull) => file::OUTPUT_POINT,
            (ParameterRole::OutputPatch, _) => file::INPUT_POINT,
            (_, Stage::Domain) => file::PATCH_CONSTANT,
            _ if parameter.of_patch_constant_function => file::INPUT_POINT,
            _ => file::INPUT,
        };
        let mut register = Register::of(file);
        if let Some(vertex) = operands[1].present().filter(|_| file != file::OUTPUT) {
            register = register.at(self.index(0, vertex));
        }
        let row = if known_row.is_some() { number.into() } else { self.index(number, operands[0]) };
        Some(Place::Fixed(register.at(row), first_column + column))
    }

    pub(super) fn load_input(&mut self, value: Value) -> Option<()> {
        let place = self.signature_lane(value)?;
        let lane = match place {
            _ if self.walk.scalar_of(value) == Scalar::Bool => self.emit(INE, &[place.into(), Lane::bits(0)]),
            Place::Fixed(register, _) if file::SCALARS.contains(&register.file) => self.walk.code.copy(place.into()),
            _ => place.into(),
        };
        self.walk.define(value, &[lane]);
        Some(())
    }

    pub(super) fn evaluate(&mut self, value: Value) -> Option<()> {
        let operands = self.function.operands(value);
        let input = self.walk.lane(operands[0]);
        if !matches!(input.place, Place::Fixed(Register { file: file::INPUT, .. }, _)) {
            return self.refuse("only an input of the shader can be evaluated at another place");
        }
        let source = Some(&self.function[operands[0]]).filter(|source| source.op == Op::LoadInput);
        let element = source
            .map(|load| &self.signatures.signature.elements[SignatureLane::from_immediate(load.immediate).element]);
        if element.is_some_and(|element| element.system_value == SystemValue::Position) {
            return self.refuse("SV_Position cannot be evaluated at another place");
        }
        let (token, place) = match self.function[value].op {
            Op::EvaluateCentroid => (EVAL_CENTROID, None),
            Op::EvaluateAtSample => (EVAL_SAMPLE_INDEX, Some(self.scalar(operands[1]))),
            _ => (EVAL_SNAPPED, Some(self.vector(operands[1]))),
        };
        self.give(value, token, Role::Computes, 1, [Operand::one(Usage::PerLane, input)].into_iter().chain(place));
        Some(())
    }

    pub(super) fn stream(&mut self, value: Value) -> Option<()> {
        let parameter: ParameterId = self.function[self.function.operands(value)[0]].id();
        let ParameterRole::Stream { index, .. } = self.module.entries[0].point.parameters[parameter].role else {
            return None;
        };
        let emits = self.function[value].op == Op::EmitVertex;
        if self.is_model_5() {
            let stream = Operand::object(Register::new(file::STREAM, index.into()));
            self.walk.code.push(if emits { EMIT_STREAM } else { CUT_STREAM }.into(), Role::Acts, [stream]);
        } else {
            self.act(if emits { EMIT } else { CUT }, None);
        }
        Some(())
    }
}
