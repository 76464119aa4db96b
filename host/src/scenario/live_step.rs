//! One step for a live session, read before it is played.

use std::path::Path;

use serde::Serialize;

use super::format::Step;
use crate::error::{Error, bail, error};
use crate::json::{self, Document, Json};
use crate::{Action, Call};

/// An action or a `call` that is well formed. Whether it can be done shows when it is [played](super::Live::play).
#[derive(Clone, Debug)]
pub struct LiveStep {
    /// What a recording writes.
    pub(super) source: Json,
    pub(super) deed: Deed,
    blocks: u64,
}

#[derive(Clone, Debug)]
pub(super) enum Deed {
    Act(Action),
    Call(Call),
}

impl LiveStep {
    /// Reads an [`Action`], or JSON that is written as a scenario's step.
    pub fn new(step: &impl Serialize) -> Result<Self, Error> {
        let mut source = as_read_back(step)?;
        match json::respell_and_read(&mut source).map_err(Error::with_path_spelt_out)? {
            Step::Act(action) => {
                let blocks = action.volume().map_err(Error::with_path_spelt_out)? as u64;
                Ok(Self { source, deed: Deed::Act(action), blocks })
            }
            Step::Call(call) if call.returns.is_none() && call.fails.is_none() => {
                Ok(Self { source, deed: Deed::Call((&call).into()), blocks: 0 })
            }
            Step::Call(_) => bail!(Invalid, "`returns` and `fails` are only for a scenario file"),
            _ => bail!(Invalid, "`{}` is only for a scenario file", source["do"].as_str().unwrap_or_default()),
        }
    }

    /// How many blocks it fills, for a server that limits what it is asked.
    pub fn blocks(&self) -> u64 {
        self.blocks
    }
}

/// A step as a replay will find it in the file, where numbers are tidied and some JSON is refused.
fn as_read_back(step: &impl Serialize) -> Result<Json, Error> {
    let step = serde_json::to_string(step).map_err(|cause| error!(Invalid, "{cause}"))?;
    let text = format!(r#"{{"steps": [{step}]}}"#);
    match Document::from_bytes(Path::new(""), text.as_bytes()).and_then(|document| document.parse()) {
        Ok(mut file) => Ok(file["steps"][0].take()),
        Err(error) => bail!(Invalid, "{}", error.message),
    }
}
