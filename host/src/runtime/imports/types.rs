//! `wit/types.wit`: conversions between the WIT's types and the world's.

use std::sync::Arc;

use glam::{DVec3, IVec3};

use crate::error::Result;
use crate::model::name;
use crate::model::space::{WORLD_EDGE, checked_position};
use crate::runtime::bindings::wit::types::{self as wit, Cell, Vec3};
use crate::world::entity::{AttributeType, AttributeValue, Entities, read_numbers};
use crate::{ErrorKind, json, work};

const WORK_TO_WRITE_A_NUMBER: usize = 400;

impl From<crate::Error> for wit::Error {
    fn from(error: crate::Error) -> Self {
        let code = error.kind().code();
        Self { code: code.into(), message: error.with_path_spelt_out().to_string() }
    }
}

impl From<wit::Error> for crate::Error {
    fn from(error: wit::Error) -> Self {
        let kind = ErrorKind::from_code(&error.code);
        Self::new(kind, name::shorten(&error.message, 4096))
    }
}

impl Vec3 {
    /// A point just past the edge, as "behind the owner" can be, is brought back inside.
    pub(super) fn checked(self) -> Result<DVec3> {
        const SLACK: f64 = 1024.0;
        let at = DVec3::new(self.x, self.y, self.z);
        let inside = at.clamp(DVec3::splat(-WORLD_EDGE), DVec3::splat(WORLD_EDGE));
        if at.distance(inside) <= SLACK { Ok(inside) } else { checked_position(at) }
    }
}

impl From<DVec3> for Vec3 {
    fn from(at: DVec3) -> Self {
        Self { x: at.x, y: at.y, z: at.z }
    }
}

impl Cell {
    pub(super) fn checked(self) -> Result<IVec3> {
        let cell = IVec3::new(self.x, self.y, self.z);
        checked_position(cell.as_dvec3()).map(|_| cell)
    }
}

impl From<IVec3> for Cell {
    fn from(at: IVec3) -> Self {
        Self { x: at.x, y: at.y, z: at.z }
    }
}

/// The WIT's `value` can't gain a case, so `numbers` travel as JSON text.
pub(super) fn value_in(value: wit::Value, kind: &AttributeType, entities: &Entities) -> Result<AttributeValue> {
    Ok(match value {
        wit::Value::Text(text) if matches!(kind, AttributeType::Numbers { .. }) => {
            read_numbers(&json::parse_object(&text)?)?
        }
        wit::Value::None => AttributeValue::None,
        wit::Value::Flag(flag) => flag.into(),
        wit::Value::Number(number) => number.into(),
        wit::Value::Text(text) => text.as_str().into(),
        wit::Value::Entity(id) => entities.link_to(entities.resolve(id)?),
        wit::Value::Position(at) => AttributeValue::Position(at.checked()?.into()),
        wit::Value::Words(words) => AttributeValue::Words(words.into()),
        wit::Value::Counts(counts) => AttributeValue::Counts(Arc::new(counts.into_iter().collect())),
    })
}

pub(super) fn value_out(value: &AttributeValue, entities: &Entities) -> wit::Value {
    match value {
        AttributeValue::None => wit::Value::None,
        AttributeValue::Flag(flag) => wit::Value::Flag(*flag),
        AttributeValue::Number(number) => wit::Value::Number(*number),
        AttributeValue::Text(text) => wit::Value::Text(text.to_string()),
        AttributeValue::Entity(label) => {
            entities.get(label.as_str()).map_or(wit::Value::None, |id| wit::Value::Entity(id.bits()))
        }
        AttributeValue::Position(at) => wit::Value::Position((**at).into()),
        AttributeValue::Words(words) => wit::Value::Words(words.to_vec()),
        AttributeValue::Counts(counts) => {
            wit::Value::Counts(counts.iter().map(|(item, count)| (item.clone(), *count)).collect())
        }
        AttributeValue::Numbers(numbers) => {
            work::spend(WORK_TO_WRITE_A_NUMBER * numbers.len());
            wit::Value::Text(json::to_text(&value.to_json()))
        }
    }
}
