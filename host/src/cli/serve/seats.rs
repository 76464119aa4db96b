//! Which player each tab is.

use anyhow::Result;
use petwright::Host;
use petwright::scenario::Live;
use serde::Deserialize;
use serde_json::json;

use super::gate::Secret;
use super::limits::PLAYERS;
use super::player::play;
use super::protocol::{Farewell, Report};
use super::socket::Line;
use crate::feed::{Feed, text};

/// For tabs beyond the world's own players. They come in order, so that each finds its stored choices next time.
const NAMES: [&str; PLAYERS] =
    ["ana", "ben", "cleo", "dev", "eli", "fay", "gus", "hana", "ivo", "jun", "kit", "lou", "mia", "nico", "oz", "pia"];

/// How a new player begins: as the world's first one did.
#[derive(Deserialize)]
pub struct Start {
    pub at: [f64; 3],
    pub world: Option<String>,
    permissions: Vec<String>,
}

pub struct Tab {
    pub player: String,
    pub line: Line,
    pub feed: Feed,
    /// The tick of its last frame.
    pub shown: Option<u64>,
}

struct Seat {
    player: String,
    /// The last tab to sit here has it.
    key: Option<Secret>,
    tab: Option<Tab>,
}

pub struct Seats {
    seats: Vec<Seat>,
    pub start: Start,
}

impl Seats {
    /// With any `permissions`, new players get those.
    pub fn new(host: &Host, permissions: &[String]) -> Self {
        let players: Vec<_> = host.states().filter(|state| state.fields()["kind"] == "player").take(PLAYERS).collect();
        let first = players.first().and_then(|first| serde_json::from_value(first.to_json()).ok());
        let mut start = first.unwrap_or(Start { at: [0.5, 0.0, 0.5], world: None, permissions: Vec::new() });
        if !permissions.is_empty() {
            start.permissions = permissions.into();
        }
        let newcomers = NAMES.into_iter().filter(|name| host.state(name).is_none());
        let ids = players.iter().map(|state| text(state.fields(), "id")).chain(newcomers.map(|name| -> &str { name }));
        Self { seats: ids.take(PLAYERS).map(|id| Seat { player: id.into(), key: None, tab: None }).collect(), start }
    }

    pub fn tabs(&mut self) -> impl Iterator<Item = &mut Tab> {
        self.seats.iter_mut().filter_map(|seat| seat.tab.as_mut())
    }

    /// Gives a tab the seat that its key fits, or else the first that is free.
    pub fn enter(&mut self, live: &mut Live, mut line: Line, key: Option<&str>) {
        self.clear_away(live);
        let fits = |seat: &Seat| seat.key.as_ref().zip(key).is_some_and(|(own, key)| own.is(key));
        let place = self.seats.iter().position(fits).or_else(|| self.seats.iter().position(|seat| seat.tab.is_none()));
        let Some(place) = place else { return line.close(Farewell::Full) };
        let key = match self.bring_in(live, place).and_then(|()| Secret::new()) {
            Ok(key) => key,
            Err(error) => return line.close(Farewell::Unseated(error.to_string())),
        };
        let seat = &mut self.seats[place];
        line.send(&Report::Welcome { you: &seat.player, seat: key.to_string() });
        seat.key = Some(key);
        let tab = Tab { player: seat.player.clone(), line, feed: Feed::for_player(&seat.player), shown: None };
        seat.tab.replace(tab).into_iter().for_each(|earlier| earlier.line.close(Farewell::Replaced));
    }

    fn bring_in(&self, live: &mut Live, place: usize) -> Result<()> {
        let (who, Start { at, world, permissions }) = (&self.seats[place].player, &self.start);
        match live.host().state(who) {
            Some(state) if state.get("online") == Some(&true.into()) => {}
            Some(_) => drop(play(live, &json!({"do": "join", "who": who}))?),
            None => {
                let spawn = json!({"do": "spawn", "id": who, "kind": "player", "at": at, "world": world, "permissions": permissions});
                play(live, &spawn)?;
                // So that newcomers don't stand in one another. Walking finds out where there is room.
                let mut aside =
                    [[2.0, 0.0], [0.0, -2.0], [-2.0, 0.0], [0.0, 2.0]].into_iter().cycle().skip(place + 3).take(4);
                aside.any(|[x, z]| {
                    play(live, &json!({"do": "walk", "who": who, "to": [at[0] + x, at[1], at[2] + z]})).is_ok()
                });
            }
        }
        Ok(())
    }

    /// The players of tabs that have gone leave the game.
    pub fn clear_away(&mut self, live: &mut Live) {
        for tab in self.seats.iter_mut().filter_map(|seat| seat.tab.take_if(|tab| !tab.line.is_open())) {
            // A guest may have removed the player already.
            let _ = play(live, &json!({"do": "quit", "who": tab.player}));
        }
    }

    pub fn close(self) {
        self.seats.into_iter().filter_map(|seat| seat.tab).for_each(|tab| tab.line.close(Farewell::Stopping));
    }
}
