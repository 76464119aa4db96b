//! A parrot's impressions: idle ones, and those that warn its owner.

use petwright_sdk::world;
use petwright_sdk::{Entity, Json, Result, Ticks, json};

use crate::doing::Doing;
use crate::pet::{Owner, Pet};
use crate::species::Habit;

const CHANCES_IN_A_PERIOD: f64 = 9.0;
/// How many of the nearest mobs it attends to.
const EARSHOT: u32 = 16;
/// A hostile that took aim from afar and came no closer is forgotten beyond this.
const OUT_OF_SIGHT: f64 = 32.0;

/// A hostile with an owner is somebody's pet.
pub fn threats() -> Json {
    json!({"hostile": true, "owner": null})
}

fn mimic(pet: &Pet, kind: &str) -> Result<()> {
    pet.id.sound(&format!("mimic.{kind}"))
}

/// Now and then mimics a mob nearby, whatever else it is doing. Call it once a second.
pub fn chatter(pet: &Pet) -> Result<()> {
    let config = &pet.config.parrots;
    if !pet.nature.does(Habit::Mimic) || pet.doing == Doing::Sleep {
        return Ok(());
    }
    // It gets a few chances in each period, rather than one each second, so that impressions never come in a burst.
    let period = config.mimic_every.0.as_seconds();
    let pause = (period / CHANCES_IN_A_PERIOD).ceil();
    if !(pet.now / Ticks::SECOND.0 + pet.id.slot() as u64).is_multiple_of(pause as u64)
        || !world::chance(pause / period)
    {
        return Ok(());
    }
    let others = json!({"mob": true, "not": {"kind": pet.nature.id}});
    let mobs = pet.world.nearest(pet.at, config.mimic_range, &others, EARSHOT)?;
    mobs.get(world::random(0.0, mobs.len() as f64) as usize).map_or(Ok(()), |mob| mimic(pet, &mob.kind()?))
}

/// The hostiles that it has warned of, each with whether it has come close.
#[derive(Default)]
pub struct Lookout(Vec<(Entity, bool)>);

impl Lookout {
    /// One that takes those already close as known.
    pub fn resumed(pet: &Pet, owner: &Owner) -> Result<Self> {
        Ok(Self(close_to(owner, pet)?.into_iter().map(|threat| (threat, true)).collect()))
    }

    pub fn watch(&mut self, pet: &mut Pet, owner: &Owner) -> Result<()> {
        for hunter in std::mem::take(&mut pet.memory.hunters).into_iter().filter(|hunter| hunter.exists()) {
            self.notice(pet, hunter, false)?;
        }
        if !pet.is_new_second() {
            return Ok(());
        }
        self.0.retain(|&(threat, has_come_close)| {
            let range = if has_come_close { pet.config.parrots.all_clear } else { OUT_OF_SIGHT };
            threat.body().is_ok_and(|body| body.world == owner.world && body.at.distance(owner.at) <= range)
        });
        close_to(owner, pet)?.into_iter().try_for_each(|threat| self.notice(pet, threat, true))
    }

    fn notice(&mut self, pet: &Pet, threat: Entity, is_close: bool) -> Result<()> {
        if let Some((_, has_come_close)) = self.0.iter_mut().find(|(known, _)| *known == threat) {
            *has_come_close |= is_close;
            return Ok(());
        }
        self.0.push((threat, is_close));
        let kind = threat.kind()?;
        mimic(pet, &kind)?;
        pet.tell_owner("life.parrot-warning", &format!("warns you: {}!", kind.replace('_', " ")))
    }
}

fn close_to(owner: &Owner, pet: &Pet) -> Result<Vec<Entity>> {
    owner.world.nearest(owner.at, pet.config.parrots.warning_range, &threats(), EARSHOT)
}
