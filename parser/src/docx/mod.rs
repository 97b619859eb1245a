//! Word 2007 and later: one pass over each part that holds text.

mod fields;
mod lists;
mod notes;
mod properties;
mod runs;
mod single;
mod story;
mod styles;
mod tables;

use ahash::{AHashMap, AHashSet};
use briefcase_document::{Draft, Format, Layout, PartId, PartKind, Style, WarningKind};

use crate::line::Margins;
use crate::names::has_extension;
use crate::package::Relationship;
use crate::xml::Xml;
use crate::zip::Zip;
use crate::{Context, ErrorKind, ParseError};
use notes::Notes;
pub(crate) use single::read as read_single;
use story::Story;

/// Each kind of note with its relationship, in the order of [`Story::notes`].
const NOTES: [(PartKind, &str); 3] = [
    (PartKind::Footnote, "footnotes"),
    (PartKind::Endnote, "endnotes"),
    (PartKind::Comment, "comments"),
];

/// Whether a part with this name is a document of its own, which another reader must read.
pub(crate) fn is_inner_document(name: &str) -> bool {
    has_extension(name, "docx docm doc xlsx xlsm xls pptx pdf rtf htm html xhtml mht mhtml txt dat")
        && !name.starts_with("[trash]")
        || name.contains("embeddings/") && has_extension(name, "bin")
}

/// Whether the objects that this program embeds may be documents, not pictures, formulas or
/// controls. Each PDF reader goes by a name of its own, so an unknown program's may.
pub(crate) fn is_document_program(program: &str) -> bool {
    const OTHERS: &str = "Equation PBrush Paint Photo MSPhotoEd Imaging Corel MSGraph MSDraw \
        MSWordArt MS_ClipArt Static Forms. SoundRec";
    !program.is_empty() && !OTHERS.split(' ').any(|other| program.starts_with(other))
}

pub(crate) fn read(bytes: &[u8], context: &mut Context) -> Result<Draft, ParseError> {
    let zip = Zip::open(bytes);
    let main = zip.main_part(context)?.ok_or_else(nothing_left)?;
    let body = zip.xml(&main, "the text", context)?.ok_or_else(nothing_left)?;
    let links = zip.relationships(&main, context)?;
    let mut parts = Parts { zip: &zip, links: &links, context };
    let is_margin = |name: &str| name.starts_with("word/header") || name.starts_with("word/footer");
    let has_lost_links = links.is_empty() && zip.entries().iter().any(|e| is_margin(&e.name));
    if zip.is_recovered || has_lost_links {
        parts.context.warn_damaged("the text");
    }
    let styles = parts.first("styles", "the clause numbers")?;
    let numbering = parts.first("numbering", "the clause numbers")?;
    let mut notes = [const { String::new() }; 3];
    for (text, (_, kind)) in notes.iter_mut().zip(NOTES) {
        *text = parts.first(kind, &format!("the {kind}"))?;
    }
    let margins = [(PartKind::Header, "header"), (PartKind::Footer, "footer")];
    let mut margin_texts = Vec::new();
    for (kind, name) in margins {
        let texts = parts.all(name, "the headers and footers")?;
        margin_texts.extend(texts.into_iter().map(|text| (kind, text)));
    }

    let mut draft = Draft::new(Format::Docx);
    let kinds = std::array::from_fn(|index| Notes::new(NOTES[index].0, &notes[index], &body));
    let mut story = Story::new(&mut draft, Xml::new(&styles), Xml::new(&numbering), kinds);
    if story.styles.is_damaged || story.numbering.is_damaged {
        parts.context.warn_damaged("the clause numbers");
    }
    story.addresses = addresses(&links);
    let is_sound = read_root(&mut story, PartId::BODY, &body);
    if !is_sound {
        parts.context.warn_damaged("the text");
    }
    for (index, text) in notes.iter().enumerate().filter(|(_, text)| !text.is_empty()) {
        story.addresses = parts.addresses_in(NOTES[index].1, text);
        let mut xml = Xml::new(text);
        story.read_notes(index, &mut xml);
        if xml.is_damaged() {
            parts.context.warn_damaged(&format!("the {}", NOTES[index].1));
        }
    }
    story.addresses.clear();
    let mut margins = Margins::default();
    for (kind, text) in &margin_texts {
        let (part, first) = (story.draft.add_part(*kind, ""), story.draft.paragraphs().len());
        if !read_root(&mut story, part, text) {
            parts.context.warn_damaged("the headers and footers");
        }
        margins.drop_if_repeated(*kind, first, story.draft);
    }

    story.read_inline_notes();
    story.numbering.lists.warn_if_full(parts.context);

    let objects = std::mem::take(&mut story.objects).into_iter().collect();
    draft.write_to(PartId::BODY);
    parts.read_diagrams(&mut draft)?;
    parts.attach_documents(&objects, &mut draft);
    zip.read_title(&mut draft, context)?;
    match draft.paragraphs() {
        [] if !is_sound || zip.is_recovered => Err(nothing_left()),
        [] if links.iter().any(|link| link.kind == "image") => {
            Err(ParseError::no_text("it holds only pictures"))
        }
        _ => Ok(draft),
    }
}

fn nothing_left() -> ParseError {
    ParseError::failed("the file is damaged, and none of its text is left")
}

fn addresses(links: &[Relationship]) -> AHashMap<String, String> {
    let hyperlinks = links.iter().filter(|link| link.kind == "hyperlink");
    hyperlinks.map(|link| (link.id.clone(), link.target.clone())).collect()
}

/// Reads a whole part, and says whether it was sound.
fn read_root<'a>(story: &mut Story<'a, '_>, part: PartId, text: &'a str) -> bool {
    let mut xml = Xml::new(text);
    if let Some(root) = xml.root() {
        story.read_part(part, &mut xml, &root);
    }
    !xml.is_damaged()
}

/// The parts that the main one links to.
struct Parts<'a> {
    zip: &'a Zip<'a>,
    links: &'a [Relationship],
    context: &'a mut Context,
}

impl Parts<'_> {
    /// The text of the first part of this kind, or nothing.
    fn first(&mut self, kind: &str, what: &str) -> Result<String, ParseError> {
        match self.links.iter().find(|link| link.kind == kind) {
            Some(link) => self.text(&link.target, what),
            // The links may have been lost, and the part not.
            None if self.links.is_empty()
                && self.zip.find(&format!("word/{kind}.xml")).is_some() =>
            {
                self.text(&format!("word/{kind}.xml"), what)
            }
            None => Ok(String::new()),
        }
    }

    /// Where the hyperlinks lead in the first part of this kind, whose text is `text`.
    fn addresses_in(&mut self, kind: &str, text: &str) -> AHashMap<String, String> {
        let part = self.links.iter().find(|link| link.kind == kind && text.contains("hyperlink"));
        let links = part.and_then(|part| self.zip.relationships(&part.target, self.context).ok());
        addresses(&links.unwrap_or_default())
    }

    /// The texts of all parts of this kind, in the order of the numbers in their names.
    fn all(&mut self, kind: &str, what: &str) -> Result<Vec<String>, ParseError> {
        let links = self.links.iter().filter(|link| link.kind == kind);
        let mut names: Vec<_> = links.map(|link| link.target.as_str()).collect();
        names.sort_by_key(|&name| (name.len(), name));
        names.dedup();
        names.into_iter().map(|name| self.text(name, what)).collect()
    }

    fn text(&mut self, name: &str, what: &str) -> Result<String, ParseError> {
        match self.zip.xml(name, what, self.context) {
            Ok(Some(text)) => Ok(text),
            Err(error) if error.kind == ErrorKind::TooLarge => Err(error),
            _ => {
                self.context.warn_damaged(what);
                Ok(String::new())
            }
        }
    }

    /// Adds the words of SmartArt diagrams and the titles of charts.
    fn read_diagrams(&mut self, draft: &mut Draft) -> Result<(), ParseError> {
        for text in
            [self.all("diagramData", "the diagrams")?, self.all("chart", "the charts")?].concat()
        {
            let mut xml = Xml::new(&text);
            let Some(root) = xml.root() else { continue };
            while let Some(paragraph) = xml.descendant(&root) {
                if paragraph.name == "p" {
                    draft.push(&xml.text(&paragraph), Style::empty());
                    draft.end_paragraph(Layout::default());
                }
            }
        }
        Ok(())
    }

    /// Adds the files that are merged into the text when Word opens it, and embedded documents.
    fn attach_documents(&mut self, objects: &AHashSet<&str>, draft: &mut Draft) {
        let is_document = |link: &&Relationship| {
            link.kind.eq_ignore_ascii_case("aFChunk") || objects.contains(link.id.as_str())
        };
        for Relationship { target, .. } in self.links.iter().filter(is_document) {
            let name = target.rsplit('/').next().unwrap_or_default();
            let entry = self.zip.find(target).filter(|_| is_inner_document(target));
            match entry.map(|entry| self.zip.read(entry, self.context)) {
                #[cfg(feature = "office")]
                Some(Ok(member)) => {
                    crate::compound::attach_part(name, &member.bytes, draft, self.context)
                }
                #[cfg(not(feature = "office"))]
                Some(Ok(member)) => self.context.attach(draft, name, &member.bytes),
                _ => {
                    let message = format!("an embedded file ({name}) is not read");
                    self.context.warn(WarningKind::Attachment, message);
                }
            }
        }
    }
}
