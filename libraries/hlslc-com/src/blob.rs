//! Bytes that a host can hold.

use std::any::Any;
use std::ffi::c_void;
use std::ptr::NonNull;

use crate::{Class, Com, Face, IUnknown, interface};

interface! {
    /// `ID3DBlob` and `IDxcBlob` are one interface.
    pub trait IBlob: IUnknown = "8ba5fb08-5195-40e2-ac58-0d989c3a0102" {
        fn GetBufferPointer(&self) -> *mut c_void;
        fn GetBufferSize(&self) -> usize;
    }
}

// SAFETY: a blob does not change, and Direct3D lets any thread use or release one.
unsafe impl Send for Com<dyn IBlob> {}
// SAFETY: the same.
unsafe impl Sync for Com<dyn IBlob> {}

impl Com<dyn IBlob> {
    pub fn bytes(&self) -> &[u8] {
        let Some(start) = NonNull::new(self.GetBufferPointer()) else { return &[] };
        // SAFETY: a blob's bytes last as long as it does, and a host does not write to one that it has lent.
        unsafe { std::slice::from_raw_parts(start.as_ptr().cast(), self.GetBufferSize()) }
    }
}

/// Bytes at a fixed address, which is never null, and whatever keeps them alive.
pub struct Blob {
    bytes: NonNull<[u8]>,
    _owner: Box<dyn Any>,
}

// SAFETY: we never write through the pointer, and the owner is only dropped. COM lets any thread release a blob.
unsafe impl Send for Blob {}
// SAFETY: the same.
unsafe impl Sync for Blob {}

impl Blob {
    /// Zeros follow the bytes, as hosts read messages and listings as C strings whatever their size says.
    pub fn new(mut bytes: Vec<u8>) -> Self {
        let len = bytes.len();
        bytes.reserve_exact(4);
        bytes.extend([0; 4]);
        let start = NonNull::new(bytes.as_mut_ptr()).expect("a vector's pointer is not null");
        Self { bytes: NonNull::slice_from_raw_parts(start, len), _owner: Box::new(bytes) }
    }

    /// # Safety
    /// The bytes must stay where they are until `owner` is dropped, which any thread may do.
    pub unsafe fn borrowed(bytes: &[u8], owner: impl Any) -> Self {
        // Hosts make slices of words out of empty blobs too, so these need a real address.
        let bytes =
            if bytes.is_empty() { NonNull::slice_from_raw_parts(NonNull::from(&0u64).cast(), 0) } else { bytes.into() };
        Self { bytes, _owner: Box::new(owner) }
    }

    /// A part of another blob, which it keeps alive.
    pub fn within(blob: &Com<dyn IBlob>, offset: usize, len: usize) -> Option<Self> {
        let bytes = blob.bytes().get(offset..)?.get(..len)?;
        // SAFETY: the bytes are the owner's.
        Some(unsafe { Self::borrowed(bytes, blob.clone()) })
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the owner is alive.
        unsafe { self.bytes.as_ref() }
    }
}

impl Class for Blob {
    const FACES: &[Face<Self>] = &[Face::of::<dyn IBlob>()];
}

impl IBlob for Blob {
    fn GetBufferPointer(&self) -> *mut c_void {
        self.bytes.as_ptr().cast()
    }

    fn GetBufferSize(&self) -> usize {
        self.bytes.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_outlives_the_pointer_to_the_whole() {
        let whole = Com::<dyn IBlob>::new(Blob::new(b"abcdef".into()));
        assert!(Blob::within(&whole, 4, 3).is_none());
        let part = Blob::within(&whole, 2, 3).unwrap();
        drop(whole);
        assert_eq!(part.bytes(), b"cde");
    }
}
