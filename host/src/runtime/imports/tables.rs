use super::{Reply, cost};
use crate::runtime::bindings::wit::tables;
use crate::runtime::instance::Context;
use crate::runtime::tables::Table;

const MAX_TABLES: usize = 8;
const MAX_COLUMNS: usize = 64;

impl tables::Host for Context {
    fn open(&mut self, pattern: String, columns: Vec<String>) -> Reply<u32> {
        self.charge(cost::WRITE * columns.len())?;
        self.quota(self.tables.len() + 1, MAX_TABLES, "tables")?;
        self.quota(columns.len(), MAX_COLUMNS, "columns in a table")?;
        let table = Table::new(self.pattern(&pattern)?, &columns, self.world())?;
        self.tables.push(table);
        Ok(self.tables.len() as u32 - 1)
    }

    fn skip(&mut self, id: u64, until: u64) -> Reply<()> {
        let id = self.driven(id, cost::LOOKUP)?;
        self.world().entities.skips[id.slot()] = self.guest.map(|guest| (guest, until));
        Ok(())
    }
}
