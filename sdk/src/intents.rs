//! Moving many entities with few calls to the host.

use crate::bindings::wit::motion as wit;
use crate::{Entity, Error, Vec3, log};

/// Few enough to stay in the processor's nearest cache while the host reads them.
const BATCH: usize = 256;

/// As `motion.steer` numbers them.
enum Verb {
    Go,
    Halt,
    Look,
    Place,
    Skip,
}

/// Gathers [`Entity::go`] and the other intents into batches, which is quicker for a tick that moves many entities.
///
/// Intents are done in order, but perhaps not until this is dropped or [finished](Self::finish), so until then
/// other calls may find the world as it was. Dropping it logs each refusal, unless the entity has gone.
///
#[doc = example!("follower")]
#[derive(Debug)]
pub struct Intents {
    batch: Box<[[[u8; 8]; 7]; BATCH]>,
    waiting: usize,
    refused: Vec<(Entity, Error)>,
}

impl Intents {
    /// An empty batch.
    pub fn new() -> Self {
        Self { batch: Box::new([Default::default(); BATCH]), waiting: 0, refused: Vec::new() }
    }

    /// As [`Entity::go`].
    #[inline]
    pub fn go(&mut self, entity: Entity, to: Vec3, speed: f64) {
        self.go_within(entity, to, speed, 0.0);
    }

    /// As [`Entity::go_within`].
    #[inline]
    pub fn go_within(&mut self, entity: Entity, to: Vec3, speed: f64, within: f64) {
        self.add(Verb::Go, entity, to, [speed, within]);
    }

    /// As [`Entity::halt`].
    #[inline]
    pub fn halt(&mut self, entity: Entity) {
        self.add(Verb::Halt, entity, Vec3::default(), [0.0; 2]);
    }

    /// As [`Entity::look`].
    #[inline]
    pub fn look(&mut self, entity: Entity, at: Vec3) {
        self.add(Verb::Look, entity, at, [0.0; 2]);
    }

    /// As [`Entity::place`].
    #[inline]
    pub fn place(&mut self, entity: Entity, at: Vec3, yaw: f64) {
        self.add(Verb::Place, entity, at, [yaw, 0.0]);
    }

    /// As [`Entity::skip_until`].
    #[inline]
    pub fn skip_until(&mut self, entity: Entity, tick: u64) {
        self.add(Verb::Skip, entity, Vec3::default(), [tick as f64, 0.0]);
    }

    /// Sends the intents that are still waiting, and returns each refusal with its entity.
    pub fn finish(mut self) -> Vec<(Entity, Error)> {
        self.send();
        std::mem::take(&mut self.refused)
    }

    #[inline(always)]
    fn add(&mut self, verb: Verb, entity: Entity, Vec3 { x, y, z }: Vec3, [first, second]: [f64; 2]) {
        let numbers = [f64::from(verb as u8), entity.0 as i64 as f64, x, y, z, first, second];
        self.batch[self.waiting % BATCH] = numbers.map(f64::to_le_bytes);
        self.waiting += 1;
        if self.waiting == BATCH {
            self.send();
        }
    }

    #[cold]
    fn send(&mut self) {
        let batch = &self.batch[..std::mem::take(&mut self.waiting)];
        if batch.is_empty() {
            return;
        }
        let refused = wit::steer(batch.as_flattened().as_flattened())
            .unwrap_or_else(|error| (0..batch.len() as u32).map(|index| (index, error.clone())).collect());
        let entity = |index: u32| Entity(f64::from_le_bytes(batch[index as usize][1]) as u64);
        self.refused.extend(refused.into_iter().map(|(index, error)| (entity(index), error.into())));
    }
}

impl Default for Intents {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for Intents {
    fn drop(&mut self) {
        self.send();
        self.refused.drain(..).for_each(|(_, error)| log::unless_gone(Err(error)));
    }
}
