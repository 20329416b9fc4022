//! The structured IR that every target is compiled from.
//!
//! A [`Function`] is a flat arena of [`Instruction`]s in SSA form, and a [`Value`] is an index into it. Instructions
//! run in the order in which a [`Region`] lists them. Constants and the addresses of globals *float*: no region lists
//! them, and they can be used anywhere.
//!
//! # Control flow
//! There is no control flow graph. `block`, `if`, `switch` and `loop` own regions, and each has a [`Label`]. A value is
//! in scope from its instruction to the end of its region, and leaves only as a result of the owning instruction.
//! Every region ends with its only terminator. `exit` leaves any enclosing label and supplies its results.
//!
//! ```text
//!        loop(initial values)
//!              │
//!              ▼
//!   ┌───▶ body(parameters) ─── exit(results) ───▶ after the loop
//!   │          │ continue(arguments), from any depth
//!   │          ▼
//!   │     continuing(parameters)      sees the body's parameters, but none of its instructions
//!   └───────── repeat(next values)    the only way out of it
//! ```
//!
//! Threads that part inside an instruction meet again after it, and at the start of `continuing`. That is what wave
//! operations observe. A case of a `switch` never falls into the next: nested blocks express that.
//!
//! # Memory
//! A pointer is a root (`variable`, `global`, `parameter` or `contents`) and a path of `access` steps. It has no size
//! and no arithmetic, and is never stored, selected or passed to a label. Layout is applied late, by each target. An
//! aggregate that is never written through a dynamic index can stay a value, since `index` reads values dynamically.
//!
//! This crate is internal to hlslc and has no stable API.

mod bits;
mod builder;
pub mod debug;
mod evaluate;
mod fold;
mod function;
mod immediates;
mod inline;
mod module;
mod op;
mod rewrite;
mod sweep;
mod text;
mod verify;

pub use builder::Builder;
pub use evaluate::{Number, evaluate};
pub use function::*;
pub use immediates::*;
pub use inline::*;
pub use module::*;
pub use op::{Effect, Op, sample_operand};
pub use rewrite::{Rewriter, rewrite};
pub use sweep::sweep;
pub use text::{parse, print, print_function};
pub use verify::verify;

/// A short list of values, such as an instruction's operands.
pub type Values = smallvec::SmallVec<[Value; 10]>;
