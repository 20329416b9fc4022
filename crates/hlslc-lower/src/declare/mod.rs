//! From the program's declarations to those that the application sees.

mod types;
mod uniforms;

pub(crate) use types::{Summary, TypeMap};
pub(crate) use uniforms::Uniform;
