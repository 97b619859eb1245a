//! What a document says that it is, and which others it names.

mod dates;
mod mentions;
mod names;
mod parties;
mod proper_names;
mod title;

use briefcase_document::{Document, Span};
use serde::{Deserialize, Serialize};

use crate::cite::Division;
use crate::link::{self, Link};
use crate::text::key::Key;
use crate::text::{self, list, phrases};
pub(crate) use dates::{Date, MONTHS};
pub(crate) use mentions::{Mention, Mentions, Tie};
pub(crate) use names::{NOUNS, STATUTES, file_key};
pub(crate) use parties::COMPANIES;
pub(crate) use proper_names::is_name;

/// How much of a document is its opening, in bytes.
const OPENING: usize = 4_000;
/// How much of it is searched for phrases that it does not define, and how many are kept.
const LOOSE_REACH: usize = 8_000;
const MOST_LOOSE: usize = 16;

/// What sort of document it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Kind {
    #[default]
    Agreement,
    /// A schedule or annex in a file of its own.
    Schedule,
    Amendment,
}

/// What tells a document from the others of its deal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub kind: Kind,
    pub title: Option<Key>,
    /// Shorter names that others may call it by.
    pub short_names: Box<[Key]>,
    /// `Joint Schedule 1`
    pub label: Option<Division>,
    /// Its date; for a restated agreement, the earlier ones too.
    pub dates: Box<[Date]>,
    /// The first companies that it names.
    pub parties: Box<[Key]>,
    /// Whether it says that its definitions are for other documents.
    pub is_exporter: bool,
    /// The capitalised phrases that it uses most and does not define.
    pub loose: Box<[Key]>,
}

impl Identity {
    pub fn read(document: &Document, definitions: &[crate::Definition], uses: &[Link]) -> Self {
        let opening = text::head(document.text(), OPENING);
        let title = title::read(document);
        let first_entry =
            definitions.iter().find(|definition| definition.is_listed).map_or(0, |d| d.span.start);
        let lead_in = text::tail(document.slice(Span::new(0, first_entry)), OPENING);
        let says_so = || {
            const SHARING: text::List = list! {
                "in each contract" "in each agreement" "in each of the transaction documents"
                "in each transaction document" "in each finance document" "in each document"
                "in all contracts" "in every contract" "in the contract documents"
                "in the transaction documents" "in each schedule"
            };
            text::has(lead_in, SHARING)
        };
        let listed: u32 = definitions
            .iter()
            .filter(|d| d.is_listed && d.is_exported())
            .map(|d| d.meaning.len())
            .fold(0, u32::saturating_add);
        let is_mostly_definitions = listed as usize > document.text().len() / 3;
        Self {
            is_exporter: listed > 0
                && title.kind != Kind::Amendment
                && (title.is_of_definitions || is_mostly_definitions && says_so()),
            kind: title.kind,
            title: title.key,
            short_names: title.short_names.into(),
            label: title.label,
            dates: dates::own(opening, title.key).into(),
            parties: parties::read(opening).into(),
            loose: loose(document, uses),
        }
    }

    pub fn shared_parties(&self, other: &Self) -> usize {
        self.parties.iter().filter(|party| other.parties.contains(party)).count()
    }

    /// Whether both name their parties, and share none.
    pub fn is_stranger_to(&self, other: &Self) -> bool {
        !self.parties.is_empty() && !other.parties.is_empty() && self.shared_parties(other) == 0
    }
}

fn loose(document: &Document, uses: &[Link]) -> Box<[Key]> {
    let mut keys = Vec::new();
    let text = text::head(document.text(), LOOSE_REACH);
    for at in text::scan::capitals_where(text, |at| at > 0 && text.as_bytes()[at - 1] == b' ') {
        let at = at as usize;
        let Some(before) = text::trail(&text[..at], phrases::DETERMINERS) else { continue };
        if text[before.len()..at].trim_end().eq_ignore_ascii_case("this") {
            continue;
        }
        let run = phrases::run_from(&text[at..], list! {});
        let span = text::span_of(document, run);
        if link::within(uses, span).first().is_none_or(|link| link.span().end < span.end) {
            keys.push(Key::of(run));
        }
    }
    keys.sort_unstable();
    let mut counted: Vec<_> =
        keys.chunk_by(Key::eq).map(|same| (std::cmp::Reverse(same.len()), same[0])).collect();
    counted.sort_unstable();
    counted.into_iter().take(MOST_LOOSE).map(|(_, key)| key).collect()
}
