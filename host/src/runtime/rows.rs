//! Rows: each guest's own keyed state. The writes of one call stand or fall together.

use std::collections::BTreeMap;
use std::ops::Bound;

use super::quotas::size_in_a_map;
use crate::world::{GuestId, World};

/// By the name of each guest, loaded or not.
pub(crate) type SavedRows = BTreeMap<String, BTreeMap<String, String>>;

#[derive(Default)]
pub(super) struct Rows(BTreeMap<GuestId, GuestRows>);

#[derive(Default)]
struct GuestRows {
    rows: BTreeMap<String, String>,
    bytes: usize,
    /// What each row written during this call held before it.
    undo: BTreeMap<String, Option<String>>,
}

impl GuestRows {
    fn write(&mut self, key: String, value: Option<String>) -> Option<String> {
        let before = self.rows.remove(&key);
        self.bytes -= before.as_ref().map_or(0, |before| size_in_a_map(&key, before));
        self.bytes += value.as_ref().map_or(0, |value| size_in_a_map(&key, value));
        if let Some(value) = value {
            self.rows.insert(key, value);
        }
        before
    }
}

impl Rows {
    pub(super) fn bytes(&self, guest: GuestId) -> usize {
        self.0.get(&guest).map_or(0, |own| own.bytes)
    }

    pub(super) fn get(&self, guest: GuestId, key: &str) -> Option<&String> {
        self.0.get(&guest)?.rows.get(key)
    }

    pub(super) fn scan<'a>(
        &'a self,
        guest: GuestId,
        prefix: &'a str,
    ) -> impl Iterator<Item = (&'a String, &'a String)> {
        let from_prefix =
            move |own: &'a GuestRows| own.rows.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        self.0.get(&guest).into_iter().flat_map(from_prefix).take_while(move |(key, _)| key.starts_with(prefix))
    }

    pub(super) fn set(&mut self, guest: GuestId, key: String, value: Option<String>) {
        let own = self.0.entry(guest).or_default();
        let before = own.write(key.clone(), value);
        own.undo.entry(key.clone()).or_insert(before);
        // A row that came and went within the call needs no undoing, and mustn't cost memory.
        if own.undo[&key].is_none() && !own.rows.contains_key(&key) {
            own.undo.remove(&key);
        }
    }

    pub(super) fn commit(&mut self, guest: GuestId) {
        if let Some(own) = self.0.get_mut(&guest) {
            own.undo.clear();
        }
    }

    pub(super) fn roll_back(&mut self, guest: GuestId) {
        if let Some(own) = self.0.get_mut(&guest) {
            for (key, before) in std::mem::take(&mut own.undo) {
                own.write(key, before);
            }
        }
    }

    pub(super) fn save(&self, world: &World) -> SavedRows {
        let with_rows = self.0.iter().filter(|(_, own)| !own.rows.is_empty());
        with_rows.map(|(&guest, own)| (world.guest_name(guest).to_string(), own.rows.clone())).collect()
    }

    pub(super) fn restore(&mut self, world: &mut World, saved: &SavedRows) {
        for (guest, rows) in saved {
            let own = self.0.entry(world.guest_names.intern(guest)).or_default();
            for (key, value) in rows {
                own.write(key.clone(), Some(value.clone()));
            }
        }
    }
}
