//! A food or a treat that another owner adds.

use petwright_sdk::{Result, fold_name};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Addable;
use super::effects::Effects;
use super::words::{Pattern, check_name, check_number, require};
use crate::care::TOOLS;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewFood {
    #[schemars(extend("format" = "petwright:item"))]
    item: String,
    /// How many servings it makes in a bowl. With 0 it is only a treat. The default is 1.
    servings: Option<u32>,
    /// What it adds to needs when it is fed by hand. With none, it is only for bowls.
    #[serde(default)]
    pub needs: Effects,
    /// The pets that take it from a hand. The default is every living pet.
    pub pets: Option<Pattern>,
    /// What a pet says as it takes it.
    pub sound: Option<String>,
    /// Of several with one item, the lowest number counts. The default is 100.
    pub priority: Option<i32>,
}

impl Addable for NewFood {
    const NOUN: &str = "food";
    const MOST_PER_OWNER: usize = 64;

    fn name(&self) -> &str {
        &self.item
    }

    fn check(&self) -> Result<()> {
        require(!TOOLS.contains(&&*fold_name(&self.item)), "that item has another use with pets")?;
        check_number("servings", self.servings().into(), 0.0..=64.0)?;
        require(self.servings() > 0 || !self.needs.is_empty(), "with no `servings` and no `needs`, it is of no use")?;
        self.sound.iter().try_for_each(|sound| check_name("sound", sound))?;
        self.needs.check()
    }
}

impl NewFood {
    pub fn servings(&self) -> u32 {
        self.servings.unwrap_or(1)
    }
}
