use super::{Reply, cost};
use crate::json;
use crate::runtime::bindings::wit::sight;
use crate::runtime::instance::Context;
use crate::world::{Body, EntityId};

impl sight::Host for Context {
    fn in_line(&mut self, viewer: u64, range: f64) -> Reply<Vec<u64>> {
        let (viewer, range) =
            (self.entity(viewer, cost::EVENT)?, json::in_range(range, 0.0, super::entity::MAX_RANGE)?);
        let Body { realm, at, .. } = self.runtime.world.entities[viewer];
        self.charge(cost::LOOKUP * self.runtime.world.around(realm, at, range).count())?;
        Ok(self.world().in_line_of_sight(viewer, range).into_iter().map(EntityId::bits).collect())
    }
}
