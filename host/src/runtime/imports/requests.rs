use super::{Reply, cost};
use crate::error::bail;
use crate::runtime::bindings::wit::requests;
use crate::runtime::errands::{Errand, Request};
use crate::runtime::instance::Context;
use crate::{json, name};

const MAX_ARGS: usize = 64 << 10;

impl Context {
    fn request(&mut self, to: String, command: String, args: &str, waits_for_load: bool) -> Reply<u64> {
        let sender = self.change(cost::EVENT + 10 * args.len())?;
        if self.runtime.errands.is_cut_off {
            bail!(Limit, "a request can't be made in answer to a `limit` reply");
        }
        self.make_room_for_events(args.len().min(MAX_ARGS))?;
        let ticket = self.runtime.errands.ticket();
        let checked = self.runtime.admit_request(sender).and_then(|()| {
            name::check("guest's name", &to).and(name::check("command's name", &command))?;
            // A huge request would use up the fuel of the guest that has to read it.
            if args.len() > MAX_ARGS {
                bail!(Limit, "the arguments are over the limit of {MAX_ARGS} bytes");
            }
            json::parse(args)
        });
        self.outbox.push(match checked {
            Ok(args) => Errand::Request(Request { ticket, to, command, args, waits_for_load }),
            Err(error) => Errand::Refusal(ticket, error),
        });
        Ok(ticket)
    }
}

impl requests::Host for Context {
    fn send(&mut self, guest: String, command: String, args: String) -> Reply<u64> {
        self.request(guest, command, &args, false)
    }

    fn send_when_loaded(&mut self, guest: String, command: String, args: String) -> Reply<u64> {
        self.request(guest, command, &args, true)
    }

    fn query(&mut self, guest: String, prefix: String) -> Reply<Vec<(String, String)>> {
        self.charge(cost::WRITE + guest.len())?;
        let provider = self.runtime.find_guest(&guest)?;
        if !provider.plugin.manifest.publishes.iter().any(|published| prefix.starts_with(published)) {
            bail!(Denied, "the guest `{guest}` doesn't publish `{}`", name::shorten(&prefix, 60));
        }
        self.scan_rows(provider.id, &prefix)
    }
}
