//! Reading: a small file in one round trip, anything else in pieces on one open.

use std::{collections::VecDeque, ops::Range, sync::Arc};

use super::{
    Smb,
    chain::Visit,
    exchange::{Answer, Slot, Subject},
    wire::{
        CREDIT, malformed,
        request::{Request, access, option},
    },
};
use crate::{
    ErrorKind, Read, Result, Stamp,
    call::Call,
    contents::{Buffer, allocate},
    route::{Handle, clip},
};

/// Offsets are signed on the wire.
const MAX_OFFSET: u64 = i64::MAX as u64;

/// Opens the file and reads as much of `range` as the link has room for. If that is all of it and
/// `close` is set, the same frame closes the file.
fn open_and_read(visit: &Visit, range: &Range<u64>, close: bool) -> Result<Answer> {
    let Range { start, end } = clip(range, MAX_OFFSET);
    let grant = visit.admit(&Subject::Name, end - start, 1 + u32::from(close))?;
    let mut chain = vec![Request::open(&visit.name(), access::READ, option::FILE)];
    if grant.bytes > 0 {
        chain.push(Request::read(start, grant.bytes));
    }
    if close && grant.bytes == end - start {
        chain.push(Request::close());
    }
    visit.run(grant, &Subject::Name, &chain)
}

/// What [`open_and_read`] read.
fn first_piece<'a>(answer: &'a Answer, range: &Range<u64>) -> Result<&'a [u8]> {
    if clip(range, MAX_OFFSET).is_empty() { Ok(&[]) } else { answer.reply(1)?.data() }
}

pub(super) fn whole(visit: &Visit, read: &Read) -> Result<(Buffer, Option<Stamp>)> {
    let (mut range, mut close) = (0..read.size_hint.unwrap_or(CREDIT), read.size_hint.is_some());
    if range.end > read.limit {
        (range, close) = (0..0, false);
    }
    loop {
        let mut answer = open_and_read(visit, &range, close)?;
        let stamp = answer.reply(0)?.stamp()?;
        let first = first_piece(&answer, &range)?;
        if stamp.size > read.limit {
            return Err(ErrorKind::TooLarge.into());
        }
        let closed = answer.replies.last().filter(|_| answer.open.is_none());
        if first.len() as u64 > stamp.size || closed.is_some_and(|close| close.shows_change(stamp))
        {
            return Err(ErrorKind::Changed.into());
        }
        if stamp.size == 0 {
            return Ok((Buffer::default(), Some(stamp)));
        }
        if first.len() as u64 == stamp.size {
            let reply = answer.replies.swap_remove(1);
            drop(answer);
            return Ok((reply.into_data()?, Some(stamp)));
        }
        if let Some(open) = answer.open.clone() {
            let mut bytes = [allocate(stamp.size)?];
            bytes[0].extend_from_slice(first);
            let file = Subject::File(open);
            fill(visit, &file, std::slice::from_ref(&(0..stamp.size)), &mut bytes)?;
            finish(visit, &file, stamp)?;
            let [bytes] = bytes;
            return Ok((bytes.into(), Some(stamp)));
        }
        // The hint was too small, and the file is already closed.
        (range, close) = (0..stamp.size, false);
    }
}

/// Reads what `buffers` still lack of `ranges`, with as many pieces in flight as the link allows.
fn fill(
    visit: &Visit,
    file: &Subject,
    ranges: &[Range<u64>],
    buffers: &mut [Vec<u8>],
) -> Result<()> {
    let mut pieces: VecDeque<(usize, Range<u64>, Arc<Slot>)> = VecDeque::new();
    let request = |at: u64, end: u64| {
        let grant = visit.admit(file, end - at, 0)?;
        let piece = at..at + grant.bytes;
        let slot = grant.send(&visit.call, file, &[Request::read(at, piece.end - at)])?;
        Ok::<_, crate::Error>((piece, slot))
    };
    let store = |buffer: &mut Vec<u8>, mut piece: Range<u64>, mut answer: Answer| loop {
        let data = answer.reply(0)?.data()?;
        if data.is_empty() || data.len() as u64 > piece.end - piece.start {
            return Err(if data.is_empty() { ErrorKind::Changed.into() } else { malformed() });
        }
        buffer.extend_from_slice(data);
        piece.start += data.len() as u64;
        if piece.is_empty() {
            return Ok(());
        }
        // A server may give less than was asked.
        answer = request(piece.start, piece.end)?.1.wait(&visit.call)?;
    };
    for (index, range) in ranges.iter().enumerate() {
        let mut at = range.start + buffers[index].len() as u64;
        while at < range.end {
            let (piece, slot) = request(at, range.end)?;
            at = piece.end;
            pieces.push_back((index, piece, slot));
            while let Some(answer) = pieces.front().and_then(|piece| piece.2.poll())
                && let Some((index, piece, _)) = pieces.pop_front()
            {
                store(&mut buffers[index], piece, answer?)?;
            }
        }
    }
    for (index, piece, slot) in pieces {
        store(&mut buffers[index], piece, slot.wait(&visit.call)?)?;
    }
    Ok(())
}

fn finish(visit: &Visit, file: &Subject, opened: Stamp) -> Result<()> {
    let changed = visit.ask(file, &[Request::close()])?.reply(0)?.shows_change(opened);
    if changed { Err(ErrorKind::Changed.into()) } else { Ok(()) }
}

/// A file for ranged reads, which the first of them opens.
pub(super) struct Ranged {
    pub(super) smb: Arc<Smb>,
    pub(super) call: Arc<Call>,
    pub(super) path: String,
    pub(super) opened: Option<Opened>,
}

pub(super) struct Opened {
    visit: Visit,
    file: Subject,
    stamp: Stamp,
    /// Whether more was read after the exchange that opened it.
    pieced: bool,
}

impl Ranged {
    /// Opens the file if need be, and returns as much of `range` as came with that.
    fn open(&mut self, range: &Range<u64>) -> Result<(&mut Opened, Vec<u8>)> {
        let (opened, first) = match self.opened.take() {
            Some(opened) => (opened, Vec::new()),
            None => self.smb.visit(&self.call, &self.path, |visit| {
                let answer = open_and_read(&visit, range, false)?;
                let (stamp, first) =
                    (answer.reply(0)?.stamp()?, first_piece(&answer, range)?.to_vec());
                let file = Subject::File(answer.open.ok_or_else(malformed)?);
                Ok((Opened { visit, file, stamp, pieced: false }, first))
            })?,
        };
        Ok((self.opened.insert(opened), first))
    }
}

impl Handle for Ranged {
    fn stamp(&mut self) -> Result<Stamp> {
        Ok(self.open(&(0..0))?.0.stamp)
    }

    fn read(&mut self, ranges: &[Range<u64>]) -> Result<Vec<Vec<u8>>> {
        let (opened, first) = self.open(ranges.first().unwrap_or(&(0..0)))?;
        let ranges: Vec<_> = ranges.iter().map(|range| clip(range, opened.stamp.size)).collect();
        let lengths = || ranges.iter().map(|range| range.end - range.start);
        if first.len() as u64 > lengths().next().unwrap_or(0) {
            return Err(ErrorKind::Changed.into());
        }
        let mut buffers = lengths().map(allocate).collect::<Result<Vec<_>>>()?;
        if let Some(buffer) = buffers.first_mut() {
            buffer.extend_from_slice(&first);
        }
        opened.pieced |= lengths().sum::<u64>() > first.len() as u64;
        fill(&opened.visit, &opened.file, &ranges, &mut buffers)?;
        Ok(buffers)
    }

    fn finish(&mut self) -> Result<()> {
        match self.opened.take() {
            Some(opened) if opened.pieced => finish(&opened.visit, &opened.file, opened.stamp),
            _ => Ok(()),
        }
    }
}
