//! A baby's game: it stalks a littermate, wiggles, pounces, and they tumble.

use petwright_sdk::attribute::OWNER;
use petwright_sdk::{Entity, Result, json};

use super::{Activity, Step, Urge, Urgency, Want};
use crate::NAME;
use crate::doing::{self, Doing};
use crate::pet::Pet;
use crate::reservations::{Reservation, Thing};
use crate::species::Habit;
use crate::trip::{Progress, Trip};

pub const URGE: Urge = Urge::new("play", Urgency::Pastime, wants);

/// How far a romping pet spins on each turn, in degrees.
pub const SPIN: f64 = 120.0;
const LARGEST_LITTER: u32 = 16;

/// Babies of its kind and its owner's that are close by, nearest first.
pub fn littermates(pet: &Pet) -> Result<Vec<Entity>> {
    let Some(owner) = pet.id.get(&OWNER)? else { return Ok(Vec::new()) };
    let pattern = json!({"driver": NAME, "baby": true, "kind": pet.nature.id, "owner": owner.label()?});
    let mut litter = pet.world.nearest(pet.at, pet.config.pastimes.play_range, &pattern, LARGEST_LITTER)?;
    litter.retain(|mate| *mate != pet.id);
    Ok(litter)
}

fn wants(pet: &Pet) -> Result<Want> {
    if !pet.is_baby || !pet.may_wander() || !pet.feels_like(Habit::Play, pet.config.pastimes.play_every) {
        return Ok(Want::No);
    }
    for mate in littermates(pet)? {
        if Doing::of(mate)? == Doing::Idle
            && doing::other_activity(mate)?.is_none()
            && pet.id.has_clear_way(mate.body()?.at)?
            && let Some(players) = pet.reserve(Thing::Playmate(pet.id)).zip(pet.reserve(Thing::Playmate(mate)))
        {
            let game = Game { mate, stage: Stage::Crouching, _players: players };
            return Ok(Want::to(game, "it feels playful, and has a littermate"));
        }
    }
    Ok(Want::No)
}

struct Game {
    mate: Entity,
    stage: Stage,
    _players: (Reservation, Reservation),
}

enum Stage {
    Crouching,
    Stalking(Trip),
    Wiggling { until: u64 },
    Pouncing,
    Tumbling { until: u64 },
}

impl Activity for Game {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        let config = &pet.config.pastimes;
        // A mate that has gone, or has something better to do, ends the game.
        if !self.mate.exists() || !matches!(Doing::of(self.mate)?, Doing::Idle | Doing::Tumble) {
            return Ok(Step::Done);
        }
        let mate_at = self.mate.body()?.at;
        let (stage, doing) = match &mut self.stage {
            // It gives its mate time to notice, and stand still.
            Stage::Crouching if pet.now < pet.memory.began + config.wiggle_time.0 => return Ok(Step::Do(Doing::Stalk)),
            Stage::Crouching => {
                (Stage::Stalking(Trip::new(pet, mate_at, config.pounce_length).at_speed(pet.amble())), Doing::Stalk)
            }
            Stage::Stalking(trip) => match trip.step(pet)? {
                Progress::Underway => return Ok(Step::Do(Doing::Stalk)),
                Progress::Blocked | Progress::Late => return Ok(Step::Done),
                Progress::Arrived => {
                    pet.id.look(mate_at)?;
                    (Stage::Wiggling { until: pet.now + config.wiggle_time.0 }, Doing::Wiggle)
                }
            },
            Stage::Wiggling { until } if pet.now < *until => return Ok(Step::Do(Doing::Wiggle)),
            Stage::Wiggling { .. } if pet.id.leap(mate_at)? => (Stage::Pouncing, Doing::Pounce),
            Stage::Wiggling { .. } => return Ok(Step::Done),
            Stage::Pouncing if pet.is_moving => return Ok(Step::Do(Doing::Pounce)),
            Stage::Pouncing => {
                pet.needs.mood += config.play_mood;
                (Stage::Tumbling { until: pet.now + config.play_time.0 }, Doing::Tumble)
            }
            Stage::Tumbling { until } => return pet.turn(SPIN).map(|()| Step::until(*until, pet, Doing::Tumble)),
        };
        self.stage = stage;
        Ok(Step::Do(doing))
    }
}
