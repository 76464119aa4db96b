//! What each attempt does once it is allowed. One that lacks what it needs does nothing.

use glam::DVec3;

use super::blocks::{BlockId, Shape};
use super::habits::Habit;
use super::{AttributeId as A, EntityId, Region, SpeciesId, Try, Value, World, cell_of};
use crate::action::Deed;
use crate::event::fields;
use crate::time::seconds;

const FUSE_TICKS: u64 = 30;
const BURN_TICKS: u64 = seconds(8);
const BLAST_RADIUS: f64 = 3.0;
const MAX_BLAST_RADIUS: f64 = 8.0;
/// In blocks a second.
const PROJECTILE_SPEED: f64 = 20.0;

impl World {
    pub(super) fn carry_out(&mut self, attempt: Try) {
        let Try { what, who, target, realm, at, amount, .. } = attempt;
        let item = attempt.item.as_deref();
        let count = amount.map_or(1, |amount| amount.clamp(1.0, 1e6) as u32);
        let actor = who.or(target);
        // No attempt removes or transforms a player.
        let victim = target.or(who).filter(|&id| !self.entities[id].is_player());
        let site = at.or(actor.map(|id| self.entities[id].at));
        match (what, who, target) {
            (Deed::Damage, _, Some(target)) => self.damage(target, amount.unwrap_or(1.0), attempt.cause.as_deref()),
            (Deed::Ignite, _, Some(target)) => self.ignite(target),
            (Deed::Ignite, ..) if let Some(at) = at => self.light_fire(realm, cell_of(at), who),
            (Deed::Launch, Some(who), _) => self.launch(who, target, at, item),
            (Deed::Fuse, ..) if let Some(id) = actor => {
                self.entities.urges[id.slot()].light_fuse(self.now + FUSE_TICKS)
            }
            (Deed::Explode, ..) if let Some(site) = site => self.explode(&attempt, site),
            (Deed::Push, _, Some(target)) => self.push(target, who, amount.unwrap_or(1.0)),
            (Deed::BreakBlock, ..) if let Some(at) = at => self.break_block(realm, cell_of(at), who),
            (Deed::PlaceBlock, ..) if let (Some(site), Some(block)) = (site, &attempt.block) => {
                self.place_plain(realm, cell_of(site), block, who);
            }
            (Deed::DropItem, ..) if let (Some(site), Some(item)) = (site, item) => {
                if let (Some(_), Some(who)) = (self.lay_item(realm, site, item, count), who) {
                    self.use_up(who, item, count);
                }
            }
            (Deed::PickUp, _, Some(_)) if victim.is_none() => {}
            (Deed::PickUp, Some(who), Some(pile)) if amount.is_some() => self.pick_up_some(who, pile, count),
            (Deed::PickUp, Some(who), Some(lying)) => self.pick_up(who, lying),
            (Deed::PickUp | Deed::Trade, Some(who), _) if let Some(item) = item => {
                drop(self.give(who, item, count.into()))
            }
            (Deed::Teleport, ..) if let (Some(id), Some(to)) = (actor, at) => self.teleport(id, realm, to),
            (Deed::Transform, ..) if let Some(id) = victim => self.transform_mob(id, attempt.into),
            (Deed::Despawn, ..) if let Some(id) = victim => self.remove(id, "despawned"),
            (Deed::Sound, Some(who), _) => self.sound(who, attempt.cause.as_deref().unwrap_or("ambient")),
            (Deed::Ride, Some(who), Some(mount)) if who != mount => self.link(who, A::RIDING, mount),
            (Deed::Leash, Some(who), Some(led)) if who != led => self.link(led, A::LEASH, who),
            (Deed::Shear, _, Some(target)) => drop(self.lay_item(realm, self.entities[target].at, "wool", count)),
            (Deed::Bucket, Some(who), Some(target)) => self.scoop_up(who, target),
            (Deed::Dye, _, Some(target)) if let Some(dye) = item => {
                who.into_iter().for_each(|who| self.use_up(who, dye, 1));
                self.set(target, A::DYE, dye);
            }
            (Deed::Feed, _, Some(target)) => {
                who.zip(item).into_iter().for_each(|(who, food)| self.use_up(who, food, 1));
                let (health, full) = (self.health(target), self.species_of(target).health);
                self.set(target, A::HEALTH, (health + amount.unwrap_or(2.0)).min(full).max(health));
            }
            _ => {}
        }
    }

    /// Plays a sound that no guard has refused.
    pub(crate) fn sound(&mut self, id: EntityId, sound: &str) {
        if !self.is(id, A::SILENT) {
            self.emit("sound", fields!("id": self.label(id), "sound": sound));
        }
    }

    /// Takes `count` from a pile of items, and leaves the rest lying.
    fn pick_up_some(&mut self, who: EntityId, pile: EntityId, count: u32) {
        let left = self.get(pile, A::COUNT).number().unwrap_or(1.0) - f64::from(count);
        if left < 1.0 {
            self.pick_up(who, pile);
        } else if let Some(item) = self.get(pile, A::ITEM).text().map(String::from)
            && self.give(who, &item, count.into()).is_ok()
        {
            self.set(pile, A::COUNT, left);
        }
    }

    fn link(&mut self, id: EntityId, attribute: A, other: EntityId) {
        self.set(id, attribute, Value::Entity(self.entities[other].label.clone()));
    }

    fn damage(&mut self, target: EntityId, amount: f64, cause: Option<&str>) {
        let is_fire = |cause: &str| ["fire", "lava"].iter().any(|fire| fire.eq_ignore_ascii_case(cause));
        let is_immune = match cause {
            Some("void") => false,
            Some(cause) if is_fire(cause) && self.species_of(target).fireproof => true,
            _ => self.is_untouchable(target),
        };
        if !is_immune && self.is_active(target) {
            self.set(target, A::HEALTH, (self.health(target) - amount).max(0.0));
        }
    }

    fn ignite(&mut self, target: EntityId) {
        self.set(target, A::BURNING, true);
        self.entities.urges[target.slot()].burns_until = Some(self.now + BURN_TICKS);
    }

    fn launch(&mut self, who: EntityId, target: Option<EntityId>, at: Option<DVec3>, item: Option<&str>) {
        let kind = item.and_then(|item| self.species.get(item)).filter(|kind| kind.is_projectile());
        let aim = target.map(|target| self.entities[target].centre()).or(at).unwrap_or(self.gaze(who));
        let shooter = &self.entities[who];
        let attributes = vec![(A::OWNER, Value::Entity(shooter.label.clone())), (A::PERSISTENT, false.into())];
        if let Some(projectile) =
            self.spawn_thing(kind.unwrap_or(SpeciesId::ARROW), shooter.realm, shooter.eyes(), attributes)
        {
            self.send_flying(projectile, &[aim], PROJECTILE_SPEED, target);
        }
    }

    /// A projectile at the end of its flight hurts what it was aimed at, if that hasn't moved away.
    pub(super) fn strike(&mut self, projectile: EntityId, aimed_at: Option<EntityId>) {
        let body = &self.entities[projectile];
        let is_hit = |&target: &EntityId| {
            self.entities[target].realm == body.realm && self.entities[target].centre().distance(body.at) < 1.5
        };
        if let Some(target) = aimed_at.filter(is_hit) {
            let shooter = self.entities.linked(projectile, A::OWNER).unwrap_or(projectile);
            let damage = self.try_by(shooter, Deed::Damage).on(target).amount(self.by_difficulty(body.realm, 4.0));
            self.attempt(damage.because(&self.species_of(projectile).id));
        }
        self.remove(projectile, "landed");
    }

    fn explode(&mut self, attempt: &Try, site: DVec3) {
        let Try { who, realm, .. } = *attempt;
        let radius = attempt.amount.unwrap_or(BLAST_RADIUS).min(MAX_BLAST_RADIUS);
        let blast = |what| Try { what, who, realm, ..Try::default() }.because("explosion");
        let reach = 2.0 * radius;
        let is_exposed = |body: &super::Body| Some(body.id) != who && self.is_active(body.id);
        for victim in self.nearest(realm, site, reach, usize::MAX, is_exposed) {
            let closeness = 1.0 - self.entities[victim].at.distance(site) / reach.max(f64::EPSILON);
            let harm = self.by_difficulty(realm, 7.0 * radius * closeness * closeness).ceil();
            self.attempt(blast(Deed::Damage).on(victim).amount(harm));
        }
        for cell in Region::around(cell_of(site), radius as i32).cells() {
            let is_breakable = self.block_at(realm, cell) != BlockId::AIR && self.shape_at(realm, cell) != Shape::Water;
            if is_breakable && (cell.as_dvec3() + 0.5).distance(site + DVec3::Y) <= radius {
                self.attempt(blast(Deed::BreakBlock).at(cell.as_dvec3()));
            }
        }
        if let Some(who) =
            who.filter(|&who| self.species_of(who).habits.iter().any(|habit| matches!(habit, Habit::Fuse { .. })))
        {
            self.remove(who, "exploded");
        }
    }

    fn push(&mut self, target: EntityId, by: Option<EntityId>, distance: f64) {
        let body = &self.entities[target];
        let away = by.and_then(|by| (body.at - self.entities[by].at).with_y(0.0).try_normalize()).unwrap_or(DVec3::X);
        let to = body.at + away * distance.min(16.0);
        if self.is(target, A::COLLIDES) && self.footing(target).can_sweep(body.at, to) {
            self.put(target, to, body.yaw);
        }
    }

    fn transform_mob(&mut self, id: EntityId, into: Option<SpeciesId>) {
        let usual = self.species_of(id).habits.iter().find_map(|habit| match habit {
            Habit::Transform { into, .. } => self.species.get(into),
            _ => None,
        });
        if let Some(into) = into.or(usual).filter(|&into| self.species[into].mob && self.species_of(id).mob) {
            self.transform(id, into);
        }
    }

    /// Only something as small as a fish goes into a bucket.
    fn scoop_up(&mut self, who: EntityId, target: EntityId) {
        let species = self.species_of(target);
        let full_bucket = format!("{}_bucket", species.id);
        if species.mob && !species.drowns && species.height <= 0.7 && self.give(who, &full_bucket, 1).is_ok() {
            self.remove(target, "bucketed");
        }
    }
}
