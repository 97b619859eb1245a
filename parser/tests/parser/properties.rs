//! What holds for every input, tried on seeded random ones.

use briefcase_document::Document;
use briefcase_parser::parse;
use fastrand::Rng;

use crate::numbering::{clauses, in_list};
use crate::support::*;

const SEEDS: std::ops::Range<u64> = 0..300;

const TEXT: &str = "1.|1.1|1.2|2|(a)|(b)|(i)|(ii)|A.|II -|Section 2.1|ARTICLE I:|Schedule 1|Part A|\
    Annex A1|CONTENTS|.... 4|The Buyer pays.|and|;|:|-|é|“Fee”|§|\u{a0}|\t| | | |\n|\n|\n\n|\r|>";
const DOCX: &str = "<p>|</p>|<p><r><t>|</t></r></p>|<r>|</r>|<t>|</t>|<tbl><tr><tc>|</tc>|</tbl>|\
    <del>|</del>|<br/>|<p><pPr><numPr><ilvl val='1'/><numId val='1'/></numPr><rPr><vanish/></rPr></pPr>|\
    <r><fldChar fldCharType='begin'/></r>|<r><fldChar fldCharType='end'/></r>|\
    <r><footnoteReference id='1'/></r>|<r><pict><txbxContent>|<r><footnote>|<|/>|<!--|&#|'|<é:é é='";
const ODT: &str = "<text:p>|</text:p>|<text:h>|<text:list><text:list-item>|</text:list-item>|\
    <text:note>|<draw:frame>|<table:table><table:table-row><table:table-cell>|<text:s/>|</x>|</x>";
const RTF: &str = r"{|{|}|}|\par |\cell |\row |\u-3|\'e9|\'|\bin9 |\*|\footnote |\header |\v |\deleted |\listtext |\ls1 |\fonttbl |\fldinst SYMBOL 9|\listtable\listlevel\leveltext";
const HTML: &str = "<p>|</p>|<ol>|<li>|</ol>|<table>|<tr>|<td>|</table>|<pre>|<b>|</b>|<br>|<del>|<style>|</style>|&amp|<";
const MARKDOWN: &str = "# |* |1. |    |**|`|```|> |[^a]|[a]: |<b>|<p>|---";

/// Pieces of markup and of contract text, in any order.
fn jumble(markup: &str, random: &mut Rng) -> String {
    let pieces = [markup, TEXT].map(|pieces| pieces.split('|').collect::<Vec<_>>());
    let len = random.usize(..80);
    let mut piece = || {
        let pieces = &pieces[random.usize(..2)];
        pieces[random.usize(..pieces.len())]
    };
    std::iter::repeat_with(&mut piece).take(len).collect()
}

/// Any file gives a valid document or a reason, and the same each time.
#[track_caller]
fn check_sound(name: &str, file: &[u8], seed: u64) {
    let result = std::panic::catch_unwind(|| parse(name, file));
    let result = result.unwrap_or_else(|_| panic!("{name}, seed {seed}"));
    assert_eq!(result, parse(name, file), "{name}, seed {seed}");
    match result {
        Ok(document) => assert!(
            Document::from_bytes(document.as_bytes().clone()).is_ok(),
            "{name}, seed {seed}"
        ),
        Err(error) => assert!(error.reason.starts_with(char::is_lowercase), "{name}, seed {seed}"),
    }
}

#[test]
fn jumbled_markup_gives_a_valid_document() {
    for seed in SEEDS {
        let random = &mut Rng::with_seed(seed);
        check_sound(
            "a.docx",
            &Docx::new(&jumble(DOCX, random)).part("numbering", &clauses()).bytes(),
            seed,
        );
        check_sound("a.odt", &crate::odt::odt("", &jumble(ODT, random)), seed);
        check_sound("a.rtf", format!(r"{{\rtf1{}", jumble(RTF, random)).as_bytes(), seed);
        check_sound("a.htm", jumble(HTML, random).as_bytes(), seed);
        check_sound("a.md", jumble(MARKDOWN, random).as_bytes(), seed);
    }
}

#[test]
fn a_changed_byte_never_changes_a_docx_silently() {
    let body = p_with(&in_list(1, 0), "The Buyer pays.") + &p("So it is agreed.");
    let sound = Docx::new(&body).part("numbering", &clauses()).part("header", &p("Draft")).bytes();
    let expected = read("a.docx", &sound);
    for seed in SEEDS {
        let (random, mut file) = (&mut Rng::with_seed(seed), sound.clone());
        file[random.usize(4..sound.len())] ^= random.u8(1..);
        check_sound("a.docx", &file, seed);
        let (slim, ..) = crate::ranged::fetch(&file);
        for document in [Some(file), slim].iter().flatten().flat_map(|file| parse("a.docx", file)) {
            assert!(
                document.text() == expected.text() || document.warnings().len() > 0,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn plain_text_loses_no_letter_or_digit() {
    let letters = |text: &str| {
        let mut letters: Vec<_> = text.chars().filter(|c| c.is_alphanumeric()).collect();
        letters.sort_unstable();
        letters
    };
    for seed in SEEDS {
        let text = jumble(TEXT, &mut Rng::with_seed(seed));
        check_sound("a.txt", text.as_bytes(), seed);
        assert_eq!(letters(read("a.txt", &text).text()), letters(&text), "seed {seed}");
    }
}

#[test]
fn where_word_cuts_its_runs_makes_no_difference() {
    for seed in SEEDS {
        let random = &mut Rng::with_seed(seed);
        let text = jumble(TEXT, random);
        let whole: String = text.lines().map(p).collect();
        let mut cut = |c: char| {
            if random.bool() { format!("</t></r><proofErr/><r><t>{c}") } else { c.into() }
        };
        let pieces: String =
            text.lines().map(|line| p(&line.chars().map(&mut cut).collect::<String>())).collect();
        assert_eq!(Docx::new(&pieces).parse(), Docx::new(&whole).parse(), "seed {seed}");
    }
}
