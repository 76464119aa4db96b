//! No files, network or environment. What a runtime asks as it starts has an empty answer, opening a
//! socket is an error that the guest can catch, and the rest traps.

use wasmtime::component::Val;
use wasmtime::{Result, bail};

use super::{CALL_COST, Handle, Import};
use crate::model::name::shorten;

pub(super) fn define(import: Import<'_, '_>) -> Result<()> {
    match (import.interface, import.function) {
        ("cli/environment", "get-environment") => import.define(|_, ()| Ok((Vec::<(String, String)>::new(),))),
        ("cli/environment", "get-arguments") => import.define(|_, ()| Ok((Vec::<String>::new(),))),
        ("cli/environment", "initial-cwd") => import.define(|_, ()| Ok((None::<String>,))),
        ("cli/exit", "exit") => import.define::<(Result<(), ()>,), ()>(|_, _| bail!("it called `exit`")),
        // With no folder to start from, no path can be opened.
        ("filesystem/preopens", "get-directories") => import.define(|_, ()| Ok((Vec::<(Handle, String)>::new(),))),
        ("sockets/instance-network", "instance-network") => import.define(|context, ()| Ok((context.open_handle(0)?,))),
        (_, "create-tcp-socket" | "create-udp-socket" | "resolve-addresses") => deny(import),
        _ => trap(import),
    }
}

pub(super) fn trap(import: Import<'_, '_>) -> Result<()> {
    let message = refusal(&import);
    import.linker.func_new(import.function, move |_, _, _, _| bail!("{message}"))
}

/// Answers `access-denied`. The types are the guest's to declare, so wasmtime checks the answer against them.
fn deny(import: Import<'_, '_>) -> Result<()> {
    let message = refusal(&import);
    import.linker.func_new(import.function, move |mut store, _, params, results| {
        let [result] = results else { bail!("{message}") };
        store.data_mut().pay(CALL_COST * (1 + params.len()))?;
        for param in params {
            match param {
                Val::Enum(text) | Val::String(text) => store.data_mut().pay(text.len())?,
                Val::Resource(network) => network.resource_drop(&mut store)?,
                _ => bail!("{message}"),
            }
        }
        *result = Val::Result(Err(Some(Val::Enum("access-denied".into()).into())));
        Ok(())
    })
}

fn refusal(import: &Import<'_, '_>) -> String {
    format!(
        "it called `{}` of `wasi:{}`, which is refused: a guest has no files, network or environment",
        shorten(import.function, 80),
        shorten(import.interface, 80)
    )
}
