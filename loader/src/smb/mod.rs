//! The built-in SMB2 and SMB3 client.
//!
//! From the top down: `namespace` finds the share that holds a path; `list`, `read`, `write` and
//! `notify` turn requests into chains; `chain` splits those where a server needs it; `gate`,
//! `window` and `spread` decide when and where each may go; `pipe`, `exchange` and `connection`
//! carry them, on as many connections as `widen` sees fit; `handshake`, `session`, `auth` and
//! `crypto` make that safe; `wire` is the bytes.

mod arrivals;
mod auth;
mod chain;
mod connection;
mod crypto;
mod exchange;
mod gate;
mod handshake;
mod list;
mod namespace;
mod notify;
mod pieces;
mod pipe;
mod read;
mod session;
mod spread;
mod widen;
mod window;
mod wire;
mod write;

use std::{
    collections::HashSet,
    io,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

pub(crate) use self::auth::Account;
use self::{
    chain::{Visit, retry_if_chain_broke},
    namespace::{MAX_REFERRALS, Namespace},
    wire::{
        request::{Detail, Request},
        status,
    },
};
use crate::{
    Error, ErrorKind, Hint, Listing, Read, Result, RouteKind, Share, Stamp, Stats, Volume,
    call::Call,
    contents::Buffer,
    names,
    route::{Handle, Put, Route, Source},
    sync::lock,
};

/// One more request is overlapped for each such span of the round trip, within these limits.
const LATENCY_PER_REQUEST: Duration = Duration::from_micros(200);
const MIN_WIDTH: usize = 32;
const MAX_WIDTH: usize = 512;

pub(crate) struct Smb {
    namespace: Namespace,
    /// The loader's folder within the share.
    root: String,
    volume: Volume,
    width: Mutex<usize>,
    /// Folders that one chain could not list, so that polls do not try again.
    large: Mutex<HashSet<String>>,
    lacks_ids: AtomicBool,
}

impl Smb {
    pub(crate) fn new(
        share: &Share,
        account: Account,
        on_loss: impl Fn(Error) + Send + Sync + 'static,
    ) -> Self {
        Self {
            namespace: Namespace::new(share, account, Arc::new(on_loss)),
            root: share.path.clone(),
            volume: Volume::named(&format!("smb {}", share.share.to_lowercase())),
            width: Mutex::new(MIN_WIDTH),
            large: Mutex::default(),
            lacks_ids: AtomicBool::new(false),
        }
    }

    /// Does `work` on whichever share holds `path`.
    fn visit<T>(
        &self,
        call: &Arc<Call>,
        path: &str,
        mut work: impl FnMut(Visit) -> Result<T>,
    ) -> Result<T> {
        names::check(path, true)?;
        let path = names::join(&self.root, path);
        for _ in 0..MAX_REFERRALS {
            let (mount, within) = self.namespace.resolve(&path)?;
            match work(Visit::new(mount.pipe.clone(), call, within)?) {
                Err(error) if error.status() == status::PATH_NOT_COVERED => {
                    self.namespace.follow(&mount, &path)?;
                }
                result => return result.map_err(retry_if_chain_broke),
            }
        }
        Err(Error::new(ErrorKind::Other, "its DFS links lead in a circle"))
    }

    fn list_with(&self, call: &Arc<Call>, path: &str, detail: Detail) -> Result<Listing> {
        self.visit(call, path, |visit| {
            let known_large = lock(&self.large).contains(path);
            if !known_large && let Some(records) = list::small(&visit, detail)? {
                return Ok(records.finish(self.volume));
            }
            lock(&self.large).insert(path.to_owned());
            Ok(list::large(&visit, detail)?.finish(self.volume))
        })
    }
}

impl Route for Smb {
    fn connect(&self) -> Result<()> {
        self.namespace.connect()?;
        let mut stats = Stats::default();
        self.describe(&mut stats);
        let worthwhile = stats.round_trip.unwrap_or_default().div_duration_f64(LATENCY_PER_REQUEST);
        *lock(&self.width) = (worthwhile as usize).clamp(MIN_WIDTH, MAX_WIDTH);
        Ok(())
    }

    fn is_up(&self) -> bool {
        self.namespace.is_up()
    }

    fn width(&self) -> usize {
        *lock(&self.width)
    }

    fn has_windows_names(&self) -> bool {
        true
    }

    fn list(&self, call: &Arc<Call>, path: &str) -> Result<Listing> {
        if !self.lacks_ids.load(Relaxed) {
            match self.list_with(call, path, Detail::WithIds) {
                Err(error) if error.kind() == ErrorKind::Unsupported => {}
                result => return result,
            }
        }
        self.list_with(call, path, Detail::Full).inspect(|_| self.lacks_ids.store(true, Relaxed))
    }

    fn read(&self, call: &Arc<Call>, read: &Read) -> Result<(Buffer, Option<Stamp>)> {
        self.visit(call, &read.path, |visit| read::whole(visit, read))
    }

    fn open(self: Arc<Self>, call: &Arc<Call>, path: &str) -> Result<Box<dyn Handle>> {
        Ok(Box::new(read::Ranged {
            smb: self,
            call: call.clone(),
            path: path.to_owned(),
            opened: None,
        }))
    }

    fn put(&self, call: &Arc<Call>, put: &Put<'_>, source: &mut dyn Source) -> Result<u64> {
        let mut again = false;
        self.visit(call, put.path, |visit| {
            if std::mem::replace(&mut again, true) {
                io::Seek::rewind(source)?;
            }
            write::put(&visit, put, source)
        })
    }

    fn make_folder(&self, call: &Arc<Call>, path: &str) -> Result<()> {
        self.visit(call, path, |visit| write::make_folder(&visit, &visit.path, path.is_empty()))
    }

    fn rename(&self, call: &Arc<Call>, from: &str, to: &str) -> Result<()> {
        self.visit(call, from, |visit| {
            let (mount, to) = self.namespace.resolve(&names::join(&self.root, to))?;
            if !Arc::ptr_eq(&mount.pipe, &visit.pipe) {
                return Err(Error::new(ErrorKind::Other, "the new name is on another share"));
            }
            write::change(&visit, &visit.path, Request::rename(&to.replace('/', "\\"), false))
        })
    }

    fn remove(&self, call: &Arc<Call>, path: &str) -> Result<()> {
        self.visit(call, path, |visit| write::change(&visit, &visit.path, Request::delete()))
    }

    fn watch(&self, call: &Arc<Call>, sink: &mut dyn FnMut(Hint)) -> Result<()> {
        self.visit(call, "", |visit| notify::watch(&visit, sink))
    }

    fn describe(&self, stats: &mut Stats) {
        stats.route = RouteKind::Smb;
        if let Ok((mount, _)) = self.namespace.resolve(&self.root) {
            mount.pipe.describe(stats);
        }
        stats.counts.round_trips = lock(&self.namespace.tally).frames;
    }

    fn promoted(&self, call: &Arc<Call>) {
        self.namespace.pipes().iter().for_each(|pipe| pipe.update(|gate| gate.promote(call)));
    }

    fn close(&self) {
        self.namespace.close();
    }
}
