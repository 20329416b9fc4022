//! The part RTS0, which must be sound and bind every resource.

use hlslc_container::{Part, read_root_signature};
use hlslc_interface::root_signature::{Register, ShaderRange};

use crate::validate::Validator;
use crate::validate::resources::describe;

const RULE: &str = "CONTAINER.ROOTSIGNATUREINCOMPATIBLE";

impl Validator<'_> {
    pub(super) fn check_root_signature(&self, part: Part) {
        let root_signature = match read_root_signature(part) {
            Ok(root_signature) => root_signature,
            Err(message) => return self.report(RULE, format_args!("{message}")),
        };
        for resource in &self.shader.resources {
            let first = Register { class: resource.class, space: resource.space, number: resource.register };
            let range = ShaderRange {
                first,
                count: resource.count,
                needs_table: resource.kind.is_typed() || resource.has_counter,
            };
            if let Err(fault) = root_signature.covers(self.shader.stage, range) {
                self.report(RULE, format_args!("{} {fault}", describe(resource)));
            }
        }
    }
}
