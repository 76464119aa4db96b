//! The columns of numbers that a tick carries.

use std::sync::Arc;

use glam::DVec3;

use super::Runtime;
use crate::error::{Result, bail};
use crate::world::{AttributeId, Body, EntityId, GuestId, Predicate, Type, Value, World};

/// How many rows are read at a time: few enough that their bodies stay cached from one column to the next.
const BLOCK: usize = 64;

pub(super) struct Table {
    pattern: Predicate,
    columns: Vec<Column>,
    /// These two are kept only so that the next tick needn't allocate them.
    rows: Vec<EntityId>,
    numbers: Vec<f64>,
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

    fn read(self, world: &World, bodies: &[Option<&Body>], gazes: &[DVec3], cells: &mut [f64]) {
        match self {
            Self::Id => write(cells, bodies, |body| body.id.bits() as f64),
            Self::World => write(cells, bodies, |body| body.realm.0.into()),
            Self::Species => write(cells, bodies, |body| body.species.0.into()),
            Self::Yaw => write(cells, bodies, |body| body.yaw),
            Self::Width => write(cells, bodies, |body| body.size.width),
            Self::Height => write(cells, bodies, |body| body.size.height),
            Self::Moving => write(cells, bodies, |body| world.is_moving(body.id).into()),
            Self::At(axis) => write(cells, bodies, |body| body.at[axis]),
            Self::Attribute(attribute) => write(cells, bodies, |body| as_number(world, body.id, attribute)),
            Self::Position(attribute, axis) => write(cells, bodies, |body| match world.get(body.id, attribute) {
                Value::Position(at) => at[axis],
                _ => f64::NAN,
            }),
            Self::Gaze(axis) => cells.iter_mut().zip(gazes).for_each(|(cell, gaze)| *cell = gaze[axis]),
        }
    }
}

impl Table {
    pub(super) fn new(pattern: Predicate, columns: &[String], world: &World) -> Result<Self> {
        let columns = columns.iter().map(|name| Column::new(name, world)).collect::<Result<_>>()?;
        Ok(Self { pattern, columns, rows: Vec::new(), numbers: Vec::new() })
    }

    fn fill(&mut self, world: &World, guest: GuestId) -> Vec<f64> {
        let candidates = world.entities.unskipped(guest, world.now, !self.pattern.needs_driver(guest));
        let wanted = candidates.filter(|body| self.pattern.matches(world, body));
        self.rows.clear();
        self.rows.extend(wanted.map(|body| body.id));
        let mut numbers = std::mem::take(&mut self.numbers);
        numbers.resize(self.rows.len() * self.columns.len(), f64::NAN);
        // A tick with every entity in it is rare once the guest skips them.
        if numbers.len() < numbers.capacity() / 4 {
            numbers.shrink_to(2 * numbers.len());
            self.rows.shrink_to(2 * self.rows.len());
        }
        let (mut bodies, mut gazes) = ([None; BLOCK], [DVec3::NAN; BLOCK]);
        for (block, rows) in self.rows.chunks(BLOCK).enumerate() {
            let mut cells = numbers.chunks_mut(self.rows.len()).map(|all| &mut all[block * BLOCK..][..rows.len()]);
            // Neighbouring columns usually read the same entities, which are then looked up once.
            for run in self.columns.chunk_by(|a, b| a.via == b.via) {
                for (body, &row) in bodies.iter_mut().zip(rows) {
                    let id = run[0].via.map_or(Some(row), |via| world.entities.linked(row, via));
                    *body = id.map(|id| &world.entities[id]);
                }
                if run.iter().any(|column| matches!(column.source, Source::Gaze(_))) {
                    for (gaze, body) in gazes.iter_mut().zip(&bodies[..rows.len()]) {
                        *gaze = body.map_or(DVec3::NAN, |body| world.gaze(body.id));
                    }
                }
                run.iter()
                    .zip(&mut cells)
                    .for_each(|(column, cells)| column.source.read(world, &bodies, &gazes, cells));
            }
        }
        numbers
    }
}

fn write(cells: &mut [f64], bodies: &[Option<&Body>], read: impl Fn(&Body) -> f64) {
    cells.iter_mut().zip(bodies).for_each(|(cell, body)| *cell = body.map_or(f64::NAN, &read));
}

fn as_number(world: &World, id: EntityId, attribute: AttributeId) -> f64 {
    let number = match (world.get(id, attribute), &world.attributes[attribute].kind) {
        (Value::Number(number), _) => Some(*number),
        (Value::Flag(flag), _) => Some((*flag).into()),
        (Value::Entity(_), _) => world.entities.linked(id, attribute).map(|other| other.bits() as f64),
        (Value::Text(text), Type::Choice { choices }) => {
            let shared = choices.iter().position(|choice| Arc::ptr_eq(choice, text));
            shared.or_else(|| choices.iter().position(|choice| choice == text)).map(|index| index as f64)
        }
        _ => None,
    };
    number.unwrap_or(f64::NAN)
}

impl Runtime {
    pub(super) fn tick_guest(&mut self, id: GuestId) {
        let now = self.world.now;
        let Some(guest) = self.guests.iter_mut().find(|guest| guest.id == id) else { return };
        let is_due = now.is_multiple_of(guest.plugin.manifest.tick_every.unwrap_or(1).into());
        let Some(instance) = guest.instance.as_mut().filter(|_| is_due) else { return };
        let filled: Vec<_> =
            instance.store.data_mut().tables.iter_mut().map(|table| table.fill(&self.world, id)).collect();
        let ticked = self.call(id, |exports, store| {
            let ticked = exports.ticker.as_ref().map(|ticker| ticker.call_tick(store, now, &filled)).transpose();
            store.data_mut().tables.iter_mut().zip(filled).for_each(|(table, numbers)| table.numbers = numbers);
            ticked
        });
        if let Some(Some(Err(error))) = ticked {
            self.world.log(Some(id), "error", &error.message);
        }
    }
}
