//! The entities that a replay follows: all of them, or in a crowd a few, with each pet beside its owner.

use indexmap::IndexSet;
use petwright::{Event, Host};

use crate::feed::{EntityState, text_field};

const MAX_FOLLOWED: usize = 200;
/// Beyond that, there is room only for the pets of those who are followed.
const MAX_FOLLOWED_WITH_PETS: usize = 2 * MAX_FOLLOWED;

pub struct FollowedEntities {
    ids: IndexSet<String>,
    /// How many entities there was no room for.
    pub left_out: usize,
}

impl FollowedEntities {
    pub fn of(host: &Host) -> Self {
        let mut ids = IndexSet::new();
        let mut everyone = Vec::new();
        for state in host.states() {
            let id = text_field(state.fields(), "id");
            let owner = text_field(state.fields(), "owner");
            if ids.len() < MAX_FOLLOWED && host.state(owner).is_some() {
                ids.extend([owner.into(), id.into()]);
            }
            everyone.push(id.to_owned());
        }
        let count = everyone.len();
        let limit = if count <= MAX_FOLLOWED_WITH_PETS { count } else { MAX_FOLLOWED };
        for id in everyone {
            if ids.len() < limit {
                ids.insert(id);
            }
        }
        Self { left_out: count - ids.len(), ids }
    }

    pub fn includes(&self, id: &str) -> bool {
        self.ids.contains(id)
    }

    /// Follows an entity, even beyond the limit.
    pub fn follow(&mut self, id: &str) {
        if self.ids.insert(id.into()) {
            self.left_out = self.left_out.saturating_sub(1);
        }
    }

    /// Notes who has come or gone. Returns false if the event is only about entities that are left out.
    pub fn note(&mut self, host: &Host, event: &Event) -> bool {
        let id = text_field(event.fields(), "id");
        if event.name() == "spawn" && !self.ids.contains(id) {
            let has_followed_owner =
                || host.state(id).is_some_and(|state| self.ids.contains(text_field(&state, "owner")));
            if self.ids.len() < MAX_FOLLOWED || (self.ids.len() < MAX_FOLLOWED_WITH_PETS && has_followed_owner()) {
                self.ids.insert(id.into());
            } else {
                self.left_out += 1;
            }
        }
        let subjects = ["id", "who", "target", "to"].map(|key| event.fields().get(key).and_then(|id| id.as_str()));
        let is_worth_keeping = self.left_out == 0
            || subjects.iter().all(Option::is_none)
            || subjects.iter().flatten().any(|&id| self.ids.contains(id));
        if event.name() == "remove" {
            self.ids.swap_remove(id);
        }
        is_worth_keeping
    }

    pub fn states(&self, host: &Host) -> Vec<EntityState> {
        self.ids.iter().filter_map(|id| host.state(id)).collect()
    }
}
