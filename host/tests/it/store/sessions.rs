//! Servers whose defaults for a session aren't the usual ones.

use super::database::is_mariadb;
use super::*;
use crate::guests::obey;

/// Two hosts make the tables, save, and see each other's changes, with nothing to complain of.
#[track_caller]
fn assert_hosts_share(url: &str) {
    let store = Store::open(url).unwrap();
    let mut here = ana_on(&store);
    let mut there = ana_on(&store);
    there.ana("select", json!({"pet": "cat"}));
    there.host.flush();

    let values = [("empty", ""), ("🦊", "é 🦊 \\ '")];
    for (key, value) in values {
        here.stored("a", key);
        obey(&mut here, "a", json!([{"put": [key, value]}])).unwrap();
        here.host.flush();
    }
    assert_eq!(here.log_lines(), [""; 0]);
    assert_eq!(here.host.unsaved(), 0);

    obey(&mut there, "a", json!([{"get": "empty"}, {"get": "🦊"}])).unwrap();
    for (key, value) in values {
        assert_eq!(there.stored("a", key), value);
    }
    here.ana("select", json!({"pet": "fox"}));
    here.host.flush();
    there.until_pet_has(json!({"kind": "fox"}));
    assert_eq!(there.log_lines(), [""; 0]);

    // Both keys are read by one query.
    let mut later = server(&store);
    obey(&mut later, "a", json!([{"get": "empty"}, {"get": "🦊"}])).unwrap();
    for (key, value) in values {
        assert_eq!(later.stored("a", key), value);
    }
}

#[track_caller]
fn assert_hosts_share_with(variable: &str, value: &str) {
    let database = Database::alone();
    let _setting = database.set_global(&format!("{variable} = {value}"), &format!("{variable} = DEFAULT"));
    assert_hosts_share(&database.url_with(""));
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_may_have_autocommit_off() {
    assert_hosts_share_with("autocommit", "0");
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_may_allow_only_safe_updates() {
    assert_hosts_share_with("sql_safe_updates", "1");
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_may_limit_the_rows_of_a_result() {
    assert_hosts_share_with("sql_select_limit", "1");
    assert_hosts_share_with("sql_select_limit", "0");
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_may_limit_the_rows_examined() {
    assert_hosts_share_with("max_join_size", "1");
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_may_chain_transactions() {
    assert_hosts_share_with("completion_type", "'CHAIN'");
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_may_hang_up_after_a_commit() {
    assert_hosts_share_with("completion_type", "'RELEASE'");
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_may_have_any_sql_mode() {
    assert_hosts_share_with("sql_mode", "''");
    assert_hosts_share_with("sql_mode", "'ANSI,TRADITIONAL,NO_BACKSLASH_ESCAPES'");
    if is_mariadb() {
        assert_hosts_share_with("sql_mode", "'EMPTY_STRING_IS_NULL'");
        assert_hosts_share_with("sql_mode", "'ORACLE'");
    }
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_may_make_transactions_read_only_by_default() {
    let database = Database::alone();
    let _setting = database.set_global("TRANSACTION READ ONLY", "TRANSACTION READ WRITE");
    assert_hosts_share(&database.url_with(""));
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_may_set_up_each_connection_in_its_own_way() {
    assert_hosts_share_with("init_connect", "'SET NAMES ascii; SET autocommit = 0'");
    assert_hosts_share_with("init_connect", "'START TRANSACTION READ ONLY'");
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_keeps_every_byte_whatever_character_set_the_url_names() {
    for keys in ["charset=utf8", "charset=ascii", "charset=gbk", "collation=utf8mb4_bin"] {
        assert_hosts_share(&empty_mariadb().url_with(keys));
    }
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_never_shows_a_host_what_is_not_committed() {
    let database = Database::alone();
    let _setting = database
        .set_global("TRANSACTION ISOLATION LEVEL READ UNCOMMITTED", "TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    let store = Store::open(&database.url_with("")).unwrap();

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let mut writer = runtime.block_on(sqlx::MySqlConnection::connect(&database)).unwrap();
    let half_done = "BEGIN; INSERT INTO petwright_entries VALUES ('a', 'k', '1', 1, 1)";
    runtime.block_on(sqlx::raw_sql(half_done).execute(&mut writer)).unwrap();
    assert_eq!(server(&store).stored("a", "k"), Value::Null);

    runtime.block_on(sqlx::raw_sql("COMMIT").execute(&mut writer)).unwrap();
    assert_eq!(server(&store).stored("a", "k"), 1);
}
