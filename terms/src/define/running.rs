//! A term in running text with neither quotes nor bold: `For these purposes, Cause shall mean`
//! and `hereinafter referred to as the Tenant`.

use super::unquoted::may_be_term;
use super::verb::Verb;
use super::{Form, Verdict};
use crate::text::phrases::{DETERMINERS, run_from, run_to};
use crate::text::{self, list};

/// ` mean` stands at each of `verbs`, and `ereinafter` at each of `namings`.
pub(super) fn terms(
    body: &str,
    verbs: impl Iterator<Item = usize>,
    namings: impl Iterator<Item = usize>,
) -> impl Iterator<Item = (&str, Verdict<'_>)> {
    let defined = verbs.filter_map(|at| {
        let (before, after) = body.split_at(at);
        let subject = text::trail(before, list! { "shall" "will" });
        let term = run_to(subject.unwrap_or(before), list! { "of" });
        let term = text::lead(term, list! { "the" "an" }).map_or(term, str::trim_start);
        let lead_in = text::up_to(before, term);
        let lead_in = text::trail(lead_in, list! { "the" "a" "an" }).unwrap_or(lead_in).trim_end();
        let is_subject = lead_in.ends_with(['.', ',', ';', ':'])
            || text::trail(lead_in, list! { "the term" "where" }).is_some()
            || !lead_in.is_empty() && lead_in.trim_matches('*').is_empty();
        let has_verb = Verb::at(after) == Some(Verb::Means)
            && (subject.is_some() || after.starts_with(" means"));
        let is_sentence = text::lead(term, DETERMINERS).is_some()
            || text::lead(after, list! { "means that" "mean that" }).is_some();
        (is_subject && has_verb && !is_sentence).then(|| (term, Verdict::if_used(Form::Entry)))
    });
    let named = namings.filter_map(|at| {
        const NAMING: text::List =
            list! { "referred to as" "called" "known as" "collectively" "the" ":" "," };
        let term = run_from(text::skip(text::first_word(&body[at..]).1, NAMING), list! {});
        let after = &body[text::offset_in(body, term) + term.len()..];
        after.starts_with([')', ',', '.', ';']).then(|| (term, Verdict::firm(Form::Inline)))
    });
    defined.chain(named).filter(|(term, _)| may_be_term(term))
}

#[cfg(test)]
mod tests {
    use crate::testing::defines;

    #[test]
    fn plain_capitals_are_defined_by_plain_words() {
        defines("It ends for Cause. For these purposes, Cause shall mean fraud.", &["Cause"]);
        defines("Bolt Ltd (hereinafter referred to as the Tenant) pays.", &["Tenant"]);
    }

    #[test]
    fn other_sentences_define_nothing() {
        defines("It is late. This means that the Buyer pays, as hereinafter provided.", &[]);
    }

    #[test]
    fn an_article_is_no_part_of_the_term() {
        defines("It may end on an Exit Event. An Exit Event means a sale.", &["Exit Event"]);
        defines("It is an Exit Event. An Exit Event means that it ends.", &[]);
    }

    #[test]
    fn a_comma_or_where_may_lead_in() {
        defines("Briefly, a Site means a yard. Each Site is fenced.", &["Site"]);
        defines("It pays the Fee, where Fee means ten pounds.", &["Fee"]);
    }
}
