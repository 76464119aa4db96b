//! What a viewer is told of the guests' looks and commands.

use petwright::internal::has_permission;
use petwright::{Event, Host};
use serde_json::{Value, json};

/// What one viewer has been told so far.
#[derive(Default)]
pub struct CatalogueFeed {
    /// The host's, as of the last change of guests.
    catalogue: Option<Value>,
    /// What its player was permitted when it was last told of commands.
    permissions: Option<Value>,
}

impl CatalogueFeed {
    /// The events that bring the viewer up to date. Only a player is told of commands.
    pub fn changes(&mut self, host: &Host, events: &[Event], player: Option<&str>) -> Vec<Value> {
        let mut sent = Vec::new();
        if self.catalogue.is_none() || events.iter().any(|event| event.name() == "guest") {
            let catalogue = host.catalogue();
            let before = self.catalogue.take().unwrap_or_default();
            let looks = &catalogue["looks"];
            if *looks != before["looks"] && has_any(looks) {
                let [species, blocks, items] = ["species", "blocks", "items"].map(|key| &looks[key]);
                sent.push(json!({"event": "petwright:looks", "species": species, "blocks": blocks, "items": items}));
            }
            if catalogue["commands"] != before["commands"] {
                self.permissions = None;
            }
            self.catalogue = Some(catalogue);
        }
        sent.extend(player.and_then(|player| self.changed_commands(host, player)));
        sent
    }

    fn changed_commands(&mut self, host: &Host, player: &str) -> Option<Value> {
        let permissions = host.state(player)?.remove("permissions");
        if permissions == self.permissions {
            return None;
        }
        self.permissions = permissions;
        let may_run = |command: &&Value| {
            command["permission"].as_str().is_none_or(|permission| has_permission(host, player, permission))
        };
        let commands: Vec<_> = self.catalogue.as_ref()?["commands"].as_array()?.iter().filter(may_run).collect();
        Some(json!({"event": "petwright:commands", "commands": commands}))
    }
}

fn has_any(looks: &Value) -> bool {
    looks.as_object().is_some_and(|sections| sections.values().any(|section| *section != json!({})))
}
