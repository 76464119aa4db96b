//! Where a Lavae goes. From most to least urgent: safety, sleep, panic, food, and its leader or else its home.

use petwright_sdk::{Entity, Hazard, Result, Ticks, Vec3, world};

use crate::config::{Config, Movement};
use crate::lavae::{Lavae, Leader};
use crate::{fetch, home, sleep};

/// How often it aims again at something that is moving.
const AIM_EVERY: Ticks = Ticks(5);
/// How much nearer than it means to stop it aims at a moving leader, so as not to pause between aims.
const LEAD: f64 = 1.5;
/// How far it looks for air, or a way out of a block.
const ESCAPE_RANGE: f64 = 32.0;

#[derive(Clone, Copy, PartialEq)]
enum Errand {
    None,
    Escape,
    Panic,
    Fetch(Entity),
    Follow,
    Home,
}

/// What a Lavae has in mind. Losing it costs no more than a second's hesitation.
pub struct Mind {
    errand: Errand,
    aimed_at: Option<Vec3>,
    next_aim: u64,
    next_food_search: u64,
    /// What it was last told to face, and where it stood then.
    facing: Option<(Vec3, Vec3)>,
    /// Whether it has checked, since it last followed, that it isn't standing inside someone.
    has_room: bool,
}

impl Mind {
    /// The host keeps a journey going through a reload, so one that is under way is taken up again.
    pub fn of(pet: &Lavae) -> Self {
        let errand = if pet.moving { Errand::Follow } else { Errand::None };
        Self { errand, aimed_at: None, next_aim: 0, next_food_search: 0, facing: None, has_room: true }
    }

    pub fn step(&mut self, pet: &Lavae, config: &Config, now: u64) -> Result<()> {
        if self.escape(pet, &config.movement, now)? {
            Ok(())
        } else if pet.asleep {
            self.take_up(Errand::None, pet)
        } else if pet.panicking {
            self.run_about(pet, config, now)
        } else if self.fetch_food(pet, config, now)? {
            Ok(())
        } else if let Some(leader) = pet.leader() {
            self.follow(pet, &leader, &config.movement, now)
        } else {
            self.keep_near_home(pet, &config.movement, now)
        }
    }

    pub fn on_blocked(&mut self, config: &Movement) {
        let later = world::now() + config.patience;
        match self.errand {
            // Forgetting the food lets the next search find some that it can reach.
            Errand::Fetch(_) => (self.errand, self.next_food_search) = (Errand::None, later),
            Errand::Follow | Errand::Home => self.next_aim = later,
            Errand::None | Errand::Escape | Errand::Panic => {}
        }
    }

    /// Returns whether it is busy with that.
    fn escape(&mut self, pet: &Lavae, config: &Movement, now: u64) -> Result<bool> {
        if self.errand == Errand::Escape && pet.moving {
            return Ok(true);
        }
        if !pet.is_due(Ticks::SECOND, now) || pet.id.is_safe_at(pet.at)? {
            return Ok(false);
        }
        let Some(refuge) = nearest_safe(pet, pet.at, ESCAPE_RANGE)? else {
            // It never teleports, so it burrows up, a block each second.
            if pet.id.hazard(pet.at)? == Some(Hazard::Buried) {
                pet.id.place(pet.at.with_y(pet.at.y.floor() + 1.0), pet.id.body()?.yaw)?;
            }
            return Ok(false);
        };
        self.take_up(Errand::Escape, pet)?;
        sleep::set(pet.id, false)?;
        pet.id.go(refuge, pet.speed(config)).map(|()| true)
    }

    fn run_about(&mut self, pet: &Lavae, config: &Config, now: u64) -> Result<()> {
        let is_dashing = self.errand == Errand::Panic && pet.moving;
        self.take_up(Errand::Panic, pet)?;
        if is_dashing || now < self.next_aim {
            return Ok(());
        }
        // It tries shorter dashes too, so that it runs about even in a small room.
        let way = Vec3::facing(world::random(0.0, 360.0)) * config.fright.dash;
        self.next_aim = now + Ticks(2);
        for to in [1.0, 0.5, 0.25].map(|share| pet.at + way * share) {
            if pet.id.has_clear_way(to)? && pet.id.is_safe_at(to)? {
                return pet.id.go(to, pet.speed(&config.movement));
            }
        }
        Ok(())
    }

    /// Returns whether it is busy with that.
    fn fetch_food(&mut self, pet: &Lavae, config: &Config, now: u64) -> Result<bool> {
        let food = match self.errand {
            Errand::Fetch(food) => fetch::is_famished(pet, config)?.then_some(food),
            _ => self.search_for_food(pet, config, now)?,
        };
        let Some((food, lying)) = food.and_then(|food| Some((food, food.body().ok()?))) else { return Ok(false) };
        let distance = lying.at.distance(pet.at);
        if lying.world != pet.world || (distance > config.fetch.range && self.aimed_at != Some(lying.at)) {
            return Ok(false);
        }
        self.take_up(Errand::Fetch(food), pet)?;
        if distance > config.fetch.reach {
            self.head_for(pet, lying.at, config.fetch.reach, &config.movement, now)?;
        } else {
            self.take_up(Errand::None, pet)?;
            if !fetch::pick_up(pet.id, food, &config.food)? {
                self.next_food_search = now + config.movement.patience;
            }
        }
        Ok(true)
    }

    fn search_for_food(&mut self, pet: &Lavae, config: &Config, now: u64) -> Result<Option<Entity>> {
        if pet.hunger >= config.fetch.below || now < self.next_food_search {
            return Ok(None);
        }
        let found = if fetch::is_famished(pet, config)? { fetch::find_food(pet, config) } else { Ok(None) };
        match found {
            // This tick's searches are spent, so it asks again on the next.
            Err(error) if error.is_limit() => Ok(None),
            found => {
                self.next_food_search = now + Ticks::SECOND;
                found
            }
        }
    }

    fn follow(&mut self, pet: &Lavae, leader: &Leader, config: &Movement, now: u64) -> Result<()> {
        let slack = if self.errand == Errand::Follow { config.stop_within } else { config.follow_beyond };
        if pet.leader_within(slack) {
            self.take_up(Errand::None, pet)?;
            // It makes room, if it has stopped inside someone.
            if !pet.moving
                && !std::mem::replace(&mut self.has_room, true)
                && let Some(spot) = nearest_safe(pet, leader.at, config.follow_beyond)?.filter(|&spot| spot != pet.at)
            {
                pet.id.go(spot, pet.speed(config))?;
            }
        } else {
            self.has_room = false;
            self.take_up(Errand::Follow, pet)?;
            let within = if leader.moving { (config.stop_within - LEAD).max(1.0) } else { config.stop_within };
            self.head_for(pet, leader.at, within, config, now)?;
        }
        if self.facing.replace((leader.at, pet.at)) != self.facing {
            pet.id.look(leader.at)?;
        }
        Ok(())
    }

    fn keep_near_home(&mut self, pet: &Lavae, config: &Movement, now: u64) -> Result<()> {
        if self.errand == Errand::Home && pet.moving {
            return Ok(());
        }
        if !pet.is_due(Ticks::SECOND, now) {
            return if self.errand == Errand::Home { Ok(()) } else { self.take_up(Errand::None, pet) };
        }
        let Some(home) = home::if_beyond(pet, config.home_range)? else { return self.take_up(Errand::None, pet) };
        self.take_up(Errand::Home, pet)?;
        self.head_for(pet, home, config.home_range / 2.0, config, now)
    }

    /// Lets go of the last errand, if this is another.
    fn take_up(&mut self, errand: Errand, pet: &Lavae) -> Result<()> {
        if std::mem::replace(&mut self.errand, errand) == errand {
            return Ok(());
        }
        (self.aimed_at, self.next_aim) = (None, 0);
        pet.id.halt()
    }

    fn head_for(&mut self, pet: &Lavae, goal: Vec3, within: f64, config: &Movement, now: u64) -> Result<()> {
        if now < self.next_aim || (pet.moving && self.aimed_at == Some(goal)) {
            return Ok(());
        }
        (self.aimed_at, self.next_aim) = (Some(goal), now + AIM_EVERY);
        if pet.id.hazard(goal)? == Some(Hazard::Drowning) {
            return Ok(());
        }
        pet.id.go_within(goal, pet.speed(config), within)
    }
}

/// Nothing, too, if this tick's searches are spent.
fn nearest_safe(pet: &Lavae, around: Vec3, range: f64) -> Result<Option<Vec3>> {
    pet.id
        .nearest_safe(around, range.min(64.0), true)
        .or_else(|error| if error.is_limit() { Ok(None) } else { Err(error) })
}
