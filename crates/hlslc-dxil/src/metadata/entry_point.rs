//! An entry point's record: its function, signatures and properties.

use hlslc_base::Stage;
use hlslc_bitcode::dx::tags::{element, entry};
use hlslc_bitcode::{MetadataId, TypeId};
use hlslc_container::ShaderFlags;
use hlslc_interface::{Role, SignatureKind, WaveSize};
use smallvec::SmallVec;

use super::Item;
use crate::interface::{Interface, SIGNATURE_KINDS, semantic_name};
use crate::numbers::element_type;
use crate::program::Program;

const MOST_TESSELLATION: f32 = 64.0;

/// Pairs of a tag and its value.
pub(super) type Properties = SmallVec<[(u32, Item); 6]>;

impl Program<'_> {
    /// A library's first record has no function, and holds what all its functions share.
    pub(super) fn entry_points(
        &mut self,
        interfaces: &[Interface],
        resources: Item,
        flags: ShaderFlags,
    ) -> Vec<MetadataId> {
        if !self.is_library() {
            return self.entry_point(&interfaces[0], resources, flags).into_iter().collect();
        }
        let shared = [None, self.text(""), None, resources, self.properties(flags, Properties::new())];
        let shared = self.node(&shared);
        shared
            .into_iter()
            .chain(interfaces.iter().filter_map(|each| self.entry_point(each, None, ShaderFlags::empty())))
            .collect()
    }

    fn entry_point(&mut self, interface: &Interface, resources: Item, mut flags: ShaderFlags) -> Item {
        let function = self.functions[interface.entry.function].id;
        let signatures = SIGNATURE_KINDS.map(|kind| self.signature(interface, kind));
        let signatures = self.list(if signatures == [None; 3] { &[] } else { &signatures });
        flags.set(
            ShaderFlags::EARLY_DEPTH_STENCIL,
            interface.point.stage == Stage::Pixel && interface.point.properties.early_depth_stencil,
        );
        let mut properties = Properties::new();
        if self.is_library() {
            properties.push((entry::STAGE, self.word(interface.point.stage as u32)));
        }
        self.add_stage_properties(interface, &mut properties);
        if let Some(bytes) = interface.root_signature.as_ref().filter(|_| self.model().at_least(6, 7)) {
            let ty = self.module.types.array(TypeId::I8, bytes.len() as u32);
            let bytes: Vec<_> = bytes.iter().map(|&byte| self.module.constants.i8(byte)).collect();
            let array = self.module.constants.aggregate(ty, &bytes);
            let array = [self.item(array)];
            properties.push((entry::ROOT_SIGNATURE, self.node(&array)));
        }
        let name = Some(self.module.metadata.string(self.module.functions[function].name));
        let items = [self.item(function.into()), name, signatures, resources, self.properties(flags, properties)];
        self.node(&items)
    }

    fn properties(&mut self, flags: ShaderFlags, mut properties: Properties) -> Item {
        if !flags.is_empty() {
            properties.insert(0, (entry::FLAGS, self.number(TypeId::I64, flags.bits())));
        }
        if let Some(space) = self.options.automatic_space.filter(|_| self.model().at_least(6, 3)) {
            properties.push((entry::AUTOMATIC_SPACE, self.words(&[space])));
        }
        self.tagged(properties)
    }

    pub(super) fn tagged(&mut self, properties: Properties) -> Item {
        let items: SmallVec<[Item; 12]> =
            properties.into_iter().flat_map(|(tag, value)| [self.word(tag), value]).collect();
        self.list(&items)
    }

    fn add_stage_properties(&mut self, interface: &Interface, list: &mut Properties) {
        let (types, properties) = (&self.ir.types, &interface.point.properties);
        let payload_size = interface.payload().map_or(0, |payload| self.size_of(payload));
        let group_size = properties.thread_group_size.unwrap_or([1; 3]);
        if let Some(node) = &properties.node {
            self.add_node_properties(node, list);
        }
        match interface.point.stage {
            Stage::Compute | Stage::Node => list.push((entry::THREAD_GROUP_SIZE, self.words(&group_size))),
            Stage::Geometry => {
                let (streams, topology) = interface.streams();
                let (vertices, instances) =
                    (properties.max_vertex_count.unwrap_or(0), properties.instance_count.unwrap_or(1));
                list.push((
                    entry::GEOMETRY_STATE,
                    self.words(&[interface.input_primitive(types), vertices, streams, topology, instances]),
                ));
            }
            Stage::Domain => list
                .push((entry::DOMAIN_STATE, self.words(&[interface.domain(), interface.input_control_points(types)]))),
            Stage::Hull => {
                let function = interface.entry.patch_constant_function.map(|id| self.functions[id].id);
                let mut state = vec![function.and_then(|function| self.item(function.into()))];
                let (inputs, outputs) =
                    (interface.input_control_points(types), properties.output_control_points.unwrap_or(0));
                let partitioning = properties.partitioning.map_or(0, |partitioning| partitioning as u32 + 1);
                state.extend(
                    [inputs, outputs, interface.domain(), partitioning, interface.output_topology()]
                        .map(|word| self.word(word)),
                );
                state.push(
                    self.number(
                        TypeId::FLOAT,
                        properties.max_tess_factor.unwrap_or(MOST_TESSELLATION).to_bits().into(),
                    ),
                );
                list.push((entry::HULL_STATE, self.node(&state)));
            }
            Stage::Mesh => {
                let [vertices, primitives] = interface.mesh_counts(types);
                let mut state = vec![self.words(&group_size)];
                state.extend(
                    [vertices, primitives, interface.output_topology(), payload_size].map(|word| self.word(word)),
                );
                list.push((entry::MESH_STATE, self.node(&state)));
            }
            Stage::Amplification => {
                let state = [self.words(&group_size), self.word(payload_size)];
                list.push((entry::AMPLIFICATION_STATE, self.node(&state)));
            }
            Stage::AnyHit | Stage::ClosestHit | Stage::Miss | Stage::Callable => {
                list.push((entry::PAYLOAD_SIZE, self.word(payload_size)))
            }
            _ => {}
        }
        if let Some(attributes) = interface.parameter(Role::HitAttributes) {
            let size = self.size_of(attributes.ty);
            list.push((entry::ATTRIBUTES_SIZE, self.word(size)));
        }
        match properties.wave_size {
            Some(WaveSize { min, max, preferred }) if self.model().at_least(6, 8) => {
                list.push((entry::WAVE_SIZE_RANGE, self.words(&[min, max.unwrap_or(0), preferred.unwrap_or(0)])));
            }
            Some(WaveSize { min, .. }) => list.push((entry::WAVE_SIZE, self.words(&[min]))),
            None => {}
        }
    }

    fn signature(&mut self, interface: &Interface, kind: SignatureKind) -> Item {
        let mut records = SmallVec::<[Item; 16]>::new();
        for (id, (slot, element)) in (0..).zip(interface.listed(kind)) {
            let (indices, location) = (&element.indices[slot.packed.rows.clone()], slot.packed.location);
            let tags = [
                (element::STREAM, element.stream),
                (element::INDEXED_COLUMNS, slot.indexed_columns),
                (element::USED_COLUMNS, slot.used_columns),
            ];
            let tags: SmallVec<[u32; 6]> =
                tags.iter().filter(|tag| tag.1 != 0).flat_map(|&(tag, value)| [tag, value.into()]).collect();
            let record = [
                self.word(id),
                self.text(semantic_name(element)),
                self.byte(element_type(element) as u8),
                self.byte(element.system_value as u8),
                self.words(indices),
                self.byte(element.interpolation as u8),
                self.word(indices.len() as u32),
                self.byte(element.columns),
                self.word(location.map_or(u32::MAX, |location| location.register.into())),
                self.byte(location.map_or(u8::MAX, |location| location.column)),
                self.words(&tags),
            ];
            records.push(self.node(&record));
        }
        self.list(&records)
    }
}
