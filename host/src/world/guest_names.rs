//! The names of guests and other owners, each with a number.

use std::num::NonZeroU32;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::model::name;

/// It stays the same across unloading and loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct GuestId(NonZeroU32);

impl GuestId {
    fn at(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }
}

/// Each name as it was first spelt, by its folded spelling.
#[derive(Default)]
pub(crate) struct GuestNames(IndexMap<String, Arc<str>, FxBuildHasher>);

impl GuestNames {
    pub(crate) fn intern(&mut self, name: &str) -> GuestId {
        let entry = self.0.entry(name::fold(name).into_owned());
        let id = GuestId::at(entry.index());
        entry.or_insert_with(|| name.into());
        id
    }

    pub(crate) fn get(&self, name: &str) -> Option<GuestId> {
        self.0.get_index_of(&*name::fold(name)).map(GuestId::at)
    }

    pub(super) fn name(&self, guest: GuestId) -> &Arc<str> {
        &self.0[guest.0.get() as usize - 1]
    }
}
