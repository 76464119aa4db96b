//! `petwright serve`: the built binary, and real sockets.

mod bridge;
mod guards;
mod keeping;
mod mods;
mod operator;
mod players;
mod recording;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use tungstenite::{Message, WebSocket};

use crate::cli::command;
use crate::support::*;

/// A limit for a busy machine, and never a measurement.
const PATIENCE: Duration = Duration::from_secs(120);
const STDERR: &str = "stderr.txt";

struct Server {
    process: Child,
    /// Such as `127.0.0.1:1234`.
    address: String,
    token: String,
    stderr: PathBuf,
}

impl Server {
    #[track_caller]
    fn start(folder: &Path, args: &[&str]) -> Self {
        Self::start_with(folder, args, &[])
    }

    #[track_caller]
    fn start_with(folder: &Path, args: &[&str], variables: &[(&str, &str)]) -> Self {
        let mut command = command(folder, &[&["serve", "--port", "0"], args].concat());
        command.envs(variables.iter().copied()).stderr(File::create(folder.join(STDERR)).unwrap());
        Self::spawn(folder, command)
    }

    #[track_caller]
    fn spawn(folder: &Path, mut command: std::process::Command) -> Self {
        let stderr = folder.join(STDERR);
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let parts = url
            .trim()
            .strip_prefix("http://")
            .and_then(|rest| Some((rest.split_once('/')?.0, rest.split_once("?token=")?.1)));
        let (address, token) = parts.map_or_else(Default::default, |(address, token)| (address.into(), token.into()));
        let server = Self { process, address, token, stderr };
        assert!(parts.is_some(), "{url}{}", server.said());
        server
    }

    fn said(&self) -> String {
        std::fs::read_to_string(&self.stderr).unwrap()
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// A socket that hasn't been read from yet.
    fn dial(&self, seat: &str) -> Tab {
        let url = format!("ws://{}/socket?token={}&seat={seat}", self.address, self.token);
        Tab { socket: tungstenite::client(url, self.connect()).unwrap().0, heard: Heard::default(), asked: 0 }
    }

    /// A tab that has had its first frame.
    fn tab_at(&self, seat: &str) -> Tab {
        let mut tab = self.dial(seat);
        tab.until(|heard| !heard.entities.is_empty());
        tab
    }

    fn tab(&self) -> Tab {
        self.tab_at("")
    }

    fn signal(&self, signal: &str) {
        let kill = format!("kill -{signal} {}", self.process.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Returns the exit status, and all that it said.
    fn stop(mut self, signal: &str) -> (Option<i32>, String) {
        self.signal(signal);
        eventually("the server stops", || self.process.try_wait().unwrap().is_some());
        (self.process.wait().unwrap().code(), self.said())
    }

    #[track_caller]
    fn stop_cleanly(self) {
        let (status, said) = self.stop("TERM");
        assert_eq!(status, Some(0), "{said}");
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "it never came true that {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

struct Tab {
    socket: WebSocket<TcpStream>,
    heard: Heard,
    asked: u64,
}

/// What a tab has been told, put together as the page does it.
#[derive(Debug, Default)]
struct Heard {
    welcome: Value,
    status: Value,
    profile: Value,
    answer: Value,
    tick: u64,
    entities: BTreeMap<String, Value>,
    events: Trace,
    /// The code and the reason.
    farewell: Option<(u16, String)>,
}

impl Heard {
    fn get(&self, id: &str, key: &str) -> &Value {
        self.entities.get(id).map_or(&Value::Null, |state| &state[key])
    }

    fn take_in(&mut self, report: Value) {
        match report["type"].as_str().unwrap() {
            "welcome" => self.welcome = report,
            "status" => self.status = report,
            "profile" => self.profile = report,
            "frame" => {
                self.tick = report["tick"].as_u64().unwrap();
                report["events"].as_array().unwrap().iter().for_each(|event| self.see(event));
            }
            _ => self.answer = report,
        }
    }

    fn see(&mut self, event: &Value) {
        let id = event["id"].as_str().unwrap_or_default();
        match event["event"].as_str().unwrap() {
            "state" => {
                let state = self.entities.entry(id.into()).or_insert(json!({}));
                state.as_object_mut().unwrap().extend(event.as_object().unwrap().clone());
            }
            "hide" | "remove" => drop(self.entities.remove(id)),
            _ => {}
        }
        self.events.0.push(event.clone());
    }
}

impl Tab {
    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Heard) -> bool) {
        let start = Instant::now();
        while !holds(&self.heard) {
            assert!(start.elapsed() < PATIENCE, "it never came true, with {:?}", self.heard.entities);
            assert_eq!(self.heard.farewell, None);
            match self.socket.read().unwrap() {
                Message::Text(text) => self.heard.take_in(serde_json::from_str(&text).unwrap()),
                Message::Close(Some(why)) => self.heard.farewell = Some((why.code.into(), why.reason.to_string())),
                _ => {}
            }
        }
    }

    #[track_caller]
    fn wait(&mut self, ticks: u64) {
        let end = self.heard.tick + ticks;
        self.until(|heard| heard.tick >= end);
    }

    #[track_caller]
    fn farewell(&mut self) -> (u16, String) {
        self.until(|heard| heard.farewell.is_some());
        self.heard.farewell.clone().unwrap()
    }

    #[track_caller]
    fn exchange(&mut self, message: Message) -> Value {
        self.heard.answer = Value::Null;
        self.socket.send(message).unwrap();
        self.until(|heard| !heard.answer.is_null());
        self.heard.answer.clone()
    }

    #[track_caller]
    fn ask(&mut self, mut request: Value) -> Result<Value, String> {
        self.asked += 1;
        request["id"] = self.asked.into();
        let answer = self.exchange(Message::text(request.to_string()));
        assert_eq!(answer["id"], self.asked);
        answer["error"].as_str().map_or(Ok(answer["result"].clone()), |error| Err(error.into()))
    }

    #[track_caller]
    fn act(&mut self, request: Value) -> Value {
        self.ask(request).unwrap()
    }

    #[track_caller]
    fn is_refused(&mut self, request: Value, text: &str) {
        let error = self.ask(request).unwrap_err();
        assert!(error.contains(text), "`{text}` isn't in: {error}");
    }
}

fn pets(command: &str, args: Value) -> Value {
    json!({"do": "call", "guest": "pets", "command": command, "args": args})
}

/// A world with one player and no guest.
fn bare_server() -> (tempfile::TempDir, Server) {
    let world = json!({"guests": [], "entities": [{"id": "ana", "kind": "player"}]});
    let folder = crate::cli::folder_of(&[("world.json", world)]);
    let server = Server::start(folder.path(), &["world.json"]);
    (folder, server)
}
