//! What a tab and the server say to each other.

use std::collections::BTreeMap;
use std::fmt;

use petwright::{Position, Target, Time};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::limits;
use crate::feed::Frame;
use crate::profile::ProfileTable;

/// All that a tab may ask for.
pub enum TabRequest {
    Action(PlayerAction),
    Control(ServerControl),
}

/// Something done in the world. None says who does it: that is always the tab's own player.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
pub enum PlayerAction {
    Walk { to: Position },
    Hold { item: Option<String> },
    Use { on: Option<Target>, hold: Option<bool> },
    Throw { to: Position },
    PickUp { target: String },
    Place { block: String, at: Position },
    Break { at: Position },
    Posture { sneaking: bool, sleeping: bool },
    Respawn {},
    Call { guest: String, command: String, args: Option<Value> },
    Time { time: Option<Time>, cycle: Option<bool> },
}

/// Something done to the server.
#[derive(Deserialize)]
#[serde(tag = "control", rename_all = "kebab-case", deny_unknown_fields)]
pub enum ServerControl {
    Pause {},
    Resume {},
    Step {},
    Record {},
}

impl TabRequest {
    /// Also returns the message's `id`, which its reply repeats.
    pub fn parse(text: &str) -> (Value, Result<Self, String>) {
        let mut keys: Map<_, _> = match serde_json::from_str(text) {
            Ok(keys) => keys,
            Err(cause) => return (Value::Null, Err(format!("a request is a JSON object: {cause}"))),
        };
        let id = keys.shift_remove("id").unwrap_or_default();
        let request = if keys.contains_key("control") {
            serde_json::from_value(keys.into()).map(Self::Control)
        } else {
            serde_json::from_value(keys.into()).map(Self::Action)
        };
        (id, request.map_err(|cause| format!("a tab can't ask for this: {cause}")))
    }
}

/// Where the reply to a tab's request goes.
#[derive(Clone)]
pub struct ReplyAddress {
    pub tab: u64,
    /// The `id` that the tab gave, which the reply repeats.
    pub request_id: Value,
}

/// All that a tab is told.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum ServerMessage<'a> {
    /// `seat` is the key with which the tab can be this player again, and `returning` says that it has just done so.
    Welcome {
        you: &'a str,
        seat: String,
        returning: bool,
    },
    Status(&'a ServerStatus),
    Frame(Frame),
    Profile(&'a ProfileTable),
    Reply {
        id: Value,
        result: Value,
    },
    Refusal {
        id: Value,
        error: String,
    },
}

impl ServerMessage<'_> {
    pub fn reply(id: Value, outcome: Result<Value, String>) -> Self {
        match outcome {
            Ok(result) => Self::Reply { id, result },
            Err(error) => Self::Refusal { id, error },
        }
    }
}

/// What every tab shares, beside the world.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ServerStatus {
    pub paused: bool,
    pub guests: Vec<String>,
    pub items: Vec<String>,
    pub blocks: Vec<String>,
    /// What is wrong just now, by the file or thing that it is wrong with.
    pub troubles: BTreeMap<String, String>,
}

/// Why the server closes a tab's socket.
#[derive(Debug)]
pub enum CloseReason {
    Stopping,
    Full,
    Busy,
    Replaced,
    TooSlow,
    Silent,
    TooFast,
    Unreadable(String),
    CannotJoin(String),
}

impl fmt::Display for CloseReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stopping => write!(f, "the server has stopped"),
            Self::Full => write!(f, "the world is at its limit of {} tabs", limits::PLAYERS),
            Self::Busy => write!(f, "the world is too busy"),
            Self::Replaced => write!(f, "another tab has taken over this player"),
            Self::TooSlow => write!(f, "this tab fell too far behind"),
            Self::Silent => write!(f, "this tab was silent for {} seconds", limits::SILENCE.as_secs()),
            Self::TooFast => {
                write!(f, "this tab went over the limit of {} messages a second", limits::MESSAGES_A_SECOND)
            }
            Self::Unreadable(cause) => write!(f, "a message can't be read: {cause}"),
            Self::CannotJoin(cause) => write!(f, "this player can't join: {cause}"),
        }
    }
}
