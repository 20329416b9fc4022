//! The names and offsets that metadata gives the members of structs.

use hlslc_base::HashMap;
use hlslc_bitcode::TypeId;
use hlslc_bitcode::dx::tags::{annotation, member};
use hlslc_bitcode::read::Module;

use crate::node::{Decoded, Node};

/// How the names of the types of resources begin, after any `RW` or `RasterizerOrdered`.
const OBJECTS: [&str; 12] = [
    "Texture1D",
    "Texture2D",
    "Texture3D",
    "TextureCube",
    "Buffer<",
    "StructuredBuffer<",
    "AppendStructuredBuffer<",
    "ConsumeStructuredBuffer<",
    "ConstantBuffer<",
    "ByteAddressBuffer",
    "SamplerState",
    "SamplerComparisonState",
];

#[derive(Default)]
pub struct Annotations<'a>(HashMap<TypeId, Node<'a>>);

pub struct Member<'a> {
    pub ty: TypeId,
    pub name: &'a str,
    pub offset: u32,
    pub component_type: u32,
    /// The rows, the columns and the order.
    pub matrix: Option<[u32; 3]>,
    pub lanes: Option<u32>,
    pub is_used: bool,
    bit_fields: Option<Node<'a>>,
}

impl<'a> Member<'a> {
    /// The name and the width of each that the member holds.
    pub fn bit_fields(&self) -> Decoded<Vec<(&'a str, u32)>> {
        let field = |tags: Decoded<Node<'a>>| {
            let (tags, mut field) = (tags?, ("", 0));
            for tag in tags.tags() {
                match tag? {
                    (member::NAME, at) => field.0 = tags.text(at)?,
                    (member::BIT_WIDTH, at) => field.1 = tags.word(at)?,
                    _ => {}
                }
            }
            Ok(field)
        };
        self.bit_fields.iter().flat_map(|list| list.nodes("a bit field's annotation")).map(field).collect()
    }
}

impl<'a> Annotations<'a> {
    pub fn decode(module: &'a Module) -> Decoded<Self> {
        let mut structs = HashMap::default();
        for &id in module.named("dx.typeAnnotations").iter().take(2) {
            let list = Node::new(module, Some(id), "a list of annotations")?;
            if list.word(0)? == annotation::STRUCTS {
                for index in (1..list.len()).step_by(2) {
                    let value = list.value(index).ok_or("an annotation belongs to no type")?;
                    structs.insert(module.type_of(value), list.node(index + 1, "a struct's annotation")?);
                }
            }
        }
        Ok(Self(structs))
    }

    /// Empty if the type has no annotation.
    pub fn members(&self, module: &Module, ty: TypeId) -> Decoded<Vec<Member<'a>>> {
        let Some(&record) = self.0.get(&ty) else { return Ok(Vec::new()) };
        let mut members = Vec::new();
        for (&ty, index) in module.types.members(ty).iter().zip(1..record.len()) {
            let tags = record.node(index, "a member's annotation")?;
            let mut this = Member {
                ty,
                name: "",
                offset: 0,
                component_type: 0,
                matrix: None,
                lanes: None,
                is_used: false,
                bit_fields: None,
            };
            for tag in tags.tags() {
                match tag? {
                    (member::NAME, at) => this.name = tags.text(at)?,
                    (member::OFFSET, at) => this.offset = tags.word(at)?,
                    (member::COMPONENT_TYPE, at) => this.component_type = tags.word(at)?,
                    (member::VECTOR_SIZE, at) => this.lanes = Some(tags.word(at)?),
                    (member::USED, at) => this.is_used = tags.word(at)? != 0,
                    (member::BIT_FIELDS, at) => this.bit_fields = Some(tags.node(at, "a list of bit fields")?),
                    (member::MATRIX, at) => this.matrix = Some(tags.node(at, "a matrix's annotation")?.words(0)?),
                    _ => {}
                }
            }
            members.push(this);
        }
        Ok(members)
    }
}

/// Whether a struct is a resource, by its name.
pub fn is_resource(module: &Module, id: TypeId) -> bool {
    let name = module.type_name(id);
    let name = ["class.", "struct.", "RW", "RasterizerOrdered"]
        .iter()
        .fold(name, |name, prefix| name.trim_start_matches(prefix));
    // A program's own struct may begin with one of these names.
    let is_whole = |rest: &str| {
        matches!(rest.trim_start_matches("MS").trim_start_matches("Array").bytes().next(), None | Some(b'<' | b'.'))
    };
    OBJECTS.iter().any(|start| name.strip_prefix(start).is_some_and(|rest| start.ends_with('<') || is_whole(rest)))
}
