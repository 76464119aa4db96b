//! `wit/sight.wit`.

use super::{ImportResult, cost};
use crate::json;
use crate::runtime::bindings::wit::sight;
use crate::runtime::guests::Context;
use crate::world::entity::EntityId;
use crate::world::motion;

impl sight::Host for Context {
    fn in_line(&mut self, viewer: u64, range: f64) -> ImportResult<Vec<u64>> {
        let viewer = self.entity(viewer, cost::EVENT)?;
        let range = json::in_range(range, 0.0, super::entity::MAX_RANGE)?;
        Ok(motion::in_line_of_sight(self.world(), viewer, range).into_iter().map(EntityId::bits).collect())
    }
}
