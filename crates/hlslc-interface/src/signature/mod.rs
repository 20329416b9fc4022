//! An entry point's inputs and outputs, as one list of elements that every target works from.

mod check;
mod packing;
mod semantics;
mod stage_rules;
#[cfg(test)]
mod tests;
mod traversal;

use hlslc_base::{Diagnostic, Format, IndexVec, Span, Target, define_index};
use smallvec::SmallVec;

use crate::{EntryPoint, InlineDecoration, InterpolationModifiers, Norm, ParameterId, Scalar, TypeId, Types};
pub use packing::{Location, PackedElement, Packing};
pub use semantics::{Interpretation, SignatureKind, SignaturePoint, SystemValue};

define_index! { pub struct ElementId; }

#[derive(Clone, Debug, Default)]
pub struct Signature {
    /// In the order of the parameters, and within each of its members. Payloads, hit attributes and mesh indices have
    /// no elements.
    pub elements: IndexVec<ElementId, Element>,
}

/// A scalar, vector or matrix somewhere in a parameter, taken over all indices of the arrays around it.
#[derive(Clone, Debug)]
pub struct Element {
    pub parameter: ParameterId,
    /// The member to take at each struct on the way from the parameter.
    pub members: SmallVec<[u32; 4]>,
    /// The length of each array on that way, outermost first, but for the one that `vertices` gives.
    pub dimensions: SmallVec<[u32; 2]>,
    /// The length of the outermost array of a patch, a primitive or a mesh output.
    pub vertices: Option<u32>,
    pub ty: TypeId,
    pub scalar: Scalar,
    pub norm: Norm,
    /// As [`Qualifiers::narrowest`](crate::Qualifiers::narrowest).
    pub is_narrowest: bool,
    /// Whether a matrix takes one row of the signature for each of its rows, rather than each of its columns.
    pub row_major: bool,
    pub columns: u8,

    pub point: SignaturePoint,
    /// The semantic as it is written, without its index.
    pub name: String,
    /// The semantic with its first index, which is left out if the source leaves it out.
    pub spelling: String,
    /// One for each row. Rows go through the arrays with the last index fastest, and then through a matrix.
    pub indices: SmallVec<[u32; 4]>,
    /// `Arbitrary` wherever the semantic is only a name, as `SV_Position` is on a vertex shader's input.
    pub system_value: SystemValue,
    pub interpretation: Interpretation,
    /// Direct3D's mode, with its defaults applied.
    pub interpolation: Interpolation,
    /// As declared on it, or else on the nearest member or parameter around it. FXC combines those of all.
    pub modifiers: InterpolationModifiers,
    pub precise: bool,
    pub stream: u8,
    /// Where a compiled library has packed it.
    pub packed_at: Option<Location>,
    /// In a patch constant function's patches, the hull shader's own element that this one reads.
    pub same_as: Option<ElementId>,
    /// From `[[vk::location]]`, `[[vk::index]]` and `[[vk::builtin]]`.
    pub location: Option<u32>,
    pub blend_index: Option<u32>,
    pub built_in: Option<String>,
    pub decorations: Vec<InlineDecoration>,
    /// How the source reaches it, such as `input.lights[].color`, for messages.
    pub path: String,
    /// Of the semantic.
    pub span: Span,
}

/// In the order of Direct3D's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Interpolation {
    Undefined,
    Constant,
    Linear,
    LinearCentroid,
    NoPerspective,
    NoPerspectiveCentroid,
    LinearSample,
    NoPerspectiveSample,
}

impl Interpolation {
    pub fn is_at_sample(self) -> bool {
        matches!(self, Self::LinearSample | Self::NoPerspectiveSample)
    }
}

impl Signature {
    /// With `legacy_names`, Direct3D 9's `POSITION`, `VPOS`, `COLOR` and `DEPTH` are system values.
    pub fn of(entry: &EntryPoint, types: &Types, target: Target, legacy_names: bool) -> Result<Self, Diagnostic> {
        let signature = traversal::traverse(entry, types, target.format, legacy_names)?;
        check::check(&signature, target, entry.span)?;
        if matches!(target.format, Format::Dxil | Format::Dxbc) {
            stage_rules::check(entry, &signature, target.format)?;
        }
        Ok(signature)
    }

    /// The first element at or below `members` in `parameter`. Those after it that are also below follow at once.
    pub fn find(&self, parameter: ParameterId, members: &[u32]) -> Option<ElementId> {
        let elements = self.elements.values().as_slice();
        let index = elements.partition_point(|each| (each.parameter, &each.members[..]) < (parameter, members));
        let element = elements.get(index)?;
        (element.parameter == parameter && element.members.starts_with(members)).then(|| ElementId::new(index))
    }

    /// The elements that Direct3D lists in one of its signatures, in order.
    pub fn listed(&self, kind: SignatureKind) -> impl Iterator<Item = (ElementId, &Element)> {
        self.elements.iter().filter(move |(_, each)| {
            each.point.kind() == kind && each.same_as.is_none() && each.interpretation != Interpretation::NotInSignature
        })
    }
}

impl Element {
    pub fn rows(&self) -> u32 {
        self.indices.len() as u32
    }

    /// The path with its subscripts filled in, for the row that has this semantic index.
    fn path_to(&self, index: u32) -> String {
        let row = self.indices.iter().rposition(|&each| each == index).unwrap_or(0) as u32;
        let (mut rows, mut lengths) = (self.rows(), self.dimensions.iter());
        let fill = |piece: &str| match piece.strip_suffix("[]").zip(lengths.next()) {
            Some((name, &len)) => {
                rows /= len;
                format!("{name}[{}]", row / rows % len)
            }
            None => piece.into(),
        };
        self.path.split_inclusive("[]").map(fill).collect()
    }
}
