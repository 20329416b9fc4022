//! Lists of arguments: reading the host's, and `IDxcCompilerArgs`.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hlslc_com::{Array, Class, Face, HResult, NarrowStr, WideChar, WideStr, WideString};

use crate::api::{Defines, IDxcCompilerArgs, Strings};

/// # Safety
/// `count` must be the length that came with the array.
pub(crate) unsafe fn read_strings(strings: &Strings<'_>, count: u32) -> HResult<Vec<String>> {
    // SAFETY: as the caller promises.
    Ok(unsafe { strings.slice(count as usize) }?.iter().filter_map(|each| each.read()).collect())
}

/// The arguments, followed by a flag for each define.
///
/// # Safety
/// Each count must be the length that came with its array.
pub(crate) unsafe fn read_with_defines(
    (strings, string_count): (Strings<'_>, u32),
    (defines, define_count): (Defines<'_>, u32),
) -> HResult<Vec<String>> {
    // SAFETY: as the caller promises.
    let mut arguments = unsafe { read_strings(&strings, string_count) }?;
    // SAFETY: the same.
    arguments.extend(unsafe { read_defines(&defines, define_count) }?);
    Ok(arguments)
}

unsafe fn read_defines(defines: &Defines<'_>, count: u32) -> HResult<Vec<String>> {
    // SAFETY: the count came with the array.
    let defines = unsafe { defines.slice(count as usize) }?.iter().filter_map(|define| {
        Some(define.name.read()? + &define.value.read().map_or(String::new(), |value| format!("={value}")))
    });
    Ok(defines.flat_map(|define| ["-D".into(), define]).collect())
}

/// Puts the entry point and the profile in front. They replace any that the arguments name.
pub(crate) fn with_entry(entry_point: WideStr<'_>, profile: WideStr<'_>, mut arguments: Vec<String>) -> Vec<String> {
    for (letter, value) in [("T", profile), ("E", entry_point)] {
        let Some(value) = value.read().filter(|value| !value.is_empty()) else { continue };
        let is_flag = |argument: &String| argument.strip_prefix(['-', '/']) == Some(letter);
        while let Some(index) = arguments.iter().position(is_flag) {
            arguments.drain(index..arguments.len().min(index + 2));
        }
        arguments.retain(|argument| !argument.starts_with(&format!("-{letter}")));
        arguments.splice(..0, [format!("-{letter}"), value]);
    }
    arguments
}

#[derive(Default)]
pub(crate) struct Arguments(Mutex<List>);

#[derive(Default)]
struct List {
    strings: Vec<WideString>,
    /// Of each string's letters, which never move.
    addresses: Vec<usize>,
}

impl Arguments {
    pub(crate) fn add(&self, arguments: impl IntoIterator<Item = String>) -> HResult {
        let mut list = self.list();
        for string in arguments.into_iter().map(|argument| WideString::new(&argument)) {
            list.addresses.push(string.terminated().as_ptr().expose_provenance());
            list.strings.push(string);
        }
        Ok(())
    }

    fn list(&self) -> MutexGuard<'_, List> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Class for Arguments {
    const FACES: &[Face<Self>] = &[Face::of::<dyn IDxcCompilerArgs>()];
}

impl IDxcCompilerArgs for Arguments {
    fn GetArguments(&self) -> *const *const WideChar {
        self.list().addresses.as_ptr().cast()
    }

    fn GetCount(&self) -> u32 {
        self.list().addresses.len() as u32
    }

    fn AddArguments(&self, arguments: Strings<'_>, count: u32) -> HResult {
        // SAFETY: the count came with the array.
        self.add(unsafe { read_strings(&arguments, count) }?)
    }

    fn AddArgumentsUTF8(&self, arguments: Array<'_, NarrowStr<'_>>, count: u32) -> HResult {
        // SAFETY: the count came with the array.
        self.add(unsafe { arguments.slice(count as usize) }?.iter().filter_map(|each| each.read()))
    }

    fn AddDefines(&self, defines: Defines<'_>, count: u32) -> HResult {
        // SAFETY: the count came with the array.
        self.add(unsafe { read_defines(&defines, count) }?)
    }
}
