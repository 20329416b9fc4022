//! The LLVM module that is being written, and all that its functions and its descriptions share.

use hlslc_base::{Diagnostic, IndexVec, ShaderModel, Stage};
use hlslc_bitcode::{self as bitcode, Attribute, AttributeGroup, AttributeSlot, Value, dx};
use hlslc_interface::{LayoutRule, Layouts, Placed, ResourceType, Role, Signature, TypeId};
use hlslc_ir::{FunctionId, GlobalId, Module};

use crate::bindings::Bindings;
use crate::code::{self, Needs};
use crate::data_types::DataTypes;
use crate::interface::Interface;
use crate::survey::Survey;
use crate::{Denormals, Options};

pub(crate) struct Program<'a> {
    pub(crate) ir: &'a Module,
    pub(crate) options: &'a Options,
    pub(crate) module: bitcode::Module,
    pub(crate) operations: dx::Declarations,
    pub(crate) data_types: DataTypes,
    pub(crate) rows: Layouts,
    pub(crate) natural: Layouts,
    pub(crate) bindings: Bindings,
    /// One for each entry point.
    pub(crate) interfaces: Vec<Interface<'a>>,
    pub(crate) functions: IndexVec<FunctionId, Written>,
    /// Each is added at its first use.
    pub(crate) globals: IndexVec<GlobalId, Option<Value>>,
    pub(crate) break_flag: Option<Value>,
}

pub(crate) struct Written {
    pub(crate) id: bitcode::FunctionId,
    /// The entry point that it belongs to.
    pub(crate) interface: Option<usize>,
    pub(crate) needs: Needs,
    /// The positions of the resources that it uses, in order.
    pub(crate) resources: Vec<u32>,
}

impl<'a> Program<'a> {
    pub(crate) fn new(
        ir: &'a Module,
        options: &'a Options,
        bindings: Bindings,
        signatures: Vec<Signature>,
    ) -> Result<Self, Diagnostic> {
        let entries = ir.entries.iter().zip(signatures);
        Ok(Self {
            ir,
            options,
            module: bitcode::Module::new(dx::TRIPLE, dx::data_layout(ir.target.native_16bit)),
            operations: dx::Declarations::new(ir.target.native_16bit),
            data_types: DataTypes::default(),
            rows: Layouts::new(LayoutRule::Rows, &ir.types, &ir.resources),
            natural: Layouts::new(LayoutRule::Natural, &ir.types, &ir.resources),
            bindings,
            interfaces: entries
                .map(|(entry, signature)| Interface::new(entry, signature, options.packing))
                .collect::<Result<_, _>>()?,
            functions: IndexVec::new(),
            globals: IndexVec::filled(None, ir.globals.len()),
            break_flag: None,
        })
    }

    pub(crate) fn write_functions(&mut self, surveys: &IndexVec<FunctionId, Survey>) -> Result<(), Diagnostic> {
        for id in self.ir.functions.ids() {
            let owns = |entry: &hlslc_ir::Entry| entry.function == id || entry.patch_constant_function == Some(id);
            let interface = self.ir.entries.iter().position(owns);
            let handles = surveys[id].handles.iter().map(|&handle| self.ir.functions[id][handle].id());
            let mut resources: Vec<_> = handles.map(|resource| self.bindings.position(resource) as u32).collect();
            resources.sort_unstable();
            resources.dedup();
            let written = Written { id: self.declare(id, interface), interface, needs: Needs::default(), resources };
            self.functions.push(written);
        }
        surveys.iter().try_for_each(|(id, survey)| code::write(self, id, survey))
    }

    fn declare(&mut self, id: FunctionId, interface: Option<usize>) -> bitcode::FunctionId {
        let entry = interface.map(|index| self.interfaces[index].entry);
        let mut attributes = Vec::new();
        let mut text = |key, value: Option<&str>| {
            let (key, value) = (self.module.names.intern(key), value.map(|value| self.module.names.intern(value)));
            attributes.push(Attribute::Text { key, value });
        };
        match self.options.denormals {
            Denormals::Any => {}
            Denormals::Preserve => text("fp32-denorm-mode", Some("preserve")),
            Denormals::FlushToZero => text("fp32-denorm-mode", Some("ftz")),
        }
        if entry.is_some_and(|entry| entry.point.properties.wave_ops_include_helper_lanes) {
            text("waveops-include-helper-lanes", None);
        }
        let group = (!attributes.is_empty()).then_some(AttributeGroup { slot: AttributeSlot::Function, attributes });
        let attributes = group.map(|group| self.module.intern_attributes(vec![group]));

        let mut parameters = Vec::new();
        for parameter in entry.iter().flat_map(|entry| entry.point.parameters.values()) {
            if let Role::RayPayload | Role::HitAttributes = parameter.role {
                let ty = self.data_type(parameter.ty, parameter.qualifiers);
                parameters.push(self.module.types.pointer(ty, 0));
            }
        }
        let ty = self.module.types.function(bitcode::TypeId::VOID, &parameters);
        let name =
            entry.filter(|entry| entry.function == id).map_or(&self.ir.functions[id].name, |entry| &entry.point.name);
        self.module.declare(name, ty, attributes)
    }

    pub(crate) fn model(&self) -> ShaderModel {
        self.ir.target.profile.model
    }

    pub(crate) fn is_library(&self) -> bool {
        self.ir.target.profile.stage == Stage::Library
    }

    /// The bytes that a payload or a variable takes.
    pub(crate) fn size_of(&mut self, ty: TypeId) -> u32 {
        self.natural.stride(&self.ir.types, Placed::new(ty, false))
    }

    /// A constant or texture buffer's size, or a structured buffer's stride.
    pub(crate) fn element_size(&mut self, resource: ResourceType) -> u32 {
        let element = Placed::new(resource.element, resource.qualifiers.row_major);
        if resource.kind.is_structured() {
            self.natural.stride(&self.ir.types, element)
        } else {
            self.rows.size(&self.ir.types, element)
        }
    }
}
