//! OpenDocument text, as LibreOffice writes it.

mod story;
mod styles;

use briefcase_document::{Draft, Format, PartId, PartKind};

use crate::line::Margins;
use crate::xml::Xml;
use crate::zip::Zip;
use crate::{Context, ParseError};
use story::{Scope, Story};
use styles::Styles;

pub(crate) fn read(bytes: &[u8], context: &mut Context) -> Result<Draft, ParseError> {
    let damaged = || ParseError::failed("the file is damaged, and none of its text is left");
    let zip = Zip::open(bytes);
    let manifest = zip.xml("META-INF/manifest.xml", "the text", context)?.unwrap_or_default();
    if manifest.contains(":encryption-data") {
        return Err(ParseError::locked());
    }
    let content = zip.xml("content.xml", "the text", context)?.ok_or_else(damaged)?;
    let sheet =
        zip.xml("styles.xml", "the headers and clause numbers", context)?.unwrap_or_default();

    let (mut styles, mut xml, mut pages) = (Styles::default(), Xml::new(&sheet), None);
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
    let mut xml = Xml::new(&content);
    if let Some(root) = xml.root() {
        story.blocks(&mut xml, &root, Scope::of(PartId::BODY));
    }

    let is_damaged = xml.is_damaged() || zip.is_recovered;
    if is_damaged {
        context.warn_damaged("the text");
    }
    zip.read_title(&mut draft, context)?;
    match draft.paragraphs() {
        [] if is_damaged => Err(damaged()),
        [] if content.contains("<draw:image") => Err(ParseError::no_text("it holds only pictures")),
        _ => Ok(draft),
    }
}
