//! A column of large items, each with a small note that lets a pass over all of them skip it.

use std::ops::{Index, IndexMut};

/// Changing an item resets its note to the default, so no note can outlive what it was worked out from.
#[derive(Default)]
pub(crate) struct NotedColumn<Item, Note> {
    items: Vec<Item>,
    notes: Vec<Note>,
}

impl<Item: Default, Note: Default> NotedColumn<Item, Note> {
    /// Starts a slot afresh. It may be past the last.
    pub(crate) fn reset(&mut self, slot: usize) {
        if slot >= self.items.len() {
            self.items.resize_with(slot + 1, Item::default);
            self.notes.resize_with(slot + 1, Note::default);
        } else {
            self[slot] = Item::default();
        }
    }

    pub(crate) fn note(&self, slot: usize) -> &Note {
        &self.notes[slot]
    }

    pub(crate) fn note_mut(&mut self, slot: usize) -> &mut Note {
        &mut self.notes[slot]
    }

    pub(crate) fn reset_notes(&mut self) {
        self.notes.fill_with(Note::default);
    }
}

impl<Item, Note> Index<usize> for NotedColumn<Item, Note> {
    type Output = Item;

    fn index(&self, slot: usize) -> &Item {
        &self.items[slot]
    }
}

impl<Item, Note: Default> IndexMut<usize> for NotedColumn<Item, Note> {
    fn index_mut(&mut self, slot: usize) -> &mut Item {
        self.notes[slot] = Note::default();
        &mut self.items[slot]
    }
}
