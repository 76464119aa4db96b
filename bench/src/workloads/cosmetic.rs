//! Players, each walking far off in a direction of their own, with a cosmetic pet.

use bench_common::worker::Result;
use petwright::{Action, Call, Host};
use serde_json::json;

use super::*;

/// Long enough for every pet to have set off.
pub const SETTLING_TICKS: usize = 40;
/// In blocks. A pet that had stopped following would soon be farther off.
pub const MOST_LAG: f64 = 16.0;
pub const PLOT_WIDTH: f64 = 12.0;

pub fn prepare(pets: usize, ticks: usize, ground: Ground) -> Result<Sampler> {
    let mut host = host_with("pets")?;
    ground.lay(&mut host, pets, PLOT_WIDTH)?;
    for index in 0..pets {
        let (who, at) = (owner(index), ground.surface(plot(index, pets, PLOT_WIDTH)));
        spawn(&mut host, &who, "player", at, json!({"permissions": ["petwright.pet.*"]}))?;
        let (sin, cos) = (index as f64).sin_cos();
        host.apply(&Action::walk(who, [at[0] + 1e6 * cos, 0.0, at[2] + 1e6 * sin]))?;
    }
    advance(&mut host, 1)?;

    let menu = host.call(&Call::new("pets", "menu", json!({"player": owner(0)})))?;
    let species = menu["pets"].as_array().ok_or("the menu has no pets")?;
    let bytes = bytes_per_pet(pets, || {
        for (index, entry) in (0..pets).zip(species.iter().cycle()) {
            host.call(&Call::new("pets", "select", json!({"player": owner(index), "pet": entry["id"]})))?;
            take_events(&mut host)?;
        }
        advance(&mut host, SETTLING_TICKS)
    })?;

    Ok(Box::new(move || {
        let before: Result<Vec<_>> = spot_checks(pets).map(|index| position(&host, &owner(index))).collect();
        let figures = tick_figures(&mut host, ticks, pets, bytes)?;
        spot_checks(pets).zip(before?).try_for_each(|(index, was_at)| check(&host, &owner(index), was_at))?;
        Ok(figures)
    }))
}

fn owner(index: usize) -> String {
    format!("p{index}")
}

fn check(host: &Host, owner: &str, was_at: [f64; 3]) -> Result<()> {
    let (at, pet) = (position(host, owner)?, format!("{owner}/pet"));
    let lag = distance(at, position(host, &pet)?);
    if at == was_at {
        return Err(format!("`{owner}` has stopped walking").into());
    }
    if lag > MOST_LAG {
        return Err(format!("`{pet}`, a {}, is {lag:.1} blocks behind", read(host, &pet, "kind")?).into());
    }
    Ok(())
}
