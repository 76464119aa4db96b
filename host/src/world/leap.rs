//! Short jumps, which reach places that no path does.

use glam::DVec3;

use super::{EntityId, World};

/// In blocks.
const LONGEST: f64 = 8.0;
const CLEARANCE: f64 = 0.25;
/// In blocks a second.
const SPEED: f64 = 8.0;

impl World {
    /// Sends an entity up, over and down to a point. Returns whether there was room.
    pub(crate) fn leap(&mut self, id: EntityId, to: DVec3) -> bool {
        let (footing, from) = (self.footing(id), self.entities[id].at);
        let height = from.y.max(to.y) + CLEARANCE;
        // The square arc clears the edge of a ledge, which the direct one would clip.
        let arcs: [&[DVec3]; 2] =
            [&[from, from.midpoint(to).with_y(height), to], &[from, from.with_y(height), to.with_y(height), to]];
        let has_room = |arc: &&[DVec3]| arc.windows(2).all(|leg| footing.can_sweep(leg[0], leg[1]));
        let arc = arcs.into_iter().filter(|_| from.distance(to) <= LONGEST).find(has_room);
        arc.inspect(|arc| self.send_flying(id, &arc[1..], SPEED, None)).is_some()
    }
}
