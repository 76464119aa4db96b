//! What an operator can set, under `config.life`. Distances are in blocks, and speeds in blocks a second.
//! A comment speaks for the fields below it, as far as the next.

use std::collections::BTreeMap;

use petwright_sdk::{Error, Result, Ticks};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::species::Entry;
use crate::units::{Names, PerMinute, Percent, Period, Share};

/// Defines config structs, with each default beside its field.
macro_rules! settings {
    ($(struct $name:ident { $($(#[$meta:meta])* $field:ident: $type:ty $(= $default:expr)?,)* })*) => {$(
        #[derive(Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name { $($(#[$meta])* pub $field: $type),* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: settings!(@default $($default)?)),* }
            }
        }
    )*};
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}

pub const FOODS: &[&str] = &["pet_food", "meat", "fish", "bone", "seeds", "wheat", "carrot", "apple", "hay"];
/// What a litter box is placed with, and the most that it holds.
pub const FULL_LITTER: u32 = 3;

const fn seconds(seconds: f64) -> Ticks {
    Ticks::seconds(seconds)
}

const fn every(seconds: f64) -> Period {
    Period(Ticks::seconds(seconds))
}

settings! {
    struct Config {
        needs: Needs,
        search: Search,
        meals: Meals,
        movement: Movement,
        sleep: Sleep,
        pastimes: Pastimes,
        petting: Petting,
        parrots: Parrots,
        toilet: Toilet,
        walks: Walks,
        /// Additions and changes to the table of what each species does.
        #[schemars(extend("propertyNames" = {"format": "species"}))]
        species: BTreeMap<String, Entry>,
    }

    struct Needs {
        /// How fast each falls while it is awake.
        energy_rate: PerMinute = PerMinute(6.0),
        hunger_rate: PerMinute = PerMinute(12.0),
        thirst_rate: PerMinute = PerMinute(14.0),
        /// How fast the bladder fills.
        bladder_rate: PerMinute = PerMinute(16.0),
        /// How fast dirt wears off by itself.
        hygiene_rate: PerMinute = PerMinute(0.5),
        /// How fast mood falls: as far as `content`, or all the way while it is hungry or thirsty.
        mood_rate: PerMinute = PerMinute(2.0),
        content: Percent = Percent(50.0),
        /// At or below these it wants to eat, drink and sleep.
        hungry: Percent = Percent(30.0),
        thirsty: Percent = Percent(30.0),
        tired: Percent = Percent(20.0),
        /// The mood that being hurt costs.
        hurt_mood: Percent = Percent(10.0),
    }

    struct Search {
        /// How far off it will use furniture.
        #[schemars(range(min = 1, max = 32))]
        range: f64 = 16.0,
        /// The same while it is tied or led, from the post or the hand. A lead is 6 long.
        #[schemars(range(min = 1, max = 6))]
        tied_range: f64 = 6.0,
        /// How soon it looks again after finding nothing, unless a block nearby changes first.
        retry: Period = every(10.0),
        /// How long it keeps on toward something, and then how long it leaves that alone.
        give_up: Period = every(45.0),
    }

    struct Meals {
        /// What one serving gives.
        serving: Percent = Percent(50.0),
        /// How long a meal takes.
        time: Ticks = seconds(3.0),
        /// How many servings each holds.
        #[schemars(range(min = 1, max = 64))]
        bowl: u32 = 4,
        #[schemars(range(min = 1, max = 64))]
        trough: u32 = 12,
        /// The items that make a serving of food.
        foods: Names = Names::of(&[FOODS, &["#food", "wheat_seeds", "hay_block"]].concat()),
    }

    struct Movement {
        /// Up to this far from its owner, a pet on `follow` idles.
        #[schemars(range(min = 2, max = 64))]
        idle_radius: f64 = 4.0,
        /// Beyond this, it snaps to its owner.
        #[schemars(range(min = 2, max = 256))]
        snap_radius: f64 = 24.0,
        /// Beyond this, it also snaps once it has found no path for this long.
        #[schemars(range(min = 2, max = 256))]
        cut_off_radius: f64 = 8.0,
        cut_off_time: Ticks = seconds(10.0),
        /// How far its owner may stray before it drops what it is doing to follow.
        #[schemars(range(min = 0, max = 64))]
        leeway: f64 = 3.0,
        /// The fastest that it runs to keep up. A sprinting player does 5.6.
        #[schemars(range(min = 1, max = 100))]
        top_speed: f64 = 8.0,
        /// How fast it jumps clear of a fire.
        #[schemars(range(min = 1, max = 100))]
        bolt_speed: f64 = 16.0,
        /// How far from home a pet on `roam` idles.
        #[schemars(range(min = 1, max = 64))]
        roam_radius: f64 = 8.0,
        /// The longest stroll, its share of the species' speed, and the usual time between strolls.
        #[schemars(range(min = 0, max = 16))]
        stroll_length: f64 = 4.0,
        stroll_pace: Share = Share(0.4),
        stroll_every: Period = every(12.0),
        /// How far it shies away when hurt, and how long that is all it thinks of.
        #[schemars(range(min = 0, max = 16))]
        flinch_length: f64 = 3.0,
        flinch_time: Ticks = seconds(2.0),
    }

    struct Sleep {
        /// How fast energy returns, and the level at which a nap ends.
        rest_rate: PerMinute = PerMinute(30.0),
        rested: Percent = Percent(95.0),
        /// The mood that sleeping its fill gives.
        mood: Percent = Percent(10.0),
        /// The share of their usual rates at which hunger, thirst and bladder run meanwhile.
        needs_pace: Share = Share(0.05),
        /// How long it stays up after waking.
        stay_up: Ticks = seconds(30.0),
        /// How long it tries to get to a place to sleep, and how near the place that it tries next is.
        patience: Period = every(15.0),
        #[schemars(range(min = 1, max = 16))]
        fallback_range: f64 = 3.0,
        /// How long it circles or kneads first.
        settle_time: Period = every(2.0),
        /// The usual time between twitches.
        twitch_every: Period = every(40.0),
        /// On `follow`: how close to its owner a bed must be, how far off a sleeping owner draws it in
        /// from, and how far its owner can go without waking it.
        #[schemars(range(min = 0, max = 32))]
        bedside: f64 = 4.0,
        #[schemars(range(min = 0, max = 64))]
        bedtime_range: f64 = 16.0,
        #[schemars(range(min = 2, max = 256))]
        wake_distance: f64 = 8.0,
        /// The chance that a cat picks its tree over a bed.
        tree_chance: Share = Share(0.5),
    }

    struct Pastimes {
        /// How long it idles before it starts on one.
        pause: Ticks = seconds(3.0),
        /// Grooming: the usual time idled before it, how long it takes, and the hygiene that it gives.
        groom_every: Period = every(60.0),
        groom_time: Ticks = seconds(4.0),
        groom_hygiene: Percent = Percent(5.0),
        /// The same for clawing a tree, which gives mood.
        scratch_post_every: Period = every(90.0),
        scratch_post_time: Ticks = seconds(4.0),
        scratch_post_mood: Percent = Percent(8.0),
        /// The same for lounging on a tree, and for perching.
        lounge_every: Period = every(90.0),
        lounge_time: Period = every(20.0),
        perch_every: Period = every(45.0),
        perch_time: Period = every(30.0),
        /// The usual time that a baby idles before it plays, and how long it wiggles.
        play_every: Period = every(30.0),
        wiggle_time: Period = every(1.0),
        /// How near a littermate must be, and how near it creeps before it pounces.
        #[schemars(range(min = 1, max = 32))]
        play_range: f64 = 8.0,
        #[schemars(range(min = 1, max = 6))]
        pounce_length: f64 = 2.0,
        /// How long a tumble, or a chase of its tail, lasts, and the mood that it gives.
        play_time: Period = every(3.0),
        play_mood: Percent = Percent(8.0),
    }

    struct Petting {
        /// The mood that a pat gives, and how fast stroking adds more.
        mood: Percent = Percent(5.0),
        mood_rate: PerMinute = PerMinute(60.0),
        /// The time between purrs.
        sound_every: Period = every(1.0),
    }

    struct Parrots {
        /// How fast energy and mood rise on a shoulder.
        shoulder_rate: PerMinute = PerMinute(12.0),
        /// The share of their usual rates at which hunger and thirst fall there.
        needs_pace: Share = Share(0.5),
        /// How long it stays off after being let down.
        stay_down: Ticks = seconds(20.0),
        /// The usual time between impressions, and how far off it hears a mob.
        mimic_every: Period = every(45.0),
        #[schemars(range(min = 0, max = 64))]
        mimic_range: f64 = 12.0,
        /// It warns of a hostile this close, and again once that has been away beyond `all_clear`.
        #[schemars(range(min = 0, max = 64))]
        warning_range: f64 = 8.0,
        #[schemars(range(min = 0, max = 128))]
        all_clear: f64 = 10.0,
    }

    struct Toilet {
        /// The bladder at which it looks for a place.
        urge: Percent = Percent(70.0),
        /// How long it squats, and outside, scratches the ground.
        squat_time: Period = every(3.0),
        scratch_time: Ticks = seconds(2.0),
        /// The floors that will do outside, and the chance of a mess there.
        floors: Names = Names::of(&["#soil", "moss", "moss_block", "pale_moss_block", "mud"]),
        mess_chance: Share = Share(0.5),
        /// How many uses fill a litter box, and a pad.
        #[schemars(range(min = 1, max = 64))]
        box_uses: u32 = 5,
        #[schemars(range(min = 1, max = 64))]
        pad_uses: u32 = 3,
        /// The items that refill a litter box.
        litters: Names = Names::of(&["cat_litter", "sand"]),
        /// The blocks that a waste bag makes grow, and the `age` at which they stop.
        crops: Names = Names::of(&["wheat", "carrots", "potatoes"]),
        #[schemars(range(min = 1, max = 64))]
        ripe_age: u32 = 7,
        /// The usual time between whines at the door.
        whine_every: Period = every(15.0),
        /// What an accident costs.
        accident_hygiene: Percent = Percent(20.0),
        accident_mood: Percent = Percent(20.0),
        /// The chance that a mess is a puddle, and how long one takes to dry.
        puddle_chance: Share = Share(0.5),
        puddle_time: Ticks = seconds(120.0),
        /// The hygiene that stepping in a mess costs.
        mess_hygiene: Percent = Percent(10.0),
    }

    struct Walks {
        /// How fast mood rises on a walk.
        mood_rate: PerMinute = PerMinute(30.0),
        /// The usual time between toilet stops, and the floors that it stops on.
        stop_every: Period = every(15.0),
        floors: Names = Names::of(&["#soil"]),
        /// A stop is brief, so that it is over before the lead runs out.
        squat_time: Period = every(1.0),
        scratch_time: Ticks = seconds(0.5),
        /// For this long after a stop, the bladder fills at this share of its rate.
        relief_time: Ticks = seconds(1200.0),
        relief_pace: Share = Share(0.25),
    }
}

impl Config {
    /// Refuses what the schema can't: values that are wrong only together, or that a pet could never be done with.
    pub fn check(&self) -> Result<()> {
        let Self { needs, meals, movement, sleep, parrots, toilet, .. } = self;
        let rules = [
            (needs.hungry < Percent::FULL, "needs.hungry", "less than 100"),
            (needs.thirsty < Percent::FULL, "needs.thirsty", "less than 100"),
            (needs.tired < sleep.rested, "needs.tired", "less than `sleep.rested`"),
            (meals.serving > Percent::EMPTY, "meals.serving", "more than 0"),
            (sleep.rest_rate.0 > 0.0, "sleep.rest_rate", "more than 0"),
            (toilet.urge > Percent::EMPTY && toilet.urge < Percent::FULL, "toilet.urge", "between 0 and 100"),
            (movement.idle_radius < movement.snap_radius, "movement.idle_radius", "less than `movement.snap_radius`"),
            (parrots.warning_range <= parrots.all_clear, "parrots.warning_range", "at most `parrots.all_clear`"),
        ];
        rules.into_iter().find(|(holds, ..)| !holds).map_or(Ok(()), |(_, key, wanted)| {
            Err(Error::in_config(format!("/{}", key.replace('.', "/")), format!("`{key}` must be {wanted}")))
        })
    }
}
