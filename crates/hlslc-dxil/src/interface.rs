//! An entry point's packed signatures and its stage's settings, in DXIL's numbers.

use hlslc_base::{Diagnostic, IndexVec, Stage, Target};
use hlslc_interface::root_signature::Scope;
use hlslc_interface::{
    Element, ElementId, EntryPoint, InputPrimitive, Interpolation, PackedElement, Parameter, Role, Signature,
    SignatureKind, SystemValue, Topology, TypeId, Types,
};
use hlslc_ir::Entry;

use crate::Options;

pub(crate) const SIGNATURE_KINDS: [SignatureKind; 3] =
    [SignatureKind::Input, SignatureKind::Output, SignatureKind::PatchOrPrimitive];

pub(crate) struct Interface<'a> {
    pub(crate) entry: &'a Entry,
    pub(crate) point: &'a EntryPoint,
    pub(crate) signature: Signature,
    /// By [`SignatureKind`].
    pub(crate) slots: [Vec<Slot>; 3],
    /// The position of each listed element's first slot.
    first_slots: IndexVec<ElementId, Option<usize>>,
    /// In a library, where it is part of the metadata.
    pub(crate) root_signature: Option<Vec<u8>>,
    /// What an amplification shader hands on.
    pub(crate) dispatched_payload: Option<TypeId>,
}

/// An entry of a signature, and what the code does with it.
pub(crate) struct Slot {
    pub(crate) packed: PackedElement,
    pub(crate) used_columns: u8,
    pub(crate) indexed_columns: u8,
}

/// A row of a slot. The slot's position is its id in the code.
#[derive(Clone, Copy)]
pub(crate) struct SlotRow {
    pub(crate) slot: usize,
    /// `None` if it is chosen at run time.
    pub(crate) row: Option<usize>,
}

impl<'a> Interface<'a> {
    pub(crate) fn new(
        entry: &'a Entry,
        signature: Signature,
        options: &Options,
        target: Target,
    ) -> Result<Self, Diagnostic> {
        let mut first_slots = IndexVec::filled(None, signature.elements.len());
        let mut slots = [const { Vec::new() }; 3];
        for kind in SIGNATURE_KINDS {
            for (id, packed) in (0..).zip(signature.pack(kind, options.packing)?) {
                first_slots[packed.element].get_or_insert(id);
                slots[kind as usize].push(Slot { packed, used_columns: 0, indexed_columns: 0 });
            }
        }
        let declared = entry
            .point
            .properties
            .root_signature
            .as_ref()
            .filter(|_| target.profile.stage == Stage::Library && !entry.point.stage.is_ray_tracing());
        let root_signature = declared
            .map(|(declared, span)| options.serialize_root_signature(declared, *span, Scope::Global))
            .transpose()?;
        Ok(Self { entry, point: &entry.point, signature, slots, first_slots, root_signature, dispatched_payload: None })
    }

    pub(crate) fn listed(&self, kind: SignatureKind) -> impl ExactSizeIterator<Item = (&Slot, &Element)> + Clone {
        self.slots[kind as usize].iter().map(|slot| (slot, &self.signature.elements[slot.packed.element]))
    }

    /// `None` if the element is in no signature.
    pub(crate) fn place_of(&self, id: ElementId, row: Option<usize>) -> Option<SlotRow> {
        let element = &self.signature.elements[id];
        let slot = self.first_slots[element.same_as.unwrap_or(id)]?;
        let row = row.map(|row| row.min(element.indices.len() - 1));
        Some(match element.system_value {
            SystemValue::Target => SlotRow { slot: slot + row.unwrap_or(0), row: Some(0) },
            _ => SlotRow { slot, row },
        })
    }

    pub(crate) fn has(&self, kind: SignatureKind, values: &[SystemValue]) -> bool {
        self.listed(kind).any(|(_, element)| values.contains(&element.system_value))
    }

    pub(crate) fn writes_depth(&self) -> bool {
        let depths = [SystemValue::Depth, SystemValue::DepthLessEqual, SystemValue::DepthGreaterEqual];
        self.has(SignatureKind::Output, &depths)
    }

    /// For a pixel shader.
    pub(crate) fn runs_per_sample(&self) -> bool {
        self.listed(SignatureKind::Input).any(|(_, element)| {
            element.interpolation >= Interpolation::LinearSample || element.system_value == SystemValue::SampleIndex
        })
    }

    /// One more than the last `4 * register + column` that a stream takes.
    pub(crate) fn scalar_count(&self, kind: SignatureKind, stream: u8) -> u32 {
        let ends = self.listed(kind).filter(|(_, element)| element.stream == stream).filter_map(|(slot, element)| {
            let location = slot.packed.location?;
            let last_register = u32::from(location.register) + slot.packed.rows.len() as u32 - 1;
            Some(4 * last_register + u32::from(location.column + element.columns))
        });
        ends.max().unwrap_or(0)
    }

    pub(crate) fn stream_count(&self) -> u8 {
        if self.point.stage == Stage::Geometry { 4 } else { 1 }
    }

    pub(crate) fn parameter(&self, role: Role) -> Option<&'a Parameter> {
        self.point.parameters.values().find(|parameter| parameter.role == role)
    }

    /// The length of the array that has `role`, or 0.
    fn length(&self, types: &Types, role: Role) -> u32 {
        self.parameter(role).and_then(|parameter| types.part_count(parameter.ty)).unwrap_or(0)
    }

    pub(crate) fn input_control_points(&self, types: &Types) -> u32 {
        match self.point.stage {
            Stage::Domain => self.length(types, Role::OutputPatch),
            _ => self.length(types, Role::InputPatch).max(1),
        }
    }

    /// The most vertices and primitives that a mesh has.
    pub(crate) fn mesh_counts(&self, types: &Types) -> [u32; 2] {
        [
            self.length(types, Role::MeshVertices),
            self.length(types, Role::MeshIndices).max(self.length(types, Role::MeshPrimitives)),
        ]
    }

    pub(crate) fn input_primitive(&self, types: &Types) -> u32 {
        const BEFORE_PATCHES: u32 = 7;
        let number = |parameter: &Parameter| match parameter.role {
            Role::InputPrimitive(InputPrimitive::Point) => Some(1),
            Role::InputPrimitive(InputPrimitive::Line) => Some(2),
            Role::InputPrimitive(InputPrimitive::Triangle) => Some(3),
            Role::InputPrimitive(InputPrimitive::LineAdjacency) => Some(6),
            Role::InputPrimitive(InputPrimitive::TriangleAdjacency) => Some(7),
            Role::InputPatch => Some(BEFORE_PATCHES + self.input_control_points(types)),
            _ => None,
        };
        self.point.parameters.values().find_map(number).unwrap_or(0)
    }

    /// A geometry shader's mask of streams, and their topology.
    pub(crate) fn streams(&self) -> (u32, u32) {
        self.point.parameters.values().fold((0, 0), |(mask, number), parameter| match parameter.role {
            Role::Stream { index, topology: Topology::Point } => (mask | 1 << index, 1),
            Role::Stream { index, topology: Topology::Line } => (mask | 1 << index, 3),
            Role::Stream { index, .. } => (mask | 1 << index, 5),
            _ => (mask, number),
        })
    }

    pub(crate) fn domain(&self) -> u32 {
        self.point.properties.domain.map_or(0, |domain| domain as u32 + 1)
    }

    /// What a hull or mesh shader makes.
    pub(crate) fn output_topology(&self) -> u32 {
        match (self.point.stage, self.point.properties.output_topology) {
            (_, None) => 0,
            (Stage::Mesh, Some(Topology::Line)) => 1,
            (Stage::Mesh, Some(Topology::Triangle)) => 2,
            (Stage::Mesh, _) => 0,
            (_, Some(Topology::Point)) => 1,
            (_, Some(Topology::Line)) => 2,
            (_, Some(Topology::TriangleCounterclockwise)) => 4,
            _ => 3,
        }
    }

    pub(crate) fn payload(&self) -> Option<TypeId> {
        let received = self.parameter(Role::MeshPayload).or(self.parameter(Role::RayPayload));
        received.map(|parameter| parameter.ty).or(self.dispatched_payload)
    }

    /// The fewest and the most lanes that a wave may have.
    pub(crate) fn wave_lanes(&self) -> Option<[u32; 2]> {
        self.point.properties.wave_size.map(|size| [size.min, size.max.unwrap_or(size.min)])
    }
}

/// A system value has one spelling.
pub(crate) fn semantic_name(element: &Element) -> &str {
    if element.system_value == SystemValue::Arbitrary { &element.name } else { element.system_value.name() }
}
