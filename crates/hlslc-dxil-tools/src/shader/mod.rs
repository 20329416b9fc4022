//! What a module's metadata says of its shaders. Numbers are as they were written, whether or not they are valid.

mod entry;
mod resource;

use hlslc_base::{ShaderModel, Stage};
use hlslc_bitcode::read::Module;

pub use self::entry::{Element, Entry, State};
pub use self::resource::{Kind, Resource};
use crate::node::{Decoded, Node};

pub struct Shader<'a> {
    pub stage: Stage,
    pub model: ShaderModel,
    pub flags: u64,
    /// By class, and then in the order of their tables.
    pub resources: Vec<Resource<'a>>,
    pub entries: Vec<Entry<'a>>,
}

impl<'a> Shader<'a> {
    pub fn decode(module: &'a Module) -> Decoded<Self> {
        let profile = Node::named(module, "dx.shaderModel")?.with_length(3)?;
        let (prefix, [major, minor]) = (profile.text(0)?, profile.words(1)?);
        let stage = (0..).map_while(Stage::from_number).find(|stage| stage.profile_prefix() == Some(prefix));
        let stage = stage.filter(|_| major == 6 && minor < 16);
        let stage = stage.ok_or_else(|| format!("there is no profile {}_{major}_{minor}", prefix.escape_debug()))?;

        let mut entries = Vec::new();
        for &id in module.named("dx.entryPoints") {
            entries.push(Entry::decode(module, Node::new(module, Some(id), "an entry point")?, stage)?);
        }
        if entries.is_empty() || stage != Stage::Library && entries.len() > 1 {
            return Err(format!("the module has {} entry points", entries.len()));
        }
        // A library's first record only holds what its functions share.
        let flags = if stage == Stage::Library { entries.remove(0).flags } else { entries[0].flags };
        let resources = Resource::decode_all(module, Node::named(module, "dx.resources")?)?;
        Ok(Self { stage, model: ShaderModel::new(6, minor as u8), flags, resources, entries })
    }

    pub fn is_library(&self) -> bool {
        self.stage == Stage::Library
    }
}
