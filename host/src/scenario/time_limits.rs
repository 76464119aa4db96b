//! The time limits of guests that the operator gave none.

use crate::Limits;

/// In milliseconds. They stay out of a recording, whose replay mustn't depend on the speed of a machine.
#[derive(Clone, Copy, Default)]
pub(crate) struct TimeLimits {
    listed_guest: Option<u64>,
    mod_guest: Option<u64>,
}

impl TimeLimits {
    /// For a world that people are waiting on.
    pub(crate) const LIVE: Self = Self { listed_guest: Some(5000), mod_guest: Some(250) };

    /// For a search, in which a busy machine mustn't pass for a guest's fault.
    pub(crate) const SEARCH: Self = Self { listed_guest: Some(Self::SEARCH_MS), mod_guest: Some(Self::SEARCH_MS) };
    pub(crate) const SEARCH_MS: u64 = 5000;

    pub(super) fn has_any(self) -> bool {
        self.listed_guest.is_some()
    }

    pub(super) fn fill_in(self, mut limits: Limits, is_mod: bool) -> Limits {
        let usual = if is_mod { self.mod_guest } else { self.listed_guest };
        limits.time_ms = limits.time_ms.or(usual);
        limits
    }
}
