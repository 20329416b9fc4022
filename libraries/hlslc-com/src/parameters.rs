//! The pointers that a host passes, as types that are safe to use.

use std::marker::PhantomData;
use std::ptr;

use crate::{Class, Com, Error, Guid, HResult, IUnknown};

/// Where a result goes. It may be null, and what it holds before is neither read nor dropped.
#[repr(transparent)]
pub struct Out<'a, T>(*mut T, PhantomData<&'a mut T>);

/// The `void **` that follows an IID.
pub type OutObject<'a> = Out<'a, Option<Com<dyn IUnknown>>>;

impl<'a, T> Out<'a, T> {
    pub const NULL: Self = Self(ptr::null_mut(), PhantomData);

    pub fn new(place: &'a mut T) -> Self {
        Self(place, PhantomData)
    }

    /// Calls a function for its result.
    pub fn receive(call: impl FnOnce(Out<'_, T>) -> HResult) -> HResult<T>
    where
        T: Default,
    {
        let mut place = T::default();
        match call(Out::new(&mut place)) {
            Err(error) if error.is_failure() => {
                // A careless host may leave anything there.
                std::mem::forget(place);
                Err(error)
            }
            _ => Ok(place),
        }
    }

    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// Fails if it is null.
    pub fn set(&self, value: T) -> HResult {
        if self.is_null() {
            return Err(Error::POINTER);
        }
        // SAFETY: it is valid for writing.
        unsafe { self.0.write(value) };
        Ok(())
    }

    /// For a result that the host need not ask for.
    pub fn offer(&self, value: T) {
        _ = self.set(value);
    }
}

impl<T> Out<'_, Option<T>> {
    /// Stores what `make` gives, or null if it fails.
    pub fn fill(&self, make: impl FnOnce() -> HResult<T>) -> HResult {
        self.set(None)?;
        self.set(Some(make()?))
    }
}

impl OutObject<'_> {
    /// Stores the interface `iid` of a new object, or null if there is a failure.
    pub fn create<T: Class>(self, iid: Option<&Guid>, make: impl FnOnce() -> HResult<T>) -> HResult {
        self.set(None)?;
        Com::<dyn IUnknown>::new(make()?).query(iid, self)
    }
}

/// The start of an array whose length is passed beside it. It may be null if that is 0.
#[repr(transparent)]
pub struct Array<'a, T>(*const T, PhantomData<&'a [T]>);

impl<'a, T> Array<'a, T> {
    /// # Safety
    /// No length that is passed with it may be more than the slice's.
    pub unsafe fn new(items: &'a [T]) -> Self {
        Self(items.as_ptr(), PhantomData)
    }

    pub fn as_ptr(&self) -> *const T {
        self.0
    }

    /// # Safety
    /// `len` must be the length that came with it.
    pub unsafe fn slice(&self, len: usize) -> HResult<&'a [T]> {
        match len {
            0 => Ok(&[]),
            _ if self.0.is_null() => Err(Error::INVALID_ARGUMENT),
            // SAFETY: the host promises that many items.
            _ => Ok(unsafe { std::slice::from_raw_parts(self.0, len) }),
        }
    }
}
