//! The server as an editor meets it: framed messages through pipes, about files in a folder.

mod completion;
mod configuration;
mod diagnostics;
mod editor;
mod hover;
mod navigation;
mod session;
mod symbols;
mod typing;
