//! One schema or subschema, with its keywords read.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use indexmap::IndexMap;

use super::assertion::Assertion;
use crate::json::{Json, as_number};

pub(super) type NodeId = usize;

/// The schema `true`.
pub(super) const ANYTHING: NodeId = 0;
/// The schema `false`.
pub(super) const NOTHING: NodeId = 1;
/// Stands for a subschema that can't be used, and so takes anything.
pub(super) const UNUSABLE: NodeId = 2;

#[derive(Debug, Default)]
pub(super) struct SchemaNode {
    /// Where it is in the manifest, for warnings.
    pub(super) location: String,
    /// Whether it says anything besides `$ref`, `allOf`, `anyOf` and `oneOf`.
    pub(super) has_own_rules: bool,
    /// Whether a keyword was passed over, so that a value which passes might not truly fit.
    pub(super) is_incomplete: bool,
    /// Whether what was passed over might have accounted for some keys or items.
    pub(super) has_unknown_members: bool,

    pub(super) types: Option<Vec<JsonType>>,
    pub(super) format: Option<String>,
    /// From `enum` or `const`.
    pub(super) choices: Option<Vec<Json>>,
    /// The `const`, if it is text.
    pub(super) tag: Option<String>,
    pub(super) minimum: Option<f64>,
    pub(super) maximum: Option<f64>,
    pub(super) exclusive_minimum: Option<f64>,
    pub(super) assertions: Vec<Arc<Assertion>>,
    pub(super) default: Option<DefaultValue>,

    pub(super) properties: IndexMap<String, NodeId>,
    /// Indexes into `properties`, by the folded key.
    pub(super) folded_keys: HashMap<String, usize>,
    pub(super) pattern_properties: Vec<(Arc<Assertion>, NodeId)>,
    pub(super) additional_properties: Option<NodeId>,
    pub(super) unevaluated_properties: Option<NodeId>,
    pub(super) property_names: Option<NodeId>,
    pub(super) max_properties: Option<u64>,
    pub(super) required: Vec<String>,
    pub(super) dependent_required: Vec<(String, Vec<String>)>,

    pub(super) prefix_items: Vec<NodeId>,
    pub(super) items: Option<NodeId>,
    pub(super) unevaluated_items: Option<NodeId>,
    pub(super) min_items: Option<u64>,
    pub(super) max_items: Option<u64>,
    pub(super) contains: Option<NodeId>,
    pub(super) min_contains: Option<u64>,
    pub(super) max_contains: Option<u64>,

    /// From `$ref` and `allOf`.
    pub(super) all_of: Vec<NodeId>,
    /// From `anyOf` and `oneOf`, which mean the same here.
    pub(super) unions: Vec<Vec<NodeId>>,
    pub(super) not: Option<NodeId>,
    pub(super) condition: Option<NodeId>,
    pub(super) then: Option<NodeId>,
    pub(super) otherwise: Option<NodeId>,
    pub(super) dependent_schemas: Vec<(String, NodeId)>,

    /// The steps that it costs to go once through its lists of keys and subschemas.
    pub(super) visit_steps: u64,
    /// The steps that it costs to go once through its choices.
    pub(super) choice_steps: u64,
}

#[derive(Debug)]
pub(super) struct DefaultValue {
    pub(super) value: Json,
    /// A config is read again at each start, and one warning is enough.
    pub(super) has_warned: AtomicBool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum JsonType {
    Null,
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

impl JsonType {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "null" => Self::Null,
            "boolean" => Self::Boolean,
            "integer" => Self::Integer,
            "number" => Self::Number,
            "string" => Self::String,
            "array" => Self::Array,
            "object" => Self::Object,
            _ => return None,
        })
    }

    /// Null has none, as it only ever means that a value may be left out.
    pub(super) fn noun(self) -> Option<&'static str> {
        Some(match self {
            Self::Null => return None,
            Self::Boolean => "true or false",
            Self::Integer => "a whole number",
            Self::Number => "a number",
            Self::String => "text",
            Self::Array => "a list",
            Self::Object => "an object",
        })
    }
}

impl SchemaNode {
    pub(super) fn allows(&self, json_type: JsonType) -> bool {
        self.types.as_ref().is_none_or(|types| types.contains(&json_type))
    }

    pub(super) fn is_duration(&self) -> bool {
        self.format.as_deref() == Some("duration")
    }

    /// Whether its `type` takes the value as it stands.
    pub(super) fn takes(&self, value: &Json) -> bool {
        match value {
            Json::Null => self.allows(JsonType::Null),
            Json::Bool(_) => self.allows(JsonType::Boolean),
            Json::Number(number) => {
                let is_whole = number.as_f64().is_some_and(|number| number.fract() == 0.0);
                self.allows(JsonType::Number) || (is_whole && self.allows(JsonType::Integer))
            }
            Json::String(_) => self.allows(JsonType::String),
            Json::Array(_) => self.allows(JsonType::Array),
            Json::Object(_) => self.allows(JsonType::Object),
        }
    }

    /// Whether its `type` might take the value once that is respelt.
    pub(super) fn could_take(&self, value: &Json) -> bool {
        let is_numeric = self.allows(JsonType::Number) || self.allows(JsonType::Integer);
        self.takes(value) || (is_numeric && as_number(value).is_some())
    }

    /// Whether more of it may apply, depending on the value.
    pub(super) fn has_cases(&self) -> bool {
        !self.unions.is_empty() || self.condition.is_some() || !self.dependent_schemas.is_empty()
    }

    /// The subschemas that apply to the same value as it does.
    pub(super) fn subschemas_in_place(&mut self) -> impl Iterator<Item = &mut NodeId> {
        let listed = self.all_of.iter_mut().chain(self.unions.iter_mut().flatten());
        let single = [&mut self.not, &mut self.condition, &mut self.then, &mut self.otherwise].into_iter().flatten();
        listed.chain(single).chain(self.dependent_schemas.iter_mut().map(|(_, node)| node))
    }
}
