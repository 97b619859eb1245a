//! What every route shares: submission, retries and the end of link loops.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use crate::{
    Counts, Error, ErrorKind, Kind, LinkState, Listing, Location, Options, Priority, Reservation,
    Result, Ticket,
    call::Call,
    link::Link,
    names,
    queue::{Errand, Job, Queue},
    route::Route,
    sync::{contain, lock, spawn},
    write::Folders,
};

/// Pauses, in milliseconds, before trying a locked or changing file again.
const RETRY_PAUSES: [u64; 6] = [20, 50, 100, 250, 500, 1000];
/// How often one request may see the link drop. It may be the cause.
const MAX_DROPS: u32 = 16;
/// A hint beyond this reserves no more, so that sums cannot overflow.
const MAX_RESERVE: u64 = 1 << 40;

pub(crate) struct Core {
    pub(crate) location: Location,
    pub(crate) route: Arc<dyn Route>,
    pub(crate) queue: Arc<Queue>,
    pub(crate) link: Arc<Link>,
    pub(crate) counts: Mutex<Counts>,
    pub(crate) folders: Folders,
    /// Subscriptions to cancel on closing; `None` once closed.
    pub(crate) watches: Mutex<Option<Vec<Arc<Call>>>>,
    identities: Mutex<HashMap<String, (u64, i64)>>,
    numbers: AtomicU64,
}

/// What a request is, for its place in the queue and its error message.
pub(crate) struct Order {
    pub(crate) verb: &'static str,
    pub(crate) path: String,
    pub(crate) priority: Priority,
    pub(crate) reserve: u64,
}

impl Core {
    pub(crate) fn start(
        location: Location,
        options: &Options,
        first: LinkState,
        route: impl FnOnce(&Arc<Link>) -> Result<Arc<dyn Route>>,
    ) -> Result<Arc<Self>> {
        // Cancellations and link events go through one thread, so never run on the caller's.
        let (courier, errands) = crossbeam::channel::unbounded::<Errand>();
        spawn("loader-events", move || errands.into_iter().for_each(contain))?;
        let link = Arc::new(Link::new(first, courier.clone(), options.patience));
        let route = route(&link)?;
        let (supervisor, supervised) = (link.clone(), route.clone());
        spawn("loader-link", move || supervisor.supervise(&*supervised))?;
        Ok(Arc::new(Self {
            location,
            queue: Arc::new(Queue::new(route.clone(), courier, options)),
            route,
            link,
            counts: Mutex::default(),
            folders: Folders::default(),
            watches: Mutex::new(Some(Vec::new())),
            identities: Mutex::default(),
            numbers: AtomicU64::new(0),
        }))
    }

    pub(crate) fn new_call(&self, priority: Priority) -> Arc<Call> {
        Arc::new(Call::new(self.numbers.fetch_add(1, Relaxed), priority))
    }

    /// Queues `work`, and calls `done` exactly once.
    pub(crate) fn submit<T>(
        self: &Arc<Self>,
        order: Order,
        work: impl FnOnce(&Arc<Self>, &Arc<Call>, &str, &mut Reservation) -> Result<T> + Send + 'static,
        done: impl FnOnce(Result<T>) + Send + 'static,
    ) -> Ticket {
        let Order { verb, path, priority, reserve } = order;
        let call = self.new_call(priority);
        let ticket = Ticket { core: Arc::downgrade(self), call: call.clone() };
        let subject = if path.is_empty() { self.location.to_string() } else { path.clone() };
        let done = move |result: Result<T>| done(result.map_err(|e| e.during(verb, subject)));
        let done = Arc::new(Mutex::new(Some(done)));
        let finish = move |result| {
            let done = lock(&done).take();
            done.map_or((), |done| done(result))
        };
        let (abort, core, own) = (finish.clone(), self.clone(), call.clone());
        let work = Box::new(move |mut reservation| {
            let result =
                core.check(&path).and_then(|()| work(&core, &own, &path, &mut reservation));
            drop(reservation);
            core.queue.widen();
            finish(result);
        });
        let job = Job { call, reserve: reserve.min(MAX_RESERVE), work };
        self.queue.submit(job, Box::new(move || abort(Err(ErrorKind::Cancelled.into()))));
        ticket
    }

    pub(crate) fn check(&self, path: &str) -> Result<()> {
        names::check(path, self.route.has_windows_names())
    }

    pub(crate) fn count(&self, change: impl FnOnce(&mut Counts)) {
        change(&mut lock(&self.counts));
    }

    /// Repeats `attempt` across lost links, locks and changes.
    pub(crate) fn retry<T>(
        &self,
        call: &Arc<Call>,
        mut attempt: impl FnMut() -> Result<T>,
    ) -> Result<T> {
        let (mut pauses, mut drops) = (RETRY_PAUSES.iter(), 0);
        loop {
            self.link.wait(call, false)?;
            let error = match attempt() {
                Err(error) if error.is_passing() => error,
                result => return result,
            };
            call.check()?;
            call.tidy();
            if self.noticed_loss(&error) && drops < MAX_DROPS {
                drops += 1;
            } else {
                call.sleep(Duration::from_millis(*pauses.next().ok_or(error)?))?;
            }
        }
    }

    /// Whether `error` came of losing the link, which is then reported.
    pub(crate) fn noticed_loss(&self, error: &Error) -> bool {
        let lost = error.kind() == ErrorKind::Unreachable && !self.route.is_up();
        if lost {
            self.link.lost(error.clone());
        }
        lost
    }

    pub(crate) fn list(&self, call: &Arc<Call>, path: &str) -> Result<Listing> {
        let mut listing = self.retry(call, || {
            self.count(|counts| counts.lists += 1);
            self.route.list(call, path)
        })?;
        self.mark_loops(path, &mut listing);
        Ok(listing)
    }

    /// A server that follows links shows them as folders; those that lead upwards become links.
    fn mark_loops(&self, path: &str, listing: &mut Listing) {
        let Some(identity) = listing.identity else { return };
        let mut known = lock(&self.identities);
        known.insert(path.to_owned(), identity);
        let above = path.match_indices('/').map(|(at, _)| &path[..at]).chain(["", path]);
        let ancestors: Vec<_> = above.filter_map(|folder| known.get(folder)).collect();
        for entry in listing.entries.iter_mut().filter(|entry| entry.kind == Kind::Folder) {
            if entry.id.is_some_and(|id| ancestors.contains(&&(id, entry.stamp.modified))) {
                entry.kind = Kind::Link;
            }
        }
    }

    pub(crate) fn close(&self) {
        self.queue.close();
        lock(&self.watches).take().into_iter().flatten().for_each(|call| call.cancel());
        self.link.close();
        self.route.close();
    }
}
