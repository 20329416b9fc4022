//! What the flags for debug information come to, for the target at hand.

use hlslc_base::{Format, Stage};
use hlslc_interface::DebugLevel;

use super::Options;

#[derive(Clone, Debug, Default)]
pub(crate) struct DebugOptions {
    pub(super) is_asked: bool,
    pub(crate) is_embedded: bool,
    pub(crate) is_stripped: bool,
    pub(crate) is_private: bool,
    pub(crate) hashes_source: bool,

    // The rest follows from the flags.
    pub(crate) is_written: bool,
    /// Whether it has scopes and variables.
    pub(crate) has_symbols: bool,
    /// As `-Fd` spells it, unless that names a folder.
    pub(crate) pdb_name: Option<String>,
    /// Those that bear on the code, for a debugger to compile with.
    pub(crate) arguments: Vec<String>,
}

/// Each of the first three implies those before it.
pub(super) fn level(name: &str) -> Result<DebugLevel, String> {
    Ok(match name {
        "file" => DebugLevel::FILES,
        "source" => DebugLevel::FILES | DebugLevel::TEXT,
        "line" => DebugLevel::FILES | DebugLevel::TEXT | DebugLevel::LINES,
        "tool" => DebugLevel::TOOL,
        "vulkan" | "rich" => DebugLevel::SYMBOLS,
        "vulkan-with-source" | "rich-with-source" => DebugLevel::SYMBOLS | DebugLevel::TEXT,
        _ => return Err("file, source, line, tool, vulkan or vulkan-with-source".into()),
    })
}

impl Options {
    /// In a list for several targets, `-Fd` is for those that have PDBs.
    pub(super) fn settle_debug_information(
        &mut self,
        arguments: &[&str],
        is_for_any_target: bool,
    ) -> Result<(), String> {
        let target =
            self.target().filter(|target| !self.preprocesses_only && target.profile.stage != Stage::RootSignature);
        let (debug, level, format) = (&mut self.debug, &mut self.vulkan.debug, target.map(|target| target.format));
        if debug.is_asked && level.is_empty() {
            *level = DebugLevel::all() - DebugLevel::SYMBOLS;
        }
        (debug.is_written, debug.has_symbols) = match format {
            Some(Format::Dxil) => (debug.is_asked, debug.is_asked),
            Some(Format::Spirv) => (!level.is_empty(), level.contains(DebugLevel::SYMBOLS)),
            _ => (false, false),
        };
        match (&self.files.pdb, format) {
            (None, _) | (_, None) => {}
            (Some(_), Some(Format::Dxil)) if !debug.is_asked => return Err("'-Fd' needs -Zi or -Zs".into()),
            (Some(path), Some(Format::Dxil)) => {
                debug.pdb_name = Some(path.to_string_lossy().into_owned()).filter(|name| !name.ends_with(['/', '\\']));
            }
            _ if is_for_any_target => self.files.pdb = None,
            _ => return Err("'-Fd' is only for DXIL; the other formats get no PDB".into()),
        }
        // LLVM IR may yet bring a target, and this is then done again.
        if debug.is_written || self.profile.is_none() {
            debug.arguments = arguments.iter().map(|&argument| argument.into()).collect();
        }
        Ok(())
    }
}
