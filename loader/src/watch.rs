//! Change hints from the server, kept up across reconnections.

use std::{
    fmt,
    sync::{Arc, Weak},
    time::Duration,
};

use crate::{
    ErrorKind, Loader, Priority, Result,
    call::Call,
    core::Core,
    sync::{lock, spawn},
};

/// The pause before subscribing again after a failure that left the link up.
const PAUSE: Duration = Duration::from_secs(2);

/// A reason to list again. Hints can be lost, so they never replace polling.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// Hints work from now on. Changes before this, or since [`Hint::Inactive`], were not seen.
    Active,
    /// The entry at this path was added, written, renamed or removed: list its folder.
    Changed(String),
    /// Too much changed to report: list everything.
    Overflow,
    /// Hints have stopped, or this route has none. [`Hint::Active`] follows if they resume.
    Inactive,
}

/// A subscription to hints, which ends when this is dropped.
#[must_use = "dropping it ends the subscription"]
pub struct Watch {
    core: Weak<Core>,
    call: Arc<Call>,
}

impl Loader {
    /// Sends `sink` hints about the whole tree, starting with `Active` or `Inactive`.
    ///
    /// The OS route gives none; watch [`Loader::local_path`] with the OS's own means.
    pub fn watch(&self, mut sink: impl FnMut(Hint) + Send + 'static) -> Result<Watch> {
        let call = self.core.new_call(Priority::Listing);
        lock(&self.core.watches).as_mut().ok_or(ErrorKind::Cancelled)?.push(call.clone());
        let watch = Watch { core: Arc::downgrade(&self.core), call: call.clone() };
        let core = self.core.clone();
        spawn("loader-watch", move || drop(follow(&core, &call, &mut sink)))?;
        Ok(watch)
    }
}

fn follow(core: &Core, call: &Arc<Call>, sink: &mut dyn FnMut(Hint)) -> Result<()> {
    let mut said_inactive = false;
    loop {
        let result = core.link.wait(call, said_inactive).and_then(|()| {
            core.route.watch(call, &mut |hint| {
                said_inactive = hint == Hint::Inactive;
                sink(hint);
            })
        });
        call.check()?;
        if !std::mem::replace(&mut said_inactive, true) {
            sink(Hint::Inactive);
        }
        match result {
            Err(error) if core.noticed_loss(&error) => {}
            Err(error) if error.kind() == ErrorKind::Unsupported => return Ok(()),
            _ => call.sleep(PAUSE)?,
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.call.cancel();
        if let Some(core) = self.core.upgrade()
            && let Some(watches) = &mut *lock(&core.watches)
        {
            watches.retain(|call| !Arc::ptr_eq(call, &self.call));
        }
    }
}

impl fmt::Debug for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Watch")
    }
}
