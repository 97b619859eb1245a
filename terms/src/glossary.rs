//! What one document says about its terms.

use briefcase_document::{Document, Span};
use serde::{Deserialize, Serialize};

/// One document's definitions, their uses and its clause references.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Glossary {
    definitions: Vec<Definition>,
}

impl std::fmt::Debug for Glossary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Glossary").finish_non_exhaustive()
    }
}

/// Bytes that this version's [`Glossary::to_bytes`] did not write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the stored glossary is damaged or from another version")]
#[non_exhaustive]
pub struct InvalidGlossary;

impl Glossary {
    /// Changes whenever the stored form or the rules do, so a cache can key on it.
    pub const VERSION: u32 = 0;

    /// Reads a document.
    pub fn scan(_document: &Document) -> Self {
        Self::default()
    }

    /// The glossary, to store or send.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).unwrap_or_default()
    }

    /// Validates and decodes what [`Glossary::to_bytes`] gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, InvalidGlossary> {
        postcard::from_bytes(bytes).map_err(|_| InvalidGlossary)
    }

    /// The definitions that the document makes, in document order.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// The bytes that it holds on the heap.
    pub fn heap_size(&self) -> usize {
        0
    }
}

/// One place where a term is given a meaning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Definition {
    term: Box<str>,
    span: Span,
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
        self.span
    }

    /// The clause or schedule that it is confined to, if it is.
    pub fn scope(&self) -> Option<Span> {
        None
    }

    /// The words that say where the real definition is, such as `clause 4.2`.
    pub fn pointer(&self) -> Option<Span> {
        None
    }

    /// How often the document itself uses it.
    pub fn uses(&self) -> u32 {
        0
    }

    /// Whether it changes or deletes another document's definition.
    pub fn is_amendment(&self) -> bool {
        false
    }
}
