//! Generated from `wit/`.

pub(super) const PACKAGE: &str = "petwright:plugin";
/// The version of it that this host was built with.
pub(super) const VERSION: &str = env!("PETWRIGHT_WIT").split_at(PACKAGE.len() + "@".len()).1;
/// The name and text of each file.
pub const WIT_FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/wit.rs"));

/// Adds the WIT's path, which must be a literal, and differs in the packaged crate.
macro_rules! bindgen {
    ({ $($options:tt)* }) => {
        #[cfg(not(bundled))]
        wasmtime::component::bindgen!({ path: "../wit", $($options)* });
        #[cfg(bundled)]
        wasmtime::component::bindgen!({ path: "bundled/wit", $($options)* });
    };
}

bindgen!({
    world: "plugin",
    imports: { default: trappable },
    trappable_error_type: { "petwright:plugin/types.error" => super::imports::ImportFailure },
});

/// The one export that the world `plugin` lacks.
mod packed {
    bindgen!({
        inline: "package petwright:host; world packed { export petwright:plugin/packed-ticker@1.1.0; }",
        world: "petwright:host/packed",
        imports: { default: trappable },
        with: { "petwright:plugin/types": super::petwright::plugin::types },
    });
}

pub(super) use self::exports::petwright::plugin::{callbacks, commands, lifecycle, listener, ticker};
pub(super) use self::packed::exports::petwright::plugin::packed_ticker;
pub(super) use self::petwright::plugin as wit;
