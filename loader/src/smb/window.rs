//! How many bytes to have in flight: enough to fill the link, and little more.
//!
//! Whatever is in flight beyond the link's capacity is a queue, and a click waits behind it. Each
//! reply shows how long it queued and how much arrived meanwhile, and the window is set so that
//! the wait would have been the target.

use std::time::{Duration, Instant};

/// Half a second at 1 Mbit/s, for when nothing is known about the link.
const FIRST: u64 = 64 << 10;
const MIN: u64 = 24 << 10;
const MAX: u64 = 64 << 20;
/// The wait aimed at, unless the round trip is longer.
const TARGET: Duration = Duration::from_millis(200);
/// The most that the window may be, as a multiple of what was seen to arrive in one exchange.
const MAX_GAIN: f64 = 32.0;
/// One request takes at most this fraction of the window, so that the link never drains.
const PIECES: u64 = 3;
/// Less than this says nothing about bandwidth.
const MEASURABLE: u64 = 16 << 10;

pub(super) struct Window {
    size: u64,
    in_flight: u64,
    /// All bytes that have crossed.
    delivered: u64,
    /// When the link last stopped being idle.
    busy_since: Instant,
    pub(super) round_trip: Duration,
    pub(super) bandwidth: Option<u64>,
}

/// One request's share of the window.
pub(super) struct Flight {
    bytes: u64,
    sent: Instant,
    delivered: u64,
    /// Whether the link had all it could carry from when this was sent. If it had not, a short
    /// wait does not show that it can carry more.
    probing: bool,
}

impl Window {
    pub(super) fn new(round_trip: Duration) -> Self {
        let busy_since = Instant::now();
        Self { size: FIRST, in_flight: 0, delivered: 0, busy_since, round_trip, bandwidth: None }
    }

    /// The most that one request should carry.
    pub(super) fn piece(&self) -> u64 {
        self.size / PIECES
    }

    /// A click has a second window to itself, so it is never kept waiting here by the rest.
    pub(super) fn has_room(&self, bytes: u64, click: bool) -> bool {
        self.in_flight + bytes <= self.size << u8::from(click)
    }

    pub(super) fn take(&mut self, bytes: u64, now: Instant) -> Flight {
        if self.in_flight == 0 {
            self.busy_since = now;
        }
        self.in_flight += bytes;
        let probing =
            self.in_flight >= self.size / 2 || now - self.busy_since < self.round_trip / 2;
        Flight { bytes, sent: now, delivered: self.delivered, probing }
    }

    /// Ends a flight that shows nothing about the link.
    pub(super) fn give_back(&mut self, flight: &Flight) {
        self.in_flight -= flight.bytes;
    }

    /// Ends a flight in which `crossed` bytes really crossed.
    pub(super) fn land(&mut self, flight: &Flight, crossed: u64, now: Instant) {
        self.give_back(flight);
        self.delivered += crossed;
        let (delivered, took) = (self.delivered - flight.delivered, now - flight.sent);
        self.round_trip = self.round_trip.min(took);
        if delivered >= MEASURABLE {
            let rate = delivered as f64 / took.as_secs_f64().max(f64::EPSILON);
            self.bandwidth = self.bandwidth.max(Some(rate as u64));
        }
        // A target below the round trip would make the window swing.
        let (target, wait) = (TARGET.max(self.round_trip * 5 / 4), took - self.round_trip);
        let gain = target.div_duration_f64(wait).min(MAX_GAIN);
        let size = ((delivered as f64 * gain) as u64).clamp(MIN, MAX);
        if wait > target || (flight.probing && size > self.size) {
            self.size = size;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    /// Loads 90 KB files over a simulated link. Returns the time taken as a multiple of the least
    /// possible, and the longest that a click would have queued, in seconds.
    fn simulate(mbit: f64, round_trip_ms: u64, total: u64) -> (f64, f64) {
        let (rate, round_trip) = (mbit * 125_000.0, Duration::from_millis(round_trip_ms));
        let mut window = Window::new(round_trip);
        let start = Instant::now();
        let (mut now, mut free, mut left, mut longest) = (start, start, total, Duration::ZERO);
        let mut flights = VecDeque::new();
        loop {
            while let bytes @ 1.. = left.min(window.piece()).min(90_000)
                && window.has_room(bytes, false)
            {
                free = free.max(now) + Duration::from_secs_f64(bytes as f64 / rate);
                flights.push_back((window.take(bytes, now), free + round_trip));
                left -= bytes;
            }
            longest = longest.max(free.saturating_duration_since(now));
            let Some((flight, arrival)) = flights.pop_front() else { break };
            now = arrival;
            window.land(&flight, flight.bytes, now);
        }
        let least = total as f64 / rate + round_trip.as_secs_f64();
        ((now - start).as_secs_f64() / least, longest.as_secs_f64())
    }

    #[test]
    fn links_are_kept_full_with_short_queues() {
        for (mbit, total) in [(1.0, 5_000_000), (10.0, 20_000_000), (50.0, 93_000_000)] {
            for round_trip in [1, 30, 100, 300] {
                let (ratio, queue) = simulate(mbit, round_trip, total);
                assert!(ratio < 1.05, "{mbit} Mbit/s, {round_trip} ms: {ratio}");
                let bound = if round_trip > 100 { 0.9 } else { 0.55 };
                assert!(queue < bound, "{mbit} Mbit/s, {round_trip} ms: {queue} s");
            }
        }
    }

    #[test]
    fn a_fast_link_is_full_after_two_round_trips() {
        let (ratio, _) = simulate(1000.0, 100, 93_000_000);
        assert!(ratio < 1.25, "{ratio}");
    }
}
