//! PDF: from glyphs to lines, from lines to paragraphs, from pages to one text.
//!
//! hayro reads the file's objects. Drawing instructions are followed here, only as far as they
//! place text and ruled lines, so no picture is decoded and hardly any font is loaded.

mod annotations;
mod clues;
mod composite;
mod file;
mod flow;
mod font;
mod furniture;
mod geometry;
mod grid;
mod habits;
mod hyphens;
mod ink;
mod interpret;
mod letters;
mod lexer;
mod lines;
mod marked;
mod paragraphs;
#[cfg(feature = "render")]
mod render;
mod rows;
mod stacks;
mod streams;
mod tables;
mod write;

use briefcase_document::{Draft, Format, Layout, Page, PartId, PartKind, Style, WarningKind};

#[cfg(feature = "render")]
pub use render::{PageImage, render_page};

use crate::{Context, ParseError};
use annotations::Extras;
use file::{damaged, open};
use flow::Flow;
use geometry::{Area, Matrix};
use habits::Habits;
use ink::Ink;
use interpret::Interpreter;
use lines::{Line, Script};

const MAX_PAGES: usize = u16::MAX as usize;
/// The most words that are read from one file.
const MAX_WORDS: usize = 20_000_000;

/// A page and its lines.
struct Sheet {
    page: Page,
    /// The direction of most of its text.
    angle: i16,
    lines: Vec<Line>,
    /// Whether pictures or outlines cover enough of it to be its text.
    is_pictured: bool,
    /// Whether it is an upright picture from edge to edge, whose letters nobody has recognised.
    is_all_picture: bool,
    /// Whether much of its text is in a font that does not say what its glyphs are.
    is_garbled: bool,
    is_damaged: bool,
    /// How many lines open with a picture where a clause number would stand.
    pictured_numbers: usize,
}

pub(crate) fn read(bytes: &[u8], context: &mut Context) -> Result<Draft, ParseError> {
    let pdf = open(bytes)?;
    if pdf.pages().len() > MAX_PAGES {
        return Err(ParseError::too_large(format!("it has more than {MAX_PAGES} pages")));
    }
    let (mut interpreter, mut extras) = (Interpreter::new(), Extras::default());
    let (mut script, mut sheets) = (Script::default(), Vec::new());
    for (index, page) in pdf.pages().iter().enumerate() {
        interpreter.read_page(page);
        extras.read_page(page, &mut interpreter);
        let mut sheet =
            Sheet::new(page.render_dimensions(), index, &mut interpreter.ink, &mut script);
        sheet.is_damaged = std::mem::take(&mut interpreter.streams.met_damage);
        sheets.push(sheet);
        let is_full = script.words.len() > MAX_WORDS || script.text.len() > Draft::MAX_TEXT / 2;
        if is_full
            || interpreter.streams.met_limit
            || interpreter.ink.pieces.len() >= ink::MAX_MARKS
        {
            let message = format!("page {} holds too much, so reading stopped there", index + 1);
            context.warn(WarningKind::Truncated, message);
            break;
        }
    }

    furniture::mark(&mut sheets, &mut script);
    let mut draft = Draft::new(Format::Pdf);
    for sheet in &mut sheets {
        sheet.page.scanned = sheet.is_scanned();
        draft.add_page(sheet.page);
    }
    let habits = Habits::of(&sheets, &script);
    let flow = Flow::of(&mut sheets, habits, &script);
    write::write(&flow, &sheets, habits, &script, &mut draft);
    if let Some(title) = &pdf.metadata().title {
        draft.set_title(text_string(title).trim());
    }

    let own_paragraphs = draft.paragraphs().len();
    extras.find_files(&pdf);
    write_extras(extras, &mut interpreter, &mut draft, context);
    if flow.body.is_empty() && draft.paragraphs().len() == own_paragraphs {
        refuse_if_unread(&sheets, interpreter.streams.met_limit)?;
    }
    warn_of_pages(&sheets, context);
    file::warn_of_losses(&pdf, bytes, context);
    Ok(draft)
}

impl Sheet {
    fn new((width, height): (f32, f32), index: usize, ink: &mut Ink, script: &mut Script) -> Self {
        /// With this many curves and no text, the letters have been turned into outlines.
        const OUTLINED_TEXT: usize = 500;
        let shown = Area { left: 0.0, top: 0.0, right: width, bottom: height };
        ink.pieces.retain(|piece| {
            let page = if piece.angle == 0 {
                shown
            } else {
                shown.transformed(Matrix::upright(piece.angle))
            };
            (piece.right >= page.left && piece.left <= page.right)
                && (page.top..page.bottom + piece.size).contains(&piece.baseline)
        });
        let unknown_bytes = ink.unknown_glyphs * char::REPLACEMENT_CHARACTER.len_utf8();
        let is_garbled = ink.unknown_glyphs > 20 && 4 * unknown_bytes > ink.text.len();
        if is_garbled {
            ink.pieces.retain(|p| !ink.text[p.text.range()].contains(char::REPLACEMENT_CHARACTER));
        }
        let lines = script.add_page(ink, index as u16);
        let least_picture = if lines.is_empty() { 0.02 } else { 0.4 } * width * height;
        let is_number = |picture: &&Area| {
            let level = lines.iter().filter(|line| {
                line.angle == 0 && (picture.bottom - line.baseline).abs() < 0.4 * line.size
            });
            level.min_by(|a, b| a.left.total_cmp(&b.left)).is_some_and(|first| {
                (0.0..4.0 * first.size).contains(&(first.left - picture.right))
                    && picture.height() < 1.1 * first.size
            })
        };
        Self {
            pictured_numbers: ink.small_pictures.iter().filter(is_number).count(),
            page: Page { width, height, scanned: false },
            angle: lines.first().map_or(0, |line| line.angle),
            lines,
            is_pictured: ink.picture_area > least_picture || ink.curves > OUTLINED_TEXT,
            is_all_picture: ink.picture_area > 0.85 * width * height
                && height > width
                && !ink.has_invisible_text,
            is_garbled,
            is_damaged: false,
        }
    }

    /// The page, turned so that most of its text is upright.
    fn upright_area(&self) -> Area {
        let shown = Area { left: 0.0, top: 0.0, right: self.page.width, bottom: self.page.height };
        shown.transformed(Matrix::upright(self.angle))
    }

    /// A scan may bear a stamp in its margin, such as an envelope or Bates number, and a few
    /// typed words, such as a name and a date.
    fn is_scanned(&self) -> bool {
        const MARGIN: f32 = 0.1;
        const MOST_TYPED: u32 = 120;
        /// Larger type over a picture is a cover's title.
        const LARGEST_TYPED: f32 = 15.0;
        let page = self.upright_area();
        let middle = page.top + MARGIN * page.height()..page.bottom - MARGIN * page.height();
        let is_text = |line: &&Line| {
            !line.is_furniture && line.angle == self.angle && middle.contains(&line.baseline)
        };
        let mut text = self.lines.iter().filter(is_text);
        let len: u32 = text.clone().map(|line| line.text.len()).sum();
        self.is_pictured && len == 0
            || self.is_all_picture && len < MOST_TYPED && text.all(|line| line.size < LARGEST_TYPED)
    }
}

fn write_extras(
    extras: Extras<'_>,
    interpreter: &mut Interpreter<'_>,
    draft: &mut Draft,
    context: &mut Context,
) {
    let write = |draft: &mut Draft, text: &str| {
        for line in text.split(['\r', '\n']) {
            draft.push(line, Style::empty());
            draft.end_paragraph(Layout::default());
        }
    };
    extras.values.iter().for_each(|value| write(draft, value));
    for (author, text) in &extras.comments {
        let part = draft.add_part(PartKind::Comment, author);
        draft.write_to(part);
        write(draft, text);
    }
    draft.write_to(PartId::BODY);
    for (name, stream) in &extras.files {
        let bytes = interpreter.streams.read(stream);
        match context.spend(bytes.len() as u64) {
            Ok(()) => context.attach(draft, name, &bytes),
            Err(error) => context.warn(WarningKind::Attachment, format!("{name}: {error}")),
        }
    }
}

/// Says why a file gave no text, unless its pages are simply blank.
fn refuse_if_unread(sheets: &[Sheet], met_limit: bool) -> Result<(), ParseError> {
    if met_limit {
        Err(ParseError::too_large("its pages unpack to far more than any real document's"))
    } else if sheets.iter().any(|sheet| sheet.page.scanned) {
        Err(ParseError::no_text("it is a scan, with no text to search"))
    } else if sheets.iter().any(|sheet| sheet.is_garbled) {
        Err(ParseError::no_text("its fonts do not say what their letters are"))
    } else if sheets.is_empty() || sheets.iter().any(|sheet| sheet.is_damaged) {
        Err(damaged())
    } else {
        Ok(())
    }
}

fn warn_of_pages(sheets: &[Sheet], context: &mut Context) {
    /// Fewer pictures in front of lines than this are likelier to be logos or flags.
    const LEAST_NUMBERS: usize = 4;
    // Word prints a number that has a text effect as a picture.
    if sheets.iter().map(|sheet| sheet.pictured_numbers).sum::<usize>() >= LEAST_NUMBERS
        && let Some((pages, _)) = list_pages(sheets, |sheet| sheet.pictured_numbers > 0)
    {
        let message =
            format!("clause numbers on {pages} seem to be pictures, so citations may be wrong");
        context.warn(WarningKind::Numbers, message);
    }
    if let Some((pages, is_one)) = list_pages(sheets, |sheet| sheet.page.scanned) {
        let verb = if is_one { "is a scan" } else { "are scans" };
        context.warn(WarningKind::Scanned, format!("{pages} {verb}, with no text to search"));
    }
    if let Some((pages, _)) = list_pages(sheets, |sheet| sheet.is_garbled) {
        let message = format!("a font on {pages} does not say what its letters are");
        context.warn(WarningKind::Damaged, message);
    }
    if let Some((pages, _)) = list_pages(sheets, |sheet| sheet.is_damaged) {
        context.warn_damaged(&pages);
    }
}

/// Such as "pages 2, 5–9", and whether that is one page.
fn list_pages(sheets: &[Sheet], is_listed: impl Fn(&Sheet) -> bool) -> Option<(String, bool)> {
    const MAX_RANGES: usize = 12;
    let pages: Vec<_> = (1..).zip(sheets).filter(|(_, s)| is_listed(s)).map(|(n, _)| n).collect();
    let mut ranges = pages.chunk_by(|a: &usize, b| a + 1 == *b).map(|range| match range {
        [first, .., last] => format!("{first}–{last}"),
        _ => range[0].to_string(),
    });
    let mut list = ranges.by_ref().take(MAX_RANGES).collect::<Vec<_>>().join(", ");
    if ranges.next().is_some() {
        list += " and others";
    }
    let is_one = pages.len() == 1;
    (!pages.is_empty())
        .then(|| (format!("{} {list}", if is_one { "page" } else { "pages" }), is_one))
}

/// Decodes a string that is outside a page's drawing, such as a title or a comment.
fn text_string(bytes: &[u8]) -> String {
    /// Where PDFDocEncoding differs from Latin-1: the codes from 0x80 to 0xa0.
    const UPPER: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";
    if let Some((encoding, mark)) = encoding_rs::Encoding::for_bom(bytes) {
        return encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned();
    }
    let upper = |byte: u8| UPPER.chars().nth(byte.checked_sub(0x80)?.into());
    bytes.iter().map(|&byte| upper(byte).unwrap_or(byte.into())).collect()
}
