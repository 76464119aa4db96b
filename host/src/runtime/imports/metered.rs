//! The door that every import goes through. It charges for the call, its arguments and its result, and ends the call
//! if the work that the import did was more than the guest can pay for.
//!
//! Only this list is linked, so an import that is left out of it doesn't compile.

use wasmtime::Result as TrapResult;
use wasmtime::component::HasData;

use super::weight::Weight;
use super::{ImportFailure, ImportResult, cost};
use crate::runtime::bindings::wit;
use crate::runtime::bindings::wit::types::{Cell, Error, Value, Vec3};
use crate::runtime::guests::Context;

/// What the generated bindings are told to call.
pub(crate) struct MeteredImports;

pub(crate) struct Metered<'a>(&'a mut Context);

impl MeteredImports {
    pub(crate) fn of(context: &mut Context) -> Metered<'_> {
        Metered(context)
    }
}

impl HasData for MeteredImports {
    type Data<'a> = Metered<'a>;
}

impl wit::types::Host for Metered<'_> {
    fn convert_error(&mut self, failure: ImportFailure) -> TrapResult<Error> {
        match failure {
            ImportFailure::Trap(trap) => Err(trap),
            ImportFailure::Error(error) => Ok(error.into()),
        }
    }
}

macro_rules! metered {
    ($($interface:ident { $($import:ident($($argument:ident: $type:ty),*) -> $result:ty;)* })*) => {$(
        impl wit::$interface::Host for Metered<'_> {$(
            fn $import(&mut self, $($argument: $type),*) -> $result {
                self.0.pay(cost::CALL $(+ $argument.weight())*)?;
                let result = wit::$interface::Host::$import(self.0, $($argument),*);
                self.0.pay(result.weight())?;
                result
            }
        )*}
    )*};
}

metered! {
    entity {
        attribute(name: String) -> ImportResult<u32>;
        get(id: u64, attribute: u32) -> ImportResult<Value>;
        set(id: u64, attribute: u32, value: Value) -> ImportResult<()>;
        find(label: String) -> ImportResult<Option<u64>>;
        label(id: u64) -> ImportResult<String>;
        kind(id: u64) -> ImportResult<String>;
        body_of(id: u64) -> ImportResult<wit::entity::Body>;
        matches(id: u64, pattern: String) -> ImportResult<bool>;
        all(pattern: String) -> ImportResult<Vec<u64>>;
        nearest(world: u32, near: Vec3, range: f64, pattern: String, limit: u32) -> ImportResult<Vec<u64>>;
        has_permission(id: u64, permission: String) -> ImportResult<bool>;
        spawn(
            label: String, kind: String, world: u32, at: Vec3, attributes: Vec<(u32, Value)>, ties: wit::entity::Ties
        ) -> ImportResult<u64>;
        remove(id: u64, reason: String) -> ImportResult<()>;
        give(id: u64, item: String, count: i32) -> ImportResult<()>;
    }
    events {
        listen(event: String, pattern: String) -> ImportResult<u32>;
        consume() -> TrapResult<()>;
        emit(event: String, fields: String) -> ImportResult<()>;
        sound(id: u64, sound: String) -> ImportResult<()>;
        particle(id: u64, particle: String) -> ImportResult<()>;
        message(to: u64, key: String, text: String) -> ImportResult<()>;
        dialog(to: u64, fields: String) -> ImportResult<()>;
    }
    leases {
        take(id: u64, priority: i32, ticks: u32) -> ImportResult<bool>;
        give_back(id: u64) -> ImportResult<()>;
        insist(id: u64, priority: Option<i32>) -> ImportResult<()>;
    }
    log {
        write(level: wit::log::Level, text: String) -> TrapResult<()>;
        last_words(text: String) -> TrapResult<()>;
    }
    motion {
        go(id: u64, to: Vec3, speed: f64, within: f64) -> ImportResult<()>;
        halt(id: u64) -> ImportResult<()>;
        look(id: u64, at: Vec3) -> ImportResult<()>;
        place(id: u64, at: Vec3, yaw: f64) -> ImportResult<()>;
        steer(intents: Vec<u8>) -> ImportResult<Vec<(u32, Error)>>;
        teleport(id: u64, world: u32, to: Vec3) -> ImportResult<()>;
        is_clear(id: u64, to: Vec3) -> ImportResult<bool>;
        nearest_reachable(id: u64, goals: Vec<Vec3>, within: f64) -> ImportResult<Option<u32>>;
        spot_beside(anchor: u64, preferred: Vec3, needs: wit::motion::Footprint) -> ImportResult<Option<Vec3>>;
        foothold(id: u64, near: Vec3) -> ImportResult<Option<Vec3>>;
        hazard(id: u64, at: Vec3) -> ImportResult<Option<String>>;
        nearest_safe(id: u64, around: Vec3, range: f64, may_swim: bool) -> ImportResult<Option<Vec3>>;
        leap(id: u64, to: Vec3) -> ImportResult<bool>;
        nearest_outdoors(id: u64, floors: Vec<String>, around: Vec3, range: f64) -> ImportResult<Option<Vec3>>;
    }
    registry {
        put(
            whose: wit::registry::Whose, topic: String, key: String, priority: i32, condition: Option<String>, data: String
        ) -> ImportResult<()>;
        remove(whose: wit::registry::Whose, topic: String, key: String) -> ImportResult<bool>;
        clear(whose: wit::registry::Whose, provider: String) -> ImportResult<u32>;
        clear_all() -> ImportResult<u32>;
        entries(topic: String) -> ImportResult<Vec<wit::registry::Entry>>;
        is_loaded(owner: String) -> ImportResult<bool>;
        holds_for(entry: u64, subject: u64) -> ImportResult<bool>;
        holds_for_value(entry: u64, subject: String) -> ImportResult<bool>;
        ask(entry: u64, callback: String, question: String) -> ImportResult<Option<String>>;
        notify(recipients: Vec<wit::registry::Recipient>, notice: String) -> ImportResult<()>;
    }
    requests {
        send(guest: String, command: String, args: String) -> ImportResult<u64>;
        send_when_loaded(guest: String, command: String, args: String) -> ImportResult<u64>;
        query(guest: String, prefix: String) -> ImportResult<Vec<(String, String)>>;
    }
    rows {
        get(key: String) -> ImportResult<Option<String>>;
        set(key: String, value: Option<String>) -> ImportResult<()>;
        scan(prefix: String) -> ImportResult<Vec<(String, String)>>;
    }
    rules {
        guard(key: String, attempts: Vec<String>, role: wit::rules::Role, pattern: String) -> ImportResult<()>;
        unguard(key: String) -> ImportResult<()>;
    }
    sight {
        in_line(viewer: u64, range: f64) -> ImportResult<Vec<u64>>;
    }
    store {
        get(key: String) -> ImportResult<wit::store::Entry>;
        merge(key: String, patch: String) -> ImportResult<()>;
        put(key: String, value: Option<String>, expected: u64) -> ImportResult<()>;
        unwatch(key: String) -> ImportResult<()>;
    }
    tables {
        open(pattern: String, columns: Vec<String>) -> ImportResult<u32>;
        skip(id: u64, until: u64) -> ImportResult<()>;
    }
    world {
        now() -> TrapResult<u64>;
        random() -> TrapResult<f64>;
        names() -> ImportResult<Vec<String>>;
        sky(world: u32) -> ImportResult<String>;
        species() -> ImportResult<String>;
        block(world: u32, at: Cell) -> ImportResult<String>;
        set_block(world: u32, at: Cell, kind: String, state: String) -> ImportResult<()>;
        find_blocks(world: u32, near: Vec3, range: f64, kinds: Vec<String>, limit: u32) -> ImportResult<Vec<Cell>>;
        block_matches(world: u32, at: Cell, kinds: Vec<String>) -> ImportResult<bool>;
        item_matches(item: String, kinds: Vec<String>) -> ImportResult<bool>;
        is_under_sky(world: u32, at: Cell) -> ImportResult<bool>;
        attempt(what: String, who: Option<u64>, target: Option<u64>, details: String) -> ImportResult<bool>;
    }
}
