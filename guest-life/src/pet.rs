//! A pet as its activities see it, for the length of one turn.

use petwright_sdk::world::{self, SpeciesIndex};
use petwright_sdk::{Cell, Entity, Footprint, Hazard, Result, Ticks, Vec3, World, attribute, row};

use crate::TURN;
use crate::activity::added::Pauses;
use crate::additions::Additions;
use crate::config::Config;
use crate::doing::Doing;
use crate::needs::Needs;
use crate::orders::{self, LEFT_AT, Order};
use crate::reasons::Reason;
use crate::reservations::{Reservation, Thing};
use crate::species::{CRAWL, Habit, Nature};
use crate::surroundings::Surroundings;
use crate::units::{Name, Percent, Period};

row! {
    pub struct Row {
        pub id: Entity,
        pub species: SpeciesIndex,
        world: World,
        at: Vec3,
        width: f64,
        height: f64,
        moving: bool,
        baby: bool,
        energy: f64,
        hunger: f64,
        thirst: f64,
        mood: f64,
        hygiene: f64,
        bladder: f64,
        relieved_for: f64,
        /// NaN unless it has its own.
        own_speed: f64 = "petwright:speed",
        order: usize,
        activity: usize,
        riding: Option<Entity>,
        leash: Option<Entity>,
        tied_to: Option<Vec3>,
        owner: Option<Owner>,
    }
}

row! {
    pub struct Owner {
        pub id: Entity,
        pub world: World,
        pub at: Vec3,
        pub is_moving: bool = "moving",
        pub is_sleeping: bool = "sleeping",
        pub is_sneaking: bool = "sneaking",
        online: bool,
        health: f64,
        /// A pet that trailed them would give them away.
        is_hidden: bool = "petwright:hidden",
    }
}

/// False for a player who is offline or hidden.
pub fn is_in_view(someone: Entity) -> Result<bool> {
    Ok(someone.get(&attribute::ONLINE)? && !someone.is_hidden()?)
}

/// What a pet carries from one activity to the next. Losing it costs no more than a moment's hesitation.
#[derive(Default)]
pub struct Memory {
    pub was_at: Option<Vec3>,
    /// When its activity began, and where its owner was then.
    pub began: u64,
    pub owner_was_at: Option<Vec3>,
    pub off_shoulder_until: u64,
    /// Furniture that it failed to get to, and when.
    pub out_of_reach: Vec<(Cell, u64)>,
    /// Whether the host had no room for its last path search, which is then likely to be a long one.
    pub was_refused_a_path: std::cell::Cell<bool>,
    /// Whether its last try at following found no way.
    pub is_cut_off: bool,
    /// Whether its owner has been told, since it last went to the toilet.
    pub has_asked_out: bool,
    /// Whether the host was last told to hold on to it, if it has been told anything.
    pub is_held: Option<bool>,
    pub stroked_at: Option<u64>,
    pub next_purr: u64,
    /// The last reason that an event gave for what it is doing.
    pub told_why: Reason,
    /// Where a blow came from, until it has flinched.
    pub hurt_from: Option<Vec3>,
    /// What it set off from between turns, until its next.
    pub bolted_from: Option<Hazard>,
    pub is_alight: bool,
    /// Whether it may still be standing in the box or on the pad that it last used.
    pub is_in_toilet: bool,
    /// Whether its place was found safe, and neither that nor the blocks nearby have changed since.
    pub is_known_safe: bool,
    /// Hostiles that have targeted its owner, until it has given warning.
    pub hunters: Vec<Entity>,
    /// When it will have finished a treat.
    pub chewing_until: u64,
    pub pauses: Pauses,
    /// When it set about the added activity that it is shown doing, which tells one go at it from the next.
    pub performing: Option<u64>,
    /// Whether it is known to show no added need, so that there is nothing to tidy when none is registered.
    pub is_without_added_needs: bool,
}

pub struct Pet<'a> {
    pub id: Entity,
    pub world: World,
    pub at: Vec3,
    pub size: Footprint,
    /// Its own, or else its species'.
    pub speed: f64,
    pub is_moving: bool,
    pub is_baby: bool,
    pub needs: Needs,
    pub order: Order,
    pub doing: Doing,
    /// Its owner, while they are online, alive and not hidden.
    pub owner: Option<Owner>,
    /// Whether its owner has it on a lead.
    pub is_led: bool,
    pub is_led_by_hidden_owner: bool,
    pub tied_to: Option<Vec3>,
    pub riding: Option<Entity>,
    /// Whether it has nothing in particular to do.
    pub is_idle: bool,
    pub now: u64,
    /// When a block last changed nearby.
    pub changed_at: u64,
    pub nature: &'a Nature,
    pub config: &'a Config,
    pub additions: &'a Additions,
    pub memory: &'a mut Memory,
    pub surroundings: &'a mut Surroundings,
}

impl<'a> Pet<'a> {
    pub fn new(
        row: &Row,
        now: u64,
        nature: &'a Nature,
        config: &'a Config,
        additions: &'a Additions,
        memory: &'a mut Memory,
        surroundings: &'a mut Surroundings,
    ) -> Self {
        let owner = row.owner.filter(|owner| owner.online && owner.health > 0.0 && !owner.is_hidden);
        Self {
            id: row.id,
            world: row.world,
            at: row.at,
            size: Footprint { width: row.width, height: row.height, airborne: nature.flies },
            speed: if row.own_speed.is_nan() { nature.speed } else { row.own_speed },
            is_moving: row.moving,
            is_baby: row.baby,
            needs: Needs {
                energy: Percent(row.energy),
                hunger: Percent(row.hunger),
                thirst: Percent(row.thirst),
                mood: Percent(row.mood),
                hygiene: Percent(row.hygiene),
                bladder: Percent(row.bladder),
                relieved_for: row.relieved_for,
            },
            order: Order::from_index(row.order),
            doing: Doing::from_index(row.activity),
            owner,
            is_led: owner.is_some_and(|owner| row.leash == Some(owner.id)),
            is_led_by_hidden_owner: row.owner.is_some_and(|owner| row.leash == Some(owner.id) && owner.is_hidden),
            tied_to: row.tied_to,
            riding: row.riding,
            is_idle: false,
            now,
            changed_at: surroundings.changed_at(row.at.cell()),
            nature,
            config,
            additions,
            memory,
            surroundings,
        }
    }

    /// True on one turn each second. Pets take different turns, which spreads the work.
    pub fn is_new_second(&self) -> bool {
        (self.now / TURN.0 + self.id.slot() as u64).is_multiple_of(Ticks::SECOND.0 / TURN.0)
    }

    /// Whether a block has changed nearby since its last turn.
    pub fn sees_change(&self) -> bool {
        self.changed_at + TURN >= self.now
    }

    /// Whether it has this habit, has time on its hands, and the fancy takes it.
    pub fn feels_like(&self, habit: Habit, every: Period) -> bool {
        self.nature.does(habit)
            && self.doing == Doing::Idle
            && self.is_idle
            && self.now >= self.memory.began + self.config.pastimes.pause
            && self.is_new_second()
            && every.comes_round()
    }

    /// Whether it may leave its place just for fun.
    pub fn may_wander(&self) -> bool {
        self.order != Order::Stay && !self.is_led && self.tied_to.is_none()
    }

    /// The owner that it is keeping to, by order or by lead.
    pub fn leader(&self) -> Option<Owner> {
        self.owner.filter(|_| (self.order == Order::Follow || self.is_led) && self.tied_to.is_none())
    }

    /// How far off its owner is, less whatever the pet has over a block's width.
    pub fn gap_to(&self, owner: &Owner) -> f64 {
        let extra = (self.size.width - 1.0).max(0.0);
        if owner.world == self.world { self.at.distance(owner.at) - extra } else { f64::INFINITY }
    }

    /// Whether its leader has moved off since its activity began, to farther than this.
    pub fn is_left_behind(&self, distance: f64) -> bool {
        self.leader().is_some_and(|leader| {
            let has_moved = |was_at: Vec3| was_at.distance(leader.at) > self.config.movement.leeway;
            self.gap_to(&leader) > distance
                && (leader.world != self.world || self.memory.owner_was_at.is_none_or(has_moved))
        })
    }

    /// The middle and the radius of the space in which it uses things.
    pub fn range(&self) -> (Vec3, f64) {
        match self.tied_to.or(self.owner.filter(|_| self.is_led).map(|owner| owner.at)) {
            Some(anchor) => (anchor, self.config.search.tied_range),
            None => (self.at, self.config.search.range),
        }
    }

    /// The middle and the radius of the space in which it idles, unless it is on `follow`.
    pub fn home(&self) -> Result<Option<(Vec3, f64)>> {
        // Less than the step that takes it out of a fire.
        const ON_THE_SPOT: f64 = 0.9;
        Ok(match self.order {
            _ if self.is_led || self.tied_to.is_some() => None,
            Order::Follow => None,
            Order::Stay => self.id.get(&LEFT_AT)?.map(|at| (at, ON_THE_SPOT)),
            Order::Roam => {
                let at = orders::rest_spot(self.id, self.world)?.or(self.id.get(&LEFT_AT)?);
                at.map(|at| (at, self.config.movement.roam_radius))
            }
        })
    }

    /// Somewhere to stand in a random direction, up to this far off.
    pub fn random_spot(&self, distance: f64) -> Result<Option<Vec3>> {
        self.dry_foothold(self.at + Vec3::facing(world::random(0.0, 360.0)) * (distance * world::random(0.4, 1.0)))
    }

    /// Where it could stand near a point, unless that is in water.
    pub fn dry_foothold(&self, near: Vec3) -> Result<Option<Vec3>> {
        let Some(floor) = self.id.foothold(near)? else { return Ok(None) };
        Ok(self.id.hazard(floor)?.is_none().then_some(floor))
    }

    /// The block that it is standing on.
    pub fn floor(&self) -> Cell {
        (self.at - Vec3::UP * 0.01).cell()
    }

    /// If it stands inside someone, sets off for a free place close by, and returns that.
    pub fn step_aside(&self, may_swim: bool) -> Result<Option<Vec3>> {
        const SIDESTEP: f64 = 3.0;
        let by_leader = self.leader().map(|leader| (leader.at, self.config.movement.idle_radius));
        let bounds = self.tied_to.map(|post| (post, self.config.search.tied_range)).or(by_leader);
        let (around, range) =
            bounds.filter(|(at, range)| at.distance(self.at) <= *range).unwrap_or((self.at, SIDESTEP));
        match self.id.nearest_safe(around, range, may_swim) {
            Ok(Some(spot)) if spot != self.at => self.id.go(spot, self.speed).map(|()| Some(spot)),
            Err(error) if !error.is_limit() => Err(error),
            _ => Ok(None),
        }
    }

    pub fn can_reach(&self, goal: Vec3, within: f64) -> Result<bool> {
        Ok(self.surroundings.searches.nearest_reachable(self, &[goal], within, None)?.is_some())
    }

    pub fn reserve(&self, thing: Thing) -> Option<Reservation> {
        self.surroundings.reservations.reserve(thing, self.id)
    }

    /// Its speed when it is in no hurry.
    pub fn amble(&self) -> f64 {
        (self.speed * self.config.movement.stroll_pace.0).max(CRAWL)
    }

    /// The fastest that it runs to keep up. A speed of its own changes this in proportion.
    pub fn top_speed(&self) -> f64 {
        const FASTEST_ALLOWED: f64 = 100.0;
        (self.config.movement.top_speed * (self.speed / self.nature.speed)).clamp(CRAWL, FASTEST_ALLOWED)
    }

    pub fn turn(&self, degrees: f64) -> Result<()> {
        let body = self.id.body()?;
        self.id.place(body.at, body.yaw + degrees)
    }

    /// Makes one of its species' sounds, if it has that one.
    pub fn voice(&self, sound: Option<&Name>) -> Result<()> {
        sound.map_or(Ok(()), |sound| self.id.sound(&sound.0))
    }

    /// Sends its owner a message that starts with its name.
    pub fn tell_owner(&self, key: &str, news: &str) -> Result<()> {
        self.owner.map_or(Ok(()), |owner| owner.id.message(key, &format!("{} {news}", name_of(self.id)?)))
    }
}

pub fn name_of(pet: Entity) -> Result<String> {
    pet.get(&attribute::NAME)?.filter(|name| !name.is_empty()).map_or_else(|| pet.label(), Ok)
}
