use super::{Reply, cost};
use crate::error::bail;
use crate::runtime::bindings::wit::tables;
use crate::runtime::instance::Context;
use crate::runtime::tables::Table;

const MAX_TABLES: usize = 16;
const MAX_COLUMNS: usize = 64;

impl tables::Host for Context {
    fn open(&mut self, pattern: String, columns: Vec<String>) -> Reply<u32> {
        self.charge(cost::WRITE * columns.len())?;
        if self.tables.len() >= MAX_TABLES || columns.len() > MAX_COLUMNS {
            bail!(Limit, "the limit is {MAX_TABLES} tables of {MAX_COLUMNS} columns");
        }
        let table = Table::new(self.pattern(&pattern)?, &columns, self.world())?;
        self.tables.push(table);
        Ok(self.tables.len() as u32 - 1)
    }
}
