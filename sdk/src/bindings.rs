//! Generated from `wit/`.

#![allow(unsafe_code, missing_docs, clippy::too_many_arguments)]

wit_bindgen::generate!({ path: "../wit", world: "plugin" });

pub(crate) use self::exports::petwright::plugin as exported;
pub(crate) use self::petwright::plugin as wit;

#[cfg(target_family = "wasm")]
use crate::glue::Glue;
#[cfg(target_family = "wasm")]
export!(Glue with_types_in self);
