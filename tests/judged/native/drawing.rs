//! Vertex and pixel shaders, which draw one point.

use anyhow::{Context, Result, ensure};

use super::toolchains::{BUILDS, Build, Program};
use super::{ALL, compile, compile_valid};
use crate::judges::Target;
use crate::render::{Resource, Scene, Texel, draw};
use crate::{direct3d9, dxbc_translator, dxil_translator};

/// Only the whole product brings the position into the pixel, at (0, 0, 0.5, 1).
const TO_CLIP: [Texel; 4] =
    [[10.0, 20.0, 30.0, 1.0], [-40.0, 5.0, 7.0, 2.0], [6.0, -70.0, 11.0, 3.0], [76.0, 225.0, -124.5, -19.0]];
const POSITION: Texel = [2.0, 3.0, 4.0, 0.0];
const UV: Texel = [0.375, 0.875, 0.0, 0.0];
const TINT: Texel = [2.0, 0.5, 0.25, 3.0];
/// The texel at (1, 3), tinted.
const COLOR: Texel = [2.0, 1.5, 1.75, 1.5];

/// In the order of their registers.
fn resources() -> [Resource; 3] {
    let mut constants: Vec<_> = TO_CLIP.as_flattened().iter().chain(&TINT).map(|number| number.to_bits()).collect();
    constants.resize(4 * 256, 0);
    let texels = std::array::from_fn(|y| std::array::from_fn(|x| [x as f32, y as f32, 7.0, 0.5]));
    [Resource::Constants(constants), Resource::Texture(Box::new(texels)), Resource::Sampler]
}

fn targets() -> impl Iterator<Item = Target> {
    ALL.iter().copied().filter(|target| target.is_wanted(&[]))
}

/// A pixel that is not drawn has NaNs.
fn expect(scene: Result<Scene>, expected: Texel) -> Result<()> {
    let color = draw(&scene?)?;
    ensure!(color.map(f32::to_bits) == expected.map(f32::to_bits), "the colour is {color:?}, not {expected:?}");
    Ok(())
}

pub(super) fn check_example(example: Program) -> Result<()> {
    for build @ Build { name, .. } in &BUILDS {
        let module = example.module(build)?;
        for target in targets() {
            expect(scene([&module; 2], "pixel", target), COLOR).with_context(|| format!("{name} as {target:?}"))?;
        }
        for model in ["2_0", "3_0"].into_iter().filter(|_| Target::Dxbc.is_wanted(&[])) {
            expect(direct3d9_scene(&module, model), COLOR).with_context(|| format!("{name} for model {model}"))?;
        }
    }
    Ok(())
}

pub(super) fn check_textures(example: Program) -> Result<()> {
    for build @ Build { name, .. } in &BUILDS {
        let (vertex, pixel) = (example.module(build)?, Program { name: "textures", ..example }.module(build)?);
        for target in targets() {
            let context = |entry| format!("{entry} of {name} as {target:?}");
            for (entry, color) in [("texels", [2.0, 1.0, 3.0, 0.0]), ("discards", [f32::NAN; 4])] {
                expect(scene([&vertex, &pixel], entry, target), color).context(context(entry))?;
            }
            compile_valid(&pixel, target, "ps", "shapes").context(context("shapes"))?;
        }
    }
    Ok(())
}

fn scene([vertex, pixel]: [&[u8]; 2], pixel_entry: &str, target: Target) -> Result<Scene> {
    let shader = |module, stage, entry| -> Result<Vec<u32>> {
        let object = compile_valid(module, target, stage, entry)?;
        let translated = match target {
            Target::Spirv => object,
            Target::Dxil => dxil_translator::translate(&object)?,
            Target::Dxbc | Target::Fxc => dxbc_translator::translate(&object)?,
        };
        Ok(bound_by_register(&translated))
    };
    let shaders = [shader(vertex, "vs", "vertex")?, shader(pixel, "ps", pixel_entry)?];
    Ok(Scene { shaders, attributes: vec![POSITION, UV], resources: resources().into() })
}

/// Undoes the shifts of [`binding`].
fn bound_by_register(module: &[u8]) -> Vec<u32> {
    const DECORATE_WITH_ONE_OPERAND: u32 = 4 << 16 | 71;
    const BINDING: u32 = 33;
    let mut words: Vec<u32> = module.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let mut at = 5;
    while let Some(&first) = words.get(at) {
        if let [DECORATE_WITH_ONE_OPERAND, _, BINDING, number, ..] = &mut words[at..] {
            *number %= 16;
        }
        at += first as usize >> 16;
    }
    words
}

fn direct3d9_scene(module: &[u8], model: &str) -> Result<Scene> {
    let mut scene = Scene { shaders: Default::default(), attributes: Vec::new(), resources: Vec::new() };
    for (index, (stage, entry)) in [("vs", "vertex"), ("ps", "pixel")].into_iter().enumerate() {
        let bytecode = compile(module, &["-T", &format!("{stage}_{model}"), "-E", entry])?;
        scene.shaders[index] = direct3d9::translate(&bytecode, &mut scene)?;
    }
    for resource in &mut scene.resources {
        let is_same_kind = |own: &Resource| std::mem::discriminant(own) == std::mem::discriminant(resource);
        *resource = resources().into_iter().find(is_same_kind).context("there is one of each kind")?;
    }
    Ok(Scene { attributes: vec![POSITION, UV], ..scene })
}
