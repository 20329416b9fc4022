//! The vocabulary of the built-in signatures.
//!
//! A signature has at most one variable base, `T`, which its [`Class`] restricts, and one variable shape. Both are
//! found from all the arguments that mention them, as for a binary operator.

use crate::Base;

pub(crate) struct Row<Id> {
    pub id: Id,
    pub name: &'static str,
    pub receivers: Receivers,
    pub signatures: &'static [Signature],
    pub documentation: &'static str,
}

pub(crate) struct Signature {
    pub class: Class,
    pub required: &'static [Pattern],
    pub optional: &'static [Pattern],
    pub result: Pattern,
}

/// The bases that `T` may be. An argument outside the class is converted, unless the class is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// The signature has no `T`.
    Plain,
    Anything,
    Numeric,
    /// Floats of up to 32 bits.
    FloatLike,
    AnyFloat,
    Integer,
    Integer32,
    Integer64,
    Integer16Or32,
    ExactSigned16Or32,
    ExactUnsigned,
    ExactDouble,
    ExactBits32,
    ExactBits16,
    /// `T` is the type of the first argument, which is a place.
    AtomicInteger,
    AtomicFloat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    Void,
    Number(Element, Form),
    Out(Element, Form),
    /// The place of an atomic operation, passed as it is.
    Destination,
    /// The element type of the object.
    Item,
    /// The method's template argument, or failing that the argument's own type, or `uint`.
    Data,
    /// Any struct, by value.
    Record,
    /// Any struct, as `inout`.
    RecordInOut,
    Ray,
    Scene,
    Sampler,
    /// A `sampler2D` or one of its kin, or a plain sampler.
    SamplerOf(hlslc_interface::TextureShape),
    ComparisonSampler,
    AnySampler,
    /// A texture of the feedback texture's shape.
    PairedTexture,
    /// Any struct, as `out`.
    RecordOut,
    Query,
    Hit,
    /// A writable resource, or a node's records.
    Fenced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Element {
    T,
    Is(Base),
    /// The base of the object's element.
    Texel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Scalar,
    Lanes(u8),
    Grid(u8, u8),
    /// The variable shape: a scalar, vector or matrix.
    Any,
    /// The variable shape, which must be a vector; a scalar counts as a vector of one.
    Vector,
    /// The variable shape, which must be a square matrix.
    Square,
    Transposed,
    /// A lane for each of the texture's coordinates, layer included.
    Coordinates,
    /// The same, and one more for the level.
    CoordinatesAndLevel,
    /// A lane for each coordinate, without the layer.
    Dimensions,
    /// The same, but a cube does not have this parameter.
    Offset,
}

bitflags::bitflags! {
    /// The objects that have a method.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Receivers: u32 {
        const TEXTURE_1D = 1;
        const TEXTURE_2D = 1 << 1;
        const TEXTURE_3D = 1 << 2;
        const CUBE = 1 << 3;
        const MULTISAMPLED = 1 << 4;
        const RW_MULTISAMPLED = 1 << 5;
        /// Typed buffers, and writable textures.
        const UNSAMPLED = 1 << 6;
        const RAW = 1 << 7;
        const RW_RAW = 1 << 8;
        const STRUCTURED = 1 << 9;
        const RW_STRUCTURED = 1 << 10;
        const APPEND = 1 << 11;
        const CONSUME = 1 << 12;
        const FEEDBACK = 1 << 13;
        const SUBPASS = 1 << 14;
        const SUBPASS_MULTISAMPLED = 1 << 15;
        const STREAM = 1 << 16;
        const QUERY = 1 << 17;
        const HIT = 1 << 18;
        const COUNTED_INPUT = 1 << 19;
        const SHARED_INPUT = 1 << 20;
        const NODE_OUTPUT = 1 << 21;
        const EMPTY_NODE_OUTPUT = 1 << 22;
        const OUTPUT_RECORDS = 1 << 23;

        const LOADABLE = Self::TEXTURE_1D.bits() | Self::TEXTURE_2D.bits() | Self::TEXTURE_3D.bits();
        const SAMPLED = Self::LOADABLE.bits() | Self::CUBE.bits();
        const GATHERABLE = Self::TEXTURE_2D.bits() | Self::CUBE.bits();
        const COMPARABLE = Self::GATHERABLE.bits() | Self::TEXTURE_1D.bits();
        const ANY_MULTISAMPLED = Self::MULTISAMPLED.bits() | Self::RW_MULTISAMPLED.bits();
        const ANY_RAW = Self::RAW.bits() | Self::RW_RAW.bits();
        const ANY_STRUCTURED = Self::STRUCTURED.bits() | Self::RW_STRUCTURED.bits();
        const ANY_NODE_OUTPUT = Self::NODE_OUTPUT.bits() | Self::EMPTY_NODE_OUTPUT.bits();
        const SIZED = Self::SUBPASS.bits() - 1;
    }
}

pub(super) use Base::{Bool, Double, Float, Float16, Int, Int16, PackedInt8, PackedUint8, Uint, Uint16, Uint64};
pub(super) use Pattern::{
    AnySampler, ComparisonSampler, Data, Destination, Fenced, Hit, Item, PairedTexture, Query, Ray, Record,
    RecordInOut, RecordOut, Sampler, Scene, Void,
};

/// `T`, in the variable shape.
pub(super) const T: Pattern = Pattern::Number(Element::T, Form::Any);
pub(super) const T1: Pattern = Pattern::Number(Element::T, Form::Scalar);
pub(super) const T3: Pattern = Pattern::Number(Element::T, Form::Lanes(3));
pub(super) const T4: Pattern = Pattern::Number(Element::T, Form::Lanes(4));
pub(super) const TN: Pattern = Pattern::Number(Element::T, Form::Vector);
pub(super) const SAMPLER_1D: Pattern = Pattern::SamplerOf(hlslc_interface::TextureShape::D1);
pub(super) const SAMPLER_2D: Pattern = Pattern::SamplerOf(hlslc_interface::TextureShape::D2);
pub(super) const SAMPLER_3D: Pattern = Pattern::SamplerOf(hlslc_interface::TextureShape::D3);
pub(super) const SAMPLER_CUBE: Pattern = Pattern::SamplerOf(hlslc_interface::TextureShape::Cube);
pub(super) const BOOL: Pattern = Pattern::Number(Element::Is(Bool), Form::Scalar);
pub(super) const INT: Pattern = Pattern::Number(Element::Is(Int), Form::Scalar);
pub(super) const UINT: Pattern = Pattern::Number(Element::Is(Uint), Form::Scalar);
pub(super) const FLOAT: Pattern = Pattern::Number(Element::Is(Float), Form::Scalar);

pub(super) const fn of(base: Base, form: Form) -> Pattern {
    Pattern::Number(Element::Is(base), form)
}

pub(super) const fn one(base: Base) -> Pattern {
    of(base, Form::Scalar)
}

/// `base`, in the variable shape.
pub(super) const fn each(base: Base) -> Pattern {
    of(base, Form::Any)
}

pub(super) const fn lanes(base: Base, count: u8) -> Pattern {
    of(base, Form::Lanes(count))
}

pub(super) const fn out(pattern: Pattern) -> Pattern {
    match pattern {
        Pattern::Number(element, form) => Pattern::Out(element, form),
        _ => panic!("only numbers are outputs"),
    }
}
