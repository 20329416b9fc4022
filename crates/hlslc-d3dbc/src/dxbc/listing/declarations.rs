//! The declarations in a listing.

use hlslc_container::ReadError;

use super::operands::{Tokens, literal};
use super::{flag_names, pick};
use crate::dxbc::tokens::opcode::*;
use crate::dxbc::tokens::{GLOBALLY_COHERENT, HAS_COUNTER, RASTERIZER_ORDERED, file};

#[rustfmt::skip]
pub(super) const DIMENSIONS: [&str; 13] = [
    "unknown", "buffer", "texture1d", "texture2d", "texture2dms", "texture3d", "texturecube", "texture1darray",
    "texture2darray", "texture2dmsarray", "texturecubearray", "raw_buffer", "structured_buffer",
];

#[rustfmt::skip]
const SYSTEM_VALUES: [&str; 23] = [
    "undefined", "position", "clip_distance", "cull_distance", "rendertarget_array_index", "viewport_array_index",
    "vertex_id", "primitive_id", "instance_id", "is_front_face", "sampleIndex", "finalQuadUeq0EdgeTessFactor",
    "finalQuadVeq0EdgeTessFactor", "finalQuadUeq1EdgeTessFactor", "finalQuadVeq1EdgeTessFactor",
    "finalQuadUInsideTessFactor", "finalQuadVInsideTessFactor", "finalTriUeq0EdgeTessFactor",
    "finalTriVeq0EdgeTessFactor", "finalTriWeq0EdgeTessFactor", "finalTriInsideTessFactor", "finalLineDetailTessFactor",
    "finalLineDensityTessFactor",
];

#[rustfmt::skip]
const INTERPOLATIONS: [&str; 8] = [
    "undefined", "constant", "linear", "linear centroid", "linear noperspective", "linear noperspective centroid",
    "linear sample", "linear noperspective sample",
];

const GLOBAL_FLAGS: [(u32, &str); 9] = [
    (1 << 11, "refactoringAllowed"),
    (1 << 12, "enableDoublePrecisionFloatOps"),
    (1 << 14, "enableRawAndStructuredBuffers"),
    (1 << 13, "forceEarlyDepthStencil"),
    (1 << 15, "skipOptimization"),
    (1 << 16, "enableMinimumPrecision"),
    (1 << 17, "enable11_1DoubleExtensions"),
    (1 << 18, "enable11_1ShaderExtensions"),
    (1 << 19, "allResourcesBound"),
];

pub(super) fn declaration(token: u32, mnemonic: &str, tokens: &mut Tokens<'_>) -> Result<String, ReadError> {
    let (opcode, setting) = (token & OPCODE_BITS, token >> 11 & 63);
    let register = |tokens: &mut Tokens<'_>| tokens.operand(Literals::Integers).map(|operand| operand.plain());
    let rest = match opcode {
        DCL_RESOURCE..=DCL_SAMPLER
        | DCL_UAV_TYPED..=DCL_UAV_STRUCTURED
        | DCL_RESOURCE_RAW
        | DCL_RESOURCE_STRUCTURED => {
            return Ok(mnemonic.to_owned() + &resource(token, tokens)?);
        }
        DCL_INPUT..=DCL_OUTPUT_SIV => {
            let is_interpolated = matches!(opcode, DCL_INPUT_PS..=DCL_INPUT_PS_SIV);
            let mode =
                if is_interpolated { format!("{} ", pick(&INTERPOLATIONS, setting & 15)) } else { String::new() };
            let register = mode + &register(tokens)?;
            match opcode {
                DCL_INPUT | DCL_INPUT_PS | DCL_OUTPUT => register,
                _ => format!("{register}, {}", pick(&SYSTEM_VALUES, tokens.next()? & 0xffff)),
            }
        }
        DCL_INDEX_RANGE => format!("{} {}", register(tokens)?, tokens.next()?),
        DCL_STREAM => register(tokens)?,
        DCL_TGSM_RAW | DCL_TGSM_STRUCTURED => format!("{}, {}", register(tokens)?, numbers("", tokens)?),
        DCL_INDEXABLE_TEMP => format!("x{}[{}], {}", tokens.next()?, tokens.next()?, tokens.next()?),
        DCL_GLOBAL_FLAGS if token >> 11 & 0x1fff == 0 => "none".into(),
        DCL_GLOBAL_FLAGS => flag_names(&GLOBAL_FLAGS, token, " | "),
        DCL_INPUT_PRIMITIVE if setting > 7 => format!("patch{} ", setting - 7),
        DCL_INPUT_PRIMITIVE => {
            format!("{} ", pick(&["", "point", "line", "triangle", "", "", "lineadj", "triangleadj"], setting))
        }
        DCL_OUTPUT_TOPOLOGY => {
            format!("{} ", pick(&["", "pointlist", "linelist", "linestrip", "trianglelist", "trianglestrip"], setting))
        }
        DCL_INPUT_POINTS | DCL_OUTPUT_POINTS => setting.to_string(),
        DCL_DOMAIN => format!("domain_{}", pick(&["", "isoline", "tri", "quad"], setting)),
        DCL_PARTITIONING => {
            format!("partitioning_{}", pick(&["", "integer", "pow2", "fractional_odd", "fractional_even"], setting))
        }
        DCL_TESSELLATOR_OUTPUT => {
            format!("output_{}", pick(&["", "point", "line", "triangle_cw", "triangle_ccw"], setting))
        }
        DCL_MAX_TESS_FACTOR => format!("l({})", literal(tokens.next()?, Literals::Floats)),
        DCL_FUNCTION_BODY => numbers("fb", tokens)?,
        DCL_FUNCTION_TABLE => {
            let (table, _) = (tokens.next()?, tokens.next()?);
            format!("ft{table} = {{{}}}", numbers("fb", tokens)?)
        }
        DCL_INTERFACE => {
            let (pointer, functions, elements) = (tokens.next()?, tokens.next()?, tokens.next()? >> 16);
            let (indexed, tables) = (if setting & 1 != 0 { "_dynamicindexed" } else { "" }, numbers("ft", tokens)?);
            return Ok(format!("{mnemonic}{indexed} fp{pointer}[{elements}][{functions}] = {{{tables}}}"));
        }
        _ => numbers("", tokens)?,
    };
    Ok(format!("{mnemonic} {rest}"))
}

/// All that follows the mnemonic's stem.
fn resource(token: u32, tokens: &mut Tokens<'_>) -> Result<String, ReadError> {
    let (opcode, setting, operand) = (token & OPCODE_BITS, token >> 11 & 31, tokens.operand(Literals::Integers)?);
    let name = file::SPELLINGS[usize::from(operand.file)];
    let register = match &operand.indices[..] {
        [(id, _), (first, _), (last, _)] => {
            let last = if last.parse() == Ok(u32::MAX) { "*" } else { last };
            format!("{}{id}[{first}:{last}]", name.to_uppercase())
        }
        [(number, _), (rows, _)] => format!("{}{number}[{rows}]", name.to_uppercase()),
        _ => operand.plain(),
    };
    let dimension = pick(&DIMENSIONS, setting);
    let flags =
        flag_names(&[(GLOBALLY_COHERENT, "_glc"), (HAS_COUNTER, "_opc"), (RASTERIZER_ORDERED, "_rov")], token, "");
    let text = match opcode {
        DCL_CONSTANT_BUFFER => {
            let rows = if tokens.has_ranges { format!("[{}]", tokens.next()?) } else { String::new() };
            format!(" {register}{rows}, {}", pick(&["immediateIndexed", "dynamicIndexed"], setting))
        }
        DCL_SAMPLER => format!(" {register}, mode_{}", pick(&["default", "comparison", "mono"], setting)),
        DCL_RESOURCE => {
            let samples = if dimension.contains("2dms") { format!("({})", token >> 16 & 127) } else { String::new() };
            format!("_{dimension}{samples} {} {register}", return_types(tokens.next()?))
        }
        DCL_UAV_TYPED => format!("_{dimension}{flags} {} {register}", return_types(tokens.next()?)),
        DCL_UAV_RAW | DCL_RESOURCE_RAW => format!("{flags} {register}"),
        _ => format!("{flags} {register}, {}", tokens.next()?),
    };
    Ok(if tokens.has_ranges { format!("{text}, space={}", tokens.next()?) } else { text })
}

/// Takes four bits for each lane.
pub(super) fn return_types(bits: u32) -> String {
    const NAMES: [&str; 10] =
        ["", "unorm", "snorm", "sint", "uint", "float", "mixed", "double", "<continued>", "<unused>"];
    format!("({})", [0, 4, 8, 12].map(|shift| pick(&NAMES, bits >> shift & 15)).join(","))
}

/// The rest of the tokens.
fn numbers(prefix: &str, tokens: &mut Tokens<'_>) -> Result<String, ReadError> {
    let mut numbers = Vec::new();
    while !tokens.is_empty() {
        numbers.push(format!("{prefix}{}", tokens.next()?));
    }
    Ok(numbers.join(", "))
}
