//! Every reader of compiled shaders.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(error) = hlslc::disassemble(bytes) {
        assert!(!error.to_string().starts_with("internal error"), "{error}");
    }
});
