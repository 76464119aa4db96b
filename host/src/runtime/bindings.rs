//! Generated from `wit/`.

wasmtime::component::bindgen!({
    path: "../wit",
    world: "plugin",
    imports: { default: trappable },
    trappable_error_type: { "petwright:plugin/types.error" => super::imports::Refusal },
});

pub(super) use self::exports::petwright::plugin::{callbacks, commands, lifecycle, listener, ticker};
pub(super) use self::petwright::plugin as wit;
