//! A consumer of the petting engine: a click is a tap, a held button is a hold, and hearts rise from
//! whatever is being petted, whoever started it.

use std::collections::BTreeMap;

use petwright_sdk::petting::{self, Definition, Mode, Petting, Source};
use petwright_sdk::{Button, Click, Entity, Guest, Manifest, On, Result, Start, Tick, Ticks, json, log, world};

const HEART_EVERY: Ticks = Ticks(8);

#[derive(Default)]
struct Hearts {
    /// For each player whose button is down: their target, and when to refresh the hold.
    holds: BTreeMap<Entity, (Entity, u64)>,
    /// For each target that is being petted, when its next heart is due.
    beating: BTreeMap<Entity, u64>,
}

impl Guest for Hearts {
    fn declare() -> Manifest {
        Manifest::new("hearts")
    }

    fn start(start: &Start) -> Result<Self> {
        start.listen(On::Used, json!({}))?;
        petting::kind("rabbit", Definition::default(), petting::LOW)?;
        // A hold too, so that hearts resume after this guest is reloaded in the middle of one.
        petting::hook("hearts").on_start(Self::start_beating)?;
        petting::hook("hearts").on_hold(Self::start_beating)?;
        Ok(Self::default())
    }

    fn used(&mut self, click: &Click) -> Result<bool> {
        let player = click.player;
        self.let_go(player)?;
        match (click.button, click.entity) {
            (Button::Click, Some(target)) => petting::may_touch(player, target, move |_: &mut Self| {
                petting::apply(player, target, Mode::Tap, Source::Local, |_: &mut Self, _| Ok(()))
            })?,
            (Button::Hold, Some(target)) => Self::try_to_hold(player, target)?,
            _ => {}
        }
        Ok(false)
    }

    fn tick(&mut self, tick: &Tick) -> Result<()> {
        let now = tick.now();
        // Each refresh goes through the gates again, so a hold lapses when its patter walks off or leaves.
        for (player, (target, _)) in self.holds.extract_if(.., |_, (_, due)| *due <= now) {
            log::unless_gone(Self::try_to_hold(player, target));
        }
        self.beating
            .retain(|target, _| target.exists() && petting::sessions(*target).is_ok_and(|open| !open.is_empty()));
        for (target, due) in self.beating.iter_mut().filter(|(_, due)| **due <= now) {
            *due = now + HEART_EVERY;
            target.particle("heart")?;
        }
        Ok(())
    }
}

impl Hearts {
    fn try_to_hold(player: Entity, target: Entity) -> Result<()> {
        petting::may_hold(player, target, move |hearts: &mut Self| {
            hearts.holds.insert(player, (target, world::now() + petting::REFRESH));
            petting::hold(player, target)
        })
    }

    fn let_go(&mut self, player: Entity) -> Result<()> {
        match self.holds.remove(&player) {
            Some((target, _)) if target.exists() => petting::release(player, target, Source::Local),
            _ => Ok(()),
        }
    }

    fn start_beating(&mut self, pet: Petting) -> Result<()> {
        self.beating.entry(pet.target.entity()?).or_insert(pet.tick);
        Ok(())
    }
}

petwright_sdk::export!(Hearts);
