//! Entities' places as plain numbers, for a game that has too many to spell out.

/// A number for one entity, from its spawn to its removal. One that comes back under the same id has another.
///
/// It means something only to the host that [gave it](crate::Host::handle).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Handle(u64);

impl Handle {
    /// One from a host is never 0, and is under 2<sup>53</sup>.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// Any number will do. One that names no entity is treated as one whose entity has gone.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// Where an entity is, and which way it faces. [`Host::tick_poses`](crate::Host::tick_poses) has an example.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Pose {
    /// Whose it is.
    pub entity: Handle,
    /// The middle of its feet.
    pub at: [f64; 3],
    /// In degrees.
    pub yaw: f64,
}
