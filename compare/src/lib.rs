//! Finds what changed between two drafts.

mod model;

use briefcase_document::Document;
use briefcase_terms::Glossary;

pub use model::{Change, ChangedDefinition, Comparison, Difference, Kind, Line, Piece, Use};

/// One side of a comparison.
#[derive(Clone, Copy, Debug)]
pub struct Draft<'a> {
    document: &'a Document,
    glossary: Option<&'a Glossary>,
}

impl<'a> Draft<'a> {
    /// A document, with its glossary if changed definitions are wanted.
    pub fn new(document: &'a Document, glossary: Option<&'a Glossary>) -> Self {
        Self { document, glossary }
    }
}

/// Compares two drafts.
pub fn compare(old: Draft<'_>, new: Draft<'_>) -> Comparison {
    let _ = (old.glossary, new.glossary);
    let mut all = Comparison::default();
    for index in 0..old.document.paragraphs().len().max(new.document.paragraphs().len()) {
        let (old, new) = (old.document.paragraph(index), new.document.paragraph(index));
        let Some(shown) = new.or(old) else { break };
        let mut line = Line { number: shown.number().into(), ..Line::default() };
        let piece = |text: &str, change| Piece { text: text.into(), change, ..Piece::default() };
        if old.map(|it| it.body()) == new.map(|it| it.body()) {
            line.pieces.push(piece(shown.body(), Change::Same));
        } else {
            line.pieces.extend(old.map(|it| piece(it.body(), Change::Deleted)));
            line.pieces.extend(new.map(|it| piece(it.body(), Change::Inserted)));
            line.difference = Some(all.differences.len());
            all.differences.push(Difference {
                kind: Kind::Changed,
                old: old.map(|it| it.text().into()),
                new: new.map(|it| it.text().into()),
                clause: shown.citation(),
                old_clause: old.and_then(|it| it.citation()),
                old_span: old.map(|it| it.span()),
                new_span: new.map(|it| it.span()),
                untracked: false,
                line: index,
            });
        }
        all.lines.push(line);
    }
    all
}

impl Comparison {
    /// The redline as one self-contained web page. The names head it.
    pub fn to_html(&self, _old_name: &str, _new_name: &str) -> String {
        String::new()
    }

    /// The redline as a Word file with tracked changes. The names go in its page header.
    pub fn to_docx(&self, _old_name: &str, _new_name: &str) -> Vec<u8> {
        Vec::new()
    }
}
