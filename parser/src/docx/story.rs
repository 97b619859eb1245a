//! Reads the paragraphs and tables of the body, a note, a header or a text box.

use briefcase_document::{Cell, Draft, MarkKind, PartId, Role, Style};

use super::fields::Fields;
use super::lists::Numbering;
use super::notes::Notes;
use super::properties::{ParagraphProperties, RunProperties, is_on, is_true};
use super::styles::{NamedStyle, Styles};
use crate::line::{Line, Shape};
use crate::xml::{Tag, Xml};

/// What the elements around some content say about it.
#[derive(Clone, Copy, Default)]
pub(super) struct Scope<'a> {
    /// The formatting that its table and paragraph give it.
    pub run: RunProperties<'a>,
    /// Tracked insertion and hyperlink.
    pub added: Style,
    /// Who deleted it, if anyone did.
    pub deleted_by: Option<&'a str>,
    pub cell: Option<Cell>,
}

/// The state of reading one file.
pub(super) struct Story<'a, 'd> {
    pub draft: &'d mut Draft,
    pub styles: Styles<'a>,
    pub numbering: Numbering<'a>,
    /// Footnotes, endnotes and comments.
    pub notes: [Notes<'a>; 3],
    pub fields: Fields,
    pub line: Line,
    /// The shape of a paragraph whose hidden mark joins the next one to it.
    pub joined: Option<Shape>,
    /// The list and level of the last numbered paragraph.
    pub last_item: Option<(u32, usize)>,
    /// Counts the pieces of text read, to tell whether an element held any.
    pub pieces: u64,
    pub tables: u32,
    /// The relationships of embedded objects that are documents.
    pub objects: Vec<&'a str>,
}

impl<'a> Story<'a, '_> {
    /// Reads the content of `element` into `part`.
    pub fn read_part(&mut self, part: PartId, xml: &mut Xml<'a>, element: &Tag<'a>) {
        self.draft.write_to(part);
        self.fields.close_all();
        self.closed_blocks(
            xml,
            element,
            &Scope { run: self.styles.default_run, ..Scope::default() },
        );
    }

    /// Reads blocks whose last paragraph cannot run on into another.
    pub fn closed_blocks(&mut self, xml: &mut Xml<'a>, parent: &Tag<'a>, scope: &Scope<'a>) {
        self.blocks(xml, parent, scope);
        self.close_line(scope);
    }

    fn close_line(&mut self, scope: &Scope<'a>) {
        let shape = self.joined.take().unwrap_or(Shape { cell: scope.cell, ..Shape::default() });
        self.line.finish(&shape, self.draft);
    }

    fn blocks(&mut self, xml: &mut Xml<'a>, parent: &Tag<'a>, scope: &Scope<'a>) {
        while let Some(tag) = xml.child(parent) {
            self.block(xml, &tag, scope);
        }
    }

    fn block(&mut self, xml: &mut Xml<'a>, tag: &Tag<'a>, scope: &Scope<'a>) {
        match tag.name {
            "p" => self.paragraph(xml, tag, scope),
            "tbl" => self.table(xml, tag, scope),
            "r" => self.inline(xml, tag, scope),
            "AlternateContent" => self.alternatives(xml, tag, scope, Self::blocks),
            "sectPr" | "sdtPr" | "sdtEndPr" => {}
            _ => self.blocks(xml, tag, &scope.within(tag)),
        }
    }

    /// Reads the first alternative that holds any text.
    pub fn alternatives(
        &mut self,
        xml: &mut Xml<'a>,
        element: &Tag<'a>,
        scope: &Scope<'a>,
        read: fn(&mut Self, &mut Xml<'a>, &Tag<'a>, &Scope<'a>),
    ) {
        let before = self.pieces;
        while self.pieces == before
            && let Some(alternative) = xml.child(element)
        {
            read(self, xml, &alternative, scope);
        }
    }

    fn paragraph(&mut self, xml: &mut Xml<'a>, element: &Tag<'a>, outer: &Scope<'a>) {
        let mut next = xml.child(element);
        let mut own = ParagraphProperties::default();
        if let Some(tag) = next.filter(|tag| tag.name == "pPr") {
            own = ParagraphProperties::read(xml, &tag);
            next = xml.child(element);
        }
        let style = self.styles.paragraph(own.style_id);
        let scope = Scope { run: style.run.over(outer.run), ..*outer };
        let mark = self.resolve(own.mark, &scope);
        let is_deleted = own.mark.is_deleted || scope.deleted_by.is_some();
        let is_counted = !(is_deleted || own.ends_section && next.is_none());
        let mut shape = self.shape(own, &style, is_counted.then_some(mark));
        shape.cell = scope.cell;

        let (first_boxed, mut is_contents) = (self.draft.paragraphs().len(), false);
        while let Some(tag) = next {
            is_contents |= self.fields.are_contents() && tag.name == "hyperlink";
            self.inline(xml, &tag, &scope);
            next = xml.child(element);
        }
        if is_contents {
            shape.layout.role = Role::Contents;
        }

        let is_hidden = mark.is_hidden == Some(true);
        if self.line.is_blank() && is_hidden {
            shape.number.clear();
        } else if !self.line.is_blank() && is_deleted {
            return self.line.conceal(MarkKind::Deleted, "\n", "");
        } else if is_hidden {
            self.line.join();
            return drop(self.joined.get_or_insert(shape));
        }
        if let Some(first) = self.joined.take() {
            shape.layout.indent = first.layout.indent;
            shape.layout.level = first.layout.level;
            (shape.number, shape.number_style) = (first.number, first.number_style);
        }
        self.line.finish_before(first_boxed, &shape, self.draft);
    }

    /// Works out a paragraph's shape. It is counted in its list if it has a `mark`.
    fn shape(
        &mut self,
        own: ParagraphProperties<'a>,
        style: &NamedStyle<'a>,
        mark: Option<RunProperties<'a>>,
    ) -> Shape {
        let all = own.over(&style.paragraph);
        let mut shape = Shape::default();
        let mut indent = all.indent;
        if let Some(list) = all.list.filter(|&list| list != 0)
            && let Some((level, look)) =
                self.numbering.level(list, all.list_level, style.listed_by, &mut self.styles)
        {
            shape.layout.level = level;
            // A list named by the paragraph itself outranks the style's indent.
            indent = own.indent.or(own.list.and(look.indent)).or(indent).or(look.indent);
            if let Some(mark) = mark {
                shape.number = self.numbering.lists.next(list, level.into()).unwrap_or_default();
                shape.number_style = look.dress(&mut shape.number, mark);
                self.last_item = Some((list, level.into()));
            }
        }
        shape.layout.indent = indent.unwrap_or(0);
        shape.layout.align = all.align.unwrap_or_default();
        shape.layout.role = style.role;
        if let Some(level @ ..ParagraphProperties::BODY_LEVEL) = all.outline_level
            && style.role == Role::Text
        {
            (shape.layout.role, shape.layout.level) = (Role::Heading, level);
        }
        shape
    }

    fn table(&mut self, xml: &mut Xml<'a>, element: &Tag<'a>, outer: &Scope<'a>) {
        self.close_line(outer);
        let mut table = Table {
            cell: Cell { table: self.tables, ..Cell::default() },
            style: NamedStyle::default(),
            row_deleted_by: None,
        };
        self.tables = self.tables.wrapping_add(1);
        self.rows(xml, element, outer, &mut table);
    }

    /// Reads the content of a table, a row, or a content control around rows or cells.
    fn rows(
        &mut self,
        xml: &mut Xml<'a>,
        parent: &Tag<'a>,
        outer: &Scope<'a>,
        table: &mut Table<'a>,
    ) {
        while let Some(tag) = xml.child(parent) {
            match tag.name {
                "tblPr" => table.style = self.table_style(xml, &tag),
                "tr" => {
                    (table.cell.column, table.row_deleted_by) = (0, None);
                    self.rows(xml, &tag, outer, table);
                    table.cell.row += 1;
                }
                "trPr" => {
                    while let Some(property) = xml.child(&tag) {
                        match property.name {
                            "gridBefore" => table.cell.column = property.number("val").unwrap_or(0),
                            _ => table.row_deleted_by = table.row_deleted_by.or(deleter(&property)),
                        }
                    }
                }
                "tc" => self.cell(xml, &tag, outer, table),
                "p" | "tbl" => self.block(xml, &tag, outer),
                "tblGrid" | "tblPrEx" | "sdtPr" => {}
                _ => self.rows(xml, &tag, &outer.within(&tag), table),
            }
        }
    }

    /// A table's style, less what the table chooses not to use of it.
    fn table_style(&mut self, xml: &mut Xml<'a>, properties: &Tag<'a>) -> NamedStyle<'a> {
        const FIRST_ROW: u32 = 0x20;
        const FIRST_COLUMN: u32 = 0x80;
        let mut style = NamedStyle::default();
        while let Some(tag) = xml.child(properties) {
            if tag.name == "tblStyle" {
                style = tag.raw("val").and_then(|id| self.styles.get(id)).unwrap_or_default();
            } else if tag.name == "tblLook" {
                let bits = tag.raw("val").and_then(|bits| u32::from_str_radix(bits, 16).ok());
                let uses = |name, bit| tag.raw(name).map_or(bits.unwrap_or(0) & bit != 0, is_true);
                if !uses("firstRow", FIRST_ROW) {
                    style.first_row = RunProperties::default();
                }
                if !uses("firstColumn", FIRST_COLUMN) {
                    style.first_column = RunProperties::default();
                }
            }
        }
        style
    }

    fn cell(
        &mut self,
        xml: &mut Xml<'a>,
        element: &Tag<'a>,
        outer: &Scope<'a>,
        table: &mut Table<'a>,
    ) {
        let mut scope = Scope { run: table.style.run.over(self.styles.default_run), ..*outer };
        scope.deleted_by = outer.deleted_by.or(table.row_deleted_by);
        if table.cell.column == 0 {
            scope.run = table.style.first_column.over(scope.run);
        }
        if table.cell.row == 0 {
            scope.run = table.style.first_row.over(scope.run);
        }
        let (mut cell, mut is_covered) = (Cell { columns: 1, ..table.cell }, false);
        while let Some(tag) = xml.child(element) {
            if tag.name != "tcPr" {
                scope.cell = Some(cell);
                // The empty paragraphs of a cell that is merged upwards are not shown or counted.
                if !(is_covered && is_textless(xml.clone(), &tag)) {
                    self.block(xml, &tag, &scope);
                }
                continue;
            }
            while let Some(property) = xml.child(&tag) {
                match property.name {
                    "gridSpan" => cell.columns = property.number("val").unwrap_or(1).max(1),
                    "vMerge" => {
                        is_covered = is_on(&property) && property.raw("val") != Some("restart")
                    }
                    _ => scope.deleted_by = scope.deleted_by.or(deleter(&property)),
                }
            }
        }
        self.close_line(&scope);
        table.cell.column = cell.column.saturating_add(cell.columns);
    }
}

struct Table<'a> {
    /// The next cell.
    cell: Cell,
    style: NamedStyle<'a>,
    row_deleted_by: Option<&'a str>,
}

impl<'a> Scope<'a> {
    /// The scope inside `tag`, which may be a tracked change or a link.
    pub fn within(&self, tag: &Tag<'a>) -> Self {
        let added = match tag.name {
            "ins" | "moveTo" => Style::INSERTED,
            "hyperlink" => Style::LINK,
            _ => Style::empty(),
        };
        Self { added: self.added | added, deleted_by: deleter(tag).or(self.deleted_by), ..*self }
    }
}

/// The author, if `tag` is a tracked deletion.
fn deleter<'a>(tag: &Tag<'a>) -> Option<&'a str> {
    matches!(tag.name, "del" | "moveFrom" | "cellDel")
        .then(|| tag.raw("author").unwrap_or_default())
}

fn is_textless<'a>(mut xml: Xml<'a>, block: &Tag<'a>) -> bool {
    block.name == "p" && std::iter::from_fn(|| xml.child(block)).all(|tag| tag.name == "pPr")
}
