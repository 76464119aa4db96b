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

use super::{Exchange, ExchangeError};
use crate::serve::access::{AccessCheck, Secret, check_access};
use crate::serve::limits::{EXCHANGE_BYTES, RateLimit};
use crate::serve::world_thread::WorldInput;

pub const PATH: &str = "/bridge";

#[derive(Clone)]
struct RouteState {
    world: SyncSender<WorldInput>,
    rate_limit: Arc<Mutex<RateLimit>>,
}

pub fn routes(token: Secret, world: SyncSender<WorldInput>) -> Router {
    let misdirected =
        async || ExchangeError::malformed(format_args!("an exchange is a POST to {PATH}, and there is no page"));
    let access = AccessCheck { token, refuse: |cause| ExchangeError::forbidden(cause).into_response() };
    let rate_limit = Arc::new(Mutex::new(RateLimit::new(Instant::now())));
    Router::new()
        .route(PATH, post(exchange).fallback(misdirected))
        .fallback(misdirected)
        .layer(middleware::from_fn_with_state(access, check_access))
        .with_state(RouteState { world, rate_limit })
}

async fn exchange(State(state): State<RouteState>, body: Body) -> Result<impl IntoResponse, ExchangeError> {
    // A client that is cut off while it is still sending may never read why, so a body a little too large is read whole.
    let body = match to_bytes(body, 2 * EXCHANGE_BYTES).await {
        Ok(body) if body.len() <= EXCHANGE_BYTES => body,
        _ => return Err(ExchangeError::too_large(format_args!("{EXCHANGE_BYTES} bytes"))),
    };
    if !state.rate_limit.lock().unwrap_or_else(PoisonError::into_inner).spend(Instant::now()) {
        return Err(ExchangeError::too_fast());
    }
    let exchange = Box::new(Exchange::parse(body)?);
    let (reply_to, reply) = oneshot::channel();
    state.world.try_send(WorldInput::Exchange { exchange, reply_to }).map_err(|_| ExchangeError::busy())?;
    let reply = reply.await.map_err(|_| ExchangeError::busy())??;
    Ok(([(header::CONTENT_TYPE, "application/json")], reply))
}
