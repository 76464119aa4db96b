//! Checks a value, once it is respelt, against every keyword of a guest's schema.

use super::node::{JsonType, NOTHING, NodeId, SchemaNode};
use super::walk::{NodeIds, Parts, SchemaWalk, WalkContext, text_weight, type_mismatch};
use crate::error::{At, Result, error};
use crate::json::{Json, Object, as_number, number, quote};

/// Whether a value fits a schema that is only a condition.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ConditionVerdict {
    Fits,
    /// It passes, but a keyword was passed over. So this is no ground for refusing a value.
    MayFit,
    Fails,
}

impl<'a> SchemaWalk<'a> {
    pub(super) fn check(&mut self, value: &Json, nodes: &[NodeId], context: WalkContext) -> Result<()> {
        let parts = self.parts(nodes)?;
        self.check_parts(value, &parts, context)
    }

    pub(super) fn check_parts(&mut self, value: &Json, parts: &[&'a SchemaNode], context: WalkContext) -> Result<()> {
        let context = self.descend(context, parts, value)?;
        self.check_assertions(value, parts, context)?;
        match value {
            Json::Object(object) => self.check_object(object, parts, context)?,
            Json::Array(items) => self.check_array(items, parts, context)?,
            _ => {}
        }
        for part in parts {
            for union in &part.unions {
                if self.first_fitting_branch(value, union, context)?.is_none() {
                    return Err(context.refusal(|| error!(Invalid, "{} fits none of the alternatives", quote(value))));
                }
            }
            if let Some(forbidden) = part.not
                && self.verdict(value, forbidden, context)? == ConditionVerdict::Fits
            {
                return Err(context.refusal(|| error!(Invalid, "{} isn't allowed here", quote(value))));
            }
            for case in self.cases_that_apply(value, part, context)? {
                self.check(value, &[case], context)?;
            }
            self.check_unevaluated(value, part, context)?;
        }
        Ok(())
    }

    fn check_assertions(&mut self, value: &Json, parts: &[&SchemaNode], context: WalkContext) -> Result<()> {
        // Respelling has checked the types outside conditions, before it turned any text into ticks.
        let may_be_ticks = value.is_number()
            && ((self.has_made_ticks && !context.is_condition) || parts.iter().any(|part| part.is_duration()));
        for part in parts {
            if part.is_incomplete {
                self.incomplete_checks += 1;
            }
            let is_right_type = part.takes(value) || (may_be_ticks && part.allows(JsonType::String));
            if !is_right_type {
                return Err(context.refusal(|| type_mismatch(&[part], value)));
            }
            for assertion in &part.assertions {
                self.spend(assertion.steps_for(value))?;
                if !assertion.holds_for(value) {
                    return Err(context.refusal(|| assertion.failure_for(value)));
                }
            }
        }
        Ok(())
    }

    fn check_object(&mut self, object: &Object, parts: &[&'a SchemaNode], context: WalkContext) -> Result<()> {
        for part in parts {
            if let Some(key) = part.required.iter().find(|key| !object.contains_key(*key)) {
                return Err(context.refusal(|| error!(Invalid, "the key `{key}` is missing")));
            }
            for (given, needed) in part.dependent_required.iter().filter(|(given, _)| object.contains_key(given)) {
                if let Some(key) = needed.iter().find(|key| !object.contains_key(*key)) {
                    return Err(
                        context.refusal(|| error!(Invalid, "the key `{key}` is missing, which `{given}` needs"))
                    );
                }
            }
        }
        let name_nodes: NodeIds = parts.iter().filter_map(|part| part.property_names).collect();
        for (key, value) in object {
            if !name_nodes.is_empty() {
                self.check_key(key, &name_nodes, context).map_err(|error| error.at_key(key))?;
            }
            let nodes = self.nodes_of_key(parts, key)?;
            if !nodes.is_empty() {
                self.check(value, &nodes, context).at(key)?;
            }
        }
        Ok(())
    }

    /// A key stays text, even where its schema asks for a number.
    fn check_key(&mut self, key: &str, nodes: &[NodeId], context: WalkContext) -> Result<()> {
        let key = Json::from(key);
        let outcome = self.check(&key, nodes, context);
        if outcome.is_err()
            && let Some(amount) = as_number(&key)
            && !self.parts(nodes)?.iter().all(|part| part.allows(JsonType::String))
        {
            return self.check(&number(amount), nodes, context);
        }
        outcome
    }

    fn check_array(&mut self, items: &[Json], parts: &[&'a SchemaNode], context: WalkContext) -> Result<()> {
        for (index, item) in items.iter().enumerate() {
            let nodes = self.nodes_of_item(parts, index)?;
            self.check(item, &nodes, context).at(index)?;
        }
        for part in parts {
            let Some(wanted) = part.contains else { continue };
            let mut certain = 0;
            let mut possible = 0;
            for item in items {
                let verdict = self.verdict(item, wanted, context)?;
                certain += u64::from(verdict == ConditionVerdict::Fits);
                possible += u64::from(verdict != ConditionVerdict::Fails);
            }
            let least = part.min_contains.unwrap_or(1);
            let bound = if possible < least {
                format!("at least {least}")
            } else if let Some(most) = part.max_contains
                && certain > most
            {
                format!("at most {most}")
            } else {
                continue;
            };
            return Err(error!(
                Invalid,
                "expected {bound} of the items to fit the schema's `contains`, found {possible}"
            ));
        }
        Ok(())
    }

    fn verdict(&mut self, value: &Json, node: NodeId, context: WalkContext) -> Result<ConditionVerdict> {
        let incomplete_checks = self.incomplete_checks;
        if self.check(value, &[node], context.quiet().condition()).is_err() {
            self.check_limits()?;
            self.incomplete_checks = incomplete_checks;
            return Ok(ConditionVerdict::Fails);
        }
        Ok(if self.incomplete_checks == incomplete_checks { ConditionVerdict::Fits } else { ConditionVerdict::MayFit })
    }

    pub(super) fn first_fitting_branch(
        &mut self,
        value: &Json,
        union: &[NodeId],
        context: WalkContext,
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
            let incomplete_checks = self.incomplete_checks;
            if self.check_parts(value, &branch, context.quiet()).is_ok() {
                return Ok(Some(branch));
            }
            self.check_limits()?;
            self.incomplete_checks = incomplete_checks;
        }
        Ok(None)
    }

    /// Whichever of `then`, `else` and `dependentSchemas` this value calls for.
    pub(super) fn cases_that_apply(
        &mut self,
        value: &Json,
        part: &SchemaNode,
        context: WalkContext,
    ) -> Result<NodeIds> {
        let mut cases = NodeIds::new();
        if let Some(condition) = part.condition {
            let case = match self.verdict(value, condition, context)? {
                ConditionVerdict::Fits => part.then,
                ConditionVerdict::Fails => part.otherwise,
                ConditionVerdict::MayFit => None,
            };
            if let Some(case) = case {
                cases.push(case);
            }
        }
        for (key, node) in &part.dependent_schemas {
            if value.get(key).is_some() {
                cases.push(*node);
            }
        }
        Ok(cases)
    }

    fn check_unevaluated(&mut self, value: &Json, part: &'a SchemaNode, context: WalkContext) -> Result<()> {
        let (rest, count) = match value {
            Json::Object(object) => (part.unevaluated_properties, object.len()),
            Json::Array(items) => (part.unevaluated_items, items.len()),
            _ => return Ok(()),
        };
        let Some(rest) = rest else { return Ok(()) };
        let mut evaluated = vec![false; count];
        self.mark_evaluated(value, part, &mut evaluated, context)?;
        if let Json::Object(object) = value {
            for ((key, member), _) in object.iter().zip(&evaluated).filter(|(_, is_evaluated)| !**is_evaluated) {
                if rest == NOTHING && !context.is_quiet {
                    let mut parts = self.parts(&part.all_of)?;
                    parts.push(part);
                    return Err(self.unknown_key(&parts, key));
                }
                self.spend(text_weight(key))?;
                self.check(member, &[rest], context.condition()).at(key)?;
            }
        } else {
            for index in (0..count).filter(|index| !evaluated[*index]) {
                self.check(&value[index], &[rest], context.condition()).at(index)?;
            }
        }
        Ok(())
    }

    /// Marks the keys or items that this schema accounts for, its own `unevaluated` keywords aside.
    fn mark_evaluated(
        &mut self,
        value: &Json,
        node: &'a SchemaNode,
        evaluated: &mut [bool],
        context: WalkContext,
    ) -> Result<()> {
        let context = self.descend(context, &[node], value)?;
        self.mark_own_members(value, node, evaluated, context)?;
        let mut applied = self.cases_that_apply(value, node, context)?;
        applied.extend(node.all_of.iter().copied());
        for &branch in node.unions.iter().flatten() {
            if self.check(value, &[branch], context.quiet()).is_ok() {
                applied.push(branch);
            }
            self.check_limits()?;
        }
        if let Some(condition) = node.condition {
            match self.verdict(value, condition, context)? {
                ConditionVerdict::Fits => applied.push(condition),
                ConditionVerdict::MayFit => evaluated.fill(true),
                ConditionVerdict::Fails => {}
            }
        }
        for id in applied {
            let inner = self.node(id);
            let rest = if value.is_object() { inner.unevaluated_properties } else { inner.unevaluated_items };
            if rest.is_some() {
                evaluated.fill(true);
                break;
            }
            self.mark_evaluated(value, inner, evaluated, context)?;
        }
        Ok(())
    }

    fn mark_own_members(
        &mut self,
        value: &Json,
        node: &SchemaNode,
        evaluated: &mut [bool],
        context: WalkContext,
    ) -> Result<()> {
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
                    *is_evaluated |= self.verdict(&value[index], wanted, context)? != ConditionVerdict::Fails;
                }
            }
        }
        Ok(())
    }
}
