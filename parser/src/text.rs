//! Plain text.

use briefcase_document::{Draft, Format, Layout, Style};

use crate::{Context, ParseError, encoding};

pub(crate) fn read(bytes: &[u8], _context: &mut Context) -> Result<Draft, ParseError> {
    let mut draft = Draft::new(Format::Text);
    write(&encoding::decode(bytes, None), &mut draft);
    Ok(draft)
}

/// Adds the paragraphs of `text`.
pub(crate) fn write(text: &str, draft: &mut Draft) {
    for line in text.lines() {
        draft.push(line, Style::empty());
        draft.end_paragraph(Layout::default());
    }
}
