//! When a host and its store talk.

use crate::error::{Result, bail};
use crate::store::{Link, Patience};
use crate::{Action, Host, Store};

/// A guest that answers each answer with another request gets this many rounds. The rest waits.
const MAX_ROUNDS: usize = 32;

/// Where a host's answers come from.
#[derive(Clone, Default)]
pub(crate) enum Source {
    /// A store in memory that only this host has. It answers at once.
    #[default]
    Own,
    Shared(Store),
    /// The actions of a recording.
    Recording,
}

pub(crate) struct Line {
    /// A recording has none.
    link: Option<Box<dyn Link>>,
    answers_at_once: bool,
}

impl Line {
    pub(crate) fn to(source: &Source) -> Result<Self> {
        let link = match source {
            Source::Own => Some(Store::in_memory().link()?),
            Source::Shared(store) => Some(store.link()?),
            Source::Recording => None,
        };
        Ok(Self { link, answers_at_once: matches!(source, Source::Own) })
    }

    /// Made-up answers would set the host at odds with a real store.
    pub(crate) fn admit(&self, action: &Action) -> Result<()> {
        if action.is_from_store() && self.link.is_some() {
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
        self.hear(Patience::None)
    }

    /// As [`Self::sync`], but it waits until all is loaded and saved, or the database has failed to answer.
    pub fn flush(&mut self) -> Vec<Action> {
        self.hear(Patience::LastTry)
    }

    /// How many writes are waiting to be saved.
    pub fn unsaved(&self) -> usize {
        self.runtime.shelf.unsaved()
    }

    pub(crate) fn hear(&mut self, mut patience: Patience) -> Vec<Action> {
        let mut heard = Vec::new();
        for _ in 0..if patience == Patience::None { 1 } else { MAX_ROUNDS } {
            self.send_requests();
            let news = self.line.link.as_mut().map(|link| link.receive(patience)).unwrap_or_default();
            if news.is_empty() {
                break;
            }
            // A link repeats only the keys that it was given, so none is refused.
            heard.extend(news.into_iter().filter(|action| self.runtime.apply(action).is_ok()));
            patience = Patience::WhileUp;
        }
        self.send_requests();
        heard
    }

    /// Does something that guests may use the store in.
    pub(crate) fn then_tell_store<T>(&mut self, work: impl FnOnce(&mut crate::runtime::Runtime) -> T) -> T {
        let result = work(&mut self.runtime);
        if self.line.answers_at_once {
            self.hear(Patience::WhileUp);
        } else {
            self.send_requests();
        }
        result
    }

    fn send_requests(&mut self) {
        let requests = self.runtime.shelf.take_requests();
        if let Some(link) = &mut self.line.link {
            link.send(requests);
        }
    }
}
