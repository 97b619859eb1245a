//! What callers ask for, and their hold on it afterwards.

use std::{
    fmt,
    sync::{Arc, Weak},
};

use crate::{call::Call, core::Core};

/// How soon a request is served. Earlier variants go first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Priority {
    /// Someone is waiting. It starts at once, and other requests stay off the link meanwhile.
    Click,
    /// The priority of listings.
    Listing,
    /// Bulk work, in order of submission.
    #[default]
    Background,
}

impl Priority {
    pub(crate) const ALL: [Self; 3] = [Self::Click, Self::Listing, Self::Background];
}

/// A file to read. A `&str` or `String` converts to one with no hint, in the background.
#[derive(Clone, Debug)]
pub struct Read {
    pub(crate) path: String,
    pub(crate) size_hint: Option<u64>,
    pub(crate) limit: u64,
    pub(crate) priority: Priority,
}

impl Read {
    /// Reads `path`, which is relative to the loader's folder and uses `/`.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), size_hint: None, limit: u64::MAX, priority: Priority::default() }
    }

    /// The size that the listing gave. A wrong hint costs time, never bytes.
    pub fn size_hint(self, size: u64) -> Self {
        Self { size_hint: Some(size), ..self }
    }

    /// Fails a whole read with [`TooLarge`](crate::ErrorKind::TooLarge) beyond this many bytes.
    pub fn limit(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    /// How soon it is served.
    pub fn priority(self, priority: Priority) -> Self {
        Self { priority, ..self }
    }

    /// The size to prepare for.
    pub(crate) fn expected(&self) -> u64 {
        const GUESS: u64 = 64 << 10;
        self.size_hint.unwrap_or(GUESS).min(self.limit)
    }
}

impl<T: Into<String>> From<T> for Read {
    fn from(path: T) -> Self {
        Self::new(path)
    }
}

/// A submitted request. Dropping the ticket leaves the request running.
#[derive(Clone)]
pub struct Ticket {
    pub(crate) core: Weak<Core>,
    pub(crate) call: Arc<Call>,
}

impl Ticket {
    /// Raises the request's priority, whether it is queued or under way. Never lowers it.
    pub fn promote(&self, priority: Priority) {
        if let Some(core) = self.core.upgrade() {
            core.queue.promote(&self.call, priority);
            core.route.promoted(&self.call);
        }
    }

    /// Completes the request with [`Cancelled`](crate::ErrorKind::Cancelled), unless it has
    /// finished. A write that is under way may still take effect.
    pub fn cancel(&self) {
        if let Some(core) = self.core.upgrade() {
            core.queue.cancel(&self.call);
        }
    }
}

impl fmt::Debug for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Ticket").field(&self.call.number).finish()
    }
}
