//! What a pet has been told, and where it belongs.

use petwright_sdk::{Attribute, Declared, Entity, Manifest, Result, Vec3, World};
use schemars::JsonSchema;
use serde::Deserialize;

pub static ORDER: Attribute<String> = Attribute::new("order");
pub static REST_SPOT: Attribute<Option<Vec3>> = Attribute::new("rest_spot");
/// The world that the rest spot is in, as a position alone doesn't say.
static REST_WORLD: Attribute<Option<String>> = Attribute::new("rest_world");
/// Where it was when it was last told something, let go or moved.
pub static LEFT_AT: Attribute<Option<Vec3>> = Attribute::new("left_at");

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    Roam,
    Follow,
    Stay,
}

/// The default first, and then as a whistle goes through them.
const ORDERS: [Order; 3] = [Order::Roam, Order::Follow, Order::Stay];
const NAMES: [&str; 3] = ["roam", "follow", "stay"];

pub fn declare(manifest: Manifest) -> Manifest {
    manifest
        .attribute(&ORDER, Declared::choice(&NAMES))
        .attribute(&REST_SPOT, Declared::position())
        .attribute(&REST_WORLD, Declared::text(None))
        .attribute(&LEFT_AT, Declared::position())
}

impl Order {
    /// From the `order` column.
    pub fn from_index(index: usize) -> Self {
        ORDERS[index % ORDERS.len()]
    }

    pub fn of(pet: Entity) -> Result<Self> {
        let given = pet.get(&ORDER)?;
        Ok(Self::from_index(NAMES.iter().position(|name| *name == given).unwrap_or(0)))
    }

    pub fn next(self) -> Self {
        Self::from_index(self as usize + 1)
    }

    pub fn name(self) -> &'static str {
        NAMES[self as usize]
    }
}

pub fn leave_here(pet: Entity) -> Result<()> {
    pet.set(&LEFT_AT, pet.body()?.at)
}

pub fn set_rest_spot(pet: Entity, world: World, spot: Option<Vec3>) -> Result<()> {
    pet.set(&REST_SPOT, spot)?;
    pet.set(&REST_WORLD, spot.map(|_| world.name()).transpose()?)
}

/// Its rest spot, if it has one in this world.
pub fn rest_spot(pet: Entity, world: World) -> Result<Option<Vec3>> {
    let Some(spot) = pet.get(&REST_SPOT)? else { return Ok(None) };
    let here = world.name()?;
    Ok(pet.get(&REST_WORLD)?.is_none_or(|there| there == here).then_some(spot))
}
