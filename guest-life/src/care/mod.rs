//! What players do for their pets, by clicking on them and on their things.

mod bowls;
pub mod lead;
pub mod litter;
pub mod pad;
pub mod stroking;
mod treats;
mod whistle;

use petwright_sdk::world::Block;
use petwright_sdk::{Button, Cell, Click, Entity, Json, Manifest, Result, World, attribute, emit, json};

use crate::config::FOODS;
use crate::furniture::Furniture;
use crate::pet::name_of;
use crate::{Life, living};

/// The items whose use on a pet or a bowl is taken.
pub const TOOLS: [&str; 3] = [whistle::WHISTLE, lead::LEAD, "water_bucket"];

/// A click on a block.
pub struct Chore<'a> {
    player: Entity,
    item: Option<&'a str>,
    world: World,
    cell: Cell,
    block: Block,
}

pub fn declare(manifest: Manifest) -> Manifest {
    manifest
        .items(&[whistle::WHISTLE, litter::SHOVEL, litter::WASTE_BAG, "cat_litter", "pee_pad"])
        .items(FOODS)
        .event("life:declined", &["id", "who", "accepted", "reason", "text", "story"])
}

/// Says why a click did nothing here. It isn't a message, since another guest may still have a use for the click.
fn decline(player: Entity, pet: Option<Entity>, reason: &str, text: &str) -> Result<()> {
    let mut keys = json!({"who": player.label()?, "accepted": false, "reason": reason, "text": text, "story": ""});
    if let Some(pet) = pet {
        keys["id"] = pet.label()?.into();
    }
    emit("life:declined", &keys)
}

impl Life {
    /// Returns whether the click meant something here.
    pub fn on_click(&mut self, click: &Click) -> Result<bool> {
        let (player, item) = (click.player, click.item.as_deref());
        stroking::lift_hand(player)?;
        match (click.entity, click.block) {
            _ if click.button == Button::Release => Ok(false),
            (Some(pet), _) if pet.matches(&living())? => self.handle(pet, click),
            (_, Some(cell)) => {
                let world = player.body()?.world;
                self.do_chore(&Chore { player, item, world, cell, block: world.block(cell)? })
            }
            _ => Ok(false),
        }
    }

    fn handle(&mut self, pet: Entity, click: &Click) -> Result<bool> {
        let player = click.player;
        match click.item.as_deref() {
            Some(whistle::WHISTLE | lead::LEAD) if pet.get(&attribute::OWNER)? != Some(player) => {
                player.message("life.not-yours", &format!("{} isn't yours.", name_of(pet)?))?
            }
            Some(whistle::WHISTLE) => self.whistle_at(pet, player)?,
            Some(lead::LEAD) => self.clip_or_unclip(pet, player)?,
            Some(item) if self.give_treat(pet, player, item)? => {}
            // An item may be one to pet with, and may have another use as well.
            Some(item) => {
                self.point_to_bowl(pet, player, item)?;
                return stroking::touch(pet, player, click.button).map(|()| false);
            }
            None => stroking::touch(pet, player, click.button)?,
        }
        Ok(true)
    }

    fn do_chore(&mut self, chore: &Chore) -> Result<bool> {
        // An owner may name any block. Only one whose state has the count is there to be tended.
        let has_count = |like: &Furniture| like.count().is_some_and(|key| chore.block.state.get(key).is_some());
        let added = || self.additions.furniture.named(&chore.block.kind).map(|added| added.like).filter(has_count);
        match (Furniture::named(&chore.block.kind).or_else(added), chore.item) {
            (_, Some(whistle::WHISTLE)) => whistle::mark_rest_spot(chore, &self.additions).map(|()| true),
            (Some(bowl @ (Furniture::FoodBowl | Furniture::WaterBowl | Furniture::Trough)), _) => {
                self.refill(bowl, chore)
            }
            (Some(Furniture::LitterBox), _) => self.tend_litter_box(chore),
            (Some(Furniture::PeePad), _) => pad::inspect(chore, &self.config).map(|()| true),
            (None, _) if lead::is_post(chore.world, chore.cell)? => self.hitch_or_unhitch(chore),
            (_, Some(litter::WASTE_BAG)) => self.fertilise(chore),
            _ => Ok(false),
        }
    }

    /// Gives the block that was clicked a new state.
    fn restate(&mut self, chore: &Chore, state: &Json) -> Result<()> {
        self.surroundings.set_block(chore.world, chore.cell, &chore.block.kind, state)
    }
}
