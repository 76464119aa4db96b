//! A world that mirrors a game's: what the game may say, and what it is told in return.

mod landscape;
mod updates;
mod words;

use std::collections::BTreeMap;

use self::updates::Told;
use super::blocks::BlockId;
use super::entities::Presence;
use super::motion::wrap_degrees;
use super::realm::Realm;
use super::{EntityId, World};
use crate::action::{LATEST, Mirror, Move};
use crate::error::{At, Result};
use crate::json;

pub(super) struct Mirroring {
    pub(super) mode: Mirror,
    /// By slot: what the game knows of each entity.
    told: Vec<Option<Told>>,
    /// The attributes that have been written since, by their index, and whether each is news to the game.
    written: BTreeMap<(EntityId, u16), bool>,
    /// Whether guests have come or gone since, so that other attributes may apply.
    pub(super) has_new_words: bool,
    pub(super) last_intent: u64,
}

impl World {
    pub(crate) fn become_mirror(&mut self, mode: Mirror) {
        let (told, written) = Default::default();
        self.mirror = Some(Box::new(Mirroring { mode, told, written, has_new_words: false, last_intent: 0 }));
        // A game often names what has just gone, and there may be thousands of ids to compare with.
        self.entities.gives_no_hints = true;
    }

    pub(crate) fn mirror_mode(&self) -> Option<Mirror> {
        self.mirror.as_ref().map(|mirror| mirror.mode)
    }

    /// In a mirror, the game sees to all that no guest drives.
    pub(super) fn is_left_to_game(&self, id: EntityId) -> bool {
        self.mirror.is_some() && self.entities[id].driver.is_none()
    }

    /// Returns false if it passed over any: a game can't know what guests have done since it last looked.
    pub(super) fn take_moves(&mut self, moves: &[Move]) -> Result<bool> {
        let read = |Move { who, to, yaw }: &Move| {
            let id =
                if self.mirror.is_some() { self.entities.get(who) } else { Some(self.entities.find(who).at("who")?) };
            let yaw = yaw.map(|yaw| json::in_range(yaw, f64::MIN, f64::MAX)).transpose().at("yaw")?;
            Ok((id, to.point().at("to")?, yaw.map(wrap_degrees)))
        };
        let moves = moves.iter().enumerate().map(|(index, given)| read(given).at(index));
        let mut took_all = true;
        for (id, to, yaw) in moves.collect::<Result<Vec<_>>>().at("entities")? {
            match id.filter(|&id| self.entities.is_here(id) && !self.has_moved_untold(id)) {
                Some(id) => {
                    self.carry(id, to, yaw.unwrap_or(self.entities[id].yaw));
                    self.game_knows_place(id, yaw);
                }
                None => took_all = false,
            }
        }
        Ok(took_all)
    }

    /// Forgets every entity, and all terrain and weather.
    pub(crate) fn reset(&mut self, clock: u64) {
        let remaining = self.entities.every_slot().filter(|body| body.presence != Presence::Gone);
        for id in remaining.map(|body| body.id).collect::<Vec<_>>() {
            match self.entities[id].presence {
                Presence::Dormant => self.discard(id),
                _ => self.remove(id, "reset"),
            }
        }
        self.realms.values_mut().for_each(Realm::clear);
        let in_use = self.realms.values().map(|realm| realm.terrain.ground()).fold(BlockId::UNKNOWN, Ord::max);
        self.blocks.keep_first(in_use.index() + 1);
        self.built.clear();
        self.fires.clear();
        self.journal.notices.clear();
        self.now = self.now.max(clock.min(LATEST));
    }
}
