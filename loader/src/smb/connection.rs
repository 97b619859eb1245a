//! The two threads of a TCP connection, and the keepalives that notice a silent link.

use std::{
    io::{self, BufReader, BufWriter, Read, Write},
    net::{Shutdown, TcpStream},
    sync::Arc,
    time::{Duration, Instant},
};

use crossbeam::channel::Receiver;

use super::{
    handshake::unreachable,
    pipe::Pipe,
    session::{PREFIX, Session, frame_length},
    wire::request::Request,
};
use crate::{Error, ErrorKind, Result};

/// How often a quiet connection is looked at.
const TICK: Duration = Duration::from_millis(250);
/// How long the server may say nothing before it is sent a keepalive.
const QUIET: Duration = Duration::from_millis(2500);
/// How long after a keepalive the link is given up, if not one byte arrives. No request has a
/// deadline: a link that delivers anything at all is alive.
const SILENT: Duration = Duration::from_secs(5);
/// Small frames share a system call; larger ones go straight to and from their own buffers.
const BUFFER: usize = 16 << 10;

pub(super) fn write(socket: TcpStream, frames: &Receiver<Vec<u8>>) {
    let mut out = BufWriter::with_capacity(BUFFER, &socket);
    for frame in frames.iter().take_while(|frame| !frame.is_empty()) {
        let flush = |out: &mut BufWriter<_>| if frames.is_empty() { out.flush() } else { Ok(()) };
        if out.write_all(&frame).and_then(|()| flush(&mut out)).is_err() {
            break;
        }
    }
    // The reader then finds the connection gone, and reports it.
    let _ = socket.shutdown(Shutdown::Both);
}

/// Reads replies until the connection fails, and returns why.
pub(super) fn read(pipe: &Arc<Pipe>, lane: usize, session: &Session, socket: TcpStream) -> Error {
    if let Err(error) = socket.set_read_timeout(Some(TICK)) {
        return error.into();
    }
    let mut reader = Reader { pipe, lane, socket: BufReader::with_capacity(BUFFER, socket) };
    loop {
        let frame = reader.take(PREFIX).and_then(|prefix| reader.take(frame_length(&prefix)?));
        if let Err(error) = frame.and_then(|frame| pipe.receive(lane, session.unpack(frame)?)) {
            return error;
        }
    }
}

struct Reader<'a> {
    pipe: &'a Arc<Pipe>,
    lane: usize,
    socket: BufReader<TcpStream>,
}

impl Reader<'_> {
    fn take(&mut self, length: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length);
        let (mut heard, mut asked) = (Instant::now(), None::<Instant>);
        loop {
            let before = bytes.len();
            match (&mut self.socket).take((length - before) as u64).read_to_end(&mut bytes) {
                Ok(_) if bytes.len() == length => return Ok(bytes),
                Ok(_) => return Err(unreachable(&io::ErrorKind::UnexpectedEof.into())),
                Err(error) if is_timeout(&error) => {}
                Err(error) => return Err(unreachable(&error)),
            }
            // A click's hold on the link runs out with time, so someone has to look.
            self.pipe.update(|_| ());
            match asked {
                _ if bytes.len() > before => (heard, asked) = (Instant::now(), None),
                Some(asked) if asked.elapsed() > SILENT => {
                    return Err(ErrorKind::Unreachable.into());
                }
                None if heard.elapsed() > QUIET => {
                    self.pipe.chore(self.lane, None, Request::echo());
                    asked = Some(Instant::now());
                }
                _ => {}
            }
        }
    }
}

fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut)
}
