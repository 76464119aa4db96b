//! Reads a schema into nodes. What can't be used is passed over, with a warning.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use percent_encoding::percent_decode_str;

use super::Schema;
use super::assertion::{self, Assertion, AssertionCompiler, unusable};
use super::node::{ANYTHING, DefaultValue, JsonType, NOTHING, NodeId, SchemaNode, UNUSABLE};
use super::walk::{text_weight, weight};
use crate::error::{Error, Result, bail, error};
use crate::json::{Json, Object};
use crate::model::name;

const MAX_WARNINGS: usize = 32;
/// A reference may point into a `const` or a `default`, so the same part of a manifest can be copied many times.
const MAX_COPIED_WEIGHT: u64 = 300_000;

/// The keywords that only lead to other schemas for the same value.
const COMBINING: &[&str] = &["$ref", "allOf", "anyOf", "oneOf"];
/// The rest of those that [`SchemaCompiler::read_keyword`] knows, besides assertions.
const STRUCTURAL: &[&str] = &[
    "type",
    "format",
    "properties",
    "patternProperties",
    "additionalProperties",
    "unevaluatedProperties",
    "propertyNames",
    "required",
    "dependentRequired",
    "dependentSchemas",
    "dependencies",
    "prefixItems",
    "items",
    "additionalItems",
    "unevaluatedItems",
    "contains",
    "minContains",
    "maxContains",
    "not",
    "if",
    "then",
    "else",
];

/// Compiles the schemas of one manifest, which share its limits.
#[derive(Default)]
pub(crate) struct GuestSchemas {
    assertions: AssertionCompiler,
    copied_weight: u64,
    warnings: Vec<String>,
    warning_count: usize,
}

impl GuestSchemas {
    /// `location` is where the schema is in the manifest.
    pub(crate) fn compile(&mut self, location: &str, source: &Json) -> Schema {
        SchemaCompiler::new(source, location, Some(self)).compile()
    }

    /// As [`Self::compile`], for a schema whose defaults will be applied.
    pub(crate) fn compile_config(&mut self, source: &Json) -> Schema {
        let mut schema = self.compile("config", source);
        for (id, cause) in schema.unusable_defaults() {
            let node = &mut schema.nodes[id];
            node.default = None;
            self.warn(&below(&node.location, "default"), &cause);
        }
        schema
    }

    pub(crate) fn into_warnings(mut self) -> Vec<String> {
        if self.warning_count > MAX_WARNINGS {
            self.warnings.push(format!("its schemas have {} more warnings", self.warning_count - MAX_WARNINGS));
        }
        self.warnings
    }

    fn warn(&mut self, location: &str, cause: &Error) {
        self.warning_count += 1;
        if self.warning_count <= MAX_WARNINGS {
            self.warnings.push(format!("`{location}` is passed over: {cause}"));
        }
    }
}

impl Schema {
    /// For a schema that was generated from one of the host's own types.
    pub(crate) fn of_host(source: &Json) -> Self {
        SchemaCompiler::new(source, "", None).compile()
    }
}

struct SchemaCompiler<'a> {
    root: &'a Json,
    root_location: String,
    guest: Option<&'a mut GuestSchemas>,
    nodes: Vec<SchemaNode>,
    /// By address, so that a subschema is one node however many references reach it.
    ids: HashMap<*const Object, NodeId>,
    /// A queue rather than recursion, as a chain of references can be of any length.
    unread: VecDeque<(NodeId, &'a Object)>,
}

impl<'a> SchemaCompiler<'a> {
    fn new(root: &'a Json, location: &str, guest: Option<&'a mut GuestSchemas>) -> Self {
        let nothing = SchemaNode { types: Some(Vec::new()), has_own_rules: true, ..SchemaNode::default() };
        let unusable =
            SchemaNode { is_incomplete: true, has_unknown_members: true, has_own_rules: true, ..SchemaNode::default() };
        let nodes = vec![SchemaNode::default(), nothing, unusable];
        Self { root, root_location: shortened(location), guest, nodes, ids: HashMap::new(), unread: VecDeque::new() }
    }

    fn compile(mut self) -> Schema {
        let root = self.subschema(self.root, self.root_location.clone());
        while let Some((id, keywords)) = self.unread.pop_front() {
            let mut node = std::mem::take(&mut self.nodes[id]);
            self.read_keywords(&mut node, keywords);
            self.nodes[id] = node;
        }
        self.cut_cycles();
        Schema { nodes: self.nodes, root, is_from_guest: self.guest.is_some() }
    }

    fn warn(&mut self, location: &str, cause: &Error) {
        if let Some(guest) = &mut self.guest {
            guest.warn(location, cause);
        }
    }

    fn subschema(&mut self, source: &'a Json, location: String) -> NodeId {
        match source {
            Json::Bool(true) => ANYTHING,
            Json::Bool(false) => NOTHING,
            Json::Object(keywords) if keywords.is_empty() => ANYTHING,
            Json::Object(keywords) => *self.ids.entry(keywords).or_insert_with(|| {
                let id = self.nodes.len();
                self.nodes.push(SchemaNode { location, ..SchemaNode::default() });
                self.unread.push_back((id, keywords));
                id
            }),
            _ => {
                self.warn(&location, &error!(Invalid, "a schema must be an object, true or false"));
                UNUSABLE
            }
        }
    }

    fn subschemas(&mut self, list: &'a Json, location: &str) -> Result<Vec<NodeId>> {
        let list = list.as_array().filter(|list| !list.is_empty()).ok_or_else(|| unusable(list))?;
        let mut ids = Vec::new();
        for (index, source) in list.iter().enumerate() {
            ids.push(self.subschema(source, below(location, &index.to_string())));
        }
        Ok(ids)
    }

    fn read_keywords(&mut self, node: &mut SchemaNode, keywords: &'a Object) {
        for (keyword, argument) in keywords {
            let location = below(&node.location, keyword);
            let is_rule = STRUCTURAL.contains(&&**keyword) || assertion::KEYWORDS.contains(&&**keyword);
            node.has_own_rules |= is_rule;
            if let Err(cause) = self.read_keyword(node, keywords, keyword, argument, &location) {
                self.warn(&location, &cause);
                let leads_to_other_schemas = COMBINING.contains(&&**keyword) || keyword.ends_with("Ref");
                if leads_to_other_schemas {
                    node.all_of.push(UNUSABLE);
                }
                node.is_incomplete |= is_rule;
                node.has_unknown_members |= matches!(&**keyword, "properties" | "patternProperties" | "prefixItems");
            }
        }
        if node.has_unknown_members {
            // There is no telling which keys and items are the other ones.
            node.additional_properties = None;
            node.items = None;
        }
        let keys = node.required.iter().chain(node.dependent_schemas.iter().map(|(key, _)| key));
        let needs = node.dependent_required.iter().flat_map(|(key, needed)| needed.iter().chain([key]));
        node.visit_steps = keys.chain(needs).map(|key| text_weight(key)).sum::<u64>() + node.all_of.len() as u64;
        node.choice_steps = node.choices.iter().flatten().map(weight).sum();
    }

    fn read_keyword(
        &mut self,
        node: &mut SchemaNode,
        siblings: &'a Object,
        keyword: &str,
        argument: &'a Json,
        location: &str,
    ) -> Result<()> {
        if let Some(keyword) = assertion::KEYWORDS.iter().find(|known| **known == keyword) {
            return self.read_assertion(node, keyword, argument);
        }
        let mut subschema = || Some(self.subschema(argument, location.into()));
        // Before the draft of 2020, `items` could be a list, and `additionalItems` was for the rest.
        let has_listed_items = siblings.get("items").is_some_and(Json::is_array);
        match keyword {
            "additionalProperties" => node.additional_properties = subschema(),
            "unevaluatedProperties" => node.unevaluated_properties = subschema(),
            "propertyNames" => node.property_names = subschema(),
            "items" if !has_listed_items => node.items = subschema(),
            "additionalItems" if has_listed_items => node.items = subschema(),
            "unevaluatedItems" => node.unevaluated_items = subschema(),
            "contains" => node.contains = subschema(),
            "not" => node.not = subschema(),
            "if" => node.condition = subschema(),
            "then" => node.then = subschema(),
            "else" => node.otherwise = subschema(),
            "prefixItems" | "items" => node.prefix_items = self.subschemas(argument, location)?,
            "allOf" => node.all_of.extend(self.subschemas(argument, location)?),
            "anyOf" | "oneOf" => node.unions.push(self.subschemas(argument, location)?),
            "$ref" => node.all_of.push(self.follow(argument)?),
            "$dynamicRef" | "$recursiveRef" => bail!(Invalid, "only `$ref` is followed"),
            "type" => node.types = Some(types(argument)?),
            "format" => node.format = Some(argument.as_str().ok_or_else(|| unusable(argument))?.into()),
            "required" => node.required = keys(argument)?,
            "minContains" => node.min_contains = Some(argument.as_u64().ok_or_else(|| unusable(argument))?),
            "maxContains" => node.max_contains = Some(argument.as_u64().ok_or_else(|| unusable(argument))?),
            "properties" => self.read_properties(node, argument, location)?,
            "patternProperties" => self.read_pattern_properties(node, argument, location)?,
            "dependentRequired" | "dependentSchemas" | "dependencies" => {
                self.read_dependencies(node, argument, location)?;
            }
            "default" => {
                self.charge_copy(argument)?;
                node.default = Some(DefaultValue { value: argument.clone(), has_warned: false.into() });
            }
            "additionalItems" | "description" | "title" | "$defs" | "$schema" => {}
            // Any other word is an annotation, unless it looks like a misspelt keyword.
            _ => {
                let known = assertion::KEYWORDS.iter().chain(STRUCTURAL).chain(COMBINING).chain(&["default"]);
                if let Some(meant) = name::nearest(keyword, known.filter(|known| known.len() > 4))
                    && strsim::osa_distance(&keyword.to_lowercase(), &meant.to_lowercase()) <= 1
                {
                    bail!(Invalid, "did you mean `{meant}`?");
                }
            }
        }
        Ok(())
    }

    /// Respelling reads some of these too, as it must refuse a number or a word before it can rewrite it.
    fn read_assertion(&mut self, node: &mut SchemaNode, keyword: &'static str, argument: &Json) -> Result<()> {
        if let Some(assertion) = self.assertion(keyword, argument)? {
            node.assertions.push(assertion);
        }
        match keyword {
            "enum" => node.choices = argument.as_array().cloned(),
            "const" => {
                node.tag = argument.as_str().map(String::from);
                node.choices.get_or_insert_with(|| vec![argument.clone()]);
            }
            "minimum" => node.minimum = argument.as_f64(),
            "maximum" => node.maximum = argument.as_f64(),
            "exclusiveMinimum" => node.exclusive_minimum = argument.as_f64(),
            "minItems" => node.min_items = argument.as_u64(),
            "maxItems" => node.max_items = argument.as_u64(),
            "maxProperties" => node.max_properties = argument.as_u64(),
            _ => {}
        }
        Ok(())
    }

    fn assertion(&mut self, keyword: &'static str, argument: &Json) -> Result<Option<Arc<Assertion>>> {
        self.charge_copy(argument)?;
        match &mut self.guest {
            Some(guest) => Ok(Some(guest.assertions.get(keyword, argument)?)),
            None => Ok(None),
        }
    }

    fn charge_copy(&mut self, argument: &Json) -> Result<()> {
        if let Some(guest) = &mut self.guest {
            guest.copied_weight += weight(argument);
            if guest.copied_weight > MAX_COPIED_WEIGHT {
                bail!(Limit, "the manifest's schemas are over the limit of their size");
            }
        }
        Ok(())
    }

    fn follow(&mut self, reference: &Json) -> Result<NodeId> {
        let Some(pointer) = reference.as_str().and_then(|reference| reference.strip_prefix('#')) else {
            bail!(Invalid, "a reference must point within its own schema, as `#/$defs/name` does");
        };
        let decoded = percent_decode_str(pointer).decode_utf8_lossy();
        let Some(target) = self.root.pointer(pointer).or_else(|| self.root.pointer(&decoded)) else {
            bail!(Invalid, "the schema has no `#{}`", name::shorten(pointer, 100));
        };
        Ok(self.subschema(target, shortened(&format!("{}{decoded}", self.root_location))))
    }

    fn read_properties(&mut self, node: &mut SchemaNode, argument: &'a Json, location: &str) -> Result<()> {
        for (key, source) in argument.as_object().ok_or_else(|| unusable(argument))? {
            node.folded_keys.entry(name::fold(key).into_owned()).or_insert(node.properties.len());
            node.properties.insert(key.clone(), self.subschema(source, below(location, key)));
        }
        Ok(())
    }

    fn read_pattern_properties(&mut self, node: &mut SchemaNode, argument: &'a Json, location: &str) -> Result<()> {
        for (pattern, source) in argument.as_object().ok_or_else(|| unusable(argument))? {
            let location = below(location, pattern);
            match self.assertion("pattern", &pattern.as_str().into()) {
                Ok(Some(pattern)) => node.pattern_properties.push((pattern, self.subschema(source, location))),
                Ok(None) => {}
                Err(cause) => {
                    self.warn(&location, &cause);
                    node.is_incomplete = true;
                    node.has_unknown_members = true;
                }
            }
        }
        Ok(())
    }

    fn read_dependencies(&mut self, node: &mut SchemaNode, argument: &'a Json, location: &str) -> Result<()> {
        for (key, needs) in argument.as_object().ok_or_else(|| unusable(argument))? {
            match keys(needs) {
                Ok(needed) => node.dependent_required.push((key.clone(), needed)),
                Err(_) => node.dependent_schemas.push((key.clone(), self.subschema(needs, below(location, key)))),
            }
        }
        Ok(())
    }

    /// Cuts each link by which a schema would apply to the same value for ever.
    fn cut_cycles(&mut self) {
        #[derive(Clone, Copy, PartialEq)]
        enum CycleSearchState {
            Unseen,
            OnPath,
            Finished,
        }
        let mut links: Vec<Vec<NodeId>> =
            self.nodes.iter_mut().map(|node| node.subschemas_in_place().map(|id| *id).collect()).collect();
        let mut states = vec![CycleSearchState::Unseen; links.len()];
        for start in 0..links.len() {
            let mut path = vec![(start, 0)];
            while let Some((id, index)) = path.pop() {
                let Some(&next) = links[id].get(index) else {
                    states[id] = CycleSearchState::Finished;
                    continue;
                };
                states[id] = CycleSearchState::OnPath;
                path.push((id, index + 1));
                if states[next] == CycleSearchState::Unseen {
                    path.push((next, 0));
                } else if states[next] == CycleSearchState::OnPath {
                    links[id][index] = UNUSABLE;
                    let location = self.nodes[id].location.clone();
                    self.warn(&location, &error!(Invalid, "its reference is circular"));
                }
            }
        }
        for (node, links) in self.nodes.iter_mut().zip(links) {
            for (id, link) in node.subschemas_in_place().zip(links) {
                *id = link;
            }
        }
    }
}

fn types(argument: &Json) -> Result<Vec<JsonType>> {
    let mut types = Vec::new();
    for name in argument.as_array().map_or(std::slice::from_ref(argument), Vec::as_slice) {
        let json_type = name.as_str().and_then(JsonType::named).ok_or_else(|| unusable(name))?;
        if !types.contains(&json_type) {
            types.push(json_type);
        }
    }
    Ok(types)
}

fn keys(argument: &Json) -> Result<Vec<String>> {
    serde::Deserialize::deserialize(argument).map_err(|_| unusable(argument))
}

pub(super) fn below(location: &str, key: &str) -> String {
    shortened(&format!("{location}/{}", name::shorten(key, 60)))
}

/// Every node keeps its location, so a long one would be copied many times.
fn shortened(location: &str) -> String {
    name::shorten(location, 160).into_owned()
}
