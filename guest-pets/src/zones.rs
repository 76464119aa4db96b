//! The worlds and boxes in which a player has no pet, and which no pet enters.

use petwright_sdk::{Cell, EntityMap, Error, Result, Vec3, World};

use crate::config::{Config, nearest};

pub struct NoPetZones {
    worlds: Vec<World>,
    boxes: Vec<(Option<World>, Cell, Cell)>,
    /// Whether each player was in one, when last seen.
    pub was_inside: EntityMap<bool>,
}

impl NoPetZones {
    pub fn new(config: &Config) -> Result<Self> {
        let all = World::all()?;
        let worlds =
            (0..).zip(&config.disabled_worlds).map(|(index, name)| (name, format!("/disabled_worlds/{index}")));
        let regions = (0..)
            .zip(&config.disabled_regions)
            .filter_map(|(index, region)| Some((region.world.as_ref()?, format!("/disabled_regions/{index}/world"))));
        // Servers share one config but not their worlds, so only a near miss is known to be a mistake.
        for (name, path) in worlds.chain(regions).filter(|(name, _)| all.iter().all(|(_, known)| known != *name)) {
            let is_slip =
                |known: &&str| name.trim_end_matches(char::is_numeric) != known.trim_end_matches(char::is_numeric);
            if let Some(known) = nearest(name, all.iter().map(|(_, known)| &**known)).filter(is_slip) {
                return Err(Error::in_config(path, format!("unknown world `{name}`; did you mean `{known}`?")));
            }
        }
        let mut zones = Self { worlds: Vec::new(), boxes: Vec::new(), was_inside: EntityMap::default() };
        zones.locate(config).map(|()| zones)
    }

    /// Finds the zones among the worlds that there are now. A game may add more.
    pub fn locate(&mut self, config: &Config) -> Result<()> {
        let all = World::all()?;
        let find = |name: &String| all.iter().find(|(_, known)| known == name).map(|(world, _)| *world);
        self.worlds = config.disabled_worlds.iter().filter_map(find).collect();
        let boxes = config.disabled_regions.iter().filter_map(|region| {
            let world = region.world.as_ref().map_or(Some(None), |name| find(name).map(Some))?;
            Some((world, region.at.cell(), region.to.cell()))
        });
        self.boxes = boxes.collect();
        Ok(())
    }

    pub fn contain(&self, world: World, at: Vec3) -> bool {
        self.worlds.contains(&world)
            || self
                .boxes
                .iter()
                .any(|&(only, a, b)| only.is_none_or(|only| only == world) && at.cell().is_between(a, b))
    }

    pub fn have_boxes(&self) -> bool {
        !self.boxes.is_empty()
    }

    /// Whether a box is within this distance on every axis.
    pub fn are_near(&self, world: World, at: Vec3, distance: f64) -> bool {
        let is_near = |at: f64, a: i32, b: i32| {
            (f64::from(a.min(b)) - distance..f64::from(a.max(b)) + 1.0 + distance).contains(&at)
        };
        self.boxes.iter().any(|&(only, a, b)| {
            only.is_none_or(|only| only == world)
                && is_near(at.x, a.x, b.x)
                && is_near(at.y, a.y, b.y)
                && is_near(at.z, a.z, b.z)
        })
    }

    /// Whether a straight line enters a box.
    pub fn lie_between(&self, world: World, from: Vec3, to: Vec3) -> bool {
        const STRIDE: f64 = 0.25;
        if !self.have_boxes() || !self.are_near(world, from, from.distance(to)) {
            return false;
        }
        let strides = (from.distance(to) / STRIDE).ceil().max(1.0);
        (0..=strides as u32).any(|stride| self.contain(world, from + (to - from) * (f64::from(stride) / strides)))
    }
}
