//! DXC's validator, through its COM interface.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use libloading::Library;

use crate::judges::installed;

#[repr(C)]
struct Guid(u32, u16, u16, [u8; 8]);

const VALIDATOR_CLASS: Guid = Guid(0x8ca3e215, 0xf728, 0x4cf3, [0x8c, 0xdd, 0x88, 0xaf, 0x91, 0x75, 0x87, 0xa1]);
const VALIDATOR: Guid = Guid(0xa6e82bd2, 0x1fd7, 0x4826, [0x98, 0x11, 0x28, 0x57, 0xe7, 0x97, 0xf4, 0x9a]);
const UTILS_CLASS: Guid = Guid(0x6245d6af, 0x66e0, 0x48fd, [0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c]);
const UTILS: Guid = Guid(0x4605c4cb, 0x2019, 0x492a, [0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f]);

/// The positions of methods in their interfaces' tables.
mod slot {
    pub(super) const RELEASE: usize = 2;
    pub(super) const CREATE_BLOB: usize = 6;
    pub(super) const VALIDATE: usize = 3;
    pub(super) const STATUS: usize = 3;
    pub(super) const ERRORS: usize = 5;
    pub(super) const DATA: usize = 3;
    pub(super) const SIZE: usize = 4;
}

// SAFETY: the library's initialisers ask nothing of us.
static DXC: LazyLock<Library> =
    LazyLock::new(|| unsafe { Library::new(installed("dxc/libdxcompiler.so")) }.expect("DXC loads"));

type Raw = *mut c_void;

struct Object(Raw);

impl Object {
    /// Runs a call that gives out an object.
    fn made_by(call: impl FnOnce(*mut Raw) -> i32) -> Result<Object> {
        let mut raw = null_mut();
        let status = call(&mut raw);
        ensure!(status >= 0 && !raw.is_null(), "DXC answered {status:#x}");
        Ok(Object(raw))
    }

    /// # Safety
    /// `F` must be the type of the method in that slot.
    unsafe fn method<F: Copy>(&self, slot: usize) -> F {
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
    // SAFETY: each signature is that of dxcapi.h, and `CreateBlob` copies the bytes.
    unsafe {
        let create = DXC.get::<extern "C" fn(&Guid, &Guid, *mut Raw) -> i32>(b"DxcCreateInstance")?;
        let utils = Object::made_by(|out| create(&UTILS_CLASS, &UTILS, out))?;
        let validator = Object::made_by(|out| create(&VALIDATOR_CLASS, &VALIDATOR, out))?;
        let create_blob = utils.method::<extern "C" fn(Raw, *const u8, u32, u32, *mut Raw) -> i32>(slot::CREATE_BLOB);
        let blob = Object::made_by(|out| create_blob(utils.0, container.as_ptr(), container.len() as u32, 0, out))?;
        let validate = validator.method::<extern "C" fn(Raw, Raw, u32, *mut Raw) -> i32>(slot::VALIDATE);
        let result = Object::made_by(|out| validate(validator.0, blob.0, 0, out))?;
        let mut status = -1;
        result.method::<extern "C" fn(Raw, &mut i32) -> i32>(slot::STATUS)(result.0, &mut status);
        if status >= 0 {
            return Ok(());
        }
        let errors =
            Object::made_by(|out| result.method::<extern "C" fn(Raw, *mut Raw) -> i32>(slot::ERRORS)(result.0, out))?;
        let size = errors.method::<extern "C" fn(Raw) -> usize>(slot::SIZE)(errors.0);
        let data = errors.method::<extern "C" fn(Raw) -> *const u8>(slot::DATA)(errors.0);
        let text = if data.is_null() { &[] } else { std::slice::from_raw_parts(data, size) };
        anyhow::bail!("the DXIL validator answered {status:#x}: {}", String::from_utf8_lossy(text))
    }
}
