//! What only FXC's dialect has, and what only FXC refuses.

mod attributes;
mod cast_targets;
mod declarations;
mod effects;
mod interfaces;
