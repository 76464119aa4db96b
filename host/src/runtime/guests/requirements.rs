//! The guests that a guest requires, and the order of loading that follows.

use semver::{Version, VersionReq};

use super::Plugin;
use crate::error::{Error, Result, bail, error};
use crate::model::name;

/// One entry of a manifest's `requires`.
#[derive(Debug)]
pub(super) struct Requirement {
    guest: String,
    versions: VersionReq,
}

impl Requirement {
    pub(super) fn parse(guest: &str, versions: &str) -> Result<Self> {
        name::check("guest's name", guest)?;
        let Ok(versions) = VersionReq::parse(versions) else {
            let versions = name::shorten(versions, 60);
            bail!(Invalid, "`{versions}` is no range of versions; write one such as `*`, `^1.2` or `>=1.2, <3`");
        };
        Ok(Self { guest: guest.into(), versions })
    }

    /// `*` takes any build at all, even a pre-release or one with no version.
    fn accepts(&self, version: Option<&Version>) -> bool {
        self.versions == VersionReq::STAR || version.is_some_and(|version| self.versions.matches(version))
    }
}

impl Plugin {
    pub(crate) fn requires(&self, guest: &str) -> bool {
        self.manifest.requirements.iter().any(|requirement| name::same(&requirement.guest, guest))
    }

    /// Whether it requires that guest, but in another version.
    pub(crate) fn rejects(&self, other: &Plugin) -> bool {
        self.manifest.requirements.iter().any(|requirement| {
            name::same(&requirement.guest, other.name()) && !requirement.accepts(other.manifest.semver.as_ref())
        })
    }

    /// Refuses it unless all that it requires is among these.
    pub(crate) fn check_requirements(&self, guests: &[Plugin]) -> Result<()> {
        for requirement in &self.manifest.requirements {
            let Requirement { guest, versions } = requirement;
            let needs = format!("the guest `{}` requires `{guest}`", self.name());
            let Some(other) = guests.iter().find(|other| name::same(other.name(), guest)) else {
                bail!(Unavailable, "{needs}, which isn't loaded");
            };
            match &other.manifest.semver {
                version if requirement.accepts(version.as_ref()) => {}
                Some(version) => bail!(Conflict, "{needs} {versions}, and its version is {version}"),
                None => bail!(Conflict, "{needs} {versions}, and it has no version"),
            }
        }
        Ok(())
    }
}

/// Some guests, sorted by what they require of each other.
pub(crate) struct LoadOrder {
    /// Each comes after those that it requires, and otherwise as they were given.
    pub(crate) ready: Vec<Plugin>,
    /// Each with the reason. One comes before those that it holds up, unless they form a circle.
    pub(crate) blocked: Vec<(Plugin, Error)>,
}

impl LoadOrder {
    pub(crate) fn of(mut waiting: Vec<Plugin>) -> Self {
        let mut ready = Vec::new();
        while let Some(next) = waiting.iter().position(|plugin| plugin.check_requirements(&ready).is_ok()) {
            ready.push(waiting.remove(next));
        }

        let mut blocked = Vec::new();
        loop {
            let remaining = [&ready[..], &waiting[..]].concat();
            let mut checked = waiting.iter().map(|plugin| plugin.check_requirements(&remaining)).enumerate();
            let Some((index, Err(error))) = checked.find(|(_, outcome)| outcome.is_err()) else { break };
            blocked.push((waiting.remove(index), error));
        }
        for plugin in &waiting {
            let other = waiting.iter().find(|other| plugin.requires(other.name())).unwrap_or(plugin).name();
            let error = error!(
                Conflict,
                "the guest `{}` requires `{other}`, whose requirements lead round in a circle",
                plugin.name()
            );
            blocked.push((plugin.clone(), error));
        }
        Self { ready, blocked }
    }

    /// The order, unless any guest is blocked.
    pub(crate) fn of_all(plugins: Vec<Plugin>) -> Result<Vec<Plugin>> {
        let Self { ready, blocked } = Self::of(plugins);
        match blocked.into_iter().next() {
            Some((_, error)) => Err(error),
            None => Ok(ready),
        }
    }
}

/// Refuses a build that lacks what it requires, or that another guest can't do with in place of its namesake.
pub(crate) fn check_joining(new: &Plugin, loaded: &[Plugin]) -> Result<()> {
    let mut guests = vec![new.clone()];
    guests.extend(loaded.iter().filter(|other| !name::same(other.name(), new.name())).cloned());
    LoadOrder::of_all(guests)?;
    Ok(())
}

pub(super) fn check_leaving(guest: &str, loaded: &[Plugin]) -> Result<()> {
    if let Some(dependent) = loaded.iter().find(|other| other.requires(guest)) {
        bail!(Conflict, "the guest `{guest}` can't be unloaded, as `{}` requires it", dependent.name());
    }
    Ok(())
}
