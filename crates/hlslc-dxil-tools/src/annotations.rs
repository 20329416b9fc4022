//! The names and offsets that metadata gives the members of structs.

use hlslc_base::HashMap;
use hlslc_bitcode::TypeId;
use hlslc_bitcode::dx::tags::{annotation, member};
use hlslc_bitcode::read::Module;

use crate::node::{Decoded, Node};

#[derive(Default)]
pub(crate) struct Annotations<'a>(HashMap<TypeId, Node<'a>>);

pub(crate) struct Member<'a> {
    pub(crate) ty: TypeId,
    pub(crate) name: &'a str,
    pub(crate) offset: u32,
    pub(crate) component_type: u32,
    /// The rows, the columns and the order.
    pub(crate) matrix: Option<[u32; 3]>,
}

impl<'a> Annotations<'a> {
    pub(crate) fn decode(module: &'a Module) -> Decoded<Self> {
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
    pub(crate) fn members(&self, module: &Module, ty: TypeId) -> Decoded<Vec<Member<'a>>> {
        let Some(&record) = self.0.get(&ty) else { return Ok(Vec::new()) };
        let mut members = Vec::new();
        for (&ty, index) in module.types.members(ty).iter().zip(1..record.len()) {
            let tags = record.node(index, "a member's annotation")?;
            let mut this = Member { ty, name: "", offset: 0, component_type: 0, matrix: None };
            for tag in tags.tags() {
                match tag? {
                    (member::NAME, at) => this.name = tags.text(at)?,
                    (member::OFFSET, at) => this.offset = tags.word(at)?,
                    (member::COMPONENT_TYPE, at) => this.component_type = tags.word(at)?,
                    (member::MATRIX, at) => this.matrix = Some(tags.node(at, "a matrix's annotation")?.words(0)?),
                    _ => {}
                }
            }
            members.push(this);
        }
        Ok(members)
    }
}
