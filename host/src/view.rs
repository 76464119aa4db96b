//! What it takes to draw a world from scratch, for a viewer that hasn't seen the events so far.

use crate::event::fields;
use crate::json::Object;
use crate::world::RealmId;
use crate::{Event, Host, Position};

impl Host {
    /// A `sky` event for each world, the default one first: `world`, `ground`, `time`, `night`, `cycle`, `moon`,
    /// `rain`, `difficulty` and `temperature`.
    pub fn skies(&self) -> impl Iterator<Item = Event> {
        self.realms().map(|realm| self.sight("sky", self.runtime.world.describe_realm(realm)))
    }

    /// `block` events that, in order, turn each world's bare ground into its terrain as it is now.
    pub fn terrain(&self) -> impl Iterator<Item = Event> {
        let world = &self.runtime.world;
        self.realms().flat_map(move |realm| {
            let fills = world[realm].terrain.fills();
            fills.map(move |(region, block)| self.sight("block", world.describe_fill(realm, region, block)))
        })
    }

    /// A `species` event for a kind of entity: `id`, `name`, `width`, `height`, `hostile`, and `like` if it copies
    /// another. The size is its hit box before `scale` and `baby`.
    pub fn species(&self, kind: &str) -> Option<Event> {
        let table = &self.runtime.world.species;
        let species = &table[table.get(kind)?];
        let mut fields = fields!(
            "id": species.id.as_str(),
            "name": species.name.as_str(),
            "width": species.width,
            "height": species.height,
            "hostile": species.hostile,
        );
        fields.extend(species.like.as_deref().map(|like| ("like".into(), like.into())));
        Some(self.sight("species", fields))
    }

    /// The waypoints ahead of an entity, the next first. There are none unless it is on its way somewhere.
    pub fn path(&self, id: &str) -> impl Iterator<Item = Position> {
        let world = &self.runtime.world;
        world.entities.get(id).into_iter().flat_map(|id| world.waypoints(id)).map(|point| point.to_array().into())
    }

    /// The kinds of block that the world and the guests declare.
    pub fn blocks(&self) -> impl Iterator<Item = &str> {
        self.runtime.world.blocks.names()
    }

    /// The items that the world and the guests declare.
    pub fn items(&self) -> impl Iterator<Item = &str> {
        self.runtime.world.item_names()
    }

    fn realms(&self) -> impl Iterator<Item = RealmId> {
        self.runtime.world.realm_names().enumerate().map(|(index, _)| RealmId(index as u16))
    }

    fn sight(&self, name: &'static str, fields: Object) -> Event {
        Event { tick: self.now(), name: name.into(), guest: None, fields }
    }
}
