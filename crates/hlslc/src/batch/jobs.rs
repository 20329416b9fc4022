//! From the lines of a list to compiles, each with an output of its own.

use std::path::{Component, Path, PathBuf};

use hlslc_base::{Format, HashMap, Profile, Stage};

use super::files::digest;
use super::list::{Fault, Line};
use super::{Job, Settings, Target};
use crate::Options;

/// In a file's name, macros that take more bytes than this are replaced by their digest.
const MAX_MACROS_IN_NAME: usize = 100;

/// The flags that mean something of their own in a list, with ShaderMake's long names for them.
const OWN_FLAGS: [(char, &str); 8] = [
    ('T', "--profile"),
    ('E', "--entryPoint"),
    ('D', "--define"),
    ('I', "--include"),
    ('O', "--optimization"),
    ('o', "--output"),
    ('s', "--outputSuffix"),
    ('m', "--shaderModel"),
];

/// `folder` is the list's.
pub(super) fn of(lines: &[Line], folder: &Path, settings: &Settings) -> Result<Vec<Job>, Fault> {
    let targets: Vec<_> =
        settings.targets.iter().copied().map(Some).chain(settings.targets.is_empty().then_some(None)).collect();
    let (mut jobs, mut writers) = (Vec::new(), HashMap::default());
    for line in lines {
        let fault = |message| (line.number, message);
        let shader = Shader::read(&line.words, folder).map_err(fault)?;
        for &target in &targets {
            let Some(profile) = shader.profile_for(target, settings).map_err(fault)? else { continue };
            let job = shader.job(&profile, target, folder, settings).map_err(fault)?;
            // Names that differ only in letter case are one file on Windows.
            if let Some(other) = writers.insert(job.output().to_string_lossy().to_lowercase(), line.number) {
                let output = job.output().display();
                return Err(fault(format!("line {other} writes '{output}' too; tell them apart with -s SUFFIX")));
            }
            jobs.push(job);
        }
    }
    Ok(jobs)
}

/// One permutation of a line, for any target.
#[derive(Default)]
struct Shader<'a> {
    path: String,
    profile: &'a str,
    model: Option<&'a str>,
    entry_point: Option<&'a str>,
    defines: Vec<&'a str>,
    subfolder: Option<&'a str>,
    suffix: &'a str,
    /// What goes on to the compiler.
    arguments: Vec<String>,
}

impl<'a> Shader<'a> {
    fn read(words: &'a [String], folder: &Path) -> Result<Self, String> {
        let mut words = words.iter().map(String::as_str);
        let path =
            words.next().filter(|path| !path.starts_with('-')).ok_or("a line must begin with a shader's path")?;
        let mut shader = Self { path: path.replace('\\', "/"), ..Self::default() };
        while let Some(word) = words.next() {
            let Some((letter, joined)) = own_flag(word) else {
                shader.arguments.push(word.into());
                continue;
            };
            let value =
                joined.or_else(|| words.next()).ok_or_else(|| format!("'{word}' must be followed by a value"))?;
            match letter {
                'T' => shader.profile = value,
                'm' => shader.model = Some(value),
                'o' => shader.subfolder = Some(value),
                's' => shader.suffix = value,
                'I' => shader
                    .arguments
                    .extend(["-I".into(), folder.join(value.replace('\\', "/")).to_string_lossy().into()]),
                'O' => shader.arguments.push(format!("-O{value}")),
                _ => shader.arguments.extend([format!("-{letter}"), value.into()]),
            }
            shader.defines.extend((letter == 'D').then_some(value));
            shader.entry_point = (letter == 'E').then_some(value).or(shader.entry_point);
        }
        Ok(shader)
    }

    /// `None` if the target has no such stage.
    fn profile_for(&self, target: Option<Target>, settings: &Settings) -> Result<Option<String>, String> {
        let (prefix, own_model) =
            self.profile.split_once('_').map_or((self.profile, self.model), |(prefix, model)| (prefix, Some(model)));
        let with = |model: &str| format!("{prefix}_{model}");
        let usual = settings.shader_model.as_deref().unwrap_or("6_5");
        let written = with(own_model.unwrap_or(usual));
        let Some(profile) = Profile::parse(&written) else {
            return Err(format!("'{written}' is not a profile; give one such as -T ps or -T ps_6_0"));
        };
        let is_classic = matches!(profile.stage, Stage::Vertex | Stage::Pixel);
        let is_in_dxbc =
            is_classic || matches!(profile.stage, Stage::Hull | Stage::Domain | Stage::Geometry | Stage::Compute);
        Ok(match (target, profile.default_format()) {
            (None, _)
            | (Some(Target::Dxil), Format::Dxil)
            | (Some(Target::Dxbc), Format::Dxbc)
            | (Some(Target::D3d9), Format::D3d9) => Some(written),
            (Some(Target::Spirv), Format::Dxil) => Some(written).filter(|_| profile.stage != Stage::RootSignature),
            (Some(Target::Dxil | Target::Spirv), _) => Some(with(usual)),
            (Some(Target::Dxbc), _) => is_in_dxbc.then(|| with("5_0")),
            (Some(Target::D3d9), _) => is_classic.then(|| with("3_0")),
        })
    }

    fn job(&self, profile: &str, target: Option<Target>, folder: &Path, settings: &Settings) -> Result<Job, String> {
        let given = settings.arguments.iter().chain(&self.arguments).map(String::as_str);
        let arguments: Vec<&str> = given
            .filter(|&each| target.is_none() || each != "-spirv")
            .chain(["-T", profile])
            .chain((target == Some(Target::Spirv)).then_some("-spirv"))
            .collect();
        let mut options = Options::for_any_target(&arguments)?;
        if let Some(extra) = options.input() {
            return Err(format!("'{extra}' is neither a flag nor a flag's value"));
        }
        let Some(target) = options.target().filter(|_| {
            !options.preprocesses_only && !options.reads_binary && options.request() == crate::Request::Compile
        }) else {
            return Err("a list can only compile".into());
        };
        let extension = match target.format {
            Format::Dxil => "dxil",
            Format::Spirv => "spirv",
            Format::Dxbc => "dxbc",
            Format::D3d9 => "d3d9",
        };
        options.files.object.get_or_insert_with(|| self.output_name(extension));
        options.files.all_mut().into_iter().flatten().for_each(|path| *path = settings.output_folder.join(&path));
        Ok(Job { source: folder.join(&self.path).to_string_lossy().into(), options })
    }

    fn output_name(&self, extension: &str) -> PathBuf {
        let path = Path::new(&self.path);
        let mut name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if let Some(entry_point) = self.entry_point.filter(|&name| name != "main") {
            name += &format!("_{}", entry_point.replace("::", "_"));
        }
        let macros: String = self.defines.iter().map(|define| format!(".{define}")).collect();
        let is_plain = macros.len() <= MAX_MACROS_IN_NAME
            && macros.chars().all(|each| each.is_ascii_alphanumeric() || "_=.+-".contains(each));
        let macros = if is_plain { macros } else { format!(".{:016x}", digest(macros.as_bytes()) as u64) };
        // The output stays in its folder, wherever the source is.
        let own_folder =
            path.parent().into_iter().flat_map(Path::components).filter(|each| matches!(each, Component::Normal(_)));
        let folder = self.subfolder.map_or_else(|| own_folder.collect(), PathBuf::from);
        folder.join(format!("{name}{}{macros}.{extension}", self.suffix))
    }
}

/// The flag's letter, and its value if that is in the same word.
fn own_flag(word: &str) -> Option<(char, Option<&str>)> {
    OWN_FLAGS.iter().find_map(|&(letter, long)| {
        match (word.strip_prefix(long), word.strip_prefix('-').and_then(|rest| rest.strip_prefix(letter))) {
            (Some(""), _) | (_, Some("")) => Some((letter, None)),
            (Some(rest), _) => Some((letter, Some(rest.strip_prefix('=')?))),
            (_, Some(joined)) => "TEDI".contains(letter).then_some((letter, Some(joined))),
            _ => None,
        }
    })
}
