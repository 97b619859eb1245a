//! An entry with no verb: `"Fee": ten pounds`, or `"Fee" the sum of ten pounds`.

use super::{Form, Site, Verdict};
use crate::text::{self, DASHES, list};

pub(super) fn judge<'a>(site: &Site<'a>) -> Option<Verdict<'a>> {
    if !site.opens_paragraph() || site.is_broken {
        return None;
    }
    let rest = site.after.trim_start();
    if let Some(place) =
        text::lead(rest.trim_start_matches([':', ' ']), list! { "as defined" "see" })
    {
        return Some(super::verb::Verb::pointing(place).verdict());
    }
    let is_set_off =
        rest.starts_with(':') || rest.starts_with(DASHES) || site.after.starts_with('\t');
    const MEANINGS: text::List = list! {
        "the" "a" "an" "any" "all" "each" "those" "with respect to" "in relation to" "in respect of"
        "as to" "of any" "for any"
    };
    let describes = text::lead(rest.trim_start_matches(','), MEANINGS).is_some();
    let is_entry = is_set_off && (site.is_title || site.in_list)
        || site.is_title && describes
        || site.in_list && site.first.split_whitespace().count() <= 7;
    is_entry.then(|| Verdict::firm(Form::Entry))
}

#[cfg(test)]
mod tests {
    use crate::testing::defines;

    #[test]
    fn an_entry_needs_no_verb() {
        defines(
            "\"Fee\": ten pounds.\n\"Term\" – one year.\n\"Site\" the yard.",
            &["Fee", "Term", "Site"],
        );
        defines("1. Definitions\n\"Fee\" ten pounds a day.", &["Fee"]);
        defines("\"Solvent\" with respect to a firm, that it can pay.", &["Solvent"]);
    }

    #[test]
    fn a_quoted_title_is_no_entry() {
        defines("\"Project Falcon\"\nThe parties agree.", &[]);
    }
}
