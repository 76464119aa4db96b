use crate::bindings::wit::motion as wit;
use crate::{Entity, Result, Vec3, World};

/// The room that a body needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    /// The width of its hit box.
    pub width: f64,
    /// The height of its hit box.
    pub height: f64,
    /// Whether it needs no floor.
    pub airborne: bool,
}

/// What is wrong with a place, for some entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hazard {
    /// It would be afloat, which does no harm.
    Swimming,
    /// Its head would be under water.
    Drowning,
    /// It would be inside a block.
    Buried,
    /// It would be in fire or lava, or over it.
    Fire,
    /// It would be in or on some other harmful block.
    Harmful,
}

/// Moving an entity, which only its driver may do. An intent holds until it is done or replaced.
impl Entity {
    /// Sets off along a path, at `speed` blocks a second. [`Arrived`](crate::Event::Arrived) or
    /// [`Blocked`](crate::Event::Blocked) tells how it ended.
    pub fn go(self, to: Vec3, speed: f64) -> Result<()> {
        self.go_within(to, speed, 0.0)
    }

    /// As [`Self::go`], but it is enough to come `within` this distance.
    pub fn go_within(self, to: Vec3, speed: f64, within: f64) -> Result<()> {
        Ok(wit::go(self.0, to.into(), speed, within)?)
    }

    /// Drops the intent to go somewhere.
    pub fn halt(self) -> Result<()> {
        Ok(wit::halt(self.0)?)
    }

    /// Faces a point whenever it is standing still.
    pub fn look(self, at: Vec3) -> Result<()> {
        Ok(wit::look(self.0, at.into())?)
    }

    /// Puts it somewhere, with no path and no event.
    pub fn place(self, at: Vec3, yaw: f64) -> Result<()> {
        Ok(wit::place(self.0, at.into(), yaw)?)
    }

    /// Teleports it.
    pub fn teleport(self, world: World, to: Vec3) -> Result<()> {
        Ok(wit::teleport(self.0, world.0, to.into())?)
    }

    /// Whether it could get there in a straight line.
    pub fn has_clear_way(self, to: Vec3) -> Result<bool> {
        Ok(wit::is_clear(self.0, to.into())?)
    }

    /// The index of the goal, of 64 at most, with the shortest path. It fails with a
    /// [limit](crate::Error::is_limit) once this tick's allowance for path searches is used up.
    pub fn nearest_reachable(self, goals: &[Vec3], within: f64) -> Result<Option<usize>> {
        let goals: Vec<_> = goals.iter().map(|&goal| goal.into()).collect();
        Ok(wit::nearest_reachable(self.0, &goals, within)?.map(|index| index as usize))
    }

    /// The place beside this entity, and in its sight, that is closest to `preferred` and has room for
    /// such a body. Any guest may ask.
    pub fn spot_beside(
        self,
        preferred: Vec3,
        Footprint { width, height, airborne }: Footprint,
    ) -> Result<Option<Vec3>> {
        Ok(wit::spot_beside(self.0, preferred.into(), wit::Footprint { width, height, airborne })?.map(Vec3::from))
    }

    /// A place on a floor where it could stand: at this point, a little above it, or some way below it. For an
    /// entity that flies, that is where it would land. Any guest may ask.
    pub fn foothold(self, near: Vec3) -> Result<Option<Vec3>> {
        Ok(wit::foothold(self.0, near.into())?.map(Vec3::from))
    }

    /// Jumps to a point at most 8 blocks off. Returns whether there was room to.
    pub fn leap(self, to: Vec3) -> Result<bool> {
        Ok(wit::leap(self.0, to.into())?)
    }

    /// The empty cell with the shortest path that has nothing overhead, one of these blocks as its floor,
    /// and is within `range` of `around`. It can fail as [`Self::nearest_reachable`] does.
    pub fn nearest_outdoors(self, floors: &[String], around: Vec3, range: f64) -> Result<Option<Vec3>> {
        Ok(wit::nearest_outdoors(self.0, floors, around.into(), range)?.map(Vec3::from))
    }

    /// What would be wrong with a place for it. Any guest may ask.
    pub fn hazard(self, at: Vec3) -> Result<Option<Hazard>> {
        Ok(wit::hazard(self.0, at.into())?.map(|name| match name.as_str() {
            "swimming" => Hazard::Swimming,
            "drowning" => Hazard::Drowning,
            "buried" => Hazard::Buried,
            "fire" => Hazard::Fire,
            _ => Hazard::Harmful,
        }))
    }

    /// Whether it would come to no harm in a place, though it might have to swim.
    pub fn is_safe_at(self, at: Vec3) -> Result<bool> {
        Ok(matches!(self.hazard(at)?, None | Some(Hazard::Swimming)))
    }

    /// The safe place with the shortest path, within `range` of `around`. If someone stands there, it is a free place
    /// close by. It may be where the entity is. It can fail as [`Self::nearest_reachable`] does.
    pub fn nearest_safe(self, around: Vec3, range: f64, may_swim: bool) -> Result<Option<Vec3>> {
        Ok(wit::nearest_safe(self.0, around.into(), range, may_swim)?.map(Vec3::from))
    }
}
