//! The entries that guests make under each other's topics. It gives them no meaning.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::error::{Result, bail};
use crate::json::Json;
use crate::model::name;
use crate::model::pattern::Pattern;
use crate::world::{EntityPattern, GuestId};

/// `<provider>/<anything>`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Topic {
    /// Folded, since the provider may not have been loaded yet.
    pub(crate) provider: String,
    rest: String,
}

impl Topic {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        match text.split_once('/') {
            Some((provider, rest)) => Ok(Self {
                provider: name::check_and_fold("topic's provider", provider)?.into_owned(),
                rest: name::check("topic", rest)?.into(),
            }),
            None => bail!(Invalid, "a topic is `<provider>/<name>`, not `{}`", name::shorten(text, 60)),
        }
    }
}

/// What an owner says in an entry.
#[derive(Clone, Debug)]
pub(crate) struct EntryContent {
    pub(crate) priority: i32,
    pub(crate) condition: Option<Arc<Json>>,
    pub(crate) data: Arc<str>,
    /// About how much memory the entry takes.
    pub(crate) bytes: usize,
    /// Whose state that counts as: the owner's, or the provider's if the owner is no guest.
    pub(crate) payer: GuestId,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) topic: Topic,
    pub(crate) owner: GuestId,
    pub(crate) key: String,
    pub(crate) content: EntryContent,
    pub(crate) compiled: CompiledCondition,
    /// False from its owner's reload until the new build makes it again.
    pub(crate) is_renewed: bool,
}

/// A condition is compiled when it is first tested. Until then its attributes needn't exist.
#[derive(Clone, Debug, Default)]
pub(crate) struct CompiledCondition {
    pub(crate) for_entities: Option<EntityPattern>,
    pub(crate) has_failed: bool,
    pub(crate) for_values: Option<Pattern>,
}

#[derive(Clone, Default)]
pub(crate) struct Registry {
    /// By id, which is also age.
    entries: BTreeMap<u64, Entry>,
    ids: BTreeMap<Topic, BTreeMap<(GuestId, String), u64>>,
    counts: BTreeMap<GuestId, usize>,
    bytes: BTreeMap<GuestId, usize>,
    last_id: u64,
    /// The providers that haven't been told of a change under their topics.
    changed_providers: BTreeSet<String>,
}

impl Registry {
    /// Replacing an entry keeps its id, so an owner that starts again duplicates nothing and loses no rank.
    pub(crate) fn put(&mut self, topic: Topic, owner: GuestId, key: String, content: EntryContent) {
        let id = *self.ids.entry(topic.clone()).or_default().entry((owner, key.clone())).or_insert_with(|| {
            *self.counts.entry(owner).or_default() += 1;
            self.last_id += 1;
            self.last_id
        });
        *self.bytes.entry(content.payer).or_default() += content.bytes;
        self.changed_providers.insert(topic.provider.clone());
        let entry = Entry { topic, owner, key, content, compiled: CompiledCondition::default(), is_renewed: true };
        if let Some(replaced) = self.entries.insert(id, entry) {
            self.refund(&replaced.content);
        }
    }

    fn refund(&mut self, content: &EntryContent) {
        self.bytes.entry(content.payer).and_modify(|bytes| *bytes -= content.bytes);
    }

    pub(crate) fn bytes_of(&self, payer: GuestId) -> usize {
        self.bytes.get(&payer).copied().unwrap_or(0)
    }

    /// The size of one entry, or 0 if there is none.
    pub(crate) fn bytes_at(&self, topic: &Topic, owner: GuestId, key: String) -> usize {
        self.find(topic, owner, key).map_or(0, |id| self.entries[&id].content.bytes)
    }

    pub(crate) fn find(&self, topic: &Topic, owner: GuestId, key: String) -> Option<u64> {
        self.ids.get(topic)?.get(&(owner, key)).copied()
    }

    pub(crate) fn get_mut(&mut self, id: u64) -> Option<&mut Entry> {
        self.entries.get_mut(&id)
    }

    /// By priority, then oldest first.
    pub(crate) fn under(&self, topic: &Topic) -> Vec<(u64, &Entry)> {
        let ids = self.ids.get(topic).into_iter().flat_map(BTreeMap::values);
        let mut entries: Vec<_> = ids.map(|id| (*id, &self.entries[id])).collect();
        entries.sort_by_key(|(id, entry)| (entry.content.priority, *id));
        entries
    }

    pub(crate) fn count_of(&self, owner: GuestId) -> usize {
        self.counts.get(&owner).copied().unwrap_or(0)
    }

    pub(crate) fn count_under(&self, topic: &Topic, owner: GuestId) -> usize {
        self.ids
            .get(topic)
            .map_or(0, |ids| ids.range((owner, String::new())..).take_while(|((other, _), _)| *other == owner).count())
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn has_entries_for(&self, provider: &str) -> bool {
        self.ids.keys().any(|topic| name::same(&topic.provider, provider))
    }

    pub(crate) fn remove(&mut self, id: u64) {
        let Some(Entry { topic, owner, key, content, .. }) = self.entries.remove(&id) else { return };
        self.refund(&content);
        self.counts.entry(owner).and_modify(|count| *count -= 1);
        if let Some(ids) = self.ids.get_mut(&topic) {
            ids.remove(&(owner, key));
            if ids.is_empty() {
                self.ids.remove(&topic);
            }
        }
        self.changed_providers.insert(topic.provider);
    }

    pub(crate) fn take_changed_providers(&mut self) -> BTreeSet<String> {
        std::mem::take(&mut self.changed_providers)
    }

    /// Returns how many it removed.
    pub(crate) fn remove_where(&mut self, test: impl Fn(&Entry) -> bool) -> usize {
        let matching: Vec<_> = self.entries.iter().filter(|(_, entry)| test(entry)).map(|(id, _)| *id).collect();
        for &id in &matching {
            self.remove(id);
        }
        matching.len()
    }

    pub(crate) fn await_renewal(&mut self, owner: GuestId) {
        for entry in self.entries.values_mut().filter(|entry| entry.owner == owner) {
            entry.is_renewed = false;
        }
    }
}
