//! Pets that all become tired in one tick. Each house has four, and a wall between them and their beds, so every
//! one of them needs a path search.

use bench_common::worker::{Result, quantile, timed};
use petwright::{Action, Host, TICKS_PER_SECOND};
use serde_json::json;

use super::*;

const PETS_PER_HOUSE: usize = 4;
const SECOND: usize = TICKS_PER_SECOND as usize;
/// The corners of each wall. The last divides the house, but for a gap at one end.
const WALLS: [([f64; 3], [f64; 3]); 5] = [
    ([0.0, 0.0, 0.0], [9.0, 2.0, 0.0]),
    ([0.0, 0.0, 8.0], [9.0, 2.0, 8.0]),
    ([0.0, 0.0, 0.0], [0.0, 2.0, 8.0]),
    ([9.0, 0.0, 0.0], [9.0, 2.0, 8.0]),
    ([0.0, 0.0, 4.0], [6.0, 2.0, 4.0]),
];

pub fn prepare(pets: usize, most_ticks: usize) -> Result<Sampler> {
    // Looking at the pets would disturb the timing, so a rehearsal finds out how long they take.
    let (mut host, mut ticks, mut awake) = (send_to_bed(pets)?, 0, Vec::from_iter(0..pets));
    while !awake.is_empty() && ticks < most_ticks {
        advance(&mut host, SECOND)?;
        awake.retain(|&index| !read(&host, &pet(index), "activity").is_ok_and(|activity| activity == "sleep"));
        ticks += SECOND;
    }

    Ok(Box::new(move || {
        let mut host = send_to_bed(pets)?;
        let times = (0..ticks).map(|_| timed(&mut || advance(&mut host, 1))).collect::<Result<Vec<_>>>()?;
        let (median, worst) = (quantile(&times, 0.5), quantile(&times, 1.0));
        if let strays @ 1.. = (0..pets).filter(|&index| !is_in_bed(&host, index, pets)).count() {
            return Err(format!("{strays} of {pets} pets aren't asleep in a bed after {ticks} ticks").into());
        }
        Ok(vec![
            ("median_ms", median * 1e3),
            ("worst_ms", worst * 1e3),
            ("worst_over_median", worst / median),
            ("worst_tick", times.iter().take_while(|&&time| time < worst).count() as f64 + 1.0),
            ("ticks", ticks as f64),
        ])
    }))
}

fn pet(index: usize) -> String {
    format!("pet{index}")
}

fn house_of(pet: usize, pets: usize) -> [f64; 3] {
    plot(pet / PETS_PER_HOUSE, pets.div_ceil(PETS_PER_HOUSE), 24.0)
}

/// The middle of the `place`th bed of a house.
fn bed(house: [f64; 3], place: usize) -> [f64; 3] {
    offset(house, [1.5 + place as f64, 0.0, 7.5])
}

fn send_to_bed(pets: usize) -> Result<Host> {
    let mut host = host_with("life")?;
    for index in 0..pets {
        let (house, place) = (house_of(index, pets), index % PETS_PER_HOUSE);
        let owner = format!("p{}", index / PETS_PER_HOUSE);
        if place == 0 {
            for (from, to) in WALLS {
                fill(&mut host, "planks", offset(house, from), offset(house, to), json!({}))?;
            }
            spawn(&mut host, &owner, "player", offset(house, [7.5, 0.0, 1.5]), json!({}))?;
        }
        fill(&mut host, "pet_bed", bed(house, place), bed(house, place), json!({}))?;
        let at = offset(house, [1.5 + place as f64, 0.0, 1.5]);
        spawn(&mut host, &pet(index), ["wolf", "fox"][place % 2], at, json!({"owner": owner, "order": "roam"}))?;
    }
    advance(&mut host, SECOND)?;
    for index in 0..pets {
        host.apply(&Action::set(pet(index), "energy", 10))?;
    }
    take_events(&mut host).map(|()| host)
}

fn is_in_bed(host: &Host, index: usize, pets: usize) -> bool {
    let is_a_bed = |at| (0..PETS_PER_HOUSE).any(|place| distance(at, bed(house_of(index, pets), place)) < 0.5);
    read(host, &pet(index), "activity").is_ok_and(|activity| activity == "sleep")
        && position(host, &pet(index)).is_ok_and(is_a_bed)
}
