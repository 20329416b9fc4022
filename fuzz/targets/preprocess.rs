//! The lexer and both preprocessors.

#![no_main]

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    for profile in ["ps_6_0", "ps_5_0"] {
        let options = hlslc::Options::from_args(["-P", "-T", profile]).expect("valid flags");
        _ = hlslc_fuzz::compile(source, &options);
    }
});
