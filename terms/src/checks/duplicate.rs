//! One term defined twice in one scope.

use ahash::AHashMap;

use super::{Proof, whereabouts};
use crate::Definition;
use crate::definition::Form;
use crate::identity::Kind;
use crate::text::{self, key::Key, list};

pub(super) fn check(proof: &mut Proof<'_>) {
    let is_amendment = proof.glossary.identity.kind == Kind::Amendment;
    let mut first = AHashMap::new();
    for definition in proof.glossary.definitions() {
        // An amendment quotes the old words and the new, brackets and all.
        let counts =
            definition.form == Form::Entry || definition.form == Form::Inline && !is_amendment;
        if !counts || definition.pointer.is_some() {
            continue;
        }
        let scope = definition.scope.unwrap_or(definition.home);
        let earlier: &Definition =
            first.entry((Key::exact(definition.term()), scope)).or_insert(definition);
        if earlier.span != definition.span && !is_excused(proof, earlier, definition) {
            let place = whereabouts(proof.document, earlier.span.start);
            proof.report_definition(
                definition,
                format!("“{}” is already defined {place}.", definition.term()),
            );
        }
    }
}

fn is_excused(proof: &Proof<'_>, earlier: &Definition, later: &Definition) -> bool {
    let paragraph = |d: &Definition| proof.document.paragraph_at(d.span.start);
    // An entry that says where else the term is explained is a pointer in other words.
    let points = |d: &Definition| {
        let cites = proof.links(d.meaning).iter().any(|link| link.definition().is_none());
        d.is_listed
            && (cites
                || text::has(
                    proof.document.slice(d.meaning),
                    list! { "preamble" "recital" "recitals" "above" },
                ))
    };
    // A cover page sums up what follows it.
    let is_on_cover = earlier.form == Form::Inline
        && paragraph(earlier).is_some_and(|p| p.cell().is_some() && p.clause().is_none());
    let is_together = paragraph(earlier).map(|p| p.index()) == paragraph(later).map(|p| p.index())
        && earlier.form == Form::Inline;
    // A form may offer one clause in several versions.
    let lead_in = |d: &Definition| text::before(proof.text, d.span.start, 48);
    let is_alternative = later.form == Form::Inline && lead_in(earlier) == lead_in(later);
    let is_optional = |d: &Definition| super::is_in_brackets(proof.text, d.span.start);
    earlier.form != later.form && (points(earlier) || points(later))
        || is_on_cover
        || is_together
        || is_alternative
        || is_optional(earlier) && is_optional(later)
}

#[cfg(test)]
mod tests {
    use crate::Rule::Duplicate;
    use crate::testing::reports;

    #[test]
    fn the_second_definition_is_reported() {
        reports(Duplicate, "1. \"Fee\" means $1.\n2. \"Fee\" means $2.", &["Fee"]);
    }

    #[test]
    fn a_pointer_a_plural_and_a_schedules_own_meaning_are_no_duplicates() {
        reports(
            Duplicate,
            "1. \"Fee\" has the meaning given in clause 2.\n2. It pays $1 (the \"Fee\").",
            &[],
        );
        reports(Duplicate, "1. \"Party\" means either.\n2. \"Parties\" means both.", &[]);
        reports(Duplicate, "1. \"Fee\" means $1.\nSchedule 1\n1. \"Fee\" means $2.", &[]);
    }
}
