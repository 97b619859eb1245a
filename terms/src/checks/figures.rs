//! `thirty (13) days`: words and figures that disagree.

use briefcase_document::Span;

use super::Proof;
use crate::text::{self, List, list};

const UNITS: List = list! {
    "zero" "one" "two" "three" "four" "five" "six" "seven" "eight" "nine" "ten" "eleven" "twelve"
    "thirteen" "fourteen" "fifteen" "sixteen" "seventeen" "eighteen" "nineteen"
};
const TENS: List = list! { "twenty" "thirty" "forty" "fifty" "sixty" "seventy" "eighty" "ninety" };
const SCALES: [(&str, u64); 4] =
    [("hundred", 100), ("thousand", 1_000), ("million", 1_000_000), ("billion", 1_000_000_000)];
/// What may stand between the words and the figure.
const MEASURES: List = list! {
    "percent" "per cent" "per cent." "us dollars" "u.s. dollars" "united states dollars" "dollars"
    "pounds sterling" "pounds" "euros" "euro"
};

pub(super) fn check(proof: &mut Proof<'_>) {
    for paragraph in proof.paragraphs() {
        for (_, bracket) in paragraph.body().match_indices('(') {
            let open = proof.span_of(bracket);
            let Some((inside, _)) = text::after(proof.text, open.end, 90).split_once(')') else {
                continue;
            };
            let before = text::before(proof.text, open.start, 120).trim_end();
            let pair = match figure(inside) {
                Some(figure) => words(before).map(|(start, value)| (start, value, figure)),
                None => words(inside)
                    .filter(|(start, _)| start.len() == inside.trim().len())
                    .and_then(|(_, value)| {
                        let last = before.rsplit(' ').next()?;
                        Some((last, value, figure(last)?))
                    }),
            };
            if let Some((start, value, figure)) = pair.filter(|&(_, value, figure)| value != figure)
            {
                let span = Span::new(proof.span_of(start).start, proof.span_of(inside).end + 1);
                let message = format!(
                    "The words say {value} but the figure says {figure}: “{}”.",
                    proof.quote(span)
                );
                proof.report(span, None, message);
            }
        }
    }
}

/// A whole number in figures, with any sign of money or percentage.
fn figure(text: &str) -> Option<u64> {
    let text = text
        .trim()
        .trim_start_matches("USD")
        .trim_start_matches("US")
        .trim_matches(['$', '£', '€', '%', ' ']);
    let whole = text.strip_suffix(".00").unwrap_or(text);
    let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
    whole.replace(',', "").parse().ok().filter(|_| is_grouped)
}

pub(super) fn value(word: &str) -> Option<u64> {
    let place = |list: List| {
        list.iter().position(|listed| listed.eq_ignore_ascii_case(word)).map(|at| at as u64)
    };
    let scale =
        || SCALES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, scale)| scale);
    place(UNITS).or_else(|| place(TENS).map(|at| 20 + 10 * at)).or_else(scale)
}

/// The number in words that `text` ends with: the text from its first word on, and its value.
fn words(text: &str) -> Option<(&str, u64)> {
    let mut rest = text::trail(text, MEASURES).unwrap_or(text);
    let (mut values, mut start) = (Vec::new(), text.len());
    loop {
        let (mut earlier, mut word) = text::last_word(rest.trim_end_matches(['-', '‑', ' ']));
        // `one hundred and five`, but not `between two and five`
        let is_joined =
            word.eq_ignore_ascii_case("and") || word.is_empty() && earlier.ends_with(',');
        if is_joined && !values.is_empty() {
            (earlier, word) = text::last_word(earlier.trim_end_matches(','));
        }
        // `two thirty-day periods` holds two numbers.
        let fits = |&value: &u64| match values.last() {
            None => !is_joined,
            Some(_) if value >= 100 => true,
            Some(&next) => !is_joined && (next >= 100 || value >= 20 && next < 10),
        };
        let Some(value) = value(word).filter(fits) else {
            let is_fraction = text::is_in(word, list! { "point" "half" })
                || text::has(text::tail(rest, 24), list! { "dollars and" "pounds and" });
            if is_fraction {
                return None;
            }
            break;
        };
        values.push(value);
        (rest, start) = (earlier, earlier.len());
    }
    // `$2 million (2,000,000)` has no number in words.
    values.last().filter(|&&first| first < 100)?;
    let (mut total, mut group) = (0u64, 0u64);
    for value in values.into_iter().rev() {
        match value {
            100 => group = group.checked_mul(100)?,
            1_000.. => total = total.checked_add(std::mem::take(&mut group).checked_mul(value)?)?,
            _ => group = group.checked_add(value)?,
        }
    }
    Some((text[start..].trim_end(), total.checked_add(group)?))
}

#[cfg(test)]
mod tests {
    use crate::Rule::Figures;
    use crate::testing::reports;

    #[test]
    fn a_disagreement_is_reported() {
        for words in [
            "thirty (13)",
            "30 (thirteen)",
            "five percent (6%)",
            "Two Thousand Dollars ($20,000.00)",
        ] {
            reports(Figures, &format!("It is {words} in all."), &[words]);
        }
    }

    #[test]
    fn agreement_and_fractions_are_not() {
        for words in [
            "one hundred and twenty-five (125)",
            "between two and five (5)",
            "two thirty (30)",
            "one million, two hundred thousand pounds (£1,200,000)",
            "two and one-half percent (2.5%)",
            "$2 million (2,000,000)",
        ] {
            reports(Figures, &format!("It is {words} in all."), &[]);
        }
    }
}
