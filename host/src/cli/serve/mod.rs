//! `petwright serve`: a live world, with a page to play in it or a bridge to the game that it mirrors.
//!
//! The world has a thread to itself. The network, compiles, saves and the terminal each have their own, and reach it
//! only through bounded queues.

mod access;
mod args;
mod bridge;
mod console;
mod history;
mod http;
mod limits;
mod pace;
mod player;
mod protocol;
mod reload;
mod saves;
mod seats;
mod signals;
mod socket;
mod world_thread;

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::sync_channel;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, anyhow};
use petwright::Plugin;
use petwright::internal::{mods, plain};
use petwright::scenario::Runner;
use serde_json::json;
use tokio::sync::oneshot;

pub use self::args::ServeArgs;
use self::console::{Console, say};
use self::saves::Saves;
use self::seats::Seats;
use self::signals::{Signals, stop_on_hangup};
use self::world_thread::WorldThread;
use crate::compiling::{compiler, with_spinner};
use crate::old_files::SaveFile;
use crate::page::Page;
use crate::terminal::print_error;
use crate::trace::TraceWriter;
use crate::{ExitStatus, STACK_BYTES};

/// A wrapper such as `timeout` sends its signal twice, which is no second Ctrl-C.
const REPEATED_SIGNAL_WINDOW: Duration = Duration::from_millis(250);

pub fn serve(mut args: ServeArgs) -> Result<ExitStatus> {
    args.expand_world();
    // Made first, so that a file which is written while the guests compile counts as changed.
    let saves = Saves::new(args.record.as_deref().map(SaveFile::new), args.storage.save.as_deref().map(SaveFile::new));
    let listener = http::bind(args.port)?;
    let compiler = compiler()?;
    let read_at = SystemTime::now();
    let mut live = with_spinner(|| args.start(Runner::new(compiler.clone())))?;
    if live.host().mirror().is_some() {
        bridge::skip_unwanted_work(&mut live, &args);
    }
    let token = args.token()?;
    args.keep_old_files(&live)?;
    let mut trace = args.trace.as_deref().map(TraceWriter::new);
    if let Some(trace) = &mut trace {
        trace.begin(None)?;
    }

    let (world, inputs) = sync_channel(limits::WORLD_QUEUE);
    let (routes, path, welcome) = if live.host().mirror().is_some() {
        let welcome = "The game bridge is at this address.".into();
        (bridge::route::routes(token.clone(), world.clone()), bridge::route::PATH, welcome)
    } else {
        let data = json!({"name": live.name(), "species": args.species().map(|file| file.to_string_lossy())});
        let page = Page { title: live.name(), main_module: "playground/main.js", data: &data, is_live: true }.html()?;
        let welcome = format!("{}: open this address to play, once for each player.", plain(live.name()));
        (http::routes(page, token.clone(), world.clone()), "/", welcome)
    };
    let url = format!("http://{}{path}?token={token}", listener.local_addr()?);
    for file in live.guests().iter().filter(|guest| !mods::is_mod(&live, guest.name())).filter_map(Plugin::file) {
        reload::watch(file.into(), read_at, compiler.clone(), world.clone());
    }
    if let Some(folder) = mods::folder_of(&live) {
        reload::watch_mods(folder.clone(), compiler.clone(), world.clone());
    }

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let stop = Arc::new(AtomicBool::new(false));
    let (world_runs, world_stopped) = oneshot::channel::<()>();
    let network = {
        let _inside = runtime.enter();
        tokio::spawn(stop_on_signal(Signals::catch()?, stop.clone()));
        stop_on_hangup(stop.clone())?;
        let until_world_stops = async {
            let _ = world_stopped.await;
        };
        tokio::spawn(http::serve(listener.try_into()?, routes, until_world_stops))
    };
    let runtime_handle = runtime.handle().clone();
    std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));

    if let Some(file) = args.new_world(&live) {
        say(plain(format_args!("{}: nothing is saved here yet, so this is a new world", file.display())));
    }
    say(format_args!("{welcome} Ctrl-C stops."));
    if trace.as_ref().is_some_and(TraceWriter::is_stdout) {
        say(url);
    } else {
        let _ = writeln!(std::io::stdout(), "{url}");
    }

    let (console, console_messages) = Console::new(trace.is_some());
    let seats = Seats::new(live.host(), &args.permissions);
    let world_thread = WorldThread::new(live, seats, saves, console);
    let running = std::thread::Builder::new().name("world".into()).stack_size(STACK_BYTES).spawn(move || {
        // Dropped when this thread ends, even by a panic, which stops the network.
        let _world_runs = world_runs;
        world_thread.run(inputs, &stop)
    })?;

    let traced = console::write_messages(console_messages, trace);
    let mut losses = running.join().map_err(|_| anyhow!("the world's thread panicked"))?;
    if let Err(loss) = traced {
        losses.push(loss);
    }
    runtime_handle.block_on(network)?;
    for loss in &losses {
        print_error(loss);
    }
    Ok(if losses.is_empty() { ExitStatus::Passed } else { ExitStatus::Failed })
}

async fn stop_on_signal(mut signals: Signals, stop: Arc<AtomicBool>) {
    signals.next().await;
    stop.store(true, Ordering::Relaxed);
    say("saving and stopping; another Ctrl-C exits at once");
    let stopping_since = Instant::now();
    signals.next().await;
    while stopping_since.elapsed() < REPEATED_SIGNAL_WINDOW {
        signals.next().await;
    }
    say("stopped at once, so some things may be unsaved");
    std::process::exit(ExitStatus::Failed as i32);
}
