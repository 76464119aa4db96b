use super::{Reply, cost};
use crate::runtime::bindings::wit::rows;
use crate::runtime::instance::Context;

impl rows::Host for Context {
    fn get(&mut self, key: String) -> Reply<Option<String>> {
        let guest = self.charge(cost::WRITE + key.len())?;
        let value = self.runtime.rows.get(guest, &key).cloned();
        self.charge(value.as_ref().map_or(0, String::len))?;
        Ok(value)
    }

    fn set(&mut self, key: String, value: Option<String>) -> Reply<()> {
        let guest = self.charge(cost::WRITE + key.len() + value.as_ref().map_or(0, String::len))?;
        self.runtime.rows.set(guest, key, value);
        Ok(())
    }

    fn scan(&mut self, prefix: String) -> Reply<Vec<(String, String)>> {
        let guest = self.charge(cost::WRITE + prefix.len())?;
        self.charge(
            self.runtime.rows.scan(guest, &prefix).map(|(key, value)| cost::LOOKUP + key.len() + value.len()).sum(),
        )?;
        Ok(self.runtime.rows.scan(guest, &prefix).map(|(key, value)| (key.clone(), value.clone())).collect())
    }
}
