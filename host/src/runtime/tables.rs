//! The columns of numbers that a tick carries.

use std::sync::Arc;

use glam::DVec3;

use super::Runtime;
use super::guests::Fault;
use super::quotas::standing_work;
use crate::error::{Result, bail};
use crate::work;
use crate::world::entity::{AttributeId, AttributeType, AttributeValue, Body, EntityId};
use crate::world::{EntityPattern, GuestId, World, motion};

/// How many entities are read at a time: few enough that their bodies stay cached from one column to the next.
const BATCH: usize = 64;
const WORK_PER_SLOT: usize = 4;
/// With copying it to the guest.
const WORK_PER_CELL: usize = 10;

pub(crate) struct Table {
    pattern: EntityPattern,
    columns: Vec<Column>,
    /// These two are kept only so that the next tick needn't allocate them.
    entities: Vec<EntityId>,
    numbers: Vec<f64>,
}

struct Column {
    /// The attribute, such as `owner`, that leads to the entity to read.
    via: Option<AttributeId>,
    source: ColumnSource,
}

#[derive(Clone, Copy)]
enum ColumnSource {
    Id,
    World,
    Species,
    Yaw,
    Width,
    Height,
    Moving,
    Hidden,
    At(usize),
    Gaze(usize),
    Attribute(AttributeId),
    /// One axis of an attribute that holds a position.
    Position(AttributeId, usize),
}

const BUILT_IN: &[(&str, ColumnSource)] = &[
    ("id", ColumnSource::Id),
    ("world", ColumnSource::World),
    ("species", ColumnSource::Species),
    ("yaw", ColumnSource::Yaw),
    ("width", ColumnSource::Width),
    ("height", ColumnSource::Height),
    ("moving", ColumnSource::Moving),
    ("petwright:hidden", ColumnSource::Hidden),
    ("at.x", ColumnSource::At(0)),
    ("at.y", ColumnSource::At(1)),
    ("at.z", ColumnSource::At(2)),
    ("gaze.x", ColumnSource::Gaze(0)),
    ("gaze.y", ColumnSource::Gaze(1)),
    ("gaze.z", ColumnSource::Gaze(2)),
];

impl Column {
    fn new(name: &str, world: &World) -> Result<Self> {
        let Some((link, rest)) = name.split_once('.').filter(|(link, _)| !matches!(*link, "at" | "gaze")) else {
            return Ok(Self { via: None, source: ColumnSource::new(name, world)? });
        };
        let via = world.entities.attributes.find(link, &["at", "gaze"])?;
        let axis = ["x", "y", "z"].iter().position(|axis| *axis == rest);
        if let (AttributeType::Position {}, Some(axis)) = (&world.entities.attributes[via].kind, axis) {
            return Ok(Self { via: None, source: ColumnSource::Position(via, axis) });
        }
        if !matches!(world.entities.attributes[via].kind, AttributeType::Entity {}) {
            bail!(Invalid, "`{link}` names no entity, so there is no column `{name}`");
        }
        Ok(Self { via: Some(via), source: ColumnSource::new(rest, world)? })
    }
}

impl ColumnSource {
    fn new(name: &str, world: &World) -> Result<Self> {
        if let Some((_, source)) = BUILT_IN.iter().find(|(known, _)| *known == name) {
            return Ok(*source);
        }
        let attribute =
            world.entities.attributes.find(name, &BUILT_IN.iter().map(|(known, _)| *known).collect::<Vec<_>>())?;
        match world.entities.attributes[attribute].kind {
            AttributeType::Flag { .. }
            | AttributeType::Number { .. }
            | AttributeType::Entity {}
            | AttributeType::Choice { .. } => Ok(Self::Attribute(attribute)),
            _ => bail!(Invalid, "`{name}` can't be a column, which holds only numbers"),
        }
    }

    /// A choice's number is found by a search.
    fn work_per_cell(self, world: &World) -> usize {
        match self {
            Self::Attribute(id) if let AttributeType::Choice { choices } = &world.entities.attributes[id].kind => {
                WORK_PER_CELL + choices.len() / 2
            }
            _ => WORK_PER_CELL,
        }
    }

    fn read(self, world: &World, bodies: &[Option<&Body>], gazes: &[DVec3], cells: &mut [f64]) {
        match self {
            Self::Id => write(cells, bodies, |body| body.id.bits() as f64),
            Self::World => write(cells, bodies, |body| body.world.number().into()),
            Self::Species => write(cells, bodies, |body| body.species.0.into()),
            Self::Yaw => write(cells, bodies, |body| body.yaw),
            Self::Width => write(cells, bodies, |body| body.size.width),
            Self::Height => write(cells, bodies, |body| body.size.height),
            Self::Moving => write(cells, bodies, |body| world.motions.is_moving(body.id).into()),
            Self::Hidden => write(cells, bodies, |body| world.entities.is_hidden(body.id).into()),
            Self::At(axis) => write(cells, bodies, |body| body.at[axis]),
            Self::Attribute(attribute) => write(cells, bodies, |body| as_number(world, body.id, attribute)),
            Self::Position(attribute, axis) => {
                write(cells, bodies, |body| match world.entities.value(body.id, attribute) {
                    AttributeValue::Position(at) => at[axis],
                    _ => f64::NAN,
                })
            }
            Self::Gaze(axis) => {
                for (cell, gaze) in cells.iter_mut().zip(gazes) {
                    *cell = gaze[axis];
                }
            }
        }
    }
}

impl Table {
    pub(super) fn new(pattern: EntityPattern, columns: &[String], world: &World) -> Result<Self> {
        let columns = columns.iter().map(|name| Column::new(name, world)).collect::<Result<_>>()?;
        Ok(Self { pattern, columns, entities: Vec::new(), numbers: Vec::new() })
    }

    /// Finds the entities for this tick. Returns how many cells they will fill.
    fn choose_entities(&mut self, world: &World, guest: GuestId) -> usize {
        work::spend(WORK_PER_SLOT * world.entities.slot_count());
        let candidates = world.entities.unskipped(guest, world.now(), !self.pattern.needs_driver(guest));
        let wanted = candidates.filter(|body| self.pattern.matches(world, body));
        self.entities.clear();
        self.entities.extend(wanted.map(|body| body.id));
        let work_per_row: usize = self.columns.iter().map(|column| column.source.work_per_cell(world)).sum();
        work::spend(work_per_row * self.entities.len());
        self.entities.len() * self.columns.len()
    }

    fn fill(&mut self, world: &World) -> Vec<f64> {
        let mut numbers = std::mem::take(&mut self.numbers);
        numbers.resize(self.entities.len() * self.columns.len(), f64::NAN);
        // A tick with every entity in it is rare once the guest skips them.
        if numbers.len() < numbers.capacity() / 4 {
            numbers.shrink_to(2 * numbers.len());
            self.entities.shrink_to(2 * self.entities.len());
        }
        let mut bodies = [None; BATCH];
        let mut gazes = [DVec3::NAN; BATCH];
        for (batch, entities) in self.entities.chunks(BATCH).enumerate() {
            let mut cells =
                numbers.chunks_mut(self.entities.len()).map(|all| &mut all[batch * BATCH..][..entities.len()]);
            // Neighbouring columns usually read the same entities, which are then looked up once.
            for run in self.columns.chunk_by(|a, b| a.via == b.via) {
                for (body, &entity) in bodies.iter_mut().zip(entities) {
                    let id = run[0].via.map_or(Some(entity), |via| world.entities.linked(entity, via));
                    *body = id.map(|id| &world.entities[id]);
                }
                if run.iter().any(|column| matches!(column.source, ColumnSource::Gaze(_))) {
                    for (gaze, body) in gazes.iter_mut().zip(&bodies[..entities.len()]) {
                        *gaze = body.map_or(DVec3::NAN, |body| motion::gaze_point(world, body.id));
                    }
                }
                for (column, cells) in run.iter().zip(&mut cells) {
                    column.source.read(world, &bodies, &gazes, cells);
                }
            }
        }
        numbers
    }
}

fn write(cells: &mut [f64], bodies: &[Option<&Body>], read: impl Fn(&Body) -> f64) {
    for (cell, body) in cells.iter_mut().zip(bodies) {
        *cell = body.map_or(f64::NAN, &read);
    }
}

fn as_number(world: &World, id: EntityId, attribute: AttributeId) -> f64 {
    let number = match (world.entities.value(id, attribute), &world.entities.attributes[attribute].kind) {
        (AttributeValue::Number(number), _) => Some(*number),
        (AttributeValue::Flag(flag), _) => Some((*flag).into()),
        (AttributeValue::Entity(_), _) => world.entities.linked(id, attribute).map(|other| other.bits() as f64),
        (AttributeValue::Text(text), AttributeType::Choice { choices }) => {
            let shared = choices.iter().position(|choice| Arc::ptr_eq(choice, text));
            shared.or_else(|| choices.iter().position(|choice| choice == text)).map(|index| index as f64)
        }
        _ => None,
    };
    number.unwrap_or(f64::NAN)
}

impl Runtime {
    pub(super) fn tick_guest(&mut self, id: GuestId) {
        let now = self.world.now();
        let Some(guest) = self.guests.get(id) else { return };
        if !now.is_multiple_of(guest.plugin.manifest.tick_every.unwrap_or(1).into()) {
            return;
        }
        if guest.plugin.code.ticker.is_none() || !self.guests.is_ready(id) {
            return;
        }
        let filled = match standing_work::run(self, id, |runtime| runtime.fill_tables(id)) {
            Some(Ok(filled)) => filled,
            Some(Err(fault)) => return self.report_fault(id, &fault),
            None => return,
        };
        let ticked = self.call(id, |exports, store| {
            let ticked = exports.ticker.as_ref().map(|ticker| ticker.call_tick(store, now, &filled)).transpose();
            for (table, numbers) in store.data_mut().tables.iter_mut().zip(filled) {
                table.numbers = numbers;
            }
            ticked
        });
        if let Some(Some(Err(error))) = ticked {
            self.log_error_of(id, &error.message);
        }
    }

    /// The host builds nothing that the guest couldn't pay for, or hold.
    fn fill_tables(&mut self, id: GuestId) -> Result<Vec<Vec<f64>>, Fault> {
        let Some(context) = self.guests.context_mut(id) else { return Ok(Vec::new()) };
        let cells: usize = context.tables.iter_mut().map(|table| table.choose_entities(&self.world, id)).sum();
        let limit = self.quotas.limits_of(id).memory_mib;
        if (cells * size_of::<f64>()) as u64 > limit.saturating_mul(1 << 20) {
            return Err(Fault::new(format!("its tables would go over its memory limit of {limit} MiB")));
        }
        if work::is_overspent() {
            return Ok(Vec::new());
        }
        Ok(context.tables.iter_mut().map(|table| table.fill(&self.world)).collect())
    }
}
