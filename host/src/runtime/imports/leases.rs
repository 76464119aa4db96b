//! `wit/leases.wit`.

use super::{ImportResult, cost};
use crate::Grant;
use crate::error::{At, bail};
use crate::json::in_range;
use crate::runtime::bindings::wit::leases;
use crate::runtime::guests::Context;
use crate::world::control;

const LONGEST_LEASE: f64 = 1200.0;

impl leases::Host for Context {
    fn take(&mut self, id: u64, priority: i32, ticks: u32) -> ImportResult<bool> {
        let guest = self.change(cost::EVENT)?;
        let id = self.entity(id, 0)?;
        self.require(Grant::Entities)?;
        in_range(ticks.into(), 1.0, LONGEST_LEASE).at("ticks")?;
        self.count_as_event();
        Ok(control::lend(self.world(), id, guest, priority, ticks.into()))
    }

    fn give_back(&mut self, id: u64) -> ImportResult<()> {
        let guest = self.change(cost::EVENT)?;
        let id = self.entity(id, 0)?;
        self.count_as_event();
        control::end_lease(self.world(), id, guest);
        Ok(())
    }

    fn insist(&mut self, id: u64, priority: Option<i32>) -> ImportResult<()> {
        let guest = self.change(cost::EVENT)?;
        let id = self.entity(id, 0)?;
        if self.world().entities[id].claimant != Some(guest) {
            bail!(Denied, "this guest isn't the claimant of `{}`", self.world().entities.label(id));
        }
        self.count_as_event();
        control::insist(self.world(), id, guest, priority);
        Ok(())
    }
}
