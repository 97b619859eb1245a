//! One frame of requests, from its room on the link to its replies, and the file it leaves open.

use std::sync::{
    Arc, Mutex, Weak,
    atomic::{AtomicBool, Ordering::SeqCst},
};

use super::{
    gate::{Allowance, Cargo, Gate, Lanes, Passage},
    pipe::Pipe,
    wire::{
        Command, FileId, malformed,
        reply::Reply,
        request::{Envelope, Request},
        status,
    },
};
use crate::{Result, call::Call, sync::lock};

/// A file that is open on the server. However its request ends, dropping it closes the file.
pub(super) struct Open {
    pipe: Weak<Pipe>,
    pub(super) lane: usize,
    /// Keeps its connection from being hung up as idle.
    _tenancy: Arc<()>,
    id: FileId,
    closed: AtomicBool,
    /// Whether the file is half written, and so is deleted if it is dropped.
    pub(super) unfinished: AtomicBool,
}

/// What an exchange is about.
#[derive(Clone)]
pub(super) enum Subject {
    /// A name, which its first request opens.
    Name,
    /// A name that it creates, as yet unfinished.
    NewFile,
    File(Arc<Open>),
}

impl Subject {
    pub(super) fn open(&self) -> Option<&Arc<Open>> {
        match self {
            Self::File(open) => Some(open),
            _ => None,
        }
    }

    pub(super) fn lanes(&self) -> Lanes {
        self.open().map_or(Lanes::Any, |open| Lanes::Only(open.lane))
    }
}

impl Open {
    /// The file that is still open after `replies`.
    pub(super) fn after(
        pipe: &Arc<Pipe>,
        lane: usize,
        tenancy: &Arc<()>,
        replies: &[Reply],
        subject: Option<Subject>,
    ) -> Option<Arc<Self>> {
        let open = match subject? {
            Subject::File(open) => open,
            subject => Arc::new(Self {
                pipe: Arc::downgrade(pipe),
                lane,
                _tenancy: tenancy.clone(),
                id: replies.first()?.file_id().ok()?,
                closed: AtomicBool::new(false),
                unfinished: AtomicBool::new(matches!(subject, Subject::NewFile)),
            }),
        };
        // A failure earlier in a chain can fail its CLOSE too, which then has to be sent again.
        if replies.iter().any(|reply| reply.command() == Command::Close as u16 && reply.is_ok()) {
            open.closed.store(true, SeqCst);
        }
        Some(open).filter(|open| open.is_open())
    }

    pub(super) fn is_open(&self) -> bool {
        !self.closed.load(SeqCst)
    }

    /// Closes the file without waiting, even if the server has yet to answer a request about it.
    pub(super) fn close(&self) {
        let was_open = !self.closed.swap(true, SeqCst);
        let Some(pipe) = self.pipe.upgrade().filter(|_| was_open) else { return };
        if self.unfinished.load(SeqCst) {
            pipe.chore(self.lane, self.id, Request::delete());
        }
        pipe.chore(self.lane, self.id, Request::close());
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        self.close();
    }
}

/// The replies to a chain, in order.
pub(super) struct Answer {
    pub(super) replies: Vec<Reply>,
    pub(super) open: Option<Arc<Open>>,
}

impl Answer {
    pub(super) fn reply(&self, index: usize) -> Result<&Reply> {
        self.replies.get(index).ok_or_else(malformed)
    }

    /// Fails as the first request that failed, other than a CLOSE.
    pub(super) fn check(&self) -> Result<()> {
        let mut replies = self.replies.iter().filter(|r| r.command() != Command::Close as u16);
        replies.try_for_each(Reply::check)
    }
}

/// Where an answer is left for the thread that waits for it.
pub(super) struct Slot {
    call: Option<Arc<Call>>,
    answer: Mutex<Option<Result<Answer>>>,
    deferred: AtomicBool,
}

impl Slot {
    fn new(call: Option<Arc<Call>>) -> Arc<Self> {
        Arc::new(Self { call, answer: Mutex::new(None), deferred: AtomicBool::new(false) })
    }

    pub(super) fn unwatched() -> Arc<Self> {
        Self::new(None)
    }

    fn wake(&self) {
        self.call.as_ref().inspect(|call| call.wake());
    }

    pub(super) fn fill(&self, answer: Result<Answer>) {
        *lock(&self.answer) = Some(answer);
        self.wake();
    }

    pub(super) fn is_filled(&self) -> bool {
        lock(&self.answer).is_some()
    }

    pub(super) fn poll(&self) -> Option<Result<Answer>> {
        lock(&self.answer).take()
    }

    /// Whether the server has said that it will answer later.
    pub(super) fn is_deferred(&self) -> bool {
        self.deferred.load(SeqCst)
    }

    pub(super) fn wait(&self, call: &Call) -> Result<Answer> {
        call.wait(|| self.poll())?
    }
}

/// A chain that has been sent.
pub(super) struct Exchange {
    pub(super) slot: Arc<Slot>,
    /// Each request's command, the credits that it still has out, and its reply.
    requests: Vec<(Command, u32, Option<Reply>)>,
    passage: Option<Passage>,
    subject: Option<Subject>,
    crossed: u64,
}

impl Exchange {
    pub(super) fn new(
        chain: &[Request<'_>],
        passage: Option<Passage>,
        subject: Option<Subject>,
        slot: Arc<Slot>,
    ) -> Self {
        let requests = chain.iter().map(|request| (request.command, request.credits(), None));
        let crossed = chain.iter().map(|request| request.size() as u64).sum();
        Self { slot, requests: requests.collect(), passage, subject, crossed }
    }

    /// Its passage, if its read could still be asked for elsewhere.
    pub(super) fn recallable(&self) -> Option<&Passage> {
        self.passage.as_ref().filter(|passage| passage.cargo == Cargo::Recallable)
    }

    /// Tells its sender to ask again. The replies will be dropped when they come.
    pub(super) fn recall(&mut self) {
        if let Some(passage) = &mut self.passage {
            passage.cargo = Cargo::Other;
        }
        let slot = std::mem::replace(&mut self.slot, Slot::unwatched());
        slot.fill(Err(status::error(status::RECALLED)));
    }

    /// Takes the reply to one request, and says whether it was the last.
    pub(super) fn take(
        &mut self,
        index: usize,
        reply: Reply,
        gate: &mut Gate,
        lane: usize,
    ) -> Result<bool> {
        let (command, credits, place) = &mut self.requests[index];
        if reply.command() != *command as u16 {
            return Err(malformed());
        }
        gate.settle(lane, std::mem::take(credits), reply.credits());
        if reply.is_interim() {
            // A wait for a lease break or a change may be long, and must not hold up others.
            // Reads and writes are deferred as a matter of course, and their bytes still come.
            if !matches!(command, Command::Read | Command::Write) {
                self.passage.take().inspect(|passage| gate.land(passage, None));
            }
            self.slot.deferred.store(true, SeqCst);
            self.slot.wake();
            return Ok(false);
        }
        self.crossed += reply.place.len() as u64;
        *place = Some(reply);
        let complete = self.requests.iter().all(|(_, _, reply)| reply.is_some());
        if let Some(passage) = self.passage.take_if(|_| complete) {
            let mut replies = self.requests.iter().filter_map(|request| request.2.as_ref());
            gate.note_load(replies.any(|reply| status::is_overload(reply.status())));
            gate.land(&passage, Some(self.crossed));
        }
        Ok(complete)
    }

    pub(super) fn finish(self) -> (Arc<Slot>, Vec<Reply>, Option<Subject>) {
        (
            self.slot,
            self.requests.into_iter().filter_map(|request| request.2).collect(),
            self.subject,
        )
    }
}

/// Room on the link for one frame, given back if it is not used.
pub(super) struct Grant {
    pipe: Arc<Pipe>,
    allowance: Option<Allowance>,
    pub(super) lane: usize,
    pub(super) bytes: u64,
    pub(super) credits: u32,
}

impl Grant {
    pub(super) fn new(pipe: &Arc<Pipe>, allowance: Allowance) -> Self {
        let (Allowance { bytes, credits, .. }, lane) = (&allowance, allowance.passage.turn.lane);
        let (bytes, credits) = (*bytes, *credits);
        Self { pipe: pipe.clone(), allowance: Some(allowance), lane, bytes, credits }
    }

    pub(super) fn send(
        mut self,
        call: &Arc<Call>,
        subject: &Subject,
        chain: &[Request<'_>],
    ) -> Result<Arc<Slot>> {
        let cost = chain.iter().map(Request::credits).sum();
        let spare = self.credits.checked_sub(cost).ok_or_else(malformed)?;
        let (lane, passage) = (self.lane, self.allowance.take().ok_or_else(malformed)?.passage);
        let slot = Slot::new(Some(call.clone()));
        let exchange = Exchange::new(chain, Some(passage), Some(subject.clone()), slot.clone());
        let mut state = lock(&self.pipe.state);
        state.failure.clone().map_or(Ok(()), Err)?;
        state.gate.settle(lane, spare, spare);
        let envelope = self.pipe.register(&mut state, lane, chain, exchange);
        let (session, outbox) =
            (state.lanes[lane].session.clone(), state.lanes[lane].outbox.clone());
        drop(state);
        let file = subject.open().map(|open| open.id);
        let _ = outbox.send(session.pack(chain, &Envelope { file, ..envelope })?);
        Ok(slot)
    }
}

impl Drop for Grant {
    fn drop(&mut self) {
        if let Some(allowance) = self.allowance.take() {
            self.pipe.update(|gate| gate.refund(&allowance));
        }
    }
}
