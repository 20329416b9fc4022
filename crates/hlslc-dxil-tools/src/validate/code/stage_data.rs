//! The operations on a stage's inputs and outputs.

use hlslc_base::Stage;
use hlslc_bitcode::dx::Opcode;
use hlslc_interface::{Interpolation, SystemValue};

use super::{Call, Summary};
use crate::shader::{Element, Entry};
use crate::validate::stages::{TRIANGLE, input_vertices};

const CONSTANT: u32 = Interpolation::Constant as u32;

impl Call<'_> {
    pub(super) fn check_stage_data(self, summary: &mut Summary) {
        use Opcode::*;
        let (code, opcode) = (self.site.code, self.opcode);
        let kind = match opcode {
            LoadInput | EvalSnapped | EvalSampleIndex | EvalCentroid | AttributeAtVertex => 0,
            StoreOutput | StoreVertexOutput | LoadOutputControlPoint => 1,
            StorePatchConstant | LoadPatchConstant | StorePrimitiveOutput => 2,
            EmitStream | CutStream | EmitThenCutStream => return self.check_stream(),
            DomainLocation => return self.check_domain_location(),
            _ => return,
        };
        let Some(entry) = code.entry else {
            return self
                .report("INSTR.SIGNATUREOPERATIONNOTINENTRY", format_args!("only an entry point has a signature"));
        };
        let is_in_patch_function = entry.state.patch_function == Some(code.id);
        let is_in_place = match opcode {
            StorePatchConstant | LoadOutputControlPoint => is_in_patch_function,
            StoreOutput => !is_in_patch_function && entry.stage != Stage::Mesh,
            _ => true,
        };
        require!(self, is_in_place, "SM.OPCODEININVALIDFUNCTION", "{opcode:?} belongs in another function");

        let (Some(index), Some(column)) = (self.constant(1, "the element"), self.constant(3, "the column")) else {
            return;
        };
        let Some(element) = entry.signatures[kind].get(index as usize) else {
            return self.report("INSTR.OPCONSTRANGE", format_args!("the signature has no element {index}"));
        };
        self.check_index(2, element.rows, "the row");
        if !self.check_index(3, element.columns.min(4), "the column") {
            return;
        }
        match opcode {
            StoreOutput | StoreVertexOutput | StorePatchConstant | StorePrimitiveOutput => {
                *summary.written_columns.entry((kind, index as usize)).or_default() |= 1 << column;
            }
            LoadInput => self.check_vertex(entry),
            LoadOutputControlPoint => _ = self.check_index(4, entry.state.output_points, "the control point"),
            LoadPatchConstant => {}
            _ => self.check_evaluation(element),
        }
    }

    fn check_vertex(self, entry: &Entry) {
        let count = match entry.stage {
            Stage::Geometry => input_vertices(entry.state.input_primitive).unwrap_or(0),
            Stage::Hull | Stage::Domain => entry.state.input_points,
            _ => {
                let is_absent = self.site.module.is_undefined(self.argument(4));
                require!(self, is_absent, "SM.OPERAND", "the stage has no input vertices to choose among");
                return;
            }
        };
        self.check_index(4, count, "the vertex");
    }

    fn check_evaluation(self, &Element { name, interpolation, system_value, .. }: &Element) {
        if self.opcode == Opcode::AttributeAtVertex {
            require!(
                self,
                interpolation == CONSTANT,
                "INSTR.ATTRIBUTEATVERTEXNOINTERPOLATION",
                "'{name}' is interpolated, so it has no value at a vertex"
            );
            self.check_index(4, 3, "the vertex");
        } else {
            require!(
                self,
                interpolation > CONSTANT,
                "INSTR.EVALINTERPOLATIONMODE",
                "'{name}' is not interpolated, so it cannot be evaluated"
            );
            require!(
                self,
                system_value != SystemValue::Position,
                "INSTR.CANNOTPULLPOSITION",
                "the position cannot be evaluated"
            );
        }
    }

    fn check_stream(self) {
        if let (Some(stream), Some(entry)) = (self.constant(1, "the stream"), self.site.code.entry) {
            let is_declared = (0..4).contains(&stream) && entry.state.streams.max(1) >> stream & 1 != 0;
            require!(self, is_declared, "INSTR.OPERANDRANGE", "the shader has no stream {stream}");
        }
    }

    fn check_domain_location(self) {
        if let (Some(component), Some(entry)) = (self.constant(1, "the component"), self.site.code.entry) {
            let count = if entry.state.domain == TRIANGLE { 3 } else { 2 };
            require!(
                self,
                (0..count).contains(&component),
                "SM.DOMAINLOCATIONIDXOOB",
                "a location in this domain has {count} components"
            );
        }
    }
}
