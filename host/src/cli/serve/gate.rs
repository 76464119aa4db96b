//! Who may come in: whoever has the token, and isn't another site's page in the same browser.

use std::fmt;

use anyhow::{Context, Result};
use axum::extract::{Query, Request, State};
use axum::http::uri::Authority;
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use subtle::ConstantTimeEq;

/// 128 random bits, as hex.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    pub fn new() -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).context("the system gives no random numbers")?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    pub fn is(&self, guess: &str) -> bool {
        self.0.as_bytes().ct_eq(guess.as_bytes()).into()
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Deserialize)]
struct Ticket {
    token: String,
}

/// Stands before every route.
pub async fn guard(State(token): State<Secret>, request: Request, next: Next) -> Response {
    match objection(&token, &request) {
        Some(reason) => (StatusCode::FORBIDDEN, format!("{reason}\n")).into_response(),
        None => next.run(request).await,
    }
}

fn objection(token: &Secret, request: &Request) -> Option<&'static str> {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    // Another site's name can be made to point at this machine. Any port will do, as a tunnel may change it.
    let is_local =
        |host: Authority| ["127.0.0.1", "localhost"].iter().any(|name| host.host().eq_ignore_ascii_case(name));
    let own_origin = format!("http://{host}");
    if !host.parse().is_ok_and(is_local) {
        Some("the Host must be 127.0.0.1 or localhost")
    } else if request.headers().get_all(header::ORIGIN).iter().any(|origin| *origin != *own_origin) {
        Some("the Origin must be this server's own")
    } else if !Query::<Ticket>::try_from_uri(request.uri()).is_ok_and(|ticket| token.is(&ticket.token)) {
        Some("the token is missing or wrong; open the address that `petwright serve` printed, which is new each time")
    } else {
        None
    }
}
