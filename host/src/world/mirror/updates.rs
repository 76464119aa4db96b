//! The `update` events that end a mirror's tick.

use std::mem::take;

use glam::DVec3;

use crate::action::Deed;
use crate::event::fields;
use crate::json::{self, Json, Object};
use crate::world::{AttributeId, Body, EntityId, GuestId, RealmId, Role, Size, SpeciesId, Value, World};

#[derive(Clone)]
pub(super) struct Told {
    outline: Outline,
    /// The attributes that applied to it, in order.
    shown: Vec<AttributeId>,
}

/// All that an `update` says of an entity but its attributes, and all else that decides which of those apply.
#[derive(Clone)]
struct Outline {
    species: SpeciesId,
    realm: RealmId,
    at: DVec3,
    yaw: f64,
    size: Size,
    driver: Option<GuestId>,
    claimant: Option<GuestId>,
    /// A bit for each kind of attempt that is refused it: as the actor, and as the target.
    guarded: [u64; 2],
    keep: bool,
}

impl World {
    pub(in crate::world) fn note_for_game(&mut self, id: EntityId, attribute: AttributeId, is_change: bool) {
        if let Some(mirror) = &mut self.mirror {
            *mirror.written.entry((id, attribute.0)).or_default() |= is_change;
        }
    }

    pub(in crate::world) fn game_knows(&mut self, id: EntityId, attribute: AttributeId) {
        if let Some(mirror) = &mut self.mirror {
            mirror.written.insert((id, attribute.0), false);
        }
    }

    pub(in crate::world) fn game_knows_place(&mut self, id: EntityId, yaw: Option<f64>) {
        let Body { realm, at, .. } = self.entities[id];
        if let Some(Some(Told { outline, .. })) = self.mirror.as_mut().and_then(|mirror| mirror.told.get_mut(id.slot()))
        {
            (outline.realm, outline.at, outline.yaw) = (realm, at, yaw.unwrap_or(outline.yaw));
        }
    }

    pub(super) fn has_moved_untold(&self, id: EntityId) -> bool {
        let (body, told) = (&self.entities[id], self.mirror.as_ref().and_then(|mirror| mirror.told.get(id.slot())));
        matches!(told, Some(Some(Told { outline, .. })) if (outline.realm, outline.at) != (body.realm, body.at))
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
        let (written, has_new_words) = (take(&mut mirror.written), take(&mut mirror.has_new_words));
        for id in self.entities.ids_where(|_| true) {
            let (outline, before) = (self.outline(&self.entities[id]), mirror.told[id.slot()].take());
            let mut update = self.difference(before.as_ref().map(|told| &told.outline), &outline);
            let standing = |of: &Outline| (of.species, of.realm, of.driver, of.claimant);
            let is_as_it_was = before.as_ref().is_some_and(|told| standing(&told.outline) == standing(&outline))
                && written.range((id, 0)..=(id, u16::MAX)).next().is_none();
            let mut shown = before.map(|told| told.shown).unwrap_or_default();
            if has_new_words || !is_as_it_was {
                // A guest that is reloaded may have changed any default.
                let is_news = |at: AttributeId| has_new_words || written.get(&(id, at.0)) == Some(&true);
                let attributes = self.attribute_news(id, &mut shown, is_news);
                update.extend((!attributes.is_empty()).then(|| ("attributes".into(), attributes.into())));
            }
            mirror.told[id.slot()] = Some(Told { outline, shown });
            if !update.is_empty() {
                self.emit("update", fields!("id": self.label(id)).into_iter().chain(update).collect());
            }
        }
        self.mirror = Some(mirror);
    }

    /// The attributes that are news, have come to apply, or no longer do. It brings `shown` up to date.
    fn attribute_news(
        &self,
        id: EntityId,
        shown: &mut Vec<AttributeId>,
        is_news: impl Fn(AttributeId) -> bool,
    ) -> Object {
        let (mut before, mut news) = (take(shown).into_iter().peekable(), Object::new());
        for (attribute, declared) in self.attributes.iter() {
            let (value, applied) = (self.shown(&self.entities[id], attribute), before.next_if_eq(&attribute).is_some());
            shown.extend(value.map(|_| attribute));
            if value.is_some() != applied || (applied && is_news(attribute)) {
                news.insert(declared.name.clone(), value.map_or(Json::Null, Value::to_json));
            }
        }
        news
    }

    fn outline(&self, body: &Body) -> Outline {
        let Body { species, realm, at, yaw, size, driver, claimant, .. } = *body;
        let mut guarded = [0; 2];
        for guard in self.guards.values().filter(|guard| guard.pattern.matches(self, body)) {
            guard.deeds.iter().for_each(|&deed| guarded[usize::from(guard.role == Role::Target)] |= 1 << deed as u32);
        }
        Outline {
            species,
            realm,
            at,
            yaw,
            size,
            driver,
            claimant,
            guarded,
            keep: !body.is_player() && self.lasts(body),
        }
    }

    fn difference(&self, before: Option<&Outline>, now: &Outline) -> Object {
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
