//! Clause references: reads them, and finds what they refer to.

mod outline;
mod parse;

use briefcase_document::{Document, Span};
use serde::{Deserialize, Serialize};

use crate::identity::{Kind, Mentions, Tie};
use crate::link::{Goal, Link};
use crate::text::key::Key;
use crate::{text, uses};
pub(crate) use outline::Outline;
pub(crate) use parse::{division_at, roman};

/// The word that a reference starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Word {
    Clause,
    Paragraph,
    Section,
    Article,
    /// A schedule, annex, exhibit, appendix or part.
    Division,
}

/// The name of a schedule or a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Division {
    /// Of `Joint Schedule 1`.
    pub full: Key,
    /// Of `Schedule 1`.
    pub bare: Key,
}

/// Which document a reference says that its target is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Whose {
    Unsaid,
    /// `this clause 4`, `clause 4 above`
    Own,
    /// The document with this index among the mentions.
    Named(u8),
    /// Not this one, by the way that the document cites: `Clause 4`, in a schedule of paragraphs.
    Principal,
}

/// A reference that its own document does not settle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Reference {
    pub span: Span,
    pub word: Word,
    /// `7.2(a)`; empty for a schedule or part.
    pub number: Box<str>,
    /// The schedules and parts that it names, innermost first.
    pub divisions: Box<[Division]>,
    pub whose: Whose,
}

/// Links the references that lead within the document, and returns the others too.
pub(crate) fn references<'a>(
    document: &'a Document,
    contents: &[Span],
    kind: Kind,
    label: Option<Division>,
    mentions: &mut Mentions<'a>,
) -> (Vec<Link>, Vec<Reference>) {
    let citations = parse::citations(document);
    if citations.is_empty() {
        return Default::default();
    }
    let outline = Outline::new(document, label);
    let has_paragraphs = citations.iter().any(|c| c.reference.word == Word::Paragraph);
    let clauses_are_outside = kind == Kind::Schedule && has_paragraphs;
    let (mut links, mut open) = (Vec::<Link>::new(), Vec::new());
    let mut next = 0;
    for parse::Citation { mut reference, name } in citations {
        let span = reference.span;
        if span.start < next || uses::is_within(contents, span.start) {
            continue;
        }
        next = span.end;
        if let Some(name) = name {
            let Some(whose) = mentions.whose(name) else { continue };
            reference.whose = whose;
        }
        let is_outside = kind == Kind::Amendment
            || clauses_are_outside
                && reference.word == Word::Clause
                && reference.divisions.is_empty();
        if reference.whose == Whose::Unsaid && is_outside {
            reference.whose = Whose::Principal;
        }
        if matches!(reference.whose, Whose::Unsaid | Whose::Own) {
            match outline.find(&reference, Some(span.start)) {
                // A heading does not refer to itself.
                Some(goal) if outline.is_heading_of(goal, span) => continue,
                Some(goal) => {
                    links.push(Link::new(span, 0, goal));
                    continue;
                }
                None if reference.number.starts_with('(') => continue,
                None => {}
            }
        }
        if matches!(reference.whose, Whose::Unsaid | Whose::Principal)
            && let Some(outer) = reference.divisions.last()
        {
            let is_heading = reference.number.is_empty()
                && text::before(document.text(), span.start, 4).is_empty();
            if !is_heading {
                mentions.add_division(*outer, span, Tie::Cites);
            }
        }
        open.push(reference);
    }
    (links, open)
}

impl Goal {
    /// The text that a reference with this goal leads to.
    pub(crate) fn place(self, document: &Document) -> Span {
        match self {
            Self::Clause(index) => document.clause(index.into()).map(|clause| clause.span()),
            _ => document.parts().next().map(|body| body.span()),
        }
        .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::targets;

    const DEED: &str = "1. Price\n1.1 It is due:\n(a) in May; and\n(b) in June.\n1.2 It is (i) fair and (ii) final.\n2. Tax\n";
    const SCHEDULE: &str = "\nSchedule 1\nPart A\n1. Sites\n2. Plans\nPart B\n1. Staff\n";

    #[track_caller]
    fn check(sentence: &str, expected: &[&str]) {
        assert_eq!(targets(&format!("{DEED}2.1 {sentence}{SCHEDULE}")), expected);
    }

    #[test]
    fn a_reference_leads_to_its_clause() {
        check("See clause 1.1(a).", &["clause 1.1(a) > (a) in May; and"]);
        check(
            "See Section 1.01 (b) and § 2.",
            &["Section 1.01 (b) > (b) in June.", "§ 2 > 2. Tax"],
        );
        check("See clause 1.2(ii).", &["clause 1.2(ii) > 1.2 It is (i) fair and (ii) final."]);
    }

    #[test]
    fn each_number_of_a_list_leads_somewhere() {
        check("See Sections 1 (Price) and 2.", &["Sections 1 > 1. Price", "2 > 2. Tax"]);
        check(
            "See clause 1.1(a) or (b).",
            &["clause 1.1(a) > (a) in May; and", "(b) > (b) in June."],
        );
        check("Under clause 1, 2 days are allowed.", &["clause 1 > 1. Price"]);
    }

    #[test]
    fn a_label_alone_takes_the_number_before_it() {
        let deed = "1. Price\n1.1 It is due:\n(a) in May;\n(b) in June; or\n(c) in July.\n2. ";
        let both = ["clause 1.1(a) > (a) in May;", "(c) > (c) in July."];
        for sentence in [
            "See clause 1.1(a) or (c).",
            "If clause 1.1(a) or (c) applies, it pays.",
            "Under clause 1.1(a) or (c) the buyer pays.",
            "A sum under clause 1.1(a) or (c) must be paid.",
        ] {
            assert_eq!(targets(&format!("{deed}{sentence}")), both, "in {sentence}");
        }
        for sentence in [
            "It may (a) wait, (b) pay under clause 1.1(a) or (c) leave.",
            "It may (i) pay under clause 1.1(a) or (ii) leave.",
        ] {
            assert_eq!(targets(&format!("{deed}{sentence}")), both[..1], "in {sentence}");
        }
    }

    #[test]
    fn schedules_and_parts_narrow_the_search() {
        check(
            "See paragraph 1 of Part B of Schedule 1.",
            &["paragraph 1 > 1. Staff", "Part B > Part B", "Schedule 1 > Schedule 1"],
        );
    }

    #[test]
    fn in_a_schedule_a_paragraph_is_its_own_and_a_clause_the_bodys() {
        let text = format!("{DEED}{SCHEDULE}2. See paragraph 1 and clause 1.");
        assert_eq!(targets(&text), ["paragraph 1 > 1. Staff", "clause 1 > 1. Price"]);
    }

    #[test]
    fn statutes_and_other_agreements_lead_nowhere_here() {
        check(
            "See section 1 of the Companies Act 2006, Code Section 2 and clause 2 of the Lease.",
            &[],
        );
    }
}
