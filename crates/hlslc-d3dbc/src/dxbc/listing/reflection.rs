//! The buffers and bindings in a listing, from the part RDEF.

use hlslc_container::{BindingRecord, BufferRecord, Definitions, TypeRecord, VariableRecord};

use super::{Listing, Outcome, pick, say};
use crate::dxbc::reflection::{IS_USED, SCALAR_TYPES, STRUCT_CLASS};

const DEEPEST_STRUCT: usize = 256;
const COMMENT_COLUMN: usize = 38;

pub(super) fn list(definitions: Definitions<'_>, listing: &mut Listing) -> Outcome {
    let (buffers, bindings, mut reader) =
        (definitions.buffers()?, definitions.bindings()?, Reader { definitions, listing });
    if !buffers.is_empty() {
        say!(reader.listing, "// Buffer Definitions: \n//");
        buffers.iter().try_for_each(|buffer| reader.buffer(buffer))?;
        say!(reader.listing, "//");
    }
    if !bindings.is_empty() {
        let (title, rule) = if definitions.has_ranges() { ("      ID", " -------") } else { ("", "") };
        say!(reader.listing, "// Resource Bindings:\n//");
        say!(reader.listing, "// {:<30}       Type  Format         Dim{title}      HLSL Bind  Count", "Name");
        say!(reader.listing, "// {:-<30} ---------- ------- -----------{rule} -------------- ------", "");
        bindings.into_iter().try_for_each(|(name, record)| reader.binding(name, record))?;
        say!(reader.listing, "//\n//");
    }
    Ok(())
}

struct Reader<'a> {
    definitions: Definitions<'a>,
    listing: &'a mut Listing,
}

impl Reader<'_> {
    fn buffer(&mut self, buffer: &BufferRecord) -> Outcome {
        let kind = pick(&["cbuffer", "tbuffer", "interfaces", "Resource bind info for"], buffer.kind);
        say!(self.listing, "// {kind} {}\n// {{\n//", buffer.name);
        self.definitions.variables(buffer)?.into_iter().try_for_each(|variable| self.variable(variable))?;
        say!(self.listing, "//\n// }}\n//");
        Ok(())
    }

    fn variable(&mut self, variable: VariableRecord) -> Outcome {
        let VariableRecord { name, offset, size, flags, ty, default, objects: [texture, textures, sampler, samplers] } =
            variable;
        let note = format!(" Size: {size:>5}{}", if flags & IS_USED == 0 { " [unused]" } else { "" });
        self.declaration(name, ty, offset, &note, 0)?;
        let kinds = [("Texture", 't', texture, textures), ("Sampler", 's', sampler, samplers)];
        let mut ranges = String::new();
        for (title, letter, first, count) in kinds.into_iter().filter(|kind| kind.2 != u32::MAX && kind.3 > 0) {
            let (title, last) = match count {
                ..2 => (format!("{title}:"), String::new()),
                _ => (format!("{title}s:"), format!("-{letter}{}", first.wrapping_add(count - 1))),
            };
            let title = if ranges.is_empty() { format!("{title:10}") } else { format!(", {title}") };
            ranges += &format!("{title} {letter}{first}{last}");
        }
        if !ranges.is_empty() {
            say!(self.listing, "{:40}// {ranges}", "");
        }
        if let Some(default) = default {
            for (index, row) in default.chunks(16).enumerate() {
                let words: String =
                    row.as_chunks().0.iter().map(|&word| format!("{:#010x} ", u32::from_le_bytes(word))).collect();
                say!(self.listing, "//      {} {words}", if index == 0 { '=' } else { ' ' });
            }
        }
        Ok(())
    }

    /// `note` follows the offset.
    fn declaration(&mut self, name: &str, ty: u32, offset: u32, note: &str, depth: usize) -> Outcome {
        if depth > DEEPEST_STRUCT {
            return Err(self.definitions.part.damage("a struct holds itself, or is nested too deeply"));
        }
        let record = self.definitions.ty(ty)?;
        let (TypeRecord { class, scalar, rows, columns, elements, .. }, type_name) =
            (record, record.name.unwrap_or(""));
        let scalar = SCALAR_TYPES.iter().find(|row| row.1 == scalar).map_or(type_name, |row| row.2);
        let indent = " ".repeat(3 + 4 * depth);
        let spelling = match class {
            1 => format!("{scalar}{columns}"),
            2 => format!("row_major {scalar}{rows}x{columns}"),
            3 => format!("{scalar}{rows}x{columns}"),
            STRUCT_CLASS => {
                if !self.listing.text.ends_with("{\n//\n") {
                    say!(self.listing, "//{indent}");
                }
                say!(self.listing, "//{indent}{}\n//{indent}{{", format!("struct {type_name}").trim_end());
                for (index, (name, ty, step)) in self.definitions.members(&record)?.into_iter().enumerate() {
                    if index == 0 && self.definitions.ty(ty)?.class != STRUCT_CLASS {
                        say!(self.listing, "//{indent}    ");
                    }
                    self.declaration(name, ty, offset.wrapping_add(step), "", depth + 1)?;
                }
                say!(self.listing, "//");
                "}".into()
            }
            7 => format!("interface {type_name}"),
            _ => scalar.into(),
        };
        let length = if elements > 1 || elements == 1 && class != STRUCT_CLASS {
            format!("[{elements}]")
        } else {
            String::new()
        };
        say!(
            self.listing,
            "//{:<COMMENT_COLUMN$}// Offset: {offset:>4}{note}",
            format!("{indent}{spelling} {name}{length};")
        );
        Ok(())
    }

    fn binding(&mut self, name: &str, record: BindingRecord) -> Outcome {
        #[rustfmt::skip]
        const DIMENSIONS: [&str; 11] =
            ["NA", "buf", "1d", "1darray", "2d", "2darray", "2dMS", "2darrayMS", "3d", "cube", "cubearray"];
        let BindingRecord { kind, returned, dimension, samples, register, count, flags, space, id: range } = record;
        let lanes = ["", "2", "3", "4"][flags as usize >> 2 & 3];
        let texel =
            format!("{}{lanes}", pick(&["NA", "unorm", "snorm", "sint", "uint", "float", "mixed", "double"], returned));
        let samples = if matches!(dimension, 6 | 7) && samples != 0 { samples.to_string() } else { String::new() };
        let shape = format!("{}{samples}", pick(&DIMENSIONS, dimension));
        let (kind, prefix, format, dimension) = match kind {
            0 => ("cbuffer", "cb", "NA", "NA"),
            1 => ("tbuffer", "t", "NA", "NA"),
            2 => ("texture", "t", &*texel, &*shape),
            3 => (if flags & BindingRecord::IS_COMPARISON != 0 { "sampler_c" } else { "sampler" }, "s", "NA", "NA"),
            4 => ("UAV", "u", &*texel, &*shape),
            5 => ("texture", "t", "struct", "r/o"),
            6 => ("UAV", "u", "struct", "r/w"),
            7 => ("texture", "t", "byte", "r/o"),
            8 => ("UAV", "u", "byte", "r/w"),
            9 => ("UAV", "u", "struct", "append"),
            10 => ("UAV", "u", "struct", "consume"),
            11 => ("UAV", "u", "struct", "r/w+cnt"),
            _ => return Err(self.definitions.part.damage(&format!("{kind} is no kind of binding"))),
        };
        let (mut id, mut place) = (String::new(), format!("{prefix}{register}"));
        if self.definitions.has_ranges() {
            id = format!(" {:>7}", format!("{}{range}", prefix.to_uppercase()));
            place.extend((space != 0).then(|| format!(",space{space}")));
        }
        let count = if count == 0 { "unbounded".into() } else { count.to_string() };
        say!(self.listing, "// {name:<30} {kind:>10} {format:>7} {dimension:>11}{id} {place:>14} {count:>6} ");
        Ok(())
    }
}
