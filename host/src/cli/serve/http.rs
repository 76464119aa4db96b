//! Listens on loopback, and serves the page and its WebSocket.

use std::io::{ErrorKind, Write};
use std::net::Ipv4Addr;
use std::pin::pin;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use anyhow::{Result, anyhow};
use axum::body::Bytes;
use axum::extract::{Query, State, WebSocketUpgrade};
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router, middleware};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use serde::Deserialize;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::access::{AccessCheck, Secret, check_access};
use super::world_thread::WorldInput;
use super::{limits, socket};

const PAGE_HEADERS: [(HeaderName, &str); 3] =
    [(header::CACHE_CONTROL, "no-store"), (header::REFERRER_POLICY, "no-referrer"), (header::X_FRAME_OPTIONS, "DENY")];
const BUSY_RESPONSE: &[u8] =
    b"HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\n\r\nthere are too many connections\n";

/// One of the limited number of connections, held until its socket closes.
type ConnectionPermit = Arc<OwnedSemaphorePermit>;

pub fn bind(port: u16) -> Result<std::net::TcpListener> {
    let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| match cause.kind() {
        ErrorKind::AddrInUse => {
            anyhow!("port {port} is in use; choose another with --port, or any free one with --port 0")
        }
        _ => anyhow!("port {port} can't be listened on: {cause}"),
    })?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

pub fn routes(page: String, token: Secret, world: SyncSender<WorldInput>) -> Router {
    let page = Bytes::from(page);
    let access = AccessCheck { token, refuse: |cause| (StatusCode::FORBIDDEN, format!("{cause}\n")).into_response() };
    Router::new()
        .route("/", get(async || (PAGE_HEADERS, Html(page))))
        .route("/socket", get(upgrade))
        .layer(middleware::from_fn_with_state(access, check_access))
        .with_state(world)
}

#[derive(Deserialize)]
struct SeatQuery {
    /// The key to the player that this tab had before.
    seat: Option<String>,
}

async fn upgrade(
    State(world): State<SyncSender<WorldInput>>,
    Extension(permit): Extension<ConnectionPermit>,
    Query(SeatQuery { seat }): Query<SeatQuery>,
    request: WebSocketUpgrade,
) -> Response {
    let request = request.max_message_size(limits::MESSAGE_BYTES).max_frame_size(limits::MESSAGE_BYTES);
    request.on_upgrade(async move |socket| {
        socket::serve_tab(socket, seat, world).await;
        drop(permit);
    })
}

/// Serves until `stop`, and then gives the connections a moment to close.
pub async fn serve(listener: TcpListener, routes: Router, stop: impl Future<Output = ()>) {
    let permits = Arc::new(Semaphore::new(limits::CONNECTIONS));
    let accept = async {
        loop {
            match listener.accept().await {
                Ok((stream, _)) => admit(stream, &routes, &permits),
                // Out of file descriptors, most likely, which a connection's end will cure.
                Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
    };
    tokio::select! { () = accept => {}, () = stop => {} }
    drop(listener);
    let _ = timeout(socket::CLOSING_TIME, permits.acquire_many(limits::CONNECTIONS as u32)).await;
}

fn admit(stream: TcpStream, routes: &Router, permits: &Arc<Semaphore>) {
    let Ok(permit) = permits.clone().try_acquire_owned() else {
        if let Ok(mut stream) = stream.into_std() {
            let _ = stream.write_all(BUSY_RESPONSE);
        }
        return;
    };
    let _ = stream.set_nodelay(true);
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(limits::HEADER_TIME)
        .max_buf_size(limits::HEADER_BYTES)
        .serve_connection(
            TokioIo::new(stream),
            TowerToHyperService::new(routes.clone().layer(Extension(ConnectionPermit::new(permit)))),
        )
        .with_upgrades();
    tokio::spawn(async move {
        let mut connection = pin!(connection);
        if timeout(limits::HTTP_TIME, connection.as_mut()).await.is_err() {
            connection.as_mut().graceful_shutdown();
            let _ = timeout(limits::HTTP_TIME, connection).await;
        }
    });
}
