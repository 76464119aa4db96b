//! What a manifest says of the guest's release, and of the guests that it needs.

use crate::Manifest;

impl Manifest {
    /// Its version, as [semver](https://semver.org) writes one: `1.2.0`, or `env!("CARGO_PKG_VERSION")`.
    pub fn version(mut self, version: &str) -> Self {
        self.0["version"] = version.into();
        self
    }

    /// A line that tells an operator what it is for.
    pub fn description(mut self, description: &str) -> Self {
        self.0["description"] = description.into();
        self
    }

    /// Has it load only beside this guest, and start after it. `versions` is a range as Cargo writes one, such as
    /// `^1.2`. A guest that has no version fits only `*`.
    pub fn requires(mut self, guest: &str, versions: &str) -> Self {
        self.0["requires"][guest] = versions.into();
        self
    }
}
