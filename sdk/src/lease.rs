use crate::bindings::wit::leases as wit;
use crate::{Entity, Result, Ticks};

/// Borrowing an entity from the guest that claims it. As with claims, the lowest priority number wins.
impl Entity {
    /// Takes over as its driver for a minute at most, or renews the lease. It returns false if another guest holds
    /// the entity with the same priority number or a lower one.
    ///
    /// [`Lost`](crate::Event::Lost) says when the lease ends. It needs [`Grant::Entities`](crate::Grant).
    pub fn borrow(self, priority: i32, length: Ticks) -> Result<bool> {
        Ok(wit::take(self.0, priority, length.0.try_into().unwrap_or(u32::MAX))?)
    }

    /// Ends this guest's lease, if it has one.
    pub fn give_back(self) -> Result<()> {
        Ok(wit::give_back(self.0)?)
    }

    /// Sets the priority that a borrower must beat, which only the entity's claimant may do. `None` goes back to the
    /// priority of the claim.
    pub fn insist(self, priority: Option<i32>) -> Result<()> {
        Ok(wit::insist(self.0, priority)?)
    }
}
