//! When to list everything, and how far to trust hints.

use std::time::{Duration, Instant};

/// Polls start this many times their cost apart, so that they take 5% of the time.
const POLL_SHARE: u32 = 20;
/// Listings that hints ask for may take a quarter of the time.
const HINT_REST: u32 = 3;
/// How much rarer polls are while hints work. A server may not see changes made on its own disk.
const SERVER_HINTS: u32 = 5;
const LOCAL_HINTS: u32 = 15;
/// A first walk this costly means a thin link or a huge tree, and not a busy moment.
const COSTLY: Duration = Duration::from_secs(1);
/// A poll this cheap may be made out of turn, to see whether a vanished file has moved.
const CHEAP: Duration = Duration::from_millis(250);
/// The steps of one save, or the two ends of a move, are hinted within this time.
pub(crate) const GATHER: Duration = Duration::from_millis(30);

/// Where hints come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Server,
    Local,
}

pub(crate) struct Schedule {
    interval: Duration,
    last_poll: Instant,
    /// The costs of the last two polls. The lesser counts, so one slow moment changes nothing.
    costs: Option<[Duration; 2]>,
    /// Since when each [`Source`] has been active.
    active: [Option<Instant>; 2],
    /// Some servers accept a subscription and then report only the top folder.
    server_is_proven: bool,
    poll_wanted: bool,
    rest_until: Instant,
}

impl Schedule {
    pub(crate) fn new(interval: Duration, now: Instant) -> Self {
        Self {
            interval,
            last_poll: now,
            costs: None,
            active: [None; 2],
            server_is_proven: false,
            poll_wanted: true,
            rest_until: now,
        }
    }

    pub(crate) fn next_poll(&self) -> Instant {
        if self.poll_wanted {
            return self.rest_until;
        }
        // Hints say nothing of the time before they began.
        let covers = |source: Source| {
            self.active[source as usize].is_some_and(|since| since <= self.last_poll)
        };
        let rarity = match (covers(Source::Local), covers(Source::Server)) {
            (true, _) => LOCAL_HINTS,
            (_, true) if self.server_is_proven => SERVER_HINTS,
            _ => 1,
        };
        self.last_poll + (self.interval * rarity).max(self.cost() * POLL_SHARE)
    }

    /// Nothing but a regular poll is listed before this time.
    pub(crate) fn rest_until(&self) -> Instant {
        self.rest_until
    }

    pub(crate) fn is_poll_cheap(&self) -> bool {
        self.cost() <= CHEAP
    }

    fn cost(&self) -> Duration {
        self.costs.map_or(Duration::ZERO, |[last, before]| last.min(before))
    }

    pub(crate) fn want_poll(&mut self) {
        self.poll_wanted = true;
    }

    pub(crate) fn poll_started(&mut self, now: Instant) {
        (self.last_poll, self.poll_wanted) = (now, false);
    }

    /// `cost` is how long the link or the disk was busy, apart from waiting for round trips.
    pub(crate) fn poll_ended(&mut self, cost: Duration) {
        let before = match self.costs {
            Some([last, _]) => last,
            None if cost >= COSTLY => cost,
            None => Duration::ZERO,
        };
        self.costs = Some([cost, before]);
    }

    pub(crate) fn relisting_ended(&mut self, cost: Duration, now: Instant) {
        self.rest_until = now + (cost * HINT_REST).min(self.interval.max(self.cost()));
    }

    pub(crate) fn set_active(&mut self, source: Source, since: Option<Instant>) {
        self.active[source as usize] = since;
    }

    pub(crate) fn set_server_proven(&mut self, is_proven: bool) {
        self.server_is_proven = is_proven;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gap_after(schedule: &mut Schedule, cost_ms: u64) -> u64 {
        let now = schedule.next_poll();
        schedule.poll_started(now);
        schedule.poll_ended(Duration::from_millis(cost_ms));
        (schedule.next_poll() - now).as_secs()
    }

    fn schedule() -> Schedule {
        Schedule::new(Duration::from_secs(2), Instant::now())
    }

    #[test]
    fn costly_polls_take_a_twentieth_of_the_time_but_one_slow_poll_changes_nothing() {
        let mut fast = schedule();
        assert_eq!(
            [500, 10, 900, 10, 500, 500].map(|ms| gap_after(&mut fast, ms)),
            [2, 2, 2, 2, 2, 10]
        );
        assert_eq!(gap_after(&mut schedule(), 1600), 32);
    }

    #[test]
    fn polls_are_rare_only_while_hints_are_active_and_proven() {
        let mut schedule = schedule();
        schedule.set_active(Source::Server, Some(schedule.next_poll()));
        assert_eq!(gap_after(&mut schedule, 0), 2);
        schedule.set_server_proven(true);
        assert_eq!(gap_after(&mut schedule, 0), 10);
        schedule.set_active(Source::Server, None);
        assert_eq!(gap_after(&mut schedule, 0), 2);
    }
}
