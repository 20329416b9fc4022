//! Every reader of compiled shaders, and of bitcode.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A wrong signature would end the validation before it began.
    let mut unsigned = bytes.to_vec();
    unsigned.iter_mut().take(20).skip(4).for_each(|byte| *byte = 0);
    let errors = [
        hlslc::disassemble(bytes).err(),
        hlslc::validate(bytes).err(),
        hlslc::sign(&unsigned).err(),
        hlslc::reflect(bytes).err(),
    ];
    for profile in ["lib_6_9", "cs_6_6"] {
        let options = hlslc::Options::from_args(["-link", "-T", profile]).expect("the arguments are valid");
        _ = hlslc_fuzz::compile(&unsigned, &options);
    }
    if bytes.starts_with(b"BC") {
        _ = hlslc_fuzz::compile(bytes, &hlslc::Options::from_args(["-T", "cs_6_6"]).expect("the arguments are valid"));
    }
    for error in errors.into_iter().flatten() {
        assert!(!error.to_string().starts_with("internal error"), "{error}");
    }
});
