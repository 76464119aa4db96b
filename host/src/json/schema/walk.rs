//! What respelling, checking and defaults share: finding the schemas that apply to a value, within limits.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::node::{NOTHING, NodeId, SchemaNode};
use super::{FormatResolver, Schema};
use crate::error::{Error, Result, bail, error};
use crate::json::{Json, quote};
use crate::model::name;

/// Enough for the deepest JSON that is parsed, with a union at each level, and well within a stack of 1 MiB.
const MAX_DEPTH: u16 = 300;
const MAX_STEPS: u64 = 5_000_000;

/// Schemas that all apply to one value.
pub(super) type Parts<'a> = SmallVec<[&'a SchemaNode; 2]>;
pub(super) type NodeIds = SmallVec<[NodeId; 2]>;

/// One pass of a schema over a value.
pub(super) struct SchemaWalk<'a> {
    pub(super) schema: &'a Schema,
    pub(super) formats: &'a dyn FormatResolver,
    pub(super) steps: u64,
    /// Once it is set, every step fails, so that a limit is never taken for an alternative that doesn't fit.
    is_too_deep: bool,
    /// Whether some text has become a number of ticks.
    pub(super) has_made_ticks: bool,
    /// Whether a required key that is missing takes its default.
    pub(super) fills_required_keys: bool,
    /// Counts the checks that passed only as far as is known, since a keyword was passed over.
    pub(super) incomplete_checks: u64,
}

/// How a walk came to a value.
#[derive(Clone, Copy, Default)]
pub(super) struct WalkContext {
    depth: u16,
    /// It has been respelt once already, so what looks like a remark is a key that some schema named.
    pub(super) is_second_pass: bool,
    /// Only yes or no is wanted, so errors have no message.
    pub(super) is_quiet: bool,
    /// It is under a keyword such as `not` or `if`, which respelling doesn't follow.
    pub(super) is_condition: bool,
}

impl WalkContext {
    pub(super) fn second_pass(self) -> Self {
        Self { is_second_pass: true, ..self }
    }

    pub(super) fn quiet(self) -> Self {
        Self { is_quiet: true, ..self }
    }

    pub(super) fn condition(self) -> Self {
        Self { is_condition: true, ..self }
    }

    pub(super) fn refusal(self, describe: impl FnOnce() -> Error) -> Error {
        if self.is_quiet { error!(Invalid, "") } else { describe() }
    }
}

impl<'a> SchemaWalk<'a> {
    pub(super) fn new(schema: &'a Schema, formats: &'a dyn FormatResolver) -> Self {
        Self {
            schema,
            formats,
            steps: 0,
            is_too_deep: false,
            has_made_ticks: false,
            fills_required_keys: false,
            incomplete_checks: 0,
        }
    }

    pub(super) fn node(&self, id: NodeId) -> &'a SchemaNode {
        &self.schema.nodes[id]
    }

    pub(super) fn spend(&mut self, steps: u64) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        self.check_limits()
    }

    pub(super) fn check_limits(&self) -> Result<()> {
        if self.is_too_deep {
            bail!(Limit, "the schema and the value nest deeper than the limit of {MAX_DEPTH} levels");
        }
        if self.steps > MAX_STEPS && self.schema.is_from_guest {
            bail!(Limit, "checking this against the schema is over the limit of 5 million steps");
        }
        Ok(())
    }

    /// Every recursive function starts with this, which also pays for going through the parts once.
    pub(super) fn descend(&mut self, context: WalkContext, parts: &[&SchemaNode], value: &Json) -> Result<WalkContext> {
        self.is_too_deep |= context.depth >= MAX_DEPTH;
        self.spend_on(parts, value)?;
        Ok(WalkContext { depth: context.depth + 1, ..context })
    }

    pub(super) fn spend_on(&mut self, parts: &[&SchemaNode], value: &Json) -> Result<()> {
        let each = value.as_str().map_or(1, text_weight);
        self.spend(1 + parts.iter().map(|part| each + part.visit_steps).sum::<u64>())
    }

    /// These schemas and all that they reach by `$ref` and `allOf`, each once.
    pub(super) fn parts(&mut self, nodes: &[NodeId]) -> Result<Parts<'a>> {
        if let [only] = *nodes
            && self.node(only).all_of.is_empty()
        {
            return Ok(smallvec::smallvec![self.node(only)]);
        }
        let mut parts = Parts::new();
        let mut seen = FxHashSet::default();
        let mut pending: NodeIds = nodes.iter().rev().copied().collect();
        while let Some(id) = pending.pop() {
            self.spend(1)?;
            if seen.insert(id) {
                parts.push(self.node(id));
                pending.extend(self.node(id).all_of.iter().rev().copied());
            }
        }
        Ok(parts)
    }

    /// A union's alternatives, with those that are only unions themselves replaced by theirs.
    pub(super) fn branches(&mut self, union: &[NodeId]) -> Result<Vec<Parts<'a>>> {
        let mut branches = Vec::new();
        let mut opened = FxHashSet::default();
        let mut pending: Vec<NodeId> = union.iter().rev().copied().collect();
        while let Some(id) = pending.pop() {
            self.spend(1)?;
            let parts = self.parts(&[id])?;
            let unions: SmallVec<[_; 1]> = parts.iter().flat_map(|part| &part.unions).collect();
            match unions[..] {
                [inner] if !parts.iter().any(|part| part.has_own_rules) => {
                    if opened.insert(inner.as_ptr()) {
                        pending.extend(inner.iter().rev());
                    }
                }
                _ => branches.push(parts),
            }
        }
        Ok(branches)
    }

    /// The key, such as `do`, whose fixed value tells these objects apart.
    pub(super) fn tag_key(&mut self, branches: &[Parts<'a>]) -> Result<Option<&'a str>> {
        let [first, _, ..] = branches else { return Ok(None) };
        'keys: for key in first.iter().flat_map(|part| part.properties.keys()) {
            for branch in branches {
                self.spend(branch.len() as u64 * text_weight(key))?;
                if self.tag(branch, key).is_none() {
                    continue 'keys;
                }
            }
            return Ok(Some(key));
        }
        Ok(None)
    }

    pub(super) fn tag(&self, branch: &[&SchemaNode], key: &str) -> Option<&'a str> {
        branch.iter().find_map(|part| self.node(*part.properties.get(key)?).tag.as_deref())
    }

    /// Adds the schemas that `properties`, `patternProperties` or `additionalProperties` give a key.
    pub(super) fn add_nodes_of_key(&mut self, part: &SchemaNode, key: &str, nodes: &mut NodeIds) -> Result<()> {
        self.spend(text_weight(key))?;
        let count = nodes.len();
        if let Some(&node) = part.properties.get(key) {
            nodes.push(node);
        }
        if !part.pattern_properties.is_empty() {
            let key = Json::from(key);
            for (pattern, node) in &part.pattern_properties {
                self.spend(pattern.steps_for(&key))?;
                if pattern.holds_for(&key) {
                    nodes.push(*node);
                }
            }
        }
        if nodes.len() == count
            && let Some(additional) = part.additional_properties
        {
            nodes.push(additional);
        }
        Ok(())
    }

    pub(super) fn nodes_of_key(&mut self, parts: &[&SchemaNode], key: &str) -> Result<NodeIds> {
        let mut nodes = NodeIds::new();
        for part in parts {
            self.add_nodes_of_key(part, key, &mut nodes)?;
        }
        Ok(nodes)
    }

    pub(super) fn nodes_of_item(&mut self, parts: &[&SchemaNode], index: usize) -> Result<NodeIds> {
        self.spend(parts.len() as u64)?;
        Ok(parts.iter().filter_map(|part| part.prefix_items.get(index).copied().or(part.items)).collect())
    }

    /// The error for a key that no schema takes. The hint is among the keys of the parts that refuse it.
    pub(super) fn unknown_key(&mut self, parts: &[&SchemaNode], key: &str) -> Error {
        let is_closed = |part: &SchemaNode| part.additional_properties == Some(NOTHING);
        let has_closed_part = parts.iter().any(|part| is_closed(part));
        let refusing = parts.iter().filter(|part| is_closed(part) || !has_closed_part);
        let known: Vec<&str> = refusing.flat_map(|part| part.properties.keys()).map(String::as_str).collect();
        self.unknown_word("key", key, &known).at_key(key)
    }

    pub(super) fn unknown_word(&mut self, noun: &str, word: &str, known: &[&str]) -> Error {
        match self.spend_on_hint(word, known) {
            Ok(()) => name::unknown(noun, word, known),
            Err(limit) => limit,
        }
    }

    /// A hint compares each letter of a word with each letter of the others.
    pub(super) fn spend_on_hint(&mut self, word: &str, known: &[&str]) -> Result<()> {
        let letters: usize = known.iter().map(|known| known.len() + 8).sum();
        self.spend(letters as u64 * text_weight(word))
    }
}

/// The error for a value of the wrong type.
pub(super) fn type_mismatch(nodes: &[&SchemaNode], value: &Json) -> Error {
    let mut wanted = Vec::new();
    for noun in nodes.iter().flat_map(|node| node.types.iter().flatten()).filter_map(|json_type| json_type.noun()) {
        if !wanted.contains(&noun) {
            wanted.push(noun);
        }
    }
    let wanted = if wanted.is_empty() { "nothing".into() } else { wanted.join(" or ") };
    error!(Invalid, "expected {wanted}, found {}", quote(value))
}

/// The steps that it costs to go through a value once.
pub(super) fn weight(value: &Json) -> u64 {
    match value {
        Json::String(text) => text_weight(text),
        Json::Array(items) => 1 + items.iter().map(weight).sum::<u64>(),
        Json::Object(object) => 1 + object.iter().map(|(key, value)| text_weight(key) + weight(value)).sum::<u64>(),
        _ => 1,
    }
}

pub(super) fn text_weight(text: &str) -> u64 {
    1 + text.len() as u64 / 16
}
