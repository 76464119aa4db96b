//! The keys after the `?` of a URL. sqlx knows few spellings and drops the rest unseen, so they are read here.
//!
//! No message repeats a value, since any of them might be a password.

use std::collections::BTreeMap;

use url::Url;

use super::tls::Mode;
use super::{URL_FORM, holds_password};
use crate::error::{Result, bail};
use crate::name;

#[derive(Clone, Copy)]
enum Meaning {
    Mode,
    /// It asks for this mode when it is on.
    Switch(Mode),
    Setting(Setting),
    CharacterSet,
    /// A check that other clients can make.
    UnsupportedCheck,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Setting {
    Authority,
    ClientCertificate,
    ClientKey,
    ServerName,
    /// sqlx reads it, under this key.
    Driver(&'static str),
}

/// The keys of MySQL's and MariaDB's own clients, and of common drivers.
const KNOWN_KEYS: &[(&str, Meaning)] = &[
    ("ssl-mode", Meaning::Mode),
    ("tls-mode", Meaning::Mode),
    ("ssl", Meaning::Switch(Mode::Required)),
    ("useSSL", Meaning::Switch(Mode::Required)),
    ("requireSSL", Meaning::Switch(Mode::Required)),
    ("verifyServerCertificate", Meaning::Switch(Mode::VerifyCa)),
    ("ssl-verify-cert", Meaning::Switch(Mode::VerifyCa)),
    ("ssl-verify-identity", Meaning::Switch(Mode::VerifyIdentity)),
    ("ssl-verify-server-cert", Meaning::Switch(Mode::VerifyIdentity)),
    ("sslaccept", Meaning::Switch(Mode::VerifyIdentity)),
    ("tls", Meaning::Switch(Mode::VerifyIdentity)),
    ("ssl-ca", Meaning::Setting(Setting::Authority)),
    ("tls-ca", Meaning::Setting(Setting::Authority)),
    ("sslrootcert", Meaning::Setting(Setting::Authority)),
    ("serverSslCert", Meaning::Setting(Setting::Authority)),
    ("ssl-cert", Meaning::Setting(Setting::ClientCertificate)),
    ("ssl-key", Meaning::Setting(Setting::ClientKey)),
    ("tls-sni-servername", Meaning::Setting(Setting::ServerName)),
    ("socket", Meaning::Setting(Setting::Driver("socket"))),
    ("timezone", Meaning::Setting(Setting::Driver("timezone"))),
    ("statement-cache-capacity", Meaning::Setting(Setting::Driver("statement-cache-capacity"))),
    ("charset", Meaning::CharacterSet),
    ("ssl-capath", Meaning::UnsupportedCheck),
    ("ssl-crl", Meaning::UnsupportedCheck),
    ("ssl-crlpath", Meaning::UnsupportedCheck),
    ("ssl-fp", Meaning::UnsupportedCheck),
    ("trustStore", Meaning::UnsupportedCheck),
    ("trustCertificateKeyStoreUrl", Meaning::UnsupportedCheck),
];

struct Pair {
    key: String,
    /// What messages call it.
    label: String,
    value: String,
}

/// What a URL's keys ask for.
#[derive(Default)]
pub(super) struct Keys {
    modes: Vec<(Mode, Pair)>,
    settings: BTreeMap<Setting, Pair>,
    pub(super) warnings: Vec<String>,
}

impl Keys {
    pub(super) fn read(url: &Url) -> Result<Self> {
        let mut keys = Self::default();
        let mut is_after_password = false;
        for (index, (key, value)) in url.query_pairs().enumerate() {
            let meaning = meaning_of(&key);
            // What looks like a key may be a password, or the part of one that follows an `&`.
            let is_plain = key.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter));
            let may_be_shown = meaning.is_some() || (is_plain && !value.is_empty() && !is_after_password);
            let label = if may_be_shown { format!("`{key}`") } else { format!("key number {}", index + 1) };
            is_after_password |= holds_password(&format!("{key}={value}"));
            keys.add(meaning, Pair { key: key.into(), label, value: value.into() })?;
        }
        keys.warn_of_overruled_keys();
        Ok(keys)
    }

    /// The strictest mode that any key asks for, so that no key undoes another's check.
    pub(super) fn mode(&self) -> Mode {
        let strictest = self.modes.iter().map(|(mode, _)| *mode).max().unwrap_or(Mode::Preferred);
        if strictest != Mode::Disabled && self.settings.contains_key(&Setting::Authority) {
            return strictest.max(Mode::VerifyCa);
        }
        strictest
    }

    pub(super) fn get(&self, setting: Setting) -> Option<&str> {
        self.settings.get(&setting).map(|pair| pair.value.as_str())
    }

    pub(super) fn for_driver(&self) -> Vec<(&str, &str)> {
        let mut pairs = Vec::new();
        for (setting, pair) in &self.settings {
            if let Setting::Driver(key) = setting {
                pairs.push((*key, pair.value.as_str()));
            }
        }
        pairs
    }

    fn add(&mut self, meaning: Option<Meaning>, pair: Pair) -> Result<()> {
        let label = &pair.label;
        match meaning {
            Some(Meaning::Mode) => {
                let Some(mode) = mode_named(&pair.value) else {
                    bail!(
                        Invalid,
                        "{label} must be `disabled`, `preferred`, `required`, `verify_ca` or `verify_identity`"
                    );
                };
                self.add_mode(mode, pair);
            }
            Some(Meaning::Switch(mode_when_on)) => {
                let Some(mode) = mode_of_switch(&pair.value, mode_when_on) else {
                    bail!(Invalid, "{label} must be `true` or `false`");
                };
                self.add_mode(mode, pair);
            }
            Some(Meaning::Setting(setting)) => {
                if holds_password(&pair.value) {
                    bail!(Invalid, "{URL_FORM}");
                }
                if let Some(earlier) = self.settings.insert(setting, pair) {
                    self.warnings.push(format!("{} does nothing, as it is given again later", earlier.label));
                }
            }
            Some(Meaning::CharacterSet) => {
                if !pair.value.eq_ignore_ascii_case("utf8mb4") {
                    self.warnings.push(format!("{label} does nothing, as the store always uses utf8mb4"));
                }
            }
            Some(Meaning::UnsupportedCheck) => {
                bail!(Invalid, "{label} asks for a TLS check that wouldn't be made; give a PEM file as `ssl-ca`");
            }
            None => {
                refuse_mistyped_check(&pair)?;
                self.warnings.push(format!("{label} does nothing"));
            }
        }
        Ok(())
    }

    fn add_mode(&mut self, mode: Mode, pair: Pair) {
        // URLs with the likes of `useSSL=false` have always had TLS, and their servers may require it.
        if mode == Mode::Disabled && !matches!(pair.key.as_str(), "ssl-mode" | "sslmode") {
            self.warnings.push(format!("{} does nothing, as only `ssl-mode=disabled` turns TLS off", pair.label));
        } else {
            self.modes.push((mode, pair));
        }
    }

    fn warn_of_overruled_keys(&mut self) {
        let mode = self.mode();
        for (asked, pair) in &self.modes {
            if *asked < mode && *asked < Mode::Required {
                self.warnings.push(format!("{} does nothing, as another key asks for more", pair.label));
            }
        }
        for (setting, pair) in &self.settings {
            if mode == Mode::Disabled && !matches!(setting, Setting::Driver(_)) {
                self.warnings.push(format!("{} does nothing, as `ssl-mode` is `disabled`", pair.label));
            }
        }
        if mode == Mode::VerifyCa && !self.settings.contains_key(&Setting::Authority) {
            let warning = "with no `ssl-ca`, `verify_ca` accepts anyone's certificate from any public authority";
            self.warnings.push(format!("{warning}; use `ssl-mode=verify_identity`"));
        }
    }
}

/// Makes `sslMode`, `ssl_mode` and `SSL-MODE` the same.
fn letters_of(text: &str) -> String {
    text.to_ascii_lowercase().replace(['-', '_', '.', ' '], "")
}

fn meaning_of(key: &str) -> Option<Meaning> {
    let letters = letters_of(key);
    KNOWN_KEYS.iter().find(|(known, _)| letters_of(known) == letters).map(|(_, meaning)| *meaning)
}

fn mode_named(value: &str) -> Option<Mode> {
    match letters_of(value).as_str() {
        "disabled" | "disable" | "none" => Some(Mode::Disabled),
        "preferred" | "prefer" => Some(Mode::Preferred),
        "required" | "require" | "trust" | "skipverify" => Some(Mode::Required),
        "verifyca" => Some(Mode::VerifyCa),
        "verifyidentity" | "verifyfull" => Some(Mode::VerifyIdentity),
        _ => None,
    }
}

fn mode_of_switch(value: &str, mode_when_on: Mode) -> Option<Mode> {
    match letters_of(value).as_str() {
        "" | "true" | "1" | "yes" | "on" | "strict" => Some(mode_when_on),
        "false" | "0" | "no" | "off" | "acceptinvalidcerts" => Some(Mode::Disabled),
        _ => mode_named(value),
    }
}

/// Whether a key of this meaning and value would make TLS stricter.
fn asks_for_check(meaning: Option<Meaning>, value: &str) -> bool {
    match meaning {
        Some(Meaning::Mode) => mode_named(value).is_none_or(|mode| mode >= Mode::Required),
        Some(Meaning::Switch(mode)) => mode_of_switch(value, mode).is_some_and(|mode| mode >= Mode::Required),
        Some(Meaning::Setting(Setting::Authority) | Meaning::UnsupportedCheck) => true,
        _ => false,
    }
}

/// A warning is too little for an unknown key that was meant to make TLS stricter.
fn refuse_mistyped_check(pair: &Pair) -> Result<()> {
    let complaint = format!("{} asks for a TLS check that wouldn't be made", pair.label);
    let letters = letters_of(&pair.key);
    for (known, meaning) in KNOWN_KEYS {
        let is_near = name::one_slip_from(&letters, [letters_of(known)]).is_some();
        if is_near && !matches!(meaning, Meaning::UnsupportedCheck) && asks_for_check(Some(*meaning), &pair.value) {
            bail!(Invalid, "{complaint}; did you mean `{known}`?");
        }
    }
    if mode_named(&pair.value).is_some_and(|mode| mode >= Mode::VerifyCa) {
        bail!(Invalid, "{complaint}; did you mean `ssl-mode`?");
    }
    for part in format!("{}={}", pair.key, pair.value).split([';', '?', ',']) {
        if part.split_once('=').is_some_and(|(key, value)| asks_for_check(meaning_of(key), value)) {
            bail!(Invalid, "{complaint}; keys are separated by `&`");
        }
    }
    Ok(())
}
