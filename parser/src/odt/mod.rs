//! OpenDocument text, as LibreOffice writes it.

mod story;
mod styles;

use briefcase_document::{Draft, Format, PartId, PartKind};

use crate::line::Margins;
use crate::xml::Xml;
use crate::zip::Zip;
use crate::{Context, ParseError, encoding};
use story::{Scope, Story};
use styles::Styles;

/// What the OpenDocument files that are not read are.
pub(crate) const OTHER_KINDS: &str = "an OpenDocument spreadsheet, drawing or presentation";

pub(crate) fn read(bytes: &[u8], context: &mut Context) -> Result<Draft, ParseError> {
    let zip = Zip::open(bytes);
    let manifest = zip.xml("META-INF/manifest.xml", "the text", context)?.unwrap_or_default();
    if manifest.contains(":encryption-data") {
        return Err(ParseError::locked());
    }
    let content = zip.xml("content.xml", "the text", context)?.ok_or_else(nothing_left)?;
    let sheet =
        zip.xml("styles.xml", "the headers and clause numbers", context)?.unwrap_or_default();
    let mut draft = read_xml(&content, &sheet, zip.is_recovered, context)?;
    zip.read_title(&mut draft, context)?;
    Ok(draft)
}

/// Reads a file that holds its styles and content as one XML text.
pub(crate) fn read_flat(bytes: &[u8], context: &mut Context) -> Result<Draft, ParseError> {
    let text = encoding::decode(bytes, None);
    if text.contains("<office:body") && !text.contains("<office:text") {
        return Err(ParseError::unsupported(OTHER_KINDS));
    }
    read_xml(&text, &text, false, context)
}

fn nothing_left() -> ParseError {
    ParseError::failed("the file is damaged, and none of its text is left")
}

fn read_xml(
    content: &str,
    sheet: &str,
    is_damaged: bool,
    context: &mut Context,
) -> Result<Draft, ParseError> {
    let (mut styles, mut xml, mut pages) = (Styles::default(), Xml::new(sheet), None);
    if let Some(root) = xml.root() {
        while let Some(tag) = xml.child(&root) {
            match tag.name {
                "styles" | "automatic-styles" => styles.read(&mut xml, &tag),
                "master-styles" => pages = Some((xml.clone(), tag)),
                _ => {}
            }
        }
    }

    // The margins go first, because the content's automatic styles reuse their names.
    let mut draft = Draft::new(Format::Odt);
    let (mut story, mut margins) = (Story::new(&mut draft, styles), Margins::default());
    while let Some((xml, pages)) = &mut pages
        && let Some(tag) = xml.descendant(pages)
    {
        let kind = match tag.name.split('-').next() {
            _ if tag.raw("display") == Some("false") => continue,
            Some("header") => PartKind::Header,
            Some("footer") => PartKind::Footer,
            _ => continue,
        };
        let (part, first) = (story.draft.add_part(kind, ""), story.draft.paragraphs().len());
        story.blocks(xml, &tag, Scope::of(part));
        margins.drop_if_repeated(kind, first, story.draft);
    }
    let mut xml = Xml::new(content);
    if let Some(root) = xml.root() {
        story.blocks(&mut xml, &root, Scope::of(PartId::BODY));
    }

    let is_damaged = is_damaged || xml.is_damaged();
    if is_damaged {
        context.warn_damaged("the text");
    }
    match draft.paragraphs() {
        [] if is_damaged => Err(nothing_left()),
        [] if content.contains("<draw:image") => Err(ParseError::no_text("it holds only pictures")),
        _ => Ok(draft),
    }
}
