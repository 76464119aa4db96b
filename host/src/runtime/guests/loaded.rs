//! The guests that are loaded.

use smallvec::SmallVec;

use super::Plugin;
use super::faults::FaultRecord;
use super::instance::{Context, Instance};
use crate::error::{Result, bail};
use crate::json::Json;
use crate::model::name;
use crate::random::Random;
use crate::world::GuestId;

/// Everything about a guest that must outlast a fault.
pub(crate) struct LoadedGuest {
    pub(crate) id: GuestId,
    pub(crate) plugin: Plugin,
    pub(crate) random: Random,
    pub(super) config: Json,
    pub(super) faults: FaultRecord,
    /// Absent while it is faulted, and while it is running: a call takes the instance out, so that no
    /// guest can be on the stack twice.
    pub(super) instance: Option<Box<Instance>>,
}

impl LoadedGuest {
    /// Leaves it down, with no restart due.
    pub(super) fn drop_instance_and_faults(&mut self) {
        self.instance = None;
        self.faults = FaultRecord::default();
    }
}

/// In order of name, so that the order of loading never matters.
#[derive(Default)]
pub(crate) struct LoadedGuests(Vec<LoadedGuest>);

impl LoadedGuests {
    pub(super) fn insert(&mut self, guest: LoadedGuest) {
        let place = self.0.partition_point(|other| other.plugin.name() < guest.plugin.name());
        self.0.insert(place, guest);
    }

    pub(super) fn remove(&mut self, id: GuestId) {
        self.0.retain(|guest| guest.id != id);
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut LoadedGuest> {
        self.0.iter_mut()
    }

    pub(crate) fn ids(&self) -> SmallVec<[GuestId; 16]> {
        self.0.iter().map(|guest| guest.id).collect()
    }

    pub(crate) fn get(&self, id: GuestId) -> Option<&LoadedGuest> {
        self.0.iter().find(|guest| guest.id == id)
    }

    pub(crate) fn get_mut(&mut self, id: GuestId) -> Option<&mut LoadedGuest> {
        self.0.iter_mut().find(|guest| guest.id == id)
    }

    pub(crate) fn get_by_name(&self, wanted: &str) -> Option<&LoadedGuest> {
        let wanted = name::fold(wanted);
        self.0.iter().find(|guest| name::fold(guest.plugin.name()) == wanted)
    }

    /// As [`Self::get_by_name`], with an error that suggests a name.
    pub(crate) fn find(&self, wanted: &str) -> Result<&LoadedGuest> {
        if let Some(guest) = self.get_by_name(wanted) {
            return Ok(guest);
        }
        let similar = name::nearest(wanted, self.0.iter().map(|guest| guest.plugin.name()));
        let hint = similar.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
        bail!(Unavailable, "the guest `{}` isn't loaded{hint}", name::shorten(wanted, 60))
    }

    /// Whether it has an instance that is waiting to be called.
    pub(crate) fn is_ready(&self, id: GuestId) -> bool {
        self.context(id).is_some()
    }

    /// What its instance has asked of the host, such as its tables, if it is ready.
    pub(crate) fn context(&self, id: GuestId) -> Option<&Context> {
        Some(self.get(id)?.instance.as_ref()?.store.data())
    }

    pub(crate) fn context_mut(&mut self, id: GuestId) -> Option<&mut Context> {
        Some(self.get_mut(id)?.instance.as_mut()?.store.data_mut())
    }
}
