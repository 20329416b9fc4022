//! From arguments to options.

use hlslc_base::{Format, Stage};
use hlslc_syntax::Dialect;

use super::flags::{Effect, Flag, GROUPS, Group, OUTPUT_TITLE, VULKAN_TITLE};
use super::{Options, Request, help};

const SOURCE_EXTENSIONS: &[&str] =
    &[".hlsl", ".hlsli", ".fx", ".fxh", ".vert", ".frag", ".comp", ".usf", ".h", ".ll", ".bc"];

pub(super) fn parse(mut arguments: &[&str], is_for_any_target: bool) -> Result<Options, String> {
    let mut options = Options::new();
    let mut inputs = Vec::new();
    let (mut vulkan_flag, mut after_extraction) = (None, None);
    let mut settings = Vec::new();
    while let [argument, rest @ ..] = arguments {
        arguments = rest;
        if *argument == "--" {
            inputs.extend(rest);
            break;
        }
        let Some(found) = classify(argument)? else {
            inputs.push(*argument);
            continue;
        };
        let Some((separate, rest)) = arguments.split_at_checked(found.values_to_follow()) else {
            return Err(format!("'{argument}' must be followed by {}", found.flag.values));
        };
        arguments = rest;
        apply(&found, found.joined.as_ref().map_or(separate, std::slice::from_ref), &mut options)?;
        if found.group.title != OUTPUT_TITLE {
            settings.extend([argument].into_iter().chain(separate).copied());
        }
        if found.name == "extractrootsignature" {
            after_extraction = Some(inputs.len());
        }
        if found.group.title == VULKAN_TITLE {
            vulkan_flag = Some(*argument);
        }
    }
    if options.request != Request::Compile {
        return Ok(options);
    }
    // FXC's form, `-extractrootsignature OUTPUT`.
    if let Some(position) =
        after_extraction.filter(|&position| position < 2 && inputs.len() == 2 && options.files.object.is_none())
    {
        options.files.object = Some(inputs.remove(position).into());
    }
    options.input = match inputs[..] {
        [] => None,
        [input] => Some(input.into()),
        _ if options.links => Some(inputs.join(";")),
        // DXC's older form, `-P OUTPUT INPUT`.
        [output, input] if options.preprocesses_only && options.files.preprocessed.is_none() => {
            options.files.preprocessed = Some(output.into());
            Some(input.into())
        }
        [first, second, ..] => {
            return Err(format!("there can be one input file, but '{first}' and '{second}' are named"));
        }
    };
    let is_format_open = is_for_any_target || options.profile.is_none() && options.names_module();
    if let Some(flag) = vulkan_flag.filter(|_| !options.spirv && !is_format_open) {
        return Err(format!("'{flag}' needs -spirv"));
    }
    options.vulkan.default_set = options.direct3d.auto_binding_space.unwrap_or(0);
    options.vulkan.packs_locations = options.direct3d.packs_optimized;
    options.vulkan.legacy_semantics = options.backwards_compatible;
    options.settle_debug_information(&settings, is_for_any_target)?;
    check_combinations(&options).map_err(String::from)?;
    Ok(options)
}

struct Found<'a> {
    group: &'static Group,
    flag: &'static Flag,
    name: &'static str,
    joined: Option<&'a str>,
}

impl Found<'_> {
    fn values_to_follow(&self) -> usize {
        self.flag.values.split_ascii_whitespace().count() - usize::from(self.joined.is_some())
    }
}

/// The name of the flag that `argument` spells, and how many more arguments it takes. An unknown flag's name is empty.
pub(super) fn flag_of(argument: &str) -> Option<(&'static str, usize)> {
    classify(argument).map_or(Some(("", 0)), |found| found.map(|found| (found.name, found.values_to_follow())))
}

/// The flag that `argument` spells, or `None` if it names a file.
fn classify(argument: &str) -> Result<Option<Found<'_>>, String> {
    let stripped = ["--", "-", "/"].iter().find_map(|prefix| argument.strip_prefix(prefix));
    let Some(spelling) = stripped.filter(|spelling| !spelling.is_empty()) else { return Ok(None) };
    let found = find(spelling);
    if argument.starts_with('/') {
        // `/Data/a.hlsl` is a file, although `/DA=1` and `/Fo/tmp/a.h` are flags.
        let is_source = SOURCE_EXTENSIONS.iter().any(|extension| spelling.ends_with(extension));
        match &found {
            None if spelling.contains(['/', '.']) => return Ok(None),
            Some(found) if is_source && found.name.len() == 1 && !spelling.contains('=') => return Ok(None),
            _ => {}
        }
    }
    found.map(Some).ok_or_else(|| match help::nearest_flag(spelling) {
        Some(nearest) => format!("unknown flag '{argument}'; did you mean '-{nearest}'?"),
        None => format!("unknown flag '{argument}'; --help lists the flags"),
    })
}

/// The flag with exactly this name, or else the longest that can have the rest joined to it as its value.
fn find(spelling: &str) -> Option<Found<'_>> {
    let mut best: Option<Found<'_>> = None;
    for group in GROUPS {
        for flag in group.flags {
            for name in flag.names.split(' ') {
                let Some(rest) = spelling.strip_prefix(name) else { continue };
                if rest.is_empty() && !name.ends_with('=') {
                    return Some(Found { group, flag, name, joined: None });
                }
                let takes_one = !flag.values.is_empty() && !flag.values.contains(' ');
                let joined = if name.len() <= 2 || name.ends_with('=') { Some(rest) } else { rest.strip_prefix('=') };
                if takes_one && joined.is_some() && best.as_ref().is_none_or(|best| best.name.len() < name.len()) {
                    best = Some(Found { group, flag, name, joined });
                }
            }
        }
        // No name in a later group begins with one of these, so the common flags need not search further.
        if best.as_ref().is_some_and(|best| matches!(best.name, "D" | "I" | "T" | "E" | "Fo")) {
            break;
        }
    }
    best
}

fn apply(found: &Found<'_>, values: &[&str], options: &mut Options) -> Result<(), String> {
    let name = found.name;
    match found.flag.effect {
        Effect::Switch(apply) => apply(options),
        Effect::Text(_) if values[0].is_empty() => return Err(format!("'-{name}' needs {}", found.flag.values)),
        Effect::Text(apply) => apply(options, values[0].into()),
        Effect::Checked(apply) => apply(options, values).map_err(|expected| match values {
            [] => format!("'-{name}' expects {expected}"),
            _ => format!("'-{name}' expects {expected}, not '{}'", values.join(" ")),
        })?,
        Effect::Ignored => {}
        Effect::Unsupported => return Err(format!("DXC's flag '-{name}' is not supported")),
    }
    Ok(())
}

pub(super) fn check_combinations(options: &Options) -> Result<(), &'static str> {
    if options.parts.extracts_root_signature && options.files.object.is_none() && options.files.header.is_none() {
        return Err("-extractrootsignature needs a file to write; name one with -Fo");
    }
    if options.links {
        options.profile_to_link()?;
    }
    if options.reads_binary {
        return if options.preprocesses_only || options.lists_dependencies {
            Err("-dumpbin takes no source, so it cannot be combined with -P or -M")
        } else {
            Ok(())
        };
    }
    let Some(target) = options.target() else {
        return if options.preprocesses_only || options.names_module() {
            Ok(())
        } else {
            Err("no profile is given; add one such as -T ps_6_0")
        };
    };
    let (model, stage) = (target.profile.model, target.profile.stage);
    let (direct3d, vulkan) = (&options.direct3d, &options.vulkan);
    let rules = [
        (
            direct3d.validator_version.is_some_and(|version| (version == "1.9") != model.at_least(6, 9)),
            "-validator-version must be 1.8, or 1.9 for shader model 6.9",
        ),
        (options.strict && options.backwards_compatible, "-Ges cannot be combined with -Gec"),
        (options.native_16bit && !model.at_least(6, 2), "-enable-16bit-types needs shader model 6.2 or later"),
        (options.native_16bit && options.dialect() < Dialect::Hlsl2018, "-enable-16bit-types needs -HV 2018 or later"),
        (direct3d.denormals.is_some() && !model.at_least(6, 2), "-denorm needs shader model 6.2 or later"),
        (
            direct3d.payload_qualifiers == Some(true) && !model.at_least(6, 6),
            "-enable-payload-qualifiers needs shader model 6.6 or later",
        ),
        (!direct3d.exports.is_empty() && stage != Stage::Library, "-exports needs a library profile"),
        (target.format == Format::Spirv && stage == Stage::RootSignature, "SPIR-V has no root signatures"),
        (
            !vulkan.register_bindings.is_empty() && !vulkan.shifts.is_empty(),
            "-fvk-bind-register cannot be combined with the -fvk-*-shift flags",
        ),
    ];
    rules.iter().find(|rule| rule.0).map_or(Ok(()), |rule| Err(rule.1))
}

#[cfg(test)]
mod tests {
    use hlslc_interface::{BindingShift, Environment};

    use super::*;

    fn parse_line(line: &str) -> Result<Options, String> {
        parse(&line.split(' ').collect::<Vec<_>>(), false)
    }

    #[test]
    fn values_are_joined_or_separate_after_a_dash_or_a_slash() {
        let options = parse_line("/Tps_6_2 -E go -DA=2 /D B /Fo/tmp/a.h -HV2018 -Zpr /Data/a.hlsl").unwrap();
        assert_eq!(options.profile.unwrap().to_string(), "ps_6_2");
        assert_eq!((options.entry_point(), options.input()), ("go", Some("/Data/a.hlsl")));
        assert_eq!(options.defines, [("A".into(), "2".into()), ("B".into(), "1".into())]);
        assert_eq!(options.files.object, Some("/tmp/a.h".into()));
        assert_eq!((options.dialect(), options.row_major), (Dialect::Hlsl2018, true));
    }

    #[test]
    fn vulkan_flags_take_several_values() {
        let options = parse_line("-T cs_6_0 -fvk-t-shift 100 all -fspv-target-env=vulkan1.3 -spirv").unwrap();
        assert_eq!(options.vulkan.shifts, [BindingShift { register_type: 't', amount: 100, space: None }]);
        assert_eq!(options.vulkan.environment, Environment::Vulkan1_3);
    }

    #[test]
    fn mistakes_are_named() {
        let check = |line, expected| assert_eq!(parse_line(line).unwrap_err(), expected);
        check("-T ps_6_0 -sprv", "unknown flag '-sprv'; did you mean '-spirv'?");
        check("-T ps_6_0 -fspv-target-en=x", "unknown flag '-fspv-target-en=x'; did you mean '-fspv-target-env='?");
        check("-T ps_6_0 -frobnicate", "unknown flag '-frobnicate'; --help lists the flags");
        check("-T ps_6_0 -Fo", "'-Fo' must be followed by FILE");
        check("-T ps_6_0 -HV 2019", "'-HV' expects one of 2016, 2017, 2018, 2021, 202x, not '2019'");
        check("-T ps_6_0 -fvk-invert-y", "'-fvk-invert-y' needs -spirv");
        check("-T ps_6_0 -metal", "DXC's flag '-metal' is not supported");
        check("-T ps_6_0 -enable-16bit-types", "-enable-16bit-types needs shader model 6.2 or later");
        check("-T ps_6_0 a b", "there can be one input file, but 'a' and 'b' are named");
        check("a.hlsl", "no profile is given; add one such as -T ps_6_0");
    }

    #[test]
    fn every_name_finds_its_own_flag() {
        for flag in GROUPS.iter().flat_map(|group| group.flags) {
            for name in flag.names.split(' ') {
                assert_eq!(find(name).map(|found| (found.name, found.flag.names)), Some((name, flag.names)));
            }
        }
    }
}
