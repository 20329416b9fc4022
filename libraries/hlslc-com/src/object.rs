//! Our own objects: one value and one count of references, behind any number of interfaces.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::{self, NonNull};
use std::sync::Arc;

use crate::{Com, Error, Guid, HResult, Implemented, Interface, OutObject, contain};

const MAX_FACES: usize = 4;

/// The root of the interfaces that count references. [`Com`] and [`Class`] take care of its methods.
pub trait IUnknown {}

/// A type that can be an object. A host may call it from any thread.
pub trait Class: Send + Sync + Sized + 'static {
    /// Its interfaces, leaving out those that another of them extends.
    const FACES: &[Face<Self>];

    /// Lets one value deny an interface of its class.
    fn offers(&self, _iid: &Guid) -> bool {
        true
    }
}

/// One interface of a class.
pub struct Face<T> {
    vtable: *const c_void,
    is_or_extends: fn(&Guid) -> bool,
    class: PhantomData<fn(T)>,
}

impl<T> Face<T> {
    pub const fn of<I: Implemented<T> + ?Sized>() -> Self {
        assert!(I::IID.is_some(), "a bare interface belongs in a `BareObject`");
        Self { vtable: I::ADDRESS, is_or_extends: I::is_or_extends, class: PhantomData }
    }
}

/// It lives in an `Arc`, whose count is the object's.
struct Object<T> {
    entrances: [Entrance<T>; MAX_FACES],
    value: T,
}

/// What a pointer to an interface points to.
#[repr(C)]
struct Entrance<T> {
    vtable: *const c_void,
    object: *const Object<T>,
}

impl<I: Interface + ?Sized> Com<I> {
    /// Makes an object of `value`, which must offer this interface.
    pub fn new<T: Class>(value: T) -> Self
    where
        I: Implemented<T>,
    {
        const { assert!(!T::FACES.is_empty() && T::FACES.len() <= MAX_FACES) };
        let object = Arc::into_raw(Arc::<Object<T>>::new_uninit()).cast::<Object<T>>();
        let vtable = |index| T::FACES.get(index).map_or(ptr::null(), |face: &Face<T>| face.vtable);
        let entrances = std::array::from_fn(|index| Entrance { vtable: vtable(index), object });
        // SAFETY: nobody else knows the allocation yet. Its one reference passes to the pointer to its first interface.
        let unknown = unsafe {
            object.cast_mut().write(Object { entrances, value });
            Com::<dyn IUnknown>::from_raw(NonNull::from(&(*object).entrances[0]).cast())
        };
        unknown.cast().expect("the class lists the interface")
    }
}

#[repr(C)]
pub struct Vtable {
    pub(crate) query: unsafe extern "system" fn(*const c_void, Option<&Guid>, OutObject<'_>) -> HResult,
    pub(crate) add_reference: unsafe extern "system" fn(*const c_void) -> u32,
    pub(crate) release: unsafe extern "system" fn(*const c_void) -> u32,
}

impl Interface for dyn IUnknown {
    type Vtable = Vtable;
    const IID: Option<Guid> = Some(Guid::parse("00000000-0000-0000-c000-000000000046"));

    fn is_or_extends(iid: &Guid) -> bool {
        Self::IID == Some(*iid)
    }
}

// SAFETY: only an `Entrance<T>` is given a vtable with this root, and all four functions take `this` for one.
unsafe impl<T: Class> Implemented<T> for dyn IUnknown {
    const VTABLE: Vtable = Vtable { query: query::<T>, add_reference: add_reference::<T>, release: release::<T> };
    const ADDRESS: *const c_void = ptr::from_ref(&<Self as Implemented<T>>::VTABLE).cast();

    unsafe fn value<'a>(this: *const c_void) -> &'a T {
        // SAFETY: the caller holds a reference.
        unsafe { &(*object_of::<T>(this)).value }
    }
}

/// # Safety
/// Here and below, `this` must point to an entrance of a living `Object<T>`.
unsafe fn object_of<T>(this: *const c_void) -> *const Object<T> {
    // SAFETY: as the caller promises.
    unsafe { (*this.cast::<Entrance<T>>()).object }
}

unsafe extern "system" fn query<T: Class>(this: *const c_void, iid: Option<&Guid>, out: OutObject<'_>) -> HResult {
    // SAFETY: the caller holds a reference.
    let object = unsafe { &*object_of::<T>(this) };
    contain(|| {
        out.fill(|| {
            let iid = iid.ok_or(Error::INVALID_ARGUMENT)?;
            let index = T::FACES.iter().position(|face| (face.is_or_extends)(iid));
            let index = index.filter(|_| object.value.offers(iid)).ok_or(Error::NO_INTERFACE)?;
            // SAFETY: the new pointer owns the new reference.
            unsafe {
                add_reference::<T>(this);
                Ok(Com::from_raw(NonNull::from(&object.entrances[index]).cast()))
            }
        })
    })
}

unsafe extern "system" fn add_reference<T>(this: *const c_void) -> u32 {
    // SAFETY: the caller's reference is only borrowed, as it is forgotten again below.
    let object = unsafe { Arc::from_raw(object_of::<T>(this)) };
    let count = Arc::strong_count(&object) + 1;
    std::mem::forget((Arc::clone(&object), object));
    count as u32
}

unsafe extern "system" fn release<T>(this: *const c_void) -> u32 {
    // SAFETY: the caller gives up its reference.
    let object = unsafe { Arc::from_raw(object_of::<T>(this)) };
    let count = Arc::strong_count(&object) - 1;
    contain(|| drop(object));
    count as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Bare, BareObject, interface};

    interface! {
        trait IFirst: IUnknown = "00000001-0000-0000-0000-000000000000" {
            fn Owners(&self) -> usize;
        }
        trait IMore: IFirst = "00000002-0000-0000-0000-000000000000" {
            fn Panic(&self) -> HResult;
        }
        trait ISecond: IUnknown = "00000003-0000-0000-0000-000000000000" {
            fn Add(&self, first: u32, second: u32) -> u32;
        }
        trait IAbsent: IUnknown = "00000004-0000-0000-0000-000000000000" {}
        trait IMember: Bare {
            fn Get(&self) -> u32;
        }
    }

    struct Sample(Arc<u32>);

    impl Class for Sample {
        const FACES: &[Face<Self>] = &[Face::of::<dyn IMore>(), Face::of::<dyn ISecond>()];
    }

    impl IFirst for Sample {
        fn Owners(&self) -> usize {
            Arc::strong_count(&self.0)
        }
    }

    impl IMore for Sample {
        fn Panic(&self) -> HResult {
            panic!("on purpose")
        }
    }

    impl ISecond for Sample {
        fn Add(&self, first: u32, second: u32) -> u32 {
            *self.0 + first + second
        }
    }

    impl IMember for u32 {
        fn Get(&self) -> u32 {
            *self
        }
    }

    #[test]
    fn interfaces_share_one_value_and_one_identity() {
        let witness = Arc::new(100);
        let more = Com::<dyn IMore>::new(Sample(witness.clone()));
        let second = more.cast::<dyn ISecond>().unwrap();
        assert_eq!((more.Owners(), second.Add(20, 3)), (2, 123));
        assert_eq!(second.cast::<dyn IUnknown>().unwrap().as_ptr(), more.cast::<dyn IUnknown>().unwrap().as_ptr());
        assert_eq!(second.cast::<dyn IAbsent>().err(), Some(Error::NO_INTERFACE));
        drop(more);
        assert_eq!(second.clone().cast::<dyn IFirst>().unwrap().Owners(), 2);
        drop(second);
        assert_eq!(Arc::strong_count(&witness), 1);
    }

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(Com::<dyn IMore>::new(Sample(Arc::new(0))).Panic(), Err(Error::UNEXPECTED));
    }

    #[test]
    fn a_bare_object_begins_with_its_own_methods() {
        let object = BareObject::new::<dyn IMember>(7u32);
        let this = ptr::from_ref(&object);
        // SAFETY: this is the call that C++ makes.
        let value = unsafe { (**this.cast::<*const unsafe extern "system" fn(*const c_void) -> u32>())(this.cast()) };
        assert_eq!(value, 7);
    }
}
