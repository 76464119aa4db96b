//! Furnished homes, each with five pets whose needs are at every level. The owner of every fourth home is out
//! walking, with the dog and the parrot following.

use std::collections::BTreeSet;

use bench_common::worker::Result;
use petwright::{Action, Host};
use serde_json::json;

use super::*;

const KINDS: [&str; 5] = ["wolf", "parrot", "cat", "fox", "rabbit"];
const FURNITURE: [&str; 7] = ["food_bowl", "water_bowl", "pet_bed", "pet_bed", "litter_box", "cat_tree", "bird_perch"];
/// Past the rush of the first seconds, when every pet chooses at once.
const SETTLING_TICKS: usize = 200;
const PLOT_WIDTH: f64 = 24.0;

pub fn prepare(pets: usize, ticks: usize, ground: Ground) -> Result<Sampler> {
    let mut host = empty_homes(pets, ground)?;
    let bytes = bytes_per_pet(pets, || {
        add_pets(&mut host, pets, ground)?;
        advance(&mut host, SETTLING_TICKS)
    })?;

    Ok(Box::new(move || {
        let figures = tick_figures(&mut host, ticks, pets, bytes)?;
        let doing = spot_checks(pets).map(|index| Ok(read(&host, &pet(index), "activity")?.to_string()));
        match doing.collect::<Result<BTreeSet<_>>>()? {
            activities if activities.len() < 3 => Err(format!("the pets do nothing but {activities:?}").into()),
            _ => Ok(figures),
        }
    }))
}

/// Enough for this many pets, with their furniture and owners.
pub(super) fn empty_homes(pets: usize, ground: Ground) -> Result<Host> {
    let mut host = host_with("life")?;
    let homes = pets.div_ceil(KINDS.len());
    ground.lay(&mut host, homes, PLOT_WIDTH)?;
    (0..homes).try_for_each(|home| furnish(&mut host, home, plot(home, homes, PLOT_WIDTH), ground))?;
    advance(&mut host, 1).map(|()| host)
}

pub(super) fn add_pets(host: &mut Host, pets: usize, ground: Ground) -> Result<()> {
    for index in 0..pets {
        let (home, place) = (index / KINDS.len(), index % KINDS.len());
        let level = |stride: usize| 15 + index * stride % 83;
        let attributes = json!({
            "owner": format!("p{home}"), "order": if is_out(home) && place < 2 { "follow" } else { "roam" },
            "energy": level(7), "hunger": level(11), "thirst": level(13), "bladder": 100 - level(17),
        });
        let corner = plot(home, pets.div_ceil(KINDS.len()), PLOT_WIDTH);
        spawn(host, &pet(index), KINDS[place], ground.surface(offset(corner, [place as f64, 0.0, 2.0])), attributes)?;
    }
    Ok(())
}

pub(super) fn pet(index: usize) -> String {
    format!("pet{index}")
}

fn is_out(home: usize) -> bool {
    home.is_multiple_of(4)
}

fn furnish(host: &mut Host, home: usize, corner: [f64; 3], ground: Ground) -> Result<()> {
    let who = format!("p{home}");
    spawn(host, &who, "player", ground.surface(corner), json!({}))?;
    for (index, block) in FURNITURE.into_iter().enumerate() {
        let at = ground.surface(offset(corner, [index as f64, 0.0, 4.0]));
        fill(host, block, at, at, if block.ends_with("bowl") { json!({"servings": 64}) } else { json!({}) })?;
    }
    if is_out(home) {
        host.apply(&Action::walk(who, offset(corner, [1e6, 0.0, 0.0])))?;
    }
    Ok(())
}
