//! Pointers to objects, whether ours or the host's.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::{self, NonNull};

use crate::{Derived, Error, Guid, HResult, IUnknown, Interface, Out, OutObject};

/// Owns one reference to an object. It dereferences to the interface's parent.
#[repr(transparent)]
pub struct Com<I: Interface + ?Sized>(NonNull<c_void>, PhantomData<I>);

impl<I: Interface + ?Sized> Com<I> {
    /// # Safety
    /// `pointer` must point to this interface, which descends from `IUnknown`, and bring a reference with it.
    pub unsafe fn from_raw(pointer: NonNull<c_void>) -> Self {
        Self(pointer, PhantomData)
    }

    /// Calls a function that takes an IID and gives a pointer to that interface.
    ///
    /// # Safety
    /// `call` must do just that.
    pub unsafe fn request(call: impl FnOnce(Option<&Guid>, OutObject<'_>) -> HResult) -> HResult<Self> {
        let object = Out::receive(|out| call(I::IID.as_ref(), out))?.ok_or(Error::POINTER)?;
        Ok(Self(ManuallyDrop::new(object).0, PhantomData))
    }

    pub fn as_ptr(&self) -> *const c_void {
        self.0.as_ptr()
    }

    pub fn vtable(&self) -> &I::Vtable {
        // SAFETY: an interface begins with a pointer to its vtable.
        unsafe { self.0.cast::<&I::Vtable>().read() }
    }

    /// The same object through another interface.
    pub fn cast<J: Interface + ?Sized>(&self) -> HResult<Com<J>> {
        // SAFETY: that is what `QueryInterface` does.
        unsafe { Com::request(|iid, out| self.query(iid, out)) }
    }

    /// `QueryInterface`.
    pub fn query(&self, iid: Option<&Guid>, out: OutObject<'_>) -> HResult {
        // SAFETY: the object is alive.
        unsafe { (self.unknown().vtable().query)(self.as_ptr(), iid, out) }
    }

    pub fn borrow(&self) -> Ref<'_, I> {
        Ref(Some(self.0), PhantomData)
    }

    fn unknown(&self) -> &Com<dyn IUnknown> {
        // SAFETY: the layouts are the same, and the vtable begins with `IUnknown`'s.
        unsafe { &*ptr::from_ref(self).cast() }
    }
}

impl<I: Derived + ?Sized> Deref for Com<I> {
    type Target = Com<I::Parent>;

    fn deref(&self) -> &Self::Target {
        // SAFETY: the layouts are the same, and the vtable begins with the parent's.
        unsafe { &*ptr::from_ref(self).cast() }
    }
}

impl<I: Interface + ?Sized> Clone for Com<I> {
    fn clone(&self) -> Self {
        // SAFETY: the object is alive.
        unsafe { (self.unknown().vtable().add_reference)(self.as_ptr()) };
        Self(self.0, PhantomData)
    }
}

impl<I: Interface + ?Sized> Drop for Com<I> {
    fn drop(&mut self) {
        // SAFETY: this gives up the reference that the pointer owns.
        unsafe { (self.unknown().vtable().release)(self.as_ptr()) };
    }
}

/// A parameter that lends an object, or is null.
#[repr(transparent)]
pub struct Ref<'a, I: Interface + ?Sized>(Option<NonNull<c_void>>, PhantomData<&'a Com<I>>);

impl<I: Interface + ?Sized> Ref<'_, I> {
    pub const NULL: Self = Self(None, PhantomData);

    pub fn get(&self) -> HResult<&Com<I>> {
        // SAFETY: a `Com` is just the pointer, and a borrowed one releases nothing.
        self.0.as_ref().map(|pointer| unsafe { &*ptr::from_ref(pointer).cast() }).ok_or(Error::INVALID_ARGUMENT)
    }
}
