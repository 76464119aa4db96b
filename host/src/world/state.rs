//! Reading and writing an entity's attributes, and what follows from a write.

use super::attributes::Scope;
use super::{AttributeId as A, AttributeId, Body, EntityId, Notice, Size, SpeciesId, Topic, Value, World};
use crate::error::{At, Result, error};
use crate::json::{self, Object};
use crate::pattern;

/// No hit box is treated as larger than this, however it is scaled.
const LARGEST: f64 = 128.0;

pub(crate) type Changes = Vec<(AttributeId, Value)>;

impl World {
    pub(crate) fn get(&self, id: EntityId, attribute: AttributeId) -> &Value {
        match self.entities.stored(id, attribute) {
            Value::None => &self.attributes[attribute].default,
            written => written,
        }
    }

    pub(crate) fn is(&self, id: EntityId, flag: AttributeId) -> bool {
        self.get(id, flag).is_true()
    }

    pub(super) fn health(&self, id: EntityId) -> f64 {
        self.get(id, A::HEALTH).number().unwrap_or(0.0)
    }

    /// Whether it takes part in the world, as all but an offline or dead player do.
    pub(super) fn is_active(&self, id: EntityId) -> bool {
        !self.entities[id].is_player() || (self.is(id, A::ONLINE) && self.health(id) > 0.0)
    }

    /// Whether it is a player in creative or spectator mode, who neither falls nor comes to harm.
    pub(super) fn is_untouchable(&self, id: EntityId) -> bool {
        matches!(self.entities.stored(id, A::MODE).text(), Some("creative" | "spectator"))
    }

    /// The value, if the attribute applies to this entity.
    pub(super) fn shown(&self, body: &Body, attribute: AttributeId) -> Option<&Value> {
        let is_written = || !matches!(self.entities.stored(body.id, attribute), Value::None);
        let applies = match &self.attributes[attribute].scope {
            Scope::Everything => true,
            Scope::Players => body.is_player(),
            Scope::WhereSet => is_written(),
            Scope::Matching(patterns) => {
                !patterns.is_empty() && (is_written() || patterns.iter().any(|pattern| pattern.matches(self, body)))
            }
        };
        applies.then(|| self.get(body.id, attribute))
    }

    /// The fields of a `state` line.
    pub(crate) fn describe(&self, id: EntityId) -> Object {
        let body = &self.entities[id];
        let mut state = self.whereabouts(id);
        state.insert("yaw".into(), json::rounded(body.yaw));
        for (attribute, declared) in self.attributes.iter() {
            state.extend(self.shown(body, attribute).map(|value| (declared.name.clone(), value.to_json())));
        }
        state
    }

    /// Whether `viewer` is shown this entity, with its glow and its particles.
    pub(crate) fn is_shown_to(&self, id: EntityId, viewer: EntityId) -> bool {
        let is_public = self.is(id, A::VISIBLE_TO_OTHERS) && !self.is(id, A::VANISHED) && self.is(id, A::ONLINE);
        id == viewer || is_public || self.entities.linked(id, A::OWNER) == Some(viewer)
    }

    pub(crate) fn has_permission(&self, id: EntityId, permission: &str) -> bool {
        let Value::Words(held) = self.get(id, A::PERMISSIONS) else { return false };
        let permission = permission.to_lowercase();
        held.iter().map(|held| held.to_lowercase()).any(|held| match held.strip_suffix('*') {
            Some(stem) => (stem.is_empty() || stem.ends_with('.')) && permission.starts_with(stem),
            None => held == permission,
        })
    }

    /// Reads attributes as a person wrote them, for an entity of this species if that is known.
    /// `also` lists other keys that a slip might have meant.
    pub(crate) fn read_changes(
        &mut self,
        source: &Object,
        species: Option<SpeciesId>,
        also: &[&str],
    ) -> Result<Changes> {
        let mut changes = Changes::new();
        for (key, value) in pattern::entries(source) {
            let attribute = self.attributes.find(key, also).and_then(|attribute| {
                species.map_or(Ok(()), |species| self.check_applies(attribute, species)).map(|()| attribute)
            });
            let attribute = attribute.map_err(|error| error.at_key(key))?;
            changes.push((attribute, self.attributes[attribute].read(value, &mut self.entities.labels).at(key)?));
        }
        Ok(changes)
    }

    pub(crate) fn check_applies(&self, attribute: AttributeId, species: SpeciesId) -> Result<()> {
        let declared = &self.attributes[attribute];
        match &declared.scope {
            Scope::Players if species != SpeciesId::PLAYER => {
                Err(error!(Invalid, "only a player has `{}`", declared.name))
            }
            Scope::Matching(patterns) if patterns.is_empty() => {
                Err(error!(Unavailable, "no loaded guest declares `{}`", declared.name))
            }
            _ => Ok(()),
        }
    }

    /// Writes an action's attributes, in an order that makes the outcome the same however they were listed.
    pub(super) fn set_all(&mut self, id: EntityId, mut changes: Changes) {
        changes.sort_by_key(|&(attribute, _)| (attribute == A::HEALTH, attribute.index()));
        for (attribute, value) in changes {
            let is_spelt_out = value != Value::None;
            self.set(id, attribute, value);
            if is_spelt_out {
                self.game_knows(id, attribute);
            }
        }
    }

    /// Writes a value that the attribute has admitted.
    pub(crate) fn set(&mut self, id: EntityId, attribute: AttributeId, value: impl Into<Value>) {
        let value = value.into();
        let after = if value == Value::None { &self.attributes[attribute].default } else { &value };
        let is_change = after != self.get(id, attribute);
        self.write(id, attribute, value);
        if attribute == A::HOLDING {
            self.supply_held_item(id);
        }
        self.note_for_game(id, attribute, is_change);
        if !is_change {
            return;
        }
        self.notify(Notice::about(id, Topic::Changed(attribute)));
        self.claims.note_change(id, attribute);
        match attribute {
            A::SCALE | A::BABY => self.resize(id),
            A::INVENTORY => self.empty_hand_if_spent(id),
            A::BURNING => self.entities.urges[id.slot()].burns_until = None,
            A::HEALTH if self.health(id) <= 0.0 => self.die(id),
            A::LEASH | A::TIED_TO | A::HEALTH => self.entities.motions[id.slot()].unsettle(),
            A::ONLINE | A::MODE => self.halt(id),
            A::RIDING => {
                self.halt(id);
                self.entities.motions[id.slot()].is_seated = false;
            }
            _ => {}
        }
    }

    /// Stores a value, on the account of the guest that is running.
    pub(super) fn write(&mut self, id: EntityId, attribute: AttributeId, value: Value) {
        // Where it makes no difference whether a default was written, a column of them takes no memory.
        let declared = &self.attributes[attribute];
        let is_default = matches!(declared.scope, Scope::Everything) && value == declared.default;
        self.entities.store(id, attribute, if is_default { Value::None } else { value });
        if let Some(guest) = self.journal.acting {
            self.entities.bill(id, attribute, guest);
        }
    }

    pub(super) fn resize(&mut self, id: EntityId) {
        let age = if self.is(id, A::BABY) { 0.5 } else { 1.0 };
        let factor = age * self.get(id, A::SCALE).number().unwrap_or(100.0) / 100.0;
        let species = self.species_of(id);
        self.entities[id].size =
            Size { width: (species.width * factor).min(LARGEST), height: (species.height * factor).min(LARGEST) };
        self.entities.motions[id.slot()].unsettle();
        self.entities.motions[id.slot()].forget_search();
    }
}
