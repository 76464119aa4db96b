//! Running a guest's command, for the operator, a player or another guest.

use crate::Call;
use crate::error::{Error, Result, bail};
use crate::json::{self, Json, Schema};
use crate::model::event::{Event, HostEvent};
use crate::model::name;
use crate::runtime::Runtime;
use crate::runtime::bindings::commands::Caller;
use crate::runtime::guests::DeclaredCommand;
use crate::work;
use crate::world::GuestId;
use crate::world::entity::EntityId;

/// Who owns what a call registers, unless the call says.
const DEFAULT_OWNER: &str = "scenario";
const MAX_RESULT: usize = 1 << 20;

/// Who asked for a command, with the owner of whatever it registers.
#[derive(Clone, Copy)]
pub(crate) enum Requester {
    Operator(GuestId),
    Player(GuestId, EntityId),
    Guest(GuestId),
}

impl Requester {
    pub(crate) fn owner(self) -> GuestId {
        let (Self::Operator(owner) | Self::Player(owner, _) | Self::Guest(owner)) = self;
        owner
    }

    fn player(self) -> Option<EntityId> {
        match self {
            Self::Player(_, player) => Some(player),
            Self::Operator(_) | Self::Guest(_) => None,
        }
    }

    fn guest(self) -> Option<GuestId> {
        match self {
            Self::Guest(guest) => Some(guest),
            Self::Operator(_) | Self::Player(..) => None,
        }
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
        let (guest, command) = match self.guests.find(&call.guest) {
            Ok(guest) => {
                (self.world.guest_name(guest.id).clone(), guest.plugin.manifest.spelling_of(&call.command).to_owned())
            }
            Err(_) => (name::fold(&call.guest).into(), call.command.clone()),
        };
        let outcome = self
            .requester_of(call)
            .and_then(|requester| self.dispatch(&call.guest, &command, call.args.clone(), requester));
        let event = HostEvent::Call {
            command,
            result: outcome.as_ref().ok().cloned(),
            error: outcome.as_ref().err().map(Error::to_string),
        };
        self.world.journal.record(Event::of_host(self.world.now(), Some(guest), event));
        self.settle();
        outcome
    }

    /// The loaded guests' commands, by guest.
    pub(crate) fn describe_commands(&self) -> Vec<Json> {
        let guests = self.guests.ids().into_iter().filter_map(|id| self.guests.get(id));
        guests.flat_map(|guest| guest.plugin.manifest.describe_commands()).collect()
    }

    fn requester_of(&mut self, call: &Call) -> Result<Requester> {
        let owner = name::check("owner's name", Call::owner_name(call.owner.as_deref()))?;
        if self.guests.find(owner).is_ok() {
            bail!(Denied, "`{owner}` is a loaded guest, and only it can register under its name");
        }
        let owner = self.world.guest_names.intern(owner);
        self.broker.call_owners.insert(owner);
        Ok(match &call.by {
            Some(by) => Requester::Player(owner, self.world.entities.find_player(by)?),
            None => Requester::Operator(owner),
        })
    }

    /// Checks that a guest has this command and that the requester may run it, and runs it.
    pub(super) fn dispatch(
        &mut self,
        guest: &str,
        command: &str,
        mut args: Json,
        requester: Requester,
    ) -> Result<Json> {
        let guest = self.guests.find(guest)?;
        let id = guest.id;
        let manifest = guest.plugin.manifest.clone();
        let (command, declared) = manifest.find_command(command)?;
        self.check_may_run(requester, command, declared)?;
        if let Some(schema) = &declared.args_schema {
            self.read_args(schema, &mut args)
                .map_err(|error| error.with_path_spelt_out().context(format_args!("the arguments of `{command}`")))?;
        }
        let result = self.call_command(id, &manifest.name, command, &args, requester)?;
        if result.len() > MAX_RESULT {
            bail!(Limit, "the guest `{}` returned more than the limit of {MAX_RESULT} bytes", manifest.name);
        }
        json::parse(&result).map_err(|error| error.context(format_args!("the result of `{command}`")))
    }

    fn check_may_run(&self, requester: Requester, command: &str, declared: &DeclaredCommand) -> Result<()> {
        if let Some(player) = requester.player()
            && let Some(permission) = &declared.permission
            && !self.world.entities.has_permission(player, permission)
        {
            bail!(Denied, "`{}` lacks the permission `{permission}`", self.world.entities.label(player));
        }
        if let Some(client) = requester.guest()
            && let Some(grant) = declared.grant
        {
            self.check_grant(client, grant)
                .map_err(|error| error.context(format_args!("a guest that asks for `{command}`")))?;
        }
        Ok(())
    }

    fn read_args(&self, schema: &Schema, args: &mut Json) -> Result<()> {
        if args.is_null() {
            *args = schema.empty_value();
        }
        let reading = schema.read(args, &self.world);
        work::spend(reading.steps as usize * json::WORK_PER_SCHEMA_STEP);
        reading.outcome
    }

    fn call_command(
        &mut self,
        id: GuestId,
        guest: &str,
        command: &str,
        args: &Json,
        requester: Requester,
    ) -> Result<String> {
        let caller = Caller {
            owner: self.world.guest_name(requester.owner()).to_string(),
            is_guest: requester.guest().is_some(),
            player: requester.player().map(EntityId::bits),
        };
        let args = json::to_text(args);
        let called = self.enter(requester.guest(), id, |exports, store| {
            let Some(commands) = &exports.commands else { return Ok(None) };
            store.data_mut().requester = Some(requester);
            let answer = commands.call_call(&mut *store, command, &args, &caller);
            store.data_mut().requester = None;
            answer.map(Some)
        });
        match called {
            Some(Ok(Some(answer))) => Ok(answer?),
            Some(Ok(None)) => bail!(Unavailable, "the guest `{guest}` declares commands but exports none"),
            Some(Err(fault)) => {
                self.report_fault(id, &fault);
                bail!(Faulted, "the guest `{guest}` faulted: {fault}")
            }
            None => bail!(Unavailable, "the guest `{guest}` is quarantined, or has stopped"),
        }
    }
}
