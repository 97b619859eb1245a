//! `Acme Ltd (the "Seller")` and `hereinafter referred to as the "Tenant"`.

use super::{Form, Site, Verdict};
use crate::text::{self, List, list, trail};

const ARTICLES: List = list! { "the" "a" "an" "this" "these" "its" };
/// Words that give a name.
const NAMING: List = list! {
    "called" "hereinafter" "hereafter" "herein" "collectively" "together" "individually" "each"
    "jointly" "severally" "termed" "designated" "known as" "designated as" "each being" "together being" "singly"
};
const NAMING_AS: List = list! { "referred" "refer" "known" "defined" "hereinafter" "collectively" "individually" "together" };

pub(super) fn judge<'a>(site: &Site<'a>) -> Option<Verdict<'a>> {
    let bare = trail(site.before, ARTICLES);
    let lead_in = bare.unwrap_or(site.before).trim_end().trim_end_matches([',', ':']);
    let is_named = trail(lead_in, NAMING).is_some()
        || trail(lead_in, list! { "as" })
            .is_some_and(|rest| text::has(text::last_sentence(text::tail(rest, 90)), NAMING_AS));
    if is_named
        && (site.is_title
            || site.bracket.is_some()
            || text::has(text::tail(lead_in, 40), list! { "hereinafter" "herein" }))
    {
        return Some(Verdict::firm(Form::Inline));
    }
    let Some((outside, inside)) = site.bracket else {
        let is_predicate =
            trail(lead_in, list! { "is" "are" "be" "constitute" "constitutes" "deemed" }).is_some();
        return match () {
            _ if !site.is_title || site.is_borrowed() => None,
            _ if is_predicate
                && (bare.is_some()
                    || trail(lead_in, list! { "constitute" "constitutes" }).is_some()) =>
            {
                Some(Verdict::firm(Form::Inline))
            }
            _ if is_predicate => Some(Verdict::if_used(Form::Inline)),
            _ => {
                (bare.is_some() || site.starts_statement()).then(|| Verdict::if_used(Form::Inline))
            }
        };
    };
    let closes = site.after.trim_start_matches([' ', ',', '.']).starts_with([')', ']']);
    if inside.trim().is_empty() && (ends_with_citation(outside) || site.is_series) {
        // `Clause 11 ("Notices")` quotes a heading and `("High" and "Low")` gives examples, unless
        // the words are then used as terms.
        return Some(Verdict::if_used(Form::Inline));
    }
    let is_led = bare.is_some()
        || lead_in.trim_end().ends_with(['(', '['])
        || site.before.trim_end().ends_with(',')
        || trail(lead_in, list! { "or" "and" }).is_some();
    let is_capitalised = site.is_title || site.first.contains(char::is_uppercase);
    match () {
        _ if site.is_borrowed() && !closes => None,
        _ if is_led && (site.is_title || is_capitalised && closes) => {
            Some(Verdict::firm(Form::Inline))
        }
        _ if closes && trail(inside, ARTICLES).unwrap_or(inside).trim().is_empty() => {
            Some(Verdict::if_used(Form::Inline))
        }
        _ => site.is_title.then(|| Verdict::if_used(Form::Inline)),
    }
}

/// Whether `text` ends with words such as `clause 4.2`.
pub(super) fn ends_with_citation(text: &str) -> bool {
    const KEYWORDS: List = list! { "clause" "section" "article" "paragraph" "schedule" "exhibit" "annex" "appendix" "part" };
    let words = text.trim_end().rsplit_once(char::is_whitespace);
    words.is_some_and(|(rest, number)| number.len() < 12 && trail(rest, KEYWORDS).is_some())
}

#[cfg(test)]
mod tests {
    use crate::testing::defines;

    #[test]
    fn brackets_name_things() {
        defines("Acme Ltd (the \"Seller\") sells to Bolt (\"the Buyer\").", &["Seller", "Buyer"]);
        defines(
            "They (each a \"Party\" and together the \"Parties\") agree.",
            &["Party", "Parties"],
        );
        defines("It files papers (such papers, the \"Filings\").", &["Filings"]);
    }

    #[test]
    fn so_do_naming_words() {
        defines("Bolt, hereinafter referred to as the \"Tenant\", pays.", &["Tenant"]);
        defines("They are each a \"Party\" and together the \"Parties\".", &["Party", "Parties"]);
        defines("Each of these is an \"Exit Event\".", &["Exit Event"]);
    }

    #[test]
    fn a_quoted_heading_or_a_borrowed_term_is_no_definition() {
        defines("It is served under Clause 11 (\"Notices\") by post.", &[]);
        defines("It is an \"Accredited Investor\" within the meaning of Rule 501.", &[]);
        defines("It is an \"accredited investor\" within the meaning of Rule 501.", &[]);
        defines("It pays the \"Blue Sky\" fees.", &[]);
    }
}
