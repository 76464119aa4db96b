//! One step for a live session, checked before it is played.

use serde::Serialize;
use serde_json::json;

use super::format::Step;
use crate::error::{Error, bail, error};
use crate::json::{self, Document, Json};
use crate::model::action::{CheckedMove, DEPTH_IN_SCENARIO, PlainAction};
use crate::model::name;
use crate::world::terrain::UNKNOWN;
use crate::{Action, Call};

/// An action or a `call` that is well formed. Whether it can be done shows when it is [played](super::Live::play).
///
/// ```
/// use petwright::Action;
/// use petwright::scenario::LiveStep;
/// use serde_json::json;
///
/// let walk = LiveStep::new(&Action::walk("ana", [4.0, 0.0, 0.0]))?;
/// assert_eq!(walk.blocks(), 0);
///
/// let wall = LiveStep::new(&json!({"do": "place", "block": "stone", "at": [0, 0, 0], "to": [9, 1, 0]}))?;
/// assert_eq!(wall.blocks(), 20);
///
/// assert!(LiveStep::new(&json!({"do": "wait", "for": "2s"})).is_err());
/// # Ok::<(), petwright::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LiveStep {
    pub(super) content: LiveStepContent,
    /// What a recording writes.
    pub(super) recorded: Spelling,
    blocks: u64,
}

#[derive(Clone, Debug)]
pub(super) enum LiveStepContent {
    Action(Action),
    Moves(Vec<CheckedMove>),
    Call(Call),
}

#[derive(Clone, Debug)]
pub(super) enum Spelling {
    Json(Json),
    /// As it came, for a step that is too large to be worth laying out.
    Text(String),
}

impl LiveStep {
    /// Reads an [`Action`], or JSON that is written as a scenario's step.
    pub fn new(step: &impl Serialize) -> Result<Self, Error> {
        // Through text, since raw JSON may repeat a key, which a value couldn't show.
        Self::from_text(&serde_json::to_string(step).map_err(|cause| error!(Invalid, "{cause}"))?)
    }

    pub(crate) fn from_text(text: &str) -> Result<Self, Error> {
        let as_written = || Spelling::Text(text.into());
        match PlainAction::read(text) {
            Some(PlainAction::Moves(moves)) => {
                Ok(Self { content: LiveStepContent::Moves(moves), recorded: as_written(), blocks: 0 })
            }
            Some(PlainAction::Terrain(terrain)) => Self::of_checked_action(terrain.into(), as_written()),
            None => Self::read_forgivingly(text),
        }
    }

    fn read_forgivingly(text: &str) -> Result<Self, Error> {
        let mut recorded = Document::parse_part(text, DEPTH_IN_SCENARIO)?;
        match json::respell_and_read(&mut recorded).map_err(Error::with_path_spelt_out)? {
            Step::Act(action) => Self::of_checked_action(action, Spelling::Json(recorded)),
            Step::Call(call) if call.returns.is_none() && call.fails.is_none() => Ok(Self {
                content: LiveStepContent::Call((&call).into()),
                recorded: Spelling::Json(recorded),
                blocks: 0,
            }),
            Step::Call(_) => bail!(Invalid, "`returns` and `fails` are only for a scenario file"),
            _ => bail!(Invalid, "`{}` is only for a scenario file", recorded["do"].as_str().unwrap_or_default()),
        }
    }

    /// How many blocks it fills, for a server that limits what it is asked.
    pub fn blocks(&self) -> u64 {
        self.blocks
    }

    /// How many sections it touches. A thin box costs far more than its blocks would say, and a cube far less.
    pub(crate) fn sections(&self) -> u64 {
        let region = match &self.content {
            LiveStepContent::Action(Action::Place(place)) => place.region().ok(),
            LiveStepContent::Action(Action::Terrain(terrain)) => terrain.region().ok(),
            _ => None,
        };
        region.map_or(0, |region| region.sections().volume() as u64)
    }

    pub(crate) fn forgets_terrain(&self) -> bool {
        matches!(&self.content, LiveStepContent::Action(Action::Place(place)) if name::same(&place.block, UNKNOWN))
    }

    pub(crate) fn from_action(action: Action) -> Result<Self, Error> {
        let mut recorded = action_as_recorded(&action);
        check_for_replay(&mut recorded)?;
        Self::of_checked_action(action, Spelling::Json(recorded))
    }

    pub(crate) fn from_call(mut call: Call) -> Result<Self, Error> {
        let mut recorded = json!({
            "do": "call",
            "by": call.by,
            "as": call.owner,
            "guest": call.guest,
            "command": call.command,
            "args": call.args,
        });
        check_for_replay(&mut recorded)?;
        // A replay reads `args` with its numbers tidied and without its remarks, and the guest must get the same now.
        call.args = recorded["args"].clone();
        Ok(Self { content: LiveStepContent::Call(call), recorded: Spelling::Json(recorded), blocks: 0 })
    }

    fn of_checked_action(action: Action, recorded: Spelling) -> Result<Self, Error> {
        let blocks = action.volume().map_err(Error::with_path_spelt_out)? as u64;
        Ok(Self { content: LiveStepContent::Action(action), recorded, blocks })
    }
}

/// The step as a person would write it: without the defaults that serde spells out, and with `who` first.
fn action_as_recorded(action: &Action) -> Json {
    let mut recorded = json!(action);
    let Json::Object(keys) = &mut recorded else { return recorded };
    match action {
        Action::Spawn(spawn) if spawn.yaw == 0.0 => keys.retain(|key, _| key != "yaw"),
        Action::Place(place) if place.state.is_empty() => keys.retain(|key, _| key != "state"),
        _ => {}
    }
    if matches!(action, Action::Place(_) | Action::Break { .. })
        && let Some(who) = keys.shift_remove("who")
    {
        keys.shift_insert(1, "who".into(), who);
    }
    recorded
}

/// Refuses a step that `run` would refuse in a recording, and tidies it as reading that would.
fn check_for_replay(recorded: &mut Json) -> Result<(), Error> {
    Document::tidy_part(recorded, DEPTH_IN_SCENARIO)?;
    // Some ranges, such as that of a time of day, are only in the schema.
    json::respell_and_read::<Step>(recorded).map_err(Error::with_path_spelt_out)?;
    Ok(())
}
