//! Clients that are unwelcome, clumsy or slow.

use std::io::{Read, Write};
use std::net::TcpListener;

use super::*;
use crate::cli::{folder_of, petwright};

/// The status line of the answer to these bytes.
fn status_of(server: &Server, request: &str) -> String {
    let (mut stream, mut line) = (server.connect(), String::new());
    // The server may refuse before it has read it all.
    let _ = stream.write_all(request.as_bytes());
    let _ = BufReader::new(stream).read_line(&mut line);
    line.trim().trim_start_matches("HTTP/1.1 ").into()
}

fn get(server: &Server, target: &str, headers: &str) -> String {
    let upgrade = "Connection: upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
                   Sec-WebSocket-Key: cGV0d3JpZ2h0IHRlc3RzIQ==\r\n";
    status_of(server, &format!("GET {target} HTTP/1.1\r\n{headers}{upgrade}\r\n"))
}

#[test]
fn the_page_and_its_socket_want_the_token_and_their_own_host_and_origin() {
    let (_folder, server) = bare_server();
    let (address, token) = (&server.address, &server.token);
    assert!(address.starts_with("127.0.0.1:"), "{address}");
    let (host, by_name) = (format!("Host: {address}\r\n"), address.replace("127.0.0.1", "localhost"));

    for (path, welcome) in [("/", "200 OK"), ("/socket", "101 Switching Protocols")] {
        let target = format!("{path}?token={token}");
        assert_eq!(get(&server, &target, &host), welcome);
        assert_eq!(get(&server, &target, &format!("Host: {by_name}\r\nOrigin: http://{by_name}\r\n")), welcome);

        for query in ["", "?token=", &format!("?token={}", &token[1..]), &format!("?token={}", "0".repeat(32))] {
            assert_eq!(get(&server, &format!("{path}{query}"), &host), "403 Forbidden", "{query}");
        }
        for origin in ["http://other.example", "null", "http://127.0.0.1", &format!("https://{address}")] {
            assert_eq!(get(&server, &target, &format!("{host}Origin: {origin}\r\n")), "403 Forbidden", "{origin}");
        }
        for name in ["other.example", "localhost.other.example", ""] {
            let headers = format!("Host: {name}\r\nOrigin: http://{name}\r\n");
            assert_eq!(get(&server, &target, &headers), "403 Forbidden", "{name}");
        }
    }
    assert_ne!(*token, bare_server().1.token);
}

#[test]
fn a_port_in_use_is_a_clear_error() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let (folder, port) = (folder_of(&[]), taken.local_addr().unwrap().port().to_string());
    let ran = petwright(folder.path(), &["serve", "--port", &port]);
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains(&format!("port {port} is in use")), "{}", ran.stderr);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_request_that_is_garbled_or_huge_is_refused() {
    let (_folder, server) = bare_server();
    assert_eq!(status_of(&server, "\u{1}woof woof\r\n\r\n"), "400 Bad Request");
    let padding = format!("Host: {}\r\nPadding: {}\r\n", server.address, "x".repeat(100_000));
    assert_eq!(get(&server, &format!("/?token={}", server.token), &padding), "431 Request Header Fields Too Large");
}

#[test]
fn idle_connections_are_limited_and_then_dropped_while_a_tab_plays_on() {
    let (_folder, server) = bare_server();
    let mut tab = server.tab();
    let mut idle: Vec<_> = (1..64).map(|_| server.connect()).collect();
    idle[0].write_all(b"GET / HTTP/1.1\r\nHost: loc").unwrap();
    assert_eq!(status_of(&server, ""), "503 Service Unavailable");
    tab.act(json!({"do": "walk", "to": [3, 0, 0]}));

    for mut stream in idle {
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
    tab.until(|heard| heard.get("ana", "at")[0] == 3);
    assert_eq!(server.tab().heard.welcome["you"], "ben");
}

#[test]
fn a_malformed_message_gets_an_error_and_the_tab_plays_on() {
    let (_folder, server) = bare_server();
    let mut tab = server.tab();
    for (message, error) in [
        (Message::text("{"), "a request is a JSON object"),
        (Message::text("[1]"), "a request is a JSON object"),
        (Message::text(format!("{{\"a\": {}", "[".repeat(5000))), "recursion limit"),
        (Message::binary(vec![1, 2]), "not binary"),
        (Message::text(r#"{"do": "walk", "to": [1, 2]}"#), "invalid length 2"),
        (Message::text(r#"{"do": "time", "time": 24000}"#), "over the limit of 23999"),
    ] {
        let answer = tab.exchange(message);
        assert!(answer["error"].as_str().unwrap().contains(error), "{answer}");
    }
    tab.act(json!({"do": "walk", "to": [1, 0, 0]}));
}

#[test]
fn a_tab_that_says_too_much_too_fast_or_out_of_form_is_dropped() {
    let (_folder, server) = bare_server();
    let (mut calm, mut wordy, mut hasty, mut garbled) = (server.tab(), server.tab(), server.tab(), server.tab());

    assert!(wordy.exchange(Message::text(" ".repeat(16 << 10)))["error"].is_string());
    wordy.socket.send(Message::text(" ".repeat((16 << 10) + 1))).unwrap();
    assert!(wordy.farewell().1.contains("16385 > 16384"), "{:?}", wordy.heard.farewell);

    (0..2000).for_each(|_| hasty.socket.write(Message::text(r#"{"control": "resume"}"#)).unwrap());
    hasty.socket.flush().unwrap();
    assert_eq!(hasty.farewell(), (1008, "this tab went over the limit of 50 messages a second".into()));

    garbled.socket.get_mut().write_all(&[0xff; 32]).unwrap();
    assert!(garbled.farewell().1.starts_with("a message can't be read"), "{:?}", garbled.heard.farewell);

    calm.until(|heard| heard.entities.contains_key("dev"));
    calm.until(|heard| heard.entities.keys().eq(["ana"]));
}

#[test]
fn a_seventeenth_tab_is_turned_away() {
    let (_folder, server) = bare_server();
    let _tabs: Vec<_> = (0..16).map(|_| server.tab()).collect();
    assert_eq!(server.dial("").farewell(), (1013, "the world is at its limit of 16 tabs".into()));
}

#[test]
fn a_stalled_tab_is_dropped_while_another_gets_every_tick() {
    // A first frame that no socket's buffers can hold, so that the server's write really does stall.
    let mut entities = vec![json!({"id": "ana", "kind": "player"}), json!({"id": "ben", "kind": "player"})];
    entities.extend((0..300).map(|n| {
        let tags: Vec<_> = (0..60).map(|tag| format!("{tag:0>250}")).collect();
        json!({"id": format!("pig{n}"), "kind": "pig", "owner": "ben", "visible_to_others": false, "tags": tags})
    }));
    let folder = folder_of(&[("world.json", json!({"guests": [], "entities": entities}))]);
    let server = Server::start(folder.path(), &["world.json"]);
    let (mut live, _stalled) = (server.tab(), server.dial(""));

    while live.heard.entities.contains_key("ben") {
        let tick = live.heard.tick;
        live.until(|heard| heard.tick != tick);
        assert_eq!(live.heard.tick, tick + 1);
        assert!(tick < 2400, "the stalled tab is still there");
    }
    assert!(live.heard.tick > 20, "the world stood still until the stalled tab was dropped");
}

#[test]
fn a_tab_that_answers_no_ping_is_dropped() {
    let (_folder, server) = bare_server();
    let (mut live, mut silent) = (server.tab(), server.tab());
    live.until(|heard| heard.entities.contains_key("ben"));
    live.until(|heard| !heard.entities.contains_key("ben"));
    let mut bytes = Vec::new();
    silent.socket.get_mut().read_to_end(&mut bytes).unwrap();
    assert!(bytes.ends_with(b"this tab was silent for 20 seconds"));
}
