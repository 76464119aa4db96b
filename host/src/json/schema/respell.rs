//! Rewrites a value into the spelling that its schema gives.
//!
//! A validator only says yes or no. This also folds keys and choices, turns `"20"` into `20` and
//! `"2s"` into ticks, and suggests the nearest word, so that scenarios, manifests and every guest's
//! config are equally forgiving, and serde sees only clean input.

use super::assertion::not_among;
use super::node::{JsonType, NOTHING, NodeId, SchemaNode};
use super::walk::{NodeIds, Parts, SchemaWalk, WalkContext, text_weight, type_mismatch, weight};
use crate::error::{At, Error, Result, bail, error};
use crate::json::{
    Json, Object, WORK_PER_SCHEMA_STEP, as_number, describe_bound, in_range, is_remark, is_remark_key, number, quote,
};
use crate::model::{name, time};
use crate::work;

impl<'a> SchemaWalk<'a> {
    pub(super) fn respell(&mut self, value: &mut Json, nodes: &[NodeId], context: WalkContext) -> Result<()> {
        let parts = self.parts(nodes)?;
        self.respell_by_parts(value, &[], &parts, context)
    }

    /// `outer` are the parts that stand beside the union of which `parts` are a branch.
    fn respell_by_parts(
        &mut self,
        value: &mut Json,
        outer: &[&'a SchemaNode],
        parts: &[&'a SchemaNode],
        context: WalkContext,
    ) -> Result<()> {
        let all: Parts = outer.iter().chain(parts).copied().collect();
        let context = self.descend(context, &all, value)?;
        let mut unions = parts.iter().flat_map(|part| &part.unions);
        match unions.next() {
            Some(union) => self.respell_by_union(value, &all, union, context)?,
            None => self.respell_plainly(value, &all, context)?,
        }
        // Each of the rest takes its own turn, as trying them together would multiply their branches.
        for union in unions {
            self.respell_by_union(value, &[], union, context.second_pass())?;
        }
        for part in parts {
            for case in self.cases_that_apply(value, part, context)? {
                self.respell(value, &[case], context.second_pass())?;
            }
        }
        Ok(())
    }

    fn respell_by_union(
        &mut self,
        value: &mut Json,
        outer: &[&'a SchemaNode],
        union: &[NodeId],
        context: WalkContext,
    ) -> Result<()> {
        let fitting = self.fitting_branches(value, union)?;
        let choices = choices_of_all(&fitting);
        if let Some(choices) = &choices
            && self.choose(value, choices)?
        {
            return Ok(());
        }
        if let [only] = &fitting[..]
            && !self.schema.is_from_guest
        {
            return self.respell_by_parts(value, outer, only, context);
        }
        let mut outcome = Ok(());
        for branch in &fitting {
            self.spend(weight(value))?;
            let mut trial = value.clone();
            outcome = self.respell_by_parts(&mut trial, outer, branch, context);
            if outcome.is_ok() && self.schema.is_from_guest {
                outcome = self.check_parts(&trial, branch, context);
            }
            if outcome.is_ok() {
                *value = trial;
                return Ok(());
            }
            self.check_limits()?;
        }
        match choices {
            Some(choices) => Err(not_among(choices.into_iter(), value)),
            None => outcome,
        }
    }

    /// The branches that are of the value's type and have its tag, which it respells. There is at least one.
    fn fitting_branches(&mut self, value: &mut Json, union: &[NodeId]) -> Result<Vec<Parts<'a>>> {
        let mut fitting = Vec::new();
        let mut refusing = Vec::new();
        for branch in self.branches(union)? {
            self.spend_on(&branch, value)?;
            self.spend(branch.iter().map(|part| part.choice_steps).sum())?;
            match refusing_part(&branch, value) {
                Some(part) => refusing.push(part),
                None => fitting.push(branch),
            }
        }
        if fitting.is_empty() {
            return Err(type_mismatch(&refusing, value));
        }
        if let Json::Object(object) = value
            && let Some(key) = self.tag_key(&fitting)?
        {
            self.spend(object.keys().map(|given| text_weight(given) + text_weight(key)).sum())?;
            let Some((_, given)) = object.iter_mut().find(|(given, _)| name::same(given, key)) else {
                let requires_tag = |branch: &Parts| branch.iter().flat_map(|part| &part.required).any(|it| it == key);
                if self.fills_required_keys || !fitting.iter().all(requires_tag) {
                    return Ok(fitting);
                }
                return Err(self.missing_key(key, &object.keys().map(String::as_str).collect::<Vec<_>>()));
            };
            let Some(text) = given.as_str() else {
                return Err(error!(Invalid, "expected text, found {}", quote(given)).at(key));
            };
            let tags: Vec<_> = fitting.iter().filter_map(|branch| self.tag(branch, key)).collect();
            self.spend(tags.iter().map(|tag| text_weight(tag)).sum())?;
            let Some(tag) = same_word(text, &tags) else {
                return Err(self.unknown_word(&format!("`{key}` value"), text, &tags).at(key));
            };
            *given = tag.into();
            fitting.retain(|branch| self.tag(branch, key) == Some(tag));
        }
        Ok(fitting)
    }

    /// Rewrites text as the choice that it means. Returns false if it isn't text, or no choice is.
    fn choose(&mut self, value: &mut Json, choices: &[&Json]) -> Result<bool> {
        let Some(text) = value.as_str() else { return Ok(false) };
        let words: Vec<_> = choices.iter().filter_map(|choice| choice.as_str()).collect();
        let amount = as_number(value);
        if let Some(word) = same_word(text, &words) {
            *value = word.into();
        } else if let Some(choice) = choices.iter().find(|choice| amount.is_some() && choice.as_f64() == amount) {
            *value = (*choice).clone();
        } else if words.is_empty() {
            return Ok(false);
        } else {
            return Err(self.unknown_word("value", text, &words));
        }
        Ok(true)
    }

    fn respell_plainly(&mut self, value: &mut Json, parts: &[&'a SchemaNode], context: WalkContext) -> Result<()> {
        if let Some(part) = refusing_part(parts, value) {
            return Err(type_mismatch(&[part], value));
        }
        match value {
            Json::Object(object) => self.respell_object(object, parts, context),
            Json::Array(items) => self.respell_array(items, parts, context),
            Json::String(_) => self.respell_text(value, parts),
            Json::Number(_) => respell_number(value, parts),
            Json::Null | Json::Bool(_) => Ok(()),
        }
    }

    fn respell_text(&mut self, value: &mut Json, parts: &[&SchemaNode]) -> Result<()> {
        if let Some(part) = parts.iter().find(|part| part.choices.is_some()) {
            if part.assertions.iter().any(|assertion| assertion.lists_word(value)) {
                return Ok(());
            }
            self.spend(part.choice_steps)?;
            if self.choose(value, &part.choices.iter().flatten().collect::<Vec<_>>())? {
                return Ok(());
            }
        }
        let Json::String(text) = value else { return Ok(()) };
        if parts.iter().any(|part| part.is_duration()) {
            *value = number(time::parse_duration(text)?);
            self.has_made_ticks = true;
            return respell_number(value, parts);
        }
        if !parts.iter().all(|part| part.allows(JsonType::String)) {
            return respell_number(value, parts);
        }
        for format in parts.iter().filter_map(|part| part.format.as_deref()) {
            // It may go through every name that the world knows, for a hint or to be sure that the text is no slip.
            let (resolved, work) = work::measure(u64::MAX, || self.formats.resolve(format, text));
            self.spend(work / WORK_PER_SCHEMA_STEP as u64)?;
            if let Some(resolved) = resolved {
                *text = resolved?;
            }
        }
        Ok(())
    }

    fn respell_array(&mut self, items: &mut [Json], parts: &[&'a SchemaNode], context: WalkContext) -> Result<()> {
        for part in parts {
            check_item_count(items.len() as u64, part)?;
        }
        let has_contains = parts.iter().any(|part| part.contains.is_some());
        let rest = if has_contains { None } else { sole_unevaluated(parts, |part| part.unevaluated_items) };
        for (index, item) in items.iter_mut().enumerate() {
            let mut nodes = self.nodes_of_item(parts, index)?;
            if nodes.is_empty()
                && let Some(rest) = rest
            {
                nodes.push(rest);
            }
            self.respell(item, &nodes, context).at(index)?;
        }
        Ok(())
    }

    fn respell_object(&mut self, object: &mut Object, parts: &[&'a SchemaNode], context: WalkContext) -> Result<()> {
        for part in parts {
            if let Some(most) = part.max_properties
                && object.len() as u64 > most
            {
                bail!(Limit, "{} names are over the limit of {most}", object.len());
            }
        }
        for (key, mut value) in std::mem::take(object) {
            let Some((key, nodes)) = self.respell_key(key, &value, parts, context)? else { continue };
            self.respell(&mut value, &nodes, context).at(&key)?;
            if object.insert(key.clone(), value).is_some() {
                return Err(error!(Invalid, "the key `{key}` is repeated").at_key(&key));
            }
        }
        for key in parts.iter().flat_map(|part| &part.required) {
            if !object.contains_key(key) {
                self.supply_required_key(object, key, parts, context)?;
            }
        }
        Ok(())
    }

    /// The key's spelling and its value's schemas, or `None` for a remark.
    fn respell_key(
        &mut self,
        key: String,
        value: &Json,
        parts: &[&'a SchemaNode],
        context: WalkContext,
    ) -> Result<Option<(String, NodeIds)>> {
        self.spend((1 + parts.len() as u64) * text_weight(&key))?;
        let key = if parts.iter().any(|part| part.properties.contains_key(&key)) {
            key
        } else if let Some(declared) = declared_spelling(&key, parts) {
            declared.into()
        } else if is_only_a_remark(&key, value, parts, context) {
            return Ok(None);
        } else {
            let nodes: NodeIds = parts.iter().filter_map(|part| part.property_names).collect();
            let mut spelt = Json::from(key.as_str());
            self.respell(&mut spelt, &nodes, context).map_err(|error| error.at_key(&key))?;
            spelt.as_str().map_or(key, String::from)
        };
        let mut nodes = self.nodes_of_key(parts, &key)?;
        if nodes.is_empty()
            && let Some(rest) = sole_unevaluated(parts, |part| part.unevaluated_properties)
        {
            nodes.push(rest);
        }
        if nodes.contains(&NOTHING) && !parts.iter().any(|part| part.properties.get(&key) == Some(&NOTHING)) {
            return Err(self.unknown_key(parts, &key));
        }
        Ok(Some((key, nodes)))
    }

    fn supply_required_key(
        &mut self,
        object: &mut Object,
        key: &str,
        parts: &[&'a SchemaNode],
        context: WalkContext,
    ) -> Result<()> {
        if self.fills_required_keys {
            let nodes = self.nodes_of_key(parts, key)?;
            if let Some((_, mut value)) = self.copy_of_default(&nodes)? {
                self.respell(&mut value, &nodes, context).at(key)?;
                object.insert(key.into(), value);
                return Ok(());
            }
        }
        self.spend((object.len() * parts.len()) as u64)?;
        // On a second pass, a key may be well known to the schemas of the first.
        let is_undeclared =
            |given: &&String| !context.is_second_pass && !parts.iter().any(|part| part.properties.contains_key(*given));
        Err(self.missing_key(key, &object.keys().filter(is_undeclared).map(String::as_str).collect::<Vec<_>>()))
    }

    fn missing_key(&mut self, key: &str, undeclared_keys: &[&str]) -> Error {
        if let Err(limit) = self.spend_on_hint(key, undeclared_keys) {
            return limit;
        }
        match name::nearest(key, undeclared_keys) {
            Some(misspelt) => error!(Invalid, "unknown key `{misspelt}`; did you mean `{key}`?").at_key(misspelt),
            None => error!(Invalid, "the key `{key}` is missing"),
        }
    }
}

/// The first part whose `type` rules the value out.
fn refusing_part<'a>(parts: &[&'a SchemaNode], value: &Json) -> Option<&'a SchemaNode> {
    // A duration's schema may say only `string`, though it is a number of ticks once respelt.
    let is_ticks = value.is_number() && parts.iter().any(|part| part.is_duration());
    parts.iter().copied().find(|part| !(part.could_take(value) || is_ticks && part.allows(JsonType::String)))
}

/// The schema for the members that no part names, if it is certain that nothing else will account for them.
fn sole_unevaluated(parts: &[&SchemaNode], keyword: fn(&SchemaNode) -> Option<NodeId>) -> Option<NodeId> {
    let mut given = parts.iter().filter_map(|part| keyword(part));
    let first = given.next()?;
    let is_certain = given.next().is_none() && !parts.iter().any(|part| part.has_cases() || part.has_unknown_members);
    is_certain.then_some(first)
}

/// What the value must be one of, if every branch lists its choices.
fn choices_of_all<'a>(branches: &[Parts<'a>]) -> Option<Vec<&'a Json>> {
    let mut choices = Vec::new();
    for branch in branches {
        choices.extend(branch.iter().find_map(|part| part.choices.as_ref())?);
    }
    Some(choices)
}

fn same_word<'a>(text: &str, words: &[&'a str]) -> Option<&'a str> {
    if let Some(exact) = words.iter().find(|word| **word == text) {
        return Some(exact);
    }
    let folded = name::fold(text);
    words.iter().copied().find(|word| name::fold(word) == folded)
}

fn declared_spelling<'a>(key: &str, parts: &[&'a SchemaNode]) -> Option<&'a str> {
    let folded = name::fold(key);
    for part in parts {
        if let Some(&index) = part.folded_keys.get(&*folded)
            && let Some((declared, _)) = part.properties.get_index(index)
        {
            return Some(declared);
        }
    }
    None
}

fn is_only_a_remark(key: &str, value: &Json, parts: &[&SchemaNode], context: WalkContext) -> bool {
    let is_closed =
        |part: &&SchemaNode| [part.additional_properties, part.unevaluated_properties].contains(&Some(NOTHING));
    !context.is_second_pass && (is_remark(key, value) || (is_remark_key(key) && parts.iter().any(is_closed)))
}

fn check_item_count(count: u64, part: &SchemaNode) -> Result<()> {
    match (part.min_items, part.max_items) {
        (Some(min), Some(max)) if min == max && count != min => bail!(Invalid, "expected {min} items, found {count}"),
        (Some(min), _) if count < min => bail!(Invalid, "expected at least {min} items, found {count}"),
        (_, Some(max)) if count > max => {
            bail!(Limit, "{count} items are over the limit of {}", describe_bound(max as f64))
        }
        _ => Ok(()),
    }
}

fn respell_number(value: &mut Json, parts: &[&SchemaNode]) -> Result<()> {
    let Some(amount) = as_number(value) else { return Err(type_mismatch(parts, value)) };
    for part in parts {
        let (least, most) = match part.format.as_deref() {
            Some("uint32") => (0.0, u32::MAX.into()),
            Some("int32") => (i32::MIN.into(), i32::MAX.into()),
            Some("uint64") => (0.0, u64::MAX as f64),
            _ => (f64::MIN, f64::MAX),
        };
        match in_range(amount, part.minimum.unwrap_or(least), part.maximum.unwrap_or(most)) {
            Err(error) if part.is_duration() => bail!(Invalid, "{error} ticks; write seconds as text, such as \"5s\""),
            outcome => outcome?,
        };
        if let Some(bound) = part.exclusive_minimum
            && amount <= bound
        {
            bail!(Invalid, "expected more than {bound}, found {}", number(amount));
        }
    }
    let must_be_whole = !parts.iter().all(|part| part.allows(JsonType::Number));
    if must_be_whole && amount.fract() != 0.0 {
        bail!(Invalid, "expected a whole number, found {amount}");
    }
    // A seed can have more digits than a float holds.
    *value = match exact_whole_number(value) {
        Some(whole) => whole,
        None if must_be_whole && amount > 0.0 => (amount as u64).into(),
        None => number(amount),
    };
    Ok(())
}

fn exact_whole_number(value: &Json) -> Option<Json> {
    match value {
        Json::String(text) => {
            let digits = text.trim();
            digits.parse::<u64>().map(Json::from).or_else(|_| digits.parse::<i64>().map(Json::from)).ok()
        }
        _ => (value.is_u64() || value.is_i64()).then(|| value.clone()),
    }
}
