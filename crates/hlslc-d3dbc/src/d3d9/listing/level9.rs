//! The listing of the part that a `level_9` container keeps its Direct3D 9 program in.

use hlslc_container::{Part, ReadError};

use super::code;
use super::reader::{self, Outcome, halves, offsets};

const CONVERSIONS: [&str; 4] = ["FLT", "BOOL", "INT", "UINT"];

pub(crate) fn disassemble_level9(part: Part) -> Result<String, ReadError> {
    let [_, _, size, start] = offsets(part, 0)?;
    let records = |index: usize, size: usize| -> Outcome<Vec<usize>> {
        let [count, offset] = halves(part, 16 + 4 * index)?;
        Ok((offset..).step_by(size).take(count).collect())
    };
    let (rows, counts, booleans) = (records(0, 12)?, records(1, 8)?, records(2, 8)?);
    let (samplers, generated) = (records(3, 4)?, records(4, 4)?);
    let mut text = String::new();
    if rows.len() + counts.len() + booleans.len() > 0 {
        text += "//\n// Constant buffer to DX9 shader constant mappings:\n//\n";
        for (letter, scalars) in [('b', booleans), ('i', counts)].into_iter().filter(|each| !each.1.is_empty()) {
            text += "// Target Reg Buffer  Source Reg Component\n// ---------- ------- ---------- ---------\n";
            for record in scalars {
                let [buffer, row, lane, target] = halves(part, record)?;
                text += &format!("// {letter}{target:<9} cb{buffer:<5} {row:10} {lane:9}\n");
            }
            text += "//\n";
        }
        if !rows.is_empty() {
            text += "// Target Reg Buffer  Start Reg # of Regs        Data Conversion\n";
            text += "// ---------- ------- --------- --------- ----------------------\n";
            for record in rows {
                let [buffer, first, count, target] = halves(part, record)?;
                let name = |&code: &u8| format!("{:>4}", CONVERSIONS.get(usize::from(code)).unwrap_or(&"?"));
                let conversions = part.slice(record + 8, 4)?.iter().map(name).collect::<Vec<_>>().join(",");
                text += &format!("// c{target:<9} cb{buffer:<5} {first:9} {count:9}  ({conversions})\n");
            }
            text += "//\n";
        }
    }
    if !samplers.is_empty() {
        text += "//\n// Sampler/Resource to DX9 shader sampler mappings:\n//\n";
        text +=
            "// Target Sampler Source Sampler  Source Resource\n// -------------- --------------- ----------------\n";
        for record in samplers {
            let fields = part.slice(record, 3)?;
            text += &format!("// s{:<13} s{:<14} t{:<16}\n", fields[2], fields[1], fields[0]);
        }
        text += "//\n";
    }
    if !generated.is_empty() {
        text += "//\n// Runtime generated constant mappings:\n//\n";
        text += &format!("// Target Reg {:>50}\n// ---------- {:-<50}\n", "Constant Description", "");
        for record in generated {
            let [kind, target] = halves(part, record)?;
            let what = if kind == 0 { "Vertex Shader position offset" } else { "Unknown" };
            text += &format!("// c{target:<9} {what:>50}\n");
        }
        text += "//\n";
    }
    text += "//\n// Level9 shader bytecode:\n//\n";
    code::write(&reader::read(part.slice(start, size)?)?, &mut text)?;
    Ok(text)
}
