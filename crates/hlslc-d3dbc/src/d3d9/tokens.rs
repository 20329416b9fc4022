//! The numbers of the token format, and an instruction as it is encoded.

use hlslc_base::Span;
use smallvec::SmallVec;

use super::model::Model;
use super::opcodes::*;
use crate::vec4::Modifiers;

pub(super) mod file {
    pub(crate) const TEMPORARY: u8 = 0;
    pub(crate) const INPUT: u8 = 1;
    pub(crate) const CONSTANT: u8 = 2;
    /// In a vertex shader. A pixel shader has its texture coordinates under this number.
    pub(crate) const ADDRESS: u8 = 3;
    pub(crate) const COORDINATE: u8 = 3;
    /// The position, the fog and the point size.
    pub(crate) const RASTERIZER: u8 = 4;
    pub(crate) const VERTEX_COLOR: u8 = 5;
    pub(crate) const OUTPUT: u8 = 6;
    pub(crate) const INTEGER: u8 = 7;
    pub(crate) const COLOR_OUTPUT: u8 = 8;
    pub(crate) const DEPTH: u8 = 9;
    pub(crate) const SAMPLER: u8 = 10;
    pub(crate) const BOOLEAN: u8 = 14;
    pub(crate) const LOOP: u8 = 15;
    /// A pixel's position, and then its face.
    pub(crate) const PIXEL: u8 = 17;
    pub(crate) const LABEL: u8 = 18;
    pub(crate) const PREDICATE: u8 = 19;
}

/// The semantics, in the order of their numbers.
#[rustfmt::skip]
pub(super) const USAGES: [&str; 14] = [
    "POSITION", "BLENDWEIGHT", "BLENDINDICES", "NORMAL", "PSIZE", "TEXCOORD", "TANGENT", "BINORMAL", "TESSFACTOR",
    "POSITIONT", "COLOR", "FOG", "DEPTH", "SAMPLE",
];

const PARAMETER: u32 = 1 << 31;
pub(super) const RELATIVE: u32 = 1 << 13;
pub(super) const PREDICATED: u32 = 1 << 28;
/// In an opcode's extra bits, for `_pp`.
pub(super) const PARTIAL: u32 = 2;
pub(super) const COISSUED: u32 = 1 << 30;
pub(super) const IDENTITY: [u8; 4] = [0, 1, 2, 3];

/// A file and an index in it.
pub(super) type Name = (u8, u32);

#[derive(Clone, Copy)]
pub(super) struct Target {
    pub register: Name,
    pub mask: u8,
}

#[derive(Clone, Copy)]
pub(super) struct Source {
    pub register: Name,
    pub swizzle: [u8; 4],
    /// The positions of `swizzle` that matter.
    pub positions: u8,
    pub modifiers: Modifiers,
    /// The lane of the address register that is added to the index.
    pub relative: Option<u8>,
}

#[derive(Clone)]
pub(super) struct Step {
    pub token: u32,
    pub saturate: bool,
    pub is_partial: bool,
    pub target: Option<Target>,
    pub sources: SmallVec<[Source; 4]>,
    pub span: Span,
}

pub(super) fn lanes(mask: u8) -> impl Iterator<Item = usize> + Clone {
    (0..4).filter(move |lane| mask >> lane & 1 != 0)
}

/// Colours and texture coordinates share one way into an instruction.
pub(super) fn port(file: u8) -> u8 {
    if file == file::COORDINATE { file::INPUT } else { file }
}

impl Source {
    pub(super) fn new(register: Name, positions: u8) -> Self {
        Self { register, swizzle: IDENTITY, positions, modifiers: Modifiers::default(), relative: None }
    }

    pub(super) fn lanes_read(&self) -> u8 {
        lanes(self.positions).fold(0, |read, position| read | 1 << self.swizzle[position])
    }

    /// An instruction reads only one register of each file other than the temporaries, and that only twice,
    /// either both times with `_abs` or never.
    pub(super) fn clashes_with(&self, earlier: &[Source]) -> bool {
        let mut rivals = earlier.iter().filter(|other| port(other.register.0) == port(self.register.0));
        let identity = |source: &Source| (source.register, source.relative, source.modifiers.absolute);
        let is_other = |other: &Source| identity(other) != identity(self);
        self.register.0 != file::TEMPORARY && (rivals.clone().count() > 1 || rivals.any(is_other))
    }

    /// Whether `swizzle` would read the same in `positions`.
    pub(super) fn agrees(&self, swizzle: [u8; 4], positions: u8) -> bool {
        lanes(positions).all(|position| self.swizzle[position] == swizzle[position])
    }
}

impl Step {
    pub(super) fn new(token: u32, target: Target, sources: &[Source]) -> Self {
        Self {
            token,
            saturate: false,
            is_partial: false,
            target: Some(target),
            sources: sources.into(),
            span: Span::NONE,
        }
    }

    /// Without a comparison or a kind of sampling.
    pub(super) fn opcode(&self) -> u32 {
        self.token & 0xffff
    }

    /// `lrp` may be run as two instructions, with its target holding what passes between them.
    pub(super) fn overwrites_source(&self) -> bool {
        self.token == LRP
            && self.target.is_some_and(|target| {
                target.register.0 != file::TEMPORARY
                    || [0, 2].iter().any(|&index| self.sources[index].register == target.register)
            })
    }

    pub(super) fn is_flow(&self) -> bool {
        is_flow(self.opcode())
    }

    pub(super) fn encode(&self, model: Model, words: &mut Vec<u32>) {
        let mut parameters = SmallVec::<[u32; 8]>::new();
        if let Some(target) = self.target {
            // These have one lane, which the format wants written as four.
            let is_scalar = matches!(target.register, (file::RASTERIZER, 1..) | (file::DEPTH, _));
            let mask = if is_scalar { 15 } else { target.mask.into() };
            parameters.push(
                register(target.register)
                    | mask << 16
                    | u32::from(self.saturate) << 20
                    | u32::from(self.is_partial) << 21,
            );
        }
        for source in &self.sources {
            let swizzle = match source.positions.count_ones() {
                // The face has one lane, and takes no swizzle.
                _ if source.register == (file::PIXEL, 1) => IDENTITY,
                1 => [source.swizzle[source.positions.trailing_zeros() as usize]; 4],
                _ if source.agrees(IDENTITY, source.positions) => IDENTITY,
                _ => source.swizzle,
            };
            let swizzle = swizzle.iter().rev().fold(0, |bits, &lane| bits << 2 | u32::from(lane));
            let modifier = u32::from(source.modifiers.negate) + if source.modifiers.absolute { 11 } else { 0 };
            let relative = if source.relative.is_some() { RELATIVE } else { 0 };
            // What `texkill` reads is encoded as if it were written.
            let selection = if self.token == TEXKILL { 15 } else { swizzle };
            parameters.push(register(source.register) | relative | selection << 16 | modifier << 24);
            let address = source.relative.filter(|_| model.major > 1);
            parameters.extend(address.map(|lane| register((file::ADDRESS, 0)) | (u32::from(lane) * 0x55) << 16));
        }
        push(model, words, self.token, &parameters);
    }
}

pub(super) fn register((file, index): Name) -> u32 {
    PARAMETER | u32::from(file & 7) << 28 | u32::from(file & 0x18) << 8 | index
}

fn push(model: Model, words: &mut Vec<u32>, token: u32, parameters: &[u32]) {
    let length = if model.major > 1 { parameters.len() as u32 } else { 0 };
    words.push(token | length << 24);
    words.extend(parameters);
}

/// The result modifiers stand above the four bits of `mask`.
pub(super) fn declare(model: Model, words: &mut Vec<u32>, usage: u32, name: Name, mask: u32) {
    push(model, words, DCL, &[PARAMETER | usage, register(name) | mask << 16]);
}

pub(super) fn define(model: Model, words: &mut Vec<u32>, name: Name, [x, y, z, w]: [u32; 4]) {
    let token = if name.0 == file::INTEGER { DEFI } else { DEF };
    push(model, words, token, &[register(name) | 15 << 16, x, y, z, w]);
}
