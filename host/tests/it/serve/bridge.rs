//! The game bridge, as a game meets it.

use std::io::{Read, Write};

use super::*;
use crate::cli::{folder_of, petwright};
use crate::frozen::{first_loss, fixture};

struct Answer {
    status: u16,
    text: String,
}

impl Answer {
    fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("{} {}", self.status, self.text))
    }

    fn events(&self) -> Trace {
        assert_eq!(self.status, 200, "{}", self.text);
        Trace(self.json()["events"].as_array().unwrap().clone())
    }

    #[track_caller]
    fn is_refusal(&self, status: u16, code: &str, text: &str) {
        let error = &self.json()["error"];
        assert_eq!((self.status, error["code"].as_str()), (status, Some(code)), "{}", self.text);
        assert!(error["message"].as_str().unwrap().contains(text), "`{text}` isn't in: {}", self.text);
    }
}

impl Server {
    fn request(&self, line: &str, headers: &str, body: &[u8]) -> Answer {
        let (mut stream, mut answer, address, length) = (self.connect(), String::new(), &self.address, body.len());
        let head = format!("{line} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\nContent-Length: {length}\r\n");
        stream.write_all(&[head.as_bytes(), headers.as_bytes(), b"\r\n", body].concat()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        Answer { status: answer[9..12].parse().unwrap(), text: answer.split_once("\r\n\r\n").unwrap().1.into() }
    }

    fn post_once(&self, body: &[u8]) -> Answer {
        self.request("POST /bridge", &format!("Authorization: Bearer {}\r\n", self.token), body)
    }

    /// Tries again for as long as a game should.
    fn post(&self, body: &[u8]) -> Answer {
        let mut answer = None;
        eventually("the bridge has time", || {
            let code = answer.insert(self.post_once(body)).json()["error"]["code"].clone();
            code != "too-fast" && code != "taken"
        });
        answer.unwrap()
    }
}

struct Game {
    session: &'static str,
    sequence: u64,
}

impl Game {
    fn body(&self, ticks: u64, actions: Value) -> Vec<u8> {
        let Self { session, sequence } = self;
        json!({"version": 1, "session": session, "sequence": sequence, "ticks": ticks, "actions": actions})
            .to_string()
            .into()
    }

    #[track_caller]
    fn step(&mut self, server: &Server, ticks: u64, actions: Value) -> Answer {
        let answer = server.post(&self.body(ticks, actions));
        assert_eq!((answer.status, &answer.json()["sequence"]), (200, &self.sequence.into()), "{}", answer.text);
        self.sequence += 1;
        answer
    }

    /// Opens a session with Ana and her dog on a lawn, and returns its events.
    fn open(server: &Server, session: &'static str) -> (Self, Trace) {
        let mut game = Self { session, sequence: 0 };
        let world = json!([
            {"do": "terrain", "at": [0, -1, 0], "to": [15, 3, 15], "palette": ["grass", "air"], "runs": [[256, 0], [1024, 1]]},
            {"do": "spawn", "id": "ana", "kind": "player", "at": [8.5, 0, 8.5], "permissions": ["petwright.pet.*"]},
            {"do": "spawn", "id": "rex", "kind": "wolf", "at": [4.5, 0, 4.5], "owner": "ana", "hunger": 20},
        ]);
        let events = game.step(server, 1, world).events();
        (game, events)
    }

    /// Steps until the events, with those before, have such a line.
    fn until(&mut self, server: &Server, mut seen: Trace, keys: Value) -> Trace {
        eventually(&keys.to_string(), || {
            seen.0.extend(self.step(server, 10, Value::Null).events().0);
            seen.count(keys.clone()) > 0
        });
        seen
    }
}

fn select(pet: &str) -> Value {
    json!({"do": "call", "by": "ana", "guest": "pets", "command": "select", "args": {"pet": pet}})
}

fn bridge() -> (tempfile::TempDir, Server) {
    let folder = folder_of(&[]);
    let server = Server::start(folder.path(), &["--bridge"]);
    (folder, server)
}

#[test]
fn a_game_steps_the_world_and_its_recording_gives_the_same_trace() {
    let folder = folder_of(&[]);
    let server = Server::start(folder.path(), &["--bridge", "--record", "game.json", "--trace", "live.jsonl"]);
    let (mut game, opening) = Game::open(&server, "one");
    assert_eq!(opening.count(json!({"event": "block"})), 0);
    let actions = json!([
        select("fox"),
        {"do": "remove", "who": "nobody"},
        {"do": "attempt", "what": "damage", "target": "ana/pet"},
        {"do": "spawn", "id": "tom", "kind": "cat", "at": [1.5, 0, 1.5], "owner": "someone away", "holdng": 1},
        {"do": "spawn", "id": "tom", "kind": "cat", "at": [1.5, 0, 1.5], "owner": "someone away"},
        {"do": "place", "block": "food_bowl", "at": [2, 0, 12], "state": {"servings": 1}},
        {"do": "place", "block": "stones", "at": [0, 0, 0]},
    ]);
    let reply = game.step(&server, 0, actions).json();
    let results = reply["results"].as_array().unwrap();
    let outcomes: Value =
        results[1..].iter().map(|one| one.get("result").unwrap_or(&one["error"]["code"]).clone()).collect();
    assert_eq!((&reply["tick"], outcomes), (&json!(1), json!(["gone", false, "invalid", true, true, true])));
    game.until(&server, opening, json!({"event": "block", "guest": "life", "servings": 0}));
    Game::open(&server, "two");
    let (status, said) = server.stop("TERM");
    assert_eq!((status, said.matches("a game has connected").count(), said.contains("restarted")), (Some(0), 2, false));

    let replay = petwright(folder.path(), &["run", "game.json", "--trace", "-"]);
    assert_eq!(replay.stdout, std::fs::read_to_string(folder.path().join("live.jsonl")).unwrap(), "{}", replay.stderr);
}

#[test]
fn ten_whole_views_are_sent_in_one_exchange_and_forgotten_in_another() {
    let (_folder, server) = bridge();
    let (mut game, _) = Game::open(&server, "one");
    let column = |index: i32| {
        let (x, z) = (index % 21 * 16, index / 21 * 16);
        json!({"at": [x, -64, z], "to": [x + 15, 319, z + 15]})
    };
    let lawn = json!({"do": "terrain", "palette": ["grass", "air"], "runs": [[64 * 256, 0], [320 * 256, 1]]});
    let walk = json!({"do": "walk", "who": "ana", "to": [30.5, 0, 30.5]});
    let mut outcomes = |actions: Vec<Value>| {
        let mut results = game.step(&server, 0, actions.into()).json()["results"].take();
        let results = results.as_array_mut().unwrap();
        results.dedup();
        results.iter().map(|one| one.get("result").unwrap_or(&one["error"]["code"]).clone()).collect::<Value>()
    };
    let views = (0..4410).map(|index| with(lawn.clone(), column(index)));
    assert_eq!(outcomes(views.chain([walk.clone()]).collect()), json!([true]));
    let views = (0..4410).map(|index| with(json!({"do": "place", "block": "unknown"}), column(index)));
    let far_walk = with(walk, json!({"to": [2.5, 0, 30.5]}));
    let last = outcomes(views.chain([far_walk]).collect());
    assert_eq!(last, json!([true, "conflict"]));
}

#[test]
fn moves_and_terrain_are_recorded_as_they_were_written_and_replay_the_same() {
    let folder = folder_of(&[]);
    let server = Server::start(folder.path(), &["--bridge", "--record", "game.json", "--trace", "live.jsonl"]);
    let (mut game, _) = Game::open(&server, "one");
    game.step(&server, 1, json!([select("fox")]));
    let actions = "[{\r\n\"entities\": [{\"who\": \"ana\", \"to\": [1.5, -0.0, 1.0e0], \"yaw\": -0.0}, {\"who\": \"r\\u0065x\", \"to\": [9, 0, 9], \"yaw\": 450}],\n\"do\": \"move\"},
        {\"at\": [3.0, 0, 3], \"do\": \"terrain\", \"palette\": [\"stone\"], \"runs\": [[2.0, 0.0]], \"to\": [4, 0, 3]}]";
    let body = String::from_utf8(game.body(20, "@".into())).unwrap().replace("\"@\"", actions);
    assert!(server.post(body.as_bytes()).events().count(json!({"event": "update", "id": "ana/pet"})) > 5);
    assert_eq!(server.stop("TERM").0, Some(0));

    let live = std::fs::read_to_string(folder.path().join("live.jsonl")).unwrap();
    assert!(live.contains(r#""at":[3,0,3],"to":[4,0,3],"block":"stone""#), "{live}");
    let replay = petwright(folder.path(), &["run", "game.json", "--trace", "-"]);
    assert_eq!(replay.stdout, live, "{}", replay.stderr);
}

#[test]
fn a_repeated_exchange_is_applied_once() {
    let (_folder, server) = bridge();
    let (mut game, _) = Game::open(&server, "one");
    let body = game.body(5, json!([{"do": "spawn", "id": "tom", "kind": "cat", "at": [1.5, 0, 1.5]}]));
    let replies: Vec<_> = std::thread::scope(|scope| {
        let tries = [(); 4].map(|()| scope.spawn(|| server.post(&body)));
        tries.into_iter().map(|tried| tried.join().unwrap()).collect()
    });
    assert_eq!(replies[0].events().count(json!({"event": "spawn", "id": "tom"})), 1);
    assert!(replies.iter().all(|reply| reply.text == replies[0].text));
    game.sequence += 1;
    assert_eq!(game.step(&server, 1, Value::Null).json()["tick"], 7);
}

#[test]
fn a_bad_exchange_is_refused_and_changes_nothing() {
    let (_folder, server) = bridge();
    let (mut game, _) = Game::open(&server, "one");
    game.step(&server, 0, Value::Null);
    let harm = json!({"do": "remove", "who": "rex"});
    let with = |changes: Value| {
        let mut body = json!({"version": 1, "session": "one", "sequence": 2, "actions": [harm]});
        body.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        body.to_string().into_bytes()
    };
    let then = |action: Value| with(json!({"actions": [harm, action]}));
    let fill = json!({"do": "place", "block": "stone", "at": [0, 0, 0], "to": [2_500_000, 0, 0]});
    let forget = json!({"do": "place", "block": "unknown", "at": [0, 0, 0], "to": [20_000_000, 0, 0]});
    let terrain = json!({"do": "terrain", "at": [0, 0, 0], "to": [1, 0, 0], "palette": ["air"], "runs": [[1, 0]]});
    let refusals: [(_, _, Vec<(Vec<u8>, _)>); 5] = [
        (
            400,
            "malformed",
            vec![
                (Vec::new(), "a JSON object"),
                (b"\xff\xfe".into(), "a JSON object"),
                (b"[1]".into(), "a JSON object"),
                (br#" [1, "one", 2, null, null, null]"#.into(), "a JSON object"),
                ([&b"{\"actions\":"[..], &[b'['; 100_000]].concat(), "EOF"),
                (with(json!({}))[..60].into(), "EOF"),
                (br#"{"session": "one", "sequence": 2}"#.into(), "`version`"),
                (
                    br#"{"version": 1, "session": "one", "sequence": 2, "ticks": 1, "ticks": 2}"#.into(),
                    "duplicate field `ticks`",
                ),
                (
                    br#"{"version": 1, "session": "one", "sequence": 2, "actions": [{"do": "quit", "do": "join"}]}"#
                        .into(),
                    "repeated",
                ),
                (with(json!({"tick": 1})), "unknown field `tick`"),
                (with(json!({"ticks": 21})), "`ticks` must be a whole number from 0 to 20"),
                (with(json!({"sequence": 1.5})), "`sequence` must be"),
                (with(json!({"sequence": 0, "session": "two", "clock": -1})), "`clock` must be"),
                (with(json!({"session": "x".repeat(65)})), "`session` must be"),
                (then(json!({"do": "mvoe"})), "`actions.1`: `do`: unknown `do` value `mvoe`; did you mean `move`?"),
                (then(json!({"do": "teleport", "who": "ana", "to": [1e9, 0, 0]})), "30 million"),
                (then(json!({"do": "load", "guest": "./mine.wasm"})), "`load` is only for a scenario file"),
                (then(terrain), "the box has 2 blocks, and the runs cover 1"),
            ],
        ),
        (400, "version", vec![(with(json!({"version": 2, "news": 1})), "speaks version 1 of the bridge, not 2")]),
        (
            413,
            "too-large",
            vec![
                (then(json!({"do": "join", "who": "x".repeat(32 << 20)})), "33554432 bytes"),
                (with(json!({"actions": vec![&harm; 65_537]})), "65536 actions"),
                (with(json!({"actions": [harm, fill, fill]})), "300000 sections filled"),
                (with(json!({"actions": [harm, forget, forget]})), "2000000 sections forgotten"),
            ],
        ),
        (
            409,
            "out-of-order",
            vec![
                (with(json!({"sequence": 3})), "`sequence` 3 is out of order; the next is 2"),
                (with(json!({"sequence": 1})), "`sequence` 1 was used for other bytes"),
                (with(json!({"sequence": 0})), "the next is 2"),
            ],
        ),
        (409, "unknown-session", vec![(with(json!({"session": "two"})), "open a new one")]),
    ];
    for (status, code, bodies) in refusals {
        bodies.iter().for_each(|(body, text)| server.post(body).is_refusal(status, code, text));
    }
    let token = format!("Authorization: Bearer {}\r\n", server.token);
    for (line, headers, status, code, text) in [
        ("POST /bridge", "", 403, "forbidden", "token"),
        ("POST /bridge", &format!("Authorization: Bearer {}\r\n", "0".repeat(32)), 403, "forbidden", "token"),
        ("POST /bridge", &format!("{token}Origin: http://example.com\r\n"), 403, "forbidden", "Origin"),
        ("GET /bridge", &token, 400, "malformed", "a POST to /bridge"),
        ("GET /", &token, 400, "malformed", "no page"),
    ] {
        server.request(line, headers, b"").is_refusal(status, code, text);
    }

    let reply = game.step(&server, 0, json!([harm]));
    assert_eq!((&reply.json()["tick"], &reply.json()["results"]), (&json!(1), &json!([{"result": true}])));
    assert_eq!(reply.events().column(json!({}), "event"), json!(["remove"]));
}

#[test]
fn a_flood_is_slowed_and_a_second_game_cannot_take_over_from_a_running_one() {
    let (_folder, server) = bridge();
    let mut refused = None;
    eventually("a flood is refused", || (0..200).any(|_| refused.insert(server.post_once(b"")).status == 429));
    refused.unwrap().is_refusal(429, "too-fast", "50 exchanges a second");

    // On a slow enough machine the second game is let in, and then it is the running one.
    let mut sessions = (0..).map(|n| json!({"version": 1, "session": format!("game {n}"), "sequence": 0}).to_string());
    eventually("a second game is turned away", || {
        assert_eq!(server.post(sessions.next().unwrap().as_bytes()).status, 200);
        server.post_once(sessions.next().unwrap().as_bytes()).json()["error"]["code"] == "taken"
    });
}

#[test]
fn after_either_side_restarts_there_is_one_of_each_pet() {
    let (folder, args) = (folder_of(&[]), ["--bridge", "--token-file", "token"]);
    let server = Server::start(folder.path(), &args);
    let (mut game, _) = Game::open(&server, "one");
    let chosen = game.step(&server, 1, json!([select("fox"), {"do": "spawn", "id": "stray", "kind": "cat"}])).events();
    game.until(&server, chosen, json!({"event": "saved"}));

    let agree = |server: &Server, session| {
        let (mut game, opening) = Game::open(server, session);
        let mut events = game.until(server, opening, json!({"event": "update", "kind": "fox"}));
        events.0.extend(game.step(server, 20, Value::Null).events().0);
        assert_eq!(events.column(json!({"event": "spawn"}), "id").as_array().unwrap().len(), 3);
        assert_eq!(["ana", "rex", "ana/pet"].map(|id| events.count(json!({"event": "spawn", "id": id}))), [1; 3]);
        assert_eq!(events.count(json!({"event": "remove"})), 0);
        let gone = game.step(server, 0, json!([{"do": "remove", "who": "stray"}])).json();
        assert_eq!(gone["results"][0]["error"]["code"], "gone");
        game
    };
    let old = [game.body(1, Value::Null), Game { sequence: 0, ..game }.body(1, Value::Null)];
    let game = agree(&server, "the game restarted");
    old.iter().for_each(|late| server.post(late).is_refusal(409, "unknown-session", ""));

    let token = server.token.clone();
    server.stop("KILL");
    let server = Server::start(folder.path(), &args);
    assert_eq!(server.token, token);
    server.post(&game.body(1, Value::Null)).is_refusal(409, "unknown-session", "");
    agree(&server, "the host restarted");
}

#[test]
fn the_clock_is_the_games_and_a_file_may_have_the_game_walk() {
    let folder = folder_of(&[("mirror.json", json!({"mirror": "game-walks", "guests": ["life"]}))]);
    let server = Server::start(folder.path(), &["mirror.json"]);
    let opening = json!({"version": 1.0, "session": "floats", "sequence": 0.0, "clock": 700.0, "actions": null});
    let reply = server.request(&format!("POST /bridge?token={}", server.token), "", opening.to_string().as_bytes());
    assert_eq!(reply.json()["tick"], 701);
    let (mut game, opening) = Game::open(&server, "next");
    assert_eq!(opening.column(json!({"event": "update", "id": "rex"}), "tick"), json!([702]));
    game.until(&server, opening, json!({"event": "intent", "id": "rex"}));
}

#[test]
fn a_token_file_is_read_as_people_save_it_or_refused_and_left_alone() {
    let (folder, token) = (folder_of(&[]), "a-token_of_my_own-123");
    let file = folder.path().join("token");
    let utf16: Vec<u8> = format!("\u{feff}{token}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(&file, utf16).unwrap();
    assert_eq!(Server::start(folder.path(), &["--bridge", "--token-file", "token"]).token, token);
    for unfit in ["", "short", "long enough, but with spaces & such"] {
        std::fs::write(&file, unfit).unwrap();
        let ran = petwright(folder.path(), &["serve", "--port", "0", "--bridge", "--token-file", "token"]);
        assert!(ran.status == 2 && ran.stderr.contains("16 to 256 letters"), "{}", ran.stderr);
        assert_eq!(std::fs::read_to_string(&file).unwrap(), unfit);
    }
}

#[test]
fn the_frozen_exchanges_get_the_replies_that_they_got() {
    let (_folder, server) = bridge();
    let frozen: Value = serde_json::from_slice(&std::fs::read(fixture("v1/bridge.json")).unwrap()).unwrap();
    for exchange in frozen["exchanges"].as_array().unwrap() {
        let request = exchange["request"].to_string();
        let answer = server.post(request.as_bytes());
        let reply = answer.json();
        assert_eq!((json!(answer.status), first_loss(&exchange["reply"], &reply)), (exchange["status"].clone(), None));
        let mut events = reply["events"].as_array().into_iter().flatten();
        for wanted in exchange["events"].as_array().into_iter().flatten() {
            assert!(events.any(|event| first_loss(wanted, event).is_none()), "{wanted} isn't in its place in {reply}");
        }
        assert!(exchange["repeat"] != true || server.post(request.as_bytes()).text == answer.text);
    }
}

#[test]
fn a_game_hears_of_mods_as_they_come_and_its_recording_replays() {
    use crate::mods::{named, put, with_mods};

    let folder = with_mods(json!({}), &[("a.wasm", named("ant"))]);
    let flags = ["--bridge", "--mods", "mods", "--record", "day.json", "--trace", "live.jsonl"];
    let server = Server::start(folder.path(), &flags);
    let (mut game, events) = Game::open(&server, "first");
    put(folder.path(), "mods/b.wasm", named("bee"));
    game.until(&server, events, json!({"guest": "bee", "state": "loaded"}));
    std::fs::remove_file(folder.path().join("mods/a.wasm")).unwrap();
    game.until(&server, Trace::default(), json!({"guest": "ant", "state": "unloaded"}));
    server.stop_cleanly();
    super::recording::assert_replays(folder.path(), "day.json", 0);
}

#[test]
fn a_game_is_sent_the_catalogue_when_a_session_opens_and_when_it_changes() {
    use crate::mods::{guest, put, with_mods};

    let folder = with_mods(json!({}), &[]);
    let server = Server::start(folder.path(), &["--bridge", "--mods", "mods"]);
    let catalogue = |game: &mut Game| game.step(&server, 1, Value::Null).json().get("catalogue").cloned();
    let mut game = Game { session: "first", sequence: 0 };
    let first = catalogue(&mut game).unwrap();
    assert!(first["commands"].as_array().unwrap().iter().any(|entry| entry["command"] == "status"), "{first}");
    assert_eq!(catalogue(&mut game), None);

    let looks = json!({"items": {"bee:comb": {"label": "Honeycomb"}}});
    put(folder.path(), "mods/b.wasm", guest(json!({"name": "bee", "items": ["bee:comb"], "looks": looks})));
    let mut second = None;
    eventually("the catalogue is sent again", || {
        second = catalogue(&mut game);
        second.is_some()
    });
    assert_eq!(second.as_ref().unwrap()["looks"]["items"], looks["items"]);
    assert_eq!(catalogue(&mut game), None);
    assert_eq!(catalogue(&mut Game { session: "second", sequence: 0 }), second);
}

#[test]
fn a_refusal_says_which_action_is_to_blame_whatever_a_player_typed_into_it() {
    let (_folder, server) = bridge();
    let (mut game, _) = Game::open(&server, "one");
    let call = json!({"do": "call", "guest": "life", "command": "status", "args": "@"});
    let body = String::from_utf8(game.body(1, json!([select("fox"), call]))).unwrap();
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    for args in
        [r#"{"a": 1, "A": 2}"#, r#"{"a\ud800": 1}"#, "1e999", "{,}", r#"{"$serde_json::private::RawValue": 1}"#, &deep]
    {
        let answer = server.post(body.replace(r#""@""#, args).as_bytes());
        assert_eq!((answer.status, &answer.json()["error"]["action"]), (400, &json!(1)), "{}", answer.text);
    }
    game.step(&server, 1, Value::Null);
}
