//! Holds the finished code to its profile's limits. An error points at the first instruction that is past one.

use hlslc_base::{Diagnostic, Span};

use super::model::Model;
use super::opcodes::{self, *};
use super::tokens::{Step, file, lanes};

const MAX_LOOP_DEPTH: u32 = 4;
const MAX_BRANCH_DEPTH: u32 = 24;
/// Of `if`, `else` and `rep` together, in a vertex shader of model 2.
const MAX_STATIC_FLOW: u32 = 16;

pub(super) fn check(model: Model, steps: &[Step]) -> Result<(), Diagnostic> {
    if let Some(step) =
        steps.iter().find(|step| !model.has_dynamic_flow() && matches!(step.opcode(), IFC | BREAK | BREAKC))
    {
        return Err(model.lacks(step.span, "way to leave a loop early"));
    }
    let limit = |limit: u32, what: &str, needs: &mut dyn FnMut(&Step) -> u32| {
        let (mut most, mut span) = (0, Span::NONE);
        for step in steps {
            span = if most <= limit || span == Span::NONE { step.span } else { span };
            most = most.max(needs(step));
        }
        model.check_at(span, most, limit, what)
    };
    let total = |most: u32, what: &str, share: &dyn Fn(u32) -> i32| {
        let mut sum = 0u32;
        limit(most, what, &mut |step| {
            sum = sum.saturating_add_signed(share(step.opcode()));
            sum
        })
    };
    // Listings count `lrp` once, but a vertex shader may be charged twice.
    let slots = |opcode| opcodes::slots(opcode, model.major) as i32 + i32::from(opcode == LRP && !model.is_pixel);
    if model.is_pixel_2_0() {
        total(64, "arithmetic instruction slots", &|opcode| if is_texture(opcode) { 0 } else { slots(opcode) })?;
        total(32, "texture instruction slots", &|opcode| if is_texture(opcode) { slots(opcode) } else { 0 })?;
    }
    total(model.slots, "instruction slots", &slots)?;
    if steps.iter().any(Step::is_flow) {
        let depth = if model.major == 3 { MAX_LOOP_DEPTH } else { 1 + 3 * u32::from(model.has_dynamic_flow()) };
        total(depth, "levels of loops", &|opcode| i32::from(opcode == REP) - i32::from(opcode == ENDREP))?;
        let nesting = |opcode| i32::from(matches!(opcode, IF | IFC)) - i32::from(opcode == ENDIF);
        total(MAX_BRANCH_DEPTH, "levels of branches", &nesting)?;
        let most = if model.major == 3 { u32::MAX } else { MAX_STATIC_FLOW };
        total(most, "static flow instructions", &|opcode| matches!(opcode, IF | ELSE | REP).into())?;
    }
    limit(model.temporaries, "temporary registers", &mut |step| {
        step.target.filter(|target| target.register.0 == file::TEMPORARY).map_or(0, |target| target.register.1 + 1)
    })?;
    if model.is_basic_pixel() {
        let mut depths = [[None; 4]; 32];
        limit(3, "levels of dependent texture reads", &mut |step| dependence(step, &mut depths))?;
    }
    Ok(())
}

/// The longest chain of texture instructions up to `step` that read or overwrite what the one before has led to.
fn dependence(step: &Step, depths: &mut [[Option<u32>; 4]]) -> u32 {
    let sources = step.sources.iter().filter(|source| source.register.0 == file::TEMPORARY);
    let read =
        sources.flat_map(|source| lanes(source.lanes_read()).map(|lane| depths[source.register.1 as usize][lane]));
    let (target, is_read) =
        (step.target.filter(|target| target.register.0 == file::TEMPORARY), is_texture(step.opcode()));
    let overwritten = target.iter().filter(|_| is_read).flat_map(|each| depths[each.register.1 as usize]);
    let depth = read.chain(overwritten).flatten().max().map_or(0, |depth| depth + u32::from(is_read));
    if let Some(target) = target {
        lanes(target.mask).for_each(|lane| depths[target.register.1 as usize][lane] = Some(depth));
    }
    depth
}
