//! Which failures a host waits out, and which it refuses to start with.

use std::io::{Read, Write};
use std::net::TcpListener;

use super::outages::wait_for_retries;
use super::refusals::one_scenario;
use super::relay::Relay;
use super::*;
use crate::cli::petwright;

/// The URL of a server that greets its first client with this packet.
fn server_that_says(payload: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("mysql://pets@{}/pets", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut client, _) = listener.accept().unwrap();
        let length_and_sequence = u32::try_from(payload.len()).unwrap().to_le_bytes();
        client.write_all(&[&length_and_sequence[..], &payload].concat()).unwrap();
        _ = client.read(&mut [0]);
    });
    url
}

/// An error that comes before the handshake has no SQLSTATE.
fn server_that_fails_with(number: u16, state: &str) -> String {
    server_that_says([&[0xff][..], &number.to_le_bytes(), state.as_bytes(), b"the server's words"].concat())
}

#[test]
fn a_server_that_is_busy_is_waited_for() {
    for (number, state) in [(1040, ""), (1053, "#08S01"), (1203, "#42000"), (1461, "#42000"), (3032, "#HY000")] {
        assert!(Store::open(&server_that_fails_with(number, state)).is_ok(), "{number}");
    }
}

#[test]
fn a_server_that_bars_this_machine_or_account_is_refused() {
    for (number, state) in [(1129, ""), (1130, ""), (1251, "#08004"), (1524, "#HY000"), (3955, "#HY000")] {
        assert_fails(Store::open(&server_that_fails_with(number, state)), "the server's words");
    }
}

#[test]
fn a_server_without_tls_is_refused_however_tls_was_asked_for() {
    // Protocol 10, a version, a connection's id and nonce, and then no capability but PROTOCOL_41.
    let greeting = [&b"\x0a8.4.0\0"[..], &[1; 12], &[0, 0x00, 0x02], &[0; 18]].concat();
    for keys in ["ssl-mode=required", "sslMode=REQUIRED", "sslmode=require", "useSSL=true", "requireSSL=1", "ssl=true"]
    {
        let url = server_that_says(greeting.clone());
        assert_fails(Store::open(&format!("{url}?{keys}")), "server does not support TLS");
    }
}

#[track_caller]
fn assert_exits_at_once(url: &str, complaint: &str) {
    let ran = petwright(one_scenario().path(), &["run", "choose.json", "--store", url, "--verbose"]);
    assert!(ran.status == 2 && ran.stderr.contains(complaint), "{}: {}", ran.status, ran.stderr);
    assert!(!ran.stderr.contains("secret"), "{}", ran.stderr);
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_with_a_locked_account_is_refused() {
    let database = empty_mariadb();
    database.alter_account("ACCOUNT LOCK");
    assert_exits_at_once(&database.url_with(""), "is locked");
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_with_an_expired_password_is_refused() {
    let database = empty_mariadb();
    database.alter_account("PASSWORD EXPIRE");
    let complaint = if database::is_mariadb() { "You must SET PASSWORD" } else { "Your password has expired" };
    assert_exits_at_once(&database.url_with(""), complaint);
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_that_requires_tls_is_refused_without_it() {
    let database = Database::alone();
    let _setting = database.set_global("require_secure_transport = ON", "require_secure_transport = OFF");
    // MySQL's words, or MariaDB's.
    let url = database.url_with("ssl-mode=disabled");
    let error = Store::open(&url).unwrap_err().to_string();
    assert!(error.contains("insecure transport") || error.contains("Access denied"), "{error}");
    assert_saves(&database.url_with(""));
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_that_cannot_set_up_a_connection_is_refused() {
    let database = Database::alone();
    let _setting = database.set_global("init_connect = 'SELECT * FROM missing'", "init_connect = ''");
    assert_exits_at_once(&database.url_with(""), "init_connect");
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_without_the_time_zone_of_the_url_is_refused() {
    assert_exits_at_once(&empty_mariadb().url_with("timezone=Mars"), "time zone");
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_with_no_connection_to_spare_is_waited_for() {
    let database = empty_mariadb();
    let url = database.url_with("");
    database.alter_account("WITH MAX_USER_CONNECTIONS 1");
    let mut first = server(&Store::open(&url).unwrap());
    first.admit("ana");
    first.ana("select", json!({"pet": "cat"}));
    first.run_until(|sim| sim.host.unsaved() == 0);

    let mut second = ana_on(&Store::open(&url).unwrap());
    second.ana("select", json!({"pet": "fox"}));
    assert!(second.log_lines().concat().contains("max_user_connections"));
    drop(first);
    second.run_until(|sim| sim.host.unsaved() == 0);
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_that_is_read_only_is_waited_for() {
    let database = Database::alone();
    let url = database.url_with("");
    assert_saves(&url);
    let setting = database.set_global("read_only = ON", "read_only = OFF");
    let mut sim = ana_on(&Store::open(&url).unwrap());
    sim.ana("select", json!({"pet": "cat"}));
    sim.host.flush();
    assert_eq!(sim.host.unsaved(), 1);
    drop(setting);
    sim.run_until(|sim| sim.host.unsaved() == 0);
    let lines = sim.log_lines();
    assert!(lines.len() == 2 && !lines[0].contains("waiting won't cure"), "{lines:?}");
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_that_comes_back_with_a_refusal_is_reported_once_and_still_tried() {
    let database = empty_mariadb();
    let (relay, url) = Relay::to(&database.url_with(""));
    relay.cut();
    let mut sim = ana_on(&Store::open(&url).unwrap());
    sim.ana("select", json!({"pet": "fox"}));
    database.alter_account("ACCOUNT LOCK");
    relay.mend();
    wait_for_retries(&mut sim, &relay);
    database.alter_account("ACCOUNT UNLOCK");
    sim.run_until(|sim| sim.host.unsaved() == 0);
    sim.host.flush();

    let lines = sim.log_lines();
    let [away, refused, back] = &lines[..] else { panic!("{lines:?}") };
    assert!(away.contains("unavailable") && !away.contains("waiting won't cure"), "{away}");
    assert!(refused.contains("is locked") && refused.contains("waiting won't cure"), "{refused}");
    assert!(back.contains("is back"), "{back}");
}
