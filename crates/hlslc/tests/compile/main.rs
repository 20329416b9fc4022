//! Whole compilations through the public interface.

mod diagnostics;
mod direct3d12;
mod old_targets;
