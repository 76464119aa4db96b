use std::ops::{Add, Mul, Sub};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::angle;
use crate::bindings::wit::types as wit;

/// A position or an offset. One block is one unit, and y is up. In JSON it is `[x, y, z]`.
///
/// ```
/// use petwright_sdk::{Cell, Vec3};
///
/// let pet = Vec3::new(0.5, 0.0, 0.5);
/// let ahead = pet + Vec3::facing(90.0) * 2.0;
/// assert_eq!(ahead, Vec3::new(-1.5, 0.0, 0.5));
/// assert_eq!(pet.distance(ahead), 2.0);
/// assert_eq!(ahead.cell(), Cell { x: -2, y: 0, z: 0 });
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(from = "[f64; 3]", into = "[f64; 3]")]
#[schemars(description = "A position or an offset. One block is one unit, and y is up. In JSON it is `[x, y, z]`.")]
#[allow(missing_docs)]
pub struct Vec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// The block that covers `x` to `x + 1`, and likewise on the other axes. In JSON it is `[x, y, z]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize, JsonSchema)]
#[serde(from = "[i32; 3]", into = "[i32; 3]")]
#[allow(missing_docs)]
pub struct Cell {
    pub x: i32,
    pub y: i32,
    pub z: i32,
}

impl Vec3 {
    /// One block up.
    pub const UP: Self = Self::new(0.0, 1.0, 0.0);

    /// The point at these coordinates.
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    /// One block in the direction of a yaw, in degrees.
    pub fn facing(yaw: f64) -> Self {
        let (sin, cos) = angle::sin_cos(yaw);
        Self::new(-sin, 0.0, cos)
    }

    /// The yaw, in degrees, of facing along this offset.
    pub fn yaw(self) -> f64 {
        angle::atan2(-self.x, self.z)
    }

    /// How long this offset is.
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The dot product.
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// How far it is to another point.
    pub fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    /// The same point at another height.
    pub fn with_y(self, y: f64) -> Self {
        Self { y, ..self }
    }

    /// The block that holds it.
    pub fn cell(self) -> Cell {
        Cell { x: self.x.floor() as i32, y: self.y.floor() as i32, z: self.z.floor() as i32 }
    }
}

impl Cell {
    /// The middle of its floor: where something stands when it is in this block.
    pub fn floor(self) -> Vec3 {
        Vec3::new(f64::from(self.x) + 0.5, self.y.into(), f64::from(self.z) + 0.5)
    }

    /// The block this far away.
    pub fn offset(self, x: i32, y: i32, z: i32) -> Self {
        Self { x: self.x + x, y: self.y + y, z: self.z + z }
    }

    /// Whether it is in the box with these opposite corners, which are in it too.
    pub fn is_between(self, a: Self, b: Self) -> bool {
        let between = |at: i32, a: i32, b: i32| (a.min(b)..=a.max(b)).contains(&at);
        between(self.x, a.x, b.x) && between(self.y, a.y, b.y) && between(self.z, a.z, b.z)
    }
}

impl Add for Vec3 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vec3 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f64> for Vec3 {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

macro_rules! conversions {
    ($($type:ident of $number:ty),*) => {$(
        impl From<[$number; 3]> for $type {
            fn from([x, y, z]: [$number; 3]) -> Self {
                Self { x, y, z }
            }
        }

        impl From<$type> for [$number; 3] {
            fn from($type { x, y, z }: $type) -> Self {
                [x, y, z]
            }
        }

        impl From<wit::$type> for $type {
            fn from(wit::$type { x, y, z }: wit::$type) -> Self {
                Self { x, y, z }
            }
        }

        impl From<$type> for wit::$type {
            fn from($type { x, y, z }: $type) -> Self {
                Self { x, y, z }
            }
        }
    )*};
}

conversions!(Vec3 of f64, Cell of i32);
