//! Asking an activity's owner whether a pet wants it.

use petwright_sdk::{Result, json, log};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Added, party};
use crate::additions::activity::LONGEST_SENTENCE;
use crate::additions::words::check_text;
use crate::pet::Pet;

/// In bytes. This guest pays for reading an answer.
const LONGEST_ANSWER: usize = 1024;

/// What a `wants` callback may say, besides true or false.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wish {
    pub why: Option<String>,
    /// The id of an entity to go to, in place of the activity's own destination.
    pub entity: Option<String>,
}

/// `None` is a no. An owner that traps, fails or talks nonsense has said no for a while.
pub fn ask(activity: &Added, pet: &Pet) -> Result<Option<Wish>> {
    let Some(handler) = &activity.wants else { return Ok(Some(Wish::default())) };
    if pet.now < activity.ignored_until.get() {
        return Ok(None);
    }
    let pause = pet.config.search.retry.0;
    let question = json!({"activity": activity.name, "pet": party(pet.id)?});
    if let Some(answer) = activity.entry.ask::<Box<RawValue>>(&handler.callback, &question) {
        let problem = if answer.get().len() > LONGEST_ANSWER {
            // Even taking such an answer is too costly to do for each pet.
            activity.ignored_until.set(pet.now + pause);
            format!("it is over the limit of {LONGEST_ANSWER} bytes")
        } else {
            match read(answer.get()) {
                Ok(wish) => return Ok(wish),
                Err(error) => format!("it must be true, false, or an object of `why` and `entity`: {error}"),
            }
        };
        let (callback, owner) = (&handler.callback, &activity.entry.owner);
        log::warn(&format!("the answer of the callback `{callback}` of `{owner}` is passed over, since {problem}"));
    }
    pet.memory.pauses.begin(activity, pet.now, pause, false);
    Ok(None)
}

fn read(answer: &str) -> serde_json::Result<Option<Wish>> {
    if !answer.starts_with('{') {
        return Ok((serde_json::from_str::<Option<bool>>(answer)? == Some(true)).then(Wish::default));
    }
    let Wish { why, entity } = serde_json::from_str(answer)?;
    Ok(Some(Wish { why: why.filter(|why| check_text("why", Some(why), LONGEST_SENTENCE).is_ok()), entity }))
}
