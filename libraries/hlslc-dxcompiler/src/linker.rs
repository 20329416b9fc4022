//! `IDxcLinker`.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};

use hlslc::NoIncludes;
use hlslc::internal::Original;
use hlslc_com::{Class, Com, Error, Face, HResult, IBlob, Ref, WideStr};
use hlslc_container::Parts;

use crate::api::{CONTAINER_INVALID, Give, IDxcLinker, IDxcOperationResult, Strings};
use crate::arguments::{read_strings, with_entry};
use crate::compiler::outcome_of;
use crate::result::Outcome;

/// The libraries that are registered, by their names.
#[derive(Default)]
pub(crate) struct Linker(Mutex<HashMap<String, Vec<u8>>>);

impl Class for Linker {
    const FACES: &[Face<Self>] = &[Face::of::<dyn IDxcLinker>()];
}

impl IDxcLinker for Linker {
    fn RegisterLibrary(&self, name: WideStr<'_>, library: Ref<'_, dyn IBlob>) -> HResult {
        let (name, bytes) = (name.read().ok_or(Error::INVALID_ARGUMENT)?, library.get()?.bytes());
        let mut libraries = self.libraries();
        let Entry::Vacant(place) = libraries.entry(name) else { return Err(Error::INVALID_ARGUMENT) };
        Parts::read(bytes).ok().filter(Parts::holds_dxil).ok_or(CONTAINER_INVALID)?;
        place.insert(bytes.into());
        Ok(())
    }

    fn Link(
        &self,
        entry_point: WideStr<'_>,
        profile: WideStr<'_>,
        names: Strings<'_>,
        name_count: u32,
        arguments: Strings<'_>,
        argument_count: u32,
        out: Give<'_, dyn IDxcOperationResult>,
    ) -> HResult {
        out.fill(|| {
            // SAFETY: each count came with its array.
            let (names, arguments) =
                unsafe { (read_strings(&names, name_count)?, read_strings(&arguments, argument_count)?) };
            if names.is_empty() || profile.read().is_none() {
                return Err(Error::INVALID_ARGUMENT);
            }
            Ok(Com::new(
                self.link(&names, &with_entry(entry_point, profile, arguments))
                    .unwrap_or_else(|message| Outcome::failure(Error::FAIL, &message)),
            ))
        })
    }
}

impl Linker {
    fn link(&self, names: &[String], arguments: &[String]) -> Result<Outcome, String> {
        let imitation = Original::DxcLibrary.read(&arguments.iter().map(String::as_str).collect::<Vec<_>>())?;
        let find =
            |name| self.libraries().get(name).cloned().ok_or_else(|| format!("no library is registered as '{name}'"));
        let libraries = names.iter().map(|name| Ok((name, find(name)?))).collect::<Result<Vec<_>, String>>()?;
        Ok(outcome_of(&hlslc::link(libraries, &imitation.options, &NoIncludes), &imitation))
    }

    fn libraries(&self) -> MutexGuard<'_, HashMap<String, Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
