//! A column of large items, each with a small note that lets a pass over all of them skip it.

use std::ops::{Index, IndexMut};

/// Changing an item resets its note to the default, so no note can outlive what it was worked out from.
#[derive(Default)]
pub(super) struct Annotated<Item, Note> {
    items: Vec<Item>,
    pub(super) notes: Vec<Note>,
}

impl<Item: Default, Note: Default> Annotated<Item, Note> {
    /// Starts a slot afresh. It may be the one after the last.
    pub(super) fn reset(&mut self, slot: usize) {
        if slot == self.items.len() {
            self.items.push(Item::default());
            self.notes.push(Note::default());
        } else {
            self[slot] = Item::default();
        }
    }
}

impl<Item, Note> Index<usize> for Annotated<Item, Note> {
    type Output = Item;

    fn index(&self, slot: usize) -> &Item {
        &self.items[slot]
    }
}

impl<Item, Note: Default> IndexMut<usize> for Annotated<Item, Note> {
    fn index_mut(&mut self, slot: usize) -> &mut Item {
        self.notes[slot] = Note::default();
        &mut self.items[slot]
    }
}
