//! The IR as text, for tests and for tracing a compile.
//!
//! ```text
//! struct Light { f32x3, f32 }
//! resource lights: [ConstantBuffer<Light>; 4]
//! global shared total: u32
//! entry @0
//!   output color: f32
//! function @0 main() -> void {
//!   %0: bool = wave_is_first_lane
//!   %1: f32 = if ^0 %0 branch {
//!     exit ^0 f32(1.5)
//!   } {
//!     exit ^0 undefined(f32)
//!   }
//!   store parameter(0), %1
//!   return _
//! }
//! ```
//!
//! `_` is an absent operand, `#n` an immediate, `^n` a label, and `!precise` a flag. A region may begin with its
//! parameters, as `(%2: i32)`, or its selectors, as `case 1, 2`. Floating values are written where they are used.

mod parser;
mod printer;

use hlslc_interface::{Access, ResourceKind, TextureShape};

pub use parser::parse;
pub use printer::{print, print_function};

use crate::{Flags, Hint};

const FLAGS: [(Flags, &str); 3] =
    [(Flags::PRECISE, "precise"), (Flags::PARTIAL, "partial"), (Flags::NON_UNIFORM, "non_uniform")];

const HINTS: [(Hint, &str); 4] =
    [(Hint::Branch, "branch"), (Hint::Flatten, "flatten"), (Hint::Unroll(None), "unroll"), (Hint::Loop, "rolled")];

const ACCESS_PREFIXES: [(Access, &str); 3] =
    [(Access::ReadWrite, "RW"), (Access::RasterizerOrdered, "Ordered"), (Access::Read, "")];

/// The kinds that can be parsed. The others print in their debug form.
const RESOURCE_KINDS: [(ResourceKind, &str); 8] = [
    (ResourceKind::ConstantBuffer, "ConstantBuffer"),
    (ResourceKind::TypedBuffer, "Buffer"),
    (ResourceKind::RawBuffer, "RawBuffer"),
    (ResourceKind::StructuredBuffer, "StructuredBuffer"),
    (ResourceKind::Texture(TextureShape::D2), "Texture2D"),
    (ResourceKind::Texture(TextureShape::D3), "Texture3D"),
    (ResourceKind::Sampler { comparison: false }, "Sampler"),
    (ResourceKind::AccelerationStructure, "AccelerationStructure"),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printing_what_was_parsed_gives_the_same_text() {
        let text = "\
struct Light { f32x3, [f16x2x3; 2] }
resource lights: [RWStructuredBuffer<Light>; ?]
global shared total: u32
entry @0
  input id: i32
  output color: f32x2
function @0 main() -> void {
  %0: i32 = load parameter(0)
  %1: RWStructuredBuffer<Light> = resource u32(3) !non_uniform
  %2: i32 = loop ^0 i32(-1) unroll 4 (%3: i32) {
    switch ^1 %3 case 1, 2 {
      exit ^0 %0
    } {
      exit ^1
    }
    continue ^0
  } {
    %4: i32 = call %3 #1
    repeat ^0 %4
  }
  %5: f32 = convert %2 !precise
  %6: f32x2 = insert f32x2(0.5, -inf), %5 #1
  store parameter(1), %6
  store global(0), undefined(u32)
  return _
}
function @1 same(%0: i32) -> i32 {
  return %0
}
";
        let module = parse(text).unwrap();
        assert_eq!(crate::verify(&module), Ok(()));
        assert_eq!(print(&module), text);
    }
}
