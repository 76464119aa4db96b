use super::{Reply, cost};
use crate::Grant;
use crate::error::{At, bail};
use crate::json::in_range;
use crate::runtime::bindings::wit::leases;
use crate::runtime::instance::Context;

const LONGEST: f64 = 1200.0;

impl leases::Host for Context {
    fn take(&mut self, id: u64, priority: i32, ticks: u32) -> Reply<bool> {
        let (guest, id) = (self.change(cost::EVENT)?, self.entity(id, 0)?);
        self.require(Grant::Entities)?;
        in_range(ticks.into(), 1.0, LONGEST).at("ticks")?;
        Ok(self.world().lend(id, guest, priority, ticks.into()))
    }

    fn give_back(&mut self, id: u64) -> Reply<()> {
        let (guest, id) = (self.change(cost::EVENT)?, self.entity(id, 0)?);
        self.world().end_lease(id, guest);
        Ok(())
    }

    fn insist(&mut self, id: u64, priority: Option<i32>) -> Reply<()> {
        let (guest, id) = (self.change(cost::EVENT)?, self.entity(id, 0)?);
        if self.world().entities[id].claimant != Some(guest) {
            bail!(Denied, "this guest isn't the claimant of `{}`", self.world().label(id));
        }
        self.world().insist(id, guest, priority);
        Ok(())
    }
}
