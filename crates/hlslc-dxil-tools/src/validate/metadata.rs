//! The module's target, versions and named metadata.

use hlslc_bitcode::dx;
use hlslc_bitcode::read::Module;

use super::Validator;
use crate::node::{Decoded, Node};

const NEWEST_MINOR: u32 = 9;
const NEWEST_VALIDATOR: u32 = 10;
/// What may follow `dx.`.
const KNOWN: &str = "version valver shaderModel resources typeAnnotations viewIdState entryPoints subobjects \
    dxrPayloadAnnotations rootSignature counters targetTypes intermediateOptions source.contents source.defines \
    source.mainFileName source.args binding.table";

pub(super) fn version(module: &Module, name: &'static str) -> Decoded<Option<[u32; 2]>> {
    let node = Node::named(module, name)?;
    (node.len() > 0).then(|| node.with_length(2)?.words(0)).transpose()
}

impl Validator<'_> {
    pub(super) fn check_metadata(&self) {
        let (triple, minor) = (&self.module.triple, u32::from(self.shader.model.minor));
        require!(self, triple == dx::TRIPLE, "META.TARGET", "the target is '{triple}', not '{}'", dx::TRIPLE);
        require!(self, minor <= NEWEST_MINOR, "SM.NAME", "shader model 6.{minor} is not known");
        for name in self.module.named_metadata.iter().map(|named| self.module.names.text(named.0)) {
            let is_known = name.strip_prefix("dx.").is_some_and(|name| KNOWN.split(' ').any(|known| known == name));
            require!(self, is_known || name.starts_with("llvm."), "META.KNOWN", "DXIL has no metadata '{name}'");
        }
        match version(self.module, "dx.version") {
            Ok(Some([major, own])) => {
                if self.check_version("DXIL", major, own, NEWEST_MINOR) {
                    require!(
                        self,
                        own == minor,
                        "SM.DXILVERSION",
                        "shader model 6.{minor} is DXIL 1.{minor}, not 1.{own}"
                    );
                }
            }
            Ok(None) => self.report("META.REQUIRED", format_args!("the module has no dx.version")),
            Err(message) => self.report("META.WELLFORMED", format_args!("{message}")),
        }
        if let Ok(Some([major, minor])) = version(self.module, "dx.valver") {
            self.check_version("validator", major, minor, NEWEST_VALIDATOR);
        }
    }

    fn check_version(&self, what: &str, major: u32, minor: u32, newest: u32) -> bool {
        let is_known = major == 1 && minor <= newest;
        require!(
            self,
            is_known,
            "META.VERSIONSUPPORTED",
            "{what} version {major}.{minor} is not one of 1.0 to 1.{newest}"
        )
    }
}
