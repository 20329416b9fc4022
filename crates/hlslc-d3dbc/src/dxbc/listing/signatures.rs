//! The tables of inputs and outputs in a listing.

use hlslc_container::{Part, Parts, SignatureRow, read_signature};

use super::instructions::Program;
use super::{Listing, Outcome, pick, say};

#[rustfmt::skip]
const SYSTEM_VALUES: [&str; 17] = [
    "NONE", "POS", "CLIPDST", "CULLDST", "RTINDEX", "VPINDEX", "VERTID", "PRIMID", "INSTID", "FFACE", "SAMPLE",
    "QUADEDGE", "QUADINT", "TRIEDGE", "TRIINT", "LINEDET", "LINEDEN",
];

/// What is known by its semantic alone, with the name of its value and of its register.
const NAMED: [(&str, &str, &str); 7] = [
    ("SV_Target", "TARGET", ""),
    ("SV_Depth", "DEPTH", "oDepth"),
    ("SV_Coverage", "COVERAGE", "oMask"),
    ("SV_DepthGreaterEqual", "DEPTHGE", "oDepthGE"),
    ("SV_DepthLessEqual", "DEPTHLE", "oDepthLE"),
    ("SV_StencilRef", "STENCILREF", "   oStencilRef"),
    ("SV_PrimitiveID", "PRIMID", "primID"),
];

pub(super) fn list(parts: &Parts<'_>, program: &Program, listing: &mut Listing) -> Outcome {
    say!(listing, "//");
    let tables: [(_, &[_], _); 3] = [
        ("Patch Constant", &[b"PCSG", b"PSG1"], program.is_hull_shader),
        ("Input", &[b"ISGN", b"ISG1"], false),
        ("Output", &[b"OSGN", b"OSG5", b"OSG1"], true),
    ];
    for (position, (title, names, is_written)) in tables.into_iter().enumerate() {
        let Some(part) = parts.find(names) else { continue };
        say!(listing, "// {title} signature:\n//");
        say!(listing, "// Name                 Index   Mask Register SysValue  Format   Used");
        say!(listing, "// -------------------- ----- ------ -------- -------- ------- ------");
        match part.words(0)? {
            [0] => say!(listing, "// no {title}"),
            _ => rows(part, is_written, listing)?,
        }
        if position + 1 < tables.len() {
            say!(listing, "//");
        }
    }
    Ok(())
}

fn rows(part: Part<'_>, is_written: bool, listing: &mut Listing) -> Outcome {
    let rows = read_signature(part)?;
    let names_streams = rows.iter().any(|row| row.stream != 0);
    for row in rows {
        let SignatureRow { semantic: name, semantic_index: index, system_value: value, register, .. } = row;
        let stream = if names_streams { format!("m{}:", row.stream) } else { String::new() };
        let used = if is_written { !row.usage_mask } else { row.usage_mask };
        let named = NAMED.iter().find(|row| row.0.eq_ignore_ascii_case(name));
        let value =
            named.filter(|_| value == 0 && is_written || value >= 64).map_or(pick(&SYSTEM_VALUES, value), |row| row.1);
        let format = match row.minimum_precision {
            0 => pick(&["unknown", "uint", "int", "float"], row.component_type),
            precision => pick(&["", "min16f", "min2_8f", "", "min16i", "min16u"], precision),
        };
        let (mask, register, used) = match register {
            u32::MAX => {
                ("N/A".into(), named.map_or("special", |row| row.2).into(), ["NO", "YES"][used as usize & 1].into())
            }
            _ => (lanes(row.mask), register.to_string(), lanes(used)),
        };
        say!(listing, "// {:<20} {index:>5} {mask:>6} {register:>8} {value:>8} {format:>7} {used:>6}", stream + name);
    }
    say!(listing, "//");
    Ok(())
}

fn lanes(mask: u8) -> String {
    "xyzw".chars().zip(0..).map(|(letter, lane)| if mask >> lane & 1 != 0 { letter } else { ' ' }).collect()
}
