//! Works out from titles, dates, parties and wording which documents one document rests on.

use std::sync::Arc;

use ahash::AHashMap;

use super::amendments::Amendments;
use super::index::Index;
use super::{Id, Sheet, Ties};
use crate::cite::{Whose, Word};
use crate::identity::{Kind, Mention, Tie, file_key};
use crate::text::key::Key;

/// How many documents one may take terms from, its sources' sources included.
const MOST_SOURCES: usize = 4;
/// An agreement with fewer definitions is not taken for a schedule's unnamed parent.
const FEWEST_FOR_A_PARENT: usize = 3;

/// Documents of definitions.
const EXPORTERS: Key = Key(1);
/// Agreements that a schedule may belong to.
const PARENTS: Key = Key(2);

/// The user's choice among the versions of a family.
pub(super) fn choice_of(family: Key) -> Key {
    family.with(4)
}

/// What others may look a document up by.
pub(super) fn topics(sheet: &Sheet) -> Vec<Key> {
    let identity = &sheet.glossary.identity;
    let mut topics = vec![sheet.title, file_key(sheet.path.stem())];
    topics.extend(&identity.short_names);
    for name in topics.clone() {
        topics.extend(identity.dates.iter().map(|date| name.with(date.0.into())));
    }
    topics.extend(identity.parties.iter().map(|party| sheet.title.with(party.0)));
    if identity.is_exporter {
        topics.push(EXPORTERS);
    } else if identity.kind == Kind::Agreement && sheet.glossary.all.len() >= FEWEST_FOR_A_PARENT {
        topics.push(PARENTS);
    }
    topics.sort_unstable();
    topics.dedup();
    topics
}

/// Resolves one document. Whatever it looks up, that document then watches.
pub(super) struct Resolver<'a> {
    pub index: &'a mut Index,
    pub chosen: &'a AHashMap<Key, Arc<Sheet>>,
    pub amendments: &'a Amendments,
    pub asker: Id,
}

impl Resolver<'_> {
    pub fn ties(&mut self, own: &Arc<Sheet>) -> Ties {
        let mut ties = Ties::alone(own.clone());
        let named: Vec<_> =
            own.glossary.mentions.iter().map(|mention| self.named(own, mention)).collect();
        let mut sources = self.sources(own, Some(&named));
        let mut next = 0;
        while next < sources.len() && sources.len() < MOST_SOURCES {
            let further = self.sources(&sources[next].clone(), None);
            for sheet in further.into_iter().filter(|sheet| sheet.family != own.family) {
                sources.extend(
                    sources.iter().all(|known| known.family != sheet.family).then_some(sheet),
                );
            }
            next += 1;
        }
        for source in sources.iter().take(MOST_SOURCES) {
            ties.sources = ties.add(source).into();
        }
        // A document that is only named, with no reference into it, changes no annotation.
        let glossary = &own.glossary;
        for (index, sheet) in named.iter().enumerate() {
            let is_cited = || {
                glossary.references.iter().any(|r| r.whose == Whose::Named(index as u8))
                    || glossary.pointers.iter().any(|&(_, m)| usize::from(m) == index)
            };
            if let Some(sheet) = sheet.as_ref().filter(|sheet| {
                glossary.mentions[index].tie != Tie::Names
                    || sources.iter().any(|s| Arc::ptr_eq(s, sheet))
                    || is_cited()
            }) {
                ties.named[index] = ties.add(sheet);
            }
        }
        if let Some(principal) = self.principal(own, &sources) {
            ties.principal = ties.add(&principal);
        }
        for amended in 0..=ties.sources {
            for amender in self.amenders(own, &ties.sheets[amended].clone()) {
                let amender = if amender.family == own.family { 0 } else { ties.add(&amender) };
                ties.amenders.push((amended as u8, amender));
            }
        }
        ties
    }

    /// The documents that `own` takes terms from at first hand.
    fn sources(&mut self, own: &Sheet, named: Option<&[Option<Arc<Sheet>>]>) -> Vec<Arc<Sheet>> {
        let (glossary, identity) = (&own.glossary, &own.glossary.identity);
        // Whether `sheet` defines at least `fewest` of the loose phrases, and one in `share`.
        let covers = |sheet: &Sheet, fewest: usize, share: usize| {
            let covered = sheet.glossary.covers(glossary);
            let fewest = if identity.kind == Kind::Schedule {
                fewest.min(identity.loose.len())
            } else {
                fewest
            };
            let is_enough = covered >= fewest.max(1) && covered * share >= identity.loose.len();
            (is_enough && !sheet.glossary.identity.is_stranger_to(identity)).then_some(covered)
        };
        let mut found: Vec<(Tie, Arc<Sheet>)> = Vec::new();
        for (index, mention) in glossary.mentions.iter().enumerate() {
            let sheet = match named {
                Some(named) => named[index].clone(),
                None if mention.tie >= Tie::Amends => self.named(own, mention),
                None => None,
            };
            let is_source = |sheet: &Arc<Sheet>| match mention.tie {
                Tie::Imports | Tie::Amends => true,
                _ if identity.is_exporter => false,
                _ if sheet.glossary.identity.is_exporter => covers(sheet, 1, 4).is_some(),
                Tie::Names => covers(sheet, identity.loose.len().min(2), 3).is_some(),
                Tie::Cites => {
                    identity.kind != Kind::Agreement
                        && sheet.glossary.identity.kind == Kind::Agreement
                        && covers(sheet, 2, 3).is_some()
                }
            };
            if let Some(sheet) = sheet
                .filter(is_source)
                .filter(|sheet| found.iter().all(|(_, known)| known.family != sheet.family))
            {
                found.push((mention.tie, sheet));
            }
        }
        found.sort_by_key(|&(tie, _)| std::cmp::Reverse(tie));
        let mut sources: Vec<_> = found.into_iter().map(|(_, sheet)| sheet).collect();
        let says_whence = glossary.mentions.iter().any(|mention| {
            mention.tie >= Tie::Amends && !mention.is_common && mention.names.len() > 1
                || mention.tie == Tie::Imports && !mention.is_common
        });
        let has_exporter = sources.iter().any(|sheet| sheet.glossary.identity.is_exporter);
        if identity.is_exporter
            || has_exporter
            || identity.loose.is_empty()
            || says_whence && sources.is_empty() && identity.kind != Kind::Schedule
        {
            return sources;
        }
        let is_ancillary = identity.kind != Kind::Agreement;
        // An agreement with definitions of its own stands by itself, whatever words it shares.
        let stands_alone = !is_ancillary && glossary.all.len() > identity.loose.len();
        let score = |sheet: &Sheet| {
            if is_ancillary {
                covers(sheet, 2, 3)
            } else {
                covers(sheet, 3, 2)
                    .filter(|&covered| covered > 1 && covered * 3 >= identity.loose.len() * 2)
            }
        };
        let mut unnamed =
            if stands_alone { None } else { self.index.nearest(EXPORTERS, own, self.asker, score) };
        if unnamed.is_none() && sources.is_empty() && is_ancillary {
            unnamed = self.index.nearest(PARENTS, own, self.asker, |sheet| covers(sheet, 2, 2));
        }
        sources.extend(unnamed.map(|(_, sheet)| self.chosen(sheet)));
        sources
    }

    /// The document that `mention` names, if it is in the folder.
    fn named(&mut self, own: &Sheet, mention: &Mention) -> Option<Arc<Sheet>> {
        let identity = &own.glossary.identity;
        let score = |sheet: &Sheet| {
            let other = &sheet.glossary.identity;
            let is_dated_so = mention.date.is_some_and(|date| other.dates.contains(&date));
            let is_misdated = mention.date.is_some() && !other.dates.is_empty() && !is_dated_so;
            let is_far = mention.is_common
                && sheet.path.folder() != own.path.folder()
                && !own.path.folder().starts_with(sheet.path.folder())
                && !sheet.path.folder().starts_with(own.path.folder());
            (is_dated_so || !is_misdated && !is_far && !other.is_stranger_to(identity))
                .then(|| other.shared_parties(identity))
        };
        // A name cut down to its last words needs a date or a party to bear it out.
        let last = mention.names.len() - 1;
        for (place, &name) in mention.names.iter().enumerate() {
            let is_whole = place == 0 || place == last;
            let mut nearest = |topic| self.index.nearest(topic, own, self.asker, score);
            let dated = mention.date.and_then(|date| nearest(name.with(date.0.into())));
            let found = dated.or_else(|| {
                let plain = nearest(name).filter(|&(shared, _)| is_whole || shared > 0);
                let by_party =
                    identity.parties.iter().filter_map(|party| nearest(name.with(party.0)));
                plain
                    .into_iter()
                    .chain(by_party)
                    .min_by_key(|&(shared, _)| std::cmp::Reverse(shared))
            });
            if let Some((_, sheet)) = found {
                return Some(self.chosen(sheet));
            }
        }
        None
    }

    /// The version of `sheet` that the user has chosen, or else `sheet`.
    fn chosen(&mut self, sheet: Arc<Sheet>) -> Arc<Sheet> {
        self.index.watch(choice_of(sheet.family), self.asker);
        self.chosen
            .get(&sheet.family)
            .filter(|chosen| chosen.is_version_of(&sheet))
            .cloned()
            .unwrap_or(sheet)
    }

    /// The agreement whose clauses a schedule or an amendment cites without naming it: one that
    /// it takes terms from, or else the first whose clauses it or its source does cite by name.
    fn principal(&mut self, own: &Sheet, sources: &[Arc<Sheet>]) -> Option<Arc<Sheet>> {
        let kind = own.glossary.identity.kind;
        if kind == Kind::Agreement || own.glossary.references.is_empty() {
            return None;
        }
        let is_agreement = |sheet: &Arc<Sheet>| {
            sheet.glossary.identity.kind == Kind::Agreement && !sheet.glossary.identity.is_exporter
        };
        if let Some(source) =
            sources.iter().find(|sheet| kind == Kind::Amendment || is_agreement(sheet))
        {
            return Some(source.clone());
        }
        let mut citing = std::iter::once(own).chain(sources.iter().map(|sheet| &**sheet));
        citing.find_map(|sheet| {
            let cited =
                sheet.glossary.references.iter().filter_map(|reference| match reference.whose {
                    Whose::Named(mention) if reference.word != Word::Division => {
                        sheet.glossary.mentions.get(usize::from(mention))
                    }
                    _ => None,
                });
            cited.take(4).find_map(|mention| self.named(own, mention).filter(is_agreement))
        })
    }

    /// The nearest version of each document that amends `amended`, oldest first.
    fn amenders(&mut self, own: &Arc<Sheet>, amended: &Sheet) -> Vec<Arc<Sheet>> {
        let found = self.amendments.of(self.index, amended, own, self.asker);
        let mut found: Vec<_> = found.into_iter().map(|sheet| self.chosen(sheet)).collect();
        found.sort_by_key(|sheet| {
            (sheet.glossary.identity.dates.first().map_or(u32::MAX, |date| date.0), sheet.modified)
        });
        found
    }
}
