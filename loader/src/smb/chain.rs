//! Sends chains of requests in as few frames as the server will take.
//!
//! Windows fails a chain with INTERNAL_ERROR when a request before the last has to wait. Chains
//! are then sent with their CLOSE apart, and if that fails too, one request at a time.

use std::sync::{
    Arc,
    atomic::{AtomicU8, Ordering::Relaxed},
};

use super::{
    exchange::{Answer, Grant, Slot, Subject},
    gate::Demand,
    pipe::Pipe,
    wire::{Command, reply::Reply, request::Request, status},
};
use crate::{Error, ErrorKind, Result, call::Call, names};

const WHOLE: u8 = 0;
const CLOSE_APART: u8 = 1;
const SINGLY: u8 = 2;
/// Every name is sent with a 16-bit length.
const MAX_NAME: usize = 32_000;

/// How far chains are split, for those that change nothing and those that do.
#[derive(Default)]
pub(super) struct Chaining([AtomicU8; 2]);

/// One request's use of a pipe, about one name on its share.
pub(super) struct Visit {
    pub(super) pipe: Arc<Pipe>,
    pub(super) call: Arc<Call>,
    /// The path within the share, with `/`.
    pub(super) path: String,
}

impl Visit {
    pub(super) fn new(pipe: Arc<Pipe>, call: &Arc<Call>, path: String) -> Result<Self> {
        if path.len() > MAX_NAME {
            return Err(ErrorKind::InvalidName.into());
        }
        pipe.update(|gate| gate.begin(call));
        Ok(Self { pipe, call: call.clone(), path })
    }

    /// `path` as a CREATE names it.
    pub(super) fn name_of(&self, path: &str) -> String {
        names::join(&self.pipe.prefix, path).replace('/', "\\")
    }

    pub(super) fn name(&self) -> String {
        self.name_of(&self.path)
    }

    /// Waits for room for up to `bytes` of payload and `others` requests without any.
    pub(super) fn admit(&self, subject: &Subject, bytes: u64, others: u32) -> Result<Grant> {
        let lane = subject.open().map(|open| open.lane);
        self.pipe.admit(&self.call, Demand { lane, bytes, credits: others })
    }

    /// Sends one request with no payload, and does not wait.
    pub(super) fn post(&self, subject: &Subject, request: Request<'_>) -> Result<Arc<Slot>> {
        self.admit(subject, 0, 1)?.send(&self.call, subject, &[request])
    }

    /// Runs a chain with no payload.
    pub(super) fn ask(&self, subject: &Subject, chain: &[Request<'_>]) -> Result<Answer> {
        self.run(self.admit(subject, 0, chain.len() as u32)?, subject, chain)
    }

    /// Runs a chain. If its CREATE fails, so does this; any other failure is left in the answer.
    pub(super) fn run(
        &self,
        grant: Grant,
        subject: &Subject,
        chain: &[Request<'_>],
    ) -> Result<Answer> {
        let changes = chain.iter().any(|r| matches!(r.command, Command::Write | Command::SetInfo));
        let chaining = &self.pipe.chaining.0[usize::from(changes)];
        let (mut grant, mut subject, mut rest) = (Some(grant), subject.clone(), chain);
        let mut whole = Answer { replies: Vec::new(), open: None };
        while !rest.is_empty() {
            let split = chaining.load(Relaxed);
            let wanted = match rest {
                _ if split >= SINGLY => &rest[..1],
                [before @ .., last] if split == CLOSE_APART && last.command == Command::Close => {
                    &rest[..before.len().max(1)]
                }
                _ => rest,
            };
            let cost = |part: &[Request<'_>]| part.iter().map(Request::credits).sum::<u32>();
            let grant = grant.take().map_or_else(|| self.admit(&subject, 0, cost(wanted)), Ok)?;
            let count =
                (2..=wanted.len()).rfind(|&n| cost(&wanted[..n]) <= grant.credits).unwrap_or(1);
            let answer = grant.send(&self.call, &subject, &rest[..count])?.wait(&self.call)?;
            if count > 1 && answer.replies.iter().any(broke_chain) {
                let ends_in_close = rest[count - 1].command == Command::Close;
                chaining.fetch_max(
                    if split == WHOLE && ends_in_close { CLOSE_APART } else { SINGLY },
                    Relaxed,
                );
            }
            if subject.open().is_none() {
                answer.reply(0)?.check().map_err(retry_if_chain_broke)?;
            }
            rest = &rest[count..];
            whole.replies.extend(answer.replies);
            whole.open = answer.open;
            let Some(open) = &whole.open else { break };
            subject = Subject::File(open.clone());
        }
        Ok(whole)
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        self.pipe.update(|gate| gate.end(&self.call));
    }
}

fn broke_chain(reply: &Reply) -> bool {
    reply.status() == status::INTERNAL_ERROR
}

/// Makes a broken chain a passing failure, so that the request is tried again with shorter ones.
pub(super) fn retry_if_chain_broke(error: Error) -> Error {
    match error.status() {
        status::INTERNAL_ERROR => Error::new(ErrorKind::Busy, "the server had an internal error"),
        _ => error,
    }
}
