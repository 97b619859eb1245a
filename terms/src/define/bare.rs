//! A name given with neither quotes nor bold, as plain text leaves it: `(the Tenant)`.

use briefcase_document::Paragraph;

use super::unquoted::may_be_term;
use super::{Form, Verdict, inline};
use crate::text::phrases::run_from;
use crate::text::{self, List, list};

const NAMING: List = list! {
    "the" "this" "each a" "each an" "each," "together" "collectively" "referred to as"
};
const FILLERS: List = list! { "," "the" "a" "an" "referred to as" };

/// An opening bracket or `referred to as` may stand at each of `leads`.
pub(super) fn terms<'a>(
    paragraph: Paragraph<'a>,
    leads: impl Iterator<Item = usize>,
) -> impl Iterator<Item = (&'a str, Verdict<'a>)> {
    let body = paragraph.body();
    // Most brackets hold an item's letter or number.
    let is_item = move |at: usize| body.as_bytes().get(at + 2) == Some(&b')');
    leads.filter(move |&at| !is_item(at)).filter_map(move |at| {
        if let Some(rest) = body[at..].strip_prefix("referred to as") {
            return referred(&body[..at], rest);
        }
        let (outside, inside) = (&body[..at], body[at..].strip_prefix('(')?);
        let named = text::lead(inside, NAMING).map(|rest| text::skip(rest, FILLERS));
        let term =
            run_from(named.or_else(|| is_party(paragraph).then_some(inside))?, list! { "of" });
        let after = body[text::offset_in(body, term) + term.len()..].strip_prefix(')')?;
        let ends_paragraph = || text::skip(after, list! { "." ";" "," "and" }).is_empty();
        let is_term = (named.is_some() || ends_paragraph() && outside.contains(' '))
            && term.len() > 1
            && may_be_term(term)
            && !inline::ends_with_number(outside);
        is_term.then(|| (term, Verdict::if_used(Form::Inline)))
    })
}

/// `is referred to as the Site.`
fn referred<'a>(before: &str, rest: &'a str) -> Option<(&'a str, Verdict<'a>)> {
    text::trail(before, list! { "is" "are" "be" "collectively" "together" })?;
    let term = run_from(text::skip(rest, FILLERS), list! { "of" });
    let is_closed = rest[text::offset_in(rest, term) + term.len()..].starts_with(['.', ',', ';']);
    (is_closed && may_be_term(term)).then(|| (term, Verdict::if_used(Form::Inline)))
}

/// Whether the paragraph is numbered as parties are: `(1)`.
fn is_party(paragraph: Paragraph<'_>) -> bool {
    matches!(paragraph.number().as_bytes(), [b'(', b'1'..=b'9', b')'])
}

#[cfg(test)]
mod tests {
    use crate::testing::defines;

    #[test]
    fn a_bracket_names_what_is_then_used() {
        defines("It lets the yard (the Site). The Site is fenced.", &["Site"]);
        defines("It sells vans and tools (together, the Assets). The Assets pass.", &["Assets"]);
        defines("(1) Acme Ltd of 4 Mill Lane (Landlord).\nThe Landlord insures.", &["Landlord"]);
    }

    #[test]
    fn headings_and_asides_name_nothing() {
        defines("It is in clause 4 (The Loan) and 5 (The Loan). The Loan is due.", &[]);
        defines("It goes to one city (the Hague).", &[]);
        defines("(1) Acme (Holdings) Ltd, of Leeds.\nThe Holdings are sold.", &[]);
    }

    #[test]
    fn so_does_referring_to_it() {
        defines("The yard is referred to as the Site. The Site is fenced.", &["Site"]);
        defines("It is a tax often referred to as Duty. No Duty is due.", &[]);
    }
}
