//! A world that mirrors a game's: what the game may say, and what it is told in return.

mod landscape;
mod updates;

use std::collections::BTreeSet;

use self::updates::Told;
use super::entities::Presence;
use super::motion::wrap_degrees;
use super::{EntityId, World};
use crate::action::{LATEST, Mirror, Move};
use crate::error::{At, Result};
use crate::json;

pub(crate) struct Mirroring {
    pub(crate) mode: Mirror,
    /// By slot: what the game knows of each entity.
    told: Vec<Option<Told>>,
    /// Attributes that have changed since, by their index.
    changed: BTreeSet<(EntityId, u16)>,
    pub(super) last_intent: u64,
}

impl Mirroring {
    pub(crate) fn new(mode: Mirror) -> Self {
        Self { mode, told: Vec::new(), changed: BTreeSet::new(), last_intent: 0 }
    }
}

impl World {
    pub(crate) fn mirror_mode(&self) -> Option<Mirror> {
        self.mirror.as_ref().map(|mirror| mirror.mode)
    }

    /// In a mirror, the game sees to all that no guest drives.
    pub(super) fn is_left_to_game(&self, id: EntityId) -> bool {
        self.mirror.is_some() && self.entities[id].driver.is_none()
    }

    /// Moves them all, or none.
    pub(super) fn take_moves(&mut self, moves: &[Move]) -> Result<()> {
        let read = |Move { who, to, yaw }: &Move| {
            let id = self.entities.find(who).at("who")?;
            let yaw = json::in_range(yaw.unwrap_or(self.entities[id].yaw), f64::MIN, f64::MAX).at("yaw")?;
            Ok((id, to.point().at("to")?, wrap_degrees(yaw)))
        };
        let moves = moves.iter().enumerate().map(|(index, given)| read(given).at(index));
        for (id, to, yaw) in moves.collect::<Result<Vec<_>>>().at("entities")? {
            // An earlier move may have taken it into an unloaded chunk.
            if self.entities.is_here(id) {
                self.carry(id, to, yaw);
                self.game_knows_place(id);
            }
        }
        Ok(())
    }

    /// Forgets every entity and all terrain.
    pub(crate) fn reset(&mut self, clock: u64) {
        let remaining = self.entities.every_slot().filter(|body| body.presence != Presence::Gone);
        for id in remaining.map(|body| body.id).collect::<Vec<_>>() {
            match self.entities[id].presence {
                Presence::Dormant => self.discard(id),
                _ => self.remove(id, "reset"),
            }
        }
        self.realms.values_mut().for_each(|realm| realm.terrain.clear());
        self.built.values_mut().for_each(|(sections, _)| *sections = 0);
        self.fires.clear();
        self.journal.notices.clear();
        self.now = self.now.max(clock.min(LATEST));
    }
}
