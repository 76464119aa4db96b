//! Each guest's own keyed state. The writes of one call stand or fall together.

use std::collections::BTreeMap;
use std::ops::Bound;

use super::Runtime;
use crate::world::GuestId;

#[derive(Default)]
pub(super) struct Rows(BTreeMap<GuestId, Sheet>);

#[derive(Default)]
struct Sheet {
    rows: BTreeMap<String, String>,
    bytes: usize,
    /// What each row written during this call held before it.
    undo: BTreeMap<String, Option<String>>,
}

impl Sheet {
    fn write(&mut self, key: String, value: Option<String>) -> Option<String> {
        let before = self.rows.remove(&key);
        self.bytes -= before.as_ref().map_or(0, |before| size_of_row(&key, before));
        self.bytes += value.as_ref().map_or(0, |value| size_of_row(&key, value));
        self.rows.extend(value.map(|value| (key, value)));
        before
    }
}

/// About how much memory a key and a value take in a map.
pub(super) fn size_of_row(key: &str, value: &str) -> usize {
    key.len() + value.len() + 96
}

impl Rows {
    pub(super) fn bytes(&self, guest: GuestId) -> usize {
        self.0.get(&guest).map_or(0, |sheet| sheet.bytes)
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
            move |sheet: &'a Sheet| sheet.rows.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        self.0.get(&guest).into_iter().flat_map(from_prefix).take_while(move |(key, _)| key.starts_with(prefix))
    }

    pub(super) fn set(&mut self, guest: GuestId, key: String, value: Option<String>) {
        let sheet = self.0.entry(guest).or_default();
        let before = sheet.write(key.clone(), value);
        sheet.undo.entry(key.clone()).or_insert(before);
        // A row that came and went within the call needs no undoing, and mustn't cost memory.
        if sheet.undo[&key].is_none() && !sheet.rows.contains_key(&key) {
            sheet.undo.remove(&key);
        }
    }

    pub(super) fn commit(&mut self, guest: GuestId) {
        if let Some(sheet) = self.0.get_mut(&guest) {
            sheet.undo.clear();
        }
    }

    pub(super) fn roll_back(&mut self, guest: GuestId) {
        if let Some(sheet) = self.0.get_mut(&guest) {
            for (key, before) in std::mem::take(&mut sheet.undo) {
                sheet.write(key, before);
            }
        }
    }
}

impl Runtime {
    pub(crate) fn save_rows(&self) -> BTreeMap<String, BTreeMap<String, String>> {
        let sheets = self.rows.0.iter().filter(|(_, sheet)| !sheet.rows.is_empty());
        sheets.map(|(&guest, sheet)| (self.world.guest_name(guest).to_string(), sheet.rows.clone())).collect()
    }

    pub(crate) fn restore_rows(&mut self, saved: &BTreeMap<String, BTreeMap<String, String>>) {
        for (guest, rows) in saved {
            let sheet = self.rows.0.entry(self.world.intern_guest(guest)).or_default();
            rows.iter().for_each(|(key, value)| _ = sheet.write(key.clone(), Some(value.clone())));
        }
    }
}
