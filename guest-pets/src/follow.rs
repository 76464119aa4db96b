//! How a pet keeps to its owner: it idles near, walks from farther off, and snaps from far away.

use std::f64::consts::SQRT_2;

use petwright_sdk::world::{self, Movement::*, Species, SpeciesIndex};
use petwright_sdk::{Entity, Footprint, Intents, Result, Ticks, Vec3, World, attribute, row};

use crate::config::Movement;
use crate::orbit;
use crate::zones::NoPetZones;

/// How often a following pet aims again, and how soon it means to be there. Aiming to arrive a little
/// after the next aim makes it match its owner's pace, rather than stop and start.
const AIM_EVERY: Ticks = Ticks(5);
const ARRIVE_IN: Ticks = Ticks(7);
/// How long it waits after finding no path, or no room to snap into.
const PATIENCE: Ticks = Ticks::SECOND;
/// With `snap_when_cut_off`: how far off it must be, and for how long without a path.
const CUT_OFF_RADIUS: f64 = 8.0;
const CUT_OFF_TIME: Ticks = Ticks::seconds(10.0);
/// Searches that fail no farther apart than this are one spell of being cut off.
const LONGEST_LULL: Ticks = Ticks::seconds(3.0);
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
        pub world: World,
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
    /// Boxed, since few pets have any.
    troubles: Option<Box<Troubles>>,
    /// Whether it has checked, since it last set off, that it isn't standing inside someone.
    has_room: bool,
}

#[derive(Default)]
struct Troubles {
    /// The first and the latest tick on which it found no path.
    cut_off: Option<(u64, u64)>,
    /// Where it was a tick ago, while it is near a banned region.
    was_at: Option<Vec3>,
}

impl Mind {
    fn note_no_path(&mut self, now: u64) {
        let cut_off = &mut self.troubles.get_or_insert_default().cut_off;
        let spell = cut_off.filter(|&(_, latest)| now <= latest + LONGEST_LULL);
        *cut_off = Some((spell.map_or(now, |(first, _)| first), now));
        self.next_aim = now + PATIENCE;
    }

    fn has_lost_hope(&self, now: u64) -> bool {
        let cut_off = self.troubles.as_ref().and_then(|troubles| troubles.cut_off);
        cut_off.is_some_and(|(first, latest)| now >= first + CUT_OFF_TIME && now <= latest + LONGEST_LULL)
    }
}

/// What every pet's step on one tick shares.
pub struct Turn<'a> {
    pub config: &'a Movement,
    pub zones: &'a NoPetZones,
    pub now: u64,
    pub intents: Intents,
}

pub fn step(pet: &Pet, species: &Species, mind: &mut Mind, turn: &mut Turn) -> Result<()> {
    let Turn { config, now, .. } = *turn;
    let Some(owner) = &pet.owner else { return Ok(()) };
    let extra = (pet.width - 1.0).max(0.0);
    let distance = pet.at.distance(owner.at);
    let needs = Footprint { width: pet.width, height: pet.height, airborne: species.movement != Walks };

    let is_cut_off = config.snap_when_cut_off && distance > CUT_OFF_RADIUS + extra && mind.has_lost_hope(now);
    let is_lost = distance > config.snap_radius + extra || is_cut_off || mind.is_buried;
    if turn.zones.have_boxes() && species.movement != Direct && is_trespassing(pet, owner, mind, turn) {
        jump_ban(pet, owner, needs, mind, turn)
    } else if is_lost && now >= mind.next_snap && snap(pet, owner, species, needs, mind, turn)? {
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

/// Whether it is in a banned region, or its next stride would be. The host's path knows of no ban.
fn is_trespassing(pet: &Pet, owner: &Owner, mind: &mut Mind, turn: &Turn) -> bool {
    let was_at = &mut mind.troubles.get_or_insert_default().was_at;
    if !is_near_a_ban(pet, owner, turn) {
        *was_at = None;
        return false;
    }
    let stride = was_at.replace(pet.at).map(|was_at| pet.at - was_at).filter(|_| pet.moving);
    turn.zones.contain(owner.world, pet.at)
        || stride.is_some_and(|stride| turn.zones.contain(owner.world, pet.at + stride * 1.5))
}

fn is_near_a_ban(pet: &Pet, owner: &Owner, turn: &Turn) -> bool {
    let top_speed = pet.own_speed().unwrap_or(turn.config.top_speed);
    turn.zones.are_near(owner.world, pet.at, 2.0 * top_speed * AIM_EVERY.as_seconds())
}

/// Snaps to its owner, whose own place is never banned.
fn jump_ban(pet: &Pet, owner: &Owner, needs: Footprint, mind: &mut Mind, turn: &Turn) -> Result<()> {
    let spot = allowed_spot(owner, needs, turn.zones)?.unwrap_or(owner.at);
    if teleport(pet, owner, spot, mind)? { Ok(()) } else { pet.id.halt() }
}

/// Returns whether there was room.
fn snap(pet: &Pet, owner: &Owner, species: &Species, needs: Footprint, mind: &mut Mind, turn: &Turn) -> Result<bool> {
    mind.next_snap = turn.now + PATIENCE;
    let spot = spot_by(owner, species, needs, turn.config, turn.zones, turn.now)?;
    spot.map_or(Ok(false), |spot| teleport(pet, owner, spot, mind))
}

/// Returns false if the chunk is unloaded.
fn teleport(pet: &Pet, owner: &Owner, spot: Vec3, mind: &mut Mind) -> Result<bool> {
    match pet.id.teleport(owner.world, spot) {
        Err(error) if error.is_unavailable() => Ok(false),
        moved => {
            *mind = Mind::default();
            moved.map(|()| true)
        }
    }
}

fn follow(pet: &Pet, owner: &Owner, needs: Footprint, mind: &mut Mind, turn: &mut Turn) -> Result<()> {
    let Turn { config, zones, now, .. } = *turn;
    if now < mind.next_aim || (pet.moving && mind.aimed_at == Some(owner.at)) {
        return Ok(());
    }
    (mind.aimed_at, mind.next_aim, mind.next_stroll) = (Some(owner.at), now + AIM_EVERY, None);
    mind.has_room = false;
    let top_speed = pet.own_speed().unwrap_or(config.top_speed);
    let Some(goal) = allowed_spot(owner, needs, zones)? else {
        mind.note_no_path(now);
        let beneath = back_of(owner, pet.width, 0.0).with_y(pet.at.y);
        return if zones.lie_between(owner.world, pet.at, beneath) {
            Ok(())
        } else {
            run_beneath(pet.id, beneath, top_speed)
        };
    };
    if zones.lie_between(owner.world, pet.at, goal) {
        return teleport(pet, owner, goal, mind).map(drop);
    }
    let distance = pet.at.distance(goal);
    turn.intents.go(pet.id, goal, (distance / ARRIVE_IN.as_seconds()).max(TROT).min(top_speed));
    // One that is keeping up has nothing to decide until it aims again.
    if distance < config.snap_radius / 2.0 && !(zones.have_boxes() && is_near_a_ban(pet, owner, turn)) {
        turn.intents.skip_until(pet.id, mind.next_aim);
    }
    Ok(())
}

pub fn on_blocked(pet: Entity, mind: &mut Mind, config: &Movement) -> Result<()> {
    let now = world::now();
    let Some(owner) = pet.get(&attribute::OWNER)?.filter(|_| mind.next_aim <= now + AIM_EVERY) else { return Ok(()) };
    let at = pet.body()?.at;
    mind.note_no_path(now);
    mind.is_buried = pet.foothold(at)? != Some(at) && !pet.has_clear_way(at)?;
    run_beneath(pet, owner.body()?.at.with_y(at.y), pet.get(&attribute::SPEED)?.unwrap_or(config.top_speed))
}

/// With its owner out of reach overhead, it keeps under them while the ground is open.
fn run_beneath(pet: Entity, point: Vec3, speed: f64) -> Result<()> {
    if pet.has_clear_way(point)? { pet.go(point, speed) } else { Ok(()) }
}

fn idle(pet: &Pet, owner: &Owner, mind: &mut Mind, radius: f64, turn: &mut Turn) -> Result<()> {
    let Turn { config, zones, now, .. } = *turn;
    let speed = pet.own_speed().map_or(AMBLE, |own| own.min(AMBLE));
    let is_allowed = |to: &Vec3| !zones.lie_between(owner.world, pet.at, *to);
    mind.aimed_at = None;
    // It steps aside if it has stopped inside someone. With no searches left, it stays.
    if !pet.moving
        && !std::mem::replace(&mut mind.has_room, true)
        && let Ok(Some(spot)) = pet.id.nearest_safe(owner.at, radius.min(64.0), true)
        && spot != pet.at
        && is_allowed(&spot)
    {
        pet.id.go(spot, speed)?;
    }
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
    if !stays_close || pet.moving || !is_allowed(&to) || !pet.id.has_clear_way(to)? {
        return Ok(());
    }
    mind.has_room = false;
    pet.id.go(to, speed)
}

/// How far apart two hit boxes must be to miss each other in every direction.
pub fn clearance(owner: &Owner, width: f64) -> f64 {
    SQRT_2 * (owner.width + width) / 2.0
}

/// Behind its owner, turned about them by so many degrees.
fn back_of(owner: &Owner, width: f64, turn: f64) -> Vec3 {
    owner.at - Vec3::facing(owner.yaw + turn) * (clearance(owner, width) + ELBOW_ROOM)
}

/// Room at its owner's back, or if that is banned, on another side of them.
fn allowed_spot(owner: &Owner, needs: Footprint, zones: &NoPetZones) -> Result<Option<Vec3>> {
    for turn in [0.0, 90.0, -90.0, 180.0] {
        let spot = owner.id.spot_beside(back_of(owner, needs.width, turn), needs)?;
        if spot.is_none_or(|spot| !zones.contain(owner.world, spot)) {
            return Ok(spot);
        }
    }
    Ok(None)
}

fn spot_by(
    owner: &Owner,
    species: &Species,
    needs: Footprint,
    config: &Movement,
    zones: &NoPetZones,
    now: u64,
) -> Result<Option<Vec3>> {
    if species.movement != Direct {
        return allowed_spot(owner, needs, zones);
    }
    let in_orbit = orbit::point(owner, needs.width, needs.height, config, now);
    Ok(Some(if zones.contain(owner.world, in_orbit) { owner.at } else { in_orbit }))
}

/// Where a pet that must appear now does so: beside its owner, or failing that, right where they are.
pub fn place_of_arrival(
    player: Entity,
    species: &Species,
    scale: f64,
    config: &Movement,
    zones: &NoPetZones,
) -> Result<(World, Vec3)> {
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
    Ok((body.world, spot_by(&owner, species, needs, config, zones, world::now())?.unwrap_or(body.at)))
}
