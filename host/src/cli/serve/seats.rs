//! Which player each tab is.

use anyhow::Result;
use petwright::internal::use_action;
use petwright::scenario::Live;
use petwright::{Action, Host, Spawn};
use serde::Deserialize;

use super::access::Secret;
use super::limits::{PLAYERS, TICKS_TO_RETURN};
use super::player::play_action;
use super::protocol::{CloseReason, ServerMessage};
use super::socket::TabConnection;
use crate::feed::{Feed, text_field};

/// For tabs beyond the world's own players. They come in order, so that each finds its stored choices next time.
const NAMES: [&str; PLAYERS] =
    ["ana", "ben", "cleo", "dev", "eli", "fay", "gus", "hana", "ivo", "jun", "kit", "lou", "mia", "nico", "oz", "pia"];

/// The steps in x and z that a new player tries, so as not to stand where the next will appear.
const STEPS_ASIDE: [[f64; 2]; 4] = [[0.0, 2.0], [2.0, 0.0], [0.0, -2.0], [-2.0, 0.0]];

/// How a new player begins: as the world's first one did.
#[derive(Deserialize)]
pub struct PlayerStart {
    pub at: [f64; 3],
    pub world: Option<String>,
    permissions: Vec<String>,
}

pub struct Tab {
    pub player: String,
    pub connection: TabConnection,
    pub feed: Feed,
    pub last_frame_tick: Option<u64>,
}

/// A player that one tab at a time may be.
struct Seat {
    player: String,
    /// Given to the last tab that had this seat, so that it can come back.
    key: Option<Secret>,
    tab: Option<Tab>,
    /// The tick at which its player quits, if its tab has gone and no other comes.
    quits_at: Option<u64>,
}

pub struct Seats {
    seats: Vec<Seat>,
    pub start: PlayerStart,
}

impl Seats {
    /// With any `permissions`, new players get those.
    pub fn new(host: &Host, permissions: &[String]) -> Self {
        let players: Vec<_> = host.states().filter(|state| state.fields()["kind"] == "player").take(PLAYERS).collect();
        let first = players.first().and_then(|first| serde_json::from_value(first.to_json()).ok());
        let mut start = first.unwrap_or(PlayerStart { at: [0.5, 0.0, 0.5], world: None, permissions: Vec::new() });
        if !permissions.is_empty() {
            start.permissions = permissions.into();
        }
        let mut ids: Vec<&str> = players.iter().map(|state| text_field(state.fields(), "id")).collect();
        for name in NAMES {
            if ids.len() < PLAYERS && host.state(name).is_none() {
                ids.push(name);
            }
        }
        let seats =
            ids.into_iter().map(|id| Seat { player: id.into(), key: None, tab: None, quits_at: None }).collect();
        Self { seats, start }
    }

    pub fn tabs(&mut self) -> impl Iterator<Item = &mut Tab> {
        self.seats.iter_mut().filter_map(|seat| seat.tab.as_mut())
    }

    pub fn find_tab(&mut self, id: u64) -> Option<&mut Tab> {
        self.tabs().find(|tab| tab.connection.id == id)
    }

    pub fn enter(&mut self, live: &mut Live, mut connection: TabConnection, key: Option<&str>) {
        self.remove_closed_tabs(live);
        let Some(index) = self.choose_seat(key) else {
            connection.close(CloseReason::Full);
            return;
        };
        let returning = key.is_some_and(|key| self.seats[index].has_key(key));
        let key = match self.join_or_spawn(live, index).and_then(|()| Secret::new()) {
            Ok(key) => key,
            Err(error) => {
                connection.close(CloseReason::CannotJoin(error.to_string()));
                return;
            }
        };
        let seat = &mut self.seats[index];
        connection.send(&ServerMessage::Welcome { you: &seat.player, seat: key.to_string(), returning });
        seat.key = Some(key);
        seat.quits_at = None;
        let feed = Feed::for_player(&seat.player);
        let tab = Tab { player: seat.player.clone(), connection, feed, last_frame_tick: None };
        if let Some(earlier) = seat.tab.replace(tab) {
            earlier.connection.close(CloseReason::Replaced);
        }
    }

    /// The seat that has this key, or else the first that is free.
    fn choose_seat(&self, key: Option<&str>) -> Option<usize> {
        if let Some(key) = key
            && let Some(index) = self.seats.iter().position(|seat| seat.has_key(key))
        {
            return Some(index);
        }
        self.seats.iter().position(|seat| seat.tab.is_none())
    }

    fn join_or_spawn(&self, live: &mut Live, index: usize) -> Result<()> {
        let Seat { player: who, key, .. } = &self.seats[index];
        let Some(state) = live.host().state(who) else { return self.spawn(live, index) };
        if state.get("online") != Some(&true.into()) {
            play_action(live, Action::join(who))?;
        } else if key.is_some() {
            // The last tab may have gone with the button down. This fails if the player is dead.
            let _ = play_action(live, use_action(who, None, Some(false)));
        }
        Ok(())
    }

    fn spawn(&self, live: &mut Live, index: usize) -> Result<()> {
        let who = &self.seats[index].player;
        let mut spawn = Spawn::new(who, "player", self.start.at).with("permissions", self.start.permissions.clone());
        spawn.world = self.start.world.clone();
        play_action(live, spawn.into())?;

        // Each seat tries a different step first. A walk fails where there is no room.
        let [x, y, z] = self.start.at;
        for turn in 0..STEPS_ASIDE.len() {
            let [step_x, step_z] = STEPS_ASIDE[(index + turn) % STEPS_ASIDE.len()];
            if play_action(live, Action::walk(who, [x + step_x, y, z + step_z])).is_ok() {
                break;
            }
        }
        Ok(())
    }

    /// The players of tabs that have gone leave the game, once they have had time to come back.
    pub fn remove_closed_tabs(&mut self, live: &mut Live) {
        let now = live.host().now();
        for seat in &mut self.seats {
            if seat.tab.take_if(|tab| !tab.connection.is_open()).is_some() {
                seat.quits_at = Some(now + TICKS_TO_RETURN);
            }
            if seat.quits_at.take_if(|tick| *tick <= now).is_some() {
                // A guest may have removed the player already.
                let _ = play_action(live, Action::quit(&seat.player));
            }
        }
    }

    pub fn close(self) {
        for tab in self.seats.into_iter().filter_map(|seat| seat.tab) {
            tab.connection.close(CloseReason::Stopping);
        }
    }
}

impl Seat {
    fn has_key(&self, key: &str) -> bool {
        self.key.as_ref().is_some_and(|own| own.matches(key))
    }
}
