//! Declaring interfaces.

use std::ffi::c_void;

use crate::Guid;

/// Declares interfaces as traits, with their methods in the order of the vtable.
///
/// The parent is [`IUnknown`](crate::IUnknown), another interface, or [`Bare`] for one that has no IID. `dyn Name` then
/// stands for the interface, as in `Com<dyn Name>`. A declaration must match the host's, which nothing can check.
#[macro_export]
macro_rules! interface {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis trait $name:ident: $parent:path $(= $iid:literal)? {
            $($(#[$note:meta])* fn $method:ident(&self $(, $parameter:ident: $type:ty)* $(,)?) $(-> $result:ty)?;)*
        }
    )*) => {$(
        $(#[$attribute])*
        #[allow(non_snake_case, clippy::too_many_arguments)]
        $visibility trait $name {
            $($(#[$note])* fn $method(&self $(, $parameter: $type)*) $(-> $result)?;)*
        }

        #[allow(non_snake_case, unsafe_code, clippy::not_unsafe_ptr_arg_deref, clippy::too_many_arguments)]
        const _: () = {
            use ::std::ffi::c_void;

            #[repr(C)]
            $visibility struct Vtable {
                parent: <dyn $parent as $crate::Interface>::Vtable,
                $($method: unsafe extern "system" fn(*const c_void $(, $type)*) $(-> $result)?,)*
            }

            impl $crate::Interface for dyn $name {
                type Vtable = Vtable;
                const IID: Option<$crate::Guid> = [$(Some($crate::Guid::parse($iid)),)? None][0];

                fn is_or_extends(iid: &$crate::Guid) -> bool {
                    Self::IID == Some(*iid) || <dyn $parent as $crate::Interface>::is_or_extends(iid)
                }
            }

            // SAFETY: the vtable begins with the parent's.
            unsafe impl $crate::Derived for dyn $name {
                type Parent = dyn $parent;
            }

            // SAFETY: each function takes `this` for what the root of the interface says that it is.
            unsafe impl<T: $name> $crate::Implemented<T> for dyn $name
            where
                dyn $parent: $crate::Implemented<T>,
            {
                const VTABLE: Vtable = Vtable {
                    parent: <dyn $parent as $crate::Implemented<T>>::VTABLE,
                    $($method: {
                        unsafe extern "system" fn call<T: $name>(this: *const c_void $(, $parameter: $type)*) $(-> $result)?
                        where
                            dyn $parent: $crate::Implemented<T>,
                        {
                            // SAFETY: the host passes the object whose vtable this is.
                            let value = unsafe { <dyn $parent as $crate::Implemented<T>>::value(this) };
                            $crate::contain(|| <T as $name>::$method(value $(, $parameter)*))
                        }
                        call::<T>
                    },)*
                };
                const ADDRESS: *const c_void = ::std::ptr::from_ref(&<Self as $crate::Implemented<T>>::VTABLE).cast();

                unsafe fn value<'a>(this: *const c_void) -> &'a T {
                    // SAFETY: an interface's pointer is also its parent's.
                    unsafe { <dyn $parent as $crate::Implemented<T>>::value(this) }
                }
            }

            impl $name for $crate::Com<dyn $name> {
                $(fn $method(&self $(, $parameter: $type)*) $(-> $result)? {
                    // SAFETY: the object is alive, and the parameters' types say what it may assume of them.
                    unsafe { (self.vtable().$method)(self.as_ptr() $(, $parameter)*) }
                })*
            }
        };
    )*};
}

/// What [`interface!`] says of `dyn Name`.
pub trait Interface: 'static {
    type Vtable;
    const IID: Option<Guid>;

    /// Whether `iid` names this interface or one that it extends.
    fn is_or_extends(iid: &Guid) -> bool;
}

/// An interface that has a parent.
///
/// # Safety
/// Its vtable must begin with the parent's.
pub unsafe trait Derived: Interface {
    type Parent: Interface + ?Sized;
}

/// The interface has a vtable that leads to `T`'s methods.
///
/// # Safety
/// `ADDRESS` must point to `VTABLE` for ever, and its functions must take `this` as `value` does.
pub unsafe trait Implemented<T>: Interface {
    const VTABLE: Self::Vtable;
    const ADDRESS: *const c_void;

    /// # Safety
    /// `this` must be a pointer to this interface of an object that holds a `T` and lives for `'a`.
    unsafe fn value<'a>(this: *const c_void) -> &'a T;
}

/// The parent of interfaces that count no references, since another object owns them.
pub trait Bare {}

/// An object with one interface that descends from [`Bare`]. A pointer to it is a pointer to that interface.
#[repr(C)]
pub struct BareObject<T> {
    vtable: *const c_void,
    pub value: T,
}

impl<T> BareObject<T> {
    pub const fn new<I: Implemented<T> + Derived<Parent = dyn Bare> + ?Sized>(value: T) -> Self {
        Self { vtable: I::ADDRESS, value }
    }
}

// SAFETY: the vtable is constant.
unsafe impl<T: Send> Send for BareObject<T> {}
// SAFETY: the same.
unsafe impl<T: Sync> Sync for BareObject<T> {}

impl Interface for dyn Bare {
    type Vtable = ();
    const IID: Option<Guid> = None;

    fn is_or_extends(_: &Guid) -> bool {
        false
    }
}

// SAFETY: there are no functions.
unsafe impl<T> Implemented<T> for dyn Bare {
    const VTABLE: () = ();
    const ADDRESS: *const c_void = std::ptr::dangling();

    unsafe fn value<'a>(this: *const c_void) -> &'a T {
        // SAFETY: only a `BareObject` is given a vtable with this root.
        unsafe { &(*this.cast::<BareObject<T>>()).value }
    }
}
