//! Starting a host from a snapshot of the living workload's homes, and saving it again.

use bench_common::worker::{Result, timed};
use petwright::{Compiler, Host, Snapshot};
use serde_json::json;

use super::*;

pub fn prepare(pets: usize) -> Result<Sampler> {
    let life = Compiler::with_cache(None)?.built_in("life")?;
    let folder = tempfile::tempdir()?;
    let mut original = living::empty_homes(pets, Ground::Flat)?;
    living::add_pets(&mut original, pets, Ground::Flat)?;
    advance(&mut original, 20)?;
    original.snapshot().save(folder.path().join("first"))?;
    let places: Result<Vec<_>> = spot_checks(pets).map(|index| position(&original, &living::pet(index))).collect();
    let places = places?;
    drop(original);

    Ok(Box::new(move || {
        let [first, second] = ["first", "second"].map(|name| folder.path().join(name));
        // Otherwise a small job would reuse the last sample's memory, while a large one got its own from the system.
        memory::release_free_memory();
        let mut host = None;
        let load = timed(&mut || {
            host = Some(Host::builder().guest(life.clone(), json!({})).restore(Snapshot::open(&first)?).build()?);
            Ok(())
        })?;
        let host = host.ok_or("no host was built")?;
        let save = timed(&mut || Ok(host.snapshot().save(&second)?))?;

        for (index, &place) in spot_checks(pets).zip(&places) {
            if position(&host, &living::pet(index))? != place {
                return Err(format!("`{}` isn't where it was saved", living::pet(index)).into());
            }
        }
        if second.metadata()?.len() != first.metadata()?.len() {
            return Err("the second snapshot isn't the size of the first".into());
        }
        Ok(vec![("load_ms", load * 1e3), ("save_ms", save * 1e3), ("both_ms", (load + save) * 1e3)])
    }))
}
