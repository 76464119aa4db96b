//! One host, with what C needs kept beside it.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use petwright::{Compiler, Event, Handle, Host, Plugin, Pose, Store};
use serde_json::{Value, json};

use crate::requests::{self, Cache, LoadOptions};
use crate::status::{Failure, PetwrightStatus, Result};

/// An entity of one host, from its spawn to its removal. It is never 0. To any of the next 2,047 hosts, it is an
/// entity that has been removed.
pub type PetwrightEntity = u64;

/// Where an entity is.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PetwrightPose {
    /// Which entity it is.
    pub entity: PetwrightEntity,
    /// The middle of its feet: x, y and z.
    pub at: [f64; 3],
    /// In degrees.
    pub yaw: f64,
}

/// A host's own handles leave the bits above these free.
const HANDLE_BITS: u32 = 53;

pub(crate) struct Session {
    pub(crate) host: Host,
    pub(crate) compiler: Compiler,
    /// Taken from the host, but not yet by the game.
    unread_events: VecDeque<Event>,
    /// Kept so that a steady step allocates nothing.
    reported_poses: Vec<Pose>,
    /// Mixed into the top of each handle, since every host gives its first entity the same one.
    stamp: u64,
}

impl Session {
    pub(crate) fn start(settings: &str) -> Result<Self> {
        let mut settings = requests::settings(settings)?;
        let compiler = match &settings.cache {
            None | Some(Cache::InUsersFolder(false)) => Compiler::new()?,
            Some(Cache::InUsersFolder(true)) => Compiler::with_cache(None)?,
            Some(Cache::In(folder)) => Compiler::with_cache(Some(folder))?,
        };

        let mut builder = Host::builder().seed(settings.seed);
        if let Some(mirror) = settings.mirror {
            builder = builder.mirror(mirror).without_terrain_events();
        }
        let guests = settings.guests.unwrap_or_else(|| Compiler::built_in_names().map(String::from).collect());
        for guest in &guests {
            let plugin = find_guest(&compiler, guest)?;
            if let Some(limits) = settings.limits.remove(plugin.name()) {
                builder = builder.limits(plugin.name(), limits);
            }
            let config = settings.config.remove(plugin.name()).unwrap_or_default();
            builder = builder.guest(plugin, config);
        }
        // A misspelt name would otherwise leave a stranger's guest without its limits.
        for (key, left_over) in [("config", settings.config.keys().next()), ("limits", settings.limits.keys().next())] {
            if let Some(name) = left_over {
                return Err(Failure::invalid(format!("`{key}` names `{name}`, but none of `guests` has that name")));
            }
        }
        if let Some(location) = &settings.store {
            builder = builder.store(Store::open(location)?);
        }
        static STARTED: AtomicU64 = AtomicU64::new(0);
        let stamp = STARTED.fetch_add(1, Ordering::Relaxed) << HANDLE_BITS;
        Ok(Self { host: builder.build()?, compiler, unread_events: VecDeque::new(), reported_poses: Vec::new(), stamp })
    }

    pub(crate) fn load(&mut self, plugin: Plugin, options: LoadOptions) -> Result {
        if let Some(limits) = options.limits {
            self.host.set_limits(plugin.name(), limits);
        }
        Ok(self.host.load(plugin, options.config)?)
    }

    pub(crate) fn tick(&mut self) {
        self.host.sync();
        self.host.tick();
    }

    pub(crate) fn tick_poses(&mut self) -> Result<impl ExactSizeIterator<Item = PetwrightPose>> {
        self.host.sync();
        let stamp = self.stamp;
        let poses = self.host.tick_poses()?.iter();
        Ok(poses.map(move |pose| PetwrightPose { entity: pose.entity.to_bits() ^ stamp, at: pose.at, yaw: pose.yaw }))
    }

    pub(crate) fn report_poses(&mut self, poses: &[PetwrightPose]) -> Result<bool> {
        self.reported_poses.clear();
        for (index, pose) in poses.iter().enumerate() {
            if pose.entity == 0 {
                return Err(Failure::invalid(format!("the entity of pose {index} is 0")));
            }
            let entity = Handle::from_bits(pose.entity ^ self.stamp);
            self.reported_poses.push(Pose { entity, at: pose.at, yaw: pose.yaw });
        }
        Ok(self.host.report_poses(&self.reported_poses)?)
    }

    pub(crate) fn next_event(&mut self) -> Option<Event> {
        if self.unread_events.is_empty() {
            self.unread_events = self.host.take_events().into();
        }
        self.unread_events.pop_front()
    }

    pub(crate) fn entity(&self, id: &str) -> Result<PetwrightEntity> {
        self.host.handle(id).map(|handle| handle.to_bits() ^ self.stamp).ok_or_else(|| no_entity(id))
    }

    pub(crate) fn id(&self, entity: PetwrightEntity) -> Result<&str> {
        if entity == 0 {
            return Err(Failure::invalid("`entity` is 0"));
        }
        let id = self.host.id(Handle::from_bits(entity ^ self.stamp));
        id.ok_or_else(|| Failure::new(PetwrightStatus::Gone, format!("no entity has the handle {entity}")))
    }

    pub(crate) fn state(&self, id: &str) -> Result<Value> {
        self.host.state(id).map(Value::Object).ok_or_else(|| no_entity(id))
    }

    pub(crate) fn stop(mut self) -> Value {
        let mut stopped = self.host.stop();
        self.unread_events.extend(stopped.events.drain(..));
        json!({"unsaved": stopped.unsaved, "events": self.unread_events})
    }
}

/// Tells a path from a built-in guest's name as a scenario does.
pub(crate) fn find_guest(compiler: &Compiler, guest: &str) -> Result<Plugin> {
    if guest.contains(['/', '\\', '.']) {
        compiler.open(guest).map_err(|error| Failure::invalid(error.to_string()))
    } else {
        Ok(compiler.built_in(guest)?)
    }
}

fn no_entity(id: &str) -> Failure {
    Failure::new(PetwrightStatus::Gone, format!("there is no entity `{id}`"))
}
