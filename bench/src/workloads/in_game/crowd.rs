//! The game's side of a step: the players of `cosmetic`, whom the game now walks to and fro on a lawn that it has sent.

use bench_common::worker::Result;
use serde_json::{Value, json};

use crate::workloads::cosmetic::{MOST_LAG, PLOT_WIDTH};
use crate::workloads::{distance, offset, plot, spot_checks};

/// A player's pace in the host's own world, in blocks a tick.
pub const PACE: f64 = 4.3 / 20.0;
const TICKS_BETWEEN_TURNS: usize = 400;

pub struct Player {
    pub id: String,
    pub at: [f64; 3],
    pub yaw: f64,
    stride: [f64; 3],
    /// Where the host last said that their pet is.
    pub pet_at: [f64; 3],
}

pub struct Crowd {
    pub players: Vec<Player>,
    ticks: usize,
}

impl Crowd {
    pub fn new(count: usize) -> Self {
        let player = |index: usize| {
            let (sin, cos) = (index as f64).sin_cos();
            Player {
                id: format!("p{index}"),
                at: plot(index, count, PLOT_WIDTH),
                yaw: (-cos).atan2(sin).to_degrees(),
                stride: [PACE * cos, 0.0, PACE * sin],
                pet_at: [f64::NAN; 3],
            }
        };
        Self { players: (0..count).map(player).collect(), ticks: 0 }
    }

    /// The actions that lay the lawn, and put the players on it.
    pub fn opening(&self) -> Vec<Value> {
        let margin = PACE * TICKS_BETWEEN_TURNS as f64 + 2.0 * MOST_LAG;
        let far = self.players.iter().flat_map(|player| player.at).fold(0.0, f64::max) + margin;
        let mut actions = vec![
            json!({"do": "place", "block": "grass", "at": [-margin, -1, -margin], "to": [far, -1, far]}),
            json!({"do": "place", "block": "air", "at": [-margin, 0, -margin], "to": [far, 15, far]}),
        ];
        actions.extend(self.players.iter().map(|player| arrival(&player.id, player.at)));
        actions
    }

    pub fn walk(&mut self) {
        self.ticks += 1;
        let is_turning = self.ticks.is_multiple_of(TICKS_BETWEEN_TURNS);
        for player in &mut self.players {
            player.at = offset(player.at, player.stride);
            if is_turning {
                player.stride = player.stride.map(|length| -length);
                player.yaw -= 180_f64.copysign(player.yaw);
            }
        }
    }

    /// Takes in the fields of an `update` event.
    pub fn follow(&mut self, id: &Value, at: &Value) {
        if let Some(owner) = owner_of_pet(id)
            && let Some([x, y, z]) = at.as_array().map(Vec::as_slice)
        {
            self.players[owner].pet_at = [x, y, z].map(|axis| axis.as_f64().unwrap_or(f64::NAN));
        }
    }

    /// Going only by what the game was told.
    pub fn check_pets_keep_up(&self) -> Result<()> {
        for player in spot_checks(self.players.len()).map(|index| &self.players[index]) {
            let lag = distance(player.at, player.pet_at);
            if lag.is_nan() || lag > MOST_LAG {
                return Err(format!("the pet of `{}` is {lag:.1} blocks behind", player.id).into());
            }
        }
        Ok(())
    }
}

/// The action that brings in a player who may have any pet.
pub fn arrival(id: &str, at: [f64; 3]) -> Value {
    json!({"do": "spawn", "id": id, "kind": "player", "at": at, "permissions": ["petwright.pet.*"]})
}

/// The number in a pet's id, such as `p12/pet`.
pub fn owner_of_pet(id: &Value) -> Option<usize> {
    id.as_str()?.strip_prefix('p')?.strip_suffix("/pet")?.parse().ok()
}
