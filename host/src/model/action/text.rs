//! Reading an action from text, where most of the text may be one long list.
//!
//! The forgiving reader makes a JSON value of each number, and walks it beside a schema. That is too slow for the
//! thousands in a `move` or a `terrain`. So if such a list is written plainly, it is parsed straight to its type, and
//! only the other keys are read forgivingly. This accepts nothing that the forgiving reader would refuse.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::str::FromStr;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use smol_str::SmolStr;

use super::{Action, Move, Position, Terrain};
use crate::Error;
use crate::json::{self, Document};

/// A scenario holds a step two levels down: in the list `steps`, in the file's object.
pub(crate) const DEPTH_IN_SCENARIO: usize = 2;

/// As [`Action::from_json`], but many times quicker for a large `move` or `terrain`.
///
/// ```
/// use petwright::Action;
///
/// assert_eq!(r#"{"do": "quit", "who": "ana"}"#.parse::<Action>()?, Action::quit("ana"));
/// # Ok::<(), petwright::Error>(())
/// ```
impl FromStr for Action {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match PlainAction::read(text) {
            Some(PlainAction::Moves(moves)) => Ok(Self::moves(moves.iter().map(Move::from))),
            Some(PlainAction::Terrain(terrain)) => Ok(terrain.into()),
            None => Self::from_json(Document::parse_part(text, DEPTH_IN_SCENARIO)?),
        }
    }
}

/// An action whose list was written plainly.
pub(crate) enum PlainAction {
    Moves(Vec<CheckedMove>),
    Terrain(Terrain),
}

impl PlainAction {
    /// Anything else is for the forgiving reader to take or explain.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let Parts { list, other_keys } = serde_json::from_str(text).ok()?;
        let list = list?;
        match (json::read(Document::parse_part(&other_keys, DEPTH_IN_SCENARIO).ok()?).ok()?, list) {
            (Action::Move { .. }, List::Moves(moves)) => Some(Self::Moves(moves)),
            (Action::Terrain(terrain), List::Runs(runs)) => {
                let runs = runs.into_iter().map(|run| run.map(|whole| whole.0)).collect();
                Some(Self::Terrain(Terrain { runs, ..terrain }))
            }
            _ => None,
        }
    }
}

struct Parts {
    list: Option<List>,
    /// The action as text, with its list emptied.
    other_keys: String,
}

enum List {
    Moves(Vec<CheckedMove>),
    Runs(Vec<[Whole; 2]>),
}

impl<'de> Deserialize<'de> for Parts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(PartsVisitor)
    }
}

struct PartsVisitor;

impl<'de> Visitor<'de> for PartsVisitor {
    type Value = Parts;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an action")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut keys: A) -> Result<Parts, A::Error> {
        let mut list = None;
        let mut other_keys = String::new();
        // A key that can be borrowed has no escapes, so it can be written out again as it is.
        while let Some(key) = keys.next_key::<&str>()? {
            let mut value = "[]";
            match key {
                "entities" => list = Some(List::Moves(keys.next_value()?)),
                "runs" => list = Some(List::Runs(keys.next_value()?)),
                _ => value = keys.next_value::<&RawValue>()?.get(),
            }
            let mark = if other_keys.is_empty() { '{' } else { ',' };
            write!(other_keys, "{mark}\"{key}\":{value}").map_err(de::Error::custom)?;
        }
        Ok(Parts { list, other_keys: other_keys + "}" })
    }
}

/// A [`Move`] whose place is within the world. A short id takes no allocation.
#[derive(Clone, Debug)]
pub(crate) struct CheckedMove {
    pub(crate) who: SmolStr,
    pub(crate) to: Position,
    pub(crate) yaw: Option<f64>,
}

impl From<&CheckedMove> for Move {
    fn from(CheckedMove { who, to, yaw }: &CheckedMove) -> Self {
        Self { who: who.as_str().into(), to: *to, yaw: *yaw }
    }
}

/// Only from an object, and not from the list that serde would also take for a struct.
impl<'de> Deserialize<'de> for CheckedMove {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(MoveVisitor)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MoveKeys<'a> {
    #[serde(borrow)]
    who: Cow<'a, str>,
    to: Position,
    yaw: Option<f64>,
}

struct MoveVisitor;

impl<'de> Visitor<'de> for MoveVisitor {
    type Value = CheckedMove;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a move")
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<CheckedMove, A::Error> {
        let MoveKeys { who, to, yaw } = MoveKeys::deserialize(MapAccessDeserializer::new(keys))?;
        to.point().map_err(de::Error::custom)?;
        // The forgiving reader takes -0.0 for 0, and a recording is replayed with that one.
        let tidy = |number: f64| number + 0.0;
        Ok(CheckedMove { who: SmolStr::new(who), to: to.0.map(tidy).into(), yaw: yaw.map(tidy) })
    }
}

/// Some languages write every number as a float.
struct Whole(u32);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(deserializer)?;
        let whole = number as u32;
        if f64::from(whole) == number { Ok(Self(whole)) } else { Err(de::Error::custom("expected a whole number")) }
    }
}
