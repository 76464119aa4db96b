//! Checks a value, once it is respelt, against every keyword of a guest's schema.

use super::node::{Kind, NOTHING, Node, NodeId};
use super::walk::{NodeIds, Parts, Place, Walk, mismatch, text_weight};
use crate::error::{At, Result, error};
use crate::json::{Json, Object, as_number, number, quote};

/// Whether a value fits a schema that is only a condition.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Fits,
    /// It passes, but a keyword was passed over. Nothing may be refused on the strength of that.
    MayFit,
    Fails,
}

impl<'a> Walk<'a> {
    pub(super) fn check(&mut self, value: &Json, nodes: &[NodeId], place: Place) -> Result<()> {
        let parts = self.parts(nodes)?;
        self.check_parts(value, &parts, place)
    }

    pub(super) fn check_parts(&mut self, value: &Json, parts: &[&'a Node], place: Place) -> Result<()> {
        let place = self.descend(place, parts, value)?;
        self.check_assertions(value, parts, place)?;
        match value {
            Json::Object(object) => self.check_object(object, parts, place)?,
            Json::Array(items) => self.check_array(items, parts, place)?,
            _ => {}
        }
        for part in parts {
            for union in &part.unions {
                if self.first_fitting_branch(value, union, place)?.is_none() {
                    return Err(place.refusal(|| error!(Invalid, "{} fits none of the alternatives", quote(value))));
                }
            }
            if let Some(forbidden) = part.not
                && self.verdict(value, forbidden, place)? == Verdict::Fits
            {
                return Err(place.refusal(|| error!(Invalid, "{} isn't allowed here", quote(value))));
            }
            for case in self.cases_that_apply(value, part, place)? {
                self.check(value, &[case], place)?;
            }
            self.check_unevaluated(value, part, place)?;
        }
        Ok(())
    }

    fn check_assertions(&mut self, value: &Json, parts: &[&Node], place: Place) -> Result<()> {
        // Respelling has checked the types outside conditions, before it turned any text into ticks.
        let may_be_ticks = value.is_number()
            && ((self.has_made_ticks && !place.is_condition) || parts.iter().any(|part| part.is_duration()));
        for part in parts {
            self.guesses += u64::from(part.is_incomplete);
            let is_right_type = part.takes(value) || (may_be_ticks && part.allows(Kind::String));
            if !is_right_type {
                return Err(place.refusal(|| mismatch(&[part], value)));
            }
            for assertion in &part.assertions {
                self.spend(assertion.steps_for(value))?;
                if !assertion.holds_for(value) {
                    return Err(place.refusal(|| assertion.complaint(value)));
                }
            }
        }
        Ok(())
    }

    fn check_object(&mut self, object: &Object, parts: &[&'a Node], place: Place) -> Result<()> {
        for part in parts {
            if let Some(key) = part.required.iter().find(|key| !object.contains_key(*key)) {
                return Err(place.refusal(|| error!(Invalid, "the key `{key}` is missing")));
            }
            for (given, needed) in part.dependent_required.iter().filter(|(given, _)| object.contains_key(given)) {
                if let Some(key) = needed.iter().find(|key| !object.contains_key(*key)) {
                    return Err(place.refusal(|| error!(Invalid, "the key `{key}` is missing, which `{given}` needs")));
                }
            }
        }
        let name_nodes: NodeIds = parts.iter().filter_map(|part| part.property_names).collect();
        for (key, value) in object {
            if !name_nodes.is_empty() {
                self.check_key(key, &name_nodes, place).map_err(|error| error.at_key(key))?;
            }
            let nodes = self.nodes_of_key(parts, key)?;
            if !nodes.is_empty() {
                self.check(value, &nodes, place).at(key)?;
            }
        }
        Ok(())
    }

    /// A key stays text, even where its schema asks for a number.
    fn check_key(&mut self, key: &str, nodes: &[NodeId], place: Place) -> Result<()> {
        let key = Json::from(key);
        let outcome = self.check(&key, nodes, place);
        if outcome.is_err()
            && let Some(amount) = as_number(&key)
            && !self.parts(nodes)?.iter().all(|part| part.allows(Kind::String))
        {
            return self.check(&number(amount), nodes, place);
        }
        outcome
    }

    fn check_array(&mut self, items: &[Json], parts: &[&'a Node], place: Place) -> Result<()> {
        for (index, item) in items.iter().enumerate() {
            let nodes = self.nodes_of_item(parts, index)?;
            self.check(item, &nodes, place).at(index)?;
        }
        for part in parts {
            let Some(wanted) = part.contains else { continue };
            let mut certain = 0;
            let mut possible = 0;
            for item in items {
                let verdict = self.verdict(item, wanted, place)?;
                certain += u64::from(verdict == Verdict::Fits);
                possible += u64::from(verdict != Verdict::Fails);
            }
            let least = part.min_contains.unwrap_or(1);
            let bound = match part.max_contains {
                _ if possible < least => format!("at least {least}"),
                Some(most) if certain > most => format!("at most {most}"),
                _ => continue,
            };
            return Err(error!(
                Invalid,
                "expected {bound} of the items to fit the schema's `contains`, found {possible}"
            ));
        }
        Ok(())
    }

    fn verdict(&mut self, value: &Json, node: NodeId, place: Place) -> Result<Verdict> {
        let guesses = self.guesses;
        if self.check(value, &[node], place.quiet().condition()).is_err() {
            self.check_limits()?;
            self.guesses = guesses;
            return Ok(Verdict::Fails);
        }
        Ok(if self.guesses == guesses { Verdict::Fits } else { Verdict::MayFit })
    }

    pub(super) fn first_fitting_branch(
        &mut self,
        value: &Json,
        union: &[NodeId],
        place: Place,
    ) -> Result<Option<Parts<'a>>> {
        let mut branches = self.branches(union)?;
        branches.retain(|branch| !value.is_object() || branch.iter().all(|part| part.takes(value)));
        if value.is_object()
            && let Some(key) = self.tag_key(&branches)?
            && let Some(tag) = value.get(key)
        {
            branches.retain(|branch| self.tag(branch, key) == tag.as_str());
        }
        for branch in branches {
            let guesses = self.guesses;
            if self.check_parts(value, &branch, place.quiet()).is_ok() {
                return Ok(Some(branch));
            }
            self.check_limits()?;
            self.guesses = guesses;
        }
        Ok(None)
    }

    /// Whichever of `then`, `else` and `dependentSchemas` this value calls for.
    pub(super) fn cases_that_apply(&mut self, value: &Json, part: &Node, place: Place) -> Result<NodeIds> {
        let mut cases = NodeIds::new();
        if let Some(condition) = part.condition {
            match self.verdict(value, condition, place)? {
                Verdict::Fits => cases.extend(part.then),
                Verdict::Fails => cases.extend(part.otherwise),
                Verdict::MayFit => {}
            }
        }
        for (key, node) in &part.dependent_schemas {
            if value.get(key).is_some() {
                cases.push(*node);
            }
        }
        Ok(cases)
    }

    fn check_unevaluated(&mut self, value: &Json, part: &'a Node, place: Place) -> Result<()> {
        let (rest, count) = match value {
            Json::Object(object) => (part.unevaluated_properties, object.len()),
            Json::Array(items) => (part.unevaluated_items, items.len()),
            _ => return Ok(()),
        };
        let Some(rest) = rest else { return Ok(()) };
        let mut evaluated = vec![false; count];
        self.mark_evaluated(value, part, &mut evaluated, place)?;
        if let Json::Object(object) = value {
            for ((key, member), _) in object.iter().zip(&evaluated).filter(|(_, is_evaluated)| !**is_evaluated) {
                if rest == NOTHING && !place.is_quiet {
                    let mut parts = self.parts(&part.all_of)?;
                    parts.push(part);
                    return Err(self.unknown_key(&parts, key));
                }
                self.spend(text_weight(key))?;
                self.check(member, &[rest], place.condition()).at(key)?;
            }
        } else {
            for index in (0..count).filter(|index| !evaluated[*index]) {
                self.check(&value[index], &[rest], place.condition()).at(index)?;
            }
        }
        Ok(())
    }

    /// Marks the keys or items that this schema accounts for, its own `unevaluated` keywords aside.
    fn mark_evaluated(&mut self, value: &Json, node: &'a Node, evaluated: &mut [bool], place: Place) -> Result<()> {
        let place = self.descend(place, &[node], value)?;
        self.mark_own_members(value, node, evaluated, place)?;
        let mut applied = self.cases_that_apply(value, node, place)?;
        applied.extend(node.all_of.iter().copied());
        for &branch in node.unions.iter().flatten() {
            if self.check(value, &[branch], place.quiet()).is_ok() {
                applied.push(branch);
            }
            self.check_limits()?;
        }
        if let Some(condition) = node.condition {
            match self.verdict(value, condition, place)? {
                Verdict::Fits => applied.push(condition),
                Verdict::MayFit => evaluated.fill(true),
                Verdict::Fails => {}
            }
        }
        for id in applied {
            let inner = self.node(id);
            let rest = if value.is_object() { inner.unevaluated_properties } else { inner.unevaluated_items };
            if rest.is_some() {
                evaluated.fill(true);
                break;
            }
            self.mark_evaluated(value, inner, evaluated, place)?;
        }
        Ok(())
    }

    fn mark_own_members(&mut self, value: &Json, node: &Node, evaluated: &mut [bool], place: Place) -> Result<()> {
        self.spend(evaluated.len() as u64)?;
        if node.has_unknown_members {
            evaluated.fill(true);
        } else if let Json::Object(object) = value {
            for (key, is_evaluated) in object.keys().zip(evaluated) {
                *is_evaluated |= !self.nodes_of_key(&[node], key)?.is_empty();
            }
        } else {
            for (index, is_evaluated) in evaluated.iter_mut().enumerate() {
                *is_evaluated |= index < node.prefix_items.len() || node.items.is_some();
                if let Some(wanted) = node.contains {
                    *is_evaluated |= self.verdict(&value[index], wanted, place)? != Verdict::Fails;
                }
            }
        }
        Ok(())
    }
}
