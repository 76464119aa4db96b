//! The library's functions. Their doc comments are the header's, so they are written for a reader in C.
//!
//! Each `unsafe` block here rests on the header's one rule for pointers: any that isn't null is valid during the call.

use std::ffi::c_char;

use crate::hosts::{self, PetwrightHost};
use crate::pointers::{self, Output};
use crate::requests;
use crate::results::{self, TextOf, keep_text};
use crate::session::{PetwrightEntity, PetwrightPose, Session, find_guest};
use crate::status::{Failure, PetwrightStatus, status_of};

/// The version of this header. It goes up by 1 with each release that adds to it, and none takes anything away.
pub const PETWRIGHT_ABI_VERSION: u32 = 1;

/// The version of the library, which must be at least PETWRIGHT_ABI_VERSION.
#[unsafe(no_mangle)]
pub extern "C" fn petwright_abi_version() -> u32 {
    PETWRIGHT_ABI_VERSION
}

/// Says, for people, why this thread's last failed call failed. It is empty if none has, and lasts until another does.
#[unsafe(no_mangle)]
pub extern "C" fn petwright_error() -> *const c_char {
    results::last_error()
}

/// Makes a host and starts its guests. Compiling them can take seconds. `settings` is a JSON object with any of:
///
///   mirror  "host-walks" or "game-walks". Without it, the world is the host's own.
///   seed    Seeds every random stream. The default is 0.
///   guests  A list of built-in guests' names, and paths of .wasm files. The default is every built-in guest.
///   config  The config of each of those guests, by its name.
///   limits  The limits of each of those guests, by its name.
///   cache   A folder for compiled guests, or true for the user's cache folder. The default is no cache.
///   store   A SQLite file or a mysql:// URL. Without it, stored values end with the host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn petwright_new(settings: *const c_char, host: *mut PetwrightHost) -> PetwrightStatus {
    status_of(|| {
        let host = unsafe { Output::new("host", host) }.required()?;
        let settings = unsafe { pointers::text("settings", settings) }?;
        host.set(hosts::add(Session::start(settings)?));
        Ok(())
    })
}

/// Stops the guests, waits for their last writes to the store, and frees the host, unless it is in another call.
///
/// `report` may be NULL. It gets a JSON object: `unsaved`, how many writes were lost, and `events`, those not yet read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn petwright_stop(host: PetwrightHost, report: *mut *const c_char) -> PetwrightStatus {
    status_of(|| {
        let report = unsafe { Output::new("report", report) };
        report.set(keep_text(TextOf::Stop, hosts::remove(host)?.stop().to_string()));
        Ok(())
    })
}

/// Compiles and loads one more guest: a built-in one by its name, or a .wasm file by its path.
///
/// `options` is NULL, or a JSON object with `config`, `limits` or both. The limits hold for the guest of that name from
/// now on, even if this one won't load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn petwright_load(
    host: PetwrightHost,
    guest: *const c_char,
    options: *const c_char,
) -> PetwrightStatus {
    status_of(|| {
        let guest = unsafe { pointers::text("guest", guest) }?;
        let options = requests::load_options(unsafe { pointers::optional_text("options", options) }?)?;
        hosts::with(host, |session| session.load(find_guest(&session.compiler, guest)?, options))
    })
}

/// As `petwright_load`, from the `length` bytes of a .wasm file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn petwright_load_bytes(
    host: PetwrightHost,
    wasm: *const u8,
    length: usize,
    options: *const c_char,
) -> PetwrightStatus {
    status_of(|| {
        let wasm = unsafe { pointers::list("wasm", wasm, length) }?;
        let options = requests::load_options(unsafe { pointers::optional_text("options", options) }?)?;
        hosts::with(host, |session| session.load(session.compiler.compile(wasm)?, options))
    })
}

/// Does an action, written as a scenario's step, such as {"do": "quit", "who": "ana"}. One that fails changes nothing.
/// In a mirror, a `terrain` action makes no `block` events, which would only repeat it.
///
/// `allowed` may be NULL. It gets false if a guard refused an attempt, a guest took a click, or a move was passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn petwright_apply(
    host: PetwrightHost,
    action: *const c_char,
    allowed: *mut bool,
) -> PetwrightStatus {
    status_of(|| {
        let allowed = unsafe { Output::new("allowed", allowed) };
        let action = unsafe { pointers::text("action", action) }?.parse()?;
        allowed.set(hosts::with(host, |session| Ok(session.host.apply(&action)?))?);
        Ok(())
    })
}

/// Runs a guest's command. `call` is a JSON object with `guest`, `command`, and any of `args`, `by` (the player who
/// asks, or else the operator does) and `as` (the owner of what it registers).
///
/// `result` may be NULL. It gets what the command returned, as JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn petwright_call(
    host: PetwrightHost,
    call: *const c_char,
    result: *mut *const c_char,
) -> PetwrightStatus {
    status_of(|| {
        let result = unsafe { Output::new("result", result) };
        let call = requests::call(unsafe { pointers::text("call", call) }?)?;
        let returned = hosts::with(host, |session| Ok(session.host.call(&call)?))?;
        result.set(keep_text(TextOf::Call, returned.to_string()));
        Ok(())
    })
}

/// Takes in what the store has brought back, adds 1 to the clock, moves the world on, and ticks each guest. Call it, or
/// `petwright_tick_poses`, 20 times for each second of game time. A guest's fault is an event, and not an error.
#[unsafe(no_mangle)]
pub extern "C" fn petwright_tick(host: PetwrightHost) -> PetwrightStatus {
    status_of(|| {
        hosts::with(host, |session| {
            session.tick();
            Ok(())
        })
    })
}

/// As `petwright_tick`, for a mirror only. The entities that moved or turned come back as `count` poses, and not as
/// `at` and `yaw` in `update` events. One that is new or has changed world still has them in its `update`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn petwright_tick_poses(
    host: PetwrightHost,
    poses: *mut *const PetwrightPose,
    count: *mut usize,
) -> PetwrightStatus {
    status_of(|| {
        let (poses, count) = unsafe { (Output::new("poses", poses), Output::new("count", count)) };
        let (poses, count) = (poses.required()?, count.required()?);
        hosts::with(host, |session| {
            let moved = session.tick_poses()?;
            count.set(moved.len());
            poses.set(results::keep_poses(moved));
            Ok(())
        })
    })
}

/// Tells a mirror where the game's entities are now. `poses` may be NULL if `count` is 0. A number that isn't finite, a
/// place outside the world or an entity of 0 is an error, and then nothing changes.
///
/// `took_all` may be NULL. It gets false if any was passed over, because it is gone or a guest has just moved it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn petwright_report_poses(
    host: PetwrightHost,
    poses: *const PetwrightPose,
    count: usize,
    took_all: *mut bool,
) -> PetwrightStatus {
    status_of(|| {
        let took_all = unsafe { Output::new("took_all", took_all) };
        let poses = unsafe { pointers::list("poses", poses, count) }?;
        took_all.set(hosts::with(host, |session| session.report_poses(poses))?);
        Ok(())
    })
}

/// Takes the oldest event that hasn't been read, as a JSON object, or NULL if there is none. Events pile up until read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn petwright_next_event(host: PetwrightHost, event: *mut *const c_char) -> PetwrightStatus {
    status_of(|| {
        let event = unsafe { Output::new("event", event) }.required()?;
        if let Some(next) = hosts::with(host, |session| Ok(session.next_event()))? {
            let json = serde_json::to_string(&next);
            let json = json.map_err(|cause| Failure::new(PetwrightStatus::Failed, cause.to_string()))?;
            event.set(keep_text(TextOf::Event, json));
        }
        Ok(())
    })
}

/// Finds the entity that has this id. If none has, it returns PETWRIGHT_STATUS_GONE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn petwright_entity(
    host: PetwrightHost,
    id: *const c_char,
    entity: *mut PetwrightEntity,
) -> PetwrightStatus {
    status_of(|| {
        let entity = unsafe { Output::new("entity", entity) }.required()?;
        let id = unsafe { pointers::text("id", id) }?;
        entity.set(hosts::with(host, |session| session.entity(id))?);
        Ok(())
    })
}

/// Gives an entity's id, as plain text. If it has been removed, it returns PETWRIGHT_STATUS_GONE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn petwright_id(
    host: PetwrightHost,
    entity: PetwrightEntity,
    id: *mut *const c_char,
) -> PetwrightStatus {
    status_of(|| {
        let id = unsafe { Output::new("id", id) }.required()?;
        let found = hosts::with(host, |session| session.id(entity).map(String::from))?;
        id.set(keep_text(TextOf::Id, found));
        Ok(())
    })
}

/// Gives an entity's id, kind, place and attributes, as a JSON object. If none has this id, it returns
/// PETWRIGHT_STATUS_GONE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn petwright_state(
    host: PetwrightHost,
    id: *const c_char,
    state: *mut *const c_char,
) -> PetwrightStatus {
    status_of(|| {
        let state = unsafe { Output::new("state", state) }.required()?;
        let id = unsafe { pointers::text("id", id) }?;
        let found = hosts::with(host, |session| session.state(id))?;
        state.set(keep_text(TextOf::State, found.to_string()));
        Ok(())
    })
}

/// Gives what the guests offer to players, as a JSON object of `commands`, `blocks`, `items` and `looks`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn petwright_catalogue(host: PetwrightHost, catalogue: *mut *const c_char) -> PetwrightStatus {
    status_of(|| {
        let catalogue = unsafe { Output::new("catalogue", catalogue) }.required()?;
        let offered = hosts::with(host, |session| Ok(session.host.catalogue()))?;
        catalogue.set(keep_text(TextOf::Catalogue, offered.to_string()));
        Ok(())
    })
}
