//! The shader flags, which a validator derives from the code and expects to find exactly.

use hlslc_base::Stage;
use hlslc_bitcode::{self as bitcode, BinaryOperator, Body, Cast, Instruction, Operation, TypeId, ValueKind};
use hlslc_container::ShaderFlags;
use hlslc_interface::{Access, ResourceKind, SignatureKind, SystemValue};

use crate::interface::Interface;
use crate::program::Program;

/// What the types of a function's instructions call for.
pub(crate) fn of_types(module: &bitcode::Module, body: &Body) -> ShaderFlags {
    let of_type = |ty| match ty {
        TypeId::DOUBLE => ShaderFlags::DOUBLES,
        TypeId::I64 => ShaderFlags::INT64,
        TypeId::HALF | TypeId::I16 => ShaderFlags::LOW_PRECISION,
        _ => ShaderFlags::empty(),
    };
    let mut all = ShaderFlags::empty();
    let types = body.locals.values().copied().chain(module.constants.iter().map(|(ty, ..)| ty));
    if types.map(of_type).all(|flags| flags.is_empty()) {
        return all;
    }
    for instruction in body.instructions.iter().filter(|&instruction| is_counted(module, body, instruction)) {
        let operands = &body.operands[instruction.operands];
        let types = operands.iter().filter_map(|&operand| match operand.kind() {
            ValueKind::Local(local) => Some(body.locals[local]),
            _ => module.type_of(operand),
        });
        let mut flags: ShaderFlags = types.chain([instruction.ty]).map(of_type).collect();
        match instruction.operation {
            Operation::Binary { operator: BinaryOperator::Div, .. }
            | Operation::Cast(
                Cast::FloatToSigned | Cast::FloatToUnsigned | Cast::SignedToFloat | Cast::UnsignedToFloat,
            ) => {
                flags.set(ShaderFlags::DOUBLE_EXTENSIONS, flags.contains(ShaderFlags::DOUBLES));
            }
            Operation::Atomic(_) | Operation::CompareExchange => {
                flags.set(ShaderFlags::INT64_ATOMICS_ON_GROUP_SHARED, flags.contains(ShaderFlags::INT64));
            }
            _ => {}
        }
        all |= flags;
    }
    all
}

/// What the system values of an entry point call for.
pub(crate) fn of_interface(interface: &Interface) -> ShaderFlags {
    let stage = interface.point.stage;
    let mut flags = ShaderFlags::empty();
    for kind in [SignatureKind::Input, SignatureKind::Output] {
        let passes_array_index = match stage {
            Stage::Hull | Stage::Domain => true,
            Stage::Geometry => kind == SignatureKind::Input,
            _ => stage == Stage::Vertex && kind == SignatureKind::Output,
        };
        for (_, element) in interface.listed(kind) {
            flags |= match element.system_value {
                SystemValue::RenderTargetArrayIndex | SystemValue::ViewportArrayIndex if passes_array_index => {
                    ShaderFlags::ARRAY_INDEX_FROM_ANY_STAGE
                }
                SystemValue::ShadingRate => ShaderFlags::SHADING_RATE,
                SystemValue::Barycentrics => ShaderFlags::BARYCENTRICS,
                SystemValue::StencilRef => ShaderFlags::STENCIL_REF,
                _ => continue,
            };
        }
    }
    flags
}

/// The validator passes over the making and unmaking of vectors, and over calls to other libraries.
fn is_counted(module: &bitcode::Module, body: &Body, instruction: &Instruction) -> bool {
    match (instruction.operation, body.operands[instruction.operands].first().map(|first| first.kind())) {
        (Operation::ExtractElement | Operation::InsertElement, _) => false,
        (Operation::Call(_), Some(ValueKind::Function(callee))) => {
            module.names.text(module.functions[callee].name).starts_with("dx.op.")
        }
        _ => true,
    }
}

impl Program<'_> {
    /// The flags of all functions, and those that the resources and options call for.
    pub(crate) fn module_flags(&self) -> ShaderFlags {
        let mut flags: ShaderFlags = self.functions.values().map(|function| function.needs.flags).collect();
        flags -= ShaderFlags::USES_DERIVATIVES | ShaderFlags::REQUIRES_GROUP;
        let mut writable_views = 0u32;
        for bound in &self.bindings.list {
            if bound.ty.is_writable() {
                writable_views = writable_views.saturating_add(bound.count);
            }
            if bound.ty.access == Access::RasterizerOrdered {
                flags |= ShaderFlags::RASTERIZER_ORDERED_VIEWS;
            }
            if bound.ty.kind == ResourceKind::RawBuffer || bound.ty.kind.is_structured() {
                flags |= ShaderFlags::RAW_AND_STRUCTURED_BUFFERS;
            }
        }
        let is_early =
            matches!(self.ir.target.profile.stage, Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry);
        flags.set(ShaderFlags::UAVS_64, writable_views > ShaderFlags::FEW_WRITABLE_VIEWS);
        flags.set(ShaderFlags::UAVS_AT_EVERY_STAGE, writable_views > 0 && is_early);
        flags
    }

    /// The flags that every function has.
    pub(crate) fn option_flags(&self) -> ShaderFlags {
        let mut flags = ShaderFlags::empty();
        flags.set(ShaderFlags::NATIVE_16BIT, self.ir.target.native_16bit);
        flags.set(ShaderFlags::DISABLE_OPTIMIZATIONS, self.options.disable_optimizations);
        flags.set(ShaderFlags::ALL_RESOURCES_BOUND, self.options.all_resources_bound);
        flags
    }
}
