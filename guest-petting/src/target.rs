//! A patter or a target, as a command names it.

use petwright_sdk::attribute::{HEALTH, NAME, ONLINE};
use petwright_sdk::petting::{Party, TargetKind};
use petwright_sdk::world::Species;
use petwright_sdk::{Entity, Json, Result, json};

pub struct Named {
    pub label: String,
    /// Whoever has that label now, if they are of the kind that the command said.
    pub found: Option<(Entity, Party)>,
    /// False if the command gave a kind that is neither player nor NPC.
    pub is_supported: bool,
}

impl Named {
    pub fn find(label: String, kind: Option<i64>, asker: Option<Entity>) -> Result<Self> {
        let found = Entity::find(&label)?.filter(|&entity| is_known_to(asker, entity));
        let found = found.map(|entity| Party::of(entity).map(|party| (entity, party))).transpose()?;
        let found = found.filter(|(_, party)| kind.is_none_or(|kind| kind == party.kind as i64));
        Ok(Self { label, found, is_supported: matches!(kind, None | Some(0 | 1)) })
    }

    pub fn entity(&self) -> Option<Entity> {
        self.found.as_ref().map(|(entity, _)| *entity)
    }

    pub fn party(&self) -> Option<&Party> {
        self.found.as_ref().map(|(_, party)| party)
    }

    /// Whether this means that party. A new entity with an old one's label is someone else.
    pub fn means(&self, party: &Party) -> bool {
        match self.party() {
            Some(found) => found.id == party.id,
            None => self.label == party.label && party.entity().is_err(),
        }
    }
}

pub fn is_alive(entity: Entity) -> bool {
    entity.get(&ONLINE) == Ok(true) && entity.get(&HEALTH).is_ok_and(|health| health > 0.0)
}

/// To a player who asks, another who is hidden isn't there.
pub fn is_known_to(asker: Option<Entity>, entity: Entity) -> bool {
    asker.is_none_or(|asker| asker == entity || entity.is_hidden() == Ok(false))
}

/// Whether it can be the target of a pet.
pub fn is_there(entity: Entity) -> bool {
    is_alive(entity) && entity.is_hidden() == Ok(false)
}

pub fn species_of(entity: Entity, table: &[Species]) -> Result<Option<&Species>> {
    let kind = entity.kind()?;
    Ok(table.iter().find(|species| species.id == kind))
}

pub fn display_name(entity: Entity, party: &Party, table: &[Species]) -> Result<String> {
    let species = species_of(entity, table)?.filter(|_| party.kind == TargetKind::Npc);
    let given = entity.get(&NAME)?.filter(|name| !name.is_empty());
    Ok(given.unwrap_or_else(|| species.map_or(&party.label, |species| &species.name).clone()))
}

/// What `GetTarget` returns.
pub fn handle(entity: Entity, party: &Party, table: &[Species]) -> Result<Json> {
    let body = entity.body()?;
    Ok(json!({
        "kind": party.kind as u8,
        "id": party.label,
        "active": entity.get(&ONLINE)?,
        "alive": entity.get(&HEALTH)? > 0.0,
        "centre": body.centre(),
        "hit_box": {"width": body.width, "height": body.height},
        "display_name": display_name(entity, party, table)?,
    }))
}
