//! The names that actions and events use for entities.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::id::EntityId;

/// A name, and whichever entity bears it now. An `owner` holds one of these rather than an id, so
/// that it can be set before that entity exists, and still be right after it has been away.
#[derive(Clone, Debug)]
pub(crate) struct Label(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    /// Atomic only so that the host is `Send`.
    bearer: AtomicU64,
    /// A short one is held inline, so an event copies it with no allocation or counting.
    text: SmolStr,
}

impl Label {
    pub(crate) fn as_str(&self) -> &str {
        &self.0.text
    }

    pub(super) fn text(&self) -> &SmolStr {
        &self.0.text
    }

    /// The entity with this name, loaded or not.
    pub(super) fn bearer(&self) -> Option<EntityId> {
        EntityId::from_bits(self.0.bearer.load(Relaxed))
    }

    pub(super) fn set_bearer(&self, bearer: Option<EntityId>) {
        self.0.bearer.store(bearer.map_or(0, EntityId::bits), Relaxed);
    }
}

impl PartialEq for Label {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Default)]
pub(crate) struct Labels {
    by_text: FxHashMap<SmolStr, Label>,
    sweep_at: usize,
    last_serial: u64,
}

impl Labels {
    pub(crate) fn intern(&mut self, text: &str) -> Label {
        if let Some(label) = self.by_text.get(text) {
            return label.clone();
        }
        if self.by_text.len() >= self.sweep_at {
            self.by_text.retain(|_, label| Arc::strong_count(&label.0) > 1);
            self.sweep_at = 2 * self.by_text.len() + 64;
        }
        let label = Label(Arc::new(Shared { bearer: AtomicU64::new(0), text: text.into() }));
        self.by_text.insert(label.0.text.clone(), label.clone());
        label
    }

    /// The entity with this name, loaded or not.
    pub(crate) fn bearer(&self, text: &str) -> Option<EntityId> {
        self.by_text.get(text)?.bearer()
    }

    /// The number in the last name that [`Self::fresh`] made.
    pub(crate) fn last_serial(&self) -> u64 {
        self.last_serial
    }

    pub(crate) fn restore_last_serial(&mut self, serial: u64) {
        self.last_serial = serial;
    }

    /// A name that nothing bears, such as `item#3`.
    pub(crate) fn fresh(&mut self, stem: &str) -> String {
        // The number mustn't make it too long to be an id.
        let stem = &stem[..stem.floor_char_boundary(200)];
        loop {
            self.last_serial += 1;
            let text = format!("{stem}#{}", self.last_serial);
            if self.bearer(&text).is_none() {
                return text;
            }
        }
    }
}
