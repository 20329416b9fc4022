//! The module's metadata: versions, resources, entry points and, for reflection, the members of buffers.

mod annotations;
mod entry_point;
mod node;
mod resources;

use hlslc_bitcode::{MetadataId, TypeId, Value};
use hlslc_container::ShaderFlags;

use crate::interface::Interface;
use crate::program::Program;

/// An operand of a node.
type Item = Option<MetadataId>;

pub(crate) const PRODUCER: &str = concat!("hlslc ", env!("CARGO_PKG_VERSION"));

/// The oldest validator that is asked for.
const VALIDATOR_MINOR: u8 = 8;

/// Who reads the module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reader {
    Driver,
    /// It gets names and members too.
    Reflection,
}

impl Program<'_> {
    /// `view_state` is empty if no output can depend on an input.
    pub(crate) fn describe(
        &mut self,
        reader: Reader,
        interfaces: &[Interface],
        flags: ShaderFlags,
        view_state: &[u32],
    ) {
        let (profile, minor) = (self.ir.target.profile, u32::from(self.model().minor));
        let producer = [self.text(PRODUCER)];
        self.name_node("llvm.ident", &producer);
        let version = [self.word(1), self.word(minor)];
        self.name_node("dx.version", &version);
        let validator = [self.word(1), self.word(minor.max(VALIDATOR_MINOR.into()))];
        self.name_node("dx.valver", &validator);
        let model = [self.text(profile.stage.profile_prefix().unwrap_or("lib")), self.word(6), self.word(minor)];
        self.name_node("dx.shaderModel", &model);

        let resources = self.resource_tables(reader);
        if let Some(resources) = resources {
            self.module.name_metadata("dx.resources", &[resources]);
        }
        self.annotate(reader);
        if view_state.iter().any(|&word| word != 0) {
            let ty = self.module.types.array(TypeId::I32, view_state.len() as u32);
            let words: Vec<_> = view_state.iter().map(|&word| self.module.constants.i32(word)).collect();
            let state = self.module.constants.aggregate(ty, &words);
            let state = [self.item(state)];
            self.name_node("dx.viewIdState", &state);
        }
        let entry_points = self.entry_points(interfaces, resources, flags);
        self.module.name_metadata("dx.entryPoints", &entry_points);
    }

    fn name_node(&mut self, name: &str, items: &[Item]) {
        let node = self.module.metadata.node(items);
        self.module.name_metadata(name, &[node]);
    }

    fn node(&mut self, items: &[Item]) -> Item {
        Some(self.module.metadata.node(items))
    }

    /// A node, or nothing in the place of an empty one.
    fn list(&mut self, items: &[Item]) -> Item {
        (!items.is_empty()).then(|| self.module.metadata.node(items))
    }

    fn words(&mut self, words: &[u32]) -> Item {
        let items: smallvec::SmallVec<[Item; 8]> = words.iter().map(|&word| self.word(word)).collect();
        self.list(&items)
    }

    #[inline]
    fn word(&mut self, word: u32) -> Item {
        let constant = self.module.constants.i32(word);
        self.item(constant)
    }

    fn number(&mut self, ty: TypeId, bits: u64) -> Item {
        let constant = self.module.constants.scalar(ty, bits);
        self.item(constant)
    }

    fn byte(&mut self, byte: u8) -> Item {
        self.number(TypeId::I8, byte.into())
    }

    fn truth(&mut self, truth: bool) -> Item {
        self.number(TypeId::I1, truth.into())
    }

    /// A type, as an undefined value of it.
    fn type_item(&mut self, ty: TypeId) -> Item {
        let value = self.module.constants.undef(ty);
        self.item(value)
    }

    #[inline]
    fn item(&mut self, value: Value) -> Item {
        Some(self.module.metadata.value(value))
    }

    fn text(&mut self, text: &str) -> Item {
        Some(self.module.metadata.string(self.module.names.intern(text)))
    }
}
