//! When a pet exists. Whatever happens to a player, [`Pets::reconcile`] compares what is with what
//! should be, so the order in which things happen can't leave two pets, or a stray.

use petwright_sdk::attribute::*;
use petwright_sdk::world::{self, Species};
use petwright_sdk::{Entity, Error, Result, Spawn, Tick, Ticks, Vec3, World, json, log, row, rows};

use crate::profile::Profile;
use crate::{Pets, follow, ours, safeguards};

const SUFFIX: &str = "/pet";
const RETRY: Ticks = Ticks::SECOND;

row! {
    pub struct Player { id: Entity, world: World, at: Vec3 }
}

pub fn find_player(label: &str) -> Result<Option<Entity>> {
    Ok(Entity::find(label)?.filter(|player| player.kind().is_ok_and(|kind| kind == "player")))
}

/// The player whose pet would have this label.
pub fn player_of(label: &str) -> Result<Option<Entity>> {
    label.strip_suffix(SUFFIX).map_or(Ok(None), find_player)
}

/// The pet that the player of this label has out.
pub fn pet_of(player: &str) -> Result<Option<Entity>> {
    Ok(Entity::find(&format!("{player}{SUFFIX}"))?.filter(|pet| pet.matches(&ours()) == Ok(true)))
}

/// The row that keeps a player's pet away after a purge.
pub fn purge_mark(player: &str) -> String {
    format!("purged/{player}")
}

impl Pets {
    pub fn reconcile_everyone(&mut self) -> Result<()> {
        for pet in Entity::all(&ours())? {
            if player_of(&pet.label()?)?.is_none() {
                pet.remove("owner-gone")?;
            }
        }
        Entity::all(&json!({"kind": "player"}))?
            .into_iter()
            .for_each(|player| log::unless_gone(self.reconcile(player)));
        Ok(())
    }

    /// A fresh start for a player, which ends a purge.
    pub fn welcome(&mut self, player: Entity) -> Result<()> {
        rows::remove(&purge_mark(&player.label()?))?;
        self.reconcile(player)
    }

    pub fn on_appearance(&mut self, entity: Entity, with_chunk: bool) -> Result<()> {
        safeguards::keep_team_for_pets(entity, &self.config)?;
        if entity.kind()? == "player" {
            self.welcome(entity)
        } else if with_chunk && entity.matches(&safeguards::strays(&self.config))? {
            entity.remove("stray")
        } else if entity.matches(&ours())? {
            // A pet that someone made persistent has come back with its chunk.
            player_of(&entity.label()?)?.map_or_else(|| entity.remove("stray"), |player| self.reconcile(player))
        } else {
            Ok(())
        }
    }

    pub fn on_removal(&mut self, label: &str) -> Result<()> {
        self.waiting.extend(player_of(label)?.map(|player| (player, 0)));
        pet_of(label)?.map_or(Ok(()), |pet| pet.remove("owner-gone"))?;
        if find_player(label)?.is_none() { Profile::forget(label) } else { Ok(()) }
    }

    pub fn watch_regions(&mut self, tick: &Tick) {
        let Some(players) = &self.players else { return };
        for player in tick.rows(players) {
            let is_inside = self.zones.contain(player.world, player.at);
            if std::mem::replace(self.zones.was_inside.get_or_insert_with(player.id, || !is_inside), is_inside)
                != is_inside
            {
                log::unless_gone(self.reconcile(player.id));
            }
        }
    }

    pub fn retry_waiting(&mut self, now: u64) {
        let due: Vec<_> = self.waiting.extract_if(.., |_, at| *at <= now).collect();
        due.into_iter().for_each(|(player, _)| log::unless_gone(self.reconcile(player)));
    }

    /// Spawns, changes, moves or removes the player's pet, to make it what it should be.
    pub fn reconcile(&mut self, player: Entity) -> Result<()> {
        let (label, profile) = (player.label()?, Profile::of(player)?);
        let mut pet = pet_of(&label)?;
        self.zones.was_inside.remove(player);
        let absence = self.reason_for_no_pet(player, &label)?;
        let species = profile.pet.as_ref().and_then(|id| self.catalogue.allow(id, player, &self.config).ok());
        let Some(species) = species.filter(|_| absence.is_none()) else {
            let reason = absence.unwrap_or(if profile.pet.is_some() { "not-allowed" } else { "dismissed" });
            return pet.map_or(Ok(()), |pet| pet.remove(reason));
        };
        if let Some(old) = pet.take_if(|pet| pet.kind().is_ok_and(|kind| kind != species.id)) {
            old.remove("replaced")?;
        }
        let outcome = match pet {
            Some(pet) => self.refresh(pet, player, species, &profile),
            None => self.spawn(player, &label, species, &profile),
        };
        match outcome {
            // Its owner is in an unloaded chunk.
            Err(error) if error.is_unavailable() => {
                self.waiting.insert(player, world::now() + RETRY);
                pet.map_or(Ok(()), |pet| pet.remove("left-behind"))
            }
            other => other,
        }
    }

    fn reason_for_no_pet(&self, player: Entity, label: &str) -> Result<Option<&'static str>> {
        let body = player.body()?;
        let reasons = [
            (!player.get(&ONLINE)?, "owner-offline"),
            (player.get(&HEALTH)? <= 0.0, "owner-dead"),
            (player.get(&VANISHED)?, "owner-vanished"),
            (player.get(&MODE)? == "spectator", "owner-spectating"),
            (self.zones.contain(body.world, body.at), "disabled-here"),
            (rows::get::<bool>(&purge_mark(label))?.is_some(), "purged"),
        ];
        Ok(reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason)))
    }

    fn spawn(&self, player: Entity, label: &str, species: &Species, profile: &Profile) -> Result<()> {
        let label = format!("{label}{SUFFIX}");
        if let Some(stray) = Entity::find(&label)?.filter(|found| found.matches(&self.config.tagged()) == Ok(true)) {
            stray.remove("stray")?;
        }
        let scale = self.scale_for(player, profile)?;
        let (world, at) = follow::place_of_arrival(player, species, scale, &self.config.movement, &self.zones)?;
        let pet = Spawn::new(&label, &species.id)
            .driven()
            .bound()
            .with(&OWNER, player)
            .with(&TAGS, vec![self.config.tag()])
            .with(&TEAM, self.config.team())
            .with(&COLLIDES, false)
            .with(&SILENT, true)
            .with(&PERSISTENT, false)
            .with(&BOSS_BAR, false)
            .with(&NAME, name_for(species, profile))
            .with(&SCALE, scale)
            .with(&VISIBLE_TO_OTHERS, profile.visible_to_others)
            .with(&GLOWING, profile.glowing);
        pet.at(world, at).map(drop)
    }

    /// Changes a pet in place, and brings it along if its owner is in another world.
    fn refresh(&self, pet: Entity, player: Entity, species: &Species, profile: &Profile) -> Result<()> {
        let scale = self.scale_for(player, profile)?;
        // Its owner may have jumped out of reach.
        pet.skip_until(0)?;
        pet.set(&OWNER, player)?;
        pet.set(&TEAM, self.config.team())?;
        pet.set(&NAME, name_for(species, profile))?;
        pet.set(&SCALE, scale)?;
        pet.set(&VISIBLE_TO_OTHERS, profile.visible_to_others)?;
        pet.set(&GLOWING, profile.glowing)?;
        if pet.body()?.world != player.body()?.world {
            let (world, at) = follow::place_of_arrival(player, species, scale, &self.config.movement, &self.zones)?;
            pet.teleport(world, at)?;
        }
        Ok(())
    }

    /// Snaps a player's pet to them.
    pub fn recall(&mut self, player: Entity) -> Result<()> {
        let label = player.label()?;
        let pet = pet_of(&label)?.ok_or_else(|| Error::new(format!("`{label}` has no pet out")))?;
        let species = self.catalogue.allow(&pet.kind()?, player, &self.config)?;
        let (world, at) =
            follow::place_of_arrival(player, species, pet.get(&SCALE)?, &self.config.movement, &self.zones)?;
        pet.teleport(world, at)
    }

    fn scale_for(&self, player: Entity, profile: &Profile) -> Result<f64> {
        let (min, max) = self.config.scale_range(player)?;
        Ok(profile.scale.clamp(min, max))
    }
}

fn name_for(species: &Species, profile: &Profile) -> String {
    if profile.custom_name.is_empty() { &species.name } else { &profile.custom_name }.clone()
}
