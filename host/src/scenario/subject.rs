//! What a step was about, so that a report needn't guess it from the wording.

use serde::Serialize;

use crate::json::Json;
use crate::world::World;

/// An entity, a block, or neither.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Subject {
    /// Its id, whether or not it is there. For a pattern, the one that was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<String>,
    /// The block's world.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub world: Option<String>,
    /// The block's cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<[i32; 3]>,
    /// The id of the entity that a distance is measured from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<String>,
}

impl Subject {
    pub(super) fn entity(id: Option<&str>) -> Self {
        Self { entity: id.map(String::from), ..Self::default() }
    }

    /// The entity that the keys of an action or an event say it is about.
    pub(super) fn named_in<'a>(field: impl Fn(&str) -> Option<&'a Json>) -> Self {
        Self::entity(["id", "who", "target", "to"].into_iter().find_map(|key| field(key)?.as_str()))
    }

    /// A command's arguments may have any names, so it is the first of them that is the id of an entity.
    pub(super) fn among_arguments(args: &Json, world: &World) -> Self {
        let mut texts = args.as_object().into_iter().flatten().filter_map(|(_, value)| value.as_str());
        Self::entity(texts.find(|text| world.entities.get(text).is_some()))
    }
}
