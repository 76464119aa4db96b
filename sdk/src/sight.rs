use crate::bindings::wit::sight as wit;
use crate::{Entity, Result};

impl Entity {
    /// The entities that its line of sight meets before any block, nearest first, of those whose
    /// centres are within `range` of its own.
    pub fn in_line_of_sight(self, range: f64) -> Result<Vec<Self>> {
        Ok(wit::in_line(self.0, range)?.into_iter().map(Self).collect())
    }
}
