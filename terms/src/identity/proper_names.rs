//! Tells the names of people, firms, places, laws and offices from terms.

use super::{COMPANIES, MONTHS, STATUTES};
use crate::text::{self, List, list};

/// A phrase with one of these words is a name.
const NAMING: List = list! {
    "monday" "tuesday" "wednesday" "thursday" "friday" "saturday" "sunday" "christmas" "easter"
    "mr" "mrs" "ms" "dr" "sir" "majesty" "royal" "crown" "united" "kingdom" "states" "america"
    "american" "england" "english" "wales" "scotland" "scottish" "ireland" "britain" "british"
    "europe" "european" "canada" "canadian" "swiss" "french" "german" "london" "york" "delaware"
    "california" "republic" "commonwealth" "federal" "national" "international" "world" "court"
    "courts" "tribunal" "university" "institute" "association" "chamber" "ministry" "department"
    "commission" "commissioner" "council" "parliament" "congress" "treasury" "cabinet" "bureau"
    "street" "avenue" "road" "county" "city" "district" "province" "island" "islands" "north"
    "south" "east" "west" "internet" "web" "microsoft" "google" "apple" "amazon" "iso"
    "clause" "clauses" "section" "sections" "paragraph" "paragraphs" "article" "articles"
    "schedule" "schedules" "exhibit" "exhibits" "annex" "annexes" "appendix" "part" "parts"
    "recital" "recitals" "preamble" "chapter" "table" "attachment" "subsection"
};
/// So is one that ends with one of these: a post, a public body, or a word that needs no defining.
const ENDINGS: List = list! {
    "officer" "officers" "president" "secretary" "director" "directors" "chairman" "chair"
    "manager" "counsel" "treasurer" "general" "executive" "office" "agency" "administration"
    "government" "state" "union" "exchange" "bank" "board" "company" "co" "group" "partners"
    "holdings" "party" "parties" "dollars" "sterling" "euro" "euros" "time" "guidelines" "guide"
    "handbook" "manual" "incorporation" "bylaws" "god" "standard" "standards" "scheme" "centre"
    "center" "playbook" "framework" "committee" "partner" "index" "page" "dept" "guidance" "library"
    "platform"
    "registry" "regulator" "ombudsman" "inspectorate"
};

/// Public bodies whose last word alone could be a contract's own term.
const BODIES: List =
    list! { "revenue service" "postal service" "takeover panel" "companies house" };

/// Taxes, rates and papers that the law or a market has named.
const PUBLIC_THINGS: List = list! {
    "income tax" "corporation tax" "capital gains tax" "value added tax" "stamp duty"
    "social security" "offered rate" "overnight financing rate" "power of attorney"
};

/// Whether the capitalised words `run`, with `after` behind them, are a name.
pub(crate) fn is_name(run: &str, after: &str) -> bool {
    let has = |list: List| run.split([' ', '-']).any(|word| text::is_in(word, list));
    let next = after.trim_start_matches([' ', ',']);
    has(NAMING)
        || has(MONTHS)
        || run.ends_with("Authority") && run.split(' ').count() > 2
        || text::trail(run, PUBLIC_THINGS).is_some()
        || has(STATUTES)
        || has(COMPANIES)
        || text::is_in(text::last_word(run).1, ENDINGS)
        || text::trail(run, BODIES).is_some()
        || text::lead(next, COMPANIES).is_some() && text::is_capitalised(next)
        || after.starts_with(['®', '™'])
        || after.starts_with("(R)")
}
