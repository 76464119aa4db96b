//! JSON Schemas, compiled once and then applied to values.
//!
//! A value is respelt, then checked, and a config is then given its defaults. The `jsonschema` crate judges each
//! keyword that tests a value. Keywords that lead to other schemas are followed here, since that crate puts no limit
//! on depth or work, and since respelling has to follow them too.

mod assertion;
mod check;
mod compile;
mod defaults;
mod node;
mod respell;
mod walk;

pub(crate) use compile::GuestSchemas;

use self::node::{JsonType, NodeId, SchemaNode};
use self::walk::{SchemaWalk, WalkContext};
use super::{Json, Object};
use crate::error::Result;

/// Resolves text whose schema has a `format`, such as `species`.
pub(crate) trait FormatResolver {
    /// The one spelling of `text`, or `None` if the format means nothing here.
    fn resolve(&self, format: &str, text: &str) -> Option<Result<String>>;
}

impl FormatResolver for () {
    fn resolve(&self, _: &str, _: &str) -> Option<Result<String>> {
        None
    }
}

#[derive(Debug)]
pub(crate) struct Schema {
    nodes: Vec<SchemaNode>,
    root: NodeId,
    /// The host's own schemas are trusted, and serde checks what respelling leaves.
    is_from_guest: bool,
}

/// It takes anything.
impl Default for Schema {
    fn default() -> Self {
        Self::of_host(&Json::Bool(true))
    }
}

/// What came of reading a value, and the steps of work that it took either way.
pub(crate) struct SchemaReading {
    pub(crate) outcome: Result<()>,
    pub(crate) steps: u64,
}

impl Schema {
    /// Respells a value in place, and checks it.
    pub(crate) fn read(&self, value: &mut Json, formats: &dyn FormatResolver) -> SchemaReading {
        let mut walk = SchemaWalk::new(self, formats);
        let outcome = walk.read(value, &[self.root]);
        SchemaReading { outcome, steps: walk.steps }
    }

    /// What stands for arguments that were left out.
    pub(crate) fn empty_value(&self) -> Json {
        let parts = SchemaWalk::new(self, &()).parts(&[self.root]).unwrap_or_default();
        let allows_only = |only: JsonType| parts.iter().any(|part| part.types.as_deref() == Some(&[only]));
        if allows_only(JsonType::Array) {
            Json::Array(Vec::new())
        } else if allows_only(JsonType::Null) {
            Json::Null
        } else {
            Object::new().into()
        }
    }
}

impl SchemaWalk<'_> {
    fn read(&mut self, value: &mut Json, nodes: &[NodeId]) -> Result<()> {
        self.respell(value, nodes, WalkContext::default())?;
        if self.schema.is_from_guest {
            self.check(value, nodes, WalkContext::default())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_is_respelt_as_its_schema_spells_it() {
        let schema = json!({"properties": {
            "max_speed": {"type": "integer"},
            "nap": {"type": ["integer", "string"], "format": "duration"},
            "gait": {"enum": ["tip-toe"]},
        }});
        let mut value = json!({"Max Speed": "20.0", "NAP": "1.5s", "gait": "Tip_Toe", "note": "hi"});
        Schema::of_host(&schema).read(&mut value, &()).outcome.unwrap();
        assert_eq!(value, json!({"max_speed": 20, "nap": 30, "gait": "tip-toe"}));
    }

    #[test]
    fn a_circular_schema_is_warned_of() {
        let mut schemas = GuestSchemas::default();
        schemas.compile("args", &json!({"anyOf": [{"$ref": "#"}, {"$ref": "#"}]}));
        assert!(schemas.into_warnings()[0].contains("circular"));
    }
}
