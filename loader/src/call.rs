//! A request as the thread that serves it sees it: its priority, and waits that a cancel ends.

use std::{
    any::Any,
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicU8, Ordering::SeqCst},
    },
    thread::{self, Thread},
    time::{Duration, Instant},
};

use crate::{ErrorKind, Priority, Result, sync::lock};

pub(crate) struct Call {
    /// Order of submission, which orders requests of one priority.
    pub(crate) number: u64,
    priority: AtomicU8,
    cancelled: AtomicBool,
    thread: Mutex<Option<Thread>>,
    lingering: Mutex<Vec<Box<dyn Any + Send>>>,
}

impl Call {
    pub(crate) fn new(number: u64, priority: Priority) -> Self {
        Self {
            number,
            priority: AtomicU8::new(priority as u8),
            cancelled: AtomicBool::new(false),
            thread: Mutex::new(None),
            lingering: Mutex::default(),
        }
    }

    pub(crate) fn priority(&self) -> Priority {
        Priority::ALL[usize::from(self.priority.load(SeqCst))]
    }

    pub(crate) fn promote(&self, priority: Priority) {
        self.priority.fetch_min(priority as u8, SeqCst);
        self.wake();
    }

    pub(crate) fn cancel(&self) {
        self.cancelled.store(true, SeqCst);
        self.wake();
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.cancelled.load(SeqCst) { Err(ErrorKind::Cancelled.into()) } else { Ok(()) }
    }

    /// Makes a [`Call::wait`] look again.
    pub(crate) fn wake(&self) {
        if let Some(thread) = &*lock(&self.thread) {
            thread.unpark();
        }
    }

    /// Blocks until `ready` gives a value, `deadline` passes or the call is cancelled.
    /// Whoever makes it ready must call [`Call::wake`].
    pub(crate) fn wait_until<T>(
        &self,
        deadline: Option<Instant>,
        mut ready: impl FnMut() -> Option<T>,
    ) -> Result<Option<T>> {
        *lock(&self.thread) = Some(thread::current());
        loop {
            self.check()?;
            if let Some(value) = ready() {
                return Ok(Some(value));
            }
            match deadline.map(|deadline| deadline.checked_duration_since(Instant::now())) {
                None => thread::park(),
                Some(Some(left)) => thread::park_timeout(left),
                Some(None) => return Ok(None),
            }
        }
    }

    pub(crate) fn wait<T>(&self, ready: impl FnMut() -> Option<T>) -> Result<T> {
        self.wait_until(None, ready)?.ok_or_else(|| ErrorKind::Cancelled.into())
    }

    pub(crate) fn sleep(&self, time: Duration) -> Result<()> {
        self.wait_until(Some(Instant::now() + time), || None::<()>).map(drop)
    }

    /// Keeps `value` until the caller has its answer. Closing a file on a mapped drive takes
    /// several round trips that nobody need wait for.
    pub(crate) fn linger(&self, value: impl Any + Send) {
        lock(&self.lingering).push(Box::new(value));
    }

    pub(crate) fn tidy(&self) {
        let lingering = std::mem::take(&mut *lock(&self.lingering));
        drop(lingering);
    }
}
