//! Taking the large modules that have no data out of a component, so that each is compiled once for all builds.
//!
//! Python's and JavaScript's tools keep the interpreter's code in such modules, and the script in the memory of another.
//! The component then imports what was taken out.

use std::collections::HashMap;
use std::convert::Infallible;

use wasm_encoder::reencode::{self, Reencode, ReencodeComponent, RoundtripReencoder};
use wasm_encoder::{
    Alias, Component, ComponentAliasSection, ComponentImportSection, ComponentOuterAliasKind, ComponentSectionId,
    ComponentTypeRef, CoreTypeSection, ModuleType, RawSection,
};
use wasmparser::types::EntityType;
use wasmparser::{Parser, Payload, WasmFeatures};

use super::core_module::types_of;
use super::function_cache::LEAST_CODE;

pub(super) struct Split<'a> {
    /// Each under the name that the rest imports it by.
    pub(super) modules: Vec<(String, &'a [u8])>,
    pub(super) rest: Vec<u8>,
}

/// The component must have passed `check_nesting`. Returns nothing if it has no module to share.
pub(super) fn split(component: &[u8]) -> Option<Split<'_>> {
    let mut shared = Vec::new();
    for payload in Parser::new(0).parse_all(component) {
        match payload.ok()? {
            // The types of the new imports would renumber these.
            Payload::CoreTypeSection(_) => return None,
            Payload::ModuleSection { unchecked_range, .. } => {
                let module = component.get(unchecked_range)?;
                shared.extend(is_worth_sharing(module).then(|| Some((module, type_of(module)?))).flatten());
            }
            _ => {}
        }
    }
    if shared.is_empty() {
        return None;
    }

    let (mut types, mut imports, mut modules) = (CoreTypeSection::new(), ComponentImportSection::new(), Vec::new());
    for (index, (module, module_type)) in (0..).zip(shared) {
        let name = format!("shared-module{index}");
        types.ty().module(&module_type);
        imports.import(&*name, ComponentTypeRef::Module(index));
        modules.push((name, module));
    }
    let mut rest = Component::new();
    rest.section(&types).section(&imports);
    Splitter { modules: &modules, depth: 0 }.parse_component(&mut rest, Parser::new(0), component).ok()?;
    Some(Split { modules, rest: rest.finish() })
}

fn is_worth_sharing(module: &[u8]) -> bool {
    let has_data = |payload| matches!(payload, Ok(Payload::DataSection(segments)) if segments.count() > 0);
    module.len() >= LEAST_CODE && !Parser::new(0).parse_all(module).any(has_data)
}

/// Nothing for a module with exceptions or typed references, whose types are harder to copy.
fn type_of(module: &[u8]) -> Option<ModuleType> {
    let types =
        types_of(module, WasmFeatures::WASM2 | WasmFeatures::EXTENDED_CONST | WasmFeatures::MULTI_MEMORY).ok()?;
    let (mut described, mut signatures) = (ModuleType::new(), HashMap::new());
    let mut convert = |described: &mut ModuleType, item| {
        Some(match item {
            EntityType::Func(id) => {
                let signature = RoundtripReencoder.func_type(types[id].unwrap_func().clone()).ok()?;
                wasm_encoder::EntityType::Function(*signatures.entry(id).or_insert_with(|| {
                    described.ty().func_type(&signature);
                    described.type_count() - 1
                }))
            }
            EntityType::Table(table) => RoundtripReencoder.table_type(table).ok()?.into(),
            EntityType::Memory(memory) => RoundtripReencoder.memory_type(memory).ok()?.into(),
            EntityType::Global(global) => RoundtripReencoder.global_type(global).ok()?.into(),
            _ => return None,
        })
    };
    for (from, name, item) in types.as_ref().core_imports()? {
        let item = convert(&mut described, item)?;
        described.import(from, name, item);
    }
    for (name, item) in types.as_ref().core_exports()? {
        let item = convert(&mut described, item)?;
        described.export(name, item);
    }
    Some(described)
}

/// Leaves an alias of its import in the place of each shared module.
struct Splitter<'a> {
    modules: &'a [(String, &'a [u8])],
    depth: u32,
}

impl Reencode for Splitter<'_> {
    type Error = Infallible;
}

impl ReencodeComponent for Splitter<'_> {
    fn push_depth(&mut self) {
        self.depth += 1;
    }

    fn pop_depth(&mut self) {
        self.depth -= 1;
    }

    fn module_index(&mut self, index: u32) -> u32 {
        self.outer_module_index(0, index)
    }

    /// The imports come before the outermost component's own modules.
    fn outer_module_index(&mut self, count: u32, index: u32) -> u32 {
        if count == self.depth { index.saturating_add(self.modules.len() as u32) } else { index }
    }

    fn parse_component_submodule(
        &mut self,
        component: &mut Component,
        _: Parser,
        module: &[u8],
    ) -> Result<(), reencode::Error> {
        match self.modules.iter().position(|(_, shared)| std::ptr::eq(*shared, module)) {
            Some(index) => {
                let kind = ComponentOuterAliasKind::CoreModule;
                let alias = Alias::Outer { kind, count: self.depth, index: index as u32 };
                component.section(ComponentAliasSection::new().alias(alias))
            }
            None => component.section(&RawSection { id: ComponentSectionId::CoreModule.into(), data: module }),
        };
        Ok(())
    }
}
