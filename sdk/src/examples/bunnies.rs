use petwright_sdk::petting::{self, Definition, Petting};
use petwright_sdk::{Guest, Manifest, Result, Start};

pub struct Bunnies;

impl Guest for Bunnies {
    fn declare() -> Manifest {
        Manifest::new("bunnies")
    }

    fn start(_: &Start) -> Result<Self> {
        petting::kind("rabbit", Definition::default(), petting::NORMAL)?;
        petting::hook("thump").on_start(|_: &mut Self, pet: Petting| pet.target.entity()?.sound("thump"))?;
        Ok(Self)
    }
}
