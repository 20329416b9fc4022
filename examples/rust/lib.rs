//! Shaders in Rust. One crate can hold any number, and hlslc's `-E` picks one.

#![no_std]

mod histogram;
mod textured;
