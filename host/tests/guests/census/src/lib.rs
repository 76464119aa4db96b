//! Builds a frozen source. Rustfmt doesn't follow `include!`, and no lint may ask for an edit.

#![allow(warnings, deprecated, unused, clippy::all)]

include!("../../../fixtures/rust-v1/guest.rs");
