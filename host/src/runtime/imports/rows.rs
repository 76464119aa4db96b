use super::{Reply, cost};
use crate::runtime::bindings::wit::rows;
use crate::runtime::instance::Context;
use crate::runtime::rows::size_of_row;
use crate::world::GuestId;

impl rows::Host for Context {
    fn get(&mut self, key: String) -> Reply<Option<String>> {
        let guest = self.charge(cost::WRITE + key.len())?;
        let value = self.runtime.rows.get(guest, &key).cloned();
        self.charge(value.as_ref().map_or(0, String::len))?;
        Ok(value)
    }

    fn set(&mut self, key: String, value: Option<String>) -> Reply<()> {
        let guest = self.change(cost::WRITE + key.len() + value.as_ref().map_or(0, String::len))?;
        let size = |value: &String| size_of_row(&key, value);
        if let growth @ 1.. =
            value.as_ref().map_or(0, size).saturating_sub(self.runtime.rows.get(guest, &key).map_or(0, size))
        {
            self.make_room_to_keep(growth)?;
        }
        self.runtime.rows.set(guest, key, value);
        Ok(())
    }

    fn scan(&mut self, prefix: String) -> Reply<Vec<(String, String)>> {
        let guest = self.charge(cost::WRITE)?;
        self.scan_rows(guest, &prefix)
    }
}

impl Context {
    pub(super) fn scan_rows(&mut self, of: GuestId, prefix: &str) -> Reply<Vec<(String, String)>> {
        let size: usize =
            self.runtime.rows.scan(of, prefix).map(|(key, value)| cost::LOOKUP + key.len() + value.len()).sum();
        self.charge(prefix.len() + size)?;
        Ok(self.runtime.rows.scan(of, prefix).map(|(key, value)| (key.clone(), value.clone())).collect())
    }
}
