//! From bytes and addresses to typed paths.
//!
//! A [`Pointer`] is an *object* and a byte offset that is a sum of terms. A [`Shape`] says where the scalars of an IR
//! type lie among an object's bytes, which turns an offset into a path. What the application sees has the shape that the
//! conventions give it. The shape of any other object is inferred from how it is used, and its declared type only
//! gives its size.

mod access;
mod addresses;
mod atomics;
mod cells;
mod copies;
mod images;
mod inference;
mod loads;
mod objects;
mod offset;
mod paths;
mod pointer;
mod shape;

pub(super) use self::objects::{Memory, Roots};
pub use self::pointer::Pointer;
pub(super) use self::pointer::Reach;
pub use self::shape::{Field, Shape, ShapeId};
