//! Which request goes on the link next, and on which connection.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use super::{
    spread::{self, Spread, Turn},
    window::{Flight, MEASURABLE, Window},
    wire::CREDIT,
};
use crate::{Priority, call::Call};

/// How long other requests stay off the link for a click that shows no progress.
const CLICK_HOLD: Duration = Duration::from_secs(2);
/// What a frame's headers cost the window, there and back.
const OVERHEAD: u64 = 512;
/// The fewest exchanges at once that an overloaded server is cut down to.
const MIN_EXCHANGES: usize = 4;
/// After this many exchanges with no sign of overload, one more at once is tried.
const RECOVERY: usize = 16;
/// How often one read may be moved to another connection.
const MAX_RECALLS: u8 = 2;
/// Writes may be held back by TCP if they are late for this many round trips in a row, while the
/// connections carry less than this in each. A slow start is over sooner.
const SLOW_TRIPS: u32 = 4;
const SLOW_BYTES: u64 = 192 << 10;

/// The connections that an exchange may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lanes {
    Any,
    /// The one that its file is open on, or another if that one is behind.
    Near(usize),
    Only(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cargo {
    /// A read that can be asked for again elsewhere.
    Recallable,
    Write,
    Other,
}

impl Cargo {
    /// That of a read that has been recalled so many times.
    pub(super) fn read(recalls: u8) -> Self {
        if recalls < MAX_RECALLS { Self::Recallable } else { Self::Other }
    }
}

/// A direction of the link.
#[derive(Clone, Copy)]
pub(super) enum Way {
    Down,
    Up,
}

/// What an exchange needs.
#[derive(Clone, Copy)]
pub(super) struct Demand {
    pub(super) lanes: Lanes,
    /// The payload wanted, of which less may be granted.
    pub(super) bytes: u64,
    /// Credits for requests beside the payload.
    pub(super) credits: u32,
    /// Whether the payload can no longer be cut.
    pub(super) exact: bool,
    pub(super) cargo: Cargo,
}

impl Demand {
    pub(super) const fn new(lanes: Lanes, bytes: u64, credits: u32) -> Self {
        Self { lanes, bytes, credits, exact: false, cargo: Cargo::Other }
    }

    /// The bytes that any connection could carry.
    fn movable(&self) -> u64 {
        if let Lanes::Only(_) = self.lanes { 0 } else { self.bytes }
    }
}

pub(super) struct Allowance {
    pub(super) bytes: u64,
    pub(super) credits: u32,
    pub(super) passage: Passage,
}

/// An exchange's share of the link and of its connection.
pub(super) struct Passage {
    pub(super) flight: Flight,
    pub(super) turn: Turn,
    pub(super) cargo: Cargo,
}

/// One connection's credits.
pub(super) struct Credits {
    pub(super) free: u32,
    /// Allowed or spent, and not yet answered.
    pub(super) out: u32,
    pub(super) max_io: u64,
}

impl Credits {
    pub(super) fn total(&self) -> u32 {
        self.free.saturating_add(self.out)
    }

    /// One credit is kept for a keepalive while others are out.
    pub(super) fn covers(&self, credits: u32) -> bool {
        self.free >= credits + u32::from(self.out > 0)
    }

    pub(super) fn spend(&mut self, credits: u32) {
        self.free -= credits;
        self.out += credits;
    }

    /// The largest payload, which leaves most credits to others.
    fn most(&self) -> u64 {
        self.max_io.min(u64::from(self.total() / 4).max(1) * CREDIT)
    }
}

/// Rank, then the request's number, then a serial number.
type Place = (u8, u64, u64);

pub(super) struct Gate {
    pub(super) window: Window,
    pub(super) spread: Spread,
    pub(super) lanes: Vec<Credits>,
    waiting: BTreeMap<Place, (Arc<Call>, Demand)>,
    allowed: HashMap<u64, Allowance>,
    serial: u64,
    /// Requests under way, and those of them that are clicks.
    active: HashSet<u64>,
    clicks: HashSet<u64>,
    last_click: Instant,
    exchanges: usize,
    max_exchanges: usize,
    /// Exchanges since the limit last changed.
    calm: usize,
    /// Whether a request has waited for credits while the window had room.
    pub(super) starved: bool,
    /// Set when TCP's window seems to be holding a connection back.
    pub(super) held: Option<Way>,
    /// Since when writes have been slow.
    slow_since: Option<Instant>,
    /// When a file's bytes were last let through.
    pub(super) carried: Instant,
}

fn rank(call: &Call, demand: &Demand) -> u8 {
    // Exchanges with no payload finish files, and cost the link next to nothing.
    if demand.bytes == 0 { 0 } else { 1 + call.priority() as u8 }
}

impl Gate {
    pub(super) fn new(round_trip: Duration) -> Self {
        Self {
            window: Window::new(round_trip),
            spread: Spread::new(round_trip),
            lanes: Vec::new(),
            waiting: BTreeMap::new(),
            allowed: HashMap::new(),
            serial: 0,
            active: HashSet::new(),
            clicks: HashSet::new(),
            last_click: Instant::now(),
            exchanges: 0,
            max_exchanges: usize::MAX,
            calm: 0,
            starved: false,
            held: None,
            slow_since: None,
            carried: Instant::now(),
        }
    }

    pub(super) fn add_lane(&mut self, credits: u32, max_io: u64) {
        self.lanes.push(Credits { free: credits, out: 0, max_io });
        self.spread.resize(self.lanes.len(), Instant::now());
        if self.spread.is_on {
            self.window.widen(spread::FIRST);
        }
    }

    /// Forgets all but the first `count` connections.
    pub(super) fn narrow(&mut self, count: usize) {
        self.lanes.truncate(count);
        self.spread.resize(count, Instant::now());
        self.spread.is_on = false;
    }

    /// The bytes in flight, and those waiting that another connection could carry.
    pub(super) fn backlog(&self) -> u64 {
        let waiting = self.waiting.values().map(|(_, demand)| demand.movable());
        waiting.fold(self.spread.in_flight(), u64::saturating_add)
    }

    /// The bytes that idle connections could take over from slow ones.
    pub(super) fn spare(&self, now: Instant) -> u64 {
        let is_free = self.spread.is_on && self.waiting.values().all(|(_, d)| d.movable() == 0);
        if is_free { self.spread.spare(now) } else { 0 }
    }

    pub(super) fn begin(&mut self, call: &Call) {
        self.active.insert(call.number);
        self.note_click(call);
    }

    pub(super) fn end(&mut self, call: &Call) {
        self.active.remove(&call.number);
        self.clicks.remove(&call.number);
    }

    fn note_click(&mut self, call: &Call) {
        if call.priority() == Priority::Click && self.active.contains(&call.number) {
            self.clicks.insert(call.number);
            self.last_click = Instant::now();
        }
    }

    pub(super) fn promote(&mut self, call: &Call) {
        self.note_click(call);
        let moved: Vec<_> =
            self.waiting.extract_if(.., |place, _| place.1 == call.number).collect();
        for ((_, number, serial), (call, demand)) in moved {
            self.waiting.insert((rank(&call, &demand), number, serial), (call, demand));
        }
    }

    /// Joins the queue, and returns the serial number to [`Gate::claim`] with.
    pub(super) fn enqueue(&mut self, call: &Arc<Call>, demand: Demand) -> u64 {
        self.serial += 1;
        self.note_click(call);
        self.waiting
            .insert((rank(call, &demand), call.number, self.serial), (call.clone(), demand));
        self.serial
    }

    pub(super) fn claim(&mut self, serial: u64) -> Option<Allowance> {
        self.allowed.remove(&serial)
    }

    pub(super) fn withdraw(&mut self, serial: u64) {
        self.waiting.retain(|place, _| place.2 != serial);
        if let Some(allowance) = self.claim(serial) {
            self.refund(&allowance);
        }
    }

    pub(super) fn refund(&mut self, allowance: &Allowance) {
        self.settle(allowance.passage.turn.lane, allowance.credits, allowance.credits);
        self.land(&allowance.passage, None);
    }

    /// Records that `spent` credits are no longer out, and that `granted` came in.
    pub(super) fn settle(&mut self, lane: usize, spent: u32, granted: u32) {
        let credits = &mut self.lanes[lane];
        credits.out -= spent;
        credits.free = credits.free.saturating_add(granted);
    }

    /// Ends an exchange, in which `crossed` bytes crossed if its time says anything of the link.
    pub(super) fn land(&mut self, passage: &Passage, crossed: Option<u64>) {
        let (Passage { flight, turn, cargo }, now) = (passage, Instant::now());
        self.exchanges -= 1;
        let Some(bytes) = crossed else {
            self.spread.give_back(turn);
            return self.window.give_back(flight);
        };
        self.spread.land(turn, bytes, self.window.is_late(flight, now), now);
        self.window.land(flight, bytes, self.spread.blames_link(), now);
        if *cargo == Cargo::Write {
            let trip = self.spread.trip;
            let is_slow = now - flight.sent > trip * 3 / 2 && self.spread.per_trip() < SLOW_BYTES;
            self.slow_since = is_slow.then(|| self.slow_since.unwrap_or(now));
            if self.slow_since.is_some_and(|since| now - since > trip * SLOW_TRIPS) {
                self.held = Some(Way::Up);
            }
        }
    }

    /// Allows one exchange fewer at once for each that the server had no room for, which leaves
    /// as many as it accepted, and slowly allows more again.
    pub(super) fn note_load(&mut self, overloaded: bool) {
        self.calm += 1;
        if overloaded {
            let fewer = self.max_exchanges.min(self.exchanges).saturating_sub(1);
            (self.max_exchanges, self.calm) = (fewer.max(MIN_EXCHANGES), 0);
        } else if self.calm == RECOVERY {
            (self.max_exchanges, self.calm) = (self.max_exchanges.saturating_add(1), 0);
        }
    }

    pub(super) fn wake_all(&self) {
        self.waiting.values().for_each(|(call, _)| call.wake());
    }

    /// The connection for a demand, or none if all are `reserved`.
    fn choose(&self, lanes: Lanes, reserved: &[bool], now: Instant) -> Option<usize> {
        let open = (0..self.lanes.len()).filter(|&lane| !reserved[lane]);
        let load = |lane| self.spread.load(lane, now);
        let best = match self.spread.is_on {
            true => open.min_by(|&a, &b| load(a).total_cmp(&load(b))),
            false => open.max_by_key(|&lane| self.lanes[lane].free),
        }?;
        Some(match lanes {
            Lanes::Any => best,
            Lanes::Near(own) if self.spread.is_on && load(own) > load(best) + 0.25 => best,
            Lanes::Near(own) | Lanes::Only(own) => own,
        })
    }

    /// How much of a demand's payload one exchange on `lane` may carry.
    fn cut(&self, demand: &Demand, click: bool, lane: usize) -> u64 {
        let piece = self.window.piece(click).min(self.spread.piece(lane));
        if demand.exact {
            demand.bytes
        } else {
            demand.bytes.min(piece).min(self.lanes[lane].most())
        }
    }

    /// Lets through all that may go now.
    pub(super) fn admit(&mut self) {
        let now = Instant::now();
        let held = !self.clicks.is_empty() && now - self.last_click < CLICK_HOLD;
        // A connection that someone is waiting for gives nothing to those behind.
        let mut reserved = vec![false; self.lanes.len()];
        let mut admitted = Vec::new();
        for (&place, (call, demand)) in &self.waiting {
            let Some(lane) = self.choose(demand.lanes, &reserved, now) else { break };
            let click = call.priority() == Priority::Click;
            let bytes = self.cut(demand, click, lane);
            let fits = self.window.has_room(bytes + OVERHEAD, click) && (click || !held);
            if (bytes > 0 && !fits) || self.exchanges >= self.max_exchanges {
                break;
            }
            if reserved[lane] || (bytes > 0 && !click && !self.spread.has_room(lane, now)) {
                reserved[lane] = true;
                continue;
            }
            // With nothing out no more will come, so the exchange must make do.
            let own = &mut self.lanes[lane];
            let wanted = demand.credits + bytes.div_ceil(CREDIT) as u32;
            let credits = if own.out == 0 { wanted.min(own.free).max(1) } else { wanted };
            if !own.covers(credits) {
                (reserved[lane], self.starved) = (true, true);
                continue;
            }
            own.spend(credits);
            self.exchanges += 1;
            let passage = Passage {
                flight: self.window.take(bytes + OVERHEAD, now),
                turn: self.spread.take(lane, bytes + OVERHEAD, now),
                cargo: demand.cargo,
            };
            self.allowed.insert(place.2, Allowance { bytes, credits, passage });
            if bytes >= MEASURABLE || (bytes > 0 && call.priority() != Priority::Listing) {
                self.carried = now;
            }
            admitted.push(place);
        }
        for place in admitted {
            self.waiting.remove(&place).inspect(|(call, _)| call.wake());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: Demand = Demand::new(Lanes::Any, 1 << 20, 2);

    /// A gate whose window is full, with the allowances that filled it and one request waiting.
    fn full() -> (Gate, Vec<Allowance>, Arc<Call>, u64) {
        let mut gate = Gate::new(Duration::from_millis(100));
        gate.add_lane(512, 1 << 20);
        let mut allowances = Vec::new();
        for number in 0.. {
            let (call, serial) = ask(&mut gate, number, Priority::Background);
            match gate.claim(serial) {
                Some(allowance) => allowances.push(allowance),
                None => return (gate, allowances, call, serial),
            }
        }
        unreachable!()
    }

    fn ask(gate: &mut Gate, number: u64, priority: Priority) -> (Arc<Call>, u64) {
        let call = Arc::new(Call::new(number, priority));
        gate.begin(&call);
        let serial = gate.enqueue(&call, FILE);
        gate.admit();
        (call, serial)
    }

    #[test]
    fn a_click_passes_a_full_window_and_has_the_link_until_it_ends() {
        let (mut gate, allowances, _, waiting) = full();
        let (click, serial) = ask(&mut gate, 99, Priority::Click);
        let own = gate.claim(serial).unwrap();
        allowances.iter().chain([&own]).for_each(|allowance| gate.refund(allowance));
        gate.admit();
        assert!(gate.claim(waiting).is_none());
        gate.end(&click);
        gate.admit();
        assert!(gate.claim(waiting).is_some());
    }

    #[test]
    fn a_promoted_request_becomes_a_click_where_it_waits() {
        let (mut gate, _allowances, call, serial) = full();
        call.promote(Priority::Click);
        gate.promote(&call);
        gate.admit();
        assert!(gate.claim(serial).is_some());
    }

    #[test]
    fn an_overloaded_server_gets_fewer_at_once_and_later_more_again() {
        let mut gate = Gate::new(Duration::from_millis(100));
        gate.exchanges = 100;
        (0..36).for_each(|_| gate.note_load(true));
        assert_eq!(gate.max_exchanges, 64);
        (0..3 * RECOVERY).for_each(|_| gate.note_load(false));
        assert_eq!(gate.max_exchanges, 67);
    }

    #[test]
    fn a_listing_goes_before_an_earlier_read() {
        let (mut gate, allowances, _, read) = full();
        let (_, listing) = ask(&mut gate, 99, Priority::Listing);
        gate.refund(&allowances[0]);
        gate.admit();
        assert!(gate.claim(listing).is_some() && gate.claim(read).is_none());
    }
}
