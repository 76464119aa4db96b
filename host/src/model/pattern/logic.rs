//! The `not` and `any` of a pattern, and the "and" between its keys. They mean the same whatever is tested.

use crate::error::{At, Result};
use crate::work;

const WORK_PER_PART: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Logic<Leaf> {
    Leaf(Leaf),
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
}

impl<Leaf> Logic<Leaf> {
    /// Whether the whole holds, given a way to tell whether each leaf does. It gives up when its work is overspent.
    pub(crate) fn holds(&self, leaf_holds: &impl Fn(&Leaf) -> bool) -> bool {
        work::spend(WORK_PER_PART);
        if work::is_overspent() {
            return false;
        }
        match self {
            Self::Leaf(leaf) => leaf_holds(leaf),
            Self::All(parts) => parts.iter().all(|part| part.holds(leaf_holds)),
            Self::Any(options) => options.iter().any(|option| option.holds(leaf_holds) || work::is_overspent()),
            Self::Not(inner) => !inner.holds(leaf_holds),
        }
    }

    pub(crate) fn for_each_leaf_mut(&mut self, change: &mut impl FnMut(&mut Leaf)) {
        match self {
            Self::Leaf(leaf) => change(leaf),
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.for_each_leaf_mut(change);
                }
            }
            Self::Not(inner) => inner.for_each_leaf_mut(change),
        }
    }

    /// The same tree with each leaf replaced. An error gets the path to its leaf.
    pub(crate) fn replace_leaves<New>(
        &self,
        replace: &mut impl FnMut(&Leaf) -> Result<Logic<New>>,
    ) -> Result<Logic<New>> {
        match self {
            Self::Leaf(leaf) => replace(leaf),
            Self::All(parts) => {
                let mut replaced = Vec::new();
                for part in parts {
                    match part.replace_leaves(replace)? {
                        Logic::All(inner) => replaced.extend(inner),
                        other => replaced.push(other),
                    }
                }
                Ok(Logic::All(replaced))
            }
            Self::Any(options) => {
                let mut replaced = Vec::new();
                for (index, option) in options.iter().enumerate() {
                    replaced.push(option.replace_leaves(replace).at(index).at("any")?);
                }
                Ok(Logic::Any(replaced))
            }
            Self::Not(inner) => Ok(Logic::Not(inner.replace_leaves(replace).at("not")?.into())),
        }
    }

    /// Checks each leaf in turn. An error gets the path to its leaf.
    pub(crate) fn check_leaves(&self, mut check: impl FnMut(&Leaf) -> Result<()>) -> Result<()> {
        self.replace_leaves(&mut |leaf| check(leaf).map(Logic::Leaf))?;
        Ok(())
    }
}
