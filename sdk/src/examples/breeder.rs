use petwright_sdk::attribute::BABY;
use petwright_sdk::{Entity, Grant, Guest, Manifest, Result, Spawn, Start};

pub struct Breeder;

impl Guest for Breeder {
    fn declare() -> Manifest {
        Manifest::new("breeder").grants(&[Grant::Spawn])
    }

    fn start(_: &Start) -> Result<Self> {
        let Some(mother) = Entity::find("luna")? else { return Ok(Self) };
        let body = mother.body()?;
        let pup = Spawn::new("pup", "wolf").with(&BABY, true).driven().at(body.world, body.at)?;
        assert_eq!(pup.body()?.height, body.height / 2.0);

        pup.remove("adopted")?;
        assert!(pup.body().is_err_and(|error| error.is_gone()));
        Ok(Self)
    }
}
