//! Every reader of compiled shaders.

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
    for error in errors.into_iter().flatten() {
        assert!(!error.to_string().starts_with("internal error"), "{error}");
    }
});
