//! The open sessions, one for each patter and target.
//!
//! Each change writes its row, its trace event and its notice in one call, which the host commits or
//! undoes as a whole. That is why a session ends exactly once, wherever the engine traps.

use std::collections::{BTreeMap, VecDeque};

use petwright_sdk::petting::protocol::SESSIONS;
use petwright_sdk::petting::{Hook, Party, Petting, Reason, Session, Source, TIMEOUT};
use petwright_sdk::{Result, emit, json, rows, world};
use serde::{Deserialize, Serialize};

use crate::hooks;
use crate::target::{self, Named};

#[derive(Deserialize, Serialize)]
struct Open {
    #[serde(flatten)]
    session: Session,
    /// Orders sessions that opened in the same tick.
    serial: u64,
    deaf_to_end: Vec<u64>,
}

impl Open {
    fn key(&self) -> String {
        format!("{SESSIONS}{}/{}", self.session.target.id, self.session.patter.id)
    }
}

/// A cache of the rows.
#[derive(Default)]
pub struct Sessions {
    /// By the target's label, which still finds them when the target has gone.
    open: BTreeMap<String, Vec<Open>>,
    /// When to look at each target again. Every timeout is as long, so these are in order.
    alarms: VecDeque<(u64, String)>,
    last_serial: u64,
}

impl Sessions {
    pub fn restore() -> Result<Self> {
        let mut saved: Vec<Open> = rows::scan(SESSIONS)?.into_iter().map(|(_, open)| open).collect();
        saved.sort_by_key(|open| (open.session.last_refresh_tick, open.serial));
        let mut sessions = Self::default();
        saved.into_iter().for_each(|open| sessions.keep(open));
        Ok(sessions)
    }

    fn keep(&mut self, open: Open) {
        let label = open.session.target.label.clone();
        self.last_serial = self.last_serial.max(open.serial);
        self.alarms.push_back((open.session.last_refresh_tick + TIMEOUT, label.clone()));
        self.open.entry(label).or_default().push(open);
    }

    fn take(&mut self, target: &str, test: impl Fn(&Session) -> bool) -> Vec<Open> {
        let Some(open) = self.open.get_mut(target) else { return Vec::new() };
        let mut taken: Vec<_> = open.extract_if(.., |open| test(&open.session)).collect();
        if open.is_empty() {
            self.open.remove(target);
        }
        taken.sort_by_key(|open| open.serial);
        taken
    }

    /// The latest refreshed, then the latest started.
    pub fn latest(&self, patter: Option<&Named>, target: &Named) -> Option<&Session> {
        let theirs = |open: &&Open| {
            target.means(&open.session.target) && patter.is_none_or(|patter| patter.means(&open.session.patter))
        };
        let open = self.open.get(&target.label)?.iter().filter(theirs);
        open.max_by_key(|open| (open.session.last_refresh_tick, open.serial)).map(|open| &open.session)
    }

    /// Opens a session, ending as `Replaced` any that the pair has.
    pub fn start(&mut self, petting: &Petting) -> Result<()> {
        self.take_pair(petting).into_iter().try_for_each(|old| end(old, Reason::Replaced, None))?;
        let Petting { patter, target, source, tick, issuer, mode, .. } = petting.clone();
        hooks::announce(Hook::PetStart, petting, &[])?;
        let (serial, deaf_to_end) = (self.last_serial + 1, hooks::deaf_to_end(&target)?);
        emit("pet-start", &json!({"patter": patter.label, "target": target.label, "mode": mode, "source": source}))?;
        let session = Session { patter, target, source, issuer, started_tick: tick, last_refresh_tick: tick };
        self.save(Open { session, serial, deaf_to_end })
    }

    /// Refreshes the pair's session, or opens one.
    pub fn sustain(&mut self, petting: &Petting) -> Result<()> {
        let Some(mut open) = self.take_pair(petting).pop() else { return self.start(petting) };
        open.session.last_refresh_tick = petting.tick;
        self.save(open)?;
        emit(
            "pet-hold",
            &json!({"patter": petting.patter.label, "target": petting.target.label, "source": petting.source}),
        )?;
        hooks::announce(Hook::PetHold, &Petting { mode: None, ..petting.clone() }, &[])
    }

    fn take_pair(&mut self, Petting { patter, target, .. }: &Petting) -> Vec<Open> {
        self.take(&target.label, |session| (session.patter.id, session.target.id) == (patter.id, target.id))
    }

    fn save(&mut self, open: Open) -> Result<()> {
        let written = rows::set(&open.key(), &open);
        self.keep(open);
        written
    }

    /// Returns whether there was one to end. `ender` is the source and issuer, if not those that opened it.
    pub fn end(
        &mut self,
        patter: &Named,
        target: &Named,
        reason: Reason,
        ender: Option<(Source, &str)>,
    ) -> Result<bool> {
        let ended = self.take(&target.label, |session| patter.means(&session.patter) && target.means(&session.target));
        let was_open = !ended.is_empty();
        ended.into_iter().try_for_each(|open| end(open, reason, ender)).map(|()| was_open)
    }

    pub fn expire(&mut self, now: u64) -> Result<()> {
        let is_there = |target: &Party| target.entity().is_ok_and(target::is_there);
        while let Some((_, label)) = self.alarms.pop_front_if(|(last_tick, _)| *last_tick < now) {
            for open in self.take(&label, |session| session.last_refresh_tick + TIMEOUT < now) {
                let reason = if is_there(&open.session.target) { Reason::Timeout } else { Reason::TargetLost };
                end(open, reason, None)?;
            }
        }
        Ok(())
    }

    pub fn end_all(&mut self, reason: Reason) -> Result<()> {
        let mut all: Vec<_> = std::mem::take(self).open.into_values().flatten().collect();
        all.sort_by_key(|open| open.serial);
        all.into_iter().try_for_each(|open| end(open, reason, None))
    }
}

fn end(open: Open, reason: Reason, ender: Option<(Source, &str)>) -> Result<()> {
    rows::remove(&open.key())?;
    let Session { patter, target, source, issuer, .. } = open.session;
    let (source, issuer) = ender.map_or((source, issuer), |(source, issuer)| (source, issuer.into()));
    emit("pet-end", &json!({"patter": patter.label, "target": target.label, "reason": reason, "source": source}))?;
    let petting = Petting { patter, target, source, tick: world::now(), issuer, mode: None, reason: Some(reason) };
    hooks::announce(Hook::PetEnd, &petting, &open.deaf_to_end)
}
