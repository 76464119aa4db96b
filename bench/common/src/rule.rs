//! The follow rule. Every variant in Rust compiles this; the other languages have their own copies.

use crate::angle;

/// In blocks.
const IDLE_RADIUS: f64 = 3.0;
const SNAP_RADIUS: f64 = 24.0;
const BEHIND: f64 = 1.5;
const EYE_HEIGHT: f64 = 1.62;
const STRIDE: f64 = 0.35;

pub type Point = [f64; 3];

pub enum Intent {
    Look(Point),
    /// With a yaw.
    Place(Point, f64),
}

/// Near its owner, a pet gazes at them. Farther off it strides towards their back, and from far away it snaps there.
#[inline(always)]
pub fn follow([x, y, z]: Point, [owner_x, owner_y, owner_z]: Point, owner_yaw: f64) -> Intent {
    let gap = length_squared(owner_x - x, owner_y - y, owner_z - z);
    if gap <= IDLE_RADIUS * IDLE_RADIUS {
        return Intent::Look([owner_x, owner_y + EYE_HEIGHT, owner_z]);
    }
    let (sin, cos) = angle::sin_cos(owner_yaw);
    let (goal_x, goal_z) = (owner_x + sin * BEHIND, owner_z - cos * BEHIND);
    if gap > SNAP_RADIUS * SNAP_RADIUS {
        return Intent::Place([goal_x, owner_y, goal_z], owner_yaw);
    }
    let (dx, dy, dz) = (goal_x - x, owner_y - y, goal_z - z);
    let share = STRIDE / length_squared(dx, dy, dz).sqrt();
    Intent::Place([x + dx * share, y + dy * share, z + dz * share], angle::atan2(-dx, dz))
}

#[inline(always)]
fn length_squared(x: f64, y: f64, z: f64) -> f64 {
    x * x + y * y + z * z
}

/// An intent as a peer writes it: the verb as `motion.steer` numbers it, a point and a yaw.
pub type Decision = [f64; 5];

impl From<Intent> for Decision {
    #[inline(always)]
    fn from(intent: Intent) -> Self {
        match intent {
            Intent::Look([x, y, z]) => [2.0, x, y, z, 0.0],
            Intent::Place([x, y, z], yaw) => [3.0, x, y, z, yaw],
        }
    }
}
