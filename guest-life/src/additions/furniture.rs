//! A bed, bowl or toilet that another owner adds.

use petwright_sdk::{Result, fold_name};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Addable;
use super::effects::Effects;
use super::words::{Pattern, check_text, require};
use crate::furniture::Furniture;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewFurniture {
    #[schemars(extend("format" = "petwright:block"))]
    block: String,
    /// The built-in furniture that it serves as.
    pub like: Furniture,
    /// The default is the pets that use what it is like.
    pub pets: Option<Pattern>,
    /// What each use adds to needs, besides the usual.
    #[serde(default)]
    pub needs: Effects,
    /// Of several with one block, the lowest number counts. The default is 100.
    pub priority: Option<i32>,
}

impl Addable for NewFurniture {
    const NOUN: &str = "furniture";
    const MOST_PER_OWNER: usize = 32;

    fn name(&self) -> &str {
        &self.block
    }

    fn check(&self) -> Result<()> {
        let block = fold_name(&self.block);
        check_text("block", Some(&block), 64)?;
        require(!matches!(&*block, "" | "air"), "`block` must name a block")?;
        require(Furniture::named(&block).is_none(), "that block is built-in furniture")?;
        self.needs.check()
    }
}
