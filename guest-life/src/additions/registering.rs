//! The commands that make and remove additions. The host stamps each with the caller as its owner.

use petwright_sdk::service::{self, Registration, Whose::Callers};
use petwright_sdk::{Call, Command, Error, Json, Manifest, Result, fold_name, json};
use schemars::JsonSchema;
use serde::Deserialize;

use super::activity::{NewActivity, Target, WHEN_TOPIC};
use super::effects::{Effects, check_known};
use super::food::NewFood;
use super::furniture::NewFurniture;
use super::layers::{RawEntry, Tally};
use super::need::NewNeed;
use super::words::{Pattern, require};
use super::{Addable, Additions, Layers, patterns};
use crate::commands::ADMIN;

const USUAL_PRIORITY: i32 = 100;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Removal {
    what: Sort,
    /// Its name, block or item.
    name: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Sort {
    Need,
    Activity,
    Furniture,
    Food,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Nothing {}

pub fn declare(manifest: Manifest) -> Manifest {
    let for_admins = [
        ("add-need", Command::args::<NewNeed>().description("Give living pets a new need")),
        ("add-activity", Command::args::<NewActivity>().description("Give living pets a new thing to do")),
        ("add-furniture", Command::args::<NewFurniture>().description("Make a block a bed, a bowl or a toilet")),
        ("add-food", Command::args::<NewFood>().description("Make an item a food or a treat")),
        (
            "remove",
            Command::args::<Removal>().description("Take back a need, activity, furniture or food that you added"),
        ),
        ("additions", Command::args::<Nothing>().description("List what has been added, and by whom")),
    ];
    for_admins.into_iter().fold(manifest, |manifest, (name, command)| manifest.command(name, command.permission(ADMIN)))
}

/// `None` if the command isn't one of these.
pub fn run(call: &Call, additions: &Additions) -> Option<Result<Json>> {
    Some(match call.command() {
        "add-need" => add(call, |need: &NewNeed| put(call, need, need.pets.as_ref(), need.priority, additions)),
        "add-activity" => add(call, |activity| add_activity(call, activity, additions)),
        "add-furniture" => add(call, |piece: &NewFurniture| {
            check_effects(call, &piece.needs, additions)?;
            put(call, piece, piece.pets.as_ref(), piece.priority, additions)
        }),
        "add-food" => add(call, |food: &NewFood| {
            check_effects(call, &food.needs, additions)?;
            put(call, food, food.pets.as_ref(), food.priority, additions)
        }),
        "remove" => call.args().and_then(remove),
        "additions" => Ok(json!({
            "needs": list(&additions.needs),
            "activities": list(&additions.activities),
            "furniture": list(&additions.furniture),
            "foods": list(&additions.foods),
        })),
        _ => return None,
    })
}

/// Checks an addition and has it entered. An error names it.
fn add<T: Addable>(call: &Call, enter: impl FnOnce(&T) -> Result<()>) -> Result<Json> {
    let addition: T = call.args()?;
    let added = check_room(call, &addition).and_then(|()| addition.check()).and_then(|()| enter(&addition));
    let name: String = addition.name().chars().take(64).collect();
    added.map_err(|error| Error::new(format!("the {} `{name}` is refused: {error}", T::NOUN)))?;
    Ok(true.into())
}

fn check_room<T: Addable>(call: &Call, addition: &T) -> Result<()> {
    let key = fold_name(addition.name());
    let entries: Vec<RawEntry> = service::entries(&T::topic())?;
    let mut tally = Tally::default();
    for other in entries.iter().filter(|entry| entry.owner == call.owner() && entry.key != key) {
        tally.admit::<T>(other.data.get().len())?;
    }
    tally.admit::<T>(call.args::<Json>()?.to_string().len())
}

fn put<T: Addable>(
    call: &Call,
    addition: &T,
    pets: Option<&Pattern>,
    priority: Option<i32>,
    additions: &Additions,
) -> Result<()> {
    let condition = pets.map(Pattern::to_json);
    condition.iter().try_for_each(|pets| patterns::check("pets", pets, call.owner(), additions))?;
    let (key, priority) = (fold_name(addition.name()), priority.unwrap_or(USUAL_PRIORITY));
    Registration { topic: T::topic(), key, priority, condition, data: call.args()? }.put(Callers)
}

fn add_activity(call: &Call, activity: &NewActivity, additions: &Additions) -> Result<()> {
    check_effects(call, &activity.needs, additions)?;
    if let Some(need) = &activity.need {
        check_known(need, call.owner(), additions)?;
        check_relief(activity, need, additions)?;
    }
    let has_callback = activity.wants.is_some() || activity.on_start.is_some() || activity.on_end.is_some();
    require(call.is_from_guest() || !has_callback, "only a guest has callbacks")?;
    if let Some(Target::Matching(pattern)) = &activity.entity {
        patterns::check("entity", pattern, call.owner(), additions)?;
    }
    let when = activity.when.as_ref().map(Pattern::to_json);
    when.iter().try_for_each(|when| patterns::check("when", when, call.owner(), additions))?;

    put(call, activity, activity.pets.as_ref(), activity.priority, additions)?;
    let key = fold_name(&activity.name);
    match when {
        Some(_) => Registration { topic: WHEN_TOPIC.into(), key, condition: when, ..Default::default() }.put(Callers),
        None => service::remove(Callers, WHEN_TOPIC, &key).map(drop),
    }
}

/// The sign is easy to get wrong, and the pet would then never be done.
fn check_relief(activity: &NewActivity, need: &str, additions: &Additions) -> Result<()> {
    let (Some(known), Some(change)) = (additions.needs.named(need), activity.needs.change_to(need)) else {
        return Ok(());
    };
    let (is_relief, sign) = if known.best() == 0.0 { (change < 0.0, "negative") } else { (change > 0.0, "positive") };
    require(
        is_relief,
        format_args!("`{need}` is best at {}, so `needs.{need}` must be {sign} to relieve it", known.best()),
    )
}

fn check_effects(call: &Call, effects: &Effects, additions: &Additions) -> Result<()> {
    effects.names().try_for_each(|need| check_known(need, call.owner(), additions))
}

/// The entry of the activity that this call takes back, if that is what it does.
pub fn activity_to_remove(call: &Call, additions: &Additions) -> Option<u64> {
    let Removal { what: Sort::Activity, name } = (call.command() == "remove").then(|| call.args())?.ok()? else {
        return None;
    };
    let key = fold_name(&name);
    let mut activities = additions.activities.iter();
    activities.find(|activity| activity.key == key && activity.entry.owner == call.owner()).map(|it| it.entry.id)
}

/// Returns whether it was there.
fn remove(Removal { what, name }: Removal) -> Result<Json> {
    let key = fold_name(&name);
    let topic = match what {
        Sort::Need => NewNeed::topic(),
        Sort::Activity => service::remove(Callers, WHEN_TOPIC, &key).map(|_| NewActivity::topic())?,
        Sort::Furniture => NewFurniture::topic(),
        Sort::Food => NewFood::topic(),
    };
    service::remove(Callers, &topic, &key).map(Json::from)
}

fn list<T: Addable>(layers: &Layers<T>) -> Json {
    let entries = layers.iter().map(|addition| (addition.name(), &addition.entry));
    entries.map(|(name, entry)| json!({"name": name, "owner": entry.owner, "priority": entry.priority})).collect()
}
