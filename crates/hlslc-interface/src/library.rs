//! What a library shares with others, beside its entry points.

use hlslc_base::{Span, define_index};

use crate::root_signature::Declared;
use crate::{Qualifiers, TypeId};

define_index! { pub struct ImportId; }

/// A function that is called from another library, or that is defined in one.
///
/// Scalars, vectors and matrices go in by value. All else is passed as a pointer. A struct or array is returned through
/// a pointer in front of the other parameters.
#[derive(Clone, Debug)]
pub struct Linkage {
    /// As written, without namespaces.
    pub name: String,
    /// The mangled name.
    pub symbol: String,
    pub result: (TypeId, Qualifiers),
    /// The qualifiers of a pointer are those of what it points to.
    pub parameters: Vec<(TypeId, Qualifiers)>,
}

/// The new names, with commas between, and the old one, for each item of lists such as `a;b;new1,new2=old`.
pub fn export_items(lists: &[String]) -> impl Iterator<Item = (&str, &str)> {
    let items = lists.iter().flat_map(|list| list.split(';')).map(str::trim).filter(|item| !item.is_empty());
    items.map(|item| item.split_once('=').unwrap_or((item, item)))
}

/// A part of a ray tracing pipeline that is declared in the source.
#[derive(Clone, Debug)]
pub struct Subobject {
    pub name: String,
    pub span: Span,
    pub kind: SubobjectKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SubobjectKind {
    StateObjectConfig {
        flags: u32,
    },
    RootSignature {
        is_local: bool,
        declared: Declared,
    },
    ExportsAssociation {
        subobject: String,
        exports: Vec<String>,
    },
    ShaderConfig {
        max_payload_size: u32,
        max_attribute_size: u32,
    },
    /// `flags` is `None` in the first version of the type.
    PipelineConfig {
        max_recursion_depth: u32,
        flags: Option<u32>,
    },
    /// A shader that is left out has an empty name. Only a procedural group has an `intersection`.
    HitGroup {
        any_hit: String,
        closest_hit: String,
        intersection: Option<String>,
    },
}
