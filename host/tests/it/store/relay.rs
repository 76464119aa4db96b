//! A TCP relay on loopback between a host and its database, which a test can cut.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

#[derive(Default)]
pub struct Relay {
    is_cut: AtomicBool,
    loses_next_commit_reply: AtomicBool,
    sockets: Mutex<Vec<TcpStream>>,
    pub messages: AtomicUsize,
    pub connections: AtomicUsize,
}

impl Relay {
    /// A relay to the server of this URL, and the URL that leads through it.
    pub fn to(location: &str) -> (Arc<Self>, String) {
        let (relay, listener) = (Arc::new(Self::default()), TcpListener::bind("127.0.0.1:0").unwrap());
        let mut url = url::Url::parse(location).unwrap();
        let server = url.port();
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        let shared = relay.clone();
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                shared.connections.fetch_add(1, SeqCst);
                if let Some(port) = server.filter(|_| !shared.is_cut.load(SeqCst)) {
                    shared.join(client, TcpStream::connect(("127.0.0.1", port)).unwrap());
                }
            }
        });
        (relay, url.into())
    }

    /// A URL at which nothing ever answers, with a password to look for.
    pub fn to_nowhere() -> (Arc<Self>, String) {
        Self::to("mysql://pets:hunter2%21secret@127.0.0.1/pets")
    }

    pub fn cut(&self) {
        self.is_cut.store(true, SeqCst);
        self.sockets.lock().unwrap().drain(..).for_each(|socket| _ = socket.shutdown(Shutdown::Both));
    }

    pub fn mend(&self) {
        self.is_cut.store(false, SeqCst);
    }

    /// The next commit gets through, and the line drops before its answer does.
    pub fn lose_next_commit_reply(&self) {
        self.loses_next_commit_reply.store(true, SeqCst);
    }

    fn join(self: &Arc<Self>, client: TcpStream, server: TcpStream) {
        let copy = |socket: &TcpStream| socket.set_nodelay(true).and_then(|()| socket.try_clone()).unwrap();
        self.sockets.lock().unwrap().extend([copy(&client), copy(&server)]);
        let (relay, mut from_client, mut to_server) = (self.clone(), copy(&client), copy(&server));
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while let Ok(length @ 1..) = from_client.read(&mut buffer) {
                relay.messages.fetch_add(1, SeqCst);
                if buffer[..length].ends_with(b"COMMIT") && relay.loses_next_commit_reply.swap(false, SeqCst) {
                    _ = from_client.shutdown(Shutdown::Both);
                }
                _ = to_server.write_all(&buffer[..length]);
            }
            _ = to_server.shutdown(Shutdown::Write);
        });
        std::thread::spawn(move || {
            _ = std::io::copy(&mut &server, &mut &client);
            _ = client.shutdown(Shutdown::Both);
        });
    }
}
