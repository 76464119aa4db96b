//! A real `petwright serve --bridge`, and a game's session with it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use bench_common::clock::cpu_seconds;
use bench_common::worker::Result;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::memory;

/// The bridge takes 50 exchanges a second.
const TIME_BETWEEN_EXCHANGES: Duration = Duration::from_millis(21);

pub struct Session {
    server: Child,
    _folder: TempDir,
    authority: String,
    path: String,
    sequence: u64,
    last_sent: Instant,
}

impl Session {
    pub fn open(built: &Path) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("game.json"), r#"{"guests": ["pets"]}"#)?;
        let mut command = Command::new(std::path::absolute(built.join("petwright"))?);
        command.args(["serve", "game.json", "--bridge", "--port", "0", "--store", "store.db"]).current_dir(&folder);
        let started = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let server = started.map_err(|cause| format!("{} can't be run: {cause}", command.get_program().display()))?;
        let mut session = Self {
            server,
            _folder: folder,
            authority: String::new(),
            path: String::new(),
            sequence: 0,
            last_sent: Instant::now(),
        };
        let mut address = String::new();
        BufReader::new(session.server.stdout.take().ok_or("the server has no output")?).read_line(&mut address)?;
        let parts = address.trim().strip_prefix("http://").and_then(|rest| rest.split_once('/'));
        let (authority, path) = parts.ok_or("the server didn't start")?;
        session.authority = authority.into();
        session.path = path.into();
        Ok(session)
    }

    /// Sends actions that are JSON already, and returns the reply. Any refusal, failure or log is an error.
    pub fn exchange(&mut self, actions: &[String], ticks: usize) -> Result<Value> {
        let (sequence, actions) = (self.sequence, actions.join(","));
        let body =
            format!(r#"{{"version":1,"session":"bench","sequence":{sequence},"ticks":{ticks},"actions":[{actions}]}}"#);
        let reply: Value = serde_json::from_str(&self.post(&body)?)?;
        self.sequence += 1;
        let parts = ["results", "events"].iter().filter_map(|key| reply[key].as_array()).flatten();
        if let Some(trouble) = parts.chain([&reply]).find(|part| part.get("error").is_some() || part["event"] == "log")
        {
            return Err(trouble.to_string().into());
        }
        Ok(reply)
    }

    /// Gives the players `p0`, `p1` and so on a pet of each species in turn.
    pub fn give_pets(&mut self, players: usize) -> Result<()> {
        let call = |command, args| json!({"do": "call", "guest": "pets", "command": command, "args": args}).to_string();
        let reply = self.exchange(&[call("menu", json!({"player": "p0"}))], 0)?;
        let species = reply["results"][0]["result"]["pets"].as_array().ok_or("the menu has no pets")?;
        let select = |(index, entry): (usize, &Value)| {
            call("select", json!({"player": format!("p{index}"), "pet": entry["id"]}))
        };
        let calls: Vec<String> = (0..players).zip(species.iter().cycle()).map(select).collect();
        self.send_in_batches(&calls)
    }

    pub fn send_in_batches(&mut self, actions: &[String]) -> Result<()> {
        actions.chunks(1000).try_for_each(|batch| self.exchange(batch, 0).map(drop))
    }

    /// Returns how many seconds of CPU the server used meanwhile.
    pub fn timed(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<f64> {
        let began = cpu_seconds(self.server.id())?;
        work(self)?;
        // It may still be clearing up after its last reply.
        std::thread::sleep(TIME_BETWEEN_EXCHANGES);
        Ok(cpu_seconds(self.server.id())? - began)
    }

    pub fn resident_mib(&self) -> Result<f64> {
        Ok(memory::resident_in(self.server.id())? / f64::from(1 << 20))
    }

    fn post(&mut self, body: &str) -> Result<String> {
        std::thread::sleep(TIME_BETWEEN_EXCHANGES.saturating_sub(self.last_sent.elapsed()));
        self.last_sent = Instant::now();
        let (Self { authority, path, .. }, length) = (&*self, body.len());
        let head =
            format!("POST /{path} HTTP/1.1\r\nHost: {authority}\r\nConnection: close\r\nContent-Length: {length}");
        let mut stream = TcpStream::connect(authority)?;
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes())?;
        let mut response = String::new();
        stream.read_to_string(&mut response)?;
        Ok(response.split_once("\r\n\r\n").ok_or("the reply has no body")?.1.into())
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

/// The `id` and `at` of each `update` in a reply.
pub fn updates(reply: &Value) -> impl Iterator<Item = (&Value, &Value)> {
    let events = reply["events"].as_array().into_iter().flatten();
    events.filter(|event| event["event"] == "update").map(|event| (&event["id"], &event["at"]))
}
