//! Where a Lavae was spawned.

use petwright_sdk::{Entity, Result, Vec3, World};

use crate::attributes::{HOME, HOME_WORLD};
use crate::lavae::Lavae;

pub fn settle_if_homeless(pet: Entity) -> Result<()> {
    let body = pet.body()?;
    if pet.get(&HOME)?.is_none() {
        pet.set(&HOME, body.at)?;
    }
    if pet.get(&HOME_WORLD)?.is_none() {
        pet.set(&HOME_WORLD, name_of(body.world)?)?;
    }
    Ok(())
}

/// Its home, if that is more than `range` away and in this world.
pub fn if_beyond(pet: &Lavae, range: f64) -> Result<Option<Vec3>> {
    let Some(home) = pet.id.get(&HOME)?.filter(|home| home.distance(pet.at) > range) else { return Ok(None) };
    Ok((pet.id.get(&HOME_WORLD)? == name_of(pet.world)?).then_some(home))
}

fn name_of(world: World) -> Result<Option<String>> {
    Ok(World::all()?.into_iter().find(|(known, _)| *known == world).map(|(_, name)| name))
}
