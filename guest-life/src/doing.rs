//! What a pet can be seen doing: its `activity`, and the pose that goes with it.

use petwright_sdk::attribute::POSE;
use petwright_sdk::{Attribute, Declared, Entity, Manifest, Result, emit, json};

pub static ACTIVITY: Attribute<String> = Attribute::new("activity");
/// What it is doing when that is none of the choices of `activity`, which can't grow: guests read it by index.
static OTHER_ACTIVITY: Attribute<Option<String>> = Attribute::new("life:activity");
pub static WAGGING: Attribute<Option<bool>> = Attribute::new("wagging");

macro_rules! doings {
    ($($variant:ident $name:literal $pose:literal $story:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Doing { $($variant),* }

        /// Each with its name, its pose, and how a timeline tells it, if it is worth telling.
        const TABLE: &[(Doing, &str, &str, &str)] = &[$((Doing::$variant, $name, $pose, $story)),*];
    };
}

doings! {
    Idle "idle" "stand" "",
    Follow "follow" "stand" "",
    Go "go" "stand" "",
    Eat "eat" "head-down" "eats",
    Drink "drink" "head-down" "drinks",
    Circle "circle" "stand" "turns round on the spot",
    Knead "knead" "sit" "kneads a place to lie",
    Sleep "sleep" "lying" "falls asleep",
    Perch "perch" "perched" "settles on the perch",
    ScratchPost "scratch-post" "hind-legs" "claws the cat tree",
    Lounge "lounge" "lying" "lounges on top of the cat tree",
    Groom "groom" "sit" "sits down for a wash",
    ScratchEar "scratch-ear" "sit" "scratches an ear",
    Stalk "stalk" "crouch" "stalks a littermate",
    Wiggle "wiggle" "crouch" "wiggles",
    Pounce "pounce" "leap" "pounces",
    Tumble "tumble" "rolling" "tumbles",
    ChaseTail "chase-tail" "stand" "chases its tail",
    Shoulder "shoulder" "perched" "lands on a shoulder",
    Toilet "toilet" "squat" "goes to the toilet",
    ScratchGround "scratch-ground" "stand" "scratches the ground",
    WaitAtDoor "wait-at-door" "sit" "sits down by the door",
    Accident "accident" "squat" "has an accident",
    Walk "walk" "stand" "trots along on the lead",
    Tied "tied" "sit" "waits at the post",
}

pub fn declare(manifest: Manifest) -> Manifest {
    let names: Vec<_> = Doing::names().collect();
    manifest
        .attribute(&ACTIVITY, Declared::choice(&names))
        .attribute(&OTHER_ACTIVITY, Declared::text(None))
        .attribute(&WAGGING, Declared::flag(false))
        .event("activity", &["id", "activity", "story", "why"])
        .event("life:why", &["id", "why", "story"])
        .event("twitch", &["id", "story"])
}

/// The added activity that it is doing, or what its borrower says that it is.
pub fn other_activity(pet: Entity) -> Result<Option<String>> {
    pet.get(&OTHER_ACTIVITY)
}

/// Shows a change to an activity that isn't built in.
pub fn show_other(pet: Entity, name: &str, pose: Option<&str>, story: &str, why: &str) -> Result<()> {
    pet.set(&OTHER_ACTIVITY, name.to_owned())?;
    pet.set(&ACTIVITY, TABLE[Doing::Idle as usize].1)?;
    pet.set(&POSE, pose.unwrap_or(Doing::Idle.pose()))?;
    pet.set(&WAGGING, None)?;
    announce(pet, name, story, why)
}

pub fn clear_other(pet: Entity) -> Result<()> {
    pet.set(&OTHER_ACTIVITY, None)
}

fn announce(pet: Entity, name: &str, story: &str, why: &str) -> Result<()> {
    emit("activity", &json!({"id": pet.label()?, "activity": name, "story": story, "why": why}))
}

/// Tells of a new reason for the same activity.
pub fn announce_reason(pet: Entity, why: &str) -> Result<()> {
    emit("life:why", &json!({"id": pet.label()?, "why": why, "story": ""}))
}

impl Doing {
    pub fn names() -> impl Iterator<Item = &'static str> {
        TABLE.iter().map(|(_, name, ..)| *name)
    }

    /// From the `activity` column.
    pub fn from_index(index: usize) -> Self {
        TABLE.get(index).map_or(Self::Idle, |(doing, ..)| *doing)
    }

    pub fn of(pet: Entity) -> Result<Self> {
        let shown = pet.get(&ACTIVITY)?;
        Ok(TABLE.iter().find(|(_, name, ..)| *name == shown).map_or(Self::Idle, |(doing, ..)| *doing))
    }

    pub fn pose(self) -> &'static str {
        TABLE[self as usize].2
    }

    /// Shows a change to this activity.
    pub fn show(self, pet: Entity, pose: &str, why: &str) -> Result<()> {
        let (_, name, _, story) = TABLE[self as usize];
        pet.set(&ACTIVITY, name)?;
        pet.set(&POSE, pose)?;
        pet.set(&WAGGING, (self == Self::Walk).then_some(true))?;
        announce(pet, name, story, why)
    }
}
