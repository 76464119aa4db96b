//! `petwright serve`: a live world, with a page to play in it or a bridge to the game that it mirrors.
//!
//! The world has a thread to itself. The network, compiles, saves and the terminal each have their own, and reach it
//! only through bounded queues.

mod args;
mod bridge;
mod console;
mod game;
mod gate;
mod http;
mod limits;
mod player;
mod protocol;
mod reload;
mod saves;
mod seats;
mod signals;
mod socket;

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::sync_channel;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, anyhow};
use petwright::Plugin;
use petwright::scenario::Runner;
use serde_json::json;
use tokio::sync::oneshot;

pub use self::args::Args;
use self::console::{Console, say};
use self::game::Game;
use self::saves::Saves;
use self::seats::Seats;
use self::signals::{Signals, stop_on_hangup};
use crate::compiling::{compiler, with_spinner};
use crate::page::Page;
use crate::timeline::{plain, report_error};
use crate::trace::Trace;
use crate::{STACK_BYTES, Status};

/// A wrapper such as `timeout` sends its signal twice, which is no second Ctrl-C.
const SIGNAL_ECHO: Duration = Duration::from_millis(250);

pub fn serve(mut args: Args) -> Result<Status> {
    args.expand_world();
    let listener = http::bind(args.port)?;
    let (compiler, read_at) = (compiler()?, SystemTime::now());
    let live = with_spinner(|| args.start(Runner::new(compiler.clone())))?;
    let token = args.token()?;
    args.keep_old_files(&live)?;
    let mut trace = args.trace.as_deref().map(Trace::new);
    trace.iter_mut().try_for_each(|trace| trace.begin(None))?;

    let (world, inputs) = sync_channel(limits::INBOX);
    let (routes, path, welcome) = if live.host().mirror().is_some() {
        let welcome = "The game bridge is at this address.".into();
        (bridge::route::routes(token.clone(), world.clone()), bridge::route::PATH, welcome)
    } else {
        let data = json!({"name": live.name(), "species": args.species().map(|file| file.to_string_lossy())});
        let page = Page { title: live.name(), entry: "playground/main.js", data: &data, is_live: true }.html()?;
        let welcome = format!("{}: open this address to play, once for each player.", plain(live.name()));
        (http::routes(page, token.clone(), world.clone()), "/", welcome)
    };
    let url = format!("http://{}{path}?token={token}", listener.local_addr()?);
    for file in live.guests().iter().filter_map(Plugin::file) {
        reload::watch(file.into(), read_at, compiler.clone(), world.clone());
    }

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (stop, (game_runs, game_over)) = (Arc::new(AtomicBool::new(false)), oneshot::channel::<()>());
    let network = {
        let _inside = runtime.enter();
        tokio::spawn(stop_on_signal(Signals::catch()?, stop.clone()));
        stop_on_hangup(stop.clone())?;
        tokio::spawn(http::serve(listener.try_into()?, routes, async { drop(game_over.await) }))
    };
    let tokio = runtime.handle().clone();
    std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));

    if let Some(file) = args.new_world() {
        say(plain(format_args!("{}: nothing is saved here yet, so this is a new world", file.display())));
    }
    say(format_args!("{welcome} Ctrl-C stops."));
    match trace.as_ref().is_some_and(Trace::is_stdout) {
        true => say(url),
        false => drop(writeln!(std::io::stdout(), "{url}")),
    }

    let (console, news) = Console::new(trace.is_some());
    let seats = Seats::new(live.host(), &args.permissions);
    let game = Game::new(live, seats, Saves::new(args.record.clone(), args.storage.save.clone()), console);
    let game = std::thread::Builder::new().name("world".into()).stack_size(STACK_BYTES).spawn(move || {
        let _running = game_runs;
        game.run(inputs, &stop)
    })?;

    let traced = console::write(news, trace);
    let mut losses = game.join().map_err(|_| anyhow!("the world's thread panicked"))?;
    losses.extend(traced.err());
    tokio.block_on(network)?;
    for loss in &losses {
        report_error(loss);
    }
    Ok(if losses.is_empty() { Status::Passed } else { Status::Failed })
}

async fn stop_on_signal(mut signals: Signals, stop: Arc<AtomicBool>) {
    signals.next().await;
    stop.store(true, Ordering::Relaxed);
    say("saving and stopping; another Ctrl-C exits at once");
    let stopping_since = Instant::now();
    signals.next().await;
    while stopping_since.elapsed() < SIGNAL_ECHO {
        signals.next().await;
    }
    say("stopped at once, so some things may be unsaved");
    std::process::exit(Status::Failed as i32);
}
