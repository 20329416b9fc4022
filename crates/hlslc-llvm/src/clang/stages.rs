//! What a shader gets from the pipeline and hands on.

use hlslc_base::{Format, Span};
use hlslc_interface::{
    InlineDecoration, Parameter, ParameterId, Qualifiers, Role, Scalar, Semantic, SpecializationConstant,
    TypeId as IrType, Varying,
};
use hlslc_ir::{InlineVariable, Op, Value};

use super::types::{Context, scalar_of};
use super::{Clang, address_space};
use crate::import::{Call, Datum, Importer, Pointer};
use crate::model::GlobalId;
use crate::{Result, fail};

/// Address spaces.
pub(super) const INPUT: u32 = 7;
pub(super) const OUTPUT: u32 = 8;

/// Decorations of SPIR-V.
const BUILT_IN: u64 = 11;
const LOCATION: u64 = 30;
const INDEX: u64 = 32;

const INPUT_STORAGE: u32 = 1;
const OUTPUT_STORAGE: u32 = 3;

/// The built-ins of SPIR-V that have a semantic.
const SEMANTICS: [(u64, &str); 13] = [
    (0, "SV_Position"),
    (7, "SV_PrimitiveID"),
    (15, "SV_Position"),
    (17, "SV_IsFrontFace"),
    (18, "SV_SampleIndex"),
    (22, "SV_Depth"),
    (26, "SV_GroupID"),
    (27, "SV_GroupThreadID"),
    (28, "SV_DispatchThreadID"),
    (29, "SV_GroupIndex"),
    (42, "SV_VertexID"),
    (43, "SV_InstanceID"),
    (4440, "SV_ViewID"),
];

/// The intrinsics that read a built-in, with its number and lanes.
const THREAD_VALUES: [(&str, u64, u32); 7] = [
    ("group.id", 26, 3),
    ("thread.id.in.group", 27, 3),
    ("thread.id", 28, 3),
    ("flattened.thread.id.in.group", 29, 1),
    ("num.workgroups", 24, 3),
    ("num.subgroups", 38, 1),
    ("subgroup.id", 40, 1),
];

impl Clang<'_> {
    pub(super) fn stage_intrinsic(
        &self,
        importer: &mut Importer<'_>,
        name: &str,
        call: &Call<'_>,
    ) -> Result<Option<Datum>> {
        let whole = match name {
            "load.input" | "store.output" => {
                fail!(
                    "Clang's dxil triple leaves out the semantics of inputs and outputs; compile for its spirv triple, which can go to every target"
                )
            }
            "workgroup.size" => {
                let entry = importer.module.entries.get(self.current_root.get());
                let Some(size) = entry.and_then(|entry| entry.point.properties.thread_group_size) else {
                    fail!("only a compute shader has a group");
                };
                let lanes = size.map(|count| importer.u32(count));
                importer.vector(&lanes)
            }
            _ if let Some(&(_, number, lanes)) = THREAD_VALUES.iter().find(|row| row.0 == name) => {
                let pointer =
                    self.built_in(importer, name, number, IrType::short_vector(Scalar::U32, lanes), Role::Input)?;
                importer.load(pointer)
            }
            _ => return Ok(None),
        };
        let mut value = whole;
        if importer.ty(whole) != IrType::U32 {
            let lane = importer.word_argument(call, 0)?;
            value = importer.index(whole, lane);
        }
        importer.to_datum(value, call.result).map(Some)
    }

    /// Puts them in the order of the source, and not of their uses.
    pub(super) fn declare_stage_variables(&self, importer: &mut Importer<'_>) -> Result<()> {
        let mut variables =
            self.source.globals.ids().filter(|&global| matches!(address_space(self.source, global), INPUT | OUTPUT));
        let entries = self.source.functions.ids().filter(|&function| super::stage_of(self.source, function).is_some());
        // Nothing says whose they are, in a module that has several shaders.
        if entries.count() > 1 {
            Ok(())
        } else {
            variables.try_for_each(|global| self.stage_variable(importer, global).map(drop))
        }
    }

    /// A global that is named for its semantic.
    pub(super) fn stage_variable(&self, importer: &mut Importer<'_>, id: GlobalId) -> Result<Pointer> {
        let (source, global) = (self.source, &self.source.globals[id]);
        let decorations =
            source.attached(global.attachments, "spirv.Decorations").map_or(&[][..], |node| source.items(node));
        let decoration = |wanted| {
            let number = |node, position| source.metadata_integer(source.item(node, position)?);
            decorations.iter().flatten().find_map(|&node| number(node, 1).filter(|_| number(node, 0) == Some(wanted)))
        };
        let role = if address_space(source, id) == INPUT { Role::Input } else { Role::Output };
        // LLVM tells two of one name apart with a number after a dot.
        let name = source.name_of(global.value).split('.').next().unwrap_or("");
        let shape = self.shape(importer, global.ty, Context::Elsewhere)?;
        let ty = importer.shape_type(shape);
        let pointer = match decoration(BUILT_IN) {
            Some(number) => self.built_in(importer, name, number, ty, role)?,
            None => {
                // A render target's location follows from its semantic.
                let has_location = !name.to_ascii_uppercase().starts_with("SV_TARGET") || decoration(INDEX).is_some();
                let [location, blend_index] =
                    [LOCATION, INDEX].map(|each| decoration(each).filter(|_| has_location).map(|number| number as u32));
                self.parameter(importer, name, ty, role, Varying { location, blend_index, ..Varying::default() })?
            }
        };
        Ok(importer.typed_pointer(pointer, shape))
    }

    fn built_in(&self, importer: &mut Importer<'_>, name: &str, number: u64, ty: IrType, role: Role) -> Result<Value> {
        if let Some(row) = SEMANTICS.iter().find(|row| row.0 == number) {
            return self.parameter(importer, row.1, ty, role, Varying::default());
        }
        if self.options.target.format != Format::Spirv {
            fail!("only SPIR-V has the built-in '{name}'");
        }
        let (words, storage) =
            (vec![BUILT_IN as u32, number as u32], if role == Role::Input { INPUT_STORAGE } else { OUTPUT_STORAGE });
        let variables = &mut importer.module.inline.variables;
        let known =
            variables.iter().find(|(_, each)| each.storage_class == storage && each.decorations[0].words == words);
        let id = known.map(|known| known.0).unwrap_or_else(|| {
            let decorations = vec![InlineDecoration { words, text: None, takes_ids: false }];
            variables.push(InlineVariable { name: name.into(), storage_class: storage, decorations })
        });
        let pointer = importer.types.pointer(ty);
        Ok(importer.emit_with(Op::InlineVariable, pointer, &[], id.index() as u64))
    }

    fn parameter(
        &self,
        importer: &mut Importer<'_>,
        semantic: &str,
        ty: IrType,
        role: Role,
        varying: Varying,
    ) -> Result<Value> {
        let Some(entry) = importer.module.entries.get_mut(self.current_root.get()) else {
            fail!("only an entry point can use '{semantic}'");
        };
        let parameters = &mut entry.point.parameters;
        let known = parameters.iter().find(|(_, each)| (&each.name[..], each.ty, each.role) == (semantic, ty, role));
        let id: ParameterId = known.map(|known| known.0).unwrap_or_else(|| {
            parameters.push(Parameter {
                name: semantic.into(),
                ty,
                qualifiers: Qualifiers::default(),
                role,
                of_patch_constant_function: false,
                varying: Varying { semantic: Some(Semantic { text: semantic.into(), span: Span::NONE }), ..varying },
                span: Span::NONE,
            })
        });
        let pointer = importer.types.pointer(ty);
        Ok(importer.floating(Op::Parameter, pointer, id.index() as u64))
    }
}

/// `__spirv_SpecConstant(id, default)`. Where nothing can replace it, it is its default.
pub(super) fn specialization(importer: &mut Importer<'_>, call: &Call<'_>) -> Result<Datum> {
    let (id, (default, given)) = (importer.word_argument(call, 0)?, importer.argument(call, 1)?);
    // The last letter of the name is for its type.
    let ty = IrType::scalar(scalar_of(importer.source, call.result, call.name.ends_with(['s', 'i', 'l', 'x']))?);
    let default = importer.to_ir(&default, given, ty)?;
    if importer.module.target.format != Format::Spirv {
        return importer.to_datum(default, call.result);
    }
    let (Some(id), Some(default_bits)) =
        (importer.function.constant_bits(id), importer.function.constant_bits(default))
    else {
        fail!("a specialisation constant's number or default is not constant");
    };
    let constants = &mut importer.module.specialization_constants;
    let known = constants.iter().find(|(_, each)| (u64::from(each.id), each.ty) == (id, ty)).map(|known| known.0);
    let position = known.unwrap_or_else(|| {
        constants.push(SpecializationConstant { name: format!("constant{id}"), id: id as u32, ty, default_bits })
    });
    let value = importer.floating(Op::Specialization, ty, position.index() as u64);
    importer.to_datum(value, call.result)
}
