//! Applying a pet: the gates that a local tap must pass, and the cooldown that it starts.

use petwright_sdk::petting::{Code, Mode, Outcome, Party, Petting, RANGE, Reason, Source, TAP_COOLDOWN};
use petwright_sdk::{Entity, Result, rows, world};

use crate::target::{Named, is_alive, is_there};
use crate::{Engine, hooks, rules};

const COOLDOWNS: &str = "last-pet/";

fn outcome(code: Code) -> Outcome {
    Outcome { applied: code == Code::Applied, code, reason: None }
}

/// What hooks will see of a pet that begins now.
pub fn petting(patter: &Party, target: &Party, source: Source, issuer: &str) -> Petting {
    Petting {
        patter: patter.clone(),
        target: target.clone(),
        source,
        tick: world::now(),
        issuer: issuer.into(),
        mode: None,
        reason: None,
    }
}

impl Engine {
    pub fn apply(
        &mut self,
        patter: &Named,
        target: &Named,
        mode: Mode,
        source: Source,
        issuer: &str,
    ) -> Result<Outcome> {
        let is_local_tap = (mode, source) == (Mode::Tap, Source::Local);
        if !target.is_supported {
            return Ok(outcome(Code::RejectedUnsupported));
        }
        let Some((entity, party)) = target.found.as_ref().filter(|(entity, _)| is_there(*entity)) else {
            if !is_local_tap {
                self.sessions.end(patter, target, Reason::TargetLost, None)?;
            }
            return Ok(outcome(Code::RejectedTarget));
        };
        let Some(patter) = patter.party() else { return Ok(outcome(Code::RejectedTarget)) };
        let asked = petting(patter, party, source, issuer);
        let petting = Petting { mode: Some(mode), ..asked.clone() };
        if !is_local_tap {
            return self.sessions.sustain(&petting).map(|()| outcome(Code::Applied));
        }
        if let Some(refusal) = self.refusal(&asked)? {
            return Ok(refusal);
        }
        let now = petting.tick as i64;
        if last_pet_tick(*entity)?.is_some_and(|last| now.saturating_sub(last) < TAP_COOLDOWN.0 as i64) {
            return Ok(outcome(Code::RejectedCooldown));
        }
        set_last_pet_tick(*entity, Some(now))?;
        self.sessions.start(&petting).map(|()| outcome(Code::Applied))
    }

    pub fn can_pet(&self, patter: &Named, target: &Named, issuer: &str) -> Result<bool> {
        match (&patter.found, &target.found) {
            (Some((patter, by)), Some((target, on))) if is_alive(*patter) && is_there(*target) => {
                Ok(self.refusal(&petting(by, on, Source::Local, issuer))?.is_none())
            }
            _ => Ok(false),
        }
    }

    /// The first of the registry, the range and the handlers to say no.
    fn refusal(&self, petting: &Petting) -> Result<Option<Outcome>> {
        let (patter, target) = (petting.patter.entity()?, petting.target.entity()?);
        if patter == target || rules::definition(target, &petting.target, &self.species)?.is_none() {
            return Ok(Some(outcome(Code::RejectedRegistry)));
        }
        let (from, to) = (patter.body()?, target.body()?);
        // Exactly at the limit is in range, however the centres were rounded.
        if from.world != to.world || from.centre().distance(to.centre()) > RANGE + 1e-9 {
            return Ok(Some(outcome(Code::RejectedRange)));
        }
        Ok(hooks::veto(petting)?.map(|veto| Outcome { reason: veto.reason, ..outcome(Code::RejectedCancelled) }))
    }
}

/// Keyed by id rather than label, so that a new entity never inherits one.
fn cooldown_key(target: Entity) -> String {
    format!("{COOLDOWNS}{}", target.to_bits())
}

pub fn last_pet_tick(target: Entity) -> Result<Option<i64>> {
    rows::get(&cooldown_key(target))
}

pub fn set_last_pet_tick(target: Entity, tick: Option<i64>) -> Result<()> {
    tick.map_or_else(|| rows::remove(&cooldown_key(target)), |tick| rows::set(&cooldown_key(target), &tick))
}

fn remove_cooldowns(of: impl Fn(Entity) -> bool) -> Result<()> {
    let is_doomed = |key: &String| key[COOLDOWNS.len()..].parse().is_ok_and(|id| of(Entity::from_bits(id)));
    rows::scan::<i64>(COOLDOWNS)?
        .into_iter()
        .map(|(key, _)| key)
        .filter(is_doomed)
        .try_for_each(|key| rows::remove(&key))
}

/// Catches up on the removals that were missed while the engine was down.
pub fn sweep_cooldowns() -> Result<()> {
    remove_cooldowns(|target| !target.exists())
}

pub fn clear_cooldowns() -> Result<()> {
    remove_cooldowns(|_| true)
}
