//! Finding a way over terrain: where a body fits, what it can see, and A*. It changes nothing, and knows no guest.

mod danger;
mod enclosure;
mod footing;
mod moves;
mod search;
mod sight;
mod spots;

pub(crate) use self::danger::Danger;
pub(crate) use self::enclosure::Enclosures;
pub(crate) use self::footing::{Footing, LONGEST_STRAIGHT_LINE, level_under};
pub(crate) use self::search::{Exploration, NODES_PER_SEARCH, SearchOutcome};
pub(crate) use self::sight::{can_see, distance_to_hit_box};
pub(crate) use self::spots::{foothold, leap_arc, overlaps, spot_beside};
