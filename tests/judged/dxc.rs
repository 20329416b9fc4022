//! DXC's compiler and linker, whose libraries must mix with ours.

#![allow(unsafe_code)]

use std::ptr::{null, null_mut};

use anyhow::Result;

use crate::dxil_validator::{Guid, Object, Raw, blob_of, bytes_in, create, slot, succeeded};

const COMPILER_CLASS: Guid = Guid(0x73e22d93, 0xe6ce, 0x47f3, [0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0]);
const COMPILER: Guid = Guid(0x8c210bf3, 0x011f, 0x4422, [0x8d, 0x70, 0x6f, 0x9a, 0xcb, 0x8d, 0xb6, 0x17]);
const LINKER_CLASS: Guid = Guid(0xef6a8087, 0xb0ea, 0x4d56, [0x9e, 0x45, 0xd0, 0x7e, 0x1a, 0x8b, 0x78, 0x06]);
const LINKER: Guid = Guid(0xf1b5be2a, 0x62dd, 0x4327, [0xa1, 0xc2, 0x42, 0xac, 0x1e, 0x1e, 0x78, 0xe6]);

const COMPILE: usize = 3;
const REGISTER_LIBRARY: usize = 3;
const LINK: usize = 4;

type Text = *const u32;

fn wide(text: &str) -> Vec<u32> {
    text.chars().map(u32::from).chain([0]).collect()
}

fn pointers(texts: &[Vec<u32>]) -> Vec<Text> {
    texts.iter().map(|text| text.as_ptr()).collect()
}

/// `source` must include nothing.
pub(crate) fn compile(source: &str, profile: &str, arguments: &[&str]) -> Result<Vec<u8>> {
    type Compile = extern "C" fn(Raw, Raw, Text, Text, Text, *const Text, u32, Raw, u32, Raw, *mut Raw) -> i32;
    let (compiler, source) = (create(&COMPILER_CLASS, &COMPILER)?, blob_of(source.as_bytes())?);
    let ([name, entry, profile], arguments) =
        (["part.hlsl", "", profile].map(wide), Vec::from_iter(arguments.iter().map(|each| wide(each))));
    let ([name, entry, profile], arguments) =
        ([&name, &entry, &profile].map(|text| text.as_ptr()), pointers(&arguments));
    // SAFETY: the signature is that of dxcapi.h.
    let compile = unsafe { compiler.method::<Compile>(COMPILE) };
    let (first, count, none) = (arguments.as_ptr(), arguments.len() as u32, null_mut());
    let result =
        Object::made_by(|out| compile(compiler.0, source.0, name, entry, profile, first, count, none, 0, none, out))?;
    succeeded(&result, "DXC")?;
    bytes_in(&result, slot::RESULT)
}

/// The entry point is `main`.
pub(crate) fn link(libraries: &[&[u8]], profile: &str) -> Result<Vec<u8>> {
    type Link = extern "C" fn(Raw, Text, Text, *const Text, u32, *const Text, u32, *mut Raw) -> i32;
    let linker = create(&LINKER_CLASS, &LINKER)?;
    // SAFETY: the signatures are those of dxcapi.h.
    let (register, link) = unsafe {
        (linker.method::<extern "C" fn(Raw, Text, Raw) -> i32>(REGISTER_LIBRARY), linker.method::<Link>(LINK))
    };
    let names: Vec<_> = (0..libraries.len()).map(|number| wide(&format!("part{number}"))).collect();
    for (name, library) in names.iter().zip(libraries) {
        // It takes only libraries that name one version of the compiler, or none.
        let library = &hlslc_container::Parts::read(library)?.edited(|part| part != b"VERS", &[]);
        anyhow::ensure!(register(linker.0, name.as_ptr(), blob_of(library)?.0) >= 0, "DXC's linker refuses a library");
    }
    let ([entry, profile], names) = (["main", profile].map(wide), pointers(&names));
    let result = Object::made_by(|out| {
        link(linker.0, entry.as_ptr(), profile.as_ptr(), names.as_ptr(), names.len() as u32, null(), 0, out)
    })?;
    succeeded(&result, "DXC's linker")?;
    bytes_in(&result, slot::RESULT)
}
