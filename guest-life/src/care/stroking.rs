//! Petting, by way of the petting engine. Without that guest, a click just does nothing.

use petwright_sdk::attribute::ONLINE;
use petwright_sdk::petting::{self, Mode, Petting, REFRESH, Rule, Source};
use petwright_sdk::{Button, Entity, Result, Ticks, log, rows};

use crate::pet::Pet;
use crate::{Life, living, needs};

/// A row for each player who is holding the button down on a pet, so that a reload doesn't lift their hand.
const ROW_PREFIX: &str = "stroking/";

fn row_key(player: Entity) -> String {
    format!("{ROW_PREFIX}{}", player.to_bits())
}

pub fn install() -> Result<()> {
    Rule::Npc.add("living pets", living())?;
    petting::hook("pat").filter(living()).on_start(|life: &mut Life, pat| life.enjoy(&pat, true))?;
    petting::hook("stroke").filter(living()).on_hold(|life: &mut Life, stroke| life.enjoy(&stroke, false))
}

pub fn touch(pet: Entity, player: Entity, button: Button) -> Result<()> {
    if button == Button::Hold {
        rows::set(&row_key(player), &(player.to_bits(), pet.to_bits()))?;
        return stroke(pet, player);
    }
    petting::may_touch(player, pet, move |_: &mut Life| {
        petting::apply(player, pet, Mode::Tap, Source::Local, |_: &mut Life, outcome| outcome.map(drop))
    })
}

fn stroke(pet: Entity, player: Entity) -> Result<()> {
    petting::may_hold(player, pet, move |_: &mut Life| petting::hold(player, pet))
}

/// Whether it is being stroked, or was patted a moment ago.
pub fn is_felt_by(pet: &Pet) -> bool {
    pet.memory.stroked_at.is_some_and(|then| pet.now <= then + Ticks::SECOND)
}

pub fn lift_hand(player: Entity) -> Result<()> {
    let key = row_key(player);
    let Some((_, pet)) = rows::get::<(u64, u64)>(&key)? else { return Ok(()) };
    rows::remove(&key)?;
    petting::release(player, Entity::from_bits(pet), Source::Local)
}

/// Renews each stroke, which the engine would otherwise time out.
pub fn keep_stroking() -> Result<()> {
    for (key, (player, pet)) in rows::scan::<(u64, u64)>(ROW_PREFIX)? {
        let (player, pet) = (Entity::from_bits(player), Entity::from_bits(pet));
        let goes_on = pet.exists() && player.get(&ONLINE).unwrap_or(false);
        log::unless_gone(if goes_on { stroke(pet, player) } else { rows::remove(&key) });
    }
    Ok(())
}

impl Life {
    fn enjoy(&mut self, petting: &Petting, is_first_touch: bool) -> Result<()> {
        let (pet, now, config) = (petting.target.entity()?, petting.tick, &self.config.petting);
        let purr = self.nature_of(pet)?.sounds.petted.clone();
        let memory = &mut self.minds.get_or_insert_with(pet, Default::default).memory;
        // Time counts and not strokes, as a consumer may renew a hold as often as it likes.
        let time = Ticks(now.saturating_sub(memory.stroked_at.replace(now).unwrap_or(0))).min(REFRESH);
        needs::change_mood(pet, |mood| {
            *mood += if is_first_touch { config.mood } else { config.mood_rate.over(time) }
        })?;
        match purr {
            Some(purr) if now >= memory.next_purr => {
                memory.next_purr = now + config.sound_every.0;
                pet.sound(&purr.0)
            }
            _ => Ok(()),
        }
    }
}
