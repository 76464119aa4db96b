//! Brings a world that an earlier release saved up to date.

use std::mem::take;

use indexmap::IndexMap;

use super::{SavedAttributes, SavedWorld};
use crate::json::Json;
use crate::world::entity::{AttributeType, Attributes};

/// ASCII's own substitute character. It is as long as NUL, so no name outgrows its limit.
const SUBSTITUTE: &str = "\u{1a}";

impl SavedWorld {
    pub(crate) fn migrate_from_version_1(&mut self) {
        // It didn't say when a fire ends. To end each at once is the one guess that kills nothing.
        for entity in &mut self.entities {
            if entity.attributes.iter().any(|(key, value)| key == "burning" && *value == true) {
                entity.timers.burns_until = Some(self.clock);
            }
        }
        self.replace_nul_in_names();
    }

    /// Version 1 let a name hold NUL. Other text may still, and is left as it is.
    fn replace_nul_in_names(&mut self) {
        mend_all(&mut self.species);
        mend_keys(&mut self.attributes);
        mend_keys(&mut self.block_kinds);
        for (kind, _) in &mut self.palette {
            mend(kind);
        }
        for world in &mut self.worlds {
            mend(&mut world.name);
            mend(&mut world.ground);
        }

        let hosts = Attributes::of_host();
        for entity in &mut self.entities {
            for name in [&mut entity.id, &mut entity.kind, &mut entity.world] {
                mend(name);
            }
            let mut mended = SavedAttributes::new();
            for (key, value) in entity.attributes.iter() {
                let (mut key, mut value) = (key.to_owned(), value.into_owned());
                mend(&mut key);
                let kind = hosts.get(&key).map(|id| &hosts[id].kind).or(self.attributes.get(&key));
                if matches!(kind, Some(AttributeType::Entity {} | AttributeType::Item {} | AttributeType::Counts {})) {
                    mend_all(&mut value);
                }
                mended.push(key, value);
            }
            entity.attributes = mended;
        }
    }
}

fn mend(name: &mut String) {
    if name.contains('\0') {
        *name = name.replace('\0', SUBSTITUTE);
    }
}

fn mend_keys<T>(map: &mut IndexMap<String, T>) {
    for (mut key, value) in take(map) {
        mend(&mut key);
        map.insert(key, value);
    }
}

fn mend_all(names: &mut Json) {
    match names {
        Json::String(name) => mend(name),
        Json::Array(items) => {
            for item in items {
                mend_all(item);
            }
        }
        Json::Object(object) => {
            for (mut key, mut value) in take(object) {
                mend(&mut key);
                mend_all(&mut value);
                object.insert(key, value);
            }
        }
        _ => {}
    }
}
