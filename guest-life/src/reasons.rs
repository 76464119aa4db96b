//! Keeping up what a pet is said to have on its mind, as that changes in the course of one activity.

use std::borrow::Cow;

use petwright_sdk::Result;

use crate::care::stroking;
use crate::doing;
use crate::pet::Pet;
use crate::unmet::Unmet;

pub type Reason = Cow<'static, str>;

/// What bears on it besides its activity: a hand on its back, or else a need that it has found no way to meet.
pub fn concern(pet: &Pet, mut unmet: impl Iterator<Item = Unmet>) -> Option<Reason> {
    if stroking::is_felt_by(pet) {
        return Some("it is being petted".into());
    }
    if let Some(why) = unmet.find_map(|need| need.why(pet)) {
        return Some(why.into());
    }
    if pet.additions.activities.is_empty() {
        return None;
    }
    let wanted = *pet.memory.pauses.frustrations(pet.additions).first()?;
    Some(format!("{}, and can find nothing for that", wanted.why()).into())
}

/// Announces a reason, unless it is the one that was given last.
pub fn tell(pet: &mut Pet, why: Reason) -> Result<()> {
    // This is asked on every turn, and nearly always of the very same text, which needn't be read again.
    if !std::ptr::eq(&*why, &*pet.memory.told_why) && why != pet.memory.told_why {
        doing::announce_reason(pet.id, &why)?;
        pet.memory.told_why = why;
    }
    Ok(())
}
