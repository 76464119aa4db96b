//! Who may do what to an entity: claims and leases choose its driver, and guards refuse attempts.

mod attempts;
mod claims;
mod guards;

pub(crate) use self::attempts::{ResolvedAttempt, is_refused, judge};
pub(crate) use self::claims::{
    Claims, RankedGuest, choose_driver, end_lease, hand_over, insist, lend, reconsider_undecided, remind_driver,
    settle_claims,
};
pub(crate) use self::guards::{Guard, Guards, Role};
