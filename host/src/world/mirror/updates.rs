//! The `update` events that end a mirror's tick.

use glam::DVec3;

use crate::action::Deed;
use crate::event::fields;
use crate::json::{self, Json, Object};
use crate::world::{AttributeId, Body, EntityId, GuestId, RealmId, Role, Size, SpeciesId, Value, World};

/// All that an `update` says of an entity, but for its attributes.
#[derive(Clone, PartialEq)]
pub(super) struct Told {
    species: SpeciesId,
    realm: RealmId,
    at: DVec3,
    yaw: f64,
    size: Size,
    driver: Option<GuestId>,
    /// A bit for each kind of attempt that is refused it: as the actor, and as the target.
    guarded: [u64; 2],
    keep: bool,
}

impl World {
    pub(in crate::world) fn note_for_game(&mut self, id: EntityId, attribute: AttributeId) {
        if let Some(mirror) = &mut self.mirror {
            mirror.changed.insert((id, attribute.0));
        }
    }

    pub(in crate::world) fn game_knows(&mut self, id: EntityId, attribute: AttributeId) {
        if let Some(mirror) = &mut self.mirror {
            mirror.changed.remove(&(id, attribute.0));
        }
    }

    pub(in crate::world) fn game_knows_place(&mut self, id: EntityId) {
        let Body { realm, at, yaw, .. } = self.entities[id];
        if let Some(Some(told)) = self.mirror.as_mut().and_then(|mirror| mirror.told.get_mut(id.slot())) {
            (told.realm, told.at, told.yaw) = (realm, at, yaw);
        }
    }

    /// Has its next `update` say everything.
    pub(in crate::world) fn introduce_to_game(&mut self, id: EntityId) {
        if let Some(told) = self.mirror.as_mut().and_then(|mirror| mirror.told.get_mut(id.slot())) {
            *told = None;
        }
    }

    pub(crate) fn update_game(&mut self) {
        let Some(mut mirror) = self.mirror.take() else { return };
        mirror.told.resize(self.entities.slots(), None);
        let changed = std::mem::take(&mut mirror.changed);
        for id in self.entities.ids_where(|_| true) {
            let (now, told) = (self.as_told(&self.entities[id]), &mut mirror.told[id.slot()]);
            let mut update = self.difference(told.as_ref(), &now);
            // Which attributes apply to it depends on who drives it.
            let attributes: Object = match told.as_ref().is_none_or(|told| told.driver != now.driver) {
                true => self.describe_attributes(id).collect(),
                false => Object::new(),
            };
            let changes = changed.range((id, 0)..=(id, u16::MAX)).map(|&(_, index)| {
                let value = self.shown(&self.entities[id], AttributeId(index)).map_or(Json::Null, Value::to_json);
                (self.attributes[AttributeId(index)].name.clone(), value)
            });
            let attributes: Object = attributes.into_iter().chain(changes).collect();
            update.extend((!attributes.is_empty()).then(|| ("attributes".into(), attributes.into())));
            *told = Some(now);
            if !update.is_empty() {
                self.emit("update", fields!("id": self.label(id)).into_iter().chain(update).collect());
            }
        }
        self.mirror = Some(mirror);
    }

    fn as_told(&self, body: &Body) -> Told {
        let Body { species, realm, at, yaw, size, driver, .. } = *body;
        let mut guarded = [0; 2];
        for guard in self.guards.values().filter(|guard| guard.pattern.matches(self, body)) {
            guard.deeds.iter().for_each(|&deed| guarded[usize::from(guard.role == Role::Target)] |= 1 << deed as u32);
        }
        Told { species, realm, at, yaw, size, driver, guarded, keep: !body.is_player() && self.lasts(body) }
    }

    fn difference(&self, before: Option<&Told>, now: &Told) -> Object {
        let mut update = Object::new();
        macro_rules! tell {
            ($key:literal, $field:ident, $value:expr) => {
                if before.is_none_or(|before| before.$field != now.$field) {
                    update.insert($key.into(), $value.into());
                }
            };
        }
        tell!("kind", species, self.species[now.species].id.as_str());
        tell!("world", realm, self[now.realm].name.as_str());
        tell!("at", at, json::position(now.at));
        tell!("yaw", yaw, json::rounded(now.yaw));
        tell!("size", size, [now.size.width, now.size.height].map(json::rounded));
        tell!("driver", driver, now.driver.map(|guest| &**self.guest_name(guest)));
        tell!(
            "guarded",
            guarded,
            fields!("actor": self.deeds_in(now.guarded[0]), "target": self.deeds_in(now.guarded[1]))
        );
        tell!("keep", keep, now.keep);
        update
    }

    fn deeds_in(&self, bits: u64) -> Json {
        let guarded = self.guards.values().flat_map(|guard| &guard.deeds).copied();
        let mut deeds: Vec<Deed> = guarded.filter(|&deed| bits >> deed as u32 & 1 == 1).collect();
        deeds.sort_by_key(|&deed| deed as u32);
        deeds.dedup();
        serde_json::json!(deeds)
    }
}
