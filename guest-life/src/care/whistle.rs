//! The whistle, which gives orders and marks rest spots.

use petwright_sdk::{Entity, Result, Vec3, attribute, rows};

use super::Chore;
use crate::additions::Additions;
use crate::furniture::Furniture;
use crate::orders::{self, Order};
use crate::pet::name_of;
use crate::{Life, living};

pub const WHISTLE: &str = "pet_whistle";

/// The row that holds the id of the pet that a player last whistled at.
fn row_key(player: Entity) -> Result<String> {
    Ok(format!("whistled/{}", player.label()?))
}

impl Life {
    pub(super) fn whistle_at(&mut self, pet: Entity, owner: Entity) -> Result<()> {
        let order = Order::of(pet)?.next();
        rows::set(&row_key(owner)?, &pet.label()?)?;
        self.give_order(pet, order)?;
        owner.message("life.order", &format!("{} will {}.", name_of(pet)?, order.name()))
    }
}

pub(super) fn mark_rest_spot(chore: &Chore, additions: &Additions) -> Result<()> {
    let whistled = rows::get::<String>(&row_key(chore.player)?)?.map(|label| Entity::find(&label)).transpose()?;
    match whistled.flatten() {
        Some(pet) if pet.matches(&living())? && pet.get(&attribute::OWNER)? == Some(chore.player) => {
            // It rests in a block that it can walk into, and on top of any other.
            let is_open = match Furniture::named(&chore.block.kind) {
                Some(furniture) => furniture.is_walked_into(),
                None if additions.furniture.named(&chore.block.kind).is_some() => {
                    pet.foothold(chore.cell.floor())?.map(Vec3::cell) == Some(chore.cell)
                }
                None => chore.block.kind == "air",
            };
            orders::set_rest_spot(pet, chore.world, Some(chore.cell.offset(0, i32::from(!is_open), 0).floor()))?;
            chore.player.message("life.rest-spot", &format!("{} will rest here.", name_of(pet)?))
        }
        _ => chore.player.message("life.no-pet", "Whistle at one of your pets first."),
    }
}
