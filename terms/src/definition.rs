//! One place where a term is given a meaning.

use briefcase_document::Span;
use serde::{Deserialize, Serialize};

use crate::text::key::Key;

/// How a definition is worded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Form {
    /// `"Fee" means`
    Entry,
    /// `(the "Fee")`
    Inline,
    /// A label on a cover page.
    Label,
    /// `"Fee" includes`
    Extension,
    /// `"Controlled" shall be construed accordingly`
    Derived,
    /// New words for another document's definition.
    Replacement,
    /// A change to some words of another document's definition, or its deletion.
    Alteration,
}

/// One place where a term is given a meaning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Definition {
    pub(crate) term: Box<str>,
    pub(crate) key: Key,
    pub(crate) span: Span,
    pub(crate) meaning: Span,
    /// The schedule or part that holds it, within which it beats other definitions.
    pub(crate) home: Span,
    pub(crate) scope: Option<Span>,
    pub(crate) pointer: Option<Span>,
    /// The definition in the same document that a pointer leads to.
    pub(crate) leads_to: Option<u16>,
    pub(crate) uses: u32,
    pub(crate) form: Form,
    /// Whether it opens its paragraph, as the entries of a list do.
    pub(crate) is_listed: bool,
}

impl Definition {
    /// The term as spelled there, without quotes.
    pub fn term(&self) -> &str {
        &self.term
    }

    /// Where the term stands.
    pub fn span(&self) -> Span {
        self.span
    }

    /// The whole definition, with the term and any sub-paragraphs.
    pub fn meaning(&self) -> Span {
        self.meaning
    }

    /// The clause or schedule that it is confined to, if it is.
    pub fn scope(&self) -> Option<Span> {
        self.scope
    }

    /// The words that say where the real definition is, such as `clause 4.2`.
    pub fn pointer(&self) -> Option<Span> {
        self.pointer
    }

    /// How often the document itself uses it.
    pub fn uses(&self) -> u32 {
        self.uses
    }

    /// Whether it changes or deletes another document's definition.
    pub(crate) fn is_amendment(&self) -> bool {
        matches!(self.form, Form::Replacement | Form::Alteration)
    }

    /// Whether a document that imports this one may use it.
    pub(crate) fn is_exported(&self) -> bool {
        self.scope.is_none() && self.form != Form::Alteration
    }
}
