//! What has changed since a mirror last told its game. The host's own world keeps none.

use rustc_hash::{FxHashMap, FxHashSet};

use super::entity::{AttributeId, EntityId};

#[derive(Default)]
pub(super) struct ChangeLog {
    is_kept: bool,
    /// By entity and the attribute's number: each that was written, and whether that is news to the game.
    written: FxHashMap<(EntityId, u16), bool>,
    /// The slots of entities that have appeared or been transformed.
    appeared: FxHashSet<usize>,
    /// Whether guests have come or gone, so that other attributes may apply.
    has_new_declarations: bool,
}

impl ChangeLog {
    pub(super) fn kept() -> Self {
        Self { is_kept: true, ..Self::default() }
    }

    /// Keeps room for as much again, and no more, since clearing a table takes as long as it is large.
    pub(super) fn clear(&mut self) {
        self.written.shrink_to(2 * self.written.len());
        self.written.clear();
        self.appeared = FxHashSet::default();
        self.has_new_declarations = false;
    }

    pub(super) fn note_write(&mut self, id: EntityId, attribute: AttributeId, is_change: bool) {
        if self.is_kept {
            *self.written.entry((id, attribute.0)).or_default() |= is_change;
        }
    }

    /// The game wrote it itself, so it is no news.
    pub(super) fn note_write_by_game(&mut self, id: EntityId, attribute: AttributeId) {
        self.written.insert((id, attribute.0), false);
    }

    pub(super) fn note_appearance(&mut self, id: EntityId) {
        if self.is_kept {
            self.appeared.insert(id.slot());
        }
    }

    pub(super) fn note_new_declarations(&mut self) {
        self.has_new_declarations = true;
    }

    pub(super) fn has_appeared(&self, id: EntityId) -> bool {
        self.appeared.contains(&id.slot())
    }

    pub(super) fn has_new_declarations(&self) -> bool {
        self.has_new_declarations
    }

    /// A guest that is reloaded may have changed any default.
    pub(super) fn is_news(&self, id: EntityId, attribute: AttributeId) -> bool {
        self.has_new_declarations || self.written.get(&(id, attribute.0)) == Some(&true)
    }
}
