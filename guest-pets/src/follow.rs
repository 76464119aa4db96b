//! How a pet keeps to its owner: it idles near, walks from farther off, and snaps from far away.

use std::f64::consts::SQRT_2;

use petwright_sdk::world::{self, Movement::*, Species, SpeciesIndex};
use petwright_sdk::{Entity, Footprint, Intents, Result, Ticks, Vec3, World, attribute, row};

use crate::config::Movement;
use crate::orbit;

/// How often a following pet aims again, and how soon it means to be there. Aiming to arrive a little
/// after the next aim makes it match its owner's pace, rather than stop and start.
const AIM_EVERY: Ticks = Ticks(5);
const ARRIVE_IN: Ticks = Ticks(7);
/// How long it waits after finding no path, or no room to snap into.
const PATIENCE: Ticks = Ticks::SECOND;
/// In blocks a second.
const AMBLE: f64 = 2.0;
const TROT: f64 = 3.5;
/// The space that it leaves between its hit box and its owner's.
const ELBOW_ROOM: f64 = 0.3;

row! {
    pub struct Pet {
        pub id: Entity,
        pub species: SpeciesIndex,
        pub at: Vec3,
        pub width: f64,
        pub height: f64,
        moving: bool,
        /// NaN unless it has its own.
        own_speed: f64 = "petwright:speed",
        owner: Option<Owner>,
    }
}

impl Pet {
    /// The speed that it has been given, which is as fast as it goes.
    pub fn own_speed(&self) -> Option<f64> {
        Some(self.own_speed).filter(|speed| !speed.is_nan())
    }
}

row! {
    pub struct Owner {
        pub id: Entity,
        world: World,
        pub at: Vec3,
        yaw: f64,
        pub width: f64,
        pub height: f64,
        gaze: Vec3,
    }
}

/// What a pet has in mind. Losing it to a restart costs no more than a step's hesitation.
#[derive(Default)]
pub struct Mind {
    /// While following: where the owner was when it last aimed.
    aimed_at: Option<Vec3>,
    next_aim: u64,
    next_snap: u64,
    /// Whether blocks have been put where it stands, so that it can only snap out.
    is_buried: bool,
    next_stroll: Option<u64>,
    /// What it was last told to look at, and where it stood then.
    looking: Option<(Vec3, Vec3)>,
}

/// What every pet's step on one tick shares.
pub struct Turn<'a> {
    pub config: &'a Movement,
    pub now: u64,
    pub intents: Intents,
}

pub fn step(pet: &Pet, species: &Species, mind: &mut Mind, turn: &mut Turn) -> Result<()> {
    let Turn { config, now, .. } = *turn;
    let Some(owner) = &pet.owner else { return Ok(()) };
    let extra = (pet.width - 1.0).max(0.0);
    let distance = pet.at.distance(owner.at);
    let needs = Footprint { width: pet.width, height: pet.height, airborne: species.movement != Walks };

    let is_far = distance > config.snap_radius + extra;
    if (is_far || mind.is_buried) && now >= mind.next_snap && snap(pet, owner, species, needs, mind, config, now)? {
        Ok(())
    } else if species.movement == Direct {
        orbit::step(pet, owner, turn);
        Ok(())
    } else if distance > config.idle_radius + extra || mind.aimed_at.is_some_and(|at| at != owner.at || pet.moving) {
        follow(pet, owner, needs, mind, turn)
    } else {
        idle(pet, owner, mind, config.idle_radius + extra, turn)
    }
}

/// Returns whether there was room.
fn snap(
    pet: &Pet,
    owner: &Owner,
    species: &Species,
    needs: Footprint,
    mind: &mut Mind,
    config: &Movement,
    now: u64,
) -> Result<bool> {
    mind.next_snap = now + PATIENCE;
    let Some(spot) = spot_by(owner, species, needs, config, now)? else { return Ok(false) };
    match pet.id.teleport(owner.world, spot) {
        Err(error) if error.is_unavailable() => Ok(false),
        moved => {
            *mind = Mind::default();
            moved.map(|()| true)
        }
    }
}

fn follow(
    pet: &Pet,
    owner: &Owner,
    needs: Footprint,
    mind: &mut Mind,
    Turn { config, now, intents }: &mut Turn,
) -> Result<()> {
    let now = *now;
    if now < mind.next_aim || (pet.moving && mind.aimed_at == Some(owner.at)) {
        return Ok(());
    }
    (mind.aimed_at, mind.next_aim, mind.next_stroll) = (Some(owner.at), now + AIM_EVERY, None);
    let top_speed = pet.own_speed().unwrap_or(config.top_speed);
    let back = back_of(owner, pet.width);
    let Some(goal) = owner.id.spot_beside(back, needs)? else {
        mind.next_aim = now + PATIENCE;
        return run_beneath(pet.id, back.with_y(pet.at.y), top_speed);
    };
    let distance = pet.at.distance(goal);
    intents.go(pet.id, goal, (distance / ARRIVE_IN.as_seconds()).max(TROT).min(top_speed));
    // One that is keeping up has nothing to decide until it aims again.
    if distance < config.snap_radius / 2.0 {
        intents.skip_until(pet.id, mind.next_aim);
    }
    Ok(())
}

pub fn on_blocked(pet: Entity, mind: &mut Mind, config: &Movement) -> Result<()> {
    let now = world::now();
    let Some(owner) = pet.get(&attribute::OWNER)?.filter(|_| mind.next_aim <= now + AIM_EVERY) else { return Ok(()) };
    let at = pet.body()?.at;
    (mind.next_aim, mind.is_buried) = (now + PATIENCE, pet.foothold(at)? != Some(at) && !pet.has_clear_way(at)?);
    run_beneath(pet, owner.body()?.at.with_y(at.y), pet.get(&attribute::SPEED)?.unwrap_or(config.top_speed))
}

/// With its owner out of reach overhead, it keeps under them while the ground is open.
fn run_beneath(pet: Entity, point: Vec3, speed: f64) -> Result<()> {
    if pet.has_clear_way(point)? { pet.go(point, speed) } else { Ok(()) }
}

fn idle(pet: &Pet, owner: &Owner, mind: &mut Mind, radius: f64, turn: &mut Turn) -> Result<()> {
    let Turn { config, now, .. } = *turn;
    mind.aimed_at = None;
    if mind.looking != Some((owner.gaze, pet.at)) {
        mind.looking = Some((owner.gaze, pet.at));
        turn.intents.look(pet.id, owner.gaze);
    }
    if now
        < *mind
            .next_stroll
            .get_or_insert_with(|| now + Ticks::seconds(config.stroll_every.as_seconds() * world::random(0.5, 1.5)))
    {
        return Ok(());
    }
    mind.next_stroll = None;
    let to = pet.at + Vec3::facing(world::random(0.0, 360.0)) * (config.stroll_length * world::random(0.4, 1.0));
    let stays_close = (clearance(owner, pet.width)..radius).contains(&to.distance(owner.at));
    let speed = pet.own_speed().map_or(AMBLE, |own| own.min(AMBLE));
    if stays_close && !pet.moving && pet.id.has_clear_way(to)? { pet.id.go(to, speed) } else { Ok(()) }
}

/// How far apart two hit boxes must be to miss each other in every direction.
pub fn clearance(owner: &Owner, width: f64) -> f64 {
    SQRT_2 * (owner.width + width) / 2.0
}

fn back_of(owner: &Owner, width: f64) -> Vec3 {
    owner.at - Vec3::facing(owner.yaw) * (clearance(owner, width) + ELBOW_ROOM)
}

fn spot_by(owner: &Owner, species: &Species, needs: Footprint, config: &Movement, now: u64) -> Result<Option<Vec3>> {
    match species.movement {
        Direct => Ok(Some(orbit::point(owner, needs.width, needs.height, config, now))),
        _ => owner.id.spot_beside(back_of(owner, needs.width), needs),
    }
}

/// Where a pet that must appear now does so: beside its owner, or failing that, right where they are.
pub fn place_of_arrival(player: Entity, species: &Species, scale: f64, config: &Movement) -> Result<(World, Vec3)> {
    let body = player.body()?;
    let owner = Owner {
        id: player,
        world: body.world,
        at: body.at,
        yaw: body.yaw,
        width: body.width,
        height: body.height,
        gaze: body.at,
    };
    let scaled = |length: f64| (length * scale / 100.0).min(128.0);
    let needs =
        Footprint { width: scaled(species.width), height: scaled(species.height), airborne: species.movement != Walks };
    Ok((body.world, spot_by(&owner, species, needs, config, world::now())?.unwrap_or(body.at)))
}
