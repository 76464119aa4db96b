//! Making a component of a core module. One with no WIT in it is checked against the host's own, and given that.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use wasmparser::types::{EntityType, Types};
use wasmparser::{CompositeInnerType, Parser, Payload, ValType, ValidPayload, Validator, WasmFeatures};
use wit_component::{ComponentEncoder, StringEncoding};
use wit_parser::abi::{AbiVariant, WasmType};
use wit_parser::{Resolve, SourceMap, WorldId, WorldItem};

use crate::error::{Error, Result, bail, error};
use crate::model::name;
use crate::runtime::bindings::{PACKAGE, VERSION, WIT_FILES};
use crate::runtime::guests::inspection::explain_if_newer;
use crate::runtime::wasi;

/// What comes before an export's name, in that of the function which frees its result.
const POST_RETURN: &str = "cabi_post_";
const REALLOC: &str = "cabi_realloc";
const OPTIONAL_EXPORTS: [&str; 5] = ["ticker", "packed-ticker", "listener", "commands", "callbacks"];

/// The module must be valid, since the encoder panics on one that is cut short.
pub(super) fn into_component(module: &[u8]) -> Result<Vec<u8>> {
    let with_wit = if has_wit(module) { None } else { Some(add_wit(module)?) };
    // WASI's adapter gets its memory from `cabi_realloc`. If it grew the memory itself, Go's heap would overwrite it.
    ComponentEncoder::default()
        .module(with_wit.as_deref().unwrap_or(module))
        .and_then(|encoder| encoder.adapter(wasi::PREVIEW1, wasi::PREVIEW1_ADAPTER))
        .and_then(|encoder| encoder.validate(true).encode())
        .map_err(cant_be_a_guest)
}

fn cant_be_a_guest(cause: impl fmt::Display) -> Error {
    error!(Invalid, "this wasm module can't be made into a guest: {cause:#}")
}

/// Generated bindings leave their WIT in a section whose name starts with this.
fn has_wit(module: &[u8]) -> bool {
    let is_wit = |payload| matches!(payload, Payload::CustomSection(it) if it.name().starts_with("component-type"));
    Parser::new(0).parse_all(module).map_while(Result::ok).any(is_wit)
}

fn add_wit(module: &[u8]) -> Result<Vec<u8>> {
    let types = types_of(module, WasmFeatures::all())?;
    let exports: BTreeMap<_, _> = types.as_ref().core_exports().into_iter().flatten().collect();
    let version = version_named_in(exports.keys().copied());
    let mut wit = Wit::at_version(version)?;
    let explain = |misfit| explain_if_newer(version).unwrap_or(misfit);

    let everything = wit.add_world("everything", OPTIONAL_EXPORTS.into_iter())?;
    check_exports(&types, &exports, &wit.exports_of(everything)).map_err(explain)?;
    let is_exported =
        |interface: &&str| exports.keys().any(|name| name.starts_with(&format!("{PACKAGE}/{interface}@")));
    let world = wit.add_world("guest", OPTIONAL_EXPORTS.into_iter().filter(is_exported))?;
    require_exports(&exports, &wit.exports_of(world))?;
    let mut imports = wit.imports_of(world);
    imports.insert(wasi::PREVIEW1.into(), preview1_functions()?);
    check_imports(&types, &imports).map_err(explain)?;

    let mut module = module.to_vec();
    wit_component::embed_component_metadata(&mut module, &wit.resolve, world, StringEncoding::UTF8)
        .map_err(cant_be_a_guest)?;
    Ok(module)
}

/// Passes over the functions' bodies.
pub(super) fn types_of(module: &[u8], features: WasmFeatures) -> Result<Types> {
    let mut validator = Validator::new_with_features(features);
    for payload in Parser::new(0).parse_all(module) {
        if let ValidPayload::End(types) = payload.and_then(|it| validator.payload(&it)).map_err(cant_be_a_guest)? {
            return Ok(types);
        }
    }
    Err(cant_be_a_guest("it has no end"))
}

/// A module keeps the version that it was written for, and is then linked as a component of that version would be.
fn version_named_in<'a>(mut exports: impl Iterator<Item = &'a str>) -> &'a str {
    let version_in = |export: &'a str| Some(export.strip_prefix(PACKAGE)?.split_once('@')?.1.split_once('#')?.0);
    let named = exports.find_map(|export| version_in(export).filter(|it| semver::Version::parse(it).is_ok()));
    named.unwrap_or(VERSION)
}

/// The parameters and results of a core function.
#[derive(Clone, PartialEq)]
struct Signature(Vec<ValType>, Vec<ValType>);

impl Signature {
    fn of(types: &Types, item: EntityType) -> Option<Self> {
        let EntityType::Func(id) = item else { return None };
        let CompositeInnerType::Func(function) = &types[id].composite_type.inner else { return None };
        Some(Self(function.params().into(), function.results().into()))
    }

    /// `what` says which import or export this is the right signature for.
    fn check(&self, found: Option<Self>, what: fmt::Arguments) -> Result<()> {
        match found {
            Some(found) if found == *self => Ok(()),
            Some(found) => bail!(Invalid, "{what} must be `{self}`, and is `{found}`"),
            None => bail!(Invalid, "{what} must be `{self}`, and is no function"),
        }
    }
}

/// As WebAssembly's text format writes it.
impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(func")?;
        for (keyword, types) in [("param", &self.0), ("result", &self.1)] {
            if !types.is_empty() {
                write!(f, " ({keyword}{})", types.iter().map(|it| format!(" {it}")).collect::<String>())?;
            }
        }
        f.write_str(")")
    }
}

/// By name.
type Functions = BTreeMap<String, Signature>;

struct Wit<'a> {
    resolve: Resolve,
    version: &'a str,
}

impl<'a> Wit<'a> {
    fn at_version(version: &'a str) -> Result<Self> {
        let mut sources = SourceMap::new();
        for (file, text) in WIT_FILES {
            sources.push_str(file, text.replace(&format!("{PACKAGE}@{VERSION}"), &format!("{PACKAGE}@{version}")));
        }
        let mut resolve = Resolve::default();
        let parsed = sources.parse().map_err(|(_, cause)| cant_be_a_guest(cause))?;
        resolve.push_group(parsed).map_err(cant_be_a_guest)?;
        Ok(Self { resolve, version })
    }

    /// A world of every import, `lifecycle`, and these other exports.
    fn add_world<'b>(&mut self, name: &str, others: impl Iterator<Item = &'b str>) -> Result<WorldId> {
        let version = self.version;
        let exports = ["lifecycle"].into_iter().chain(others).map(|it| format!("export {PACKAGE}/{it}@{version};"));
        let items = format!("include {PACKAGE}/imports@{version}; {}", exports.collect::<String>());
        let source = format!("package petwright:{name}; world {name} {{ {items} }}");
        let package = self.resolve.push_source(name, &source).map_err(cant_be_a_guest)?;
        self.resolve.select_world(&[package], None).map_err(cant_be_a_guest)
    }

    /// By the name of the module that they come from.
    fn imports_of(&self, world: WorldId) -> BTreeMap<String, Functions> {
        let imports = self.resolve.worlds[world].imports.values();
        imports.filter_map(|item| self.functions_of(item, AbiVariant::GuestImport)).collect()
    }

    fn exports_of(&self, world: WorldId) -> Functions {
        let mut exports = Functions::new();
        let items = self.resolve.worlds[world].exports.values();
        for (interface, functions) in items.filter_map(|item| self.functions_of(item, AbiVariant::GuestExport)) {
            exports.extend(functions.into_iter().map(|(name, signature)| (format!("{interface}#{name}"), signature)));
        }
        exports.insert(REALLOC.into(), Signature(vec![ValType::I32; 4], vec![ValType::I32]));
        exports
    }

    fn functions_of(&self, item: &WorldItem, side: AbiVariant) -> Option<(String, Functions)> {
        let WorldItem::Interface { id, .. } = item else { return None };
        let functions = self.resolve.interfaces[*id].functions.iter().map(|(name, function)| {
            let flat = self.resolve.wasm_signature(side, function);
            let [params, results] = [flat.params, flat.results].map(|types| types.iter().map(core_type).collect());
            (name.clone(), Signature(params, results))
        });
        Some((self.resolve.id_of(*id)?, functions.collect()))
    }
}

fn core_type(flat: &WasmType) -> ValType {
    match flat {
        WasmType::I32 | WasmType::Pointer | WasmType::Length => ValType::I32,
        WasmType::I64 | WasmType::PointerOrI64 => ValType::I64,
        WasmType::F32 => ValType::F32,
        WasmType::F64 => ValType::F64,
    }
}

fn preview1_functions() -> Result<Functions> {
    let types = types_of(wasi::PREVIEW1_ADAPTER, WasmFeatures::all())?;
    let exports = types.as_ref().core_exports().into_iter().flatten();
    Ok(exports.filter_map(|(name, item)| Some((name.into(), Signature::of(&types, item)?))).collect())
}

/// A module may export other things too, so only a name that is meant for the host must be right.
fn check_exports(types: &Types, exports: &BTreeMap<&str, EntityType>, known: &Functions) -> Result<()> {
    let is_meant_for_host = |name: &str| name == REALLOC || name.contains("petwright:") || name.contains(":plugin/");
    for name in exports.keys().filter(|name| !is_meant_for_host(name)) {
        // A bare `tick`, with no full name beside it, would never be called.
        let (prefix, bare) = name.strip_prefix(POST_RETURN).map_or(("", *name), |bare| (POST_RETURN, bare));
        let full_names = known.keys().filter(|full| full.ends_with(&format!("#{bare}")));
        let full_names: Vec<_> = full_names.map(|full| format!("{prefix}{full}")).collect();
        if !full_names.is_empty() && full_names.iter().all(|full| !exports.contains_key(full.as_str())) {
            bail!(Invalid, "the export `{name}` must be named `{}`", full_names.join("` or `"));
        }
    }
    for (&name, &item) in exports.iter().filter(|(name, _)| is_meant_for_host(name)) {
        let freed = name.strip_prefix(POST_RETURN);
        let Some(wanted) = known.get(freed.unwrap_or(name)) else {
            return Err(name::unknown("export", freed.unwrap_or(name), known.keys()));
        };
        let wanted = if freed.is_some() { Signature(wanted.1.clone(), Vec::new()) } else { wanted.clone() };
        wanted.check(Signature::of(types, item), format_args!("the export `{name}`"))?;
    }
    Ok(())
}

fn require_exports(exports: &BTreeMap<&str, EntityType>, wanted: &Functions) -> Result<()> {
    let missing = wanted.iter().filter(|(name, _)| !exports.contains_key(name.as_str()));
    let mut missing: BTreeSet<_> = missing.map(|(name, signature)| format!("`{name}` as `{signature}`")).collect();
    if !matches!(exports.get("memory"), Some(EntityType::Memory(memory)) if !memory.memory64) {
        missing.insert("a 32-bit memory as `memory`".into());
    }
    if !missing.is_empty() {
        bail!(Invalid, "this wasm module is no guest yet: it must export {}", Vec::from_iter(missing).join(", and "));
    }
    Ok(())
}

fn check_imports(types: &Types, known: &BTreeMap<String, Functions>) -> Result<()> {
    for (from, name, item) in types.as_ref().core_imports().into_iter().flatten() {
        let short = name::shorten(name, 60);
        let Some(functions) = known.get(from) else {
            let callable = known.iter().filter(|(_, functions)| !functions.is_empty()).map(|(module, _)| module);
            return Err(name::unknown("module", from, callable).context(format_args!("the import `{short}`")));
        };
        let Some(wanted) = functions.get(name) else {
            if let Some((home, _)) = known.iter().find(|(_, functions)| functions.contains_key(name)) {
                bail!(Invalid, "`{from}` has no function `{short}`; did you mean the one in `{home}`?");
            }
            return Err(
                name::unknown("function", name, functions.keys()).context(format_args!("an import from `{from}`"))
            );
        };
        wanted.check(Signature::of(types, item), format_args!("the import `{name}` from `{from}`"))?;
    }
    Ok(())
}
