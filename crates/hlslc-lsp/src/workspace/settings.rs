//! The editor's settings. Users store them, so a key keeps its name and meaning for ever, and unknown ones are ignored.

use std::path::PathBuf;

use serde_json::Value;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Settings {
    /// The compiler's flags, for every shader.
    pub(crate) flags: Vec<String>,
    /// The batch list, in place of those that are found.
    pub(crate) list: Option<PathBuf>,
}

impl Settings {
    /// Editors send either the `hlslc` section or an object that has it. `None` if `given` is neither.
    pub(crate) fn read(given: &Value) -> Option<Result<Self, String>> {
        let is_section = given.get("flags").or(given.get("list")).is_some();
        given.get("hlslc").or(is_section.then_some(given)).map(Self::of_section)
    }

    fn of_section(section: &Value) -> Result<Self, String> {
        let flags = match &section["flags"] {
            Value::Null => Some(Vec::new()),
            Value::Array(flags) => flags.iter().map(|flag| flag.as_str().map(String::from)).collect(),
            _ => None,
        };
        let list = match &section["list"] {
            Value::Null => None,
            Value::String(path) => (!path.is_empty()).then(|| path.into()),
            _ => return Err("the setting hlslc.list must be a path".into()),
        };
        Ok(Self { flags: flags.ok_or("the setting hlslc.flags must be a list of strings")?, list })
    }
}
