//! LLVM bitcode as the input. The judged tests read that of the newest Clang and rustc.

use hlslc::{NoIncludes, Options};

/// Both are Clang 15's output for the histogram example, with `-O1 -gline-tables-only`.
const BITCODE: &[u8] = include_bytes!("../stored/llvm15.bc");
const TEXT: &[u8] = include_bytes!("../stored/llvm15.ll");

fn compile(module: &[u8], flags: &str) -> Result<Vec<u8>, String> {
    let flags = format!("-E histogram {flags}");
    let compilation = hlslc::compile("a.bc", module, &Options::from_args(flags.split(' ')).unwrap(), &NoIncludes);
    compilation.object().map(<[u8]>::to_vec).ok_or_else(|| compilation.diagnostics()[0].message().into())
}

#[test]
fn bitcode_and_text_give_the_same_shader() {
    for flags in ["-T cs_6_0", "-T cs_6_0 -spirv", "-T cs_5_0"] {
        assert_eq!(compile(BITCODE, flags).unwrap(), compile(TEXT, flags).unwrap(), "{flags}");
    }
}

#[test]
fn the_wrapper_of_apples_targets_is_taken_off() {
    let wrapped = |offset: u32, size: usize| {
        let header = [0x0b17_c0de, 0, offset, size as u32, 7].map(u32::to_le_bytes);
        compile(&[header.as_flattened(), BITCODE, &[0; 12]].concat(), "-T cs_6_0")
    };
    assert_eq!(wrapped(20, BITCODE.len()), Ok(compile(BITCODE, "-T cs_6_0").unwrap()));
    assert!(wrapped(20, BITCODE.len() + 16).is_err());
    assert!(wrapped(u32::MAX, BITCODE.len()).is_err());
}

#[test]
fn damaged_bitcode_gives_an_error_or_a_valid_result() {
    for position in (4..BITCODE.len()).step_by(19) {
        let mut bytes = BITCODE.to_vec();
        bytes[position] ^= 1 << (position % 8);
        let (flipped, cut) = (compile(&bytes, "-T cs_6_0").err(), compile(&BITCODE[..position], "-T cs_6_0").err());
        assert!(cut.is_some(), "at {position}");
        for message in flipped.into_iter().chain(cut) {
            assert!(!message.starts_with("internal error"), "at {position}: {message}");
        }
    }
}
