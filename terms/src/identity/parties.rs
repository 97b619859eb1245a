//! The companies that a document's opening names.

use crate::text::key::Key;
use crate::text::phrases::run_to;
use crate::text::{self, List, list};

const MOST: usize = 4;

/// What the name of a company ends with.
pub(crate) const COMPANIES: List = list! {
    "limited" "ltd" "inc" "incorporated" "llc" "l.l.c" "llp" "lp" "l.p" "plc" "corporation" "corp"
    "gmbh" "ag" "s.a" "n.a" "n.v" "b.v" "a/s" "s/a" "srl" "sarl" "pty" "pte"
};

pub(super) fn read(opening: &str) -> Vec<Key> {
    const NOT_NAMES: List =
        list! { "and" "between" "the" "this" "to" "of" "by" "with" "a" "an" "for" };
    let (mut parties, mut rest) = (Vec::new(), opening);
    let has_plc = memchr::memmem::find(opening.as_bytes(), b" plc").is_some();
    let find = if has_plc { text::find } else { text::find_capitalised };
    while let Some((before, after)) = find(rest, COMPANIES).filter(|_| parties.len() < MOST) {
        let suffix = text::up_to(&rest[before.len()..], after);
        let name = run_to(
            text::before(before, before.len() as u32, 80).trim_end_matches([' ', ',']),
            list! {},
        );
        let words: Vec<_> = name
            .split_whitespace()
            .rev()
            .take_while(|word| !text::is_in(word, NOT_NAMES))
            .take(2)
            .collect();
        let key = words.iter().rev().fold(Key::EMPTY, |key, word| key.with_text(word));
        // `a Delaware Corporation` and `the General Corporation Law` are no parties.
        let is_described = text::trail(text::up_to(before, name), list! { "a" "an" }).is_some()
            || text::lead(after, list! { "law" "tax" "name" "liability" }).is_some();
        if (text::is_capitalised(suffix) || suffix == "plc")
            && !words.is_empty()
            && !is_described
            && !parties.contains(&key)
        {
            parties.push(key);
        }
        rest = after;
    }
    parties
}

#[cfg(test)]
mod tests {
    use super::read;

    #[test]
    fn a_party_is_the_same_in_any_case_and_form() {
        let parties = read(
            "between Acme Tools, Inc., a Delaware Corporation, and Bolt Ltd, a limited company",
        );
        assert_eq!(parties.len(), 2);
        assert_eq!(parties, read("BETWEEN ACME TOOLS INC AND BOLT LIMITED"));
    }
}
