//! What can't wait for a pet's turn: a fire at its feet, and its owner's hiding or teleporting.

use petwright_sdk::attribute::{BURNING, HEALTH, LEASH, MODE, RIDING};
use petwright_sdk::{Cell, Entity, Footprint, Result, World, json, log};

use crate::activity::{escape, follow};
use crate::mind::Mind;
use crate::{Life, NAME, ours, pet};

/// How far from a changed block a pet could be touching it, how far the host will look, and for how many pets.
const MARGIN: f64 = 3.0;
const FARTHEST: f64 = 128.0;
const MOST_PETS: u32 = 256;

impl Life {
    /// Has the pets in a box of blocks that has changed look to their safety. Any that it misses do so on their turns.
    pub fn alert_between(&mut self, world: World, least: Cell, most: Cell) -> Result<()> {
        let across = most.floor() - least.floor();
        let range = (across.length() / 2.0 + MARGIN).min(FARTHEST);
        for pet in world.nearest(least.floor() + across * 0.5, range, &ours(), MOST_PETS)? {
            log::unless_gone(self.bolt_if_in_peril(pet));
        }
        Ok(())
    }

    /// Returns once it is on its way, since lava kills a small pet in less than a turn.
    pub fn bolt_if_in_peril(&mut self, pet: Entity) -> Result<()> {
        let Some(hazard) = escape::peril(pet, pet.body()?.at)? else {
            return Ok(());
        };
        let mind = self.minds.get_or_insert_with(pet, Mind::default);
        mind.rouse(pet, &self.config)?;
        (mind.memory.bolted_from, mind.memory.is_known_safe) = (Some(hazard), false);
        match escape::bolt(pet, hazard, &self.config) {
            // It tries again on its turn.
            Err(error) if error.is_limit() => Ok(()),
            outcome => outcome.map(drop),
        }
    }

    pub fn note_burning(&mut self, pet: Entity) -> Result<()> {
        let mind = self.minds.get_or_insert_with(pet, Mind::default);
        mind.memory.is_alight = pet.get(&BURNING)?;
        mind.will.think_again();
        Ok(())
    }

    /// A teleport may follow in the same tick, and would take a rider or a led pet to where they are hiding.
    pub fn let_go_if_hidden(&mut self, player: Entity) -> Result<()> {
        if !player.is_hidden()? {
            return Ok(());
        }
        let label = player.label()?;
        for pet in Entity::all(&json!({"driver": NAME, "any": [{"riding": label}, {"leash": label}]}))? {
            pet.set(&RIDING, None)?;
            pet.set(&LEASH, None)?;
            self.start_afresh(pet)?;
        }
        Ok(())
    }

    /// The host takes a rider to its mount on the next tick, wherever that has got to.
    pub fn get_off_if_bound_for_danger(&mut self, pet: Entity) -> Result<()> {
        let Some(mount) = pet.get(&RIDING)? else { return Ok(()) };
        if escape::peril(mount, mount.body()?.at)?.is_some() { self.start_afresh(pet) } else { Ok(()) }
    }

    /// Their chunk may be unloaded before their next turn.
    pub fn bring_followers(&mut self, owner: Entity) -> Result<()> {
        if !pet::is_in_view(owner)? || owner.get(&HEALTH)? <= 0.0 {
            return Ok(());
        }
        let label = owner.label()?;
        for rider in Entity::all(&json!({"driver": NAME, "riding": label}))? {
            self.get_off_if_bound_for_danger(rider)?;
        }
        let followers = json!({"driver": NAME, "owner": label, "order": "follow", "tied_to": null, "riding": null});
        for (rank, pet) in Entity::all(&followers)?.into_iter().enumerate() {
            log::unless_gone(self.bring(pet, owner, rank));
        }
        Ok(())
    }

    fn bring(&mut self, pet: Entity, owner: Entity, rank: usize) -> Result<()> {
        let (body, there) = (pet.body()?, owner.body()?);
        if body.world == there.world && body.at.distance(there.at) <= self.config.movement.snap_radius + body.width {
            return Ok(());
        }
        let size = Footprint { width: body.width, height: body.height, airborne: self.nature_of(pet)?.flies };
        let place = follow::place_by(&there, size.width, rank, 0.0, self.config.movement.idle_radius);
        let mut spot = follow::spot_with_air(pet, size, owner, body.world == there.world, place)?;
        if spot.is_none() {
            // They may have arrived in mid-air.
            spot = owner.foothold(there.at)?.filter(|&ground| owner.is_safe_at(ground) == Ok(true));
        }
        // A game may send the terrain only after the teleport. An owner who can't fly has most likely landed somewhere.
        let is_uncharted = there.world.block(there.at.cell())?.kind == "unknown" && owner.get(&MODE)? != "creative";
        let Some(spot) = spot.or(is_uncharted.then_some(there.at)) else { return Ok(()) };
        self.minds.get_or_insert_with(pet, Mind::default).rouse(pet, &self.config)?;
        match pet.teleport(there.world, spot) {
            Err(error) if error.is_unavailable() => Ok(()),
            outcome => outcome.and_then(|()| self.bolt_if_in_peril(pet)),
        }
    }
}
