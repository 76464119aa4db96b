//! The keys after the `?` of a URL. sqlx knows few spellings and drops the rest unseen, so they are read here.
//!
//! No message repeats a value, since any of them might be a password.

use std::collections::BTreeMap;

use url::Url;

use super::tls::TlsMode;
use super::{URL_FORM, holds_password};
use crate::error::{Result, bail};
use crate::model::name;

#[derive(Clone, Copy)]
enum UrlKeyMeaning {
    Mode,
    /// It asks for this mode when it is on.
    Switch(TlsMode),
    /// It asks for the strictest mode when it is off.
    TrustAnyServer,
    Setting(UrlSetting),
    CharacterSet,
    /// A check that other clients can make.
    UnsupportedCheck,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum UrlSetting {
    Authority,
    ClientCertificate,
    ClientKey,
    ServerName,
    /// sqlx reads it, under this key.
    Driver(&'static str),
}

/// The keys of MySQL's and MariaDB's own clients, and of common drivers.
const KNOWN_KEYS: &[(&str, UrlKeyMeaning)] = &[
    ("ssl-mode", UrlKeyMeaning::Mode),
    ("tls-mode", UrlKeyMeaning::Mode),
    ("ssl", UrlKeyMeaning::Switch(TlsMode::Required)),
    ("useSSL", UrlKeyMeaning::Switch(TlsMode::Required)),
    ("requireSSL", UrlKeyMeaning::Switch(TlsMode::Required)),
    ("verifyServerCertificate", UrlKeyMeaning::Switch(TlsMode::VerifyCa)),
    ("ssl-verify-cert", UrlKeyMeaning::Switch(TlsMode::VerifyCa)),
    ("ssl-verify-identity", UrlKeyMeaning::Switch(TlsMode::VerifyIdentity)),
    ("ssl-verify-server-cert", UrlKeyMeaning::Switch(TlsMode::VerifyIdentity)),
    ("sslaccept", UrlKeyMeaning::Switch(TlsMode::VerifyIdentity)),
    ("tls", UrlKeyMeaning::Switch(TlsMode::VerifyIdentity)),
    ("trustServerCertificate", UrlKeyMeaning::TrustAnyServer),
    ("ssl-ca", UrlKeyMeaning::Setting(UrlSetting::Authority)),
    ("ca", UrlKeyMeaning::Setting(UrlSetting::Authority)),
    ("cafile", UrlKeyMeaning::Setting(UrlSetting::Authority)),
    ("tls-ca", UrlKeyMeaning::Setting(UrlSetting::Authority)),
    ("sslrootcert", UrlKeyMeaning::Setting(UrlSetting::Authority)),
    ("serverSslCert", UrlKeyMeaning::Setting(UrlSetting::Authority)),
    ("ssl-cert", UrlKeyMeaning::Setting(UrlSetting::ClientCertificate)),
    ("ssl-key", UrlKeyMeaning::Setting(UrlSetting::ClientKey)),
    ("tls-sni-servername", UrlKeyMeaning::Setting(UrlSetting::ServerName)),
    ("socket", UrlKeyMeaning::Setting(UrlSetting::Driver("socket"))),
    ("timezone", UrlKeyMeaning::Setting(UrlSetting::Driver("timezone"))),
    ("statement-cache-capacity", UrlKeyMeaning::Setting(UrlSetting::Driver("statement-cache-capacity"))),
    ("charset", UrlKeyMeaning::CharacterSet),
    ("ssl-capath", UrlKeyMeaning::UnsupportedCheck),
    ("ssl-crl", UrlKeyMeaning::UnsupportedCheck),
    ("ssl-crlpath", UrlKeyMeaning::UnsupportedCheck),
    ("ssl-fp", UrlKeyMeaning::UnsupportedCheck),
    ("trustStore", UrlKeyMeaning::UnsupportedCheck),
    ("trustCertificateKeyStoreUrl", UrlKeyMeaning::UnsupportedCheck),
];

struct UrlParameter {
    key: String,
    /// What messages call it.
    label: String,
    value: String,
}

/// What a URL's keys ask for.
#[derive(Default)]
pub(super) struct UrlKeys {
    modes: Vec<(TlsMode, UrlParameter)>,
    settings: BTreeMap<UrlSetting, UrlParameter>,
    pub(super) warnings: Vec<String>,
}

impl UrlKeys {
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
            keys.add(meaning, UrlParameter { key: key.into(), label, value: value.into() })?;
        }
        keys.warn_of_overruled_keys();
        Ok(keys)
    }

    /// The strictest mode that any key asks for, so that no key undoes another's check.
    pub(super) fn mode(&self) -> TlsMode {
        let strictest = self.modes.iter().map(|(mode, _)| *mode).max().unwrap_or(TlsMode::Preferred);
        if strictest != TlsMode::Disabled && self.settings.contains_key(&UrlSetting::Authority) {
            return strictest.max(TlsMode::VerifyCa);
        }
        strictest
    }

    pub(super) fn get(&self, setting: UrlSetting) -> Option<&str> {
        self.settings.get(&setting).map(|parameter| parameter.value.as_str())
    }

    pub(super) fn for_driver(&self) -> Vec<(&str, &str)> {
        let mut pairs = Vec::new();
        for (setting, parameter) in &self.settings {
            if let UrlSetting::Driver(key) = setting {
                pairs.push((*key, parameter.value.as_str()));
            }
        }
        pairs
    }

    fn add(&mut self, meaning: Option<UrlKeyMeaning>, parameter: UrlParameter) -> Result<()> {
        let label = &parameter.label;
        match meaning {
            Some(UrlKeyMeaning::Mode) => {
                let Some(mode) = mode_named(&parameter.value) else {
                    bail!(
                        Invalid,
                        "{label} must be `disabled`, `preferred`, `required`, `verify_ca` or `verify_identity`"
                    );
                };
                self.add_mode(mode, parameter);
            }
            Some(UrlKeyMeaning::Switch(mode_when_on)) => {
                let Some(mode) = mode_of_switch(&parameter.value, mode_when_on) else {
                    bail!(Invalid, "{label} must be `true` or `false`");
                };
                self.add_mode(mode, parameter);
            }
            Some(UrlKeyMeaning::TrustAnyServer) => {
                if is_off(&parameter.value) {
                    self.add_mode(TlsMode::VerifyIdentity, parameter);
                } else {
                    self.warnings.push(format!("{label} does nothing"));
                }
            }
            Some(UrlKeyMeaning::Setting(setting)) => {
                if holds_password(&parameter.value) {
                    bail!(Invalid, "{URL_FORM}");
                }
                if let Some(earlier) = self.settings.insert(setting, parameter) {
                    self.warnings.push(format!("{} does nothing, as it is given again later", earlier.label));
                }
            }
            Some(UrlKeyMeaning::CharacterSet) => {
                if !parameter.value.eq_ignore_ascii_case("utf8mb4") {
                    self.warnings.push(format!("{label} does nothing, as the store always uses utf8mb4"));
                }
            }
            Some(UrlKeyMeaning::UnsupportedCheck) => {
                bail!(Invalid, "{label} asks for a TLS check that wouldn't be made; give a PEM file as `ssl-ca`");
            }
            None => {
                refuse_mistyped_check(&parameter)?;
                self.warnings.push(format!("{label} does nothing"));
            }
        }
        Ok(())
    }

    fn add_mode(&mut self, mode: TlsMode, parameter: UrlParameter) {
        // URLs with the likes of `useSSL=false` have always had TLS, and their servers may require it.
        if mode == TlsMode::Disabled && !matches!(parameter.key.as_str(), "ssl-mode" | "sslmode") {
            self.warnings.push(format!("{} does nothing, as only `ssl-mode=disabled` turns TLS off", parameter.label));
        } else {
            self.modes.push((mode, parameter));
        }
    }

    fn warn_of_overruled_keys(&mut self) {
        let mode = self.mode();
        for (asked, parameter) in &self.modes {
            if *asked < mode && *asked < TlsMode::Required {
                self.warnings.push(format!("{} does nothing, as another key asks for more", parameter.label));
            }
        }
        for (setting, parameter) in &self.settings {
            if mode == TlsMode::Disabled && !matches!(setting, UrlSetting::Driver(_)) {
                self.warnings.push(format!("{} does nothing, as `ssl-mode` is `disabled`", parameter.label));
            }
        }
        if mode == TlsMode::VerifyCa && !self.settings.contains_key(&UrlSetting::Authority) {
            let warning = "with no `ssl-ca`, `verify_ca` accepts anyone's certificate from any public authority";
            self.warnings.push(format!("{warning}; use `ssl-mode=verify_identity`"));
        }
    }
}

/// Makes `sslMode`, `ssl_mode` and `SSL-MODE` the same.
fn letters_of(text: &str) -> String {
    text.to_ascii_lowercase().replace(['-', '_', '.', ' '], "")
}

fn meaning_of(key: &str) -> Option<UrlKeyMeaning> {
    let letters = letters_of(key);
    KNOWN_KEYS.iter().find(|(known, _)| letters_of(known) == letters).map(|(_, meaning)| *meaning)
}

fn mode_named(value: &str) -> Option<TlsMode> {
    match letters_of(value).as_str() {
        "disabled" | "disable" | "none" => Some(TlsMode::Disabled),
        "preferred" | "prefer" => Some(TlsMode::Preferred),
        "required" | "require" | "trust" | "skipverify" => Some(TlsMode::Required),
        "verifyca" => Some(TlsMode::VerifyCa),
        "verifyidentity" | "verifyfull" => Some(TlsMode::VerifyIdentity),
        _ => None,
    }
}

fn mode_of_switch(value: &str, mode_when_on: TlsMode) -> Option<TlsMode> {
    match letters_of(value).as_str() {
        "" | "true" | "1" | "yes" | "on" | "strict" => Some(mode_when_on),
        "false" | "0" | "no" | "off" | "acceptinvalidcerts" => Some(TlsMode::Disabled),
        _ => mode_named(value),
    }
}

fn is_off(value: &str) -> bool {
    mode_of_switch(value, TlsMode::Required) == Some(TlsMode::Disabled)
}

/// Whether a key of this meaning and value would make TLS stricter.
fn asks_for_check(meaning: Option<UrlKeyMeaning>, value: &str) -> bool {
    match meaning {
        Some(UrlKeyMeaning::Mode) => mode_named(value).is_none_or(|mode| mode >= TlsMode::Required),
        Some(UrlKeyMeaning::Switch(mode)) => mode_of_switch(value, mode).is_some_and(|mode| mode >= TlsMode::Required),
        Some(UrlKeyMeaning::TrustAnyServer) => is_off(value),
        Some(UrlKeyMeaning::Setting(UrlSetting::Authority) | UrlKeyMeaning::UnsupportedCheck) => true,
        _ => false,
    }
}

/// A warning is too little for an unknown key that was meant to make TLS stricter.
fn refuse_mistyped_check(parameter: &UrlParameter) -> Result<()> {
    let complaint = format!("{} asks for a TLS check that wouldn't be made", parameter.label);
    let letters = letters_of(&parameter.key);
    for (known, meaning) in KNOWN_KEYS {
        let is_near = name::one_slip_from(&letters, [letters_of(known)]).is_some();
        if is_near
            && !matches!(meaning, UrlKeyMeaning::UnsupportedCheck)
            && asks_for_check(Some(*meaning), &parameter.value)
        {
            bail!(Invalid, "{complaint}; did you mean `{known}`?");
        }
    }
    if mode_named(&parameter.value).is_some_and(|mode| mode >= TlsMode::VerifyCa) {
        bail!(Invalid, "{complaint}; did you mean `ssl-mode`?");
    }
    for part in format!("{}={}", parameter.key, parameter.value).split([';', '?', ',']) {
        if part.split_once('=').is_some_and(|(key, value)| asks_for_check(meaning_of(key), value)) {
            bail!(Invalid, "{complaint}; keys are separated by `&`");
        }
    }
    Ok(())
}
