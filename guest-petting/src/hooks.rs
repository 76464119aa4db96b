//! Running the handlers of a hook, by priority and then oldest first.
//!
//! The list is read once, so a dispatch runs those that were there when it began. A handler that fails
//! is reported by the host under its owner, and gives no answer here.

use petwright_sdk::petting::protocol::Terms;
use petwright_sdk::petting::{ARM_ANGLE, Hook, Party, Petting, Verdict};
use petwright_sdk::service::{self, Entry, Recipient};
use petwright_sdk::{Json, Result, emit, json};

use crate::rules;

fn is_for_kind(entry: &Entry<Terms>, target: &Party) -> bool {
    entry.data.target_kind.is_none_or(|kind| kind == target.kind)
}

fn is_for(entry: &Entry<Terms>, target: &Party) -> Result<bool> {
    Ok(is_for_kind(entry, target) && rules::test(entry, target)?)
}

/// The `hook` event of a handler that is data.
fn trace_of(entry: &Entry<Terms>, hook: Hook, petting: &Petting) -> Option<Json> {
    let name = entry.data.handler.name.as_ref()?;
    Some(json!({"hook": hook, "owner": entry.owner, "name": name, "target": petting.target.label}))
}

/// Asks one handler after another, until one has something to say.
fn first_answer<T>(hook: Hook, petting: &Petting, answer: impl Fn(&Entry<Terms>) -> Option<T>) -> Result<Option<T>> {
    for entry in service::entries(&hook.topic())?.iter().filter(|entry| is_for(entry, &petting.target) == Ok(true)) {
        trace_of(entry, hook, petting).map(|fields| emit("hook", &fields)).transpose()?;
        if let Some(answer) = answer(entry) {
            return Ok(Some(answer));
        }
    }
    Ok(None)
}

/// A handler's no.
pub struct Veto {
    pub reason: Option<String>,
}

pub fn veto(petting: &Petting) -> Result<Option<Veto>> {
    first_answer(Hook::CanPet, petting, |entry| {
        let verdict = match (&entry.data.handler.callback, &entry.data.handler.cancel) {
            (Some(callback), _) => entry.ask::<Option<Verdict>>(callback, petting)??,
            (None, cancel) => Verdict::Refusal { cancel: cancel.clone()? },
        };
        match verdict {
            Verdict::Plain(allows) => (!allows).then_some(Veto { reason: None }),
            Verdict::Refusal { cancel } => Some(Veto { reason: Some(cancel).filter(|reason| !reason.is_empty()) }),
        }
    })
}

pub fn reach_angle(petting: &Petting) -> Result<f64> {
    let angle = first_answer(Hook::ReachAngle, petting, |entry| match &entry.data.handler.callback {
        Some(callback) => entry.ask(callback, petting)?,
        None => entry.data.handler.angle,
    });
    Ok(angle?.unwrap_or(ARM_ANGLE))
}

/// The `PetEnd` handlers whose filters this target fails. A filter can't be tested once the target has
/// gone, so a session notes these as it opens.
pub fn deaf_to_end(target: &Party) -> Result<Vec<u64>> {
    Ok(service::entries(&Hook::PetEnd.topic())?
        .iter()
        .filter(|entry| is_for(entry, target) != Ok(true))
        .map(|entry| entry.id)
        .collect())
}

/// Tells every handler, once the engine has returned.
pub fn announce(hook: Hook, petting: &Petting, deaf_if_gone: &[u64]) -> Result<()> {
    let is_gone = petting.target.entity().is_err();
    let listens = |entry: &Entry<Terms>| match is_gone {
        true => Ok(is_for_kind(entry, &petting.target) && !deaf_if_gone.contains(&entry.id)),
        false => is_for(entry, &petting.target),
    };
    let entries = service::entries(&hook.topic())?;
    let (mut recipients, mut sitting_out) = (Vec::new(), Vec::new());
    for entry in &entries {
        let does_listen = listens(entry).inspect_err(|_| sitting_out.push(&entry.owner));
        if does_listen != Ok(true) || sitting_out.contains(&&entry.owner) {
            continue;
        }
        recipients.extend(trace_of(entry, hook, petting).map(|fields| Recipient::trace("hook", &fields)));
        // A name that the host would refuse mustn't cost the other handlers their notice.
        let callback = entry.data.handler.callback.as_ref().filter(|name| !name.trim().is_empty() && name.len() <= 256);
        recipients.extend(callback.map(|callback| entry.recipient(callback)));
    }
    service::notify(recipients, petting)
}
