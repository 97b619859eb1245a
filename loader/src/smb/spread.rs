//! Shares work between connections that TCP holds back, by how fast each has been.
//!
//! What a connection has been asked for cannot be taken back, so each is given only what it
//! delivers in a few round trips. A read that is stuck even so is asked for again on another.

use std::time::{Duration, Instant};

/// What a new connection delivers in two round trips.
pub(super) const FIRST: u64 = 48 << 10;
const MIN: u64 = 24 << 10;
/// The round trips of work that a connection is given. Two let TCP's window double.
const TRIPS: u32 = 3;
/// A connection that answers nothing for this many round trips has stalled.
const STALLED: u32 = 4;
/// No round trip counts as shorter than this, since threads are not that punctual.
const MIN_TRIP: Duration = Duration::from_millis(20);

/// One connection's work.
struct Pace {
    /// The bytes that it should have in flight.
    size: u64,
    /// All bytes that it has been given, and those of them that are no longer in flight.
    given: u64,
    ended: u64,
    /// All bytes that have crossed.
    delivered: u64,
    /// When it last answered, or began to have work.
    heard: Instant,
    /// Whether its last answer had queued for too long.
    is_late: bool,
}

impl Pace {
    fn in_flight(&self) -> u64 {
        self.given - self.ended
    }
}

/// One exchange's place on its connection.
pub(super) struct Turn {
    pub(super) lane: usize,
    bytes: u64,
    sent: Instant,
    given: u64,
    delivered: u64,
}

pub(super) struct Spread {
    /// Whether the paces decide anything. They are measured regardless.
    pub(super) is_on: bool,
    paces: Vec<Pace>,
    pub(super) trip: Duration,
}

impl Spread {
    pub(super) fn new(round_trip: Duration) -> Self {
        Self { is_on: false, paces: Vec::new(), trip: round_trip.max(MIN_TRIP) }
    }

    /// Adds new connections, or forgets the last ones, so that there are `count`.
    pub(super) fn resize(&mut self, count: usize, heard: Instant) {
        let new = || Pace { size: FIRST, given: 0, ended: 0, delivered: 0, heard, is_late: false };
        self.paces.resize_with(count, new);
    }

    pub(super) fn in_flight(&self) -> u64 {
        self.paces.iter().map(Pace::in_flight).sum()
    }

    /// What all the connections deliver in a round trip.
    pub(super) fn per_trip(&self) -> u64 {
        self.paces.iter().map(|pace| pace.size).sum::<u64>() / u64::from(TRIPS)
    }

    fn is_stalled(&self, pace: &Pace, now: Instant) -> bool {
        pace.in_flight() > 0 && now - pace.heard > self.trip * STALLED
    }

    /// How much work a connection has, where one is all that it should.
    pub(super) fn load(&self, lane: usize, now: Instant) -> f64 {
        let pace = &self.paces[lane];
        pace.in_flight() as f64 / pace.size as f64 + f64::from(self.is_stalled(pace, now))
    }

    /// The most that one request should carry.
    pub(super) fn piece(&self, lane: usize) -> u64 {
        if self.is_on { self.paces[lane].size / 2 } else { u64::MAX }
    }

    pub(super) fn has_room(&self, lane: usize, now: Instant) -> bool {
        !self.is_on || self.load(lane, now) < 0.75
    }

    /// The bytes that connections with little to do could take over.
    pub(super) fn spare(&self, now: Instant) -> u64 {
        let idle = (0..self.paces.len()).filter(|&lane| self.load(lane, now) < 0.25);
        idle.map(|lane| self.piece(lane)).fold(0, u64::saturating_add)
    }

    /// If an exchange would be answered sooner by starting again elsewhere, how long it is likely
    /// to take where it is, in the unit of [`Spread::load`].
    pub(super) fn lag(&self, turn: &Turn, now: Instant) -> Option<f64> {
        let pace = &self.paces[turn.lane];
        let ahead = turn.given.saturating_sub(pace.ended) as f64 / pace.size as f64;
        Some(ahead + f64::from(self.is_stalled(pace, now)) * 2.0).filter(|&lag| lag > 1.5)
    }

    pub(super) fn take(&mut self, lane: usize, bytes: u64, now: Instant) -> Turn {
        let pace = &mut self.paces[lane];
        if pace.in_flight() == 0 {
            pace.heard = now;
        }
        pace.given += bytes;
        Turn { lane, bytes, sent: now, given: pace.given, delivered: pace.delivered }
    }

    /// Ends a turn that shows nothing about its connection.
    pub(super) fn give_back(&mut self, turn: &Turn) {
        self.paces[turn.lane].ended += turn.bytes;
    }

    /// Ends a turn in which `crossed` bytes really crossed.
    pub(super) fn land(&mut self, turn: &Turn, crossed: u64, is_late: bool, now: Instant) {
        self.give_back(turn);
        let (pace, allowed) = (&mut self.paces[turn.lane], self.trip * TRIPS);
        (pace.delivered, pace.heard, pace.is_late) = (pace.delivered + crossed, now, is_late);
        let took = (now - turn.sent).max(self.trip);
        let shown = (pace.delivered - turn.delivered) as f64 * allowed.div_duration_f64(took);
        if shown as u64 > pace.size || took > allowed {
            pace.size = MIN.max(shown as u64);
        }
    }

    /// Whether lateness is the link's. One late connection among prompt ones has lost a packet.
    pub(super) fn blames_link(&self) -> bool {
        !self.is_on || self.paces.iter().all(|pace| pace.is_late || pace.in_flight() == 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRIP: Duration = Duration::from_millis(100);

    fn two_lanes() -> (Spread, Instant) {
        let (mut spread, start) = (Spread::new(TRIP), Instant::now());
        spread.is_on = true;
        spread.resize(2, start);
        (spread, start)
    }

    #[test]
    fn each_connection_is_given_what_it_has_shown_it_can_carry() {
        let (mut spread, start) = two_lanes();
        let turns = [0, 1].map(|lane| spread.take(lane, 100_000, start));
        spread.land(&turns[0], 100_000, false, start + TRIP);
        spread.land(&turns[1], 100_000, true, start + TRIP * 6);
        assert_eq!([0, 1].map(|lane| spread.piece(lane)), [150_000, 25_000]);
    }

    #[test]
    fn only_work_far_back_or_on_a_stalled_connection_lags() {
        let (mut spread, start) = two_lanes();
        let turns = [(); 5].map(|()| spread.take(0, FIRST / 2, start));
        let lagging = |now| turns.iter().filter(|turn| spread.lag(turn, now).is_some()).count();
        assert_eq!((lagging(start + TRIP), lagging(start + TRIP * 5)), (2, 5));
        assert_eq!(spread.spare(start), FIRST / 2);
    }
}
