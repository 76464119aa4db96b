//! How things stand now, for a viewer that hasn't seen the events so far.

use serde_json::{Map, Value, json};

use crate::json::{self, Object};
use crate::world::declarations::{Noun, looks_in_force};
use crate::world::state;
use crate::{Event, Host, Position};

impl Host {
    /// An entity's id, kind, place and attributes, if it is there.
    pub fn state(&self, id: &str) -> Option<Map<String, Value>> {
        let world = self.world();
        world.entities.get(id).map(|id| state::describe(world, id))
    }

    /// A `state` event for each entity.
    pub fn states(&self) -> impl Iterator<Item = Event> {
        self.world().entities.iter().map(|body| self.view("state", state::describe(self.world(), body.id)))
    }

    /// Whether a player should be shown an entity, its glow and its particles.
    pub fn is_shown_to(&self, id: &str, viewer: &str) -> bool {
        let entities = &self.world().entities;
        let (Some(id), Some(viewer)) = (entities.get(id), entities.get(viewer)) else { return false };
        entities.is_shown_to(id, viewer)
    }

    /// A `sky` event for each world, the default one first: `world`, `ground`, `time`, `night`, `cycle`, `moon`,
    /// `rain`, `difficulty` and `temperature`.
    pub fn skies(&self) -> impl Iterator<Item = Event> {
        let worlds = &self.world().worlds;
        worlds.ids().map(|id| self.view("sky", worlds.describe(id)))
    }

    /// `block` events that, in order, turn each world's bare ground into its terrain as it is now.
    pub fn terrain(&self) -> impl Iterator<Item = Event> {
        let worlds = &self.world().worlds;
        worlds.ids().flat_map(move |id| {
            let fills = worlds[id].map.fills();
            fills.map(move |(region, block)| Event::of_host(self.now(), None, worlds.fill_event(id, region, block)))
        })
    }

    /// A `species` event for a kind of entity: `id`, `name`, `width`, `height`, `hostile`, and `like` if it copies
    /// another. The size is its hit box before `scale` and `baby`.
    pub fn species(&self, kind: &str) -> Option<Event> {
        let table = &self.world().entities.species;
        let species = &table[table.get(kind)?];
        let mut fields = json::object([
            ("id", (*species.id).into()),
            ("name", species.name.as_str().into()),
            ("width", species.width.into()),
            ("height", species.height.into()),
            ("hostile", species.hostile.into()),
        ]);
        if let Some(like) = &species.like {
            fields.insert("like".into(), like.as_str().into());
        }
        Some(self.view("species", fields))
    }

    /// The waypoints ahead of an entity, the next first. There are none unless it is on its way somewhere.
    pub fn path(&self, id: &str) -> impl Iterator<Item = Position> {
        let world = self.world();
        world
            .entities
            .get(id)
            .into_iter()
            .flat_map(|id| world.motions.waypoints(id))
            .map(|point| point.to_array().into())
    }

    /// The kinds of block that the world and the guests declare.
    pub fn blocks(&self) -> impl Iterator<Item = &str> {
        self.world().worlds.blocks.names()
    }

    /// The items that the world and the guests declare.
    pub fn items(&self) -> impl Iterator<Item = &str> {
        self.world().declarations.item_names()
    }

    /// What the loaded guests offer to players. It changes only with a `guest` event, a `declare` or new limits.
    ///
    /// | Key | Holds |
    /// |---|---|
    /// | `commands` | A list of `guest`, `command`, `description`, `args` (a JSON Schema) and `permission` |
    /// | `blocks`, `items` | The names that guests declare |
    /// | `looks` | `species`, `blocks` and `items`, each an object of looks by name |
    pub fn catalogue(&self) -> Value {
        let declarations = &self.world().declarations;
        json!({
            "commands": self.runtime.describe_commands(),
            "blocks": declarations.names_from_guests(Noun::Block),
            "items": declarations.names_from_guests(Noun::Item),
            "looks": looks_in_force(self.world()),
        })
    }

    fn view(&self, name: &'static str, fields: Object) -> Event {
        Event::of_json(self.now(), None, name, fields)
    }
}
