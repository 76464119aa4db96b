//! Reading a species table from a file.

use std::path::Path;

use crate::SpeciesTable;
use crate::json::{Document, InputError};

impl SpeciesTable {
    /// Reads an `entities.json` from the npm package `minecraft-data`, or an object of species as a
    /// scenario writes them.
    pub fn open(file: impl AsRef<Path>) -> Result<Self, InputError> {
        let document = Document::open(file.as_ref())?;
        Self::from_json(document.parse()?).map_err(|error| document.locate(&error))
    }
}
