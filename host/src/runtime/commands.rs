//! Running a guest's command, for the operator, a player or another guest.

use super::Runtime;
use super::bindings::commands::Caller;
use crate::error::{Error, Result, bail, error};
use crate::event::fields;
use crate::json::{self, Json};
use crate::world::{EntityId, GuestId};
use crate::{Call, name};

/// Who owns what a call registers, unless the call says.
const DEFAULT_OWNER: &str = "scenario";
const MAX_RESULT: usize = 1 << 20;
const FUEL_PER_SCHEMA_STEP: u64 = 100;

/// Who asked for a command, with the owner of whatever it registers.
#[derive(Clone, Copy)]
pub(super) enum Asker {
    Operator(GuestId),
    Player(GuestId, EntityId),
    Guest(GuestId),
}

impl Asker {
    pub(super) fn owner(self) -> GuestId {
        let (Self::Operator(owner) | Self::Player(owner, _) | Self::Guest(owner)) = self;
        owner
    }
}

impl Call {
    pub(crate) fn owner_name(owner: Option<&str>) -> &str {
        owner.unwrap_or(DEFAULT_OWNER)
    }
}

impl Runtime {
    pub(crate) fn run_command(&mut self, call: &Call) -> Result<Json> {
        self.renew_quotas();
        let guest = self.find_guest(&call.guest).ok();
        let command = guest.map_or(&*call.command, |guest| guest.plugin.manifest.spelling_of(&call.command)).to_owned();
        let guest =
            guest.map_or_else(|| name::fold(&call.guest).into(), |guest| self.world.guest_name(guest.id).clone());

        let outcome =
            self.asker_of(call).and_then(|asker| self.dispatch(&call.guest, &command, call.args.clone(), asker));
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

    fn asker_of(&mut self, call: &Call) -> Result<Asker> {
        let owner = name::check("owner's name", Call::owner_name(call.owner.as_deref()))?;
        if self.find_guest(owner).is_ok() {
            bail!(Denied, "`{owner}` is a loaded guest, and only it can register under its name");
        }
        let owner = self.world.intern_guest(owner);
        self.made_owners.insert(owner);
        Ok(match &call.by {
            Some(by) => Asker::Player(owner, self.world.player(by)?),
            None => Asker::Operator(owner),
        })
    }

    pub(super) fn dispatch(&mut self, guest: &str, command: &str, mut args: Json, asker: Asker) -> Result<Json> {
        let guest = self.find_guest(guest)?;
        let (id, manifest) = (guest.id, guest.plugin.manifest.clone());
        let command = manifest.spelling_of(command);
        let declared = manifest.commands.get(command).or(manifest.commands.get("*"));
        let declared = declared.ok_or_else(|| name::unknown("command", command, manifest.commands.keys()))?;

        let player = if let Asker::Player(_, player) = asker { Some(player) } else { None };
        if let (Some(player), Some(permission)) = (player, &declared.permission)
            && !self.world.has_permission(player, permission)
        {
            bail!(Denied, "`{}` lacks the permission `{permission}`", self.world.label(player));
        }
        if let (Asker::Guest(client), Some(grant)) = (asker, declared.grant) {
            self.check_grant(client, grant)
                .map_err(|error| error.context(format_args!("a guest that asks for `{command}`")))?;
        }
        if let Some(schema) = &declared.args_schema {
            if args.is_null() {
                args = schema.empty_value();
            }
            let misfit =
                |error: Error| error.with_path_spelt_out().context(format_args!("the arguments of `{command}`"));
            let reading = schema.read(&mut args, &self.world);
            if let Asker::Guest(client) = asker {
                self.tick_usage(client).fuel_commissioned += reading.steps * FUEL_PER_SCHEMA_STEP;
            }
            reading.outcome.map_err(misfit)?;
        }

        let caller = Caller {
            owner: self.world.guest_name(asker.owner()).to_string(),
            is_guest: matches!(asker, Asker::Guest(_)),
            player: player.map(EntityId::bits),
        };
        let client = if let Asker::Guest(client) = asker { Some(client) } else { None };
        let outcome = self.enter_for(client, id, |exports, store| {
            store.data_mut().asker = Some(asker);
            let outcome = exports
                .commands
                .as_ref()
                .map(|commands| commands.call_call(&mut *store, command, &args.to_string(), &caller));
            store.data_mut().asker = None;
            outcome.transpose()
        });
        match outcome {
            Some(Ok(Some(Ok(result)))) if result.len() > MAX_RESULT => {
                Err(error!(Limit, "the guest `{}` returned more than the limit of {MAX_RESULT} bytes", manifest.name))
            }
            Some(Ok(Some(Ok(result)))) => {
                json::parse(&result).map_err(|error| error.context(format_args!("the result of `{command}`")))
            }
            Some(Ok(Some(Err(error)))) => Err(error.into()),
            Some(Ok(None)) => {
                Err(error!(Unavailable, "the guest `{}` declares commands but exports none", manifest.name))
            }
            Some(Err(fault)) => {
                self.report_fault(id, &fault);
                Err(error!(Faulted, "the guest `{}` faulted: {fault}", manifest.name))
            }
            None => Err(error!(Unavailable, "the guest `{}` is quarantined, or has stopped", manifest.name)),
        }
    }
}
