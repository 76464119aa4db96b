//! A server's long session over the bridge. Its players explore rough land with their pets, and it sends and forgets the
//! chunks round them. Each exchange is a second of the game, so that an hour passes in minutes.

use std::collections::BTreeSet;
use std::path::Path;

use bench_common::worker::{Result, Sampler};
use petwright::TICKS_PER_SECOND;
use serde_json::{Value, json};

use super::crowd::{PACE, arrival, owner_of_pet};
use super::rough_land::{Chunk, RoughLand, forget, surface};
use super::session::{Session, updates};
use crate::workloads::{distance, plot};

const SECOND: usize = TICKS_PER_SECOND as usize;
/// In chunks: what the first player's view reaches, and the others'.
const WHOLE_VIEW: i32 = 10;
const NEAR_VIEW: i32 = 1;
/// A pet that is farther off than this snaps to its owner.
const MOST_LAG: f64 = 32.0;

struct Explorer {
    x: f64,
    z: f64,
    pet_at: [f64; 3],
}

struct Game {
    land: RoughLand,
    explorers: Vec<Explorer>,
    sent: BTreeSet<Chunk>,
    chunks_sent: usize,
}

pub fn prepare(built: &Path, players: usize, ticks: usize) -> Result<Sampler> {
    let built = built.to_owned();
    Ok(Box::new(move || {
        let mut session = Session::open(&built)?;
        let mut game = Game::start(&mut session, players)?;
        let seconds = ticks.div_ceil(SECOND);
        let mut memory = Vec::new();
        let cpu = session.timed(|session| {
            for second in 0..seconds {
                game.play(session, second)?;
                memory.push(session.resident_mib()?);
            }
            Ok(())
        })?;
        game.check_pets_keep_up()?;
        let mut peaks = memory.chunks(seconds.div_ceil(6)).map(|sixth| sixth.iter().copied().fold(0.0, f64::max));
        let first = peaks.next().unwrap_or(f64::NAN);
        Ok(vec![
            ("tick_ms", cpu * 1e3 / (seconds * SECOND) as f64),
            ("chunks", game.chunks_sent as f64),
            ("first_mib", first),
            ("last_mib", peaks.next_back().unwrap_or(first)),
        ])
    }))
}

impl Explorer {
    fn at(&self) -> [f64; 3] {
        [self.x, surface(self.x.floor() as i32, self.z.floor() as i32).into(), self.z]
    }

    fn view(&self, radius: i32) -> impl Iterator<Item = Chunk> + use<> {
        let [x, z] = [self.x, self.z].map(|along| along.floor() as i32 >> 4);
        (z - radius..=z + radius).flat_map(move |z| (x - radius..=x + radius).map(move |x| [x, z]))
    }
}

impl Game {
    fn start(session: &mut Session, players: usize) -> Result<Self> {
        let explorer = |[x, _, z]: [f64; 3]| Explorer { x: x + 0.5, z: z + 0.5, pet_at: [f64::NAN; 3] };
        let explorers = (0..players).map(|index| explorer(plot(index, players, 200.0))).collect();
        let mut game = Self { land: RoughLand::new(), explorers, sent: BTreeSet::new(), chunks_sent: 0 };
        for batch in game.change_chunks().chunks(100) {
            session.exchange(batch, 0)?;
        }
        let arrivals = game.explorers.iter().enumerate().map(|(index, who)| arrival(&format!("p{index}"), who.at()));
        session.send_in_batches(&arrivals.map(|action| action.to_string()).collect::<Vec<_>>())?;
        session.give_pets(players)?;
        Ok(game)
    }

    /// Each player walks for half of every minute. The first also jumps to new land as the minute ends.
    fn play(&mut self, session: &mut Session, second: usize) -> Result<()> {
        let mut moves = Vec::new();
        for (index, explorer) in self.explorers.iter_mut().enumerate().filter(|(index, _)| (second + index) % 60 < 30) {
            let (sin, cos) = (index as f64).sin_cos();
            explorer.x += cos * PACE * SECOND as f64;
            explorer.z += sin * PACE * SECOND as f64;
            moves.push(json!({"who": format!("p{index}"), "to": explorer.at()}));
        }
        let mut movement = vec![json!({"do": "move", "entities": moves})];
        if second % 60 == 55 {
            self.explorers[0].z -= 1000.0;
            movement.push(json!({"do": "teleport", "who": "p0", "to": self.explorers[0].at()}));
        }
        let mut actions = self.change_chunks();
        actions.extend(movement.iter().map(Value::to_string));
        for (id, at) in updates(&session.exchange(&actions, SECOND)?) {
            if let Some(owner) = owner_of_pet(id)
                && !at.is_null()
            {
                self.explorers[owner].pet_at = serde_json::from_value(at.clone())?;
            }
        }
        Ok(())
    }

    /// The actions that send what has come into view, and forget what has left it.
    fn change_chunks(&mut self) -> Vec<String> {
        let near = self.explorers.iter().flat_map(|explorer| explorer.view(NEAR_VIEW));
        let in_view: BTreeSet<Chunk> = near.chain(self.explorers[0].view(WHOLE_VIEW)).collect();
        let mut actions: Vec<String> = in_view.difference(&self.sent).map(|&chunk| self.land.send(chunk)).collect();
        self.chunks_sent += actions.len();
        actions.extend(self.sent.difference(&in_view).copied().map(forget));
        self.sent = in_view;
        actions
    }

    fn check_pets_keep_up(&self) -> Result<()> {
        let keeps_up = |explorer: &Explorer| distance(explorer.at(), explorer.pet_at) <= MOST_LAG;
        match self.explorers.iter().position(|explorer| !keeps_up(explorer)) {
            Some(index) => Err(format!("`p{index}` has lost their pet").into()),
            None => Ok(()),
        }
    }
}
