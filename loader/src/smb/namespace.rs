//! Which share holds a path: the one that was named, or one that DFS refers to.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering::SeqCst},
};

use super::{
    auth::Account,
    chain::Chaining,
    handshake::Handshake,
    pipe::{Fittings, OnLoss, Pipe, Tally},
    wire::{malformed, status},
};
use crate::{Error, ErrorKind, Result, Share, names, sync::lock};

/// The most referrals followed for one path.
pub(super) const MAX_REFERRALS: usize = 8;

/// A folder of the namespace, and the share that it really is.
#[derive(Clone)]
pub(super) struct Mount {
    /// Its path within the share that was named.
    at: String,
    /// Where it leads.
    target: Share,
    pub(super) pipe: Arc<Pipe>,
}

impl Mount {
    /// `path` within the target's share, if it is under this mount.
    fn translate(&self, path: &str) -> Option<String> {
        let rest = path.strip_prefix(&self.at)?;
        let rest =
            if self.at.is_empty() || rest.is_empty() { rest } else { rest.strip_prefix('/')? };
        Some(names::join(&self.target.path, rest))
    }
}

pub(super) struct Namespace {
    share: Share,
    account: Arc<Account>,
    on_loss: OnLoss,
    chaining: Arc<Chaining>,
    pub(super) tally: Arc<Mutex<Tally>>,
    /// The top of the namespace first.
    mounts: Mutex<Vec<Mount>>,
    /// Held while following a referral. It keeps a target's refusal, which is not tried again.
    refusals: Mutex<Vec<(String, Error)>>,
    closed: AtomicBool,
}

impl Namespace {
    pub(super) fn new(share: &Share, account: Account, on_loss: OnLoss) -> Self {
        Self {
            share: Share { path: String::new(), ..share.clone() },
            account: Arc::new(account),
            on_loss,
            chaining: Arc::default(),
            tally: Arc::default(),
            mounts: Mutex::default(),
            refusals: Mutex::default(),
            closed: AtomicBool::new(false),
        }
    }

    pub(super) fn pipes(&self) -> Vec<Arc<Pipe>> {
        lock(&self.mounts).iter().map(|mount| mount.pipe.clone()).collect()
    }

    pub(super) fn is_up(&self) -> bool {
        self.pipes().first().is_some_and(|pipe| pipe.is_up())
    }

    pub(super) fn connect(&self) -> Result<()> {
        if self.is_up() {
            return Ok(());
        }
        let previous = self.pipes().first().map_or(0, |pipe| pipe.session_id);
        let (target, pipe) =
            self.enter(&self.share, previous, Some(&self.on_loss), MAX_REFERRALS)?;
        let mut mounts = lock(&self.mounts);
        let top = Mount { at: String::new(), target, pipe };
        match mounts.first_mut() {
            Some(old) => *old = top,
            None => mounts.push(top),
        }
        drop(mounts);
        self.check_open()
    }

    /// Ends connections that were made while the loader was being closed.
    fn check_open(&self) -> Result<()> {
        if self.closed.load(SeqCst) {
            self.close();
            return Err(ErrorKind::Cancelled.into());
        }
        Ok(())
    }

    pub(super) fn close(&self) {
        self.closed.store(true, SeqCst);
        for pipe in self.pipes() {
            pipe.fail(&ErrorKind::Cancelled.into());
        }
    }

    /// Connects to a share or, if it is the root of a namespace kept elsewhere, to its target.
    fn enter(
        &self,
        share: &Share,
        previous: u64,
        on_loss: Option<&OnLoss>,
        referrals: usize,
    ) -> Result<(Share, Arc<Pipe>)> {
        let mut handshake = Handshake::begin(share, &self.account, previous)?;
        if let Err(error) = handshake.enter(&share.host, &share.share) {
            let elsewhere =
                matches!(error.status(), status::BAD_NETWORK_NAME | status::PATH_NOT_COVERED);
            if !elsewhere || !handshake.knows_dfs || referrals == 0 {
                return Err(error);
            }
            let (_, targets) = ask(&mut handshake, share, "").map_err(|_| error)?;
            let below =
                |target: Share| Share { path: names::join(&target.path, &share.path), ..target };
            return self.enter_any(targets.into_iter().map(below), on_loss, referrals - 1);
        }
        let is_dfs = handshake.session.envelope.dfs;
        let (account, own) = (self.account.clone(), share.clone());
        let fittings = Fittings {
            prefix: if is_dfs { names::join(&share.host, &share.share) } else { String::new() },
            chaining: self.chaining.clone(),
            tally: self.tally.clone(),
            on_loss: on_loss.cloned(),
            dial: Arc::new(move || {
                let mut handshake = Handshake::begin(&own, &account, 0)?;
                handshake.enter(&own.host, &own.share).map(|()| handshake)
            }),
        };
        Ok((share.clone(), Pipe::new(handshake, fittings)?))
    }

    fn enter_any(
        &self,
        targets: impl Iterator<Item = Share>,
        on_loss: Option<&OnLoss>,
        referrals: usize,
    ) -> Result<(Share, Arc<Pipe>)> {
        let mut failure = malformed();
        for target in targets {
            match self.enter(&target, 0, on_loss, referrals) {
                Err(error) if error.kind() != ErrorKind::LoginRefused => failure = error,
                result => return result,
            }
        }
        Err(failure)
    }

    /// The mount that holds `path`, and the path within its share.
    pub(super) fn resolve(&self, path: &str) -> Result<(Mount, String)> {
        let mut mounts = lock(&self.mounts);
        // A target that has failed is asked for afresh, so another may take over.
        mounts.retain(|mount| mount.at.is_empty() || mount.pipe.is_up());
        let holding = mounts.iter().filter_map(|mount| Some((mount, mount.translate(path)?)));
        let (mount, within) =
            holding.max_by_key(|(mount, _)| mount.at.len()).ok_or(ErrorKind::Unreachable)?;
        Ok((mount.clone(), within))
    }

    /// Finds where `path` leads, after `mount` said that it does not hold it.
    pub(super) fn follow(&self, mount: &Mount, path: &str) -> Result<()> {
        let mut refusals = lock(&self.refusals);
        let (now, within) = self.resolve(path)?;
        if now.at != mount.at {
            return Ok(());
        }
        let under = |at: &str| {
            path.strip_prefix(at).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        if let Some((_, error)) = refusals.iter().find(|(at, _)| under(at)) {
            return Err(error.clone());
        }
        let mut at = String::new();
        let entered =
            Handshake::begin(&mount.target, &self.account, 0).and_then(|mut handshake| {
                let (uncovered, targets) = ask(&mut handshake, &mount.target, &within)?;
                let depth = path.split('/').count().saturating_sub(uncovered);
                at = path.split('/').take(depth).collect::<Vec<_>>().join("/");
                if at.len() <= mount.at.len() {
                    return Err(malformed());
                }
                self.enter_any(targets.into_iter(), None, MAX_REFERRALS)
            });
        let (target, pipe) = entered.inspect_err(|error| {
            if error.kind() == ErrorKind::LoginRefused {
                let top = || path.split('/').next().unwrap_or(path).to_owned();
                refusals.push((if at.is_empty() { top() } else { at.clone() }, error.clone()));
            }
        })?;
        lock(&self.mounts).push(Mount { at, target, pipe });
        self.check_open()
    }
}

/// Asks for a referral. Returns how many names at the end of `path` it leaves, and its targets.
fn ask(handshake: &mut Handshake, share: &Share, path: &str) -> Result<(usize, Vec<Share>)> {
    let full = format!("/{}/{}", share.host, names::join(&share.share, path)).replace('/', "\\");
    let (covered, targets) = handshake.referral(&share.host, &full)?;
    let units = names::to_utf16(&full);
    let rest = units.get(covered..).unwrap_or_default().split(|&unit| unit == u16::from(b'\\'));
    let place = |target: &String| {
        let target = Share::from_unc(target).ok()?;
        // A referral has no way to give a port, so a server that names itself keeps its own.
        let port =
            if target.host.eq_ignore_ascii_case(&share.host) { share.port } else { target.port };
        Some(Share { port, ..target })
    };
    Ok((rest.filter(|name| !name.is_empty()).count(), targets.iter().filter_map(place).collect()))
}
