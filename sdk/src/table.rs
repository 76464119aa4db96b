//! The columns that a tick carries, read as ordinary structs.

use std::marker::PhantomData;

use crate::bindings::wit::tables as wit;
use crate::world::SpeciesIndex;
use crate::{Entity, Json, Result, Vec3, World};

/// Defines a struct to be read from a tick's columns. Each field is the column of its name, or of the
/// name after `=`. If a field's type is another such struct, its name is an attribute that holds an entity, such as
/// `owner`, and the struct is read from that entity.
///
#[doc = example!("follower")]
#[macro_export]
macro_rules! row {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_visibility:vis $field:ident: $type:ty $(= $column:literal)?),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug)]
        $visibility struct $name { $($(#[$field_meta])* $field_visibility $field: $type),* }

        impl $crate::__private::Field for $name {
            fn columns(prefix: &str, columns: &mut Vec<String>) {
                $(<$type as $crate::__private::Field>::columns(&$crate::__private::join(prefix, [$($column,)? stringify!($field)][0]), columns);)*
            }

            #[inline(always)]
            fn reader<'a>(columns: &mut $crate::__private::Columns<'a>) -> impl Fn(usize) -> Self + use<'a> {
                $(let $field = <$type as $crate::__private::Field>::reader(columns);)*
                #[inline(always)]
                move |row| Self { $($field: $field(row)),* }
            }
        }
    };
}

/// Something read from one or more neighbouring columns.
pub trait Field {
    /// Adds the names of its columns.
    fn columns(name: &str, columns: &mut Vec<String>);
    /// Takes its columns, and returns what reads it from any row.
    fn reader<'a>(columns: &mut Columns<'a>) -> impl Fn(usize) -> Self + use<'a, Self>;
}

/// A column's name, under a prefix.
pub fn join(prefix: &str, name: &str) -> String {
    if prefix.is_empty() { name.into() } else { format!("{prefix}.{name}") }
}

/// The columns of a table that no field has taken yet.
#[derive(Clone, Copy, Debug)]
pub struct Columns<'a> {
    numbers: &'a [f64],
    rows: usize,
}

impl<'a> Columns<'a> {
    /// Every column is `rows` long, so once this is inlined a loop over the rows checks no bounds.
    #[inline(always)]
    fn take(&mut self) -> &'a [f64] {
        let column;
        (column, self.numbers) = self.numbers.split_at(self.rows);
        column
    }
}

macro_rules! single_column {
    ($($type:ty: $convert:expr;)*) => {$(
        impl Field for $type {
            fn columns(name: &str, columns: &mut Vec<String>) {
                columns.push(name.into());
            }

            #[inline(always)]
            fn reader<'a>(columns: &mut Columns<'a>) -> impl Fn(usize) -> Self + use<'a> {
                let column = columns.take();
                move |row| $convert(column[row])
            }
        }
    )*};
}

single_column! {
    f64: |number| number;
    bool: |number| number == 1.0;
    usize: |number| number as usize;
    // An id has 53 bits, and processors convert to a signed number faster.
    Entity: |number| Entity(number as i64 as u64);
    World: |number| World(number as u32);
    SpeciesIndex: |number| SpeciesIndex(number as usize);
}

impl Field for Vec3 {
    fn columns(name: &str, columns: &mut Vec<String>) {
        columns.extend(["x", "y", "z"].map(|axis| join(name, axis)));
    }

    #[inline(always)]
    fn reader<'a>(columns: &mut Columns<'a>) -> impl Fn(usize) -> Self + use<'a> {
        let (x, y, z) = (columns.take(), columns.take(), columns.take());
        move |row| Self::new(x[row], y[row], z[row])
    }
}

impl<T: Field> Field for Option<T> {
    fn columns(name: &str, columns: &mut Vec<String>) {
        T::columns(name, columns);
    }

    #[inline(always)]
    fn reader<'a>(columns: &mut Columns<'a>) -> impl Fn(usize) -> Self + use<'a, T> {
        let (first, read) = ({ *columns }.take(), T::reader(columns));
        #[inline(always)]
        move |row| if first[row].is_nan() { None } else { Some(read(row)) }
    }
}

/// A table of `R`s that each tick carries, opened with [`Start::table`](crate::Start::table).
///
/// It is a copy made before the guest's tick, so it doesn't show what the guest changes during that tick.
///
#[doc = example!("follower")]
#[derive(Debug)]
pub struct Table<R> {
    index: usize,
    columns: usize,
    row: PhantomData<fn() -> R>,
}

impl<R: Field> Table<R> {
    pub(crate) fn open(pattern: &Json) -> Result<Self> {
        let mut columns = Vec::new();
        R::columns("", &mut columns);
        Ok(Self {
            index: wit::open(&pattern.to_string(), &columns)? as usize,
            columns: columns.len(),
            row: PhantomData,
        })
    }
}

/// The clock, and the world as it stood when this tick's call began.
///
#[doc = example!("follower")]
#[derive(Debug)]
pub struct Tick {
    pub(crate) now: u64,
    pub(crate) tables: Vec<Vec<f64>>,
}

impl Tick {
    /// The clock, in ticks.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// A row for each entity that the table's pattern matches.
    #[inline(always)]
    pub fn rows<'a, R: Field>(&'a self, table: &Table<R>) -> impl ExactSizeIterator<Item = R> + use<'a, R> {
        let numbers = self.tables.get(table.index).map_or(&[][..], Vec::as_slice);
        let rows = numbers.len() / table.columns.max(1);
        (0..rows).map(R::reader(&mut Columns { numbers, rows }))
    }
}

impl Entity {
    /// Leaves an entity that this guest drives out of its tables before this tick. Events about it still come.
    pub fn skip_until(self, tick: u64) -> Result<()> {
        Ok(wit::skip(self.0, tick)?)
    }
}
