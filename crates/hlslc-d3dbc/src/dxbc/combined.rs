//! The textures of `tex2D` and its kin. Only the optimised code tells which sampler each call has.

use hlslc_base::{Diagnostic, HashMap};
use hlslc_interface::{Resource, ResourceId, Type};
use hlslc_ir::sample_operand::{SAMPLER, TEXTURE};
use hlslc_ir::{Module, Op, rewrite, sweep};

/// Replaces each nameless texture with one that has the name and the dimensions of the sampler that reads it.
pub(crate) fn declare_textures(module: &mut Module, are_allowed: bool) -> Result<(), Diagnostic> {
    let Module { types, resources, functions, .. } = module;
    if resources.values().all(|resource| !resource.name.is_empty()) {
        return Ok(());
    }
    let (mut textures, mut error) = (HashMap::<ResourceId, ResourceId>::default(), None);
    for function in functions.values_mut() {
        *function = rewrite(types, function, |rewriter, old| {
            let (source, call) = (rewriter.source, rewriter.source[old]);
            let is_sample = matches!(call.op, Op::Sample | Op::SampleLevel | Op::SampleGradient);
            let [texture, sampler] = is_sample.then(|| [TEXTURE, SAMPLER].map(|index| source.operands(old)[index]))?;
            resources[source[texture].id::<ResourceId>()].name.is_empty().then_some(())?;

            if !are_allowed {
                let message = "'tex2D' and its kin need -Gec from shader model 4 on; or use a texture's 'Sample'";
                error.get_or_insert(Diagnostic::error(call.span, message));
            }
            let (element, declared) = (source[texture].ty, resources[source[sampler].id::<ResourceId>()].clone());
            let len = rewriter.types.flat_len(declared.ty);
            let is_array = matches!(rewriter.types[declared.ty], Type::Array { .. });
            let ty = if is_array { rewriter.builder.types.intern(Type::Array { element, len }) } else { element };
            let id = *textures
                .entry(source[sampler].id())
                .or_insert_with(|| resources.push(Resource { ty, register: None, ..declared }));
            if resources[id].ty != ty {
                let message = format!("'{}' already reads a texture of another shape", resources[id].name);
                error.get_or_insert(Diagnostic::error(call.span, message));
            }
            let (mut operands, index) = (rewriter.operands(old), rewriter.get(source.operands(sampler)[0]));
            operands[TEXTURE] = rewriter.emit_with(Op::Resource, element, &[index], id.index() as u64);
            Some(rewriter.emit_with(call.op, call.ty, &operands, call.immediate))
        });
        sweep(types, function);
    }
    error.map_or(Ok(()), Err)
}
