//! Finds every mistake that can be found without running: unknown words, missing owners, limits.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::expect::Expectation;
use super::format::{Call, Expect, ExpectEvent, MAX_TICKS, Scenario, Step};
use super::runner::Cast;
use super::watch::Watch;
use crate::error::{At, Result, error};
use crate::event::{COMMON_KEYS, HOST_EVENTS};
use crate::json::{self, Json, Object};
use crate::pattern::Pattern;
use crate::world::{MAX_ENTITIES, Region, SpeciesId, World};
use crate::{Action, Place, Plugin, Spawn, name};

/// Under any other key of the host's events, a pattern's keys can only be operators.
const KEYS_THAT_HOLD_OBJECTS: [&str; 3] = ["result", "guarded", "attributes"];

pub(super) struct Checker<'a> {
    world: World,
    scenario: &'a Scenario,
    cast: Vec<&'a Plugin>,
    /// Every id that the file defines, with its species if that is always the same.
    defined: FxHashMap<&'a str, Option<SpeciesId>>,
    /// The keys of each event that the host or a guest may emit.
    events: IndexMap<&'a str, Vec<&'a str>>,
    blocks_filled: f64,
    /// Blocks and items whose names have been looked at.
    seen: BTreeSet<(&'static str, String)>,
    warnings: Vec<String>,
}

impl<'a> Checker<'a> {
    pub(super) fn new(world: World, scenario: &'a Scenario, cast: &'a Cast) -> Self {
        let mut events: IndexMap<_, _> = HOST_EVENTS.iter().map(|(event, keys)| (*event, keys.to_vec())).collect();
        for (event, declared) in cast.distinct().flat_map(|plugin| &plugin.manifest.events) {
            events.entry(event).or_default().extend(declared.keys.iter().map(String::as_str));
        }
        let (defined, seen) = Default::default();
        Self {
            world,
            scenario,
            cast: cast.distinct().collect(),
            defined,
            events,
            blocks_filled: 0.0,
            seen,
            warnings: Vec::new(),
        }
    }

    /// Returns the warnings.
    pub(super) fn check(mut self) -> Result<Vec<String>> {
        let scenario = self.scenario;
        self.define_ids()?;
        let mut names = BTreeSet::new();
        for plugin in &self.cast {
            plugin.read_config(&scenario.config_of(plugin), &self.world)?;
            // A later build adds no warning, which a recording would then show and its live run didn't.
            if !names.insert(plugin.name()) {
                continue;
            }
            // The species may be one that another table has, so this is only a warning.
            for kind in plugin.manifest.additions.claimed_kinds() {
                let unknown = self.world.species.find(kind).err();
                self.warnings.extend(unknown.map(|error| format!("the guest `{}` claims an {error}", plugin.name())));
            }
        }
        for (name, world) in &scenario.worlds {
            world.ground.iter().filter(|ground| !name::same(ground, "none")).for_each(|ground| self.note_block(ground));
            for (index, place) in world.places(name).enumerate() {
                self.check_place(&place).at(index).at("blocks").at(name).at("worlds")?;
            }
        }
        for (index, spawn) in scenario.entities.iter().enumerate() {
            self.check_spawn(spawn).at(index).at("entities")?;
        }
        let mut ticks = 0;
        for (index, step) in scenario.steps.iter().enumerate() {
            ticks += step.most_ticks();
            if ticks > MAX_TICKS {
                return Err(error!(Limit, "by this step the run is over the limit of 100 million ticks")
                    .at(index)
                    .at("steps"));
            }
            self.check_step(step).at(index).at("steps")?;
        }
        Ok(self.warnings)
    }

    fn define_ids(&mut self) -> Result<()> {
        for (index, spawn) in self.scenario.entities.iter().enumerate() {
            if self.defined.insert(&spawn.id, self.world.species.get(&spawn.kind)).is_some() {
                return Err(error!(Conflict, "the id `{}` is repeated", spawn.id).at("id").at(index).at("entities"));
            }
        }
        for (index, step) in self.scenario.steps.iter().enumerate() {
            let Step::Act(Action::Spawn(spawn)) = step else { continue };
            let species = self.world.species.get(&spawn.kind);
            self.defined
                .entry(&spawn.id)
                .and_modify(|known| *known = known.filter(|_| *known == species))
                .or_insert(species);
            if self.defined.len() > MAX_ENTITIES {
                return Err(error!(Limit, "this is over the limit of a million entities").at(index).at("steps"));
            }
        }
        Ok(())
    }

    fn check_step(&mut self, step: &Step) -> Result<()> {
        match step {
            Step::Act(action) => self.check_action(action),
            Step::Call(call) => self.check_call(call),
            Step::Expect(expect) => self.check_expect(expect),
            Step::ExpectEvent(expect) => self.check_expect_event(expect),
            Step::Wait { .. } | Step::Load { .. } | Step::Unload { .. } | Step::Reload { .. } => Ok(()),
        }
    }

    fn check_action(&mut self, action: &Action) -> Result<()> {
        self.world.check_suits(action).at("do")?;
        match action {
            Action::Spawn(spawn) => self.check_spawn(spawn),
            Action::Set { who, to } => {
                let species = self.defined.get(who.as_str()).copied().flatten();
                self.world.read_changes(to, species, &[]).and_then(|_| self.check_mentions(to)).at("to")
            }
            Action::Place(place) => self.check_place(place),
            Action::Reset { .. } => {
                self.world.reset(0);
                Ok(())
            }
            Action::Terrain(terrain) => self.world.read_terrain(terrain).and_then(|(_, region, _)| self.count(region)),
            Action::Declare(words) => self.world.take_words(words),
            Action::Attempt(attempt) => {
                attempt.block.iter().for_each(|block| self.note_block(block));
                attempt.item.iter().for_each(|item| self.note_item(item));
                self.world.read_attempt(attempt, None, None).map(drop)
            }
            Action::Teleport { world, .. } | Action::Break { world, .. } | Action::Chunk { world, .. } => {
                self.world.realm_or(world.as_deref(), None).map(drop)
            }
            _ if action.is_from_store() && self.scenario.store.is_none() => {
                Err(error!(Invalid, "this step speaks for the store, so it needs \"store\": \"recorded\"").at("do"))
            }
            Action::World(sky) => self.world.realm_or(sky.world.as_deref(), None).map(drop),
            _ => Ok(()),
        }
    }

    fn check_spawn(&mut self, spawn: &Spawn) -> Result<()> {
        self.world.read_spawn(spawn)?;
        self.check_mentions(&spawn.attributes)
    }

    /// The world holds what a snapshot brought, and a mirror never hears of a player who stays away.
    fn is_defined(&self, id: &str) -> bool {
        self.scenario.mirror.is_some() || self.defined.contains_key(id) || self.world.entities.get(id).is_some()
    }

    /// Checks the entities and items that attributes name.
    fn check_mentions(&mut self, attributes: &Object) -> Result<()> {
        for (key, value) in attributes {
            match (&*name::fold(key), value) {
                ("owner", Json::String(owner)) if !self.is_defined(owner) => {
                    let similar = name::nearest(owner, self.defined.keys()).map(|id| format!("; did you mean `{id}`?"));
                    return Err(error!(
                        Invalid,
                        "no entity or `spawn` step defines the owner `{owner}`{}",
                        similar.unwrap_or_default()
                    )
                    .at(key));
                }
                ("holding" | "item", Json::String(item)) => self.note_item(item),
                ("inventory", Json::Object(items)) => items.keys().for_each(|item| self.note_item(item)),
                _ => {}
            }
        }
        Ok(())
    }

    fn check_place(&mut self, place: &Place) -> Result<()> {
        self.world.realm_or(place.world.as_deref(), None)?;
        self.world.blocks.intern(&place.block, &place.state)?;
        self.note_block(&place.block);
        self.count(place.region()?)
    }

    fn count(&mut self, region: Region) -> Result<()> {
        self.blocks_filled += region.volume();
        Region::check_fill(self.blocks_filled).at("to")
    }

    fn check_call(&mut self, call: &Call) -> Result<()> {
        if call.returns.is_some() && call.fails.is_some() {
            return Err(error!(Invalid, "a call can't both return and fail").at_key("fails"));
        }
        // A step that is meant to fail may well call a guest that isn't there.
        if call.fails.is_none() && !self.cast.iter().any(|plugin| name::same(plugin.name(), &call.guest)) {
            return Err(error!(
                Invalid,
                "{}. A guest of your own goes in `guests` or `--guest`",
                name::unknown("guest", &call.guest, self.cast.iter().map(|plugin| plugin.name()))
            )
            .at("guest"));
        }
        Ok(())
    }

    fn check_expect(&mut self, expect: &Expect) -> Result<()> {
        Expectation::new(expect, &self.world)?;
        match (&expect.at, &expect.has) {
            (Some(_), Some(has)) => self.check_block_keys(has, &["block"]).at("has"),
            _ => Ok(()),
        }
    }

    fn check_expect_event(&mut self, expect: &ExpectEvent) -> Result<()> {
        Watch::new(expect)?;
        let Some((&event, keys)) = self.events.iter().find(|(known, _)| name::same(known, &expect.event)) else {
            if name::same(&expect.event, "state") {
                return Err(error!(Invalid, "`state` lines aren't events; check a state with `expect`").at("event"));
            }
            // The event of a guest that isn't loaded can fairly be expected not to happen.
            let must_not_happen = expect.count.as_ref().is_some_and(|count| Pattern::new(count).matches_number(0.0));
            if !must_not_happen || name::nearest(&expect.event, self.events.keys()).is_some() {
                return Err(name::unknown("event", &expect.event, self.events.keys()).at("event"));
            }
            self.warnings.push(format!("no guest here has an event `{}`", expect.event));
            return Ok(());
        };
        let keys: Vec<_> = keys.iter().copied().chain(COMMON_KEYS).collect();
        if event == "block" {
            return self.check_block_keys(&expect.has, &keys).at("has");
        }
        let has = Pattern::parse(&expect.has.clone().into());
        has.check_keys(|key, pattern| {
            if !keys.iter().any(|known| name::same(known, key)) {
                return Err(name::unknown("key", key, &keys).at_key(key));
            }
            self.check_event_value(event, key, pattern).at(key)
        })
        .at("has")
    }

    /// Refuses a pattern that this key of this event could never match.
    fn check_event_value(&self, event: &str, key: &str, pattern: &Pattern) -> Result<()> {
        let is_hosts = HOST_EVENTS.iter().any(|(known, _)| *known == event) || COMMON_KEYS.contains(&key);
        if is_hosts && !KEYS_THAT_HOLD_OBJECTS.contains(&key) {
            pattern.check_operators(&["min", "max", "contains"])?;
        }
        match (event, key, pattern.plain_text()) {
            ("attempt", "what", _) => pattern.check_leaves(|test| match test.text() {
                Some(what) => json::read::<crate::Deed>(what.into()).map(drop),
                None => Ok(()),
            }),
            ("attempt", "into", Some(kind)) | ("spawn" | "remove" | "teleport", "kind", Some(kind)) => {
                self.world.species.find(kind).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// A state may have keys that nothing declares, so only a near miss is known to be a mistake.
    fn check_block_keys(&mut self, has: &Object, fixed: &[&str]) -> Result<()> {
        Pattern::parse(&has.clone().into()).check_keys(|key, pattern| {
            let known = fixed.iter().copied().chain(self.world.blocks.state_keys());
            if let Some(similar) = name::one_slip_from(key, known) {
                return Err(error!(Invalid, "unknown key `{key}`; did you mean `{similar}`?").at_key(key));
            }
            if let ("block", Some(block)) = (key, pattern.plain_text()) {
                self.note_block(block);
            }
            Ok(())
        })
    }

    /// A game has words of its own, which are no slips.
    fn is_worth_a_look(&mut self, noun: &'static str, word: &str) -> bool {
        self.scenario.mirror.is_none() && self.seen.insert((noun, name::fold(word).into_owned()))
    }

    fn note_block(&mut self, block: &str) {
        if self.is_worth_a_look("block", block) {
            self.warnings.extend(near_miss("block", block, self.world.blocks.names()));
        }
    }

    fn note_item(&mut self, item: &str) {
        if self.is_worth_a_look("item", item) {
            self.warnings.extend(near_miss("item", item, self.world.item_names()));
        }
    }
}

fn near_miss<'a>(noun: &str, word: &str, declared: impl Iterator<Item = &'a str>) -> Option<String> {
    let similar = name::one_slip_from(word, declared)?;
    Some(format!("nothing declares the {noun} `{}`; did you mean `{similar}`?", name::fold(word)))
}
