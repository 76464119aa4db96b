//! A recording's worlds, when they have `builds`. Those files go with it, so that it replays from anywhere.

use std::io;
use std::path::Path;

use super::attach;
use crate::json::{self, Json};
use crate::model::{name, pattern};
use crate::scenario::builds::BuildFile;

pub(super) struct WorldsWithFiles {
    worlds: Json,
    /// In the order in which the worlds name them.
    pub(super) files: Vec<BuildFile>,
}

impl WorldsWithFiles {
    pub(super) fn of(opening: &Json, files: Vec<BuildFile>) -> Option<Self> {
        let worlds = pattern::field(opening.as_object()?, "worlds").filter(|_| !files.is_empty())?;
        Some(Self { worlds: worlds.clone(), files })
    }

    /// The worlds, with the paths of the copies that this makes.
    pub(super) fn attached_to(&self, recording: &Path) -> io::Result<Json> {
        let mut worlds = self.worlds.clone();
        let named = worlds.as_object_mut().into_iter().flatten().filter(|(name, world)| !json::is_remark(name, world));
        let builds = named.filter_map(|(_, world)| field_mut(world, "builds")?.as_array_mut()).flatten();
        for (path, BuildFile { bytes, .. }) in builds.filter_map(|build| field_mut(build, "file")).zip(&self.files) {
            let is_schem = path.as_str().is_some_and(|path| path.ends_with(".schem"));
            *path = attach(recording, "build", if is_schem { "schem" } else { "nbt" }, bytes)?.into();
        }
        Ok(worlds)
    }
}

fn field_mut<'a>(object: &'a mut Json, wanted: &str) -> Option<&'a mut Json> {
    object.as_object_mut()?.iter_mut().find(|(key, _)| name::same(key, wanted)).map(|(_, value)| value)
}
