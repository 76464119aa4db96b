//! A kind of block as a manifest declares it.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::blocks::BlockKind;
use crate::error::{Result, bail};
use crate::json::{self, Object};
use crate::model::block::{BlockForm, BlockTrait};
use crate::model::name;
use crate::model::shape::Shape;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BlockDeclaration {
    shape: Shape,
    /// How far above the floor of its cell it starts. The default is 0.
    bottom: Option<f64>,
    /// How far above the floor of its cell it ends, up to 1.5. The default is 1.
    top: Option<f64>,
    /// What it is, besides what follows from its shape.
    #[schemars(length(max = 16))]
    traits: Option<Vec<BlockTrait>>,
    /// The keys that its state has, with their defaults.
    state: Object,
    /// What the numbers in its state may be, by key.
    pub(super) ranges: IndexMap<String, StateRange>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct StateRange {
    min: f64,
    max: f64,
    #[serde(default)]
    whole: bool,
}

impl BlockDeclaration {
    /// What guests must agree on to share it, and what a snapshot keeps.
    pub(crate) fn kind(&self) -> BlockKind {
        let form = BlockForm { shape: self.shape, bottom: self.bottom, top: self.top, traits: self.traits.clone() };
        BlockKind::new(form, self.state.clone().into())
    }

    /// Refuses a range that isn't for a number of its state, or doesn't hold that number's default.
    pub(crate) fn check_ranges(&self) -> Result<()> {
        let defaults: IndexMap<_, _> = self.state.iter().map(|(key, default)| (name::fold(key), default)).collect();
        for (key, range) in &self.ranges {
            let Some(default) = defaults.get(&name::fold(key)) else {
                return Err(name::unknown("state key", key, self.state.keys()));
            };
            let Some(default) = default.as_f64() else { bail!(Invalid, "the default of `{key}` isn't a number") };
            range.check(default).map_err(|error| error.context(format_args!("the default of `{key}`")))?;
        }
        Ok(())
    }
}

impl StateRange {
    pub(super) fn check(&self, number: f64) -> Result<()> {
        json::in_range(number, self.min, self.max)?;
        if self.whole && number.fract() != 0.0 {
            bail!(Invalid, "expected a whole number, found {number}");
        }
        Ok(())
    }
}
