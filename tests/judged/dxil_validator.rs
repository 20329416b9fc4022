//! DXC's validator and assembler, through their COM interfaces.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use libloading::Library;

use crate::judges::installed;

#[repr(C)]
pub(crate) struct Guid(pub(crate) u32, pub(crate) u16, pub(crate) u16, pub(crate) [u8; 8]);

const VALIDATOR_CLASS: Guid = Guid(0x8ca3e215, 0xf728, 0x4cf3, [0x8c, 0xdd, 0x88, 0xaf, 0x91, 0x75, 0x87, 0xa1]);
const VALIDATOR: Guid = Guid(0xa6e82bd2, 0x1fd7, 0x4826, [0x98, 0x11, 0x28, 0x57, 0xe7, 0x97, 0xf4, 0x9a]);
const ASSEMBLER_CLASS: Guid = Guid(0xd728db68, 0xf903, 0x4f80, [0x94, 0xcd, 0xdc, 0xcf, 0x76, 0xec, 0x71, 0x51]);
const ASSEMBLER: Guid = Guid(0x091f7a26, 0x1c1f, 0x4948, [0x90, 0x4b, 0xe6, 0xe3, 0xa8, 0xa7, 0x71, 0xd5]);
const UTILS_CLASS: Guid = Guid(0x6245d6af, 0x66e0, 0x48fd, [0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c]);
const UTILS: Guid = Guid(0x4605c4cb, 0x2019, 0x492a, [0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f]);

/// The positions of methods in their interfaces' tables.
pub(crate) mod slot {
    pub(super) const RELEASE: usize = 2;
    pub(super) const CREATE_BLOB: usize = 6;
    pub(super) const VALIDATE: usize = 3;
    pub(super) const ASSEMBLE: usize = 3;
    pub(super) const STATUS: usize = 3;
    pub(crate) const RESULT: usize = 4;
    pub(super) const ERRORS: usize = 5;
    pub(super) const DATA: usize = 3;
    pub(super) const SIZE: usize = 4;
}

// SAFETY: the library's initialisers ask nothing of us.
static DXC: LazyLock<Library> =
    LazyLock::new(|| unsafe { Library::new(installed("dxc/libdxcompiler.so")) }.expect("DXC loads"));

pub(crate) type Raw = *mut c_void;

pub(crate) struct Object(pub(crate) Raw);

impl Object {
    /// Runs a call that gives out an object.
    pub(crate) fn made_by(call: impl FnOnce(*mut Raw) -> i32) -> Result<Object> {
        let mut raw = null_mut();
        let status = call(&mut raw);
        ensure!(status >= 0 && !raw.is_null(), "DXC answered {status:#x}");
        Ok(Object(raw))
    }

    /// # Safety
    /// `F` must be the type of the method in that slot.
    pub(crate) unsafe fn method<F: Copy>(&self, slot: usize) -> F {
        unsafe { *(*self.0.cast::<*const F>()).add(slot) }
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        // SAFETY: every interface has `Release`, and we own one reference.
        unsafe { self.method::<extern "C" fn(Raw) -> u32>(slot::RELEASE)(self.0) };
    }
}

pub(crate) fn validate(container: &[u8]) -> Result<()> {
    let (validator, blob) = (create(&VALIDATOR_CLASS, &VALIDATOR)?, blob_of(container)?);
    // SAFETY: the signature is that of dxcapi.h.
    let validate = unsafe { validator.method::<extern "C" fn(Raw, Raw, u32, *mut Raw) -> i32>(slot::VALIDATE) };
    succeeded(&Object::made_by(|out| validate(validator.0, blob.0, 0, out))?, "the DXIL validator")
}

/// The container for a listing.
pub(crate) fn assemble(listing: &str) -> Result<Vec<u8>> {
    let (assembler, blob) = (create(&ASSEMBLER_CLASS, &ASSEMBLER)?, blob_of(listing.as_bytes())?);
    // SAFETY: the signature is that of dxcapi.h.
    let assemble = unsafe { assembler.method::<extern "C" fn(Raw, Raw, *mut Raw) -> i32>(slot::ASSEMBLE) };
    let result = Object::made_by(|out| assemble(assembler.0, blob.0, out))?;
    succeeded(&result, "DXC's assembler")?;
    bytes_in(&result, slot::RESULT)
}

pub(crate) fn create(class: &Guid, interface: &Guid) -> Result<Object> {
    // SAFETY: the signature is that of dxcapi.h.
    let create = unsafe { DXC.get::<extern "C" fn(&Guid, &Guid, *mut Raw) -> i32>(b"DxcCreateInstance")? };
    Object::made_by(|out| create(class, interface, out))
}

pub(crate) fn blob_of(bytes: &[u8]) -> Result<Object> {
    let utils = create(&UTILS_CLASS, &UTILS)?;
    // SAFETY: the signature is that of dxcapi.h, and `CreateBlob` copies the bytes.
    let copy = unsafe { utils.method::<extern "C" fn(Raw, *const u8, u32, u32, *mut Raw) -> i32>(slot::CREATE_BLOB) };
    Object::made_by(|out| copy(utils.0, bytes.as_ptr(), bytes.len() as u32, 0, out))
}

pub(crate) fn succeeded(result: &Object, tool: &str) -> Result<()> {
    let mut status = -1;
    // SAFETY: the signature is that of dxcapi.h.
    unsafe { result.method::<extern "C" fn(Raw, &mut i32) -> i32>(slot::STATUS)(result.0, &mut status) };
    ensure!(status >= 0, "{tool} answered {status:#x}: {}", String::from_utf8_lossy(&bytes_in(result, slot::ERRORS)?));
    Ok(())
}

/// A result's product or its errors.
pub(crate) fn bytes_in(result: &Object, getter: usize) -> Result<Vec<u8>> {
    // SAFETY: each signature is that of dxcapi.h, and the blob outlives the copying.
    unsafe {
        let blob = Object::made_by(|out| result.method::<extern "C" fn(Raw, *mut Raw) -> i32>(getter)(result.0, out))?;
        let size = blob.method::<extern "C" fn(Raw) -> usize>(slot::SIZE)(blob.0);
        let data = blob.method::<extern "C" fn(Raw) -> *const u8>(slot::DATA)(blob.0);
        Ok(if data.is_null() { Vec::new() } else { std::slice::from_raw_parts(data, size).to_vec() })
    }
}
