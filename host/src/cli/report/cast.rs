//! The entities that a recording follows: all of them, or in a crowd a few, with each pet beside its owner.

use indexmap::IndexSet;
use petwright::{Event, Host};

use crate::feed::{State, text};

const ROOM: usize = 200;
/// Beyond that, there is room only for the pets of those who are followed.
const ROOM_WITH_PETS: usize = 2 * ROOM;

pub struct Cast {
    ids: IndexSet<String>,
    /// How many entities there was no room for.
    pub left_out: usize,
}

impl Cast {
    pub fn of(host: &Host) -> Self {
        let (mut ids, mut everyone) = (IndexSet::new(), Vec::new());
        for state in host.states() {
            let [id, owner] = ["id", "owner"].map(|key| text(state.fields(), key));
            if ids.len() < ROOM && host.state(owner).is_some() {
                ids.extend([owner.into(), id.into()]);
            }
            everyone.push(id.to_owned());
        }
        let count = everyone.len();
        let room = if count <= ROOM_WITH_PETS { count } else { ROOM };
        for id in everyone {
            if ids.len() < room {
                ids.insert(id);
            }
        }
        Self { left_out: count - ids.len(), ids }
    }

    /// Follows an entity, room or not.
    pub fn follow(&mut self, id: &str) {
        if self.ids.insert(id.into()) {
            self.left_out = self.left_out.saturating_sub(1);
        }
    }

    /// Notes who has come or gone. Returns whether the event is worth keeping, as all are but those about the left out.
    pub fn note(&mut self, host: &Host, event: &Event) -> bool {
        let id = text(event.fields(), "id");
        if event.name() == "spawn" && !self.ids.contains(id) {
            let has_owner_here = || host.state(id).is_some_and(|state| self.ids.contains(text(&state, "owner")));
            if self.ids.len() < ROOM || (self.ids.len() < ROOM_WITH_PETS && has_owner_here()) {
                self.ids.insert(id.into());
            } else {
                self.left_out += 1;
            }
        }
        let subjects = ["id", "who", "target", "to"].map(|key| event.fields().get(key).and_then(|id| id.as_str()));
        let is_ours = self.left_out == 0
            || subjects.iter().all(Option::is_none)
            || subjects.iter().flatten().any(|&id| self.ids.contains(id));
        if event.name() == "remove" {
            self.ids.swap_remove(id);
        }
        is_ours
    }

    pub fn states(&self, host: &Host) -> Vec<State> {
        self.ids.iter().filter_map(|id| host.state(id)).collect()
    }
}
