//! The Direct3D 9 and DXBC back ends, read back token by token.

fn compile(profile: &str, source: &str) -> Result<Vec<u32>, String> {
    let options = hlslc::Options::from_args(["-T", profile]).unwrap();
    let compilation = hlslc::compile("old.hlsl", source, &options, &hlslc::NoIncludes);
    let object = compilation.object().ok_or_else(|| compilation.diagnostics()[0].message().to_owned())?;
    Ok(object.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

/// The opcodes from `words[0]` on, given how to tell an instruction's length.
fn opcodes(mut words: &[u32], opcode_mask: u32, length: fn(u32) -> u32) -> Vec<u32> {
    let mut opcodes = Vec::new();
    while let Some(&token) = words.first() {
        opcodes.push(token & opcode_mask);
        words = &words[length(token) as usize..];
    }
    opcodes
}

const TINT: &str = "
    float4 tint;
    float4 main(float4 color : TEXCOORD0) : SV_Target { return saturate(color * tint - color.wzyx); }";

#[test]
fn four_lanes_become_one_dxbc_instruction() {
    let words = compile("ps_5_0", TINT).unwrap();
    let code = words.iter().position(|&word| word == u32::from_le_bytes(*b"SHEX")).unwrap() + 4;
    // Four declarations, then mad and ret.
    assert_eq!(
        opcodes(&words[code..code - 2 + words[code - 1] as usize], 0x7ff, |token| token >> 24 & 0x7f),
        [106, 89, 98, 101, 50, 62]
    );
    let mad = words.iter().rposition(|&word| word & 0xff_ffff == 50 | 1 << 13).expect("the mad saturates");
    // Its last operand is -v0.wzyx.
    assert_eq!(words[mad + 8..mad + 11], [0x8010_11b6, 0x41, 0]);
}

#[test]
fn four_lanes_become_one_direct3d_9_instruction() {
    let words = compile("ps_3_0", TINT).unwrap();
    assert_eq!(words[0], 0xffff_0300);
    let code = 2 + (words[1] >> 16) as usize;
    // dcl, mad and the end.
    assert_eq!(opcodes(&words[code..], 0xffff, |token| (token >> 24 & 15) + 1), [31, 4, 0xffff]);
    // mad_sat oC0, then v0 and c0 in either order, then -v0.wzyx.
    assert_eq!([words[code + 4], words[code + 7]], [0x801f_0800, 0x911b_0000]);
}

#[test]
fn what_is_missing_gets_a_plain_error() {
    let bits = "float4 main(float x : TEXCOORD0) : SV_Target { return (int)x & 5; }";
    assert_eq!(compile("ps_3_0", bits).unwrap_err(), "this use of 'and' is not supported yet in ps_3_0");
    assert!(compile("ps_2_0", TINT).unwrap_err().contains("ps_2_0 is not supported yet"));
}

#[test]
fn a_default_value_is_reflected_as_its_buffer_holds_it() {
    let words =
        compile("ps_5_0", "float2x2 m = { 1, 2, 3, 4 }; float4 main() : SV_Target { return (float4)m; }").unwrap();
    let columns = [1.0, 3.0, 0.0, 0.0, 2.0, 4.0].map(f32::to_bits);
    assert!(words.windows(6).any(|window| window == columns));
}
