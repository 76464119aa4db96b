//! What can be said of a guest without loading it, and why a file isn't one.

use serde_json::json;
use wasmparser::{CanonicalFunction, Parser, Payload};
use wasmtime::component::Component;
use wasmtime::component::types::ComponentItem;

use super::Plugin;
use crate::error::{Error, bail, error};
use crate::json::Json;

const PACKAGE: &str = "petwright:plugin/";
/// The package that this host was built with, and after an `@` its version.
const WIT: &str = env!("PETWRIGHT_WIT");

impl Plugin {
    /// Its `imports` and `exports`, by interface, and the `manifest` that it declares, with the fuel filled in.
    pub fn describe(&self) -> Json {
        let (imports, exports) = interfaces(self.code.pre.component());
        let mut manifest = self.manifest.source.clone();
        manifest["fuel"] = json!({"base": self.manifest.fuel.base, "per_entity": self.manifest.fuel.per_entity});
        json!({"imports": imports, "exports": exports, "manifest": manifest})
    }
}

/// The imports and exports that have something to call.
fn interfaces(component: &Component) -> (Vec<String>, Vec<String>) {
    let engine = component.engine();
    let shape = component.component_type();
    let is_callable = |item: &ComponentItem| match item {
        ComponentItem::ComponentInstance(instance) => {
            instance.exports(engine).any(|(_, export)| matches!(export.ty, ComponentItem::ComponentFunc(_)))
        }
        other => matches!(other, ComponentItem::ComponentFunc(_)),
    };
    let imports =
        shape.imports(engine).filter(|(_, item)| is_callable(&item.ty)).map(|(name, _)| name.into()).collect();
    (imports, shape.exports(engine).filter(|(_, item)| is_callable(&item.ty)).map(|(name, _)| name.into()).collect())
}

/// Refuses a core module that was built without bindings, which leave their WIT in a section of this name.
pub(crate) fn require_wit(module: &[u8]) -> Result<(), Error> {
    if !module.windows(14).any(|window| window == b"component-type") {
        bail!(
            Invalid,
            "this is a wasm module with no WIT in it; build it with petwright's bindings, as `petwright new` sets up"
        );
    }
    Ok(())
}

/// Handles to a component's own resources are kept by wasmtime where no limit reaches, and our WIT needs none.
pub(crate) fn refuse_own_resources(component: &[u8]) -> Result<(), Error> {
    for payload in Parser::new(0).parse_all(component).map_while(Result::ok) {
        if let Payload::ComponentCanonicalSection(functions) = payload
            && functions.into_iter().flatten().any(|function| matches!(function, CanonicalFunction::ResourceNew { .. }))
        {
            return Err(error!(
                Invalid,
                "this component makes resources of its own, which the memory limit can't count"
            ));
        }
    }
    Ok(())
}

/// Says in plain words why a component can't be linked.
pub(crate) fn explain_misfit(component: &Component, cause: &wasmtime::Error) -> Error {
    let (imports, exports) = interfaces(component);
    let versions = imports.iter().chain(&exports).filter_map(|name| name.strip_prefix(PACKAGE)?.split('@').nth(1));
    let numbers = |version: &str| version.split('.').map(|part| part.parse().unwrap_or(0)).collect::<Vec<u32>>();
    let cause = format!("{cause:#}");
    let ours = WIT.rsplit('@').next().unwrap_or_default();
    match versions.max_by_key(|version| numbers(version)) {
        Some(version) if numbers(version) > numbers(ours) => error!(
            Invalid,
            "this guest was built for WIT {version}, which is newer than this host's {ours}; update petwright"
        ),
        _ if let Some(import) = imports.iter().find(|import| cause.contains(&format!("`{import}`"))) => {
            error!(Invalid, "this guest imports `{import}`, which this host lacks or has in another shape ({cause})")
        }
        _ if !exports.iter().any(|export| export.starts_with("petwright:plugin/lifecycle@")) => {
            error!(Invalid, "this component is no guest: it doesn't export `petwright:plugin/lifecycle`")
        }
        _ => error!(Invalid, "this guest's exports don't fit petwright's WIT: {cause}"),
    }
}
