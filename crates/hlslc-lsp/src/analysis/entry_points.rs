//! Guessing a shader's entry points, where no flags name them.

use hlslc_base::{HashSet, Stage};
use hlslc_interface::SystemValue;
use hlslc_sema::{AttributeKind, Direction, ExprKind, Function, Intrinsic, Program, Storage, Type, VariableId};

use super::Analysis;

const MAX_GUESSES: usize = 16;

/// The first attribute that a function has of these gives its stage.
const STAGE_ATTRIBUTES: [(AttributeKind, Stage); 5] = [
    (AttributeKind::PatchConstantFunc, Stage::Hull),
    (AttributeKind::Domain, Stage::Domain),
    (AttributeKind::MaxVertexCount, Stage::Geometry),
    (AttributeKind::OutputTopology, Stage::Mesh),
    (AttributeKind::NumThreads, Stage::Compute),
];

impl Analysis {
    /// The functions that nothing calls, and whose attributes or outputs belong to one stage.
    pub(super) fn guess_entry_points(&self) -> Vec<(&str, Stage)> {
        let (program, mut called, mut dispatches_meshes) = (self.compiled(), HashSet::default(), false);
        for expression in program.expressions.values() {
            match expression.kind {
                ExprKind::Call { function, .. } => _ = called.insert(function),
                ExprKind::Intrinsic { intrinsic: Intrinsic::DispatchMesh, .. } => dispatches_meshes = true,
                _ => {}
            }
        }
        let is_free = |function: &Function| {
            function.body.is_some()
                && function.owner.is_none()
                && !function.is_template_instance
                && program.attribute(function.attributes, AttributeKind::Shader).is_none()
        };
        let uncalled = program.functions.iter().filter(|(id, function)| !called.contains(id) && is_free(function));
        let staged = uncalled.filter_map(|(_, function)| match self.stage_of(program, function)? {
            Stage::Compute if dispatches_meshes => Some((self.name(function.name), Stage::Amplification)),
            stage => Some((self.name(function.name), stage)),
        });
        staged
            .filter(|(name, _)| program.functions_named(&self.parsed.names, name).len() == 1)
            .take(MAX_GUESSES)
            .collect()
    }

    fn stage_of(&self, program: &Program, function: &Function) -> Option<Stage> {
        if let Some(row) = STAGE_ATTRIBUTES.iter().find(|row| program.attribute(function.attributes, row.0).is_some()) {
            return Some(row.1);
        }
        let is_output = |id: &VariableId| program[*id].storage != Storage::Parameter(Direction::In);
        let mut waiting: Vec<VariableId> = program[function.parameters].iter().copied().filter(is_output).collect();
        waiting.push(function.result);
        let mut seen = HashSet::default();
        while let Some(id) = waiting.pop() {
            let semantic = program[id].annotations.semantic.map_or("", |name| self.name(name.symbol));
            match SystemValue::from_name(semantic.trim_end_matches(|last: char| last.is_ascii_digit())) {
                Some(SystemValue::Position) => return Some(Stage::Vertex),
                Some(SystemValue::Target | SystemValue::Depth) => return Some(Stage::Pixel),
                _ => {}
            }
            if let Type::Struct(owner) = program[program[id].ty.ty] {
                let lineage = std::iter::successors(Some(owner), |&owner| program[owner].bases.first().copied());
                waiting.extend(lineage.filter(|&owner| seen.insert(owner)).flat_map(|owner| &program[owner].fields));
            }
        }
        None
    }
}
