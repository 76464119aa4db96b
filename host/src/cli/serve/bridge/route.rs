//! The bridge's side of the network: it reads and checks an exchange, so that the world's thread needn't.

use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use axum::body::{Body, to_bytes};
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::post;
use axum::{Router, middleware};
use tokio::sync::oneshot;

use super::{Exchange, Refusal};
use crate::serve::game::Input;
use crate::serve::gate::{self, Gate, Secret};
use crate::serve::limits::{Allowance, EXCHANGE_BYTES};

pub const PATH: &str = "/bridge";

pub fn routes(token: Secret, world: SyncSender<Input>) -> Router {
    let misdirected =
        async || Refusal::malformed(format_args!("an exchange is a POST to {PATH}, and there is no page"));
    let gate = Gate { token, refuse: |cause| Refusal::forbidden(cause).into_response() };
    Router::new()
        .route(PATH, post(exchange).fallback(misdirected))
        .fallback(misdirected)
        .layer(middleware::from_fn_with_state(gate, gate::guard))
        .with_state((world, Arc::new(Mutex::new(Allowance::new(Instant::now())))))
}

async fn exchange(
    State((world, allowance)): State<(SyncSender<Input>, Arc<Mutex<Allowance>>)>,
    body: Body,
) -> Result<impl IntoResponse, Refusal> {
    // A client that is cut off while it is still sending may never read why, so a near miss is read to its end.
    let body = to_bytes(body, 4 * EXCHANGE_BYTES).await.ok().filter(|body| body.len() <= EXCHANGE_BYTES);
    let body = body.ok_or_else(|| Refusal::too_large(format_args!("{EXCHANGE_BYTES} bytes")))?;
    if !allowance.lock().unwrap_or_else(PoisonError::into_inner).spend(Instant::now()) {
        return Err(Refusal::too_fast());
    }
    let (caller, answer) = oneshot::channel();
    world.try_send(Input::Exchange { exchange: Exchange::parse(body)?.into(), caller }).map_err(|_| Refusal::busy())?;
    Ok(([(header::CONTENT_TYPE, "application/json")], answer.await.map_err(|_| Refusal::busy())??))
}
