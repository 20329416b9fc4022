//! `[clipplanes]`: a clip distance for each plane, from the position that the shader gives.

use hlslc_base::Format;
use hlslc_interface::{EntryPoint, Parameter, Qualifiers, Role, Scalar, Semantic, TypeId, Varying};
use hlslc_ir::{Op, Value};
use hlslc_sema::Attribute;

use crate::body::Body;

const FLOAT4: TypeId = TypeId::short_vector(Scalar::F32, 4);

impl Body<'_, '_> {
    /// `outputs` has each output's pointer, and what is stored there.
    pub(crate) fn clip_by_planes(&mut self, point: &mut EntryPoint, planes: &Attribute, outputs: &[(Value, Value)]) {
        let position = outputs.iter().find_map(|&(pointer, value)| {
            let varying = &point.parameters[self.function[pointer].id()].varying;
            self.position_in(value, is_position(varying))
        });
        let Some(position) = position else {
            self.error(TypeId::VOID, "a shader with clip planes needs an output that is a float4 SV_Position");
            return;
        };
        self.span = planes.span;
        let mut distances = Vec::new();
        for (index, &plane) in self.program[planes.arguments].iter().enumerate() {
            let plane = self.value(plane);
            // A literal stands for a plane that is not used.
            if self.type_of(plane) == FLOAT4 {
                distances.push((index, self.emit(Op::Dot, TypeId::F32, &[position, plane])));
            }
        }
        // DXBC has only two semantics for distances.
        if self.context.options.target.format == Format::Dxbc {
            let lanes: Vec<Value> = distances.iter().map(|distance| distance.1).collect();
            distances = lanes.chunks(4).map(|lanes| self.vector(lanes)).enumerate().collect();
        }
        for (index, distance) in distances {
            let (ty, semantic) =
                (self.type_of(distance), Some(Semantic { text: format!("SV_ClipDistance{index}"), span: planes.span }));
            let id = point.parameters.push(Parameter {
                name: format!("clipplane{index}"),
                ty,
                qualifiers: Qualifiers::default(),
                role: Role::Output,
                of_patch_constant_function: false,
                varying: Varying { semantic, ..Varying::default() },
                span: planes.span,
            });
            let pointer = self.types.pointer(ty);
            let output = self.floating(Op::Parameter, pointer, id.index() as u64);
            self.store(output, distance);
        }
    }

    fn position_in(&mut self, value: Value, has_semantic: bool) -> Option<Value> {
        let ty = self.type_of(value);
        if has_semantic && ty == FLOAT4 {
            return Some(value);
        }
        (0..self.types.members(ty).len()).find_map(|index| {
            let (has_semantic, member) =
                (is_position(&self.types.members(ty)[index].varying), self.extract(value, index as u32));
            self.position_in(member, has_semantic)
        })
    }
}

fn is_position(varying: &Varying) -> bool {
    varying.semantic.as_ref().is_some_and(|semantic| semantic.name().eq_ignore_ascii_case("SV_Position"))
}
