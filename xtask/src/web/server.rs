//! The plainest of web hosts, on loopback: no header beyond a type and a length.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Context, Result};

use super::site::Site;

const LONGEST_REQUEST: u64 = 64 << 10;

/// Serves a site from memory until the process ends.
pub struct Server {
    address: SocketAddr,
    requests: Arc<AtomicUsize>,
}

impl Server {
    /// Port 0 takes any free one.
    pub fn start(site: Site, port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot use port {port}; choose another with --port"))?;
        let server = Self { address: listener.local_addr()?, requests: Arc::default() };
        let requests = server.requests.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (site, requests) = (site.clone(), requests.clone());
                thread::spawn(move || answer(&stream, &site, &requests));
            }
        });
        Ok(server)
    }

    /// Its front page, ending in `/`.
    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// How many requests it has had.
    pub fn requests(&self) -> usize {
        self.requests.load(Ordering::SeqCst)
    }
}

fn answer(mut stream: &TcpStream, site: &Site, requests: &AtomicUsize) -> io::Result<()> {
    let mut lines = BufReader::new(stream.take(LONGEST_REQUEST)).lines().map_while(Result::ok);
    let Some(request) = lines.next() else { return Ok(()) };
    lines.take_while(|header| !header.is_empty()).for_each(drop);
    requests.fetch_add(1, Ordering::SeqCst);

    let name = request.strip_prefix("GET /").and_then(|rest| rest.split([' ', '?']).next());
    let name = name.map(|name| if name.is_empty() { "index.html" } else { name });
    let (status, kind, body) = match name.and_then(|name| site.0.get_key_value(name)) {
        Some((name, bytes)) => ("200 OK", media_type(name), &bytes[..]),
        None => ("404 Not Found", "text/plain", &b"Not found"[..]),
    };
    let length = body.len();
    let head =
        format!("HTTP/1.0 {status}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\n\r\n");
    stream.write_all(head.as_bytes())?;
    stream.write_all(body)
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        _ => "application/octet-stream",
    }
}
