//! What passes from an amplification shader to a mesh shader, and a mesh's counts and indices.
//!
//! There are two extensions. NVIDIA's has a variable for each member of the payload, and a flat array of indices.

use hlslc_interface::{LayoutRule, Type, TypeId};
use hlslc_ir::{BarrierFlags, Value};
use spirv::{BuiltIn, Decoration, Op as Spv, StorageClass};

use super::places::{Place, Root};
use super::{Variable, Writer};
use crate::assembler::Id;
use crate::features::Extension;
use crate::survey::MemberPath;

impl Writer<'_> {
    pub(super) fn uses_nv_mesh(&self) -> bool {
        !Extension::MESH.is_named_in(self.options) && (self.version < 4 || Extension::NV_MESH.is_named_in(self.options))
    }

    pub(super) fn mesh_payload(&mut self, name: &str, ty: TypeId) -> Place {
        if self.uses_nv_mesh() {
            return Place::new(ty, Root::NvPayload(ty, MemberPath::new()));
        }
        Place::new(ty, Root::Plain(self.shared_with_stage(name, StorageClass::TaskPayloadWorkgroupEXT, ty)))
    }

    pub(super) fn mesh_indices(&mut self, ty: TypeId) -> Place {
        let corners = self.types.lanes(self.types.innermost(ty));
        if self.uses_nv_mesh() {
            let index = self.ty(TypeId::U32);
            let array =
                self.array_type(index, self.types.part_count(ty).map(|count| count.saturating_mul(corners)), None);
            let (variable, _) = self.built_in(BuiltIn::PrimitiveIndicesNV, StorageClass::Output, array);
            return Place::new(ty, Root::NvIndices(variable, corners));
        }
        let built_in = match corners {
            1 => BuiltIn::PrimitivePointIndicesEXT,
            2 => BuiltIn::PrimitiveLineIndicesEXT,
            _ => BuiltIn::PrimitiveTriangleIndicesEXT,
        };
        let array = self.ty(ty);
        Place::new(ty, Root::Plain(self.built_in(built_in, StorageClass::Output, array).0))
    }

    /// The variable of the member at `path` in the struct `payload`.
    pub(super) fn nv_payload_member(&mut self, payload: TypeId, path: &MemberPath) -> Variable {
        if let Some((_, variable)) = self.entry.payload_members.iter().find(|each| each.0 == *path) {
            return *variable;
        }
        let (types, mut ty, mut name, mut offset) = (self.types, payload, "", 0u32);
        for &index in path {
            offset = offset
                .saturating_add(self.layouts(LayoutRule::Std430 { relaxed: true }).offsets(types, ty)[index as usize]);
            let member = &types.members(ty)[index as usize];
            (ty, name) = (member.ty, &member.name);
        }
        let is_input = self.entry.stage == hlslc_base::Stage::Mesh;
        let (storage, prefix) = if is_input { (StorageClass::Input, "in") } else { (StorageClass::Output, "out") };
        let ty = self.ty(ty);
        let variable = Variable { id: self.out.variable(&format!("{prefix}.var.{name}"), storage, ty, None), storage };
        self.out.decorate(variable.id, Decoration::PerTaskNV, &[]);
        self.out.decorate(variable.id, Decoration::Offset, &[offset]);
        self.entry.payload_members.push((path.clone(), variable));
        variable
    }

    pub(super) fn is_split_nv_payload(&self, place: &Place) -> bool {
        place.indices.is_empty() && matches!(self.types[place.ty], Type::Struct(_))
    }

    pub(super) fn set_mesh_output_counts(&mut self, operands: &[Value]) {
        if self.uses_nv_mesh() {
            let primitives = self.id(operands[1]);
            return self.store_count(BuiltIn::PrimitiveCountNV, primitives);
        }
        let counts = self.ids(operands);
        self.emit_void(Spv::SetMeshOutputsEXT, &counts);
    }

    pub(super) fn dispatch_mesh(&mut self, operands: &[Value]) {
        self.barrier(BarrierFlags::GROUP_SYNC | BarrierFlags::SHARED_MEMORY);
        let (mut words, mut payload) = (self.ids(&operands[..3]), self.place(operands[3]));
        let is_in_place =
            matches!(payload.root, Root::Plain(Variable { storage: StorageClass::TaskPayloadWorkgroupEXT, .. }));
        if !is_in_place {
            let value = self.load_place(&payload);
            payload = self.mesh_payload("", payload.ty);
            self.store_place(&payload, value);
        }
        if self.uses_nv_mesh() {
            let area = self.emit(Spv::IMul, TypeId::U32, &words[..2]);
            let count = self.emit(Spv::IMul, TypeId::U32, &[area, words[2]]);
            return self.store_count(BuiltIn::TaskCountNV, count);
        }
        words.push(self.address(&payload));
        self.leave_function(Spv::EmitMeshTasksEXT, &words);
    }

    fn store_count(&mut self, built_in: BuiltIn, count: Id) {
        let ty = self.ty(TypeId::U32);
        let (variable, _) = self.built_in(built_in, StorageClass::Output, ty);
        self.emit_void(Spv::Store, &[variable.id, count]);
    }
}
