//! The order of the passes.

use hlslc_base::{Diagnostic, Diagnostics, Format, IndexVec, Stage};
use hlslc_ir::{Entry, Function, FunctionId, Module, Op, Value, sweep};

use crate::forward::{self, Round};
use crate::{calls, copies, dead_stores, handles, hoist, precise, sink};

/// The first round legalises and the second tidies branches and variables. More follow only while the structure still changes.
const MAX_ROUNDS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Without this, branches are not flattened, and loops are unrolled only when they ask for it.
    pub optimizes: bool,
    /// Everything is `precise`.
    pub ieee_strict: bool,
    /// From `-Gfp` (true) or `-Gfa` (false).
    pub prefers_branches: Option<bool>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { optimizes: true, ieee_strict: false, prefers_branches: None }
    }
}

/// Legalises and optimises. Unless there are errors, the only functions left are those of the entries and exports, with
/// no calls, no private globals and no dead code, and each resource handle is a `resource` or a `heap_resource`.
pub fn optimize(module: &mut Module, settings: &Settings, diagnostics: &mut Diagnostics) {
    // Direct3D 9's limits leave no room for code that is not optimised.
    let settings = &Settings { optimizes: settings.optimizes || module.target.format == Format::D3d9, ..*settings };
    let mut functions = IndexVec::new();
    let mut replace = |module: &mut Module, entry, id| match optimize_function(module, entry, id, settings, diagnostics)
    {
        Ok(function) => functions.push(function),
        Err(error) => {
            diagnostics.report(error);
            id
        }
    };
    for index in 0..module.entries.len() {
        let Entry { function, patch_constant_function, .. } = module.entries[index];
        module.entries[index].function = replace(module, Some(index), function);
        module.entries[index].patch_constant_function =
            patch_constant_function.map(|id| replace(module, Some(index), id));
    }
    for index in 0..module.exports.len() {
        module.exports[index].function = replace(module, None, module.exports[index].function);
    }
    module.functions = functions;
}

fn optimize_function(
    module: &mut Module,
    entry: Option<usize>,
    id: FunctionId,
    settings: &Settings,
    diagnostics: &mut Diagnostics,
) -> Result<Function, Diagnostic> {
    let order = calls::callees_first(&module.functions, id)?;
    let has_precise = order.iter().any(|&id| precise::is_used_in(&module.functions[id]));
    let round = Round { settings, is_first: true, relaxes_floats: !has_precise };
    let mut function = forward::run(module, entry, &order, round)?.function;
    if has_precise {
        precise::spread(&mut function);
    }
    sweep(&module.types, &mut function);

    let round = Round { settings, is_first: false, relaxes_floats: true };
    let is_open = |&value: &Value| function[value].op.is_control() || function[value].op == Op::Variable;
    let is_finished = !has_precise && !function.lists[function.body.instructions].iter().any(is_open);
    for _ in 1..if is_finished { 1 } else { MAX_ROUNDS } {
        if settings.optimizes {
            hoist(&module.types, &mut function);
            sink::sink_stores(&module.types, &mut function);
        }
        let id = module.functions.push(function);
        let outcome = forward::run(module, entry, &[id], round)?;
        module.functions.truncate(id.index());
        function = outcome.function;
        sweep(&module.types, &mut function);
        if !outcome.is_unsettled {
            break;
        }
    }
    let has_resolved = handles::resolve(module.target, &mut module.types, &mut function, diagnostics);
    let is_whole_program = module.target.profile.stage != Stage::Library;
    let has_removed = settings.optimizes && dead_stores::remove(&mut function, is_whole_program);
    let has_rolled = module.target.format == Format::Dxil && copies::roll(&mut module.types, &mut function);
    if has_resolved || has_removed || has_rolled {
        sweep(&module.types, &mut function);
    }
    Ok(function)
}
