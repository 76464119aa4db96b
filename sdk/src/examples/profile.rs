use petwright_sdk::store::{self, Stored};
use petwright_sdk::{Call, Command, Error, Grant, Guest, Json, Manifest, Result, Start};

pub struct Profile;

impl Guest for Profile {
    fn declare() -> Manifest {
        Manifest::new("profile").grants(&[Grant::Store]).command("edit", Command::unchecked())
    }

    fn start(_: &Start) -> Result<Self> {
        // The first use of a key starts loading it.
        store::get::<Json>("ana")?;
        Ok(Self)
    }

    fn command(&mut self, call: &Call) -> Result<Json> {
        store::merge("ana", &call.args()?)?;
        match store::get("ana")? {
            Stored::Loaded(profile) => Ok(profile.unwrap_or_default()),
            Stored::Loading(_) => Err(Error::new("the profile is still loading")),
        }
    }
}
