//! When a host sends operations to its store, and when it applies the answers.

use crate::error::{Result, bail};
use crate::runtime::Runtime;
use crate::store::{StoreBackend, WaitMode};
use crate::{Action, Host, Store};

/// Where a host's answers come from.
#[derive(Clone, Default)]
pub(super) enum StoreSource {
    /// A store in memory that only this host has. It answers at once.
    #[default]
    Own,
    Shared(Store),
    /// The actions of a recording.
    Recording,
}

pub(super) struct StoreConnection {
    /// A recording has none.
    backend: Option<Box<dyn StoreBackend>>,
    answers_at_once: bool,
}

impl StoreConnection {
    pub(super) fn to(source: &StoreSource) -> Result<Self> {
        let backend = match source {
            StoreSource::Own => Some(Store::in_memory().connect()?),
            StoreSource::Shared(store) => Some(store.connect()?),
            StoreSource::Recording => None,
        };
        Ok(Self { backend, answers_at_once: matches!(source, StoreSource::Own) })
    }

    /// Made-up answers would make the cache disagree with a real store.
    pub(super) fn check_action(&self, action: &Action) -> Result<()> {
        if action.is_from_store() && self.backend.is_some() {
            bail!(Denied, "only the store may say this, or a scenario with \"store\": \"recorded\"");
        }
        Ok(())
    }
}

impl Host {
    /// Applies what the [`Store`] has brought back, without waiting. Call it before each tick.
    ///
    /// It returns those actions, which a recording needs. A host that was given no store has no need of this.
    pub fn sync(&mut self) -> Vec<Action> {
        self.take_answers(WaitMode::NoWait)
    }

    /// As [`Self::sync`], but it waits until all is loaded and saved, or the database has failed to answer.
    pub fn flush(&mut self) -> Vec<Action> {
        self.take_answers(WaitMode::WaitAndRetryOnce)
    }

    /// How many writes are waiting to be saved.
    pub fn unsaved(&self) -> usize {
        self.runtime.store_cache.unsaved()
    }

    /// As [`Self::flush`], but it doesn't retry a database that is down.
    pub(crate) fn wait_for_store(&mut self) {
        self.take_answers(WaitMode::WaitUnlessDown);
    }

    fn take_answers(&mut self, mut wait_mode: WaitMode) -> Vec<Action> {
        let mut taken = Vec::new();
        for _ in 0..wait_mode.max_rounds() {
            self.send_operations();
            let Some(backend) = &mut self.store.backend else { break };
            let answers = backend.receive(wait_mode);
            if answers.is_empty() {
                break;
            }
            for answer in answers {
                // A backend answers for only the keys that it was given, so none is refused.
                if self.runtime.apply(&answer).is_ok() {
                    taken.push(answer);
                }
            }
            // Only the first round retries.
            wait_mode = WaitMode::WaitUnlessDown;
        }
        self.send_operations();
        taken
    }

    /// Does something in which guests may use the store, and then passes on what they asked of it.
    pub(super) fn with_runtime<T>(&mut self, work: impl FnOnce(&mut Runtime) -> T) -> T {
        let result = work(&mut self.runtime);
        if self.store.answers_at_once {
            self.wait_for_store();
        } else {
            self.send_operations();
        }
        result
    }

    fn send_operations(&mut self) {
        let operations = self.runtime.store_cache.take_operations();
        if let Some(backend) = &mut self.store.backend {
            backend.send(operations);
        }
    }
}
