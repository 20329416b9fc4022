//! Moving DXIL's debug information from its container to a PDB.

use std::path::PathBuf;

use hlslc_container::{Part, Parts, ReadError, write_pdb};

use crate::Options;

/// What a debugger takes from a PDB.
const PDB_PARTS: [&[u8; 4]; 4] = [b"ILDB", b"ILDN", b"HASH", b"STAT"];

pub(crate) struct Pdb {
    pub(crate) path: Option<PathBuf>,
    pub(crate) bytes: Vec<u8>,
}

/// Makes the PDB of `object`, which holds debug information, and leaves in it what the options ask for.
pub(crate) fn separate(object: &mut Vec<u8>, options: &Options) -> Result<Pdb, ReadError> {
    let (parts, debug) = (Parts::read(object)?, &options.debug);
    let part = |name| parts.find(&[name]).unwrap_or(Part { name: *name, bytes: &[] });
    let hash = part(b"HASH").slice(4, 16)?.first_chunk().unwrap_or(&[0; 16]);
    let bytes = write_pdb(hash, &parts.edited(|name| PDB_PARTS.contains(&name), &[]));
    let name = part(b"ILDN").text(4)?;
    let path = options.files.pdb.clone().map(|path| if debug.pdb_name.is_some() { path } else { path.join(name) });

    // With nowhere else to go, it stays.
    let stays = !debug.is_stripped && (debug.is_embedded || path.is_none() && !debug.is_private);
    if !stays || debug.is_private {
        let private = debug.is_private.then_some(Part { name: *b"PRIV", bytes: &bytes });
        *object = parts.edited(|name| stays || name != b"ILDB", private.as_slice());
    }
    Ok(Pdb { path, bytes })
}
