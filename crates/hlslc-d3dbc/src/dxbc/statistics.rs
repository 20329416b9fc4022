//! The part STAT: counts of instructions by kind, and the stage's settings, which reflection reads from here.

use hlslc_base::Stage;
use hlslc_ir::Module;

use super::arrays::Arrays;
use super::stage::Settings;
use super::tokens::file;
use super::tokens::opcode::{Kind, describe};
use crate::vec4::{Location, Program};

const INSTRUCTIONS: usize = 0;
const TEMPORARIES: usize = 1;
const CONSTANT_ROWS: usize = 2;
const INDEXABLE_ROWS: usize = 10;
const ARRAY_INSTRUCTIONS: usize = 11;
const GEOMETRY: usize = 23;
const RUNS_FOR_EACH_SAMPLE: usize = 28;
const MODEL_5_SETTINGS: usize = 29;
const WORDS: usize = 37;

pub(super) struct Statistics([u32; WORDS]);

impl Statistics {
    pub(super) fn new() -> Self {
        Self([0; WORDS])
    }

    /// Takes one phase, with its declarations.
    pub(super) fn add(&mut self, program: &Program, mut declarations: &[u32], arrays: &Arrays<'_>) {
        let counts = &mut self.0;
        counts[INSTRUCTIONS] += program.instructions.len() as u32;
        counts[TEMPORARIES] = counts[TEMPORARIES].max(program.temporary_count);
        counts[INDEXABLE_ROWS] += arrays.local_rows();
        counts[CONSTANT_ROWS] = arrays.constant_rows();
        while let Some(&token) = declarations.first() {
            counts[Kind::Varying as usize] += u32::from(describe(token).is_some_and(|each| each.kind == Kind::Varying));
            declarations = &declarations[(token >> 24 & 127) as usize..];
        }
        for instruction in &program.instructions {
            let names = |file: u8| {
                instruction
                    .operands
                    .iter()
                    .any(|operand| matches!(operand.location, Location::Fixed(register, _) if register.file == file))
            };
            let is_indexed = names(file::INDEXABLE);
            counts[ARRAY_INSTRUCTIONS] += u32::from(is_indexed);
            let kinds: &[Kind] = match describe(instruction.opcode.token).map_or(Kind::Other, |each| each.kind) {
                Kind::Other => &[],
                Kind::Move if is_indexed => &[],
                Kind::Load | Kind::Store if names(file::SHARED) => &[],
                Kind::Rounding => &[Kind::Float, Kind::Conversion],
                kind => &[kind],
            };
            kinds.iter().for_each(|&kind| counts[kind as usize] += 1);
        }
    }

    pub(super) fn words(&mut self, module: &Module, settings: &Settings, runs_for_each_sample: bool) -> &[u32] {
        let point = &module.entries[0].point;
        let geometry =
            [settings.input_primitive, settings.output_topology, point.properties.max_vertex_count.unwrap_or(0)];
        self.0[GEOMETRY..][..3].copy_from_slice(&geometry);
        self.0[RUNS_FOR_EACH_SAMPLE] = runs_for_each_sample.into();
        let points = match point.stage {
            Stage::Hull => settings.output_points,
            Stage::Domain => settings.input_points,
            _ => 0,
        };
        let instances = point.properties.instance_count.unwrap_or(0);
        let later = [instances, points, settings.tessellator_output, settings.partitioning, settings.domain];
        self.0[MODEL_5_SETTINGS..][..5].copy_from_slice(&later);
        &self.0[..if module.target.profile.model.major == 4 { MODEL_5_SETTINGS } else { WORDS }]
    }
}
