//! Footnotes, endnotes and comments: their references, numbers and parts.

use ahash::AHashMap;
use briefcase_document::{PartId, PartKind};

use super::lists::read_format;
use super::properties::is_true;
use super::story::Story;
use crate::numbering::NumberFormat;
use crate::xml::{Tag, Xml};

/// The notes of one kind.
pub(super) struct Notes<'a> {
    kind: PartKind,
    /// Each note's part; `None` if its reference is deleted or hidden.
    parts: AHashMap<&'a str, Option<PartId>>,
    format: NumberFormat,
    next: u32,
    /// Each comment's author.
    authors: AHashMap<&'a str, &'a str>,
}

impl<'a> Notes<'a> {
    /// `own` is the notes' part and `body` the main one, whose sections say how they are numbered.
    pub fn new(kind: PartKind, own: &'a str, body: &str) -> Self {
        let (parts, authors) = Default::default();
        let mut notes = Self { kind, parts, format: NumberFormat::Decimal, next: 1, authors };
        if kind == PartKind::Endnote {
            notes.format = NumberFormat::LowerRoman;
        }
        match kind {
            _ if own.is_empty() => {}
            PartKind::Footnote => notes.read_numbering(body, "w:footnotePr"),
            PartKind::Endnote => notes.read_numbering(body, "w:endnotePr"),
            _ => notes.read_authors(own),
        }
        notes
    }

    fn next_number(&mut self) -> String {
        let number = self.format.show(self.next);
        self.next = self.next.saturating_add(1);
        number
    }

    fn read_numbering(&mut self, body: &str, element: &str) {
        let Some(mut xml) = Xml::at_element(body, element) else { return };
        let Some(root) = xml.root() else { return };
        while let Some(tag) = xml.child(&root) {
            match tag.name {
                "numFmt" => self.format = read_format(&tag),
                "numStart" => self.next = tag.number("val").unwrap_or(1),
                _ => {}
            }
        }
    }

    fn read_authors(&mut self, comments: &'a str) {
        let mut xml = Xml::new(comments);
        let Some(root) = xml.root() else { return };
        while let Some(tag) = xml.child(&root) {
            self.authors.extend(tag.raw("id").zip(tag.raw("author")));
        }
    }
}

impl<'a> Story<'a, '_> {
    /// Reads a reference to the note with this index among `self.notes`.
    pub fn note_reference(&mut self, index: usize, tag: &Tag<'a>, is_shown: bool) {
        let (notes, Some(id)) = (&mut self.notes[index], tag.raw("id")) else { return };
        let is_comment = notes.kind == PartKind::Comment;
        if notes.parts.contains_key(id) {
            return;
        } else if !is_shown && !is_comment {
            notes.parts.insert(id, None);
            return;
        }
        let mut number = String::new();
        if !is_comment && !tag.raw("customMarkFollows").is_some_and(is_true) {
            number = notes.next_number();
        }
        let author = notes.authors.get(id).map(|author| crate::xml::unescape(author));
        let part = self.draft.add_part(notes.kind, author.as_deref().unwrap_or(&number));
        notes.parts.insert(id, Some(part));
        self.line.refer(&number, part);
    }

    /// Reads a note that stands where it is referred to, as in Word 2003's XML.
    pub fn inline_note(&mut self, index: usize, xml: &mut Xml<'a>, element: &Tag<'a>) {
        let notes = &mut self.notes[index];
        let number =
            if notes.kind == PartKind::Comment { String::new() } else { notes.next_number() };
        let author = element.attribute("author");
        let part = self.draft.add_part(notes.kind, author.as_deref().unwrap_or(&number));
        self.line.refer(&number, part);
        self.unread_notes.push((part, xml.clone(), *element));
    }

    /// Reads the part that holds the notes with this index. A note whose reference was lost to
    /// damage is kept.
    pub fn read_notes(&mut self, index: usize, xml: &mut Xml<'a>) {
        let Some(root) = xml.root() else { return };
        while let Some(tag) = xml.child(&root) {
            let notes = &self.notes[index];
            let part = match tag.raw("id").and_then(|id| notes.parts.get(id)) {
                Some(&Some(part)) => part,
                None if tag.raw("type").is_none_or(|kind| kind == "normal") => {
                    self.draft.add_part(notes.kind, &tag.attribute("author").unwrap_or_default())
                }
                _ => continue,
            };
            self.read_part(part, xml, &tag);
        }
    }
}
