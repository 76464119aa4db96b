//! An entity's number: its slot in the columns, and how many entities have had that slot.

use std::num::NonZeroU64;

const SLOT_BITS: u32 = 24;
/// With the slot that makes 53 bits, which an `f64` holds exactly.
pub(super) const LAST_GENERATION: u64 = (1 << 29) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EntityId(NonZeroU64);

impl EntityId {
    pub(super) fn new(slot: usize, generation: u64) -> Self {
        Self(NonZeroU64::new(generation << SLOT_BITS | slot as u64).expect("generations start at 1"))
    }

    pub(super) fn from_bits(bits: u64) -> Option<Self> {
        NonZeroU64::new(bits).map(Self)
    }

    pub(crate) fn bits(self) -> u64 {
        self.0.get()
    }

    pub(crate) fn slot(self) -> usize {
        (self.bits() & ((1 << SLOT_BITS) - 1)) as usize
    }

    pub(crate) fn generation(self) -> u64 {
        self.bits() >> SLOT_BITS
    }
}
