//! All that the host keeps about a Lavae, and so all that outlasts this guest's memory.

use petwright_sdk::{Attribute, Declared, Manifest, Vec3, json};

use crate::config::HOTTEST;
use crate::glow::Status;

/// The `hunger` of a Lavae that has eaten its fill.
pub const FULL: f64 = 100.0;

pub static HUNGER: Attribute<f64> = Attribute::new("hunger");
pub static HEAT: Attribute<f64> = Attribute::new("heat");
pub static LIGHT_RADIUS: Attribute<f64> = Attribute::new("light_radius");
pub static LIGHT_INTENSITY: Attribute<f64> = Attribute::new("light_intensity");
/// Red, green and blue, in the one type of attribute that holds three numbers.
pub static LIGHT_COLOUR: Attribute<Vec3> = Attribute::new("light_colour");
pub static STATUS: Attribute<String> = Attribute::new("status");
pub static ASLEEP: Attribute<bool> = Attribute::new("asleep");
pub static PANICKING: Attribute<bool> = Attribute::new("panicking");

pub static HOME: Attribute<Option<Vec3>> = Attribute::new("lavae:home");
pub static HOME_WORLD: Attribute<Option<String>> = Attribute::new("lavae:home_world");
/// These four are in ticks.
pub static BORN: Attribute<f64> = Attribute::new("lavae:born");
pub static SLEEP_PERIOD: Attribute<f64> = Attribute::new("lavae:sleep_period");
pub static FIGHTING_UNTIL: Attribute<f64> = Attribute::new("lavae:fighting_until");
pub static PANIC_UNTIL: Attribute<f64> = Attribute::new("lavae:panic_until");
/// On a player who has yet to cool down.
pub static WARMED: Attribute<Option<bool>> = Attribute::new("lavae:warmed");

pub fn declare(manifest: Manifest) -> Manifest {
    let ticks = || Declared::number(0.0..=1e15, 0.0);
    // No entity matches, so the attribute shows only where it has been written.
    let where_set = |declared: Declared| declared.on(json!({"any": []}));
    manifest
        .attribute(&HUNGER, Declared::number(0.0..=FULL, FULL))
        .attribute(&HEAT, Declared::number(0.0..=HOTTEST, 0.0))
        .attribute(&LIGHT_RADIUS, Declared::number(0.0..=64.0, 0.0))
        .attribute(&LIGHT_INTENSITY, Declared::number(0.0..=1.0, 0.0))
        .attribute(&LIGHT_COLOUR, Declared::position())
        .attribute(&STATUS, Declared::choice(&Status::ALL.map(Status::name)))
        .attribute(&ASLEEP, Declared::flag(false))
        .attribute(&PANICKING, Declared::flag(false))
        .attribute(&HOME, Declared::position())
        .attribute(&HOME_WORLD, Declared::text(None))
        .attribute(&BORN, ticks())
        .attribute(&SLEEP_PERIOD, ticks())
        .attribute(&FIGHTING_UNTIL, ticks())
        .attribute(&PANIC_UNTIL, ticks())
        .attribute(&WARMED, where_set(Declared::flag(false)))
}
