//! The compact record of words that lead somewhere.

use briefcase_document::Span;
use serde::{Deserialize, Serialize};

/// What a [`Link`] leads to in its document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Definition(u16),
    Clause(u16),
    Document,
}

/// A use or a reference, in eight bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Link {
    start: u32,
    len: u8,
    /// The document: 0 for the link's own. The top bit is set for a reference.
    to: u8,
    index: u16,
}

const REFERENCE: u8 = 0x80;

impl Link {
    /// How many documents the links of one may lead to.
    pub const MOST_DOCUMENTS: usize = REFERENCE as usize;

    pub fn new(span: Span, document: usize, goal: Goal) -> Self {
        let (kind, index) = match goal {
            Goal::Definition(index) => (0, index),
            Goal::Clause(index) => (REFERENCE, index),
            Goal::Document => (REFERENCE, u16::MAX),
        };
        let len = u8::try_from(span.len()).unwrap_or(0);
        Self { start: span.start, len, to: document as u8 | kind, index }
    }

    pub fn span(self) -> Span {
        Span::new(self.start, self.start.saturating_add(self.len.into()))
    }

    pub fn document(self) -> usize {
        (self.to & !REFERENCE).into()
    }

    pub fn goal(self) -> Goal {
        match (self.to & REFERENCE, self.index) {
            (0, index) => Goal::Definition(index),
            (_, u16::MAX) => Goal::Document,
            (_, index) => Goal::Clause(index),
        }
    }

    /// The index of the definition, if this is a use.
    pub fn definition(self) -> Option<usize> {
        (self.to & REFERENCE == 0).then_some(self.index.into())
    }
}

/// The links that overlap `span`.
pub(crate) fn within(links: &[Link], span: Span) -> &[Link] {
    let from = &links[links.partition_point(|link| link.span().end <= span.start)..];
    &from[..from.partition_point(|link| link.start < span.end)]
}

/// Merges two ordered lists. Where links overlap, the longer wins, and then that of `first`.
pub(crate) fn merge(first: &[Link], second: &[Link]) -> Vec<Link> {
    let mut merged: Vec<Link> = Vec::with_capacity(first.len() + second.len());
    let (mut first, mut second) = (first.iter().peekable(), second.iter().peekable());
    loop {
        let next = match (first.peek(), second.peek()) {
            (Some(a), Some(b)) if b.start < a.start => second.next(),
            (Some(_), _) => first.next(),
            _ => second.next(),
        };
        let Some(&link) = next else { return merged };
        match merged.last_mut() {
            Some(last) if last.span().end > link.start => {
                if link.len > last.len {
                    *last = link;
                }
            }
            _ => merged.push(link),
        }
    }
}
