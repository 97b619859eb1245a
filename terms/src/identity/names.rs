//! The names of documents, as they stand in prose and in file names.

use super::dates::{self, Date};
use crate::text::key::Key;
use crate::text::phrases::{DETERMINERS, run_to};
use crate::text::{self, List, list};

/// What the name of a document ends with.
pub(crate) const NOUNS: List = list! {
    "agreement" "contract" "deed" "lease" "terms" "conditions" "indenture" "note" "licence"
    "license" "guarantee" "guaranty" "letter" "charter" "certificate" "addendum" "amendment"
    "memorandum" "debenture" "mortgage" "plan" "nda" "form" "sublease" "underlease" "definitions"
};
/// What the name of a law holds.
pub(crate) const STATUTES: List = list! {
    "act" "acts" "code" "regulation" "regulations" "directive" "law" "laws" "rule" "rules" "statute"
    "statutes" "ordinance" "convention" "treaty" "gdpr" "erisa" "hipaa" "ucc" "cfr" "far"
};
/// Words at the start of a name that do not tell one document from another.
const FILLER: List = list! {
    "the" "this" "that" "certain" "a" "an" "amended and restated" "second amended and restated"
    "third amended and restated" "restated" "draft" "original" "existing" "whereas" "form of" "and"
};

/// The name of a document in a sentence.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub words: &'a str,
    /// Whether `this` stands before it.
    pub is_this: bool,
    /// The rest of the text.
    pub rest: &'a str,
}

impl Name<'_> {
    pub fn key(&self) -> Key {
        key(self.words)
    }

    /// The date that the words after it give for it.
    pub fn date(&self) -> Option<Date> {
        let near = text::first_sentence(text::after(self.rest, 0, 200));
        let (between, date, _) = dates::first(near)?;
        let is_dating = text::has(
            between,
            list! { "dated" "made" "entered" "effective" "of" "signed" "executed" },
        );
        (is_dating && all(between).all(|other| !other.words.contains(' '))).then_some(date)
    }
}

pub(super) fn key(name: &str) -> Key {
    Key::of(text::skip(name, FILLER))
}

/// The keys of a name's last words, longest first, down to two of them.
pub(super) fn endings(name: &str) -> impl Iterator<Item = Key> + '_ {
    let name = text::skip(name, FILLER);
    let starts: Vec<_> = name.rmatch_indices(' ').skip(1).take(3).map(|(at, _)| at).collect();
    starts.into_iter().rev().map(|at| key(&name[at..]))
}

/// The names of documents in `text`.
pub(super) fn all(text: &str) -> impl Iterator<Item = Name<'_>> {
    let mut rest = text;
    // A name in lower case counts only with its date.
    let find = if text.contains("dated") { text::find } else { text::find_capitalised };
    std::iter::from_fn(move || {
        loop {
            let (skipped, after) = find(rest, NOUNS)?;
            let is_capitalised = text::is_capitalised(&rest[skipped.len()..]);
            rest = after;
            if text::lead(after, NOUNS).is_some()
                || text::lead(after, list! { "date" "and conditions" }).is_some()
            {
                continue;
            }
            let line = text::before(text, text::offset_in(text, after) as u32, 140);
            let run = if is_capitalised {
                run_to(line, list! { "and" })
            } else if text::lead(after, list! { "dated" "between" "made" "entered" }).is_some() {
                // `the credit agreement dated`
                let mut starts = line.rmatch_indices(' ').take(5).map(|(at, _)| at);
                let Some(at) = starts.find(|&at| text::trail(&line[..at], DETERMINERS).is_some())
                else {
                    continue;
                };
                &line[at + 1..]
            } else {
                continue;
            };
            // In capitals, a run takes in the sentence before the name.
            let cuts = std::iter::successors(Some(run), |run| {
                text::find(run, list! { "this" "the" "to" }).map(|(_, rest)| rest)
            });
            let words = text::skip(cuts.last().unwrap_or(run), FILLER);
            let is_this = text::trail(
                text::up_to(line, words),
                list! { "this" "these" "this amended and restated" },
            )
            .is_some();
            if !words.is_empty() {
                return Some(Name { words, is_this, rest });
            }
        }
    })
}

/// The key of a file's name, without the numbers and words that mark a version.
pub(crate) fn file_key(stem: &str) -> Key {
    const VERSIONS: List = list! {
        "v" "ver" "version" "rev" "draft" "final" "clean" "signed" "executed" "execution" "copy"
        "old" "new" "redline" "markup" "comments" "conformed" "the"
    };
    let words = stem.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let (mut key, mut previous) = (Key::EMPTY, "");
    for word in words {
        let is_number =
            word.trim_start_matches(['v', 'V']).bytes().all(|byte| byte.is_ascii_digit());
        let is_numbered = text::is_in(
            previous,
            list! { "schedule" "annex" "exhibit" "appendix" "no" "amendment" "part" },
        );
        if is_numbered && !word.starts_with(['v', 'V'])
            || !is_number && !text::is_in(word, VERSIONS)
        {
            key = key.with_word(word);
        }
        previous = word;
    }
    if key == Key::EMPTY { Key::exact(stem) } else { key }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_their_dates_are_found() {
        let text = "This Side Letter amends the credit agreement dated 1 May 2020 and the Asset Purchase Agreement.";
        let found: Vec<_> = all(text).map(|name| (name.words, name.is_this, name.date())).collect();
        let dated = ("credit agreement", false, Some(Date(20_200_501)));
        assert_eq!(
            found,
            [("Side Letter", true, None), dated, ("Asset Purchase Agreement", false, None)]
        );
    }

    #[test]
    fn a_file_name_loses_its_version() {
        assert_eq!(file_key("03 Credit_Agreement v2.1 (execution copy)"), key("Credit Agreement"));
        assert_ne!(file_key("Schedule 1"), file_key("Schedule 2"));
    }
}
