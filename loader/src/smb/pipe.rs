//! The connections to one share, from signing in until the first of them fails.
//!
//! Requests' own threads sign and queue their frames; each connection has one thread that writes
//! them and one that reads replies.

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    net::{Shutdown, TcpStream},
    sync::{Arc, Mutex, MutexGuard},
    thread,
    time::Instant,
};

use crossbeam::channel::{Sender, unbounded};

use super::{
    arrivals::Arrivals,
    chain::Chaining,
    connection,
    exchange::{Answer, Exchange, Grant, Open, Slot},
    gate::{Credits, Demand, Gate},
    handshake::{Handshake, WANTED_CREDITS},
    session::{Session, UNSOLICITED},
    widen::{self, Dialler, Widening},
    wire::{
        Command, FileId, malformed,
        request::{Envelope, Request},
    },
};
use crate::{
    Error, ErrorKind, Result, SmbStats, Stats,
    call::Call,
    sync::{lock, spawn},
};

/// The most credits asked for at a time beyond those spent.
const CREDIT_STEP: u32 = 256;

pub(super) type OnLoss = Arc<dyn Fn(Error) + Send + Sync>;

/// Frames and requests sent, over the life of a loader.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) frames: u64,
    pub(super) requests: BTreeMap<Command, u64>,
}

pub(super) struct Lane {
    pub(super) session: Arc<Session>,
    /// An empty frame tells the writer to hang up.
    pub(super) outbox: Sender<Vec<u8>>,
    socket: TcpStream,
    /// Shared with each file that is open on it.
    tenancy: Arc<()>,
    next_id: u64,
    /// For each unanswered request, its exchange and its place in the chain.
    awaited: HashMap<u64, (u64, usize)>,
    exchanges: HashMap<u64, Exchange>,
    /// Chains that nobody waits for, and that are waiting for credits.
    chores: VecDeque<(Option<FileId>, Request<'static>)>,
}

impl Lane {
    fn is_unused(&self) -> bool {
        Arc::strong_count(&self.tenancy) == 1 && self.exchanges.is_empty() && self.chores.is_empty()
    }

    fn hang_up(&self) {
        let _ = (self.socket.shutdown(Shutdown::Both), self.outbox.send(Vec::new()));
    }
}

pub(super) struct State {
    pub(super) gate: Gate,
    pub(super) lanes: Vec<Lane>,
    pub(super) failure: Option<Error>,
    pub(super) widening: Widening,
    /// When reads were last recalled.
    recalled: Instant,
}

impl State {
    /// Whether the connection that was put at `lane` with `session` is still there.
    fn has(&self, lane: usize, session: &Arc<Session>) -> bool {
        self.lanes.get(lane).is_some_and(|own| Arc::ptr_eq(&own.session, session))
    }

    /// Recalls the reads that are furthest behind, as far as idle connections can take them.
    fn recall(&mut self) {
        let (now, spread) = (Instant::now(), &self.gate.spread);
        // Those last recalled need a moment to ask again.
        if !spread.is_on || now - self.recalled < spread.trip / 8 {
            return;
        }
        let mut spare = self.gate.spare(now);
        if spare == 0 {
            return;
        }
        self.recalled = now;
        let exchanges = self.lanes.iter_mut().flat_map(|lane| lane.exchanges.values_mut());
        let mut behind = Vec::from_iter(exchanges.filter_map(|exchange| {
            let passage = exchange.recallable()?;
            Some((spread.lag(&passage.turn, now)?, passage.flight.bytes, exchange))
        }));
        behind.sort_by(|a, b| a.0.total_cmp(&b.0));
        while let Some((_, bytes, exchange)) = behind.pop().filter(|_| spare > 0) {
            exchange.recall();
            spare = spare.saturating_sub(bytes);
        }
    }

    /// Hangs up the connections that were added for work that is now over.
    fn narrow(&mut self) {
        let Some(kept) = self.widening.narrower(&self.gate) else { return };
        if self.gate.spread.in_flight() == 0 && self.lanes[kept..].iter().all(Lane::is_unused) {
            self.lanes.drain(kept..).for_each(|lane| lane.hang_up());
            self.gate.narrow(kept);
        }
    }
}

pub(super) struct Pipe {
    pub(super) state: Mutex<State>,
    /// What goes before a path in a CREATE: `host\share` on a DFS share.
    pub(super) prefix: String,
    /// The first connection's session.
    pub(super) session_id: u64,
    pub(super) chaining: Arc<Chaining>,
    pub(super) arrivals: Mutex<Arrivals>,
    pub(super) dialler: Dialler,
    tally: Arc<Mutex<Tally>>,
    on_loss: Option<OnLoss>,
}

/// What a pipe is made with, beside its first connection.
pub(super) struct Fittings {
    pub(super) prefix: String,
    pub(super) chaining: Arc<Chaining>,
    pub(super) tally: Arc<Mutex<Tally>>,
    pub(super) dialler: Dialler,
    pub(super) on_loss: Option<OnLoss>,
}

impl Pipe {
    pub(super) fn new(first: Handshake, fittings: Fittings) -> Result<Arc<Self>> {
        let Fittings { prefix, chaining, tally, dialler, on_loss } = fittings;
        let state = State {
            gate: Gate::new(first.round_trip),
            lanes: Vec::new(),
            failure: None,
            widening: Widening::new(),
            recalled: Instant::now(),
        };
        let pipe = Arc::new(Self {
            state: Mutex::new(state),
            prefix,
            session_id: first.session.envelope.session,
            chaining,
            arrivals: Mutex::new(Arrivals::new(first.round_trip, Instant::now())),
            dialler,
            tally,
            on_loss,
        });
        pipe.add(first)?;
        Ok(pipe)
    }

    pub(super) fn add(self: &Arc<Self>, handshake: Handshake) -> Result<()> {
        let Handshake { socket, session, next_id, credits, round_trip, .. } = handshake;
        let (session, (outbox, frames)) = (Arc::new(session), unbounded());
        let (reading, writing) = (socket.try_clone()?, socket.try_clone()?);
        let mut state = lock(&self.state);
        state.failure.clone().map_or(Ok(()), Err)?;
        let (pipe, own, lane) = (self.clone(), session.clone(), state.lanes.len());
        spawn("loader-send", move || connection::write(writing, &frames))?;
        spawn("loader-receive", move || {
            let error = connection::read(&pipe, lane, &own, reading, round_trip);
            let state = lock(&pipe.state);
            let (is_wanted, trip) = (state.has(lane, &own), state.gate.spread.trip);
            drop(state);
            if is_wanted && lane > 0 {
                // If the whole link has gone, the first connection says so meanwhile.
                thread::sleep(trip);
            }
            if is_wanted && pipe.lose(error) && lane > 0 {
                widen::note_drop(&pipe.dialler);
            }
        })?;
        state.gate.add_lane(credits, session.max_io);
        let (tenancy, awaited, exchanges, chores) = Default::default();
        let lane = Lane { session, outbox, socket, tenancy, next_id, awaited, exchanges, chores };
        state.lanes.push(lane);
        self.advance(state);
        Ok(())
    }

    pub(super) fn is_up(&self) -> bool {
        lock(&self.state).failure.is_none()
    }

    /// Fails everything under way. The server closes the files of a connection that ends.
    pub(super) fn fail(&self, error: &Error) -> bool {
        let mut state = lock(&self.state);
        if state.failure.is_some() {
            return false;
        }
        state.failure = Some(error.clone());
        state.gate.wake_all();
        let mut exchanges = Vec::new();
        for lane in &mut state.lanes {
            lane.hang_up();
            exchanges.extend(lane.exchanges.drain().map(|(_, exchange)| exchange));
            lane.awaited.clear();
        }
        drop(state);
        exchanges.into_iter().for_each(|exchange| exchange.slot.fill(Err(error.clone())));
        true
    }

    /// Says whether the pipe was up until now.
    fn lose(&self, error: Error) -> bool {
        // Whatever broke this connection, a new one may work.
        let error = Error::new(ErrorKind::Unreachable, error.reason().to_owned());
        let was_up = self.fail(&error);
        if let (true, Some(on_loss)) = (was_up, &self.on_loss) {
            on_loss(error);
        }
        was_up
    }

    /// Waits for room on the link.
    pub(super) fn admit(self: &Arc<Self>, call: &Arc<Call>, demand: Demand) -> Result<Grant> {
        let mut state = lock(&self.state);
        let serial = state.gate.enqueue(call, demand);
        self.advance(state);
        let outcome = call.wait(|| {
            let mut state = lock(&self.state);
            state.failure.clone().map(Err).or_else(|| state.gate.claim(serial).map(Ok))
        });
        outcome.flatten().map(|allowance| Grant::new(self, allowance)).inspect_err(|_| {
            self.update(|gate| gate.withdraw(serial));
        })
    }

    pub(super) fn update(self: &Arc<Self>, change: impl FnOnce(&mut Gate)) {
        let mut state = lock(&self.state);
        change(&mut state.gate);
        self.advance(state);
    }

    /// Sends a request about an open file, whose reply nobody needs, when there is a credit for it.
    pub(super) fn chore(self: &Arc<Self>, lane: usize, file: FileId, request: Request<'static>) {
        let mut state = lock(&self.state);
        state.lanes[lane].chores.push_back((Some(file), request));
        self.advance(state);
    }

    /// Sends a keepalive on a connection, unless that has been hung up.
    pub(super) fn keep_alive(self: &Arc<Self>, lane: usize, session: &Arc<Session>) {
        let mut state = lock(&self.state);
        if state.has(lane, session) {
            state.lanes[lane].chores.push_back((None, Request::echo()));
            self.advance(state);
        }
    }

    /// Does whatever a change of state has made possible.
    pub(super) fn advance(self: &Arc<Self>, mut state: MutexGuard<'_, State>) {
        if state.failure.is_some() {
            return;
        }
        for lane in 0..state.lanes.len() {
            while state.gate.lanes[lane].free > 0
                && let Some((file, request)) = state.lanes[lane].chores.pop_front()
            {
                let chain = [request];
                state.gate.lanes[lane].spend(1);
                let exchange = Exchange::new(&chain, None, None, Slot::unwatched());
                let envelope =
                    Envelope { file, ..self.register(&mut state, lane, &chain, exchange) };
                let Lane { session, outbox, .. } = &state.lanes[lane];
                let _ = session.pack(&chain, &envelope).map(|frame| outbox.send(frame));
            }
        }
        state.gate.admit();
        state.recall();
        state.narrow();
        let State { gate, widening, .. } = &mut *state;
        if let Some(reason) = widening.begin(gate, &self.dialler) {
            let pipe = self.clone();
            if spawn("loader-widen", move || widen::run(&pipe, reason)).is_err() {
                widening.end(gate, reason);
            }
        }
    }

    /// Gives a chain its message IDs, and awaits its replies.
    pub(super) fn register(
        &self,
        state: &mut State,
        lane: usize,
        chain: &[Request<'_>],
        exchange: Exchange,
    ) -> Envelope {
        let lacking = WANTED_CREDITS.saturating_sub(state.gate.lanes[lane].total());
        let (lane, mut tally) = (&mut state.lanes[lane], lock(&self.tally));
        let first_id = lane.next_id;
        for (index, request) in chain.iter().enumerate() {
            lane.awaited.insert(lane.next_id, (first_id, index));
            lane.next_id += u64::from(request.credits());
            *tally.requests.entry(request.command).or_default() += 1;
        }
        tally.frames += 1;
        lane.exchanges.insert(first_id, exchange);
        Envelope {
            first_id,
            extra_credits: lacking.min(CREDIT_STEP) as u16,
            ..lane.session.envelope
        }
    }

    /// Takes in the replies of one frame.
    pub(super) fn receive(
        self: &Arc<Self>,
        lane: usize,
        session: &Arc<Session>,
        frame: Vec<u8>,
    ) -> Result<()> {
        let replies = session.unpack(frame)?;
        // Declared first to be dropped last: dropping a file takes the lock.
        let mut finished = Vec::new();
        let mut guard = lock(&self.state);
        if !guard.has(lane, session) {
            return Err(ErrorKind::Cancelled.into());
        }
        let State { gate, lanes, .. } = &mut *guard;
        let Lane { awaited, exchanges, tenancy, .. } = &mut lanes[lane];
        let tenancy = tenancy.clone();
        for reply in replies.into_iter().filter(|reply| reply.id() != UNSOLICITED) {
            let (id, interim) = (reply.id(), reply.is_interim());
            let &(key, index) = awaited.get(&id).ok_or_else(malformed)?;
            let exchange = exchanges.get_mut(&key).ok_or_else(malformed)?;
            if !interim {
                awaited.remove(&id);
            }
            if exchange.take(index, reply, gate, lane)? {
                finished.extend(exchanges.remove(&key));
            }
        }
        let credits = &gate.lanes[lane];
        let stuck = credits.total() == 0 && exchanges.is_empty();
        self.advance(guard);
        for exchange in finished {
            let (slot, replies, file) = exchange.finish();
            let open = Open::after(self, lane, &tenancy, &replies, file);
            slot.fill(Ok(Answer { replies, open }));
        }
        if stuck {
            Err(Error::new(ErrorKind::Protocol, "the server grants no credits"))
        } else {
            Ok(())
        }
    }

    pub(super) fn describe(&self, stats: &mut Stats) {
        let state = lock(&self.state);
        let session = &state.lanes[0].session;
        stats.round_trip = Some(state.gate.window.round_trip);
        stats.bandwidth = state.gate.window.bandwidth;
        stats.smb = Some(SmbStats {
            dialect: session.dialect.name(),
            sign_in: session.sign_in,
            signing: session.keys.as_ref().map(|_| session.signing.name()),
            encryption: session.cipher.filter(|_| session.encrypt).map(|cipher| cipher.name()),
            connections: if state.failure.is_none() { state.lanes.len() } else { 0 },
            credits: state.gate.lanes.iter().map(Credits::total).max().unwrap_or(0),
            requests: lock(&self.tally).requests.iter().map(|(c, &n)| (c.name(), n)).collect(),
        });
    }
}
