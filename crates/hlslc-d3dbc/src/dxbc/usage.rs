//! What the finished code asks of resources and of the device.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use hlslc_base::{HashSet, Stage};
use hlslc_container::Features;
use hlslc_interface::{Access, ResourceId, ResourceKind, ResourceType, SystemValue};
use hlslc_ir::{Module, Op};

use super::bindings::Bindings;
use super::resources::first_indices;
use super::signatures::Signatures;
use super::tokens::file;
use super::tokens::opcode::*;
use crate::vec4::{Location, Program};

/// The members of buffers that the code mentions, with `None` for all of them. Once they are rows that an index picks,
/// it no longer shows.
#[derive(Default)]
pub(crate) struct NamedMembers(HashSet<(ResourceId, Option<u64>)>);

impl NamedMembers {
    /// Takes the module before it becomes scalar.
    pub(crate) fn of(module: &Module) -> Self {
        let mut named = HashSet::default();
        for function in module.functions.values() {
            function.walk(function.body, &mut |value| {
                if let [pointer, rest @ ..] = function.operands(value)
                    && function[*pointer].op == Op::Contents
                {
                    let member = rest.first().and_then(|&index| function.constant_bits(index));
                    named.insert((function[function.operands(*pointer)[0]].id(), member));
                }
            });
        }
        Self(named)
    }

    pub(super) fn includes(&self, buffer: ResourceId, member: u64) -> bool {
        self.0.contains(&(buffer, Some(member))) || self.0.contains(&(buffer, None))
    }
}

#[derive(Default)]
pub(super) struct Usage {
    pub named: NamedMembers,
    /// For each constant buffer's register, the lanes that are read in each row. `None` if rows are chosen at run time.
    pub constant_buffers: BTreeMap<u32, Option<BTreeMap<u32, u8>>>,
    /// The file and first index of each resource and sampler. The other tables go by that index too.
    pub registers: BTreeSet<(u8, u32)>,
    pub counters: BTreeSet<u32>,
    typed_loads: BTreeSet<u32>,
    of_code: Features,
}

impl Usage {
    pub(super) fn new(named: NamedMembers) -> Self {
        Self { named, ..Self::default() }
    }

    pub(super) fn add(&mut self, program: &Program) {
        for instruction in &program.instructions {
            self.of_code |= match instruction.opcode.token & OPCODE_BITS {
                DADD..=FTOD => Features::DOUBLES,
                MSAD => Features::SHADER_EXTENSIONS_11_1,
                DDIV..=UTOD => Features::DOUBLES | Features::DOUBLE_EXTENSIONS,
                GATHER4_STATUS..=CHECK_MAPPED => Features::TILED_RESOURCES,
                _ => Features::empty(),
            };
            for operand in &instruction.operands {
                let Location::Fixed(register, _) = operand.location else { continue };
                let (Some(first), last) = (register.indices().first(), register.index()) else { continue };
                self.registers.insert((register.file, first.offset));
                match (register.file, instruction.opcode.token) {
                    (file::CONSTANT_BUFFER, _) => {
                        match self.constant_buffers.entry(first.offset).or_insert(Some(BTreeMap::new())) {
                            Some(rows) if last.relative.is_none() => {
                                *rows.entry(last.offset).or_default() |= operand.lanes_read()
                            }
                            rows => *rows = None,
                        }
                    }
                    (file::UAV, ALLOC | CONSUME) => _ = self.counters.insert(first.offset),
                    (file::UAV, LD_UAV_TYPED | LD_UAV_TYPED_STATUS) => _ = self.typed_loads.insert(first.offset),
                    _ => {}
                }
            }
        }
    }

    /// Whether the code may read any of these bytes of a constant or texture buffer.
    pub(super) fn reads(&self, ty: ResourceType, register: u32, bytes: Range<u32>) -> bool {
        let is_read = |rows: &BTreeMap<u32, u8>, byte: u32| {
            rows.get(&(byte / 16)).is_some_and(|lanes| lanes >> (byte / 4 % 4) & 1 != 0)
        };
        ty.kind == ResourceKind::TextureBuffer
            || self
                .constant_buffers
                .get(&register)
                .is_some_and(|rows| rows.as_ref().is_none_or(|rows| bytes.step_by(4).any(|byte| is_read(rows, byte))))
    }

    pub(super) fn features(&self, module: &Module, bindings: &Bindings, signatures: &Signatures<'_>) -> Features {
        let (stage, model) = (module.target.profile.stage, module.target.profile.model);
        let mut features = self.of_code;
        features.set(Features::MINIMUM_PRECISION, signatures.has_minimum_precision());
        for (id, resource) in module.resources.iter() {
            let Some(ty) = resource.binding.and(module.types.resource(resource.ty)) else { continue };
            let is_loaded =
                ty.is_writable() && self.typed_loads.range(first_indices(module, bindings, id)).next().is_some();
            let needs = [
                (
                    Features::RAW_BUFFERS_IN_MODEL_4,
                    model.major == 4
                        && stage != Stage::Compute
                        && (ty.kind.is_structured() || ty.kind == ResourceKind::RawBuffer),
                ),
                (Features::UAVS_AT_EVERY_STAGE, ty.is_writable() && !matches!(stage, Stage::Pixel | Stage::Compute)),
                (
                    Features::LEVEL_9_COMPARISON_FILTERING,
                    module.target.profile.level9.is_some() && ty.kind == ResourceKind::Sampler { comparison: true },
                ),
                (Features::UAVS_64, ty.is_writable() && first_indices(module, bindings, id).end > 8),
                (Features::RASTERIZER_ORDERED_VIEWS, ty.access == Access::RasterizerOrdered),
                (Features::TYPED_UAV_LOAD_FORMATS, is_loaded && module.types.lanes(ty.element) > 1),
            ];
            features.extend(needs.into_iter().filter_map(|(feature, is_needed)| is_needed.then_some(feature)));
        }
        for element in signatures.signature.elements.values() {
            features |= match element.system_value {
                SystemValue::StencilRef => Features::STENCIL_REF,
                SystemValue::InnerCoverage => Features::INNER_COVERAGE,
                SystemValue::RenderTargetArrayIndex | SystemValue::ViewportArrayIndex
                    if stage != Stage::Pixel && (stage != Stage::Geometry || element.point.is_input()) =>
                {
                    Features::ARRAY_INDEX_FROM_ANY_STAGE
                }
                _ => Features::empty(),
            };
        }
        features
    }
}
