//! Gives a config the defaults of its schema. A default never makes a good config fail.

use std::collections::HashSet;
use std::sync::atomic::Ordering;

use super::compile::below;
use super::node::{NodeId, SchemaNode};
use super::walk::{Parts, SchemaWalk, WalkContext, text_weight, weight};
use super::{FormatResolver, Schema};
use crate::error::{Error, Result, bail};
use crate::json::{Json, Object};
use crate::model::name;

/// A copy is kept, so it costs more than a look. This bounds the memory that defaults can take.
const STEPS_PER_WEIGHT_COPIED: u64 = 32;

/// A config as `start` is given it, and a warning for each default that has been passed over for the first time.
pub(crate) struct ConfigWithDefaults {
    pub(crate) value: Json,
    pub(crate) warnings: Vec<String>,
}

/// A default for a key that was left out.
struct DefaultToAdd<'a> {
    /// A JSON Pointer to the object that lacks the key.
    object: String,
    key: &'a str,
    /// The schema that gives the default.
    source: &'a SchemaNode,
    value: Result<Json>,
}

/// Finds defaults a round at a time, as one default may call for others.
struct DefaultFiller<'a> {
    walk: SchemaWalk<'a>,
    /// Each default that has been tried, with the pointer to where.
    tried: HashSet<(*const SchemaNode, String)>,
    additions: Vec<DefaultToAdd<'a>>,
    warnings: Vec<String>,
}

/// Takes every name to be one that the world will know.
struct AnyNameResolver;

impl FormatResolver for AnyNameResolver {
    fn resolve(&self, format: &str, text: &str) -> Option<Result<String>> {
        matches!(format, "species" | "world" | "name" | "petwright:block" | "petwright:item")
            .then(|| Ok(name::fold(text).into_owned()))
    }
}

impl Schema {
    /// As [`Self::read`], and adds the defaults. Null is a config that was left out.
    pub(crate) fn read_config(&self, given: &Json, formats: &dyn FormatResolver) -> Result<ConfigWithDefaults> {
        let mut filler = DefaultFiller {
            walk: SchemaWalk::new(self, formats),
            tried: HashSet::new(),
            additions: Vec::new(),
            warnings: Vec::new(),
        };
        let mut value = match given {
            Json::Null => match filler.default_of_root()? {
                Some(default) => default,
                None => filler.walk.read_copy(&Object::new().into(), &[self.root])?,
            },
            _ => filler.walk.read_copy(given, &[self.root])?,
        };
        filler.walk.steps = 0;
        if let Err(limit) = filler.fill(&mut value) {
            filler.warnings.push(format!("some defaults of `config` are passed over: {limit}"));
        }
        Ok(ConfigWithDefaults { value, warnings: filler.warnings })
    }

    /// The defaults that wouldn't fit their own schemas, whatever names the world knows.
    pub(super) fn unusable_defaults(&self) -> Vec<(NodeId, Error)> {
        let mut steps = 0;
        let mut unusable = Vec::new();
        for (id, node) in self.nodes.iter().enumerate() {
            let Some(default) = &node.default else { continue };
            let mut walk = SchemaWalk::new(self, &AnyNameResolver);
            walk.steps = steps;
            if let Err(cause) = walk.read_copy(&default.value, &[id]) {
                unusable.push((id, cause.with_path_spelt_out()));
            }
            steps = walk.steps;
        }
        unusable
    }
}

impl<'a> SchemaWalk<'a> {
    /// Only a value that fails as it stands is given defaults for its required keys, so that they never sway which
    /// branch of a union it is read by.
    fn read_copy(&mut self, given: &Json, nodes: &[NodeId]) -> Result<Json> {
        let mut value = given.clone();
        let Err(plain_failure) = self.read(&mut value, nodes) else { return Ok(value) };
        value = given.clone();
        self.fills_required_keys = true;
        let outcome = self.read(&mut value, nodes);
        self.fills_required_keys = false;
        if self.check_limits().is_err() {
            return Err(plain_failure);
        }
        outcome?;
        Ok(value)
    }

    pub(super) fn copy_of_default(&mut self, nodes: &[NodeId]) -> Result<Option<(&'a SchemaNode, Json)>> {
        for part in self.parts(nodes)? {
            if let Some(default) = &part.default {
                self.spend(STEPS_PER_WEIGHT_COPIED * weight(&default.value))?;
                return Ok(Some((part, default.value.clone())));
            }
        }
        Ok(None)
    }
}

impl<'a> DefaultFiller<'a> {
    fn default_of_root(&mut self) -> Result<Option<Json>> {
        let root = [self.walk.schema.root];
        let Some((source, default)) = self.walk.copy_of_default(&root)? else { return Ok(None) };
        match self.walk.read_copy(&default, &root) {
            Ok(value) => Ok(Some(value)),
            Err(cause) => {
                self.warn(source, cause);
                Ok(None)
            }
        }
    }

    /// Leaves the config valid, even when a limit cuts it short.
    fn fill(&mut self, config: &mut Json) -> Result<()> {
        let root = [self.walk.schema.root];
        loop {
            self.find_additions(config, &root, "", WalkContext::default())?;
            let additions = std::mem::take(&mut self.additions);
            if additions.is_empty() {
                return Ok(());
            }
            // Nearly always they all fit, and one check does for them all.
            if self.add(config, &additions).is_ok() {
                continue;
            }
            for addition in additions {
                self.walk.check_limits()?;
                if let Err(cause) = self.add(config, std::slice::from_ref(&addition)) {
                    self.warn(addition.source, cause);
                }
            }
        }
    }

    /// Adds them all, or none if the config would then be invalid.
    fn add(&mut self, config: &mut Json, additions: &[DefaultToAdd]) -> Result<()> {
        self.walk.spend(weight(config))?;
        let mut trial = config.clone();
        for addition in additions {
            if addition.object.matches('/').count() >= 64 {
                bail!(Limit, "it would be nested deeper than the limit of 64 levels");
            }
            if let Some(Json::Object(object)) = trial.pointer_mut(&addition.object) {
                object.entry(addition.key).or_insert(addition.value.clone()?);
            }
        }
        self.walk.check(&trial, &[self.walk.schema.root], WalkContext::default())?;
        *config = trial;
        Ok(())
    }

    fn find_additions(&mut self, value: &Json, nodes: &[NodeId], pointer: &str, context: WalkContext) -> Result<()> {
        if !value.is_object() && !value.is_array() {
            return Ok(());
        }
        let mut parts = self.walk.parts(nodes)?;
        let context = self.walk.descend(context, &parts, value)?;
        // Which cases apply may depend on the plain defaults, so those go in a round earlier.
        if self.find_missing_keys(value, &parts, pointer)? {
            return Ok(());
        }
        self.add_cases(value, &mut parts, context)?;
        self.find_missing_keys(value, &parts, pointer)?;
        if let Json::Object(object) = value {
            for (key, member) in object {
                let nodes = self.walk.nodes_of_key(&parts, key)?;
                let pointer = self.pointer_to(pointer, key)?;
                self.find_additions(member, &nodes, &pointer, context)?;
            }
        } else if let Json::Array(items) = value {
            for (index, item) in items.iter().enumerate() {
                let nodes = self.walk.nodes_of_item(&parts, index)?;
                let pointer = self.pointer_to(pointer, &index.to_string())?;
                self.find_additions(item, &nodes, &pointer, context)?;
            }
        }
        Ok(())
    }

    /// Adds the parts of the branches and cases that this value takes.
    fn add_cases(&mut self, value: &Json, parts: &mut Parts<'a>, context: WalkContext) -> Result<()> {
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            next += 1;
            self.walk.spend_on(&[part], value)?;
            for union in &part.unions {
                if let Some(branch) = self.walk.first_fitting_branch(value, union, context)? {
                    parts.extend(branch);
                }
            }
            let cases = self.walk.cases_that_apply(value, part, context)?;
            parts.extend(self.walk.parts(&cases)?);
        }
        Ok(())
    }

    /// Returns whether it found any.
    fn find_missing_keys(&mut self, value: &Json, parts: &[&'a SchemaNode], pointer: &str) -> Result<bool> {
        let Json::Object(object) = value else { return Ok(false) };
        let count = self.additions.len();
        for key in parts.iter().flat_map(|part| part.properties.keys()) {
            self.walk.spend(text_weight(key))?;
            if object.contains_key(key) {
                continue;
            }
            let nodes = self.walk.nodes_of_key(parts, key)?;
            let Some((source, default)) = self.walk.copy_of_default(&nodes)? else { continue };
            let target = self.pointer_to(pointer, key)?;
            if !self.is_within_own_default(source, &target)? && self.tried.insert((source, target)) {
                let value = self.walk.read_copy(&default, &nodes);
                self.additions.push(DefaultToAdd { object: pointer.into(), key, source, value });
            }
        }
        Ok(self.additions.len() > count)
    }

    /// In a recursive schema, a default would otherwise go inside itself for ever.
    fn is_within_own_default(&mut self, source: &SchemaNode, pointer: &str) -> Result<bool> {
        for (end, _) in pointer.match_indices('/') {
            self.walk.spend(text_weight(pointer))?;
            if self.tried.contains(&(source, pointer[..end].into())) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn pointer_to(&mut self, parent: &str, key: &str) -> Result<String> {
        self.walk.spend(text_weight(parent) + text_weight(key))?;
        Ok(format!("{parent}/{}", key.replace('~', "~0").replace('/', "~1")))
    }

    fn warn(&mut self, source: &SchemaNode, cause: Error) {
        if let Some(default) = &source.default
            && !default.has_warned.swap(true, Ordering::Relaxed)
        {
            let location = below(&source.location, "default");
            self.warnings.push(format!("`{location}` is passed over: {}", cause.with_path_spelt_out()));
        }
    }
}
