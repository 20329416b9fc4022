//! The buffers and bindings in a listing, from the part RDEF.

use hlslc_container::{Part, ReadError};

use super::{Listing, Outcome, pick, say};
use crate::dxbc::reflection::{IS_USED, SCALAR_TYPES, STRUCT_CLASS};

const DEEPEST_STRUCT: usize = 256;
const COMMENT_COLUMN: usize = 38;

pub(super) fn creator(part: Part<'_>) -> Result<&str, ReadError> {
    part.text(part.words::<7>(0)?[6])
}

pub(super) fn list(part: Part<'_>, listing: &mut Listing) -> Outcome {
    let [buffer_count, buffers, binding_count, bindings, version] = part.words(0)?;
    let mut reader = Reader { part, listing, model: version & 0xffff };
    if buffer_count > 0 {
        say!(reader.listing, "// Buffer Definitions: \n//");
        part.records(buffers, buffer_count, 24)?.try_for_each(|offset| reader.buffer(offset))?;
        say!(reader.listing, "//");
    }
    if binding_count > 0 {
        let (title, rule) = if reader.has_ranges() { ("      ID", " -------") } else { ("", "") };
        say!(reader.listing, "// Resource Bindings:\n//");
        say!(reader.listing, "// {:<30}       Type  Format         Dim{title}      HLSL Bind  Count", "Name");
        say!(reader.listing, "// {:-<30} ---------- ------- -----------{rule} -------------- ------", "");
        let size = if reader.has_ranges() { 40 } else { 32 };
        part.records(bindings, binding_count, size)?.try_for_each(|offset| reader.binding(offset))?;
        say!(reader.listing, "//\n//");
    }
    Ok(())
}

struct Reader<'a> {
    part: Part<'a>,
    listing: &'a mut Listing,
    /// A byte each for the major and the minor version.
    model: u32,
}

impl Reader<'_> {
    fn is_extended(&self) -> bool {
        self.model >= 0x500
    }

    fn has_ranges(&self) -> bool {
        self.model >= 0x501
    }

    fn buffer(&mut self, offset: usize) -> Outcome {
        let [name, count, variables, _, _, kind] = self.part.words(offset)?;
        let kind = pick(&["cbuffer", "tbuffer", "interfaces", "Resource bind info for"], kind);
        say!(self.listing, "// {kind} {}\n// {{\n//", self.part.text(name)?);
        let size = if self.is_extended() { 40 } else { 24 };
        self.part.records(variables, count, size)?.try_for_each(|offset| self.variable(offset))?;
        say!(self.listing, "//\n// }}\n//");
        Ok(())
    }

    fn variable(&mut self, record: usize) -> Outcome {
        let [name, offset, size, flags, ty, default] = self.part.words(record)?;
        let note = format!(" Size: {size:>5}{}", if flags & IS_USED == 0 { " [unused]" } else { "" });
        self.declaration(self.part.text(name)?, ty, offset, &note, 0)?;
        if self.is_extended() {
            let [texture, textures, sampler, samplers] = self.part.words(record + 24)?;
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
        }
        if default != 0 {
            for (index, row) in self.part.slice(default as usize, size as usize)?.chunks(16).enumerate() {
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
            return Err(self.part.damage("a struct holds itself, or is nested too deeply"));
        }
        let [kinds, shape, counts, members] = self.part.words(ty as usize)?;
        let ([class, scalar], [rows, columns], [elements, member_count]) =
            (halves(kinds), halves(shape), halves(counts));
        let [type_name] = if self.is_extended() { self.part.words(ty as usize + 32)? } else { [0] };
        let type_name = if type_name == 0 { "" } else { self.part.text(type_name)? };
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
                for (index, record) in self.part.records(members, member_count, 12)?.enumerate() {
                    let [name, ty, step] = self.part.words(record)?;
                    if index == 0 && halves(self.part.words::<1>(ty as usize)?[0])[0] != STRUCT_CLASS {
                        say!(self.listing, "//{indent}    ");
                    }
                    self.declaration(self.part.text(name)?, ty, offset.wrapping_add(step), "", depth + 1)?;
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

    fn binding(&mut self, offset: usize) -> Outcome {
        const IS_COMPARISON: u32 = 2;
        #[rustfmt::skip]
        const DIMENSIONS: [&str; 11] =
            ["NA", "buf", "1d", "1darray", "2d", "2darray", "2dMS", "2darrayMS", "3d", "cube", "cubearray"];
        let [name, kind, returned, dimension, samples, register, count, flags] = self.part.words(offset)?;
        let lanes = ["", "2", "3", "4"][flags as usize >> 2 & 3];
        let texel =
            format!("{}{lanes}", pick(&["NA", "unorm", "snorm", "sint", "uint", "float", "mixed", "double"], returned));
        let samples = if matches!(dimension, 6 | 7) && samples != 0 { samples.to_string() } else { String::new() };
        let shape = format!("{}{samples}", pick(&DIMENSIONS, dimension));
        let (kind, prefix, format, dimension) = match kind {
            0 => ("cbuffer", "cb", "NA", "NA"),
            1 => ("tbuffer", "t", "NA", "NA"),
            2 => ("texture", "t", &*texel, &*shape),
            3 => (if flags & IS_COMPARISON != 0 { "sampler_c" } else { "sampler" }, "s", "NA", "NA"),
            4 => ("UAV", "u", &*texel, &*shape),
            5 => ("texture", "t", "struct", "r/o"),
            6 => ("UAV", "u", "struct", "r/w"),
            7 => ("texture", "t", "byte", "r/o"),
            8 => ("UAV", "u", "byte", "r/w"),
            9 => ("UAV", "u", "struct", "append"),
            10 => ("UAV", "u", "struct", "consume"),
            11 => ("UAV", "u", "struct", "r/w+cnt"),
            _ => return Err(self.part.damage(&format!("{kind} is no kind of binding"))),
        };
        let (mut id, mut place) = (String::new(), format!("{prefix}{register}"));
        if self.has_ranges() {
            let [space, range] = self.part.words(offset + 32)?;
            id = format!(" {:>7}", format!("{}{range}", prefix.to_uppercase()));
            place.extend((space != 0).then(|| format!(",space{space}")));
        }
        let (name, count) = (self.part.text(name)?, if count == 0 { "unbounded".into() } else { count.to_string() });
        say!(self.listing, "// {name:<30} {kind:>10} {format:>7} {dimension:>11}{id} {place:>14} {count:>6} ");
        Ok(())
    }
}

fn halves(word: u32) -> [u32; 2] {
    [word & 0xffff, word >> 16]
}
