//! What a game and the bridge say to each other. It is frozen: a change that a game could notice takes a new version.

use std::collections::BTreeMap;
use std::fmt::Display;

use axum::Json;
use axum::body::Bytes;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use petwright::internal::{action_step, forgets_terrain, sections_touched, step_from_text};
use petwright::scenario::LiveStep;
use petwright::{Action, Error, ErrorKind, Event};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value, json};
use serde_path_to_error::Segment;

use crate::serve::limits;

const VERSION: u64 = 1;
const LONGEST_SESSION: usize = 64;
const MOST_TICKS: u64 = 20;

/// An exchange of which every part is well formed, and within the limits.
pub struct Exchange {
    pub(super) session: String,
    pub(super) sequence: u64,
    /// The one that opens a session starts with this.
    pub(super) reset: Option<LiveStep>,
    pub(super) steps: Vec<LiveStep>,
    pub(super) ticks: u64,
    /// As it came, to know a repeat by.
    pub(super) body: Bytes,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ExchangeFields<'a> {
    version: Value,
    session: String,
    sequence: Value,
    clock: Option<Value>,
    ticks: Option<Value>,
    /// As text, in which a repeated key still shows.
    #[serde(borrow)]
    actions: Option<Vec<&'a RawValue>>,
}

impl Exchange {
    pub fn parse(body: Bytes) -> Result<Self, ExchangeError> {
        let text = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body);
        let ExchangeFields { session, sequence, clock, ticks, actions, .. } = match serde_json::from_slice::<
            ExchangeFields,
        >(text)
        {
            // Serde would also take a list for the object.
            Ok(fields) if fields.version.as_f64() == Some(VERSION as f64) && !text.trim_ascii().starts_with(b"[") => {
                fields
            }
            _ => return Err(explain_unreadable(text)),
        };
        if !(1..=LONGEST_SESSION).contains(&session.len()) {
            return Err(ExchangeError::malformed(format_args!("`session` must be 1 to {LONGEST_SESSION} bytes")));
        }
        let sequence = whole_number("sequence", &sequence, 1 << 53)?;
        let ticks = whole_number("ticks", &ticks.unwrap_or(1.into()), MOST_TICKS)?;
        let clock = whole_number("clock", &clock.unwrap_or(0.into()), 1 << 52)?;
        let mut reset = None;
        if sequence == 0 {
            reset = Some(action_step(Action::reset(clock)).map_err(ExchangeError::malformed)?);
        }
        let steps = read_steps(&actions.unwrap_or_default())?;
        Ok(Self { session, sequence, reset, steps, ticks, body })
    }
}

/// Why this is not an exchange of this version.
fn explain_unreadable(text: &[u8]) -> ExchangeError {
    let keys: BTreeMap<String, &RawValue> = match serde_json::from_slice(text) {
        Ok(keys) => keys,
        Err(cause) => {
            let message = format_args!("an exchange is a JSON object: {cause}");
            return ExchangeError::malformed(message).blaming(unreadable_action(text));
        }
    };
    // Another version may have other keys, so this comes first.
    if let Some(version) = keys.get("version")
        && version.get().parse() != Ok(VERSION as f64)
    {
        let message = format!("this host speaks version {VERSION} of the bridge, not {:.40}", version.get());
        return ExchangeError::new(StatusCode::BAD_REQUEST, "version", message);
    }
    let cause = serde_json::from_slice::<ExchangeFields>(text).err();
    ExchangeError::malformed(cause.map(|cause| cause.to_string()).unwrap_or_default())
}

/// The index of the action in which the text stops being JSON that can be read, if it is in one.
fn unreadable_action(text: &[u8]) -> Option<usize> {
    let error = serde_path_to_error::deserialize::<_, ExchangeFields>(&mut Deserializer::from_slice(text)).err()?;
    match error.path().iter().nth(1)? {
        Segment::Seq { index } if error.path().to_string().starts_with("actions[") => Some(*index),
        _ => None,
    }
}

/// Some languages write every number as a float.
fn whole_number(key: &str, value: &Value, most: u64) -> Result<u64, ExchangeError> {
    match value.as_f64() {
        Some(number) if number.fract() == 0.0 && (0.0..=most as f64).contains(&number) => Ok(number as u64),
        _ => Err(ExchangeError::malformed(format_args!("`{key}` must be a whole number from 0 to {most}"))),
    }
}

fn read_steps(actions: &[&RawValue]) -> Result<Vec<LiveStep>, ExchangeError> {
    if actions.len() > limits::EXCHANGE_ACTIONS {
        return Err(ExchangeError::too_large(format_args!("{} actions", limits::EXCHANGE_ACTIONS)));
    }
    let mut steps = Vec::new();
    for (index, action) in actions.iter().enumerate() {
        steps.push(step_from_text(action.get()).map_err(|error| ExchangeError::bad_action(index, &error))?);
    }
    let sections = |is_forgetting: bool| {
        let such_steps = steps.iter().filter(|step| forgets_terrain(step) == is_forgetting);
        such_steps.map(sections_touched).fold(0, u64::saturating_add)
    };
    if sections(false) > limits::SECTIONS_FILLED {
        return Err(ExchangeError::too_large(format_args!("{} sections filled", limits::SECTIONS_FILLED)));
    }
    if sections(true) > limits::SECTIONS_FORGOTTEN {
        return Err(ExchangeError::too_large(format_args!("{} sections forgotten", limits::SECTIONS_FORGOTTEN)));
    }
    Ok(steps)
}

#[derive(Serialize)]
pub(super) struct ExchangeReply<'a> {
    version: u64,
    sequence: u64,
    tick: u64,
    results: Vec<ActionResult>,
    events: Vec<&'a Event>,
    #[serde(skip_serializing_if = "Option::is_none")]
    catalogue: Option<&'a Value>,
}

impl<'a> ExchangeReply<'a> {
    pub(super) fn new(
        sequence: u64,
        tick: u64,
        results: Vec<ActionResult>,
        events: Vec<&'a Event>,
        catalogue: Option<&'a Value>,
    ) -> Self {
        Self { version: VERSION, sequence, tick, results, events, catalogue }
    }

    pub(super) fn into_bytes(self) -> Bytes {
        /// About what a pet's move takes.
        const BYTES_PER_EVENT: usize = 100;
        let mut bytes = Vec::with_capacity(BYTES_PER_EVENT * self.events.len());
        serde_json::to_writer(&mut bytes, &self).map_or(Bytes::new(), |()| bytes.into())
    }
}

/// How one action went.
#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ActionResult {
    Result(Value),
    Error { code: &'static str, message: String },
}

impl From<Result<Value, Error>> for ActionResult {
    fn from(result: Result<Value, Error>) -> Self {
        match result {
            Ok(value) => Self::Result(value),
            Err(error) => Self::Error { code: error.kind().code(), message: error.to_string() },
        }
    }
}

/// Why an exchange changed nothing.
pub struct ExchangeError {
    status: StatusCode,
    error: Value,
}

impl ExchangeError {
    fn new(status: StatusCode, code: &'static str, message: impl Display) -> Self {
        Self { status, error: json!({"code": code, "message": message.to_string()}) }
    }

    pub(super) fn malformed(cause: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "malformed", cause)
    }

    fn bad_action(index: usize, error: &Error) -> Self {
        let message = format!("`actions.{index}`: {error}");
        let refusal = match error.kind() {
            ErrorKind::Limit => Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too-large", message),
            _ => Self::malformed(message),
        };
        refusal.blaming(Some(index))
    }

    fn blaming(mut self, action: Option<usize>) -> Self {
        if let Some(index) = action {
            self.error["action"] = index.into();
        }
        self
    }

    pub(super) fn forbidden(cause: &str) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", cause)
    }

    pub(super) fn too_large(limit: impl Display) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too-large", format_args!("the exchange is over the limit of {limit}"))
    }

    pub(super) fn too_fast() -> Self {
        let message = format_args!("this is over the limit of {} exchanges a second", limits::MESSAGES_A_SECOND);
        Self::new(StatusCode::TOO_MANY_REQUESTS, "too-fast", message)
    }

    pub(super) fn busy() -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "busy", "the host is stopping, or too much is waiting")
    }

    pub(super) fn unknown_session() -> Self {
        let message =
            "the host doesn't know this session; open a new one, with `sequence` 0, and send everything again";
        Self::new(StatusCode::CONFLICT, "unknown-session", message)
    }

    pub(super) fn out_of_order(given: u64, last: u64) -> Self {
        let fault = if given == last { "was used for other bytes" } else { "is out of order" };
        Self::new(
            StatusCode::CONFLICT,
            "out-of-order",
            format_args!("`sequence` {given} {fault}; the next is {}", last + 1),
        )
    }

    pub(super) fn taken() -> Self {
        Self::new(StatusCode::CONFLICT, "taken", "another game is using this host")
    }
}

impl IntoResponse for ExchangeError {
    fn into_response(self) -> Response {
        (self.status, Json(json!({"error": self.error}))).into_response()
    }
}
