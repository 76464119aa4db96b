use crate::attribute::Holds;
use crate::bindings::wit::entity::{self as wit, Ties};
use crate::bindings::wit::{events, types};
use crate::{Attribute, Error, Json, Result, Vec3, World};

/// A mob, a player or an item.
///
/// Once it has gone, its methods fail, and no other entity takes its id.
///
#[doc = example!("breeder")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity(pub(crate) u64);

/// Where an entity is, and how big.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// The world that it is in.
    pub world: World,
    /// The middle of its feet.
    pub at: Vec3,
    /// In degrees: 0 faces +z, and 90 faces -x.
    pub yaw: f64,
    /// The width of its hit box, after `scale` and `baby`.
    pub width: f64,
    /// The height of its hit box, after `scale` and `baby`.
    pub height: f64,
}

impl Body {
    /// The middle of its hit box.
    pub fn centre(&self) -> Vec3 {
        self.at + Vec3::UP * (self.height / 2.0)
    }
}

impl Entity {
    /// The entity that scenarios and traces call `label`.
    pub fn find(label: &str) -> Result<Option<Self>> {
        Ok(wit::find(label)?.map(Self))
    }

    /// Every entity that matches the pattern.
    pub fn all(pattern: &Json) -> Result<Vec<Self>> {
        Ok(wit::all(&pattern.to_string())?.into_iter().map(Self).collect())
    }

    /// Its id as a number, to keep in a row. No other entity has it while the host runs.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// Undoes [`Self::to_bits`].
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// A small number that no other entity has at the same time: handy for spreading work over ticks.
    pub fn slot(self) -> usize {
        (self.0 & 0xff_ffff) as usize
    }

    /// Whether it is still there.
    pub fn exists(self) -> bool {
        wit::body_of(self.0).is_ok()
    }

    /// What scenarios and traces call it.
    pub fn label(self) -> Result<String> {
        Ok(wit::label(self.0)?)
    }

    /// The id of its species.
    pub fn kind(self) -> Result<String> {
        Ok(wit::kind(self.0)?)
    }

    /// Where it is, and how big.
    pub fn body(self) -> Result<Body> {
        let wit::Body { world, at, yaw, width, height } = wit::body_of(self.0)?;
        Ok(Body { world: World(world), at: at.into(), yaw, width, height })
    }

    /// Whether it matches the pattern.
    pub fn matches(self, pattern: &Json) -> Result<bool> {
        Ok(wit::matches(self.0, &pattern.to_string())?)
    }

    /// Reads an attribute.
    pub fn get<T: Holds>(self, attribute: &Attribute<T>) -> Result<T> {
        T::from_value(wit::get(self.0, attribute.handle()?)?)
            .ok_or_else(|| Error::new(format!("`{}` holds another type", attribute.name())))
    }

    /// Whether it is a player who has vanished or is a spectator, and whom a guest mustn't give away. In a table, this is
    /// the column `petwright:hidden`.
    pub fn is_hidden(self) -> Result<bool> {
        Ok(self.get(&crate::attribute::VANISHED)? || self.get(&crate::attribute::MODE)? == "spectator")
    }

    /// Writes one of the host's attributes, or one of this guest's.
    pub fn set<T: Holds>(self, attribute: &Attribute<T>, value: impl Into<T>) -> Result<()> {
        Ok(wit::set(self.0, attribute.handle()?, &value.into().into_value())?)
    }

    /// Whether a player holds this permission, or a wildcard that covers it.
    pub fn has_permission(self, permission: &str) -> Result<bool> {
        Ok(wit::has_permission(self.0, permission)?)
    }

    /// Adds items to its inventory, or takes them if `count` is negative.
    pub fn give(self, item: &str, count: i32) -> Result<()> {
        Ok(wit::give(self.0, item, count)?)
    }

    /// Removes it. The reason shows in the trace.
    pub fn remove(self, reason: &str) -> Result<()> {
        Ok(wit::remove(self.0, reason)?)
    }

    /// Plays a sound from it, unless it is silent.
    pub fn sound(self, sound: &str) -> Result<()> {
        Ok(events::sound(self.0, sound)?)
    }

    /// Shows a particle at it.
    pub fn particle(self, particle: &str) -> Result<()> {
        Ok(events::particle(self.0, particle)?)
    }

    /// Sends a player plain text. `key` is stable, for translation.
    pub fn message(self, key: &str, text: &str) -> Result<()> {
        Ok(events::message(self.0, key, text)?)
    }

    /// Shows a player a form: an object of `title`, `fields`, the `command` that takes the answer, and a `context` that
    /// comes back with it. A bare array of fields is answered by the command `edit`.
    pub fn dialog(self, form: &Json) -> Result<()> {
        Ok(events::dialog(self.0, &form.to_string())?)
    }
}

/// A new entity. It enters the world in one step, with its attributes already set. [`Entity`] has an example.
#[derive(Debug)]
#[must_use]
pub struct Spawn<'a> {
    label: &'a str,
    kind: &'a str,
    attributes: Result<Vec<(u32, types::Value)>>,
    ties: Ties,
}

impl<'a> Spawn<'a> {
    /// An entity of this species, that scenarios and traces will call `label`.
    pub fn new(label: &'a str, kind: &'a str) -> Self {
        Self { label, kind, attributes: Ok(Vec::new()), ties: Ties::empty() }
    }

    /// Gives it an attribute.
    pub fn with<T: Holds>(mut self, attribute: &Attribute<T>, value: impl Into<T>) -> Self {
        self.attributes = self.attributes.and_then(|mut attributes| {
            attributes.push((attribute.handle()?, value.into().into_value()));
            Ok(attributes)
        });
        self
    }

    /// This guest will drive it, whatever others claim.
    pub fn driven(self) -> Self {
        Self { ties: self.ties | Ties::DRIVEN, ..self }
    }

    /// The host will remove it when this guest is unloaded, while the guest's guards still hold.
    pub fn bound(self) -> Self {
        Self { ties: self.ties | Ties::BOUND, ..self }
    }

    /// Adds it to the world.
    pub fn at(self, world: World, at: Vec3) -> Result<Entity> {
        Ok(Entity(wit::spawn(self.label, self.kind, world.0, at.into(), &self.attributes?, self.ties)?))
    }
}

/// A map from entities to values, found by indexing rather than hashing.
///
/// It holds one value for each [slot](Entity::slot). A value for a new entity replaces that of the entity which had the
/// slot before, so the map never outgrows the world.
///
#[doc = example!("gardener")]
#[derive(Debug)]
pub struct EntityMap<T>(
    // Boxed, since most slots are other entities', and wasm memory that a large vector outgrows is never given back.
    Vec<Option<Box<(Entity, T)>>>,
);

impl<T> Default for EntityMap<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> EntityMap<T> {
    /// The entity's value.
    pub fn get(&self, entity: Entity) -> Option<&T> {
        self.0.get(entity.slot())?.as_deref().filter(|(key, _)| *key == entity).map(|(_, value)| value)
    }

    /// The entity's value.
    pub fn get_mut(&mut self, entity: Entity) -> Option<&mut T> {
        self.0.get_mut(entity.slot())?.as_deref_mut().filter(|(key, _)| *key == entity).map(|(_, value)| value)
    }

    /// The entity's value, made now if it has none.
    pub fn get_or_insert_with(&mut self, entity: Entity, make: impl FnOnce() -> T) -> &mut T {
        if self.0.len() <= entity.slot() {
            self.0.resize_with(entity.slot() + 1, || None);
        }
        let place = &mut self.0[entity.slot()];
        place.take_if(|entry| entry.0 != entity);
        &mut place.get_or_insert_with(|| Box::new((entity, make()))).1
    }

    /// Takes the entity's value out.
    pub fn remove(&mut self, entity: Entity) -> Option<T> {
        self.0.get_mut(entity.slot())?.take_if(|entry| entry.0 == entity).map(|entry| entry.1)
    }
}
