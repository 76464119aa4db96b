//! Getting clear of fire, deep water or a block, whatever it has been told, and putting out its coat.

use petwright_sdk::attribute::{BURNING, LEASH, RIDING, TIED_TO};
use petwright_sdk::{Entity, Hazard, Result, Ticks, Vec3};

use super::{Activity, Step, Urge, Urgency, Want};
use crate::config::Config;
use crate::doing::Doing;
use crate::orders;
use crate::pet::Pet;

pub const URGE: Urge = Urge::new("escape", Urgency::Peril, wants);

/// How far it looks for somewhere safe.
const RANGE: f64 = 64.0;
/// How far it can squeeze through blocks, when it is buried and has no path.
const SQUEEZE: f64 = 5.0;
/// Less than the second between one burn and the next.
const ROLL_TIME: Ticks = Ticks::seconds(0.5);
/// How long it tries to escape on a lead, whose pull may keep it from a refuge that is in reach.
const STRUGGLE_TIME: Ticks = Ticks::seconds(3.0);

/// Asks the host only when there is cause to. Its own paths keep out of danger, so on one it waits until it has stopped.
pub fn is_safe(pet: &mut Pet) -> Result<bool> {
    let has_moved = pet.riding.is_some() || pet.memory.was_at != Some(pet.at);
    pet.memory.is_known_safe &= !has_moved && !pet.sees_change();
    if !pet.memory.is_known_safe && (!pet.is_moving || pet.is_new_second()) {
        pet.memory.is_known_safe = pet.id.is_safe_at(pet.at)?;
        return Ok(pet.memory.is_known_safe);
    }
    Ok(true)
}

/// What would harm it in a place. Having to swim wouldn't.
pub fn peril(pet: Entity, at: Vec3) -> Result<Option<Hazard>> {
    Ok(pet.hazard(at)?.filter(|hazard| *hazard != Hazard::Swimming))
}

fn wants(pet: &Pet) -> Result<Want> {
    let hazard = if pet.memory.is_known_safe { None } else { peril(pet.id, pet.at)? };
    let why = match hazard.or(pet.memory.bolted_from) {
        Some(Hazard::Drowning) => "it needs air",
        Some(Hazard::Buried) => "it is inside a block",
        Some(Hazard::Fire) => "it is getting clear of a fire",
        Some(_) => "it is on something that hurts",
        None if pet.memory.is_alight => "it is on fire",
        None => return Ok(Want::No),
    };
    Ok(Want::to(Escape { rolls_until: None }, why))
}

struct Escape {
    rolls_until: Option<u64>,
}

impl Activity for Escape {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        let is_held = pet.is_led || pet.tied_to.is_some();
        if is_held && pet.now >= pet.memory.began + STRUGGLE_TIME && peril(pet.id, pet.at)?.is_some() {
            // It chooses afresh once it hears that the lead is off.
            return slip_lead(pet.id).map(|()| Step::Do(Doing::Go));
        }
        let has_just_bolted = pet.memory.bolted_from.take().is_some();
        // Whatever it was doing before has been halted, though its row doesn't say so yet.
        let is_on_its_way = pet.is_moving && pet.memory.began < pet.now;
        if is_on_its_way {
            return Ok(Step::Do(Doing::Go));
        }
        if let Some(hazard) = peril(pet.id, pet.at)? {
            // It squeezes only on its turn, since a builder may fill a room and hollow it out between two ticks.
            let has_a_way = bolt(pet.id, hazard, pet.config)? || (hazard == Hazard::Buried && squeeze_out(pet.id)?);
            return Ok(if has_a_way { Step::Do(Doing::Go) } else { Step::Stuck });
        }
        if !pet.memory.is_alight {
            return Ok(if has_just_bolted { Step::Do(Doing::Go) } else { Step::Done });
        }
        if pet.now < *self.rolls_until.get_or_insert(pet.now + ROLL_TIME) {
            return Ok(Step::Do(Doing::Tumble));
        }
        pet.memory.is_alight = false;
        pet.id.set(&BURNING, false).map(|()| Step::Done)
    }
}

/// Sets off for the nearest safe place, and returns whether there is one. It slips a lead only if it must.
pub fn bolt(pet: Entity, hazard: Hazard, config: &Config) -> Result<bool> {
    pet.set(&RIDING, None)?;
    let holder = pet.get(&LEASH)?.and_then(|holder| holder.body().ok()).map(|holder| holder.at);
    let anchor = pet.get(&TIED_TO)?.or(holder);
    // Under water on a taut lead, it goes where it is dragged and not where it chooses.
    let at = pet.body()?.at;
    let is_dragged_under =
        |anchor: &Vec3| hazard == Hazard::Drowning && anchor.distance(at) > config.search.tied_range + 1.0;
    let slack_anchor = anchor.filter(|anchor| !is_dragged_under(anchor));
    let in_reach =
        slack_anchor.map(|anchor| pet.nearest_safe(anchor, config.search.tied_range, true)).transpose()?.flatten();
    let refuge = if in_reach.is_some() { in_reach } else { pet.nearest_safe(at, RANGE, true)? };
    let Some(refuge) = refuge else { return Ok(false) };
    if anchor.is_some() && in_reach.is_none() {
        slip_lead(pet)?;
    }
    let speed = if hazard == Hazard::Drowning { config.movement.top_speed } else { config.movement.bolt_speed };
    pet.go(refuge, speed).map(|()| true)
}

fn slip_lead(pet: Entity) -> Result<()> {
    pet.set(&TIED_TO, None)?;
    pet.set(&LEASH, None)?;
    orders::leave_here(pet)
}

/// Returns whether there was a place above it to come out at.
fn squeeze_out(pet: Entity) -> Result<bool> {
    let body = pet.body()?;
    for rise in [0.0, 3.0] {
        if let Some(top) = pet.foothold(body.at + Vec3::UP * rise)?.filter(|top| top.distance(body.at) <= SQUEEZE) {
            return pet.teleport(body.world, top).map(|()| true);
        }
    }
    Ok(false)
}
