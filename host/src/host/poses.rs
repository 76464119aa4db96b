//! A mirror's step with handles and slices, in place of ids and events.

use std::mem::take;

use crate::{Error, Handle, Host, Pose};

impl Host {
    /// The handle of the entity that has this id now.
    pub fn handle(&self, id: &str) -> Option<Handle> {
        self.world().entities.get(id).map(|id| Handle::from_bits(id.bits()))
    }

    /// An entity's id, unless it has gone.
    pub fn id(&self, entity: Handle) -> Option<&str> {
        let entities = &self.world().entities;
        entities.with_number(entity.to_bits()).map(|id| entities.label(id).as_str())
    }

    /// Tells a mirror where the game's entities are now, as [`Action::moves`](crate::Action::moves) does.
    ///
    /// It returns false if it passed over any that has gone, or that a guest has just moved. If it fails, none is moved.
    pub fn report_poses(&mut self, poses: &[Pose]) -> Result<bool, Error> {
        self.with_runtime(|runtime| runtime.report(|world| world.report_poses(poses)))
            .map_err(Error::with_path_spelt_out)
    }

    /// Ticks a mirror, and returns the pose of each entity that has moved or turned without the game's knowing.
    ///
    /// Those are left out of the `update` events, which bring all else as they do after [`Self::tick`]. An entity that
    /// is new, or in another world, has its pose in its `update` instead.
    ///
    /// ```
    /// use petwright::{Call, Compiler, Host, Mirror, Pose, Spawn};
    /// use serde_json::json;
    ///
    /// let pets = Compiler::new()?.built_in("pets")?;
    /// let mut host = Host::builder().mirror(Mirror::HostWalks).world("field", "grass").guest(pets, json!({})).build()?;
    /// host.apply(&Spawn::new("ana", "player", [0.0; 3]).with("permissions", ["petwright.pet.*"]).into())?;
    /// host.call(&Call::new("pets", "select", json!({"player": "ana", "pet": "fox"})))?;
    /// let [ana, fox] = ["ana", "ana/pet"].map(|id| host.handle(id).unwrap());
    ///
    /// let mut fox_at = [0.0; 3];
    /// for step in 0..100 {
    ///     host.report_poses(&[Pose { entity: ana, at: [0.2 * f64::from(step), 0.0, 0.0], yaw: -90.0 }])?;
    ///     for pose in host.tick_poses()? {
    ///         assert_eq!(pose.entity, fox);
    ///         fox_at = pose.at;
    ///     }
    /// }
    /// assert!(fox_at[0] > 15.0);
    /// # Ok::<(), petwright::Error>(())
    /// ```
    pub fn tick_poses(&mut self) -> Result<&[Pose], Error> {
        self.world().check_has_poses()?;
        let mut poses = take(&mut self.poses);
        poses.clear();
        self.with_runtime(|runtime| runtime.tick(Some(&mut poses)));
        self.poses = poses;
        Ok(&self.poses)
    }
}
