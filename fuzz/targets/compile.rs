//! The checker and all that follows it. A line `// hlslc FLAGS` gives the flags, as in the tests' shaders.

#![no_main]

use hlslc::Options;

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let text = String::from_utf8_lossy(source);
    let own = text.lines().find_map(|line| line.strip_prefix("// hlslc ")).unwrap_or("-T cs_6_0");
    let older = |model: &str| own.replace("_6_0", model);
    let other = match source.len() % 4 {
        0 => older("_5_0") + " -HV 2021",
        1 => older("_5_0"),
        2 => older("_3_0"),
        _ => format!("{own} -spirv -fspv-target-env=vulkan1.3"),
    };
    for flags in [own, &other] {
        let Ok(options) = Options::from_args(flags.split_whitespace()) else { continue };
        _ = hlslc_fuzz::compile(source, &options);
    }
});
