//! What is checked of a server's certificate. The server's own names no host, as on a stock MySQL.

use std::fs;

use super::database::{MANUAL, administer, host_and_port, is_mariadb, server_file};
use super::*;

/// The server shows another certificate until this is dropped.
struct OtherCertificate {
    originals: Vec<(String, Vec<u8>)>,
}

impl OtherCertificate {
    fn named(name: &str) -> Self {
        let mut originals = Vec::new();
        for part in ["cert", "key"] {
            let path = server_file(&format!("server-{part}.pem"));
            originals.push((path.clone(), fs::read(&path).unwrap()));
            fs::copy(server_file(&format!("{name}-{part}.pem")), path).unwrap();
        }
        let certificate = Self { originals };
        reload_certificates();
        certificate
    }
}

impl Drop for OtherCertificate {
    fn drop(&mut self) {
        for (path, bytes) in &self.originals {
            fs::write(path, bytes).unwrap();
        }
        reload_certificates();
    }
}

fn reload_certificates() {
    administer(if is_mariadb() { "FLUSH SSL" } else { "ALTER INSTANCE RELOAD TLS" });
}

#[track_caller]
fn assert_each_is_refused(database: &Database, all_keys: &[&str], complaint: &str) {
    for keys in all_keys {
        let error = Store::open(&database.url_with(keys)).expect_err(keys).to_string();
        assert!(error.contains(complaint) && !error.contains("secret"), "{keys}: {error}");
    }
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_takes_the_url_in_the_manual() {
    let database = empty_mariadb();
    database.alter_account("REQUIRE SSL");
    let line = MANUAL.lines().find(|line| line.starts_with("export PETWRIGHT_STORE=")).unwrap();
    let url = line.split('\'').nth(1).unwrap().replace("pets", &database.name);
    let url = url.replace("db.example:3306", &host_and_port());
    assert_saves(&url.replace("ca.pem", &server_file("ca.pem")));
    assert_fails(Store::open(&url.replace("ca.pem", &server_file("other-ca.pem"))), "UnknownIssuer");
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_is_checked_against_an_authority_however_that_is_spelt() {
    let database = empty_mariadb();
    for keys in [
        "ssl-ca=FILE",
        "sslca=FILE",
        "ssl_ca=FILE",
        "SslCa=FILE",
        "sslrootcert=FILE",
        "serverSslCert=FILE",
        "ssl-ca=FILE&ssl-mode=preferred",
        "ssl-mode=required&ssl-ca=FILE",
        "useSSL=false&ssl-ca=FILE",
    ] {
        assert_each_is_refused(&database, &[&keys.replace("FILE", "DATA/other-ca.pem")], "UnknownIssuer");
        assert_saves(&database.url_with(&keys.replace("FILE", "DATA/ca.pem")));
    }
    let without_an_authority =
        ["ssl-mode=verify_ca", "sslMode=VERIFY_CA", "ssl_mode=verify-ca", "verifyServerCertificate=true"];
    assert_each_is_refused(&database, &without_an_authority, "`ssl-ca`");
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_must_have_its_name_in_its_certificate_however_that_is_spelt() {
    let database = Database::alone();
    let spellings = [
        "ssl-mode=verify_identity",
        "sslMode=VERIFY_IDENTITY",
        "SSL_MODE=VerifyIdentity",
        "sslMode=verify-full",
        "tls-mode=verify_identity",
        "tls=true",
        "sslaccept=strict",
        "ssl-verify-server-cert",
        "ssl_verify_identity=1",
        "ssl-mode=verify_identity&ssl-mode=disabled",
        "useSSL=false&sslMode=VERIFY_IDENTITY&requireSSL=true",
    ]
    .map(|keys| format!("{keys}&ssl-ca=DATA/ca.pem"));
    for keys in &spellings {
        assert_each_is_refused(&database, &[keys], "not valid for name");
    }

    let _certificate = OtherCertificate::named("named");
    for keys in &spellings {
        assert_saves(&database.url_with(keys));
    }
    let other_name = "ssl-mode=verify_identity&ssl-ca=DATA/ca.pem&tls-sni-servername=other.example";
    assert_each_is_refused(&database, &[other_name], "not valid for name");
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_with_an_expired_certificate_is_refused() {
    // MySQL won't load one.
    if !is_mariadb() {
        return;
    }
    let database = Database::alone();
    let _certificate = OtherCertificate::named("expired");
    assert_each_is_refused(&database, &["ssl-mode=verify_ca&ssl-ca=DATA/ca.pem"], "expired");
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_is_shown_the_certificate_of_the_client() {
    let database = empty_mariadb();
    database.alter_account("REQUIRE X509");
    assert_each_is_refused(&database, &[""], "Access denied");
    assert_saves(&database.url_with("ssl-cert=DATA/client-cert.pem&ssl-key=DATA/client-key.pem"));
    assert_saves(&database.url_with("sslCert=DATA/client-cert.pem&SSL_KEY=DATA/client-key.pem"));
    assert_each_is_refused(&database, &["ssl-cert=DATA/client-cert.pem&ssl-key=DATA/stranger-key.pem"], "KeyMismatch");

    // The server's reset may overtake its reason, and a reset alone is no refusal.
    let stranger = database.url_with("ssl-cert=DATA/stranger-cert.pem&ssl-key=DATA/stranger-key.pem");
    let error = (0..20).find_map(|_| Store::open(&stranger).err()).expect("it was never refused");
    assert!(error.to_string().contains("UnknownCA"), "{error}");
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_is_spoken_to_without_tls_only_if_ssl_mode_says_so() {
    let database = empty_mariadb();
    assert_saves(&database.url_with("ssl-mode=disabled&ssl-ca=DATA/missing.pem"));
    database.alter_account("REQUIRE SSL");
    assert_each_is_refused(&database, &["ssl-mode=disabled", "sslmode=DISABLED"], "Access denied");
    for keys in ["", "useSSL=false", "sslMode=DISABLED", "useSSL=true&verifyServerCertificate=false", "tls=skip-verify"]
    {
        assert_saves(&database.url_with(keys));
    }
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_is_checked_against_the_file_as_it_last_was() {
    let database = empty_mariadb();
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("authority.pem");
    let (relay, url) = relay::Relay::to(&database.url_with(&format!("ssl-mode=verify_ca&ssl-ca={}", file.display())));
    fs::copy(server_file("ca.pem"), &file).unwrap();
    let store = Store::open(&url).unwrap();
    fs::remove_file(&file).unwrap();
    let mut sim = ana_on(&store);
    assert_eq!(sim.log_lines(), [""; 0]);

    fs::copy(server_file("other-ca.pem"), &file).unwrap();
    relay.cut();
    relay.mend();
    sim.ana("select", json!({"pet": "fox"}));
    sim.host.flush();
    sim.host.flush();
    assert_eq!(sim.host.unsaved(), 1);

    fs::copy(server_file("ca.pem"), &file).unwrap();
    sim.run_until(|sim| sim.host.unsaved() == 0);
}
