//! Points, cells, boxes of cells, and the limits on them.

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};

use super::action::Position;
use crate::error::{Result, bail};
use crate::json;

/// How far from the origin anything may be, on each axis.
pub(crate) const WORLD_EDGE: f64 = 30_000_000.0;
/// Sections and chunks are 16 blocks to a side.
pub(crate) const SIDE_BITS: i32 = 4;
const MAX_FILL: f64 = 64e6;

/// The size of a body. It is as deep as it is wide.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HitBox {
    pub(crate) width: f64,
    pub(crate) height: f64,
}

impl HitBox {
    pub(crate) fn eye_height(self) -> f64 {
        self.height * 0.9
    }
}

/// A box of cells. Both corners are inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub(crate) min: IVec3,
    pub(crate) max: IVec3,
}

impl Region {
    pub(crate) fn between(a: IVec3, b: IVec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub(crate) fn cell(at: IVec3) -> Self {
        Self { min: at, max: at }
    }

    pub(crate) fn around(centre: IVec3, radius: i32) -> Self {
        Self { min: centre - radius, max: centre + radius }
    }

    /// The same columns, one cell thick.
    pub(crate) fn at_level(self, y: i32) -> Self {
        Self { min: self.min.with_y(y), max: self.max.with_y(y) }
    }

    /// The sections that it touches.
    pub(crate) fn sections(self) -> Self {
        Self { min: self.min >> SIDE_BITS, max: self.max >> SIDE_BITS }
    }

    pub(crate) fn volume(self) -> f64 {
        (self.max - self.min + 1).as_dvec3().element_product()
    }

    /// With x changing fastest, then z, then y.
    pub(crate) fn cells(self) -> impl Iterator<Item = IVec3> {
        let Self { min, max } = self;
        (min.y..=max.y)
            .flat_map(move |y| (min.z..=max.z).flat_map(move |z| (min.x..=max.x).map(move |x| IVec3::new(x, y, z))))
    }

    /// As `cells().any(…)`, which the compiler makes much slower.
    pub(crate) fn any_cell(self, mut test: impl FnMut(IVec3) -> bool) -> bool {
        let end = self.max + 1;
        for y in self.min.y..end.y {
            for z in self.min.z..end.z {
                for x in self.min.x..end.x {
                    if test(IVec3::new(x, y, z)) {
                        return true;
                    }
                }
            }
        }
        false
    }
}

/// Refuses to fill more blocks than one run may.
pub(crate) fn check_fill(volume: f64) -> Result<()> {
    if volume > MAX_FILL {
        bail!(Limit, "filling {volume} blocks is over the limit of 64 million");
    }
    Ok(())
}

/// Refuses a position that is past the edge of the world, or not a number.
#[inline]
pub(crate) fn checked_position(at: DVec3) -> Result<DVec3> {
    for coordinate in at.to_array() {
        json::in_range(coordinate, -WORLD_EDGE, WORLD_EDGE)?;
    }
    Ok(at)
}

/// The block that holds a point.
pub(crate) fn cell_of(at: DVec3) -> IVec3 {
    IVec3::new(floor(at.x), floor(at.y), floor(at.z))
}

/// The 16 x 16 column that holds a block.
pub(crate) fn chunk_of(cell: IVec3) -> IVec2 {
    cell.xz() >> SIDE_BITS
}

/// The baseline x86-64 has no instruction for this, and `f64::floor` calls a library.
pub(crate) fn floor(number: f64) -> i32 {
    let truncated = number as i32;
    truncated.saturating_sub(i32::from(number < f64::from(truncated)))
}

pub(crate) fn wrap_degrees(yaw: f64) -> f64 {
    if (-360.0..=360.0).contains(&yaw) { yaw } else { (yaw + 180.0).rem_euclid(360.0) - 180.0 }
}

impl Position {
    pub(crate) fn point(self) -> Result<DVec3> {
        checked_position(self.0.into())
    }

    pub(crate) fn cell(self) -> Result<IVec3> {
        self.point().map(cell_of)
    }
}
