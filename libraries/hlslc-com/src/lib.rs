//! COM objects, as C and C++ hosts see them, written in safe Rust.
//!
//! [`interface!`] declares an interface once, as a trait. From it come the vtable, the functions that lead from the vtable
//! into an implementation and stop its panics, and the calls through a [`Com`] pointer to anyone's object.
//!
//! ```
//! use hlslc_com::{Class, Com, Face, HResult, IUnknown, Out, interface};
//!
//! interface! {
//!     pub trait IAnswer: IUnknown = "6b1c0d52-8a37-4f0e-9c41-25d7e3a9f810" {
//!         fn GetAnswer(&self, answer: Out<'_, u32>) -> HResult;
//!     }
//! }
//!
//! struct Oracle(u32);
//!
//! impl Class for Oracle {
//!     const FACES: &[Face<Self>] = &[Face::of::<dyn IAnswer>()];
//! }
//!
//! impl IAnswer for Oracle {
//!     fn GetAnswer(&self, answer: Out<'_, u32>) -> HResult {
//!         answer.set(self.0)
//!     }
//! }
//!
//! let oracle = Com::<dyn IAnswer>::new(Oracle(42));
//! assert_eq!(Out::receive(|answer| oracle.GetAnswer(answer)), Ok(42));
//! ```
//!
//! Parameters have the layout of the C pointers that they stand for, and carry the host's promise that these are valid
//! or null: [`Out`], [`Ref`], [`WideStr`], [`NarrowStr`], [`Array`] and `Option<&T>`. Off Windows, the layouts are those of
//! DXC 1.7.2212 and later: no virtual destructor, and a `wchar_t` of 32 bits.
//!
//! This crate is internal to hlslc and has no stable API.

#![allow(unsafe_code)]

mod blob;
mod guid;
mod interface;
mod object;
mod parameters;
mod pointer;
pub mod reflection;
mod status;
mod text;

pub use blob::{Blob, IBlob};
pub use guid::Guid;
pub use interface::{Bare, BareObject, Derived, Implemented, Interface};
pub use object::{Class, Face, IUnknown};
pub use parameters::{Array, Out, OutObject};
pub use pointer::{Com, Ref};
pub use status::{Error, Fallback, HResult, contain};
pub use text::{NarrowStr, TaskString, WideChar, WideStr, WideString, from_wide};
