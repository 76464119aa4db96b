//! What can be said of a guest without loading it, and why a file isn't one.

use std::sync::Arc;

use serde_json::json;
use wasmparser::{CanonicalFunction, Parser, Payload};
use wasmtime::component::Component;
use wasmtime::component::types::ComponentItem;

use super::Plugin;
use super::manifest::Manifest;
use crate::SpeciesTable;
use crate::error::{Error, bail, error};
use crate::json::{Json, Object};
use crate::model::{name, pattern};
use crate::runtime::bindings::{PACKAGE, VERSION};
use crate::world::{EntityPattern, PatternAuthor, World};

const MAX_DEPTH: usize = 100;

impl Plugin {
    /// Its `imports` and `exports`, by interface, and the `manifest` that it declares, with the fuel filled in.
    pub fn describe(&self) -> Json {
        let (imports, exports) = interfaces(self.code.pre.component());
        let mut manifest = self.manifest.source.clone();
        manifest["fuel"] = json!({"base": self.manifest.fuel.base, "per_entity": self.manifest.fuel.per_entity});
        json!({"imports": imports, "exports": exports, "manifest": manifest})
    }

    pub(crate) fn is_same_build(&self, other: &Self) -> bool {
        match (&self.origin, &other.origin) {
            (Some(one), Some(other)) => Arc::ptr_eq(one, other) || one.wasm == other.wasm,
            _ => Arc::ptr_eq(&self.code, &other.code),
        }
    }

    /// A copy that can be checked alone. It requires nothing, and names no attribute or species that it may be
    /// counting on another guest for.
    pub(crate) fn without_dependencies(&self) -> Result<Self, Error> {
        if self.manifest.requirements.is_empty() {
            return Ok(self.clone());
        }
        let world = World::new(SpeciesTable::default(), None);
        let declared = &self.manifest.source;
        let declares = |section: &str, word: &str| {
            declared[section].as_object().is_some_and(|names| pattern::field(names, &name::fold(word)).is_some())
        };
        let is_foreign_attribute = |key: &str| {
            let trial = EntityPattern::new(&json!({key: null}), PatternAuthor::Guest, &world);
            !declares("attributes", key) && trial.is_err_and(|error| error.blames_key())
        };

        let mut source = declared.clone();
        source["requires"] = json!({});
        for claim in source.get_mut("claims").and_then(Json::as_array_mut).into_iter().flatten() {
            remove_keys(&mut claim["pattern"], &is_foreign_attribute);
        }
        for (attribute, declaration) in declared["attributes"].as_object().into_iter().flatten() {
            let mut scope = declaration["for"].clone();
            remove_keys(&mut scope, &is_foreign_attribute);
            if scope != declaration["for"] {
                bail!(Invalid, "the `for` of `{attribute}` may use only the host's attributes");
            }
        }
        let species = source.get_mut("species").and_then(Json::as_object_mut).into_iter().flat_map(Object::values_mut);
        for traits in species.filter_map(Json::as_object_mut) {
            let like = traits.get("like").and_then(Json::as_str);
            if like.is_some_and(|like| !declares("species", like) && world.entities.species.get(like).is_none()) {
                traits.shift_remove("like");
            }
        }
        Ok(Self { manifest: Manifest::parse(&source.to_string())?.into(), ..self.clone() })
    }
}

/// Takes the unwanted keys out of a pattern for an entity, under `not` and `any` too.
fn remove_keys(pattern: &mut Json, is_unwanted: &dyn Fn(&str) -> bool) {
    match pattern {
        Json::Array(alternatives) => {
            for alternative in alternatives {
                remove_keys(alternative, is_unwanted);
            }
        }
        Json::Object(keys) => keys.retain(|key, value| {
            if name::same(key, "not") || name::same(key, "any") {
                remove_keys(value, is_unwanted);
                return true;
            }
            !is_unwanted(key)
        }),
        _ => {}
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

/// The library that rewrites a component recurses into each part, and panics on one that is cut short.
pub(crate) fn check_nesting(component: &[u8]) -> Result<(), Error> {
    let mut depth = 0;
    for payload in Parser::new(0).parse_all(component).map_while(Result::ok) {
        match payload {
            Payload::ModuleSection { unchecked_range, .. } | Payload::ComponentSection { unchecked_range, .. }
                if unchecked_range.end > component.len() =>
            {
                bail!(Invalid, "this wasm is damaged or cut short: a part of it ends after the file does")
            }
            Payload::Version { .. } if depth == MAX_DEPTH => {
                bail!(Limit, "this wasm has components inside components, over the limit of {MAX_DEPTH} deep")
            }
            Payload::Version { .. } => depth += 1,
            Payload::End(_) => depth -= 1,
            _ => {}
        }
    }
    Ok(())
}

/// Says in plain words why a component can't be linked.
pub(crate) fn explain_misfit(component: &Component, cause: &wasmtime::Error) -> Error {
    let (imports, exports) = interfaces(component);
    let mut versions = imports
        .iter()
        .chain(&exports)
        .filter_map(|name| name.strip_prefix(PACKAGE)?.strip_prefix('/')?.split('@').nth(1));
    let cause = format!("{cause:#}");
    match versions.find_map(explain_if_newer) {
        Some(error) => error,
        _ if let Some(import) = imports.iter().find(|import| cause.contains(&format!("`{import}`"))) => {
            error!(Invalid, "this guest imports `{import}`, which this host lacks or has in another shape ({cause})")
        }
        _ if !exports.iter().any(|export| export.starts_with("petwright:plugin/lifecycle@")) => {
            error!(Invalid, "this component is no guest: it doesn't export `petwright:plugin/lifecycle`")
        }
        _ => error!(Invalid, "this guest's exports don't fit petwright's WIT: {cause}"),
    }
}

/// A guest for a later WIT loads if the host has all that it uses, so this is only for one that doesn't.
pub(super) fn explain_if_newer(version: &str) -> Option<Error> {
    let numbers = |version: &str| version.split('.').map(|part| part.parse().unwrap_or(0)).collect::<Vec<u32>>();
    (numbers(version) > numbers(VERSION)).then(|| {
        error!(
            Invalid,
            "this guest was built for WIT {version}, which is newer than this host's {VERSION}; update petwright"
        )
    })
}
