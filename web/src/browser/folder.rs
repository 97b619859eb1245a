//! An open folder: its session, its files and its workers.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Duration;

use briefcase_deal::{DocPath, Event, File, Intent, Snapshot, Stamp};
use eframe::egui::Context;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::crew::Crew;
use super::{Host, Timer, names, now};
use crate::protocol::Report;
use crate::session::Session;

/// How long the page links documents before it lets the browser draw, in milliseconds.
const SLICE: f64 = 6.0;
/// How soon progress is drawn. Drawing it at once would take a core from the readers.
const PROGRESS_DELAY: Duration = Duration::from_millis(50);
/// With two, a file that hangs one holds up no other file.
const FEWEST_READERS: usize = 2;
const MOST_READERS: usize = 6;

/// An open folder. Dropping it stops its workers.
pub struct Folder {
    this: Weak<RefCell<Self>>,
    session: Session,
    files: BTreeMap<DocPath, Blob>,
    crew: Crew,
    next_slice: Option<Timer>,
    context: Context,
}

impl Folder {
    pub fn open(name: &str, host: Host, context: Context) -> Rc<RefCell<Self>> {
        let cores = web_sys::window().map_or(0.0, |it| it.navigator().hardware_concurrency());
        let readers = (cores as usize).saturating_sub(1).clamp(FEWEST_READERS, MOST_READERS);
        Rc::new_cyclic(|this| {
            let listing = Listing(this.clone());
            let listener = move |worker, report| listing.with(|it| it.report(worker, report));
            RefCell::new(Self {
                this: this.clone(),
                session: Session::new(name, readers),
                files: BTreeMap::new(),
                crew: Crew::new(host, Rc::new(listener)),
                next_slice: None,
                context,
            })
        })
    }

    pub fn listing(&self) -> Listing {
        Listing(self.this.clone())
    }

    pub fn send(&mut self, intent: Intent) {
        self.session.send(intent);
        self.schedule();
    }

    pub fn take_news(&mut self) -> (Arc<Snapshot>, Vec<Event>) {
        (self.session.snapshot(), self.session.take_events())
    }

    fn report(&mut self, worker: usize, report: Report) {
        self.crew.finish(worker, &report);
        self.session.report(worker, report);
        self.post_orders();
    }

    fn post_orders(&mut self) {
        for (worker, order) in self.session.take_orders() {
            self.crew.post(worker, &order, order.file().and_then(|path| self.files.get(path)));
        }
        let delay = if self.session.has_replies() { Duration::ZERO } else { PROGRESS_DELAY };
        self.context.request_repaint_after(delay);
    }

    fn schedule(&mut self) {
        let this = self.listing();
        self.next_slice.get_or_insert_with(|| {
            Timer::start(0.0, move || {
                let Some(folder) = this.0.upgrade() else { return };
                folder.borrow_mut().work();
            })
        });
    }

    fn work(&mut self) {
        self.next_slice = None;
        let end = now() + SLICE;
        while self.session.link_one() {
            if now() > end {
                self.schedule();
                break;
            }
        }
        self.post_orders();
    }
}

/// Takes a folder's files as the browser names them. It does nothing once the folder is closed.
#[wasm_bindgen]
pub struct Listing(Weak<RefCell<Folder>>);

#[wasm_bindgen]
impl Listing {
    /// Adds a file. `path` is relative to the folder, and `written` in milliseconds since 1970.
    pub fn add(&self, path: &str, contents: Blob, written: f64) {
        let path = DocPath::from(path);
        if names::is_document(path.name()) && !lies_in_system_folder(path.folder()) {
            let (size, written) = (contents.size() as u64, (written * 1e6) as i64);
            self.with(|folder| {
                folder.files.insert(path.clone(), contents);
                folder.session.found(File::new(path, Stamp::new(size, written)));
            });
        }
    }

    /// Reports a part of the folder that the browser could not look at.
    pub fn fail(&self, path: String, reason: String) {
        if !lies_in_system_folder(&path) {
            self.with(|folder| folder.session.unlisted(path, reason));
        }
    }

    /// Says that every file has been added.
    pub fn end(self) {
        self.with(|folder| folder.session.listed());
    }

    fn with(&self, change: impl FnOnce(&mut Folder)) {
        if let Some(folder) = self.0.upgrade() {
            let mut folder = folder.borrow_mut();
            change(&mut folder);
            folder.schedule();
        }
    }
}

fn lies_in_system_folder(path: &str) -> bool {
    path.split('/').any(names::is_system_folder)
}
