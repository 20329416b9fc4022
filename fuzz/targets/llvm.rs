//! LLVM IR, as text or bitcode, and all that follows it. The tests' prelude is added to text that needs it.

#![no_main]

use hlslc::Options;

const PRELUDE: &[u8] = include_bytes!("put.inc");
const FLAGS: [&str; 6] = ["a.ll", "-T cs_6_0", "-T cs_6_0 -spirv", "-T cs_5_0", "-T vs_3_0", "-T lib_6_3"];

libfuzzer_sys::fuzz_target!(|module: &[u8]| {
    let needs_prelude = module.windows(4).any(|each| each == b"@put");
    let options = Options::from_args(FLAGS[module.len() % FLAGS.len()].split(' ')).expect("the flags are right");
    _ = hlslc_fuzz::compile(&[module, if needs_prelude { PRELUDE } else { &[] }].concat(), &options);
});
