//! What one guest's searches of one kind may take in a tick.
//!
//! The first nodes of each search come from one share and the rest from another, so that no crowd of long searches
//! can keep a short one waiting.

/// The size of each share. A search that has begun is finished, so the last may overdraw it.
const NODES_PER_TICK: usize = 7_000;
/// Enough for a way round the wall of a room.
const NODES_PER_SHORT_SEARCH: usize = 200;

#[derive(Clone, Copy, Default)]
pub(super) struct Spending {
    on_first_nodes: usize,
    on_the_rest: usize,
}

impl Spending {
    pub(super) fn allows_short_search(self) -> bool {
        self.on_first_nodes < NODES_PER_TICK
    }

    pub(super) fn allows_long_search(self) -> bool {
        self.allows_short_search() && self.on_the_rest < NODES_PER_TICK
    }

    /// How far a search may go that would like to go this far.
    pub(super) fn cap(self, max_nodes: usize) -> usize {
        if self.allows_long_search() { max_nodes } else { max_nodes.min(NODES_PER_SHORT_SEARCH) }
    }

    pub(super) fn add(&mut self, nodes: usize) {
        // Even a search that goes nowhere costs something.
        self.on_first_nodes += (nodes + 1).min(NODES_PER_SHORT_SEARCH);
        self.on_the_rest += (nodes + 1).saturating_sub(NODES_PER_SHORT_SEARCH);
    }
}
