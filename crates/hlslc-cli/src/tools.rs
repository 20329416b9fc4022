//! The commands that read compiled shaders.

use std::path::Path;

use crate::input;

/// `hlslc disasm FILE [-Fc LISTING]`, where DXC's `-dumpbin` may stand anywhere in place of `disasm`.
pub(crate) fn disassemble(arguments: &[&str]) -> Result<(), String> {
    let (name, destination) = match *arguments {
        [name] => (name, "-"),
        [name, "-Fc" | "/Fc", destination] | ["-Fc" | "/Fc", destination, name] => (name, destination),
        _ => return Err("usage: hlslc disasm FILE [-Fc LISTING]".into()),
    };
    let listing = hlslc::disassemble(&input::read(name)?).map_err(|error| format!("{name}: {error}"))?;
    hlslc::internal::write_all([(Path::new(destination), listing.as_bytes())], name)
}
