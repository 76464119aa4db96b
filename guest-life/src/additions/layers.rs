//! The additions of one sort, as read from the host's entries.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::rc::Rc;

use petwright_sdk::service::{self, Entry};
use petwright_sdk::{Entity, Result, fold_name, log};
use serde_json::value::RawValue;

use super::Addable;
use super::words::require;

/// In bytes of JSON. This guest pays for reading each addition, so its owner may make only so much.
const LONGEST_ADDITION: usize = 2000;
const MOST_BYTES_PER_OWNER: usize = 16 << 10;

/// An entry whose data is still text.
pub type RawEntry = Entry<Box<RawValue>>;

/// What one owner's additions of one sort come to.
#[derive(Default)]
pub struct Tally {
    count: usize,
    bytes: usize,
}

impl Tally {
    /// Counts an addition of this many bytes, if there is room for it.
    pub fn admit<T: Addable>(&mut self, bytes: usize) -> Result<()> {
        require(bytes <= LONGEST_ADDITION, format_args!("it is over the limit of {LONGEST_ADDITION} bytes"))?;
        require(self.count < T::MOST_PER_OWNER, format_args!("its owner is at the limit of {}", T::MOST_PER_OWNER))?;
        let problem = format_args!("its owner's would be over the limit of {MOST_BYTES_PER_OWNER} bytes in all");
        require(self.bytes + bytes <= MOST_BYTES_PER_OWNER, problem)?;
        self.count += 1;
        self.bytes += bytes;
        Ok(())
    }
}

/// One owner's addition.
pub struct Addition<T> {
    /// Its condition is the pattern `pets`.
    pub entry: RawEntry,
    /// Its name, in the one spelling.
    pub key: String,
    terms: T,
}

impl<T> Deref for Addition<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.terms
    }
}

impl<T: Addable> Addition<T> {
    fn read(entry: &RawEntry) -> Result<Self> {
        let terms: T = serde_json::from_str(entry.data.get())?;
        terms.check()?;
        Ok(Self { key: fold_name(terms.name()), entry: entry.clone(), terms })
    }

    /// An entry that has just gone, or a pattern that can't be tested, fits no pet.
    fn fits(&self, pet: Entity) -> bool {
        self.entry.holds_for(pet) == Ok(true)
    }
}

fn is_same(old: &RawEntry, new: &RawEntry) -> bool {
    old.priority == new.priority && old.data.get() == new.data.get()
}

pub struct Layers<T> {
    /// The lowest priority number first, and then by name, so the order of loading never matters.
    additions: Vec<Rc<Addition<T>>>,
    /// The entries that made no sense, by id, so that each is read and complained of only once.
    passed_over: BTreeMap<u64, RawEntry>,
}

impl<T> Default for Layers<T> {
    fn default() -> Self {
        Self { additions: Vec::new(), passed_over: BTreeMap::new() }
    }
}

impl<T: Addable> Layers<T> {
    /// Returns the ids of those that have gone or changed.
    pub(super) fn refresh(&mut self) -> Result<Vec<u64>> {
        let entries: Vec<RawEntry> = service::entries(&T::topic())?;
        let mut before: BTreeMap<_, _> = self.additions.drain(..).map(|old| (old.entry.id, old)).collect();
        let mut passed_over_before = std::mem::take(&mut self.passed_over);
        let mut tallies = BTreeMap::<String, Tally>::new();
        for entry in entries {
            if tallies.entry(entry.owner.clone()).or_default().admit::<T>(entry.data.get().len()).is_err() {
                continue;
            }
            if before.get(&entry.id).is_some_and(|old| is_same(&old.entry, &entry)) {
                self.additions.extend(before.remove(&entry.id));
            } else if passed_over_before.remove(&entry.id).is_some_and(|old| is_same(&old, &entry)) {
                self.passed_over.insert(entry.id, entry);
            } else {
                self.take_in(entry);
            }
        }
        self.additions.sort_by(|a, b| {
            (a.entry.priority, &a.key, &a.entry.owner).cmp(&(b.entry.priority, &b.key, &b.entry.owner))
        });
        Ok(before.into_keys().collect())
    }

    fn take_in(&mut self, entry: RawEntry) {
        match Addition::read(&entry) {
            Ok(addition) => self.additions.push(Rc::new(addition)),
            Err(error) => {
                log::warn(&format!("the {} `{}` of `{}` is passed over: {error}", T::NOUN, entry.key, entry.owner));
                self.passed_over.insert(entry.id, entry);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.additions.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rc<Addition<T>>> {
        self.additions.iter()
    }

    /// The top layer of this name, whichever pets it is for.
    pub fn named(&self, key: &str) -> Option<&Rc<Addition<T>>> {
        self.iter().find(|addition| addition.key == key)
    }

    /// The top layer of this name, of those that are for this pet.
    pub fn named_for(&self, key: &str, pet: Entity) -> Option<&Rc<Addition<T>>> {
        self.iter().find(|addition| addition.key == key && addition.fits(pet))
    }

    /// Whether this is the layer of its name that counts for this pet.
    pub fn is_in_force(&self, addition: &Addition<T>, pet: Entity) -> bool {
        self.named_for(&addition.key, pet).is_some_and(|top| top.entry.id == addition.entry.id)
    }

    /// For each name, the layer that counts for this pet.
    pub fn in_force_for(&self, pet: Entity) -> Vec<&Rc<Addition<T>>> {
        let mut found: Vec<&Rc<Addition<T>>> = Vec::new();
        for addition in self.iter() {
            if found.iter().all(|top| top.key != addition.key) && addition.fits(pet) {
                found.push(addition);
            }
        }
        found
    }
}
