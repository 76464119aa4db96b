//! Turns actions, with their names and unchecked numbers, into changes to the world.
//!
//! These mean the same in any world. `sim/actions.rs` and `mirror/actions.rs` have the rest, and fall back on these.

use glam::{DVec3, IVec3};

use super::control::ResolvedAttempt;
use super::declarations::Noun;
use super::entity::{AttributeChanges, AttributeId, Entities, EntityId, NewBody};
use super::lifetime::{self, SpawnSpec};
use super::motion::{self, Gaze};
use super::terrain::{self, WorldId};
use super::{Details, GuestId, SubscriptionEvent, SubscriptionKind, World, declarations, state};
use crate::error::{At, Result, bail};
use crate::json::{self, Object};
use crate::model::action::{Action, Attempt, MAX_SPEED, MIN_SPEED, Move, Place, Spawn, Target};
use crate::model::name;
use crate::model::space::{check_fill, wrap_degrees};

/// In blocks a second.
const WALKING_SPEED: f64 = 4.3;

pub(super) fn apply_in_any_world(world: &mut World, action: &Action) -> Result<()> {
    match action {
        Action::Spawn(spawn) => {
            let spec = read_spawn(world, spawn)?;
            lifetime::spawn(world, spec).at("id")?;
        }
        Action::Remove { who } => lifetime::remove(world, find_who(&world.entities, who)?, "removed"),
        Action::Set { who, to } => {
            let (id, changes) = read_set(&mut world.entities, who, to)?;
            for (attribute, value) in changes {
                state::set_attribute(world, id, attribute, value);
            }
        }
        Action::Walk { who, to, speed } => {
            let id = find_actor(&world.entities, who)?;
            motion::walk(world, id, to.point()?, read_speed(&world.entities, id, *speed)?)?;
        }
        Action::Fly { who, to, speed } => {
            let id = find_actor(&world.entities, who)?;
            motion::fly(world, id, to.point()?, read_speed(&world.entities, id, *speed)?);
        }
        Action::Teleport { who, to, world: name } => {
            let id = find_who(&world.entities, who)?;
            let world_id = world.worlds.find_or(name.as_deref(), Some(world.entities[id].world))?;
            motion::teleport(world, id, world_id, to.point()?);
        }
        Action::Look { who, at } => {
            let gaze = match at {
                Target::Entity(other) => Gaze::Entity(world.entities.find(other).at("at")?),
                Target::Position(at) => Gaze::Point(at.point()?),
            };
            motion::look(world, find_who(&world.entities, who)?, gaze);
        }
        Action::Join { who } => {
            // Joining again ends the earlier session, as a second login does.
            let player = world.entities.find_player(who).at("who")?;
            state::set_attribute(world, player, AttributeId::ONLINE, false);
            state::set_attribute(world, player, AttributeId::ONLINE, true);
        }
        Action::Quit { who } => {
            let player = world.entities.find_player(who).at("who")?;
            state::set_attribute(world, player, AttributeId::ONLINE, false);
        }
        Action::Place(place) => apply_place(world, place)?,
        Action::Break { at, world: name, who } => {
            let (who, world_id) = read_builder(world, who.as_deref(), name.as_deref())?;
            terrain::break_block(world, world_id, at.cell()?, who);
        }
        Action::World(sky) => {
            terrain::change_sky(world, sky)?;
        }
        Action::Declare(declare) => declarations::declare_for_game(world, declare)?,
        Action::Terrain(runs) => terrain::fill_runs(world, runs)?,
        // The host's own world and a mirror each do these their own way.
        Action::Attempt(_)
        | Action::Move { .. }
        | Action::Throw { .. }
        | Action::Chunk { .. }
        | Action::Arrive { .. } => {}
        // These need the guests or the store, so the runtime does them.
        Action::Use { .. }
        | Action::Restart { .. }
        | Action::Reset { .. }
        | Action::Stored(_)
        | Action::Database { .. } => {}
    }
    Ok(())
}

fn apply_place(world: &mut World, place: &Place) -> Result<()> {
    let (who, world_id) = read_builder(world, place.who.as_deref(), place.world.as_deref())?;
    let region = place.region()?;
    check_fill(region.volume()).at("to")?;
    let block = world.worlds.blocks.intern(&place.block, &place.state)?;
    terrain::place(world, world_id, region, block, who);
    Ok(())
}

/// Who places or breaks a block, if anyone does, and in which world.
fn read_builder(world: &World, who: Option<&str>, name: Option<&str>) -> Result<(Option<EntityId>, WorldId)> {
    let who = who.map(|who| find_who(&world.entities, who)).transpose()?;
    Ok((who, world.worlds.find_or(name, who.map(|who| world.entities[who].world))?))
}

fn read_speed(entities: &Entities, id: EntityId, given: Option<f64>) -> Result<f64> {
    let speed = given.or(entities.value(id, AttributeId::SPEED).number());
    json::in_range(speed.unwrap_or(WALKING_SPEED), MIN_SPEED, MAX_SPEED).at("speed")
}

#[inline]
pub(super) fn read_yaw(yaw: f64) -> Result<f64> {
    json::in_range(yaw, f64::MIN, f64::MAX).map(wrap_degrees).at("yaw")
}

pub(crate) fn read_spawn(world: &mut World, spawn: &Spawn) -> Result<SpawnSpec> {
    let species = world.entities.species.find(&spawn.kind).at("kind")?;
    let body = NewBody {
        label: name::check("id", &spawn.id).at("id")?.into(),
        species,
        world: world.worlds.find_or(spawn.world.as_deref(), None)?,
        at: spawn.at.point().at("at")?,
        yaw: read_yaw(spawn.yaw)?,
        ..NewBody::default()
    };
    let other_keys = ["id", "kind", "at", "world", "yaw"];
    Ok(SpawnSpec { body, attributes: world.entities.read_changes(&spawn.attributes, Some(species), &other_keys)? })
}

/// The changes are in an order that makes the outcome the same however they were listed.
pub(super) fn read_set(entities: &mut Entities, who: &str, to: &Object) -> Result<(EntityId, AttributeChanges)> {
    let id = find_who(entities, who)?;
    let mut changes = entities.read_changes(to, Some(entities[id].species), &[]).at("to")?;
    changes.sort_by_key(|&(attribute, _)| (attribute == AttributeId::HEALTH, attribute.index()));
    Ok((id, changes))
}

pub(super) fn read_attempt(world: &World, attempt: &Attempt) -> Result<ResolvedAttempt> {
    let who = attempt.who.as_deref().map(|who| find_who(&world.entities, who)).transpose()?;
    let target = attempt.target.as_deref().map(|target| world.entities.find(target)).transpose().at("target")?;
    ResolvedAttempt::read(world, attempt, who, target)
}

/// Checks every move before any is made. Returns what `find` makes of each one's id, with its place and yaw.
pub(super) fn read_moves<'a, Found>(
    moves: &'a [Move],
    find: impl Fn(&'a str) -> Result<Found>,
) -> Result<Vec<(Found, DVec3, Option<f64>)>> {
    let read = |given: &'a Move| {
        let found = find(&given.who)?;
        let yaw = given.yaw.map(read_yaw).transpose()?;
        Ok((found, given.to.point().at("to")?, yaw))
    };
    moves.iter().enumerate().map(|(index, given)| read(given).at(index).at("entities")).collect()
}

pub(super) fn find_who(entities: &Entities, label: &str) -> Result<EntityId> {
    entities.find(label).at("who")
}

/// An entity that is in a state to do something.
pub(super) fn find_actor(entities: &Entities, label: &str) -> Result<EntityId> {
    let id = find_who(entities, label)?;
    if !entities.is_active(id) {
        bail!(Gone, "`{label}` is {}", if entities.is(id, AttributeId::ONLINE) { "dead" } else { "offline" });
    }
    Ok(id)
}

/// A right-click, which guests see before the world does.
pub(crate) struct Click {
    pub(super) player: EntityId,
    pub(crate) entity: Option<EntityId>,
    pub(super) block: Option<IVec3>,
    pub(super) item: Option<String>,
    hold: Option<bool>,
}

impl Click {
    pub(crate) fn read(entities: &Entities, who: &str, on: Option<&Target>, hold: Option<bool>) -> Result<Self> {
        let player = find_actor(entities, who)?;
        let item = entities.value(player, AttributeId::HOLDING).text().map(String::from);
        let mut click = Self { player, entity: None, block: None, item, hold };
        match on {
            Some(Target::Entity(label)) => click.entity = Some(entities.find(label).at("on")?),
            Some(Target::Position(at)) => click.block = Some(at.cell()?),
            None => {}
        }
        Ok(click)
    }

    /// Whether what is clicked, or what it is clicked with, is this guest's own. What it drives or claims counts.
    pub(crate) fn involves_own_of(&self, world: &World, guest: GuestId) -> bool {
        let terrain = world.worlds.terrain(world.entities[self.player].world);
        let is_own_entity = |id: EntityId| {
            let body = &world.entities[id];
            body.driver == Some(guest) || body.claimant == Some(guest) || world.declarations.is_own_entity(guest, body)
        };
        self.entity.is_some_and(is_own_entity)
            || self.block.is_some_and(|at| declarations::is_own(world, guest, Noun::Block, terrain.kind_at(at)))
            || self.item.as_ref().is_some_and(|item| declarations::is_own(world, guest, Noun::Item, item))
    }

    pub(super) fn is_release(&self) -> bool {
        self.hold == Some(false)
    }

    pub(crate) fn to_event(&self) -> SubscriptionEvent {
        let button = match self.hold {
            None => "click",
            Some(true) => "hold",
            Some(false) => "release",
        };
        let details = Details::Used { at: self.block, item: self.item.clone(), button };
        SubscriptionEvent::about(self.player, SubscriptionKind::Used).involving(self.entity).with(details)
    }
}
