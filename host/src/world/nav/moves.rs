//! The moves that a body can make from a node. A search asks about each node from every side, so answers are kept.

use std::cell::Cell;

use glam::IVec3;

use super::footing::Footing;
use crate::model::shape::Shape;

const LONGEST_DROP: i32 = 3;

/// Costs are in hundredths of a block.
pub(super) const STRAIGHT: u32 = 100;
const DIAGONAL: u32 = 142;
const STAIR: u32 = 20;
const JUMP: u32 = 100;
const SWIM: u32 = 200;

const SIDES: [IVec3; 4] = [IVec3::X, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Z];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Room {
    None,
    /// The body fits, but there is no floor.
    InTheAir,
    ToStand,
}

pub(super) struct MoveFinder<'a> {
    footing: Footing<'a>,
    /// Nodes 16 apart, or 2 levels, share a place.
    known: [Cell<Option<(IVec3, Room)>>; 512],
}

impl<'a> MoveFinder<'a> {
    pub(super) fn of(footing: Footing<'a>) -> Self {
        Self { footing, known: [const { Cell::new(None) }; 512] }
    }

    fn room(&self, node: IVec3) -> Room {
        let place = &self.known[((node.y & 1) << 8 | (node.z & 15) << 4 | node.x & 15) as usize];
        match place.get() {
            Some((known, room)) if known == node => room,
            _ => {
                let at = self.footing.stance(node);
                let room = if !self.footing.fits(at) {
                    Room::None
                } else if self.footing.has_floor(at) {
                    Room::ToStand
                } else {
                    Room::InTheAir
                };
                place.set(Some((node, room)));
                room
            }
        }
    }

    pub(super) fn for_each_move(&self, node: IVec3, mut offer: impl FnMut(IVec3, u32)) {
        let footing = &self.footing;
        let can_stand = |node| self.room(node) == Room::ToStand;
        let is_swimming = footing.is_swimming(footing.stance(node));
        let drag = if is_swimming { SWIM } else { 0 };
        let mut is_level = [false; 4];
        for (side, &direction) in SIDES.iter().enumerate() {
            let next = node + direction;
            let above = next + IVec3::Y;
            if self.room(next) != Room::None {
                let end_of_fall = (0..=LONGEST_DROP).find(|&drop| self.room(next - IVec3::Y * drop) != Room::InTheAir);
                if let Some(drop) = end_of_fall.filter(|&drop| can_stand(next - IVec3::Y * drop)) {
                    is_level[side] = drop == 0;
                    offer(next - IVec3::Y * drop, STRAIGHT + drag + drop as u32 * JUMP / 2);
                }
            } else if !footing.is_airborne && can_stand(above) && self.room(node + IVec3::Y) != Room::None {
                offer(above, STRAIGHT + if footing.shape(next) == Shape::Stairs { STAIR } else { JUMP });
            }
        }
        // A diagonal needs both of its sides, so no corner is cut.
        for side in (0..4).filter(|&side| is_level[side] && is_level[(side + 1) % 4]) {
            let next = node + SIDES[side] + SIDES[(side + 1) % 4];
            if can_stand(next) {
                offer(next, DIAGONAL + drag);
            }
        }
        if footing.is_airborne || is_swimming {
            for next in [node + IVec3::Y, node - IVec3::Y].into_iter().filter(|&next| can_stand(next)) {
                offer(next, STRAIGHT + drag);
            }
        }
    }
}
