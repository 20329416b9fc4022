//! Renders the functions under `direct3d9/` as Direct3D 9 shaders, which vkd3d translates. `docs/testing.md` has the format.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::dxbc_translator::vkd3d;
use crate::judges::filter;
use crate::render::{Resource, Scene, Texel, draw};

const PRELUDE: &str = include_str!("../direct3d9/inputs.hlsli");
/// What the prelude's comments say, by semantic.
const INPUTS: [(&str, Texel); 6] = [
    ("position", [0.0, 0.0, 0.0, 1.0]),
    ("texcoord", [0.375, 0.625, 0.5, 0.5]),
    ("texcoord1", [0.875, 0.125, 0.25, 1.0]),
    ("texcoord2", [0.5, -0.25, -1.5, 2.0]),
    ("texcoord3", [3.0, 2.0, 1.0, 0.0]),
    ("color", [0.25, 0.5, 0.75, 1.0]),
];

const OP_NAME: u32 = 5;
const OP_DECORATE: u32 = 71;
const LOCATION: u32 = 30;
const BINDING: u32 = 33;
/// Before model 3, vkd3d puts the colours after the eight sets of coordinates.
const FIRST_COLOR: u32 = 8;

/// Runs each function that follows a line such as `// ps_2_0 vs_3_0 = 1 2 3 4`.
pub(crate) fn check(path: &Path) -> Result<()> {
    let source = std::fs::read_to_string(path)?;
    let mut count = 0;
    for (comment, next) in source.lines().zip(source.lines().skip(1)) {
        let Some((profiles, values)) = comment.strip_prefix("// ").and_then(|text| text.split_once(" = ")) else {
            continue;
        };
        let function =
            next.strip_prefix("float4 ").and_then(|rest| rest.split('(').next()).context("a function must follow")?;
        let number = |word: &str| if word == "discarded" { Ok(f32::NAN) } else { word.parse() };
        let expected = values.split(' ').cycle().take(4).map(number).collect::<Result<Vec<f32>, _>>()?;
        for profile in profiles.split(' ') {
            let found = render(&source, function, profile).with_context(|| format!("{function} as {profile}"))?;
            let is_close = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-4 * a.abs().max(1.0) || a.is_nan() && b.is_nan();
            ensure!(
                expected.iter().zip(&found).all(is_close),
                "{function} as {profile}: expected {expected:?}, found {found:?}"
            );
            count += 1;
        }
    }
    ensure!(count > 0, "the file states no results");
    Ok(())
}

fn render(source: &str, function: &str, profile: &str) -> Result<Texel> {
    let stages = match profile.starts_with("vs") {
        true => [(profile, "tested_vertex"), ("ps_2_0", "plain_pixel")],
        false => [("vs_2_0", "plain_vertex"), (profile, "tested_pixel")],
    };
    let source = format!("#define TESTED {function}\n{PRELUDE}{source}");
    let mut scene = Scene { shaders: Default::default(), attributes: Vec::new(), resources: vec![Resource::Sampler] };
    for (index, (profile, entry)) in stages.into_iter().enumerate() {
        let options = hlslc::Options::from_args(["-T", profile, "-E", entry])?.with_reflection();
        let compilation = hlslc::compile("test.hlsl", &source, &options, &hlslc::NoIncludes);
        let errors = || compilation.diagnostics().iter().map(|each| each.rendered()).collect::<String>();
        let object = compilation.object().with_context(errors)?;
        crate::reflection::check(compilation.reflection().context("there is no reflection")?, object)?;
        scene.shaders[index] = translate(object, &mut scene)?;
    }
    draw(&scene)
}

/// Adds what the shader reads to `scene`, and numbers its bindings and varyings to match.
pub(crate) fn translate(bytecode: &[u8], scene: &mut Scene) -> Result<Vec<u32>> {
    let listing = hlslc::disassemble(bytecode)?;
    let declarations =
        listing.lines().filter_map(|line| line.trim().strip_prefix("dcl_")?.split('.').next()?.split_once(' '));
    let semantics: HashMap<&str, &str> = declarations.map(|(semantic, register)| (register, semantic)).collect();
    let is_vertex = bytecode[2] == 0xfe;
    if is_vertex {
        let input = |semantic: &&str| INPUTS.iter().find(|each| each.0 == *semantic).map(|each| each.1);
        scene.attributes = (0..).map_while(|number| input(semantics.get(format!("v{number}").as_str())?)).collect();
    }
    let module =
        filter(vkd3d().args(["-x", "d3dbc", "-b", "spirv-binary"]), bytecode).with_context(|| listing.clone())?;
    let mut words: Vec<u32> = module.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (mut names, mut rest) = (HashMap::new(), &mut words[5..]);
    while let Some(&first) = rest.first() {
        let (instruction, after) = rest.split_at_mut(first as usize >> 16);
        match (first & 0xffff, instruction) {
            (OP_NAME, [_, id, name @ ..]) => {
                let bytes = name.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0);
                names.insert(*id, String::from_utf8(bytes.collect())?);
            }
            (OP_DECORATE, [_, id, BINDING, binding]) => {
                *binding = scene.resources.len() as u32;
                scene
                    .resources
                    .push(resource(&names[id], bytecode).with_context(|| format!("what is '{}'?", names[id]))?);
            }
            (OP_DECORATE, [_, id, LOCATION, location])
                if bytecode[1] == 3 && names[id].starts_with('o') == is_vertex =>
            {
                let semantic = semantics[format!("{}{location}", &names[id][..1]).as_str()];
                *location = semantic.strip_prefix("texcoord").map_or(FIRST_COLOR, |index| index.parse().unwrap_or(0));
            }
            _ => {}
        }
        rest = after;
    }
    Ok(words)
}

/// vkd3d names the float, integer and boolean registers `cb0`, `cb1` and `cb2`.
fn resource(name: &str, bytecode: &[u8]) -> Option<Resource> {
    let center = |index: usize| (index as f32 + 0.5) / 4.0;
    Some(match name.split_at_checked(1)? {
        ("s", _) => Resource::Sampler,
        ("t", number) => {
            let blue = (number.parse::<f32>().ok()? + 1.0) / 8.0;
            Resource::Texture(Box::new(std::array::from_fn(|y| {
                std::array::from_fn(|x| [center(x), center(y), blue, 0.5])
            })))
        }
        _ => Resource::Constants(defaults(
            bytecode,
            ["cb2", "cb1", "cb0"].iter().position(|set| name.starts_with(set))? as u32,
        )),
    })
}

/// The registers of one set, as the constant table's default values fill them.
fn defaults(bytecode: &[u8], set: u32) -> Vec<u32> {
    let table: Vec<u32> = bytecode[12..].as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let mut registers = vec![0; 4 * 256];
    for record in table[table[4] as usize / 4..].chunks(5).take(table[3] as usize) {
        if record[1] & 0xffff == set && record[4] != 0 {
            // A boolean has one word in the table, and a whole register here.
            let (count, step) = ((record[2] & 0xffff) as usize, if set == 0 { 4 } else { 1 });
            let targets = registers[4 * (record[1] >> 16) as usize..][..4 * count].iter_mut().step_by(step);
            targets.zip(&table[record[4] as usize / 4..]).for_each(|(register, &word)| *register = word);
        }
    }
    registers
}
