//! The entity store: ids, bodies, attributes, species and the spatial index. It holds no rule, and tells nobody of a change.

mod attributes;
mod columns;
mod id;
mod labels;
mod ledger;
mod noted_column;
mod spatial;
mod species;
mod store;
mod touches;
mod value;

pub(crate) use self::attributes::{AttributeId, AttributeType, Attributes, Scope, read_numbers};
pub(crate) use self::columns::AttributeChanges;
pub(crate) use self::id::EntityId;
pub(crate) use self::noted_column::NotedColumn;
pub(crate) use self::species::SpeciesId;
pub use self::species::SpeciesTable;
pub(crate) use self::store::{Body, Entities, MAX_ENTITIES, NewBody};
pub(crate) use self::touches::Touch;
pub(crate) use self::value::{AttributeValue, Counts, MAX_COUNT};
