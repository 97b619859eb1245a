//! Finds the nearest document on a topic, and remembers who asked.
//!
//! A document is offered under its topics in every folder above it. A search goes outwards from
//! the asker's folder and watches each place that it looks in. A new offer wakes the watchers of
//! a place only if it becomes the best version of its document there. So a thousand copies of one
//! schedule cost each asker no more than one does.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use briefcase_document::DocPath;
use once_cell::sync::Lazy;

use super::{Id, Sheet};
use crate::text::key::Key;

/// How many different documents one place shows.
const MOST_FAMILIES: usize = 16;

/// A topic within a folder.
type Place = u64;

/// Shallower files come first, then newer ones.
type Rank = (usize, Reverse<u64>, DocPath);

/// Comes before every file's rank.
static FIRST: Lazy<Rank> = Lazy::new(|| (0, Reverse(u64::MAX), DocPath::default()));

fn rank(sheet: &Sheet) -> Rank {
    (sheet.path.as_str().split('/').count(), Reverse(sheet.modified), sheet.path.clone())
}

fn place(topic: Key, folder: Key) -> Place {
    topic.with(folder.0.rotate_left(32)).0
}

#[derive(Debug, Default)]
pub(super) struct Index {
    /// By place, family and rank.
    offers: BTreeMap<(Place, Key, Rank), Arc<Sheet>>,
    watchers: BTreeSet<(Place, Id)>,
    /// Those whose searches may now end differently.
    pub woken: BTreeSet<Id>,
}

impl Index {
    pub fn offer(&mut self, topic: Key, sheet: &Arc<Sheet>) {
        for place in sheet.folders().map(|folder| place(topic, folder)) {
            self.offers.insert((place, sheet.family, rank(sheet)), sheet.clone());
            self.wake_if_shown(place, sheet);
        }
    }

    pub fn withdraw(&mut self, topic: Key, sheet: &Arc<Sheet>) {
        for place in sheet.folders().map(|folder| place(topic, folder)) {
            self.wake_if_shown(place, sheet);
            self.offers.remove(&(place, sheet.family, rank(sheet)));
        }
    }

    /// The best version of each document in a place.
    fn shown(&self, place: Place) -> impl Iterator<Item = &Arc<Sheet>> {
        let from = move |family: u64| {
            let first = self.offers.range((place, Key(family), FIRST.clone())..).next();
            first.filter(|((found, ..), _)| *found == place).map(|(_, sheet)| sheet)
        };
        std::iter::successors(from(0), move |sheet| from(sheet.family.0.checked_add(1)?))
            .take(MOST_FAMILIES)
    }

    fn wake_if_shown(&mut self, place: Place, sheet: &Arc<Sheet>) {
        let is_watched = self.watchers.range((place, 0)..=(place, Id::MAX)).next().is_some();
        if is_watched && self.shown(place).any(|shown| Arc::ptr_eq(shown, sheet)) {
            self.wake(place);
        }
    }

    fn wake(&mut self, place: Place) {
        let watchers = self.watchers.extract_if((place, 0)..=(place, Id::MAX), |_| true);
        self.woken.extend(watchers.map(|(_, id)| id));
    }

    /// Has `asker` woken by [`Index::announce`].
    pub fn watch(&mut self, topic: Key, asker: Id) {
        self.watchers.insert((place(topic, Key::EMPTY), asker));
    }

    pub fn announce(&mut self, topic: Key) {
        self.wake(place(topic, Key::EMPTY));
    }

    /// Shows `visit` the documents on a topic, a folder at a time from that of `from` outwards,
    /// until it returns `true`.
    pub fn search(
        &mut self,
        topic: Key,
        from: &Sheet,
        asker: Id,
        mut visit: impl FnMut(&[Arc<Sheet>]) -> bool,
    ) {
        if self.shown(place(topic, Key::EMPTY)).next().is_none() {
            return self.watch(topic, asker);
        }
        for place in from.folders().rev().map(|folder| place(topic, folder)) {
            self.watchers.insert((place, asker));
            let mut shown: Vec<_> = self.shown(place).cloned().collect();
            shown.sort_by_cached_key(|sheet| rank(sheet));
            if visit(&shown) {
                return;
            }
        }
    }

    /// The document with the best score in the nearest folder where any has one.
    pub fn nearest(
        &mut self,
        topic: Key,
        from: &Sheet,
        asker: Id,
        score: impl Fn(&Sheet) -> Option<usize>,
    ) -> Option<(usize, Arc<Sheet>)> {
        let mut best = None;
        self.search(topic, from, asker, |shown| {
            let others = shown.iter().filter(|sheet| sheet.family != from.family);
            let scored = others.filter_map(|sheet| Some((score(sheet)?, sheet.clone())));
            best = scored.min_by_key(|&(score, _)| Reverse(score));
            best.is_some()
        });
        best
    }
}
