//! The DXBC back end, read back through its disassembler.

use hlslc_d3dbc::disassemble_dxbc;

fn compile(arguments: &str, source: &str) -> Result<Vec<u8>, String> {
    let options = hlslc::Options::from_args(["-T"].into_iter().chain(arguments.split(' '))).unwrap();
    let compilation = hlslc::compile("test.hlsl", source, &options, &hlslc::NoIncludes);
    compilation.object().map(<[u8]>::to_vec).ok_or_else(|| compilation.diagnostics()[0].message().to_owned())
}

/// Each line of `expected` must be in the listing, in this order. The amount of white space does not matter.
#[track_caller]
fn check(arguments: &str, source: &str, expected: &str) {
    let squeeze = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    let listing = disassemble_dxbc(&compile(arguments, source).unwrap()).unwrap();
    let mut lines = listing.lines().map(squeeze);
    for wanted in expected.lines().map(squeeze) {
        assert!(lines.any(|line| line.contains(&wanted)), "'{wanted}' is missing from:\n{listing}");
    }
}

const TEXTURED: &str = "
    struct Light { float3 color; int kinds[2]; };
    cbuffer Scene : register(b2) { Light light; float unused = 1; };
    Texture2D<float2> image;
    SamplerState filter;
    float2 main(centroid float2 uv : UV3) : SV_Target1 { return image.Sample(filter, uv, int2(-1, 2)) * -abs(light.color.z); }";

#[test]
fn a_listing_has_buffers_bindings_signatures_and_code() {
    let expected = "cbuffer Scene
        struct Light
        int kinds[2]; // Offset: 16
        } light; // Offset: 0 Size: 36
        float unused; // Offset: 36 Size: 4 [unused]
        = 0x3f800000
        image texture float2 2d t0 1
        Scene cbuffer NA NA cb2 1
        UV 3 xy 0 NONE float xy
        SV_Target 1 xy 1 TARGET float xy
        ps_5_0
        dcl_constantbuffer CB2[1], immediateIndexed
        dcl_input_ps linear centroid v0.xy
        sample_aoffimmi(-1,2,0) r0.xy, v0.xy
        -|cb2[0].zzzz|
        // Approximately 3 instruction slots used";
    check("ps_5_0", TEXTURED, expected);
}

#[test]
fn a_damaged_container_gives_an_error_or_a_note() {
    let bytes = compile("ps_5_1", TEXTURED).unwrap();
    assert!((0..bytes.len()).all(|size| disassemble_dxbc(&bytes[..size]).is_err()));
    for (position, change) in (0..bytes.len()).flat_map(|position| [(position, 1), (position, 0xff)]) {
        let mut damaged = bytes.clone();
        damaged[position] ^= change;
        assert!(disassemble_dxbc(&damaged).map_or(true, |listing| listing.contains("// Note:")), "at {position}");
    }
}
