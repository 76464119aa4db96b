//! Turns actions, with their names and unchecked numbers, into changes to the world.

use glam::IVec3;

use super::sight::Gaze;
use super::{AttributeId as A, EntityId, Newcomer, Notice, Region, Topic, Try, World};
use crate::action::{Action, MAX_SPEED, MIN_SPEED, Mirror, Place, Spawn, Target};
use crate::error::{At, Result, bail};
use crate::event::fields;
use crate::json::{self, Json};

/// In blocks a second.
const WALKING_SPEED: f64 = 4.3;

/// A right-click, which guests see before the world does.
pub(crate) struct Click {
    player: EntityId,
    pub(crate) entity: Option<EntityId>,
    block: Option<IVec3>,
    item: Option<String>,
    hold: Option<bool>,
}

impl Click {
    pub(crate) fn notice(&self) -> Notice {
        let button = match self.hold {
            None => "click",
            Some(true) => "hold",
            Some(false) => "release",
        };
        let details =
            fields!("at": self.block.map_or(Json::Null, json::cell), "item": self.item.as_deref(), "button": button);
        Notice::about(self.player, Topic::Used).involving(self.entity).with(details)
    }
}

impl World {
    /// Does an action, or nothing if it fails. Guests have no part in it: the runtime sees to that.
    /// Returns as `Host::apply` does.
    pub(crate) fn apply(&mut self, action: &Action) -> Result<bool> {
        self.check_suits(action)?;
        let speed =
            |speed: &Option<f64>| json::in_range(speed.unwrap_or(WALKING_SPEED), MIN_SPEED, MAX_SPEED).at("speed");
        match action {
            Action::Spawn(spawn) => {
                let newcomer = self.read_spawn(spawn)?;
                self.spawn(newcomer).at("id")?;
            }
            Action::Remove { who } => self.remove(self.who(who)?, "removed"),
            Action::Set { who, to } => {
                let id = self.who(who)?;
                let changes = self.read_changes(to, Some(self.entities[id].species), &[]).at("to")?;
                self.set_all(id, changes);
            }
            Action::Walk { who, to, speed: given } => self.walk(self.actor(who)?, to.point()?, speed(given)?)?,
            Action::Fly { who, to, speed: given } => self.fly(self.actor(who)?, to.point()?, speed(given)?),
            Action::Teleport { who, to, world } => {
                let id = self.who(who)?;
                self.teleport(id, self.realm_or(world.as_deref(), Some(self.entities[id].realm))?, to.point()?);
                self.game_knows_place(id, None);
            }
            Action::Look { who, at } => {
                let gaze = match at {
                    Target::Entity(other) => Gaze::Entity(self.entities.find(other).at("at")?),
                    Target::Position(at) => Gaze::Point(at.point()?),
                };
                self.look(self.who(who)?, gaze);
            }
            Action::Join { who } => {
                // Joining again ends the earlier session, as a second login does.
                let player = self.player(who).at("who")?;
                self.set(player, A::ONLINE, false);
                self.set(player, A::ONLINE, true);
            }
            Action::Quit { who } => self.set(self.player(who).at("who")?, A::ONLINE, false),
            Action::Use { who, on, hold } => self.finish_click(&self.read_click(who, on.as_ref(), *hold)?)?,
            Action::Throw { who, to } => self.throw(self.actor(who)?, to.point()?)?,
            Action::Place(place) => self.apply_place(place)?,
            Action::Break { at, world, who } => {
                let (who, realm) = self.builder(who.as_deref(), world.as_deref())?;
                self.break_block(realm, at.cell()?, who);
            }
            Action::Attempt(attempt) => {
                let who = attempt.who.as_deref().map(|who| self.who(who)).transpose()?;
                let target =
                    attempt.target.as_deref().map(|target| self.entities.find(target)).transpose().at("target")?;
                let attempt = self.read_attempt(attempt, who, target)?;
                return Ok(if self.mirror.is_some() { self.judge(&attempt) } else { self.attempt(attempt) });
            }
            Action::World(sky) => self.set_sky(sky)?,
            Action::Chunk { at, world, loaded } => {
                self.set_chunk_loaded(self.realm_or(world.as_deref(), None)?, at.point()?, *loaded)
            }
            Action::Restart { crash } => self.restart(*crash),
            Action::Move { entities } => return self.take_moves(entities),
            Action::Declare(words) => self.take_words(words)?,
            Action::Terrain(terrain) => self.take_terrain(terrain)?,
            Action::Arrive { who, intent, blocked } => self.arrive(self.who(who)?, *intent, *blocked),
            Action::Reset { clock } => self.reset(*clock),
            Action::Stored(_) | Action::Database { .. } => {}
        }
        Ok(true)
    }

    /// Refuses a verb that this kind of world has no use for.
    pub(crate) fn check_suits(&self, action: &Action) -> Result<()> {
        match (action, self.mirror_mode()) {
            (Action::Arrive { .. }, None | Some(Mirror::HostWalks)) => {
                bail!(Invalid, "only a `game-walks` mirror has intents")
            }
            (Action::Chunk { .. }, Some(_)) => {
                bail!(Invalid, "a mirror has no chunks: `remove` the entities, and `place` the block `unknown`")
            }
            (Action::Throw { .. }, Some(_)) => {
                bail!(Invalid, "in a mirror the game throws: `spawn` an entity of kind `item`, and `move` it")
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn read_spawn(&mut self, spawn: &Spawn) -> Result<Newcomer> {
        let species = self.species.find(&spawn.kind).at("kind")?;
        Ok(Newcomer {
            label: crate::name::check("id", &spawn.id).at("id")?.into(),
            species,
            realm: self.realm_or(spawn.world.as_deref(), None)?,
            at: spawn.at.point().at("at")?,
            yaw: json::in_range(spawn.yaw, f64::MIN, f64::MAX).at("yaw")?,
            attributes: self.read_changes(&spawn.attributes, Some(species), &["id", "kind", "at", "world", "yaw"])?,
            ..Newcomer::default()
        })
    }

    pub(crate) fn read_click(&self, who: &str, on: Option<&Target>, hold: Option<bool>) -> Result<Click> {
        let player = self.actor(who)?;
        let (entity, block) = match on {
            None => (None, None),
            Some(Target::Entity(label)) => (Some(self.entities.find(label).at("on")?), None),
            Some(Target::Position(at)) => (None, Some(at.cell()?)),
        };
        Ok(Click { player, entity, block, item: self.get(player, A::HOLDING).text().map(String::from), hold })
    }

    /// What a click does when no guest has taken it.
    pub(crate) fn finish_click(&mut self, click: &Click) -> Result<()> {
        if click.hold == Some(false) || self.mirror.is_some() {
            return Ok(());
        }
        if let (Some(target), Some(what)) = (click.entity, click.item.as_deref().and_then(Self::deed_of_item)) {
            let item = click.item.clone().filter(|_| what == crate::Deed::Dye);
            self.attempt(Try { item, ..self.try_by(click.player, what).on(target) });
        }
        click.block.map_or(Ok(()), |at| self.swing_door(self.entities[click.player].realm, at, click.player))
    }

    fn apply_place(&mut self, place: &Place) -> Result<()> {
        let (who, realm) = self.builder(place.who.as_deref(), place.world.as_deref())?;
        let region = place.region()?;
        Region::check_fill(region.volume()).at("to")?;
        let block = self.blocks.intern(&place.block, &place.state)?;
        self.place(realm, region, block, who);
        Ok(())
    }

    fn who(&self, label: &str) -> Result<EntityId> {
        self.entities.find(label).at("who")
    }

    /// An entity that is in a state to do something.
    fn actor(&self, label: &str) -> Result<EntityId> {
        match self.who(label)? {
            id if self.is_active(id) => Ok(id),
            id => bail!(Gone, "`{label}` is {}", if self.is(id, A::ONLINE) { "dead" } else { "offline" }),
        }
    }

    pub(crate) fn player(&self, label: &str) -> Result<EntityId> {
        match self.entities.find(label)? {
            id if self.entities[id].is_player() => Ok(id),
            _ => bail!(Invalid, "`{label}` is not a player"),
        }
    }

    fn builder(&self, who: Option<&str>, world: Option<&str>) -> Result<(Option<EntityId>, super::RealmId)> {
        let who = who.map(|who| self.who(who)).transpose()?;
        Ok((who, self.realm_or(world, who.map(|who| self.entities[who].realm))?))
    }
}

impl Place {
    pub(crate) fn region(&self) -> Result<Region> {
        Ok(Region::between(self.at.cell().at("at")?, self.to.unwrap_or(self.at).cell().at("to")?))
    }
}

impl Action {
    /// How many blocks it fills.
    pub(crate) fn volume(&self) -> Result<f64> {
        match self {
            Self::Place(place) => place.region().map(Region::volume),
            Self::Terrain(terrain) => terrain.checked_region().map(Region::volume),
            _ => Ok(0.0),
        }
    }
}
