//! Live searches, by the subscriber's id.

use std::collections::BTreeMap;

use briefcase_document::DocPath;

use super::{Live, Stats, Stop, Totals, sorted};
use crate::{Hit, Item, Query};

/// Any number of searches, each a [`Live`] view, over one changing list of items.
#[derive(Clone, Debug)]
pub struct LiveSearches<Id> {
    searches: BTreeMap<Id, (Query, Live<DocPath, Hit>)>,
    /// The work done by searches that have ended.
    past: Stats,
    uses_limit_key: bool,
}

impl<Id> Default for LiveSearches<Id> {
    fn default() -> Self {
        Self { searches: BTreeMap::new(), past: Stats::default(), uses_limit_key: true }
    }
}

impl<Id: Ord + Clone> LiveSearches<Id> {
    /// No searches.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a search, in place of any with this `id`. It runs at the next refresh.
    pub fn subscribe(&mut self, id: Id, query: Query, limit: Option<usize>) {
        self.subscribe_from(id, query, None, limit);
    }

    /// Starts a search whose hits begin at the path `first`; see [`Live::starting_at`].
    pub fn subscribe_from(
        &mut self,
        id: Id,
        query: Query,
        first: Option<DocPath>,
        limit: Option<usize>,
    ) {
        self.cancel(&id);
        let mut live = Live::starting_at(first, limit);
        live.set_limit_key(self.uses_limit_key);
        self.searches.insert(id, (query, live));
    }

    /// Ends a search, and says whether there was one.
    pub fn cancel(&mut self, id: &Id) -> bool {
        let ended = self.searches.remove(id);
        ended.inspect(|(_, live)| self.past += live.stats()).is_some()
    }

    /// Notes that these paths were added, changed or removed. Reads nothing.
    pub fn invalidate(&mut self, changed: &[DocPath]) {
        let changed = sorted(changed);
        self.searches.values_mut().for_each(|(_, live)| live.invalidate_sorted(&changed));
    }

    /// Brings every search's hits up to date with `items`, and returns those that changed or were
    /// answered for the first time. What `stop` cuts short is left for the next call.
    pub fn refresh<I: Item>(&mut self, items: &[I], stop: Stop<'_>) -> Vec<Id> {
        self.changed_by(|query, live| live.refresh(query, items, stop) == Ok(true))
    }

    /// Does for totals what [`LiveSearches::refresh`] does for hits.
    pub fn count<I: Item>(&mut self, items: &[I], stop: Stop<'_>) -> Vec<Id> {
        self.changed_by(|query, live| live.count(query, items, stop) == Ok(true))
    }

    fn changed_by(&mut self, work: impl Fn(&Query, &mut Live<DocPath, Hit>) -> bool) -> Vec<Id> {
        let searches = self.searches.iter_mut();
        searches.filter_map(|(id, (query, live))| work(query, live).then(|| id.clone())).collect()
    }

    /// The ids of the searches, in order.
    pub fn ids(&self) -> impl Iterator<Item = &Id> {
        self.searches.keys()
    }

    /// A search's query.
    pub fn query(&self, id: &Id) -> Option<&Query> {
        self.searches.get(id).map(|(query, _)| query)
    }

    /// A search's hits as of its last refresh; none for an unknown `id`.
    pub fn hits(&self, id: &Id) -> impl Iterator<Item = &Hit> + Clone + use<'_, Id> {
        self.searches.get(id).into_iter().flat_map(|(_, live)| live.rows())
    }

    /// A search's totals as of its last count that finished.
    pub fn totals(&self, id: &Id) -> Option<Totals> {
        self.searches.get(id)?.1.totals()
    }

    /// Whether [`LiveSearches::refresh`] has nothing to do.
    pub fn is_fresh(&self) -> bool {
        self.searches.values().all(|(_, live)| live.is_fresh())
    }

    /// Whether [`LiveSearches::count`] has nothing to do.
    pub fn is_counted(&self) -> bool {
        self.searches.values().all(|(_, live)| live.is_counted())
    }

    /// The work done so far, by searches past and present.
    pub fn stats(&self) -> Stats {
        let mut stats = self.past;
        self.searches.values().for_each(|(_, live)| stats += live.stats());
        stats
    }

    /// For measurement; see [`Live::set_limit_key`].
    pub fn set_limit_key(&mut self, on: bool) {
        self.uses_limit_key = on;
        self.searches.values_mut().for_each(|(_, live)| live.set_limit_key(on));
    }
}
