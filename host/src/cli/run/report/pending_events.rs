//! The events that wait for the next frame, within bounds.

use petwright::Event;
use serde::Serialize;

/// For one frame. A sampled run gets less, or its events would crowd out its frames.
const MAX_BYTES: usize = 1 << 20;
const MAX_BYTES_WHEN_SAMPLED: usize = 16 << 10;
/// Blocks have room of their own, since one that is lost is wrong for the rest of the run.
const MAX_BLOCK_BYTES: usize = 1 << 20;
/// `guest` events have this much more over the whole run, so that no flood hides a fault.
const EXTRA_GUEST_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct PendingEvents {
    events: Vec<Event>,
    bytes: usize,
    block_bytes: usize,
    guest_bytes: usize,
    pub lost: LostEvents,
}

/// How many there was no room for.
#[derive(Clone, Copy, Default, Serialize)]
pub struct LostEvents {
    pub events: usize,
    pub blocks: usize,
}

impl PendingEvents {
    pub fn push(&mut self, event: Event, is_sampled: bool) {
        if event.name() == "block" {
            if reserve(&event, &mut self.block_bytes, MAX_BLOCK_BYTES) {
                self.events.push(event);
            } else {
                self.lost.blocks += 1;
            }
            return;
        }
        let max_bytes = if is_sampled { MAX_BYTES_WHEN_SAMPLED } else { MAX_BYTES };
        let fits_in_extra = event.name() == "guest" && reserve(&event, &mut self.guest_bytes, EXTRA_GUEST_BYTES);
        if fits_in_extra || reserve(&event, &mut self.bytes, max_bytes) {
            self.events.push(event);
        } else {
            self.lost.events += 1;
        }
    }

    pub fn take(&mut self) -> Vec<Event> {
        self.bytes = 0;
        self.block_bytes = 0;
        std::mem::take(&mut self.events)
    }
}

/// Adds an event's size to `used`, if it fits. Returns whether it did.
fn reserve(event: &Event, used: &mut usize, max_bytes: usize) -> bool {
    // Nearly full counts as full, which saves measuring every event of a flood.
    if *used + 256 >= max_bytes {
        return false;
    }
    let size = serde_json::to_vec(event).map_or(0, |line| line.len());
    if *used + size > max_bytes {
        return false;
    }
    *used += size;
    true
}
