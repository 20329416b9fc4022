//! What the finished code asks of resources and of the device.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use hlslc_base::Stage;
use hlslc_container::Features;
use hlslc_interface::{Access, ResourceKind, Signature, SystemValue};
use hlslc_ir::Module;

use super::resources::first_indices;
use super::tokens::file;
use super::tokens::opcode::*;
use crate::vec4::{Location, Program};

#[derive(Default)]
pub(super) struct Usage {
    /// For each constant buffer's register, the lanes that are read in each row. `None` if rows are chosen at run time.
    pub constant_buffers: BTreeMap<u32, Option<BTreeMap<u32, u8>>>,
    /// The file and first index of each resource and sampler. The other tables go by that index too.
    pub registers: BTreeSet<(u8, u32)>,
    pub counters: BTreeSet<u32>,
    typed_loads: BTreeSet<u32>,
    of_code: Features,
    pub instruction_count: u32,
    pub temporary_count: u32,
}

impl Usage {
    pub(super) fn add(&mut self, program: &Program) {
        self.instruction_count += program.instructions.len() as u32;
        self.temporary_count = self.temporary_count.max(program.temporary_count);
        for instruction in &program.instructions {
            self.of_code |= match instruction.opcode.token & 0x7ff {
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
                    (file::UAV, LD_UAV_TYPED) => _ = self.typed_loads.insert(first.offset),
                    _ => {}
                }
            }
        }
    }

    /// Whether the code may read any of these bytes of a constant buffer.
    pub(super) fn reads(&self, register: u32, bytes: Range<u32>) -> bool {
        let is_read = |rows: &BTreeMap<u32, u8>, byte: u32| {
            rows.get(&(byte / 16)).is_some_and(|lanes| lanes >> (byte / 4 % 4) & 1 != 0)
        };
        self.constant_buffers
            .get(&register)
            .is_some_and(|rows| rows.as_ref().is_none_or(|rows| bytes.step_by(4).any(|byte| is_read(rows, byte))))
    }

    pub(super) fn features(&self, module: &Module, signature: &Signature) -> Features {
        let (stage, model) = (module.target.profile.stage, module.target.profile.model);
        let mut features = self.of_code;
        for (id, resource) in module.resources.iter() {
            let (Some(binding), Some(ty)) = (resource.binding, module.types.resource(resource.ty)) else { continue };
            let registers =
                binding.register..binding.register.saturating_add(module.types.flat_len(resource.ty).unwrap_or(1));
            let is_loaded = ty.is_writable() && self.typed_loads.range(first_indices(module, id)).next().is_some();
            let needs = [
                (
                    Features::RAW_BUFFERS_IN_MODEL_4,
                    model.major == 4 && (ty.kind.is_structured() || ty.kind == ResourceKind::RawBuffer),
                ),
                (Features::UAVS_AT_EVERY_STAGE, ty.is_writable() && !matches!(stage, Stage::Pixel | Stage::Compute)),
                (Features::UAVS_64, ty.is_writable() && registers.end > 8),
                (Features::RASTERIZER_ORDERED_VIEWS, ty.access == Access::RasterizerOrdered),
                (Features::TYPED_UAV_LOAD_FORMATS, is_loaded && module.types.lanes(ty.element) > 1),
            ];
            features.extend(needs.into_iter().filter_map(|(feature, is_needed)| is_needed.then_some(feature)));
        }
        for element in signature.elements.values() {
            features |= match element.system_value {
                SystemValue::StencilRef => Features::STENCIL_REF,
                SystemValue::RenderTargetArrayIndex | SystemValue::ViewportArrayIndex
                    if !matches!(stage, Stage::Pixel | Stage::Geometry) =>
                {
                    Features::ARRAY_INDEX_FROM_ANY_STAGE
                }
                _ => Features::empty(),
            };
        }
        features
    }
}
