//! The module's functions: their symbols, types and attributes.

use hlslc_base::{Diagnostic, IndexVec};
use hlslc_bitcode::{self as bitcode, Attribute, AttributeGroup, AttributeSlot, AttributesId};
use hlslc_interface::{EntryPoint, ImportId, Linkage, Qualifiers, Role, Type, TypeId};
use hlslc_ir::FunctionId;

use crate::Denormals;
use crate::code::{self, Needs};
use crate::debug::Mark;
use crate::numbers::scalar_type;
use crate::program::Program;
use crate::survey::Survey;

pub(crate) struct Written<'a> {
    pub(crate) id: bitcode::FunctionId,
    /// The entry point that it belongs to, or else how other libraries call it.
    pub(crate) interface: Option<usize>,
    pub(crate) linkage: Option<&'a Linkage>,
    pub(crate) needs: Needs,
    /// The positions of the resources that it uses, in order.
    pub(crate) resources: Vec<u32>,
    /// Each with the number of its instruction.
    pub(crate) marks: Vec<(u32, Mark)>,
}

impl Program<'_> {
    pub(crate) fn write_functions(&mut self, surveys: &IndexVec<FunctionId, Survey>) -> Result<(), Diagnostic> {
        let mut owners = IndexVec::filled((None, None), self.ir.functions.len());
        for (index, entry) in self.ir.entries.iter().enumerate() {
            entry.patch_constant_function.into_iter().chain([entry.function]).for_each(|id| owners[id].0 = Some(index));
        }
        self.ir.exports.iter().for_each(|export| owners[export.function].1 = Some(&export.linkage));
        for (id, function) in self.ir.functions.iter() {
            let ((interface, linkage), handles) = (owners[id], surveys[id].handles.iter());
            let mut resources: Vec<_> =
                handles.map(|&handle| self.bindings.position(function[handle].id()) as u32).collect();
            resources.sort_unstable();
            resources.dedup();
            let point = interface.map(|index| self.interfaces[index].point);
            let (ty, attributes) = (self.function_type(point, linkage), self.attributes(point));
            // Each hull shader has its own copy of a patch constant function.
            let is_taken = self
                .module
                .names
                .get(&function.name)
                .is_some_and(|name| self.module.functions.values().any(|other| other.name == name));
            let symbol = if is_taken { &format!("{}.{}", function.name, id.index()) } else { &function.name };
            let id = self.module.declare(symbol, ty, attributes);
            self.functions.push(Written {
                id,
                interface,
                linkage,
                needs: Needs::default(),
                resources,
                marks: Vec::new(),
            });
        }
        surveys.iter().try_for_each(|(id, survey)| code::write(self, id, survey))
    }

    pub(crate) fn import(&mut self, id: ImportId) -> bitcode::FunctionId {
        self.imports[id].unwrap_or_else(|| {
            let ty = self.function_type(None, Some(&self.ir.imports[id]));
            *self.imports[id].insert(self.module.declare(&self.ir.imports[id].symbol, ty, None))
        })
    }

    /// The type of a parameter or a result.
    pub(crate) fn passed_type(&mut self, (ty, qualifiers): (TypeId, Qualifiers)) -> bitcode::TypeId {
        match self.ir.types[ty] {
            Type::Void => bitcode::TypeId::VOID,
            Type::Scalar(scalar) if qualifiers.single_lane => self.module.types.vector(scalar_type(scalar), 1),
            Type::Scalar(scalar) => scalar_type(scalar),
            Type::Vector(scalar, lanes) => self.module.types.vector(scalar_type(scalar), lanes),
            Type::Pointer(pointee) => {
                let pointee = self.memory_type(pointee, qualifiers);
                self.module.types.pointer(pointee, 0)
            }
            _ => self.memory_type(ty, qualifiers),
        }
    }

    fn function_type(&mut self, point: Option<&EntryPoint>, linkage: Option<&Linkage>) -> bitcode::TypeId {
        let mut parameters = Vec::new();
        for parameter in point.iter().flat_map(|point| point.parameters.values()) {
            if let Role::RayPayload | Role::HitAttributes = parameter.role {
                let ty = self.memory_type(parameter.ty, parameter.qualifiers);
                parameters.push(self.module.types.pointer(ty, 0));
            }
        }
        parameters.extend(linkage.iter().flat_map(|linkage| &linkage.parameters).map(|&each| self.passed_type(each)));
        let result = linkage.map_or(bitcode::TypeId::VOID, |linkage| self.passed_type(linkage.result));
        self.module.types.function(result, &parameters)
    }

    fn attributes(&mut self, point: Option<&EntryPoint>) -> Option<AttributesId> {
        let mut attributes = Vec::from_iter(self.is_library().then_some(Attribute::NO_UNWIND));
        let mut text = |key, value: Option<&str>| {
            let (key, value) = (self.module.names.intern(key), value.map(|value| self.module.names.intern(value)));
            attributes.push(Attribute::Text { key, value });
        };
        match self.options.denormals {
            Denormals::Any => {}
            Denormals::Preserve => text("fp32-denorm-mode", Some("preserve")),
            Denormals::FlushToZero => text("fp32-denorm-mode", Some("ftz")),
        }
        if self.ir.target.profile.model.at_least(6, 7)
            && point.is_some_and(|point| point.properties.wave_ops_include_helper_lanes)
        {
            text("waveops-include-helper-lanes", None);
        }
        let group = (!attributes.is_empty()).then_some(AttributeGroup { slot: AttributeSlot::Function, attributes })?;
        Some(self.module.intern_attributes(vec![group]))
    }
}
