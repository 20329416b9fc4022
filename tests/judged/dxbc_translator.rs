//! vkd3d's compiler, which checks DXBC and lets lavapipe run it. Buffers come out as texel buffers, since it
//! gets the size of a storage buffer wrong.

use std::collections::HashMap;
use std::process::Command;

use anyhow::Result;

use crate::judges::{binding, filter, installed};

const HEADER_WORDS: usize = 5;
const OP_NAME: u32 = 5;
const OP_DECORATE: u32 = 71;
const BINDING: u32 = 33;

pub(crate) fn translate(container: &[u8]) -> Result<Vec<u8>> {
    let module = filter(vkd3d().args(["-x", "dxbc-tpf", "-b", "spirv-binary"]), container)?;
    let mut words: Vec<u32> = module.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    rebind(&mut words);
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

/// It runs under the loader of the C library that came with it.
pub(crate) fn vkd3d() -> Command {
    let libraries = installed("vkd3d-unstable/usr/lib/x86_64-linux-gnu");
    let mut command = Command::new(libraries.join("ld-linux-x86-64.so.2"));
    command.arg("--library-path").arg(libraries).arg(installed("vkd3d-unstable/usr/bin/vkd3d-compiler"));
    command
}

/// vkd3d numbers its bindings in order, but names each variable after its register: `u0`, or `cb1_0`.
fn rebind(words: &mut [u32]) {
    let mut bindings = HashMap::new();
    let mut rest = &mut words[HEADER_WORDS..];
    while let Some(&first) = rest.first() {
        let (instruction, after) = rest.split_at_mut(first as usize >> 16);
        match (first & 0xffff, instruction) {
            (OP_NAME, [_, id, name @ ..]) => _ = bindings.insert(*id, named_binding(name)),
            (OP_DECORATE, [_, id, BINDING, number]) => *number = bindings.get(id).copied().flatten().unwrap_or(*number),
            _ => {}
        }
        rest = after;
    }
}

fn named_binding(name: &[u32]) -> Option<u32> {
    let name = String::from_utf8(name.iter().flat_map(|word| word.to_le_bytes()).collect()).ok()?;
    let (letter, number) = name.trim_start_matches('c').split(['_', '\0']).next()?.split_at_checked(1)?;
    binding(letter.as_bytes()[0], number.parse().ok()?)
}
