//! The keys of a MySQL URL, as far as they can be judged with no server.

use std::fs;

use super::refusals::one_scenario;
use super::relay::Relay;
use super::*;
use crate::cli::petwright;

#[track_caller]
fn assert_refused(keys: &str, complaint: &str) {
    let (_relay, url) = Relay::to_nowhere();
    let error = Store::open(&format!("{url}?{keys}")).expect_err(keys).to_string();
    assert!(error.contains(complaint) && !error.contains("hunter2"), "{keys}: {error}");
}

/// The warnings of a run that starts.
#[track_caller]
fn warnings_about(keys: &str) -> Vec<String> {
    let folder = one_scenario();
    let (_relay, url) = Relay::to_nowhere();
    let ran = petwright(folder.path(), &["run", "choose.json", "--store", &format!("{url}?{keys}")]);
    assert_eq!(ran.status, 1, "{keys}: {}", ran.stderr);
    assert!(!ran.stderr.contains("hunter2") && !ran.stdout.contains("hunter2"), "{}", ran.stderr);
    ran.stderr.lines().filter(|line| line.contains("the store's URL")).map(String::from).collect()
}

#[test]
fn a_tls_value_that_means_nothing_is_refused() {
    for keys in ["ssl-mode=verify", "sslMode=VERIFY_IDENTTY", "ssl_mode=", "ssl-mode=hunter2"] {
        assert_refused(keys, "`verify_identity`");
    }
    for keys in ["useSSL=ture", "verifyServerCertificate=maybe", "tls=custom", "sslaccept=strickt"] {
        assert_refused(keys, keys.split('=').next().unwrap());
    }
}

#[test]
fn a_check_that_would_be_skipped_is_refused() {
    assert_refused("ssl-mdoe=required", "did you mean `ssl-mode`?");
    assert_refused("sssl-ca=ca.pem", "did you mean `ssl-ca`?");
    assert_refused("verifyServerCertficate=true", "did you mean `verifyServerCertificate`?");
    for keys in [
        "security=VERIFY_IDENTITY",
        "autoReconnect=true;sslMode=VERIFY_CA",
        "autoReconnect=true?ssl-ca=ca.pem",
        "ssl-crl=revoked.pem",
        "ssl-capath=certificates",
        "trustCertificateKeyStoreUrl=file:trusted.jks",
    ] {
        assert_refused(keys, "asks for a TLS check that wouldn't be made");
    }
}

#[test]
fn a_tls_file_that_cannot_be_used_is_refused_although_the_server_is_away() {
    let folder = TempDir::new().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    fs::write(path("empty.pem"), "").unwrap();
    fs::write(path("notes.pem"), "hunter2").unwrap();
    fs::write(path("cut.pem"), "-----BEGIN CERTIFICATE-----\nhunter2").unwrap();
    fs::write(path("garbled.pem"), "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n").unwrap();
    for name in ["missing.pem", "empty.pem", "notes.pem", "cut.pem", "garbled.pem", ""] {
        assert_refused(&format!("ssl-ca={}", path(name)), &format!("`ssl-ca`: {}: ", path(name)));
    }
    for key in ["ca", "cafile"] {
        assert_refused(&format!("{key}={}", path("missing.pem")), "missing.pem");
    }
    assert_refused("ssl-ca=", "`ssl-ca` is empty");
    assert_refused(&format!("ssl-cert={}", path("garbled.pem")), "`ssl-cert` and `ssl-key` go together");
    assert_refused(&format!("ssl-cert={}&ssl-key={}", path("missing.pem"), path("notes.pem")), "missing.pem");
    assert_refused(&format!("ssl-cert={}&ssl-key={}", path("garbled.pem"), path("notes.pem")), "no private key");
}

#[test]
fn each_key_that_does_nothing_is_warned_of() {
    for (keys, idle_keys) in [
        ("ssl-mode=required&statement-cache-capacity=5&timezone=UTC&charset=utf8mb4", &[][..]),
        ("autoReconnect=true&tls-version=TLSv1.3&ssl-mdoe=disabled", &["autoReconnect", "tls-version", "ssl-mdoe"]),
        ("charset=latin1&useSSL=false", &["charset", "useSSL"]),
        ("ssl-mode=disabled&ssl-ca=ca.pem&tls-sni-servername=db", &["ssl-ca", "tls-sni-servername"]),
        ("ssl-mode=verify_identity&sslmode=preferred", &["sslmode"]),
        ("trustServerCertificate=false&sslmode=preferred", &["sslmode"]),
        ("trustServerCertificate=true", &["trustServerCertificate"]),
        ("timezone=UTC&time-zone=CET", &["timezone"]),
    ] {
        let warnings = warnings_about(keys);
        assert_eq!(warnings.len(), idle_keys.len(), "{warnings:?}");
        for key in idle_keys {
            assert!(warnings.iter().any(|line| line.contains(&format!("`{key}` does nothing"))), "{warnings:?}");
        }
    }
}

#[test]
fn verifying_against_every_public_authority_is_warned_of() {
    assert!(warnings_about("ssl-mode=verify_ca").concat().contains("any public authority"));
}

#[test]
fn a_password_among_the_keys_is_not_repeated() {
    for (keys, count) in [("password=hunter2", 1), ("password:hunter2", 1), ("hunter2", 1), ("pwd=x&hunter2=y", 2)] {
        assert_eq!(warnings_about(keys).len(), count, "{keys}");
    }
}
