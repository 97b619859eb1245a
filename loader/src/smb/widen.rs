//! When to add connections to a share, how many, and when to hang them up.
//!
//! There are two reasons: a server that grants few credits, and a distant link that one TCP window
//! cannot fill, as when packets are lost. For the second a scout connects first. Its greeting
//! queues behind our bytes only if the link itself is full, and then it leaves without signing in.

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use super::{
    arrivals::Flow,
    auth::Account,
    gate::{Gate, Way},
    handshake::Handshake,
    pipe::{Pipe, State},
};
use crate::{Error, ErrorKind, Result, Share, sync::lock};

/// Connections are added until they hold this many credits together.
const ENOUGH_CREDITS: u32 = 1024;
const MAX_FOR_CREDITS: usize = 8;
/// A desktop edition of Windows serves 20 sessions in all, and colleagues need some.
const MAX_CONNECTIONS: usize = 16;
/// Nearer than this, TCP recovers from a loss too quickly to hold a link back.
const MIN_ROUND_TRIP: Duration = Duration::from_millis(15);
/// Less work than this is never worth a connection.
const MIN_BACKLOG: u64 = 512 << 10;
/// Nor is work that will be done in this many round trips, since a connection takes five to make.
const MIN_TRIPS: u64 = 12;
/// There are as many connections as would do the work in this many round trips. TCP is at its
/// fastest just before its first loss, so they will take longer.
const AIM: u64 = 2;
/// A link that is busier than this has little more to give.
const MAX_BUSY: f64 = 0.5;
/// How often the scout looks at the flow before leaving, at two looks to a round trip.
const LOOKS: usize = 20;
/// The pause after the first scout. Each later one is four times as long.
const FIRST_PAUSE: Duration = Duration::from_secs(2);
const MAX_PAUSE: Duration = Duration::from_secs(600);
/// How long a server that has turned a connection away is not asked for another.
const REBUFF: Duration = Duration::from_secs(600);
/// How long connections are kept with no file to carry.
const IDLE_LIFE: Duration = Duration::from_secs(10);

/// When another connection may be asked for, from soonest to latest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Welcome {
    #[default]
    Now,
    /// Now, though an added connection has been dropped. Once may be chance.
    Doubtful,
    After(Instant),
    /// A sign-in has failed. Whatever reason was given, more of them might lock the account.
    Never,
}

/// Opens further connections to one share.
pub(super) struct Dialler {
    pub(super) share: Share,
    /// That of the first connection. The server's name may also lead to replicas that differ.
    pub(super) address: SocketAddr,
    pub(super) account: Arc<Account>,
    /// It outlasts the pipe.
    pub(super) welcome: Arc<Mutex<Welcome>>,
}

impl Dialler {
    fn is_welcome(&self) -> bool {
        *lock(&self.welcome) <= Welcome::After(Instant::now())
    }
}

#[derive(Clone, Copy)]
pub(super) enum Reason {
    /// With the connections wanted in all.
    Credits(usize),
    Window(Way),
}

/// Where a pipe stands with adding connections.
pub(super) struct Widening {
    is_under_way: bool,
    /// The connections that are kept for their credits, once those have run short.
    for_credits: Option<usize>,
    not_before: Instant,
    pause: Duration,
}

impl Widening {
    pub(super) fn new() -> Self {
        let not_before = Instant::now();
        Self { is_under_way: false, for_credits: None, not_before, pause: FIRST_PAUSE }
    }

    /// A reason to call [`run`] now, if there is one.
    pub(super) fn begin(&mut self, gate: &mut Gate, dialler: &Dialler) -> Option<Reason> {
        let held = gate.held.take();
        if self.is_under_way {
            return None;
        }
        let reason = if gate.starved && self.for_credits.is_none() {
            let wanted = ENOUGH_CREDITS.div_ceil(gate.lanes[0].total().max(1)) as usize;
            let wanted = *self.for_credits.insert(wanted.min(MAX_FOR_CREDITS));
            (wanted > gate.lanes.len()).then_some(Reason::Credits(wanted))
        } else {
            held.map(Reason::Window).filter(|_| {
                gate.window.round_trip >= MIN_ROUND_TRIP
                    && Instant::now() >= self.not_before
                    && (!gate.spread.is_on || gate.lanes.len() < MAX_CONNECTIONS)
                    && gate.backlog() >= MIN_BACKLOG
            })
        };
        let reason = reason.filter(|_| dialler.is_welcome())?;
        // Work is kept back from now on, so that there is some left for the new connections.
        gate.spread.is_on |= matches!(reason, Reason::Window(_));
        self.is_under_way = true;
        Some(reason)
    }

    pub(super) fn end(&mut self, gate: &mut Gate, reason: Reason) {
        self.is_under_way = false;
        gate.spread.is_on &= gate.lanes.len() > 1;
        if let Reason::Window(_) = reason {
            self.not_before = Instant::now() + self.pause;
            self.pause = MAX_PAUSE.min(self.pause * 4);
        }
    }

    /// How many connections to keep, if the work that brought the others is over.
    pub(super) fn narrower(&mut self, gate: &Gate) -> Option<usize> {
        let is_over = gate.spread.is_on && !self.is_under_way && gate.carried.elapsed() > IDLE_LIFE;
        is_over.then(|| {
            self.pause = FIRST_PAUSE;
            self.for_credits.unwrap_or(1).min(gate.lanes.len())
        })
    }
}

/// How many connections are worth having for `backlog` bytes, where `lanes` have given `flow`.
fn worthwhile(lanes: usize, backlog: u64, flow: Flow) -> usize {
    let [earlier, later] = flow.bytes;
    let per_trip = later.max(1);
    // A window that is still doubling outruns any that starts now.
    let is_growing = later > earlier * 2;
    if is_growing || flow.busy > MAX_BUSY || backlog < MIN_BACKLOG.max(per_trip * MIN_TRIPS) {
        return lanes;
    }
    (backlog / (per_trip * AIM)).saturating_mul(lanes as u64).min(MAX_CONNECTIONS as u64) as usize
}

/// Adds connections. If the server takes no more, those that there are carry on.
pub(super) fn run(pipe: &Arc<Pipe>, reason: Reason) {
    if add(pipe, reason).is_err() {
        note_failure(pipe);
    }
    let mut state = lock(&pipe.state);
    let State { widening, gate, .. } = &mut *state;
    widening.end(gate, reason);
    pipe.advance(state);
}

/// Notes that the first connection has outlived an added one. Each such end restarts the files
/// under way, so a server or a firewall that keeps causing them would never let a large one finish.
pub(super) fn note_drop(dialler: &Dialler) {
    let mut welcome = lock(&dialler.welcome);
    *welcome = match *welcome {
        Welcome::Now => Welcome::Doubtful,
        before => before.max(Welcome::After(Instant::now() + REBUFF)),
    };
}

/// Takes a connection's failure for a rebuff.
fn note_failure(pipe: &Pipe) {
    defer(pipe, Welcome::After(Instant::now() + REBUFF));
}

/// Asks for no connection before `until`, unless what failed was the whole link.
fn defer(pipe: &Pipe, until: Welcome) {
    if pipe.is_up() {
        let mut welcome = lock(&pipe.dialler.welcome);
        *welcome = until.max(*welcome);
    }
}

fn add(pipe: &Arc<Pipe>, reason: Reason) -> Result<()> {
    let lanes = lock(&pipe.state).lanes.len();
    let dial = || Handshake::dial(pipe.dialler.address);
    let (first, wanted) = match reason {
        Reason::Credits(wanted) => (None, wanted),
        Reason::Window(_) if lanes >= MAX_CONNECTIONS => return Ok(()),
        Reason::Window(way) => {
            let scout = dial()?;
            let wanted = judge(pipe, &scout, way, lanes);
            (Some(scout), wanted)
        }
    };
    if wanted <= lanes {
        return Ok(());
    }
    // The others wait for the first to sign in, so a changed password is offered only once.
    let (accept, accepted) = crossbeam::channel::unbounded();
    let follow = || {
        let join = |handshake| accepted.recv().map_or(Ok(()), |()| join(pipe, handshake, || ()));
        if dial().and_then(join).is_err() {
            note_failure(pipe);
        }
    };
    thread::scope(|scope| {
        let signed_in = move || (lanes + 1..wanted).for_each(|_| _ = accept.send(()));
        for _ in lanes + 1..wanted {
            // With fewer threads there are just fewer connections.
            let _ = thread::Builder::new().name("loader-widen".into()).spawn_scoped(scope, follow);
        }
        join(pipe, first.map_or_else(dial, Ok)?, signed_in)
    })
}

/// Signs in and joins the pipe, on the same terms as its first connection or not at all.
fn join(pipe: &Arc<Pipe>, mut handshake: Handshake, signed_in: impl FnOnce()) -> Result<()> {
    let Dialler { share, account, .. } = &pipe.dialler;
    if !pipe.is_up() || *lock(&pipe.dialler.welcome) == Welcome::Never {
        return Ok(());
    }
    let first = lock(&pipe.state).lanes[0].session.clone();
    let require = |is_met: bool| {
        is_met.then_some(()).ok_or_else(|| Error::new(ErrorKind::Protocol, "the terms differ"))
    };
    require(handshake.session.speaks_as(&first))?;
    handshake.join(share, account).inspect_err(|_| defer(pipe, Welcome::Never))?;
    signed_in();
    handshake.enter(&share.host, &share.share)?;
    require(handshake.session.can_stand_in_for(&first))?;
    // This fails for reasons of our own, which are no rebuff.
    let _ = pipe.add(handshake);
    Ok(())
}

/// How many connections to have, now that `scout` has been greeted.
fn judge(pipe: &Pipe, scout: &Handshake, way: Way, lanes: usize) -> usize {
    let round_trip = lock(&pipe.state).gate.window.round_trip;
    if scout.link_delay(round_trip) > round_trip * 3 / 2 + MIN_ROUND_TRIP {
        return lanes;
    }
    let mut last = lanes;
    for _ in 0..LOOKS {
        let state = lock(&pipe.state);
        let (backlog, per_trip) = (state.gate.backlog(), state.gate.spread.per_trip());
        if backlog < MIN_BACKLOG || state.failure.is_some() {
            break;
        }
        drop(state);
        let flow = match way {
            Way::Down => lock(&pipe.arrivals).flow(Instant::now()),
            // The system hides when our own bytes leave, so the scout's word has to do.
            Way::Up => Flow { bytes: [per_trip; 2], busy: 0.0 },
        };
        let wanted = worthwhile(lanes, backlog, flow);
        // One look can be misled by where a burst falls.
        if std::mem::replace(&mut last, wanted).min(wanted) > lanes {
            return wanted;
        }
        thread::sleep(round_trip / 2);
    }
    lanes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wanted(backlog_kb: u64, kb: [u64; 2], busy: f64) -> usize {
        worthwhile(1, backlog_kb << 10, Flow { bytes: kb.map(|kb| kb << 10), busy })
    }

    #[test]
    fn a_small_window_on_an_idle_link_gets_connections_in_proportion_to_the_work() {
        assert_eq!(wanted(90_000, [16, 16], 0.1), MAX_CONNECTIONS);
        assert_eq!(wanted(2000, [140, 100], 0.1), 10);
        assert_eq!(wanted(2000, [0, 0], 0.0), MAX_CONNECTIONS);
        assert_eq!(wanted(400, [16, 16], 0.1), 1);
    }

    #[test]
    fn none_is_added_to_a_busy_link_or_where_one_window_will_do() {
        assert_eq!(wanted(90_000, [600, 600], 0.9), 1);
        assert_eq!(wanted(90_000, [50, 200], 0.05), 1);
        assert_eq!(wanted(40_000, [4000, 4000], 0.2), 1);
    }
}
