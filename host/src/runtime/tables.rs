//! The columns of numbers that a tick carries.

use glam::DVec3;

use super::Runtime;
use crate::error::{Result, bail};
use crate::world::{AttributeId, Body, EntityId, GuestId, Predicate, Type, Value, World};

pub(super) struct Table {
    pattern: Predicate,
    columns: Vec<Column>,
}

struct Column {
    /// The attribute, such as `owner`, that leads to the entity to read.
    via: Option<AttributeId>,
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    Id,
    World,
    Species,
    Yaw,
    Width,
    Height,
    Moving,
    At(usize),
    Gaze(usize),
    Attribute(AttributeId),
    /// One axis of an attribute that holds a position.
    Position(AttributeId, usize),
}

const BUILT_IN: &[(&str, Source)] = &[
    ("id", Source::Id),
    ("world", Source::World),
    ("species", Source::Species),
    ("yaw", Source::Yaw),
    ("width", Source::Width),
    ("height", Source::Height),
    ("moving", Source::Moving),
    ("at.x", Source::At(0)),
    ("at.y", Source::At(1)),
    ("at.z", Source::At(2)),
    ("gaze.x", Source::Gaze(0)),
    ("gaze.y", Source::Gaze(1)),
    ("gaze.z", Source::Gaze(2)),
];

impl Column {
    fn new(name: &str, world: &World) -> Result<Self> {
        let Some((link, rest)) = name.split_once('.').filter(|(link, _)| !matches!(*link, "at" | "gaze")) else {
            return Ok(Self { via: None, source: Source::new(name, world)? });
        };
        let via = world.attributes.find(link, &["at", "gaze"])?;
        let axis = ["x", "y", "z"].iter().position(|axis| *axis == rest);
        if let (Type::Position {}, Some(axis)) = (&world.attributes[via].kind, axis) {
            return Ok(Self { via: None, source: Source::Position(via, axis) });
        }
        if !matches!(world.attributes[via].kind, Type::Entity {}) {
            bail!(Invalid, "`{link}` names no entity, so there is no column `{name}`");
        }
        Ok(Self { via: Some(via), source: Source::new(rest, world)? })
    }
}

impl Source {
    fn new(name: &str, world: &World) -> Result<Self> {
        if let Some((_, source)) = BUILT_IN.iter().find(|(known, _)| *known == name) {
            return Ok(*source);
        }
        let attribute = world.attributes.find(name, &BUILT_IN.iter().map(|(known, _)| *known).collect::<Vec<_>>())?;
        match world.attributes[attribute].kind {
            Type::Flag { .. } | Type::Number { .. } | Type::Entity {} | Type::Choice { .. } => {
                Ok(Self::Attribute(attribute))
            }
            _ => bail!(Invalid, "`{name}` can't be a column, which holds only numbers"),
        }
    }
}

impl Table {
    pub(super) fn new(pattern: Predicate, columns: &[String], world: &World) -> Result<Self> {
        Ok(Self { pattern, columns: columns.iter().map(|name| Column::new(name, world)).collect::<Result<_>>()? })
    }

    fn fill(&self, world: &World) -> Vec<f64> {
        let rows: Vec<_> = world.entities.iter().filter(|body| self.pattern.matches(world, body)).collect();
        let mut numbers = Vec::with_capacity(rows.len() * self.columns.len());
        // Neighbouring columns usually read the same entities, which are then looked up once.
        for run in self.columns.chunk_by(|a, b| a.via == b.via) {
            let read = |row| run[0].via.map_or(Some(row), |via: AttributeId| linked(world, row, via));
            let bodies: Vec<_> = rows.iter().copied().map(read).collect();
            let mut gazes = None;
            for column in run {
                match column.source {
                    Source::Id => append(&mut numbers, &bodies, |body| body.id.bits() as f64),
                    Source::World => append(&mut numbers, &bodies, |body| body.realm.0.into()),
                    Source::Species => append(&mut numbers, &bodies, |body| body.species.0.into()),
                    Source::Yaw => append(&mut numbers, &bodies, |body| body.yaw),
                    Source::Width => append(&mut numbers, &bodies, |body| body.size.width),
                    Source::Height => append(&mut numbers, &bodies, |body| body.size.height),
                    Source::Moving => append(&mut numbers, &bodies, |body| world.is_moving(body.id).into()),
                    Source::At(axis) => append(&mut numbers, &bodies, |body| body.at[axis]),
                    Source::Attribute(attribute) => {
                        append(&mut numbers, &bodies, |body| as_number(world, body.id, attribute))
                    }
                    Source::Position(attribute, axis) => {
                        append(&mut numbers, &bodies, |body| match world.get(body.id, attribute) {
                            Value::Position(at) => at[axis],
                            _ => f64::NAN,
                        })
                    }
                    Source::Gaze(axis) => {
                        let gaze = |body: &Option<&Body>| body.map_or(DVec3::NAN, |body| world.gaze(body.id));
                        let gazes: &Vec<_> = gazes.get_or_insert_with(|| bodies.iter().map(gaze).collect());
                        numbers.extend(gazes.iter().map(|gaze| gaze[axis]));
                    }
                }
            }
        }
        numbers
    }
}

fn linked<'a>(world: &'a World, body: &Body, via: AttributeId) -> Option<&'a Body> {
    world.entities.linked(body.id, via).map(|id| &world.entities[id])
}

fn append(numbers: &mut Vec<f64>, bodies: &[Option<&Body>], read: impl Fn(&Body) -> f64) {
    numbers.extend(bodies.iter().map(|body| body.map_or(f64::NAN, &read)));
}

fn as_number(world: &World, id: EntityId, attribute: AttributeId) -> f64 {
    let number = match (world.get(id, attribute), &world.attributes[attribute].kind) {
        (Value::Number(number), _) => Some(*number),
        (Value::Flag(flag), _) => Some((*flag).into()),
        (Value::Entity(_), _) => world.entities.linked(id, attribute).map(|other| other.bits() as f64),
        (Value::Text(text), Type::Choice { choices }) => {
            choices.iter().position(|choice| **choice == **text).map(|index| index as f64)
        }
        _ => None,
    };
    number.unwrap_or(f64::NAN)
}

impl Runtime {
    pub(super) fn tick_guest(&mut self, id: GuestId) {
        let now = self.world.now;
        let is_due = |guest: &&super::Guest| now.is_multiple_of(guest.plugin.manifest.tick_every.unwrap_or(1).into());
        let Some(instance) = self.guest(id).filter(is_due).and_then(|guest| guest.instance.as_ref()) else { return };
        let tables: Vec<_> = instance.store.data().tables.iter().map(|table| table.fill(&self.world)).collect();
        let ticked = self.call(id, |exports, store| {
            exports.ticker.as_ref().map(|ticker| ticker.call_tick(store, now, &tables)).transpose()
        });
        if let Some(Some(Err(error))) = ticked {
            self.world.log(Some(id), "error", &error.message);
        }
    }
}
