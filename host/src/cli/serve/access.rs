//! Who may come in: whoever has the token, and isn't another site's page in the same browser.

use std::fmt;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use axum::extract::{Query, Request, State};
use axum::http::header;
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::Response;
use serde::Deserialize;
use subtle::ConstantTimeEq;

/// 128 random bits as hex, or what the operator chose.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    pub fn new() -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).context("the system gives no random numbers")?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    /// The one in this file. If there is none yet, it is made whole, for only its owner to read.
    pub fn read_or_create(file: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        match std::fs::File::open(file).and_then(|opened| opened.take(1024).read_to_end(&mut bytes)) {
            Ok(_) => {}
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Self::create(file),
            Err(cause) => return Err(cause.into()),
        }
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let text = text.trim();
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_');
        let is_valid = (16..=256).contains(&text.len()) && text.chars().all(is_plain);
        ensure!(is_valid, "it must hold only 16 to 256 letters, digits, `-` and `_`");
        Ok(Self(text.into()))
    }

    fn create(file: &Path) -> Result<Self> {
        let secret = Self::new()?;
        let file = std::path::absolute(file)?;
        let mut draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(&file))?;
        writeln!(draft, "{secret}")?;
        draft.as_file().sync_all()?;
        draft.persist_noclobber(file)?;
        Ok(secret)
    }

    pub fn matches(&self, guess: &str) -> bool {
        self.0.as_bytes().ct_eq(guess.as_bytes()).into()
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Deserialize)]
struct TokenQuery {
    token: String,
}

#[derive(Clone)]
pub struct AccessCheck {
    pub token: Secret,
    /// Words a refusal for whoever these routes serve.
    pub refuse: fn(&str) -> Response,
}

/// The middleware of every route.
pub async fn check_access(State(check): State<AccessCheck>, request: Request, next: Next) -> Response {
    match reason_to_refuse(&check.token, &request) {
        Some(reason) => (check.refuse)(reason),
        None => next.run(request).await,
    }
}

fn has_token(token: &Secret, request: &Request) -> bool {
    let credentials =
        request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    credentials.is_some_and(|(scheme, guess)| scheme.eq_ignore_ascii_case("bearer") && token.matches(guess.trim()))
        || Query::<TokenQuery>::try_from_uri(request.uri()).is_ok_and(|query| token.matches(&query.token))
}

fn reason_to_refuse(token: &Secret, request: &Request) -> Option<&'static str> {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    // Another site's name can be made to point at this machine. Any port will do, as a tunnel may change it.
    let is_local =
        |host: Authority| ["127.0.0.1", "localhost"].iter().any(|name| host.host().eq_ignore_ascii_case(name));
    let own_origin = format!("http://{host}");
    if !host.parse().is_ok_and(is_local) {
        Some("the Host must be 127.0.0.1 or localhost")
    } else if request.headers().get_all(header::ORIGIN).iter().any(|origin| *origin != *own_origin) {
        Some("the Origin must be this server's own")
    } else if !has_token(token, request) {
        Some("the token is missing or wrong; it is in the address that `petwright serve` printed as it started")
    } else {
        None
    }
}
