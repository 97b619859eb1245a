//! An Excel workbook: the table on one sheet, and its notes on another.

use rust_xlsxwriter::{
    DocProperties, Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError,
};

use super::printable;
use super::sheet::{Piece, sheet_rows};
use crate::table::Ink;
use crate::{Cell, ReportError, Table, Width};

const NAVY: u32 = 0x1f_3550;
const BLUE: u32 = 0x2a_5d9f;
const GREY: u32 = 0x6b_7480;
const RULE: u32 = 0xd5_dae1;
const RED: u32 = 0xb0_2a1e;
const BROWN: u32 = 0x8a_3b00;
const CREAM: u32 = 0xff_f3e0;
/// A spreadsheet holds whole numbers exactly below this.
const EXACT_BELOW: u64 = 10_u64.pow(15);
/// The most characters in a workbook's title.
const TITLE_CHARS: usize = 120;
/// How many characters fit across a landscape page when scaled to a readable size.
const PAGE_CHARS: u16 = 210;

pub(crate) fn xlsx(table: &Table) -> Result<Vec<u8>, ReportError> {
    workbook(table).map_err(|error| match error {
        XlsxError::RowColumnLimitError => ReportError::TooLarge,
        other => ReportError::Workbook(other.to_string()),
    })
}

fn workbook(table: &Table) -> Result<Vec<u8>, XlsxError> {
    let styles = Styles::new();
    let mut workbook = Workbook::new();
    let title: String = table.title().chars().map(printable).take(TITLE_CHARS).collect();
    workbook.set_properties(&DocProperties::new().set_title(title));
    write_table(workbook.add_worksheet().set_name("Table")?, table, &styles)?;
    if !table.notes().is_empty() {
        let sheet = workbook.add_worksheet().set_name("Notes")?.set_column_width(0, 120)?;
        let mut next =
            write_row(sheet, 0, &[table.title().into()], &styles, Some(&styles.heading))?;
        for note in table.notes() {
            next = write_row(sheet, next, &[note.as_str().into()], &styles, None)?;
        }
        sheet.set_screen_gridlines(false).set_landscape().set_print_fit_to_pages(1, 0);
    }
    workbook.save_to_buffer()
}

fn write_table(sheet: &mut Worksheet, table: &Table, styles: &Styles) -> Result<(), XlsxError> {
    let count = u16::try_from(table.columns().len()).map_err(|_| XlsxError::RowColumnLimitError)?;
    let mut total = 0_u32;
    for (index, column) in (0..count).zip(table.columns()) {
        let chars: u32 = match column.width {
            Width::Narrow => 14,
            Width::Medium => 34,
            Width::Wide => 80,
        };
        sheet.set_column_width(index, chars)?;
        total += chars;
    }
    let headings: Vec<Cell> = table.columns().iter().map(|c| c.heading.as_str().into()).collect();
    let mut next = write_row(sheet, 0, &headings, styles, Some(&styles.heading))?;
    for row in table.rows() {
        next = write_row(sheet, next, row, styles, None)?;
    }
    if let Some(last) = count.checked_sub(1) {
        sheet.autofilter(0, 0, next - 1, last)?;
    }
    let pages_across = total.div_ceil(PAGE_CHARS.into()).max(1) as u16;
    sheet.set_freeze_panes(1, 1)?.set_repeat_rows(0, 0)?.set_repeat_columns(0, 0)?;
    sheet.set_landscape().set_print_fit_to_pages(pages_across, 0).set_footer("&CPage &P of &N");
    Ok(())
}

/// Writes one row of the table from the sheet's row `first`, and returns the next free one.
fn write_row(
    sheet: &mut Worksheet,
    first: u32,
    row: &[Cell],
    styles: &Styles,
    all_in: Option<&Format>,
) -> Result<u32, XlsxError> {
    let mut next = first;
    for pieces in sheet_rows(row) {
        for (column, (cell, piece)) in (0..=u16::MAX).zip(row.iter().zip(pieces)) {
            let format = all_in.unwrap_or_else(|| styles.of(cell));
            match *cell {
                Cell::Number(number) if next == first && number < EXACT_BELOW => {
                    sheet.write_number_with_format(next, column, number as f64, format)?;
                }
                Cell::Number(number) if next == first => {
                    sheet.write_string_with_format(next, column, number.to_string(), format)?;
                }
                _ => write_text(sheet, (next, column), &piece, format, styles)?,
            }
        }
        next += 1;
    }
    Ok(next)
}

fn write_text(
    sheet: &mut Worksheet,
    (row, column): (u32, u16),
    piece: &Piece<'_>,
    format: &Format,
    styles: &Styles,
) -> Result<(), XlsxError> {
    let texts: Vec<String> =
        piece.iter().map(|(_, text)| text.chars().map(printable).collect()).collect();
    if piece.iter().all(|&(ink, _)| ink == Ink::Plain) {
        sheet.write_string_with_format(row, column, texts.concat(), format)?;
    } else {
        let runs =
            piece.iter().zip(&texts).map(|(&(ink, _), text)| (styles.ink(ink), text.as_str()));
        sheet.write_rich_string_with_format(row, column, &runs.collect::<Vec<_>>(), format)?;
    }
    Ok(())
}

struct Styles {
    heading: Format,
    text: Format,
    number: Format,
    quiet: Format,
    warning: Format,
    plain: Format,
    marked: Format,
    citation: Format,
}

impl Styles {
    fn new() -> Self {
        let cell = Format::new()
            .set_align(FormatAlign::Top)
            .set_text_wrap()
            .set_border(FormatBorder::Thin)
            .set_border_color(RULE);
        // The prefix keeps a cell that starts with = as text, even after someone edits it.
        let text = cell.clone().set_quote_prefix();
        Self {
            heading: text.clone().set_bold().set_font_color(0xff_ffff).set_background_color(NAVY),
            number: cell.set_num_format("#,##0"),
            quiet: text.clone().set_font_color(GREY),
            warning: text.clone().set_font_color(BROWN).set_background_color(CREAM),
            text,
            plain: Format::new(),
            marked: Format::new().set_bold().set_font_color(RED),
            citation: Format::new().set_bold().set_font_color(BLUE),
        }
    }

    fn of(&self, cell: &Cell) -> &Format {
        match cell {
            Cell::Number(_) => &self.number,
            Cell::Quiet(_) => &self.quiet,
            Cell::Warning(_) => &self.warning,
            Cell::Empty | Cell::Text(_) | Cell::Passages(_) => &self.text,
        }
    }

    fn ink(&self, ink: Ink) -> &Format {
        match ink {
            Ink::Plain => &self.plain,
            Ink::Marked => &self.marked,
            Ink::Citation => &self.citation,
        }
    }
}
