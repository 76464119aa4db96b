//! One named world, such as `overworld`: its terrain, time and weather.

use std::ops::{Index, IndexMut};

use super::blocks::BlockId;
use super::grid::Grid;
use super::terrain::Terrain;
use super::{Notice, Topic, World};
use crate::action::{Deed, Difficulty, Moon, Sky, Time};
use crate::error::{At, Result, bail};
use crate::event::fields;
use crate::json::{self, Json, Object};
use crate::name;

const DAY_LENGTH: u32 = 24_000;
const NIGHT: std::ops::Range<u32> = 13_000..23_000;
pub(super) const MAX_REALMS: usize = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RealmId(pub(crate) u16);

pub(crate) struct Realm {
    pub(crate) name: String,
    pub(crate) terrain: Terrain,
    pub(super) grid: Grid,
    pub(super) time: u32,
    pub(super) cycle: bool,
    pub(super) moon: Moon,
    pub(super) rain: bool,
    pub(super) difficulty: Difficulty,
    pub(super) temperature: f64,
}

impl Realm {
    fn new(name: String, ground: BlockId) -> Self {
        Self {
            name,
            terrain: Terrain::on(ground),
            grid: Grid::default(),
            time: 6_000,
            cycle: false,
            moon: Moon::New,
            rain: false,
            difficulty: Difficulty::Normal,
            temperature: 20.0,
        }
    }

    /// Makes it as it was when new, once its entities have gone.
    pub(super) fn clear(&mut self) {
        let revision = self.terrain.revision + 1;
        *self = Self::new(std::mem::take(&mut self.name), self.terrain.ground());
        self.terrain.revision = revision;
    }

    pub(super) fn tick(&mut self) {
        if self.cycle {
            self.time = (self.time + 1) % DAY_LENGTH;
            if self.time == 0 {
                self.moon = next_phase(self.moon);
            }
        }
    }

    pub(super) fn is_night(&self) -> bool {
        NIGHT.contains(&self.time)
    }

    pub(crate) fn describe_sky(&self) -> Json {
        serde_json::json!({
            "time": self.time,
            "night": self.is_night(),
            "cycle": self.cycle,
            "moon": self.moon,
            "rain": self.rain,
            "difficulty": self.difficulty,
            "temperature": self.temperature,
        })
    }
}

fn next_phase(moon: Moon) -> Moon {
    use Moon::*;
    [WaxingCrescent, FirstQuarter, WaxingGibbous, Full, WaningGibbous, LastQuarter, WaningCrescent, New][moon as usize]
}

impl World {
    /// Adds a world. `ground` is a block's name, or `none`.
    pub(crate) fn add_realm(&mut self, name: &str, ground: &str) -> Result<()> {
        let name = name::check_and_fold("world's name", name)?.into_owned();
        if self.realms.contains_key(&name) {
            bail!(Conflict, "there is already a world `{name}`");
        }
        if self.realms.len() >= MAX_REALMS {
            bail!(Limit, "the host is at its limit of {MAX_REALMS} worlds");
        }
        let ground =
            self.blocks.intern(if name::same(ground, "none") { "air" } else { ground }, &Object::new()).at("ground")?;
        self.realms.insert(name.clone(), Realm::new(name, ground));
        Ok(())
    }

    /// The fields of a `sky` event.
    pub(crate) fn describe_realm(&self, id: RealmId) -> Object {
        let ground = Some(&*self.blocks[self[id].terrain.ground()].kind).filter(|&kind| kind != "air");
        let mut fields = fields!("world": self[id].name.as_str(), "ground": ground.unwrap_or("none"));
        if let Json::Object(sky) = self[id].describe_sky() {
            fields.extend(sky);
        }
        fields
    }

    pub(crate) fn realm_names(&self) -> impl Iterator<Item = &String> {
        self.realms.keys()
    }

    pub(crate) fn find_realm(&self, name: &str) -> Result<RealmId> {
        let index = self.realms.get_index_of(&*name::fold(name));
        index.map(|index| RealmId(index as u16)).ok_or_else(|| name::unknown("world", name, self.realms.keys()))
    }

    /// The world named, or else the fallback, or else the first.
    pub(crate) fn realm_or(&self, name: Option<&str>, fallback: Option<RealmId>) -> Result<RealmId> {
        name.map_or(Ok(fallback.unwrap_or_default()), |name| self.find_realm(name).at("world"))
    }

    /// Checks an id that a guest gave.
    pub(crate) fn resolve_realm(&self, index: u32) -> Result<RealmId> {
        if index as usize >= self.realms.len() {
            bail!(Invalid, "there is no world number {index}");
        }
        Ok(RealmId(index as u16))
    }

    pub(super) fn set_sky(&mut self, sky: &Sky) -> Result<()> {
        let id = self.realm_or(sky.world.as_deref(), None)?;
        let realm = &mut self[id];
        realm.temperature =
            json::in_range(sky.temperature.unwrap_or(realm.temperature), -1000.0, 1000.0).at("temperature")?;
        realm.time = match sky.time {
            None => realm.time,
            Some(Time::Day) => 6_000,
            Some(Time::Night) => 18_000,
            Some(Time::Tick(tick)) => tick % DAY_LENGTH,
        };
        realm.cycle = sky.cycle.unwrap_or(realm.cycle);
        realm.moon = sky.moon.unwrap_or(realm.moon);
        realm.rain = sky.rain.unwrap_or(realm.rain);
        realm.difficulty = sky.difficulty.unwrap_or(realm.difficulty);
        self.notify(Notice::general(Topic::Sky).with(fields!("world": id.0)));
        if sky.difficulty == Some(Difficulty::Peaceful) && self.mirror.is_none() {
            for hostile in self.entities.ids_where(|body| body.realm == id && self.species[body.species].hostile) {
                self.attempt(self.try_by(hostile, Deed::Despawn).because("peaceful"));
            }
        }
        Ok(())
    }
}

impl Index<RealmId> for World {
    type Output = Realm;

    fn index(&self, id: RealmId) -> &Realm {
        &self.realms[usize::from(id.0)]
    }
}

impl IndexMut<RealmId> for World {
    fn index_mut(&mut self, id: RealmId) -> &mut Realm {
        &mut self.realms[usize::from(id.0)]
    }
}
