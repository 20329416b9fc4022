//! A container as text: tables of its interface in comments, and then the module as assembly.

use std::fmt::{self, Write};

use hlslc_base::Stage;
use hlslc_bitcode::listing::{Printer, Text};
use hlslc_bitcode::read::Module;
use hlslc_bitcode::{Type, TypeId};
use hlslc_container::{Features, Parts};
use hlslc_interface::{RegisterClass, SystemValue};

use crate::annotations::{Annotations, Member};
use crate::program::Program;
use crate::shader::{Element, Entry, Kind, Resource, Shader};

/// A listing may be this many times as long as its file, or else as long as `ALWAYS_ALLOWED`.
const MOST_GROWTH: usize = 256;
const ALWAYS_ALLOWED: usize = 32 << 20;

/// By component type: its format in a table, and its name in HLSL.
const COMPONENTS: [(&str, &str); 19] = [
    ("invalid", "?"),
    ("i1", "bool"),
    ("i16", "int16_t"),
    ("u16", "uint16_t"),
    ("i32", "int"),
    ("u32", "uint"),
    ("i64", "int64_t"),
    ("u64", "uint64_t"),
    ("f16", "half"),
    ("f32", "float"),
    ("f64", "double"),
    ("snorm_f16", "snorm half"),
    ("unorm_f16", "unorm half"),
    ("snorm_f32", "snorm float"),
    ("unorm_f32", "unorm float"),
    ("snorm_f64", "snorm double"),
    ("unorm_f64", "unorm double"),
    ("p32i8", "int8_t4_packed"),
    ("p32u8", "uint8_t4_packed"),
];
/// By kind.
const DIMENSIONS: [&str; 19] = [
    "invalid",
    "1d",
    "2d",
    "2dMS",
    "3d",
    "cube",
    "1darray",
    "2darray",
    "2darrayMS",
    "cubearray",
    "buf",
    "r/o",
    "r/o",
    "NA",
    "NA",
    "tbuffer",
    "ras",
    "fbtex2d",
    "fbtex2darray",
];
const INTERPOLATIONS: [&str; 8] = [
    "",
    "nointerpolation",
    "linear",
    "centroid",
    "noperspective",
    "noperspective centroid",
    "sample",
    "noperspective sample",
];
const ROW_MAJOR: u32 = 1;

/// The module with debug information is listed if there is one.
pub fn disassemble(bytes: &[u8]) -> Result<String, String> {
    let parts = Parts::read(bytes).map_err(|error| error.0)?;
    let code = parts.find(&[b"ILDB"]).or(parts.find(&[b"DXIL"])).ok_or("the container holds no DXIL")?;
    let module = Program::read(code)?.module;
    let reflection = parts.find(&[b"STAT"]).and_then(|part| Program::read(part).ok());
    let reflection = reflection.as_ref().map_or(&module, |program| &program.module);
    let mut out = Text::with_limit(ALWAYS_ALLOWED.max(bytes.len().saturating_mul(MOST_GROWTH)));
    (header(&mut out, &parts).and_then(|()| tables(&mut out, reflection)))
        .and_then(|()| Printer::new(&module).module(&mut out))
        .map_err(|_| "the listing would be out of all proportion to the file")?;
    Ok(out.into_string())
}

fn header(out: &mut Text, parts: &Parts) -> fmt::Result {
    if let Some([low, high]) =
        parts.find(&[b"SFI0"]).and_then(|part| part.words(0).ok()).filter(|&words| words != [0; 2])
    {
        out.write_str(";\n; Note: shader requires additional functionality:\n")?;
        for (name, _) in Features::from_bits_retain(u64::from(high) << 32 | u64::from(low)).iter_names() {
            writeln!(out, ";       {}", name.to_lowercase().replace('_', " "))?;
        }
    }
    if let Some(digest) = parts.find(&[b"HASH"]).and_then(|part| part.slice(4, 16).ok()) {
        out.write_str(";\n; shader hash: ")?;
        digest.iter().try_for_each(|byte| write!(out, "{byte:02x}"))?;
        out.write_char('\n')?;
    }
    Ok(())
}

/// A module whose metadata is wrong still gets its listing, which is how one finds the fault.
fn tables(out: &mut Text, module: &Module) -> fmt::Result {
    let mut shader = match Shader::decode(module) {
        Ok(shader) => shader,
        Err(cause) => return writeln!(out, ";\n; There are no tables, as {cause}.\n;"),
    };
    if !shader.is_library() {
        entry_point(out, &shader.entries[0])?;
    }
    shader.resources.sort_by_key(Resource::order);
    out.write_str(";\n; Buffer Definitions:\n")?;
    let buffers = Buffers { module, annotations: Annotations::decode(module).unwrap_or_default() };
    shader.resources.iter().try_for_each(|resource| buffers.definition(out, resource))?;
    out.write_str(";\n;\n; Resource Bindings:\n;\n")?;
    let widths = [30, 10, 7, 11, 7, 14, 6];
    heading(out, &widths, &["Name", "Type", "Format", "Dim", "ID", "HLSL Bind", "Count"])?;
    shader.resources.iter().try_for_each(|resource| binding(out, &widths, resource))?;
    out.write_str(";\n")
}

fn entry_point(out: &mut Text, entry: &Entry) -> fmt::Result {
    writeln!(out, ";\n; Entry point: {} ({})", entry.name.escape_debug(), entry.stage.name())?;
    if entry.stage.has_thread_groups() {
        let [x, y, z] = entry.state.group_size;
        writeln!(out, "; NumThreads=({x},{y},{z})")?;
    }
    let titles = match entry.stage {
        Stage::Mesh => ["Input", "Vertex Output", "Primitive Output"],
        _ => ["Input", "Output", "Patch Constant"],
    };
    let widths = [24, 5, 6, 8, 8, 7, 6, 22];
    for (index, (title, elements)) in titles.iter().zip(&entry.signatures).enumerate() {
        if index == 2 && elements.is_empty() {
            break;
        }
        writeln!(out, ";\n;\n; {title} signature:\n;")?;
        heading(out, &widths, &["Name", "Index", "Mask", "Register", "SysValue", "Format", "Used", "InterpMode"])?;
        if elements.is_empty() {
            out.write_str("; no parameters\n")?;
        }
        elements.iter().try_for_each(|each| element(out, &widths, each))?;
    }
    out.write_str(";\n")
}

fn element(out: &mut Text, widths: &[usize], element: &Element) -> fmt::Result {
    let letters = |columns| -> String {
        "xyzw"
            .char_indices()
            .map(|(lane, letter)| if element.lanes(columns) >> lane & 1 != 0 { letter } else { ' ' })
            .collect()
    };
    let name = if element.stream == 0 { element.name.into() } else { format!("m{}:{}", element.stream, element.name) };
    let system_value = match element.system_value {
        SystemValue::Arbitrary => "NONE".into(),
        SystemValue::Position => "POS".into(),
        other => other.name()[3..].to_uppercase(),
    };
    let (mask, used) = (letters(element.column_mask()), letters(element.used_columns));
    let format = component(element.component_type).1;
    let interpolation = INTERPOLATIONS.get(element.interpolation as usize).unwrap_or(&"invalid");
    element.indices.iter().zip(0..).try_for_each(|(index, offset)| {
        let register = element.location.map_or("N/A".into(), |location| (u64::from(location.0) + offset).to_string());
        row(out, widths, &[&name, &index.to_string(), &mask, &register, &system_value, format, &used, interpolation])
    })
}

fn binding(out: &mut Text, widths: &[usize], resource: &Resource) -> fmt::Result {
    let (class, prefix) =
        [("texture", "t"), ("UAV", "u"), ("cbuffer", "cb"), ("sampler", "s")][resource.class as usize];
    let format = match resource.kind {
        Kind::ConstantBuffer | Kind::Sampler | Kind::FeedbackTexture2D | Kind::FeedbackTexture2DArray => "NA",
        Kind::RawBuffer => "byte",
        Kind::StructuredBuffer => "struct",
        _ => component(resource.component_type).0,
    };
    let dimension = match resource.kind {
        _ if resource.has_counter => "r/w+cnt",
        Kind::RawBuffer | Kind::StructuredBuffer if resource.class == RegisterClass::UnorderedAccess => "r/w",
        kind => DIMENSIONS[kind as usize],
    };
    let register = match (resource.register, resource.space) {
        (u32::MAX, _) => "unbound".into(),
        (register, 0) => format!("{prefix}{register}"),
        (register, space) => format!("{prefix}{register},space{space}"),
    };
    let count = if resource.count == u32::MAX { "unbounded".into() } else { resource.count.to_string() };
    row(out, widths, &[resource.name, class, format, dimension, &resource.label(), &register, &count])
}

fn component(number: u32) -> (&'static str, &'static str) {
    COMPONENTS.get(number as usize).copied().unwrap_or(COMPONENTS[0])
}

fn heading(out: &mut Text, widths: &[usize], titles: &[&str]) -> fmt::Result {
    row(out, widths, titles)?;
    out.write_char(';')?;
    widths.iter().try_for_each(|&width| write!(out, " {:-<width$}", ""))?;
    out.write_char('\n')
}

fn row(out: &mut Text, widths: &[usize], cells: &[&str]) -> fmt::Result {
    let mut line = format!("; {:1$}", cells[0].escape_debug().to_string(), widths[0]);
    cells.iter().zip(widths).skip(1).try_for_each(|(cell, &width)| write!(line, " {cell:>width$}"))?;
    writeln!(out, "{}", line.trim_end())
}

struct Buffers<'a> {
    module: &'a Module,
    annotations: Annotations<'a>,
}

impl Buffers<'_> {
    fn definition(&self, out: &mut Text, resource: &Resource) -> fmt::Result {
        let title = match resource.kind {
            Kind::ConstantBuffer => "cbuffer",
            Kind::TextureBuffer => "tbuffer",
            Kind::StructuredBuffer => "Resource bind info for",
            _ => return Ok(()),
        };
        writeln!(out, ";\n; {title} {}\n; {{", resource.name.escape_debug())?;
        self.members(out, resource.ty, 1, 0)?;
        if resource.size == 0 {
            out.write_str("; }\n")
        } else {
            writeln!(out, "; {:50} ; Size: {:6}", "}", resource.size)
        }
    }

    fn members(&self, out: &mut Text, ty: TypeId, depth: usize, start: u64) -> fmt::Result {
        let members = self.annotations.members(self.module, ty).unwrap_or_default();
        members.iter().try_for_each(|member| self.member(out, member, depth, start + u64::from(member.offset)))
    }

    fn member(&self, out: &mut Text, member: &Member, depth: usize, offset: u64) -> fmt::Result {
        let (mut ty, mut lengths, indent) = (member.ty, Vec::new(), "  ".repeat(depth));
        while let Type::Array { element, length } = self.module.types.get(ty) {
            lengths.push(length);
            ty = element;
        }
        let scalar = component(member.component_type).1;
        let head = match (member.matrix, self.module.types.get(ty)) {
            (Some([rows, columns, order]), shape) => {
                // The matrix itself may be an array of vectors.
                if matches!(shape, Type::Vector { .. }) {
                    lengths.pop();
                }
                format!("{}_major {scalar}{rows}x{columns}", if order == ROW_MAJOR { "row" } else { "column" })
            }
            (_, Type::Vector { length, .. }) => format!("{scalar}{length}"),
            (_, Type::Struct { .. }) => {
                let name = self.module.type_name(ty).trim_start_matches("hostlayout.").trim_start_matches("struct.");
                writeln!(out, "; {indent}struct {}\n; {indent}{{", name.escape_debug())?;
                self.members(out, ty, depth + 1, offset)?;
                "}".into()
            }
            _ => scalar.into(),
        };
        let mut line = format!("{indent}{head} {}", member.name.escape_debug());
        lengths.iter().try_for_each(|length| write!(line, "[{length}]"))?;
        writeln!(out, "; {:50} ; Offset: {offset:4}", line + ";")
    }
}
