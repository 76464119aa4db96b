//! The moves that a body can make from a node. A search asks about each node from every side, so answers are kept.

use std::cell::Cell;

use glam::{DVec3, IVec3};

use super::danger::Danger;
use super::footing::{Footing, SKIN};
use crate::model::shape::Shape;

/// These four are in blocks. A step is what needs no jump.
const LONGEST_DROP: i32 = 3;
const LONGEST_DROP_FROM_HARM: i32 = 8;
const HIGHEST_JUMP: f64 = 1.25;
const HIGHEST_STEP: f64 = 0.6;

/// Costs are in hundredths of a block.
pub(super) const STRAIGHT: u32 = 100;
const DIAGONAL: u32 = 142;
const STAIR: u32 = 20;
const JUMP: u32 = 100;
const SWIM: u32 = 200;
const THROUGH_HARM: u32 = 1000;

const SIDES: [IVec3; 4] = [IVec3::X, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Z];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Room {
    None,
    /// The body fits, but there is no floor.
    InTheAir,
    ToStand,
}

/// What a body finds at a node.
#[derive(Clone, Copy)]
struct Place {
    node: IVec3,
    height: f64,
    room: Room,
    danger: Danger,
}

pub(super) struct MoveFinder<'a> {
    footing: Footing<'a>,
    /// What it may go into from anywhere, as it must to reach a goal that is under water.
    accepted: Danger,
    /// Nodes 16 apart, or 2 levels, share a place.
    known: [Cell<Option<Place>>; 512],
}

impl<'a> MoveFinder<'a> {
    pub(super) fn of(footing: Footing<'a>, accepted: Danger) -> Self {
        Self { footing: footing.braving_harm(), accepted, known: [const { Cell::new(None) }; 512] }
    }

    fn place(&self, node: IVec3) -> Place {
        let known = &self.known[((node.y & 1) << 8 | (node.z & 15) << 4 | node.x & 15) as usize];
        known.get().filter(|place| place.node == node).unwrap_or_else(|| {
            let at = self.footing.stance(node);
            let (room, danger) = if !self.footing.fits(at) {
                (Room::None, Danger::None)
            } else {
                let danger = self.footing.danger(at);
                // To get out, it swims in lava as it would in water.
                let is_afloat = danger == Danger::Lava && self.footing.shape(node) == Shape::Burning;
                (if is_afloat || self.footing.has_floor(at) { Room::ToStand } else { Room::InTheAir }, danger)
            };
            let place = Place { node, height: at.y, room, danger };
            known.set(Some(place));
            place
        })
    }

    pub(super) fn stance(&self, node: IVec3) -> DVec3 {
        self.footing.cell_stance(node).with_y(self.place(node).height)
    }

    /// Whether nothing thin is in the way between a node's place and another height. Cubes never are.
    fn has_shaft(&self, place: Place, height: f64) -> bool {
        let at = self.footing.cell_stance(place.node);
        !self.footing.terrain.variety().has_parts || self.footing.can_sweep(at.with_y(place.height), at.with_y(height))
    }

    pub(super) fn for_each_move(&self, node: IVec3, mut offer: impl FnMut(IVec3, u32)) {
        let footing = &self.footing;
        let here = self.place(node);
        let place = |node| match self.place(node) {
            worse if worse.danger > here.danger.max(self.accepted) => Place { room: Room::None, ..worse },
            place => place,
        };
        let can_stand = |place: &Place| place.room == Room::ToStand;
        let longest_drop = if here.danger >= Danger::Harm { LONGEST_DROP_FROM_HARM } else { LONGEST_DROP };
        let is_swimming = footing.is_swimming(self.stance(node)) || here.danger == Danger::Lava;
        let drag = if is_swimming { SWIM } else { 0 };
        let mut offer =
            |to: Place, cost| offer(to.node, cost + if to.danger >= Danger::Harm { THROUGH_HARM } else { 0 });

        let mut is_level = [false; 4];
        for (side, &direction) in SIDES.iter().enumerate() {
            let next = place(node + direction);
            let landing = if next.room != Room::None {
                (0..=longest_drop)
                    .map(|drop| place(next.node - IVec3::Y * drop))
                    .find(|below| below.room != Room::InTheAir)
            } else if !footing.is_airborne && (here.height > f64::from(node.y) || self.has_headroom(node)) {
                // From a path, which is just under its level, the top of the next block is two levels up.
                let levels = 1..=(here.height - f64::from(node.y) + HIGHEST_JUMP) as i32;
                levels.map(|rise| place(next.node + IVec3::Y * rise)).find(|above| above.room != Room::None)
            } else {
                None
            };
            let Some(to) = landing.filter(can_stand) else { continue };
            let rise = to.height - here.height;
            if rise == 0.0 {
                is_level[side] = true;
                offer(to, STRAIGHT + drag);
            } else if rise < 0.0 && -rise <= f64::from(longest_drop) + SKIN && self.has_shaft(to, here.height) {
                offer(to, STRAIGHT + drag + (-rise * f64::from(JUMP / 2)) as u32);
            } else if rise > 0.0 && rise <= HIGHEST_JUMP && self.has_shaft(here, to.height) {
                let is_easy = rise <= HIGHEST_STEP || footing.shape(next.node) == Shape::Stairs;
                offer(to, STRAIGHT + if is_easy { STAIR } else { JUMP });
            }
        }
        // A diagonal needs both of its sides, so no corner is cut.
        for side in (0..4).filter(|&side| is_level[side] && is_level[(side + 1) % 4]) {
            let next = place(node + SIDES[side] + SIDES[(side + 1) % 4]);
            if can_stand(&next) && next.height == here.height {
                offer(next, DIAGONAL + drag);
            }
        }
        if footing.is_airborne || is_swimming {
            for next in [node + IVec3::Y, node - IVec3::Y].map(place).into_iter().filter(can_stand) {
                if self.has_shaft(here, next.height) {
                    offer(next, STRAIGHT + drag);
                }
            }
        }
    }

    pub(super) fn can_stand(&self, node: IVec3) -> bool {
        self.place(node).room == Room::ToStand
    }

    pub(super) fn has_move(&self, from: IVec3, to: IVec3) -> bool {
        let mut is_found = false;
        self.for_each_move(from, |next, _| is_found |= next == to);
        is_found
    }

    /// Every place to stand that has a move to this node, and some that haven't.
    pub(super) fn for_each_neighbour(&self, node: IVec3, mut offer: impl FnMut(IVec3)) {
        let variety = self.footing.terrain.variety();
        let longest_drop = if variety.has_harm { LONGEST_DROP_FROM_HARM } else { LONGEST_DROP };
        let is_in_the_air = |rise: &i32| self.place(node + IVec3::Y * *rise).room == Room::InTheAir;
        let highest = (1..=longest_drop).take_while(is_in_the_air).last().unwrap_or(0);
        let lowest = if variety.has_parts { -2 } else { -1 };

        let sides = (lowest..=highest).flat_map(|rise| SIDES.map(|side| side + IVec3::Y * rise));
        let corners = (0..4).map(|side| SIDES[side] + SIDES[(side + 1) % 4]);
        for offset in sides.chain(corners).chain([IVec3::Y, IVec3::NEG_Y]) {
            if self.can_stand(node + offset) {
                offer(node + offset);
            }
        }
    }

    fn has_headroom(&self, node: IVec3) -> bool {
        self.place(node + IVec3::Y).room != Room::None
    }
}
