//! The container's parts, which must say what the module says.

mod pipeline_state;
mod root_signature;
mod runtime_data;
mod signatures;

use hlslc_base::HashSet;
use hlslc_container::{Part, Parts, ReadError};

use super::Validator;

/// The error says how a part differs from the module, or is damaged.
type Matched = Result<(), ReadError>;

/// Parts that the module says nothing about.
const FREE: [&[u8; 4]; 8] = [b"DXIL", b"STAT", b"HASH", b"ILDB", b"ILDN", b"PRIV", b"SRCI", b"VERS"];
const SIGNATURES: [&[u8; 4]; 3] = [b"ISG1", b"OSG1", b"PSG1"];

fn same<T: PartialEq + std::fmt::Debug>(part: Part, what: &str, found: T, expected: T) -> Matched {
    if found == expected {
        return Ok(());
    }
    let name = part.name.escape_ascii();
    Err(ReadError(format!("the part '{name}' gives {what} as {found:?}, but the module has {expected:?}")))
}

impl Validator<'_> {
    /// `version` is from the header of the part DXIL.
    pub(super) fn check_parts(&self, parts: &Parts, version: u32) {
        let (shader, features) = (&self.shader, self.flags.features().bits());
        let expected = (shader.stage as u32) << 16 | 6 << 4 | u32::from(shader.model.minor);
        require!(
            self,
            version == expected,
            "SM.PROGRAMVERSION",
            "the header of the part 'DXIL' names another profile than the module"
        );
        let (mut seen, entry) = (HashSet::default(), shader.entries.first().filter(|_| !shader.is_library()));
        for &part in parts.all() {
            let name = part.name.escape_ascii();
            if !require!(self, seen.insert(part.name), "CONTAINER.PARTREPEATED", "there are two parts '{name}'") {
                continue;
            }
            let matched = match (&part.name, entry, SIGNATURES.iter().position(|&name| *name == part.name)) {
                (name, ..) if FREE.contains(&name) => Ok(()),
                (b"SFI0", ..) => same(part, "the features", part.bytes, &features.to_le_bytes()),
                (b"RDAT", None, _) => self.match_runtime_data(part),
                (b"PSV0", Some(entry), _) => self.match_pipeline_state(part, entry),
                (_, Some(entry), Some(kind)) => self.match_signature(part, entry, kind),
                (b"RTS0", Some(_), _) => {
                    self.check_root_signature(part);
                    Ok(())
                }
                _ => {
                    self.report(
                        "CONTAINER.PARTINVALID",
                        format_args!("a part '{name}' has no place in this container"),
                    );
                    Ok(())
                }
            };
            if let Err(error) = matched {
                self.report("CONTAINER.PARTMATCHES", format_args!("{error}"));
            }
        }
        let mut needed = vec![if entry.is_some() { b"PSV0" } else { b"RDAT" }];
        needed.extend((features != 0).then_some(b"SFI0"));
        let signatures = entry.into_iter().flat_map(|entry| SIGNATURES.into_iter().zip(&entry.signatures));
        needed.extend(signatures.filter(|(_, elements)| !elements.is_empty()).map(|(name, _)| name));
        for name in needed {
            require!(
                self,
                seen.contains(name),
                "CONTAINER.PARTMISSING",
                "the container has no part '{}'",
                name.escape_ascii()
            );
        }
    }
}
