//! Running a guest's command.

use super::Runtime;
use super::bindings::commands::Caller;
use crate::error::{Error, Result, bail, error};
use crate::event::fields;
use crate::json::{self, Json};
use crate::{Call, name};

impl Runtime {
    pub(crate) fn run_command(&mut self, call: &Call) -> Result<Json> {
        let guest = self.find_guest(&call.guest).ok();
        let commands = guest.iter().flat_map(|guest| guest.plugin.manifest.commands.keys());
        let command =
            commands.into_iter().find(|known| name::same(known, &call.command)).unwrap_or(&call.command).clone();
        let guest =
            guest.map_or_else(|| name::fold(&call.guest).into(), |guest| self.world.guest_name(guest.id).clone());

        let outcome = self.dispatch(call, &command);
        let fields = match &outcome {
            Ok(result) => fields!("command": command, "result": result.clone()),
            Err(error) => fields!("command": command, "error": error.to_string()),
        };
        self.world.journal.events.push(crate::Event {
            tick: self.world.now,
            name: "call".into(),
            guest: Some(guest),
            fields,
        });
        self.settle();
        outcome
    }

    fn dispatch(&mut self, call: &Call, command: &str) -> Result<Json> {
        let guest = self.find_guest(&call.guest)?;
        let (id, manifest) = (guest.id, guest.plugin.manifest.clone());
        let declared = manifest.commands.get(command).or(manifest.commands.get("*"));
        let declared = declared.ok_or_else(|| name::unknown("command", command, manifest.commands.keys()))?;

        let player = call.by.as_deref().map(|by| self.world.player(by)).transpose()?;
        if let (Some(player), Some(permission)) = (player, &declared.permission)
            && !self.world.has_permission(player, permission)
        {
            bail!(Denied, "`{}` lacks the permission `{permission}`", self.world.label(player));
        }
        let mut args = call.args.clone();
        if let Some(schema) = &declared.args {
            if args.is_null() {
                args = if schema["type"] == "array" { Json::Array(Vec::new()) } else { json::Object::new().into() };
            }
            let misfit =
                |error: Error| error.with_path_spelt_out().context(format_args!("the arguments of `{command}`"));
            json::conform(&mut args, schema, &self.world).map_err(misfit)?;
        }

        let caller = Caller { player: player.map(|player| player.bits()) };
        let outcome = self.enter(id, |exports, store| {
            exports
                .commands
                .as_ref()
                .map(|commands| commands.call_call(store, command, &args.to_string(), caller))
                .transpose()
        });
        match outcome {
            Some(Ok(Some(Ok(result)))) => {
                json::parse(&result).map_err(|error| error.context(format_args!("the result of `{command}`")))
            }
            Some(Ok(Some(Err(error)))) => Err(error!(Failed, "{}", error.message)),
            Some(Ok(None)) => {
                Err(error!(Unavailable, "the guest `{}` declares commands but exports none", manifest.name))
            }
            Some(Err(fault)) => {
                self.report_fault(id, &fault);
                Err(error!(Unavailable, "the guest `{}` faulted: {fault}", manifest.name))
            }
            None => Err(error!(Unavailable, "the guest `{}` is quarantined", manifest.name)),
        }
    }
}
