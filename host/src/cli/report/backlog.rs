//! The events that wait for the next frame, within bounds.

use petwright::Event;
use serde::Serialize;

/// In bytes for one frame. A sampled run gets less, or its events would crowd out its frames.
const ROOM: usize = 1 << 20;
const ROOM_WHEN_SAMPLED: usize = 16 << 10;
/// Blocks have room of their own, since one that is lost is wrong for the rest of the run.
const ROOM_FOR_BLOCKS: usize = 1 << 20;
/// `guest` events have this much more over the whole run, so that no flood hides a fault.
const ROOM_FOR_GUESTS: usize = 256 << 10;

#[derive(Default)]
pub struct Backlog {
    events: Vec<Event>,
    bytes: usize,
    block_bytes: usize,
    guest_bytes: usize,
    pub lost: Lost,
}

/// How many there was no room for.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Lost {
    pub events: usize,
    pub blocks: usize,
}

impl Backlog {
    pub fn push(&mut self, event: Event, is_sampled: bool) {
        let room = if is_sampled { ROOM_WHEN_SAMPLED } else { ROOM };
        let (fits, lost) = match event.name() {
            "block" => (fit(&event, &mut self.block_bytes, ROOM_FOR_BLOCKS), &mut self.lost.blocks),
            "guest" if fit(&event, &mut self.guest_bytes, ROOM_FOR_GUESTS) => (true, &mut self.lost.events),
            _ => (fit(&event, &mut self.bytes, room), &mut self.lost.events),
        };
        if fits { self.events.push(event) } else { *lost += 1 }
    }

    pub fn take(&mut self) -> Vec<Event> {
        (self.bytes, self.block_bytes) = (0, 0);
        std::mem::take(&mut self.events)
    }
}

/// Counts an event against some room, if it fits.
fn fit(event: &Event, used: &mut usize, room: usize) -> bool {
    // Nearly full is full, which saves measuring every event of a flood.
    let size = (*used + 256 < room).then(|| serde_json::to_vec(event).map_or(0, |line| line.len()));
    size.filter(|size| *used + size <= room).inspect(|size| *used += size).is_some()
}
