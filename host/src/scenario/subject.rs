//! What a step was about, so that a report needn't guess it from the wording.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::Position;
use crate::json::Json;
use crate::world::World;
use crate::world::terrain::WorldId;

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

    pub(super) fn block(world: &World, world_id: WorldId, at: IVec3) -> Self {
        Self { world: Some(world.worlds[world_id].name.to_string()), block: Some(at.to_array()), ..Self::default() }
    }

    /// The entity, or else the block, that the keys of an action or an event say it is about.
    pub(super) fn named_in<'a>(field: impl Fn(&str) -> Option<&'a Json>, world: &World) -> Self {
        let id = ["id", "who", "target", "to"].into_iter().find_map(|key| field(key)?.as_str());
        let cell = field("at").and_then(|at| Position::deserialize(at).ok()?.cell().ok());
        let world_id = world.worlds.find_or(field("world").and_then(Json::as_str), None);
        match (id, cell, world_id) {
            (None, Some(cell), Ok(world_id)) => Self::block(world, world_id, cell),
            _ => Self::entity(id),
        }
    }

    /// A command's arguments may have any names, so it is the first of them that is the id of an entity.
    pub(super) fn among_arguments(args: &Json, world: &World) -> Self {
        let mut texts = args.as_object().into_iter().flatten().filter_map(|(_, value)| value.as_str());
        Self::entity(texts.find(|text| world.entities.get(text).is_some()))
    }
}
