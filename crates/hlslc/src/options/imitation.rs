//! Taking arguments as DXC or FXC does, for hosts and builds that believe they are calling one of them.

use hlslc_base::{Format, Profile, ShaderModel};

use super::parse::{flag_of, parse};
use super::{Options, Request};

/// FXC takes its flags in any letter case.
const FXC_FLAGS: [&str; 29] = [
    "T", "E", "I", "D", "P", "Fo", "Fh", "Fc", "Fe", "Fd", "Vn", "Od", "O0", "O1", "O2", "O3", "WX", "Vd", "Zi", "Zpr",
    "Zpc", "Gpp", "Gfa", "Gfp", "Ges", "Gec", "Gis", "Cc", "nologo",
];

/// DXC takes several of these at once, and the first of this list wins.
const LAYOUT_FLAGS: [&str; 3] = ["fvk-use-dx-layout", "fvk-use-gl-layout", "fvk-use-scalar-layout"];

/// What hlslc stands in for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Original {
    /// The `dxc` command.
    Dxc,
    /// The `dxcompiler` library.
    DxcLibrary,
    /// The `fxc` command.
    Fxc,
}

/// Arguments as their original would understand them.
pub struct Imitation {
    /// What they come to.
    pub options: Options,
    /// For the user. `-WX` does not make it an error.
    pub warning: Option<String>,
    /// The parts that the library is to strip itself, after it has handed them out separately.
    pub parts_to_strip: Vec<[u8; 4]>,
    /// The files that the hash, the reflection and the root signature are meant for. The library makes these itself.
    pub names_of_parts: [Option<String>; 3],
    /// Whether `-encoding` asks for wide text.
    pub wants_wide_text: bool,
}

/// A flag's name and values, or an input's name.
struct Item<'a> {
    flag: Option<&'static str>,
    words: Vec<&'a str>,
}

impl Original {
    /// Reads the arguments, without the program's name.
    pub fn read(self, arguments: &[&str]) -> Result<Imitation, String> {
        let respelled: Vec<_> = arguments.iter().map(|argument| self.respell(argument)).collect();
        let mut items = items_of(&respelled.iter().map(String::as_str).collect::<Vec<_>>());
        // A library has no entry point, and hosts say so with an empty name.
        items.retain(|item| item.flag != Some("E") || item.words.last() != Some(&""));
        let mut take = |name| items.extract_if(.., |item| item.flag == Some(name)).last();
        let encoding = take("encoding").map(|item| item.words.concat());
        let stripped = [("Qstrip_reflect", *b"STAT"), ("Qstrip_rootsignature", *b"RTS0")].into_iter();
        let stripped = stripped.filter(|(flag, _)| self == Self::DxcLibrary && take(flag).is_some());
        let parts_to_strip = stripped.map(|(_, part)| part).collect();
        let layout = LAYOUT_FLAGS.into_iter().find(|&name| items.iter().any(|item| item.flag == Some(name)));
        items.retain(|item| item.flag == layout || !item.flag.is_some_and(|name| LAYOUT_FLAGS.contains(&name)));
        let has = |name| items.iter().any(|item| item.flag == Some(name));
        let (names_dependency_file, mut words) = (has("MD"), Vec::new());
        if self == Self::Fxc {
            words.extend(["-fdiagnostics-format=msvc"].iter().chain(if has("P") {
                &["-Tps_5_0"]
            } else {
                &["-Tvs_2_0"]
            }));
        }
        // Of several inputs DXC takes the last, unless the first is the output of `-P`.
        let last_input = items.iter().rposition(|item| item.flag.is_none());
        let keeps_all = self == Self::Fxc || (self == Self::Dxc && has("P") && !has("Fi"));
        let is_kept =
            |(index, item): &(usize, &Item<'_>)| keeps_all || item.flag.is_some() || Some(*index) == last_input;
        words.extend(items.iter().enumerate().filter(is_kept).flat_map(|(_, item)| &item.words));

        let mut options = parse(&words, self != Self::Fxc)?;
        let warning = if options.request == Request::Compile { self.settle_profile(&mut options)? } else { None };
        let mut names_of_parts = Default::default();
        if self == Self::DxcLibrary {
            // The PDB is always an output, so the debug information has somewhere else to go.
            options.debug.is_stripped = !options.debug.is_embedded;
            let files = &mut options.files;
            let paths = [&mut files.hash, &mut files.reflection, &mut files.root_signature];
            names_of_parts = paths.map(|path| Some(path.take()?.to_string_lossy().into_owned()));
            options.reflects = false;
        } else {
            self.name_outputs(&mut options, names_dependency_file);
        }
        let wants_wide_text =
            encoding.is_some_and(|name| ["wide", "utf16", "utf32"].iter().any(|wide| name.ends_with(wide)));
        Ok(Imitation { options, warning, parts_to_strip, names_of_parts, wants_wide_text })
    }

    fn respell(self, argument: &str) -> String {
        let name = argument.strip_prefix(['-', '/']).filter(|_| self == Self::Fxc);
        let known = name.and_then(|name| FXC_FLAGS.iter().find(|known| known.eq_ignore_ascii_case(name)));
        known.map_or_else(|| argument.into(), |known| format!("-{known}"))
    }

    fn settle_profile(self, options: &mut Options) -> Result<Option<String>, String> {
        let Some(target) = options.target().filter(|_| !options.preprocesses_only) else { return Ok(None) };
        let profile = target.profile;
        match (self, target.format) {
            (Self::Dxc, Format::Dxbc) if profile.level9.is_none() => {
                let promoted = Profile::new(profile.stage, ShaderModel::new(6, 0));
                options.profile = Some(promoted);
                options.direct3d.reserves_unused_registers |= !profile.model.at_least(5, 1);
                Ok(Some(format!("{profile} is promoted to {promoted}, as DXC does; run as hlslc or fxc for DXBC")))
            }
            (Self::Dxc | Self::DxcLibrary, Format::Dxbc | Format::D3d9) => {
                Err(format!("invalid profile {profile}; DXC's profiles begin at 6_0"))
            }
            (Self::Fxc, _) if profile.model.at_least(6, 0) => {
                Err(format!("invalid profile {profile}; FXC's profiles end at 5_1"))
            }
            _ => Ok(None),
        }
    }

    /// Both commands print the listing when there is nothing else to write.
    fn name_outputs(self, options: &mut Options, names_dependency_file: bool) {
        options.header_has_windows_types = self == Self::Fxc;
        options.parts.writes_reflection_parts = self == Self::Dxc && !options.spirv;
        let (files, input) = (&mut options.files, std::path::Path::new(options.input.as_deref().unwrap_or("-")));
        if names_dependency_file && files.dependencies.is_none() {
            files.dependencies = Some(files.object.as_deref().unwrap_or(input).with_extension("d"));
        }
        if options.preprocesses_only {
            if self == Self::Dxc && files.preprocessed.is_none() && files.object.is_none() && input != "-" {
                files.preprocessed = Some(input.with_extension("i"));
            }
        } else if !options.lists_dependencies
            && !options.reads_binary
            && [&files.object, &files.header, &files.listing] == [&None; 3]
        {
            files.listing = Some("-".into());
        }
    }
}

/// Empty arguments are dropped, and a flag may share one argument with its value, as in `"-T ps_6_0"`.
fn items_of<'a>(arguments: &[&'a str]) -> Vec<Item<'a>> {
    let (mut items, mut rest) = (Vec::new(), arguments.iter().copied());
    while let Some(argument) = rest.find(|argument| !argument.is_empty()) {
        if argument == "--" {
            items.push(Item { flag: None, words: [argument].into_iter().chain(rest.by_ref()).collect() });
        } else if let Some((first, value)) = argument.split_once(' ')
            && let Some((name, 1)) = flag_of(first)
        {
            items.push(Item { flag: Some(name), words: vec![first, value.trim_start()] });
        } else {
            let flag = flag_of(argument);
            let values = rest.by_ref().take(flag.map_or(0, |(_, count)| count));
            items
                .push(Item { flag: flag.map(|(name, _)| name), words: [argument].into_iter().chain(values).collect() });
        }
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(original: Original, line: &str) -> Result<Imitation, String> {
        original.read(&line.split(',').collect::<Vec<_>>())
    }

    #[test]
    fn the_library_takes_what_hosts_pass() {
        let line = "first,-T lib_6_3,-E,,,-D A=1 2,-fvk-use-scalar-layout,-fvk-use-dx-layout,/Qstrip_reflect,-encoding,utf16,last";
        let Imitation { options, parts_to_strip, wants_wide_text, .. } = read(Original::DxcLibrary, line).unwrap();
        assert_eq!((options.profile.unwrap().to_string(), options.input()), ("lib_6_3".into(), Some("last")));
        assert_eq!(options.vulkan.layout, Some(hlslc_interface::BufferLayout::Direct3d));
        assert_eq!(options.defines, [("A".into(), "1 2".into())]);
        assert_eq!((parts_to_strip, wants_wide_text), (vec![*b"STAT"], true));
        assert_eq!(
            read(Original::DxcLibrary, "-zork,a,b").err().unwrap(),
            "unknown flag '-zork'; --help lists the flags"
        );
    }

    #[test]
    fn each_original_has_its_own_profiles() {
        let profile = |original, line| read(original, line).ok().map(|read| read.options.profile.unwrap().to_string());
        assert_eq!(profile(Original::Dxc, "-T,cs_4_1").unwrap(), "cs_6_0");
        assert_eq!(profile(Original::Dxc, "-T,ps_3_0"), None);
        assert_eq!(profile(Original::DxcLibrary, "-T,ps_5_0"), None);
        assert_eq!(profile(Original::DxcLibrary, "-T,ps_5_0,-spirv").unwrap(), "ps_5_0");
        assert_eq!(profile(Original::Fxc, "/NOLOGO").unwrap(), "vs_2_0");
        assert_eq!(profile(Original::Fxc, "/t,ps_5_1").unwrap(), "ps_5_1");
        assert_eq!(profile(Original::Fxc, "/T,ps_6_0"), None);
    }
}
