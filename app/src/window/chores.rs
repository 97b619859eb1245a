//! Work that may wait on a disk, a keychain or a person, and so stays off the window's thread.

use std::thread::{self, JoinHandle};

use briefcase_deal::Failure;
use crossbeam::channel::{self, Receiver, Sender};
use eframe::egui::Context;

type Job = Box<dyn FnOnce() + Send>;

/// A thread that does jobs in order, and ends when it has done them and no handle is left.
#[derive(Clone)]
pub struct Scribe(Sender<Job>);

impl Scribe {
    pub fn start() -> Result<(Self, JoinHandle<()>), Failure> {
        let (sender, jobs) = channel::unbounded::<Job>();
        let thread = thread::Builder::new().name("scribe".into());
        let thread = thread.spawn(move || jobs.into_iter().for_each(|job| job()));
        let failure = |error| Failure::new(format!("cannot start a thread ({error})"), "");
        Ok((Self(sender), thread.map_err(failure)?))
    }
}

/// Runs chores, and wakes the window for any that has something to tell it.
pub struct Chores<T> {
    scribe: Scribe,
    context: Context,
    sender: Sender<T>,
    results: Receiver<T>,
}

impl<T: Send + 'static> Chores<T> {
    pub fn new(scribe: Scribe, context: Context) -> Self {
        let (sender, results) = channel::unbounded();
        Self { scribe, context, sender, results }
    }

    /// Runs `chore` after those before it. The program does not end until it has.
    pub fn in_turn(&self, chore: impl FnOnce() -> Option<T> + Send + 'static) {
        let _ = self.scribe.0.send(self.job(chore));
    }

    /// Runs `chore` on a thread of its own.
    pub fn apart(&self, chore: impl FnOnce() -> Option<T> + Send + 'static) {
        thread::spawn(self.job(chore));
    }

    pub fn next_result(&self) -> Option<T> {
        self.results.try_recv().ok()
    }

    fn job(&self, chore: impl FnOnce() -> Option<T> + Send + 'static) -> Job {
        let (sender, context) = (self.sender.clone(), self.context.clone());
        Box::new(move || {
            if chore().is_some_and(|result| sender.send(result).is_ok()) {
                context.request_repaint();
            }
        })
    }
}
