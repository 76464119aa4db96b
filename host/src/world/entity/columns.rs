//! The values of attributes, a column for each, and the plain questions that they answer.

use std::mem::{replace, take};

use super::{AttributeId, AttributeValue, Body, Entities, EntityId, Scope, SpeciesId, Touch};
use crate::error::{At, Result};
use crate::json::Object;
use crate::model::pattern;
use crate::model::space::HitBox;
use crate::work;
use crate::world::GuestId;

/// No hit box is treated as larger than this, however it is scaled.
const LARGEST_HIT_BOX: f64 = 128.0;

/// Values that their attributes have admitted.
pub(crate) type AttributeChanges = Vec<(AttributeId, AttributeValue)>;

const WORK_PER_PERMISSION: usize = 40;
const WORK_TO_LOWER_A_BYTE: usize = 10;

impl Entities {
    /// The value that was written, or else the attribute's default.
    pub(crate) fn value(&self, id: EntityId, attribute: AttributeId) -> &AttributeValue {
        match self.stored(id, attribute) {
            AttributeValue::None => &self.attributes[attribute].default,
            written => written,
        }
    }

    /// The value that was written, or `AttributeValue::None`.
    pub(crate) fn stored(&self, id: EntityId, attribute: AttributeId) -> &AttributeValue {
        self.columns.get(attribute.index()).and_then(|column| column.get(id.slot())).unwrap_or(&AttributeValue::None)
    }

    pub(crate) fn has_stored(&self, id: EntityId, attribute: AttributeId) -> bool {
        !matches!(self.stored(id, attribute), AttributeValue::None)
    }

    /// Whether it was written for any entity, even a dormant one.
    pub(crate) fn has_any_stored(&self, attribute: AttributeId) -> bool {
        let mut column = self.columns.get(attribute.index()).into_iter().flatten();
        column.any(|value| !matches!(value, AttributeValue::None))
    }

    pub(crate) fn is(&self, id: EntityId, flag: AttributeId) -> bool {
        self.value(id, flag).is_true()
    }

    /// The entity that an attribute such as `owner` names, if it is there.
    pub(crate) fn linked(&self, id: EntityId, attribute: AttributeId) -> Option<EntityId> {
        match self.stored(id, attribute) {
            AttributeValue::Entity(label) => label.bearer().filter(|&other| self.is_here(other)),
            _ => None,
        }
    }

    /// The value that makes an attribute such as `owner` name this entity.
    pub(crate) fn link_to(&self, id: EntityId) -> AttributeValue {
        AttributeValue::Entity(self[id].label.clone())
    }

    /// The entities for which this attribute was written.
    pub(crate) fn having(&self, attribute: AttributeId) -> Vec<EntityId> {
        let column = self.columns.get(attribute.index()).into_iter().flatten().enumerate();
        let written = column.filter(|(_, value)| !matches!(value, AttributeValue::None));
        written.filter_map(|(slot, _)| self.in_slot(slot)).collect()
    }

    pub(crate) fn health(&self, id: EntityId) -> f64 {
        self.value(id, AttributeId::HEALTH).number().unwrap_or(0.0)
    }

    /// Its own greatest health, or else its species'.
    pub(crate) fn max_health(&self, id: EntityId) -> f64 {
        self.value(id, AttributeId::MAX_HEALTH).number().unwrap_or(self.species_of(id).health)
    }

    /// Whether it takes part in the world, as all but an offline or dead player do.
    pub(crate) fn is_active(&self, id: EntityId) -> bool {
        !self[id].is_player() || (self.is(id, AttributeId::ONLINE) && self.health(id) > 0.0)
    }

    /// Whether it is a player in creative or spectator mode, who neither falls nor comes to harm.
    pub(crate) fn is_invulnerable(&self, id: EntityId) -> bool {
        matches!(self.stored(id, AttributeId::MODE).text(), Some("creative" | "spectator"))
    }

    /// Whether it is a player who has vanished or is a spectator.
    pub(crate) fn is_hidden(&self, id: EntityId) -> bool {
        self.is(id, AttributeId::VANISHED) || self.stored(id, AttributeId::MODE).text() == Some("spectator")
    }

    /// Whether it belongs in a saved game. What is bound to a guest is that guest's to make again.
    pub(crate) fn is_worth_saving(&self, body: &Body) -> bool {
        body.is_player() || (body.bound_to.is_none() && self.is(body.id, AttributeId::PERSISTENT))
    }

    /// Whether `viewer` is shown this entity, with its glow and its particles.
    pub(crate) fn is_shown_to(&self, id: EntityId, viewer: EntityId) -> bool {
        let is_public = self.is(id, AttributeId::VISIBLE_TO_OTHERS)
            && !self.is(id, AttributeId::VANISHED)
            && self.is(id, AttributeId::ONLINE);
        id == viewer || is_public || self.linked(id, AttributeId::OWNER) == Some(viewer)
    }

    pub(crate) fn has_permission(&self, id: EntityId, permission: &str) -> bool {
        let AttributeValue::Words(held) = self.value(id, AttributeId::PERMISSIONS) else { return false };
        let bytes = permission.len() + held.iter().map(String::len).sum::<usize>();
        work::spend(WORK_PER_PERMISSION * held.len() + WORK_TO_LOWER_A_BYTE * bytes);
        let permission = permission.to_lowercase();
        held.iter().map(|held| held.to_lowercase()).any(|held| match held.strip_suffix('*') {
            Some(stem) => (stem.is_empty() || stem.ends_with('.')) && permission.starts_with(stem),
            None => held == permission,
        })
    }

    /// Reads attributes as a person wrote them, for an entity of this species if that is known.
    /// `other_keys` are those that a slip might also have meant.
    pub(crate) fn read_changes(
        &mut self,
        source: &Object,
        species: Option<SpeciesId>,
        other_keys: &[&str],
    ) -> Result<AttributeChanges> {
        let mut changes = AttributeChanges::new();
        for (key, value) in pattern::entries(source) {
            let id = self.attributes.find(key, other_keys).map_err(|error| error.at_key(key))?;
            let attribute = &self.attributes[id];
            if let Some(species) = species {
                attribute.check_applies_to(species).map_err(|error| error.at_key(key))?;
            }
            changes.push((id, attribute.read(value, &mut self.labels).at(key)?));
        }
        Ok(changes)
    }

    /// Stores a value, on the account of the guest that wrote it.
    pub(crate) fn write(
        &mut self,
        id: EntityId,
        attribute: AttributeId,
        value: AttributeValue,
        writer: Option<GuestId>,
    ) {
        // Where it makes no difference whether a default was written, a column of them takes no memory.
        let declared = &self.attributes[attribute];
        let is_default = matches!(declared.scope, Scope::Everything) && value == declared.default;
        self.store(id, attribute, if is_default { AttributeValue::None } else { value });
        if let Some(guest) = writer {
            self.ledger.charge(id, attribute.index(), self.stored(id, attribute).heap_bytes(), guest);
        }
    }

    /// Stores a value just as it is given, on nobody's account.
    pub(crate) fn store(&mut self, id: EntityId, attribute: AttributeId, mut value: AttributeValue) {
        if matches!(value, AttributeValue::None) && !self.has_stored(id, attribute) {
            return;
        }
        self.touch(id, Touch::Attributes);
        if self.columns.len() <= attribute.index() {
            self.columns.resize_with(attribute.index() + 1, Vec::new);
        }
        let column = &mut self.columns[attribute.index()];
        let slot = id.slot();
        if column.len() <= slot {
            column.resize(slot + 1, AttributeValue::None);
        }
        // A crowd that is spawned together shares one copy of a tag or a team's name.
        if slot > 0 && value.heap_bytes() > 0 && column[slot - 1] == value {
            value = column[slot - 1].clone();
        }
        let old = replace(&mut column[slot], value);
        self.ledger.release(id, attribute.index(), &old);
    }

    pub(super) fn clear_attributes(&mut self, id: EntityId) {
        for (attribute, column) in self.columns.iter_mut().enumerate() {
            if let Some(value) = column.get_mut(id.slot()) {
                self.ledger.release(id, attribute, &take(value));
            }
        }
    }

    /// Drops each value that no longer fits an attribute which has been declared differently.
    pub(crate) fn drop_misfit_values(&mut self, attribute: AttributeId) {
        for value in self.columns.get_mut(attribute.index()).into_iter().flatten() {
            *value = self.attributes[attribute].admit(take(value)).unwrap_or(AttributeValue::None);
        }
    }

    /// Works its hit box out again, from its species, `baby` and `scale`.
    pub(crate) fn update_hit_box(&mut self, id: EntityId) {
        let age = if self.is(id, AttributeId::BABY) { 0.5 } else { 1.0 };
        let factor = age * self.value(id, AttributeId::SCALE).number().unwrap_or(100.0) / 100.0;
        let species = self.species_of(id);
        self.body_mut(id).size = HitBox {
            width: (species.width * factor).min(LARGEST_HIT_BOX),
            height: (species.height * factor).min(LARGEST_HIT_BOX),
        };
    }
}
