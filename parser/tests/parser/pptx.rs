//! PowerPoint presentations.

use crate::compound::{compound, wrapped};
use crate::support::*;
use crate::xlsx::Members;

fn shape(placeholder: &str, paragraphs: &str) -> String {
    format!(
        "<p:sp><p:nvSpPr><p:nvPr>{placeholder}</p:nvPr></p:nvSpPr><p:txBody>{paragraphs}</p:txBody></p:sp>"
    )
}

fn text(properties: &str, text: &str) -> String {
    format!("<a:p><a:pPr>{properties}</a:pPr><a:r><a:t>{text}</a:t></a:r></a:p>")
}

/// Two slides, shown in another order than that of their names. The first has `shapes`.
fn deck(shapes: &str) -> Members {
    let order = r#"<p:presentation><p:sldIdLst><p:sldId id="1" r:id="b"/><p:sldId id="2" r:id="a"/></p:sldIdLst></p:presentation>"#;
    let links = link("a", "slide", "slides/slide1.xml") + &link("b", "slide", "slides/slide2.xml");
    vec![
        ("_rels/.rels", relationships(&link("p", "officeDocument", "ppt/presentation.xml"))),
        ("ppt/presentation.xml", order.into()),
        ("ppt/_rels/presentation.xml.rels", relationships(&links)),
        ("ppt/slides/slide1.xml", format!("<p:sld>{}</p:sld>", shape("", &text("", "The end")))),
        ("ppt/slides/slide2.xml", format!("<p:sld>{shapes}</p:sld>")),
    ]
}

/// A deck with a title, a list of so many items, and a table.
pub fn agenda(items: usize) -> Members {
    let cell = |words| format!("<a:tc><a:txBody>{}</a:txBody></a:tc>", text("", words));
    deck(
        &[
            shape(r#"<p:ph type="title"/>"#, &text("", "Terms")),
            shape("", &text(r#"<a:buAutoNum type="alphaLcParenBoth"/>"#, "Price").repeat(items)),
            shape(r#"<p:ph type="sldNum"/>"#, &text("", "1")),
            format!(
                "<p:graphicFrame><a:tbl><a:tr>{}{}</a:tr></a:tbl></p:graphicFrame>",
                cell("Cap"),
                cell("£5m")
            ),
        ]
        .concat(),
    )
}

#[test]
fn slides_are_pages_in_the_order_shown() {
    let document = read("a.pptx", zip(&agenda(2)));
    assert_eq!(
        cells(&document),
        ["Terms", "(a) Price", "(b) Price", "0.0 Cap", "0.1 £5m", "The end"]
    );
    let pages: Vec<_> =
        document.paragraphs().filter_map(|p| document.page_at(p.span().start)).collect();
    assert_eq!(pages, [0, 0, 0, 0, 0, 1]);
}

#[test]
fn notes_comments_and_pasted_files_are_read() {
    let links = [
        link("n", "notesSlide", "../notes.xml"),
        link("c", "comments", "../comments.xml"),
        link("o", "oleObject", "../object.bin"),
        link("p", "oleObject", "../add-in.bin"),
    ];
    let mut members: Vec<(_, Vec<u8>)> =
        deck("").into_iter().map(|(name, xml)| (name, xml.into())).collect();
    members.extend([
        ("ppt/slides/_rels/slide2.xml.rels", relationships(&links.concat()).into()),
        (
            "ppt/notes.xml",
            format!("<p:notes>{}</p:notes>", shape("", &text("", "Say less"))).into(),
        ),
        ("ppt/comments.xml", "<p:cmLst><p:cm><p:text>Agreed</p:text></p:cm></p:cmLst>".into()),
        ("ppt/object.bin", compound(&[("\u{1}Ole10Native", wrapped("a.txt", "Pasted."))])),
        ("ppt/add-in.bin", compound(&[("Settings", vec![1])])),
    ]);
    let document = read("a.pptx", zip(&members));
    assert_eq!(
        marked(&document),
        ["The end", "Footnote 1: Say less", "Comment: Agreed", "a.txt: Pasted."]
    );
    assert_eq!(document.warnings().len(), 0);
}

#[test]
fn a_lost_slide_leaves_the_others_with_a_warning() {
    let document = read("a.pptx", zip(&deck("")[..4]));
    assert_eq!(lines(&document), ["The end"]);
    assert_eq!(warnings(&document), ["the file is damaged, so some of the slides may be missing"]);
}
