//! Finds every mistake that can be found without running: unknown words, missing owners, limits.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::expect::Expectation;
use super::expect_event::EventCounter;
use super::format::{CallStep, Condition, ExpectEvent, LoadStep, MAX_TICKS, Scenario, Step};
use super::guests::ScenarioGuests;
use crate::error::{At, Result, error};
use crate::json::{self, Json, Object};
use crate::model::event::{COMMON_KEYS, HostEvent};
use crate::model::name;
use crate::model::pattern::Pattern;
use crate::model::space::{Region, check_fill};
use crate::world::control::ResolvedAttempt;
use crate::world::entity::{MAX_ENTITIES, SpeciesId};
use crate::world::terrain::minecraft;
use crate::world::{World, actions, declarations, lifetime, mirror, terrain};
use crate::{Action, Place, Plugin, Spawn};

/// Under any other key of the host's events, a pattern's keys can only be operators.
const KEYS_THAT_HOLD_OBJECTS: &[&str] = &["context", "result", "guarded", "attributes", "fields"];

pub(super) struct ScenarioChecker<'a> {
    world: World,
    scenario: &'a Scenario,
    scenario_guests: &'a ScenarioGuests,
    guests: Vec<&'a Plugin>,
    /// The config that each guest has by this step, by its folded name.
    configs: FxHashMap<String, Json>,
    /// Every id that the file defines, with its species if that is always the same.
    defined_ids: FxHashMap<&'a str, Option<SpeciesId>>,
    /// The keys of each event that the host or a guest may emit.
    events: IndexMap<&'a str, Vec<&'a str>>,
    blocks_filled: f64,
    /// The names of blocks and items that have been checked, so that each is warned of only once.
    spellings_checked: BTreeSet<(&'static str, String)>,
    warnings: Vec<String>,
}

impl<'a> ScenarioChecker<'a> {
    pub(super) fn new(world: World, scenario: &'a Scenario, guests: &'a ScenarioGuests) -> Self {
        let mut events: IndexMap<_, _> = HostEvent::keys_by_name().into_iter().collect();
        for (event, declared) in guests.distinct().flat_map(|plugin| &plugin.manifest.events) {
            events.entry(event).or_default().extend(declared.keys.iter().map(String::as_str));
        }
        Self {
            world,
            scenario,
            scenario_guests: guests,
            guests: guests.distinct().collect(),
            configs: FxHashMap::default(),
            defined_ids: FxHashMap::default(),
            events,
            blocks_filled: 0.0,
            spellings_checked: BTreeSet::new(),
            warnings: Vec::new(),
        }
    }

    /// Returns the warnings.
    pub(super) fn check(mut self) -> Result<Vec<String>> {
        self.check_opening()?;
        self.check_steps()?;
        self.check_always()?;
        Ok(self.warnings)
    }

    /// As [`Self::check`], for all but the steps.
    pub(super) fn check_without_steps(mut self) -> Result<Vec<String>> {
        self.check_opening()?;
        Ok(self.warnings)
    }

    fn check_opening(&mut self) -> Result<()> {
        let scenario = self.scenario;
        self.define_ids()?;
        self.check_guests()?;
        for (name, world) in &scenario.worlds {
            if let Some(ground) = &world.ground
                && !name::same(ground, "none")
            {
                self.check_block_spelling(ground);
            }
            for (index, build) in world.builds.iter().enumerate() {
                self.count_filled_blocks(build.region()).at(index).at("builds").at(name).at("worlds")?;
            }
            for (index, place) in world.places(name).enumerate() {
                self.check_place(&place).at(index).at("blocks").at(name).at("worlds")?;
            }
        }
        for (index, spawn) in scenario.entities.iter().enumerate() {
            self.check_spawn(spawn).at(index).at("entities")?;
        }
        Ok(())
    }

    fn check_steps(&mut self) -> Result<()> {
        let scenario = self.scenario;
        let mut ticks = 0;
        for (index, step) in scenario.steps.iter().enumerate() {
            ticks += step.most_ticks();
            if ticks > MAX_TICKS {
                return Err(error!(Limit, "by this step the run is over the limit of 100 million ticks")
                    .at(index)
                    .at("steps"));
            }
            self.check_step(step).at(index).at("steps")?;
            match step {
                Step::Load(load) => self.check_config_of_step(index, load, false)?,
                Step::Reload(load) => self.check_config_of_step(index, load, true)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn check_config_of_step(&mut self, index: usize, step: &LoadStep, keeps_config: bool) -> Result<()> {
        let Some(plugin) = self.scenario_guests.named_by_step(index) else { return Ok(()) };
        let guest = name::fold(plugin.name()).into_owned();
        let config = match (&step.config, self.configs.get(&guest)) {
            (Some(config), _) => config.clone(),
            (None, Some(config)) if keeps_config => config.clone(),
            (None, _) => self.scenario_guests.config_of(self.scenario, &guest),
        };
        if let Err(error) = plugin.read_config(&config, &self.world) {
            let is_written_here = step.config.is_some();
            return Err(if is_written_here {
                json::within_config(&error).at("config").at(index).at("steps")
            } else {
                error
            });
        }
        if step.fails.is_none() {
            self.configs.insert(guest, config);
        }
        Ok(())
    }

    fn check_guests(&mut self) -> Result<()> {
        for plugin in &self.scenario_guests.at_start {
            plugin.read_config(&self.scenario_guests.config_of(self.scenario, plugin.name()), &self.world)?;
        }
        let mut names = BTreeSet::new();
        for plugin in &self.guests {
            // Only a guest's first build is warned of. Otherwise a recording would show a warning that its live run didn't.
            if !names.insert(plugin.name()) {
                continue;
            }
            // The species may be one that another table has, so this is only a warning.
            for kind in plugin.manifest.declarations.claimed_kinds() {
                if let Err(error) = self.world.entities.species.find(kind) {
                    self.warnings.push(format!("the guest `{}` claims an {error}", plugin.name()));
                }
            }
        }
        Ok(())
    }

    fn define_ids(&mut self) -> Result<()> {
        for (index, spawn) in self.scenario.entities.iter().enumerate() {
            if self.defined_ids.insert(&spawn.id, self.world.entities.species.get(&spawn.kind)).is_some() {
                return Err(error!(Conflict, "the id `{}` is repeated", spawn.id).at("id").at(index).at("entities"));
            }
        }
        for (index, step) in self.scenario.steps.iter().enumerate() {
            let Step::Act(Action::Spawn(spawn)) = step else { continue };
            let species = self.world.entities.species.get(&spawn.kind);
            let known_species = self.defined_ids.entry(&spawn.id).or_insert(species);
            if *known_species != species {
                *known_species = None;
            }
            if self.defined_ids.len() > MAX_ENTITIES {
                return Err(error!(Limit, "this is over the limit of a million entities").at(index).at("steps"));
            }
        }
        Ok(())
    }

    fn check_step(&mut self, step: &Step) -> Result<()> {
        match step {
            Step::Act(action) => self.check_action(action),
            Step::Call(call) => self.check_call(call),
            Step::Expect(expect) => self.check_condition(expect.condition()),
            Step::ExpectEvent(expect) => self.check_expect_event(expect),
            Step::Wait { .. } | Step::Load(_) | Step::Unload { .. } | Step::Reload(_) => Ok(()),
        }
    }

    fn check_action(&mut self, action: &Action) -> Result<()> {
        mirror::check_suits(action, self.world.mirror_mode()).at("do")?;
        match action {
            Action::Spawn(spawn) => self.check_spawn(spawn),
            Action::Set { who, to } => {
                let species = self.defined_ids.get(who.as_str()).copied().flatten();
                self.world.entities.read_changes(to, species, &[]).at("to")?;
                self.check_mentions(to).at("to")
            }
            Action::Place(place) => self.check_place(place),
            Action::Reset { .. } => {
                lifetime::reset(&mut self.world, 0);
                Ok(())
            }
            Action::Terrain(runs) => {
                let (_, region, _) = terrain::read_runs(&mut self.world.worlds, runs)?;
                self.count_filled_blocks(region)
            }
            Action::Declare(declare) => declarations::declare_for_game(&mut self.world, declare),
            Action::Attempt(attempt) => {
                if let Some(block) = &attempt.block {
                    self.check_block_spelling(block);
                }
                if let Some(item) = &attempt.item {
                    self.check_item_spelling(item);
                }
                ResolvedAttempt::read(&self.world, attempt, None, None)?;
                Ok(())
            }
            Action::Teleport { world, .. } | Action::Break { world, .. } | Action::Chunk { world, .. } => {
                self.check_world_name(world.as_deref())
            }
            _ if action.is_from_store() && self.scenario.store.is_none() => {
                Err(error!(Invalid, "this step speaks for the store, so it needs \"store\": \"recorded\"").at("do"))
            }
            Action::World(sky) => self.check_world_name(sky.world.as_deref()),
            _ => Ok(()),
        }
    }

    fn check_world_name(&self, name: Option<&str>) -> Result<()> {
        self.world.worlds.find_or(name, None)?;
        Ok(())
    }

    fn check_spawn(&mut self, spawn: &Spawn) -> Result<()> {
        actions::read_spawn(&mut self.world, spawn)?;
        self.check_mentions(&spawn.attributes)
    }

    /// The world holds what a snapshot brought, and a mirror is never told of a player who stays offline.
    fn is_defined(&self, id: &str) -> bool {
        self.scenario.mirror.is_some() || self.defined_ids.contains_key(id) || self.world.entities.get(id).is_some()
    }

    /// Checks the entities and items that attributes name.
    fn check_mentions(&mut self, attributes: &Object) -> Result<()> {
        for (key, value) in attributes {
            match (&*name::fold(key), value) {
                ("owner", Json::String(owner)) if !self.is_defined(owner) => {
                    let mut message = format!("no entity or `spawn` step defines the owner `{owner}`");
                    if let Some(similar) = name::nearest(owner, self.defined_ids.keys()) {
                        message += &format!("; did you mean `{similar}`?");
                    }
                    return Err(error!(Invalid, "{message}").at(key));
                }
                ("holding" | "item", Json::String(item)) => self.check_item_spelling(item),
                ("inventory", Json::Object(items)) => {
                    for item in items.keys() {
                        self.check_item_spelling(item);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn check_place(&mut self, place: &Place) -> Result<()> {
        self.check_world_name(place.world.as_deref())?;
        self.world.worlds.blocks.intern(&place.block, &place.state)?;
        self.check_block_spelling(&place.block);
        self.count_filled_blocks(place.region()?)
    }

    fn count_filled_blocks(&mut self, region: Region) -> Result<()> {
        self.blocks_filled += region.volume();
        check_fill(self.blocks_filled).at("to")
    }

    fn check_call(&mut self, call: &CallStep) -> Result<()> {
        if call.returns.is_some() && call.fails.is_some() {
            return Err(error!(Invalid, "a call can't both return and fail").at_key("fails"));
        }
        // A step that is meant to fail may well call a guest that isn't there.
        if call.fails.is_none() && !self.guests.iter().any(|plugin| name::same(plugin.name(), &call.guest)) {
            let unknown = name::unknown("guest", &call.guest, self.guests.iter().map(|plugin| plugin.name()));
            return Err(error!(
                Invalid,
                "{unknown} (a guest must be in `guests` or `--guest`, or be a mod that has started)"
            )
            .at("guest"));
        }
        Ok(())
    }

    fn check_always(&mut self) -> Result<()> {
        for (index, entry) in self.scenario.always.iter().enumerate() {
            self.check_condition(entry.condition()).at(index).at("always")?;
            if let Some(when) = &entry.when {
                self.check_condition(when.condition()).at("when").at(index).at("always")?;
            }
        }
        Ok(())
    }

    fn check_condition(&mut self, condition: Condition) -> Result<()> {
        let block_pattern = condition.has.clone().filter(|_| condition.at.is_some());
        Expectation::new(condition, &self.world)?;
        if let Some(has) = block_pattern {
            self.check_block_keys(&has, &["block"]).at("has")?;
        }
        Ok(())
    }

    fn check_expect_event(&mut self, expect: &ExpectEvent) -> Result<()> {
        EventCounter::new(expect)?;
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
        let is_key_of_host = HostEvent::NAMES.contains(&event) || COMMON_KEYS.contains(&key);
        if is_key_of_host && !KEYS_THAT_HOLD_OBJECTS.contains(&key) {
            pattern.check_has_only_operators()?;
        }
        if event == "attempt" && key == "what" {
            return pattern.check_leaves(|test| {
                if let Some(what) = test.text() {
                    json::read::<crate::Deed>(what.into())?;
                }
                Ok(())
            });
        }
        if is_key_of_host && key == "world" && self.scenario.mirror.is_none() {
            self.check_world_name(pattern.plain_text())?;
        }
        let holds_species =
            matches!((event, key), ("attempt", "into") | ("spawn" | "remove" | "teleport" | "petwright:died", "kind"));
        if holds_species {
            self.world.entities.species.check_pattern(pattern)?;
        }
        Ok(())
    }

    /// A state may have keys that nothing declares, so only a near miss is known to be a mistake.
    fn check_block_keys(&mut self, has: &Object, fixed: &[&str]) -> Result<()> {
        Pattern::parse(&has.clone().into()).check_keys(|key, pattern| {
            let known = fixed.iter().copied().chain(self.world.worlds.blocks.state_keys());
            if let Some(similar) = name::one_slip_from(key, known) {
                return Err(error!(Invalid, "unknown key `{key}`; did you mean `{similar}`?").at_key(key));
            }
            if fixed.contains(&key) || self.world.worlds.blocks.is_plain_state_key(key) {
                pattern.check_has_only_operators().at(key)?;
            }
            if key == "block"
                && let Some(block) = pattern.plain_text()
            {
                self.check_block_spelling(block);
            }
            Ok(())
        })
    }

    /// A game has names of its own, so a mirror's are never taken for misspellings.
    fn needs_spelling_check(&mut self, noun: &'static str, word: &str) -> bool {
        self.scenario.mirror.is_none() && self.spellings_checked.insert((noun, name::fold(word).into_owned()))
    }

    fn check_block_spelling(&mut self, block: &str) {
        let block = minecraft::split_state(block).0;
        if self.needs_spelling_check("block", block)
            && let known = self.world.worlds.blocks.names().chain(minecraft::block_names())
            && let Some(warning) = misspelling_warning("block", block, known)
        {
            self.warnings.push(warning);
        }
    }

    fn check_item_spelling(&mut self, item: &str) {
        if self.needs_spelling_check("item", item)
            && let Some(warning) = misspelling_warning("item", item, self.world.declarations.item_names())
        {
            self.warnings.push(warning);
        }
    }
}

fn misspelling_warning<'a>(noun: &str, word: &str, declared: impl Iterator<Item = &'a str>) -> Option<String> {
    let similar = name::one_slip_from(word, declared)?;
    Some(format!("nothing declares the {noun} `{}`; did you mean `{similar}`?", name::fold(word)))
}
