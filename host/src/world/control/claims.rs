//! Which one guest drives each entity: its claimant, unless another has borrowed it.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use rustc_hash::FxHashSet;

use crate::world::entity::{AttributeId, EntityId};
use crate::world::standing_work::{self, Bill};
use crate::world::{EntityPattern, GuestId, SubscriptionEvent, SubscriptionKind, World, motion};

/// A guest that wants to drive an entity. The lowest priority wins.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RankedGuest {
    pub(crate) guest: GuestId,
    pub(crate) priority: i32,
}

#[derive(Clone, Copy)]
struct Lease {
    borrower: RankedGuest,
    ends_at: u64,
}

#[derive(Default)]
pub(crate) struct Claims {
    /// The strongest first.
    ranked: Vec<(RankedGuest, EntityPattern)>,
    /// Entities whose driver may have to change.
    to_reconsider: Vec<EntityId>,
    /// Entities on which a claim's owner couldn't pay to have it tested.
    undecided: BTreeSet<EntityId>,
    /// Where a claimant holds on at another priority than its claim's.
    insisted: BTreeMap<EntityId, RankedGuest>,
    leases: BTreeMap<EntityId, Lease>,
}

impl Claims {
    /// Takes every loaded guest's claims, the strongest first.
    pub(crate) fn replace(&mut self, ranked: Vec<(RankedGuest, EntityPattern)>, every_entity: Vec<EntityId>) {
        self.ranked = ranked;
        self.to_reconsider = every_entity;
    }

    /// Has [`settle_claims`] choose its driver again.
    pub(crate) fn reconsider(&mut self, id: EntityId) {
        self.to_reconsider.push(id);
    }

    pub(crate) fn note_change(&mut self, id: EntityId, attribute: AttributeId) {
        if self.ranked.iter().any(|(_, pattern)| pattern.reads(attribute)) {
            self.reconsider(id);
        }
    }

    pub(crate) fn forget(&mut self, id: EntityId) {
        self.insisted.remove(&id);
        self.leases.remove(&id);
    }

    pub(crate) fn expire_leases(&mut self, now: u64) {
        self.end_leases_where(|lease| lease.ends_at <= now);
    }

    /// Ends all that guests have borrowed or insisted on.
    pub(crate) fn restart(&mut self) {
        self.insisted.clear();
        self.end_leases_where(|_| true);
    }

    fn end_leases_where(&mut self, test: impl Fn(&Lease) -> bool) {
        for (id, _) in self.leases.extract_if(.., |_, lease| test(lease)) {
            self.to_reconsider.push(id);
        }
    }
}

/// For when the guests have fresh allowances.
pub(crate) fn reconsider_undecided(world: &mut World) {
    world.claims.to_reconsider.extend(take(&mut world.claims.undecided));
}

pub(crate) fn settle_claims(world: &mut World) {
    // However often a guest changed an entity, the claims' owners pay for one test.
    let mut seen = FxHashSet::default();
    for id in take(&mut world.claims.to_reconsider) {
        if world.entities.is_here(id) && seen.insert(id) {
            choose_driver(world, id);
        }
    }
}

/// The guest with the best claim. One that spawned the entity to drive it can't be outranked.
fn claimant(world: &mut World, id: EntityId) -> Option<RankedGuest> {
    let best = match world.entities[id].fixed_claimant {
        Some(guest) if world.declarations.has_guest(guest) => RankedGuest { guest, priority: i32::MIN },
        _ => best_claim(world, id)?,
    };
    match world.claims.insisted.get(&id) {
        Some(&insisted) if insisted.guest == best.guest => Some(insisted),
        _ => Some(best),
    }
}

/// A claim that can't be tested for now keeps what it has, and gains nothing.
fn best_claim(world: &mut World, id: EntityId) -> Option<RankedGuest> {
    let body = &world.entities[id];
    for (claim, pattern) in &world.claims.ranked {
        let guest = claim.guest;
        if !world.declarations.powers_of(guest).claim && !world.declarations.is_own_entity(guest, body) {
            continue;
        }
        let matches = standing_work::matches(world, Bill::now(world, guest), pattern, body);
        if matches.is_none() {
            world.claims.undecided.insert(id);
        }
        if matches.unwrap_or(body.claimant == Some(guest)) {
            return Some(*claim);
        }
    }
    None
}

pub(crate) fn choose_driver(world: &mut World, id: EntityId) {
    if world.entities[id].is_player() {
        return;
    }
    let claimant = claimant(world, id);
    let prevails = |borrower: &RankedGuest| {
        world.declarations.has_guest(borrower.guest)
            && world.declarations.powers_of(borrower.guest).entities
            && claimant.is_none_or(|claimant| borrower.priority < claimant.priority)
    };
    let borrower = world.claims.leases.get(&id).map(|lease| lease.borrower).filter(prevails);
    if borrower.is_none() {
        world.claims.leases.remove(&id);
    }
    world.entities.set_claimant(id, claimant.map(|claimant| claimant.guest));
    let driver = borrower.or(claimant).map(|winner| winner.guest);
    if driver != world.entities[id].driver {
        hand_over(world, id, driver);
    }
}

/// Returns whether the guest now drives it.
pub(crate) fn lend(world: &mut World, id: EntityId, guest: GuestId, priority: i32, ticks: u64) -> bool {
    let rival = world.claims.leases.get(&id).map(|lease| lease.borrower);
    let is_free = rival.is_none_or(|rival| rival.guest == guest || priority < rival.priority);
    if is_free && !world.entities[id].is_player() {
        let lease = Lease { borrower: RankedGuest { guest, priority }, ends_at: world.now() + ticks };
        world.claims.leases.insert(id, lease);
        choose_driver(world, id);
    }
    world.entities[id].driver == Some(guest)
}

pub(crate) fn end_lease(world: &mut World, id: EntityId, guest: GuestId) {
    if world.claims.leases.get(&id).is_some_and(|lease| lease.borrower.guest == guest) {
        world.claims.leases.remove(&id);
        choose_driver(world, id);
    }
}

pub(crate) fn insist(world: &mut World, id: EntityId, guest: GuestId, priority: Option<i32>) {
    match priority {
        Some(priority) => world.claims.insisted.insert(id, RankedGuest { guest, priority }),
        None => world.claims.insisted.remove(&id),
    };
    choose_driver(world, id);
}

/// Changes the driver. The old one's intents end with it.
pub(crate) fn hand_over(world: &mut World, id: EntityId, driver: Option<GuestId>) {
    motion::leave_search_queue(world, id);
    if let Some(old) = world.entities.replace_driver(id, driver) {
        motion::halt(world, id);
        world.journal.publish(SubscriptionEvent::about(id, SubscriptionKind::Lost).to(old));
    }
    if let Some(new) = driver {
        // In a mirror, it may have weight now.
        world.motions.unsettle(id);
        world.journal.publish(SubscriptionEvent::about(id, SubscriptionKind::Gained).to(new));
    }
}

/// Tells a new instance of a guest what it drives. It knows nothing of what the last one borrowed or insisted on.
pub(crate) fn remind_driver(world: &mut World, guest: GuestId) {
    world.claims.insisted.retain(|_, insisted| insisted.guest != guest);
    world.claims.end_leases_where(|lease| lease.borrower.guest == guest);
    settle_claims(world);
    world.journal.withdraw_where(|event| {
        event.addressee == Some(guest) && matches!(event.kind, SubscriptionKind::Gained | SubscriptionKind::Lost)
    });
    for id in world.entities.ids_where(|body| body.driver == Some(guest)) {
        world.entities.skip_until(id, 0);
        world.journal.publish(SubscriptionEvent::about(id, SubscriptionKind::Gained).to(guest));
    }
}
