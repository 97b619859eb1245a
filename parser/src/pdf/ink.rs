//! What a page draws: pieces of words, in the order drawn, and straight lines.

use std::num::NonZeroU16;

use briefcase_document::{Span, Style};

use super::font::Glyph;
use super::geometry::{Area, Matrix};
use super::letters::{self, Letters};

/// A gap of more ems than this between glyphs may be a space; `lines` decides.
const LEAST_GAP: f32 = 0.07;
/// Kerning pulls a glyph back by fewer ems than this.
const MOST_OVERLAP: f32 = 0.3;
/// A filled shape thinner than this, in points, is a line.
const RULE_WIDTH: f32 = 3.2;
/// The most pieces of text, and the most lines, that are kept for one page.
pub(super) const MAX_MARKS: usize = 400_000;

/// Glyphs of one style that touch. Positions are on the page turned to make them upright.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Piece {
    pub text: Span,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    pub style: Style,
    /// The direction of writing, in degrees clockwise.
    pub angle: i16,
    /// Whether a space was drawn just before.
    pub follows_space: bool,
    /// Whether the file marks it as a header, footer or watermark.
    pub is_furniture: bool,
    /// Whether a space was drawn just after, at the same height.
    pub precedes_space: bool,
    /// Tells apart the stretches of a page that the file tags as paragraphs or their parts.
    pub tag: Option<NonZeroU16>,
}

impl Piece {
    /// Whether the two stand at different heights, though neither is small enough to be an index.
    pub fn is_out_of_line_with(&self, other: &Self) -> bool {
        let (small, large) = (self.size.min(other.size), self.size.max(other.size));
        (self.baseline - other.baseline).abs() > 0.25 * large && small > 0.86 * large
    }

    /// Whether it is printed over `other`, as a page number is over text that runs into the margin.
    pub fn collides_with(&self, other: &Self) -> bool {
        self.is_out_of_line_with(other)
            && self.right.min(other.right) - self.left.max(other.left) > LEAST_GAP * self.size
    }
}

#[derive(Default)]
pub(super) struct Ink {
    pub text: String,
    pub pieces: Vec<Piece>,
    /// Horizontal and vertical lines, on the page as displayed.
    pub rules: Vec<Area>,
    /// The sum of the pictures' areas.
    pub picture_area: f32,
    /// The pictures that have the size and shape of a clause number, on the page as displayed.
    pub small_pictures: Vec<Area>,
    pub curves: usize,
    pub unknown_glyphs: usize,
    /// Whether it has invisible text, as a scan has once its letters have been recognised.
    pub has_invisible_text: bool,
    /// Whether the next glyph may join the last piece.
    is_open: bool,
    /// The place and look of the next piece.
    next: Piece,
    last_glyph: Option<(Letters, f32)>,
}

impl Ink {
    pub fn clear(&mut self) {
        let (mut text, mut pieces) =
            (std::mem::take(&mut self.text), std::mem::take(&mut self.pieces));
        text.clear();
        pieces.clear();
        *self = Self { text, pieces, ..Self::default() };
    }

    /// Says where and how the next glyphs are drawn.
    #[inline]
    pub fn start(&mut self, look: Piece) {
        let last = &self.next;
        self.is_open &= (last.baseline - look.baseline).abs() < 0.1 * look.size
            && (last.size - look.size).abs() < 0.05 * look.size
            && (last.style, last.angle) == (look.style, look.angle);
        self.next = Piece { follows_space: last.follows_space, ..look };
    }

    /// Draws a glyph from `left` to `right`; `drift` is how far a skewed baseline has moved.
    #[inline(always)]
    pub fn draw(&mut self, glyph: Glyph, left: f32, right: f32, drift: f32) {
        match glyph.letters {
            Letters::Space => {
                (self.is_open, self.next.follows_space) = (false, true);
                if let Some(last) = self.pieces.last_mut() {
                    last.precedes_space |=
                        (last.baseline - self.next.baseline).abs() < 0.5 * last.size;
                }
            }
            Letters::Nothing if !self.is_open => {}
            letters => {
                let size = self.next.size;
                let last_right = self.pieces.last().map_or(f32::NAN, |piece| piece.right);
                let gap = left - last_right;
                let touches = self.is_open && gap <= LEAST_GAP * size;
                if touches && gap < -0.15 * size && self.overprint(letters, left, right) {
                    return;
                }
                if !touches || gap < -MOST_OVERLAP * size {
                    if self.pieces.len() >= MAX_MARKS {
                        return;
                    }
                    let text = Span::from(self.text.len()..self.text.len());
                    let baseline = self.next.baseline + drift;
                    self.pieces.push(Piece { text, left, right, baseline, ..self.next });
                    (self.is_open, self.next.follows_space) = (true, false);
                }
                self.unknown_glyphs += usize::from(matches!(letters, Letters::Unknown));
                letters.append_to(&mut self.text);
                self.last_glyph = Some((letters, left));
                self.extend_last(right);
            }
        }
    }

    #[inline(always)]
    fn extend_last(&mut self, right: f32) {
        if let Some(piece) = self.pieces.last_mut() {
            (piece.text.end, piece.right) = (self.text.len() as u32, piece.right.max(right));
        }
    }

    /// Deals with a glyph drawn over the last one: again, to look bold, or with an accent.
    #[cold]
    fn overprint(&mut self, letters: Letters, left: f32, right: f32) -> bool {
        let Some((last, last_left)) = self.last_glyph else { return false };
        let distance = (left - last_left).abs() / self.next.size;
        if last == letters {
            return distance < 0.08;
        }
        let (Letters::One(first), Letters::One(second)) = (last, letters) else { return false };
        let (base, mark) = match (letters::combining(first), letters::combining(second)) {
            (Some(mark), None) if second.is_alphabetic() && distance < 0.4 => (second, mark),
            (None, Some(mark)) if first.is_alphabetic() && distance < 0.4 => (first, mark),
            _ => return false,
        };
        self.text.pop();
        self.text.extend([if base == 'ı' { 'i' } else { base }, mark]);
        self.last_glyph = None;
        self.extend_last(right);
        true
    }
}

/// The path being built, as far as it can turn out to be lines of a table or under words.
#[derive(Default)]
pub(super) struct Path {
    /// The box around each subpath.
    shapes: Vec<Area>,
    edges: Vec<Area>,
    start: (f32, f32),
    at: (f32, f32),
}

impl Path {
    pub fn move_to(&mut self, point: (f32, f32)) {
        if self.shapes.len() < MAX_MARKS {
            self.shapes.push(Area::point(point));
        }
        (self.start, self.at) = (point, point);
    }

    pub fn line_to(&mut self, point: (f32, f32)) {
        let edge = Area::point(self.at).union(Area::point(point));
        if is_rule(edge) && self.edges.len() < MAX_MARKS {
            self.edges.push(edge);
        }
        self.curve_to(point);
    }

    pub fn curve_to(&mut self, point: (f32, f32)) {
        if let Some(shape) = self.shapes.last_mut() {
            *shape = shape.union(Area::point(point));
        }
        self.at = point;
    }

    pub fn close(&mut self) {
        self.line_to(self.start);
    }

    pub fn rectangle(&mut self, [x, y, width, height]: [f32; 4], to_page: Matrix) {
        self.move_to(to_page.apply(x, y));
        self.line_to(to_page.apply(x + width, y));
        self.line_to(to_page.apply(x + width, y + height));
        self.line_to(to_page.apply(x, y + height));
        self.close();
    }

    pub fn fill(&mut self, ink: &mut Ink) {
        // The shading behind a space or a narrow letter is no border.
        let is_shading =
            |shape: Area| shape.width() > 1.7 && (RULE_WIDTH..25.0).contains(&shape.height());
        if ink.rules.len() < MAX_MARKS {
            ink.rules
                .extend(self.shapes.iter().filter(|&&shape| is_rule(shape) && !is_shading(shape)));
        }
        self.discard();
    }

    pub fn stroke(&mut self, ink: &mut Ink) {
        if ink.rules.len() < MAX_MARKS {
            ink.rules.append(&mut self.edges);
        }
        self.discard();
    }

    pub fn discard(&mut self) {
        self.shapes.clear();
        self.edges.clear();
    }
}

fn is_rule(area: Area) -> bool {
    area.width().min(area.height()) < RULE_WIDTH && area.width().max(area.height()) > RULE_WIDTH
}
