//! A document's term uses and clause references, with their targets.

use std::sync::Arc;

use briefcase_document::{DocPath, Document, Span};
use serde::{Deserialize, Serialize};

use crate::{Definition, Glossary};

/// A document's term uses and clause references, with their targets. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Annotations(Arc<(DocPath, Document, Arc<Glossary>)>);

impl Annotations {
    /// What the document says by itself. Costs no pass over the text.
    pub fn local(path: DocPath, document: Document, glossary: Arc<Glossary>) -> Self {
        Self(Arc::new((path, document, glossary)))
    }

    /// The document's path.
    pub fn path(&self) -> &DocPath {
        &self.0.0
    }

    /// The document.
    pub fn document(&self) -> &Document {
        &self.0.1
    }

    /// Its glossary.
    pub fn glossary(&self) -> &Arc<Glossary> {
        &self.0.2
    }

    /// Of two annotations of one path from one atlas, the later has the higher revision.
    pub fn revision(&self) -> u64 {
        0
    }

    /// The annotations that overlap `span`, in order. They never overlap each other.
    pub fn within(&self, _span: Span) -> impl Iterator<Item = Annotation<'_>> {
        std::iter::empty()
    }

    /// The annotation that holds the byte at `offset`.
    pub fn at(&self, offset: u32) -> Option<Annotation<'_>> {
        self.within(Span::new(offset, offset.saturating_add(1))).next()
    }

    /// What the document's own definition with this index means, pointers followed.
    pub fn meaning(&self, _index: usize) -> Option<Meaning<'_>> {
        None
    }

    /// Where this document uses a definition, its own or another document's.
    pub fn uses_of(&self, _definition: &DefinitionId) -> Vec<Span> {
        Vec::new()
    }

    /// The documents that it takes terms from, nearest scope first: the versions in use.
    pub fn sources(&self) -> impl Iterator<Item = &DocPath> {
        std::iter::empty()
    }

    /// The bytes that it holds on the heap, beyond the documents and glossaries.
    pub fn heap_size(&self) -> usize {
        0
    }
}

/// Words that lead somewhere.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Annotation<'a> {
    /// The words.
    pub span: Span,
    /// Where they lead.
    pub target: Target<'a>,
}

/// Where an [`Annotation`] leads.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Target<'a> {
    /// A use of a term leads to its meaning.
    Term(Meaning<'a>),
    /// A reference leads to a clause, a schedule or a whole document.
    Clause(Place<'a>),
}

/// Some text of some document.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Place<'a> {
    /// The document's path.
    pub path: &'a DocPath,
    /// The document.
    pub document: &'a Document,
    /// The text.
    pub span: Span,
}

/// Names a definition for as long as its document is unchanged.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DefinitionId {
    /// The document that makes it.
    pub path: DocPath,
    /// Its place among [`Glossary::definitions`].
    pub index: usize,
}

/// A definition in its document.
#[derive(Clone, Copy, Debug)]
pub struct Meaning<'a>(&'a Annotations, usize);

impl<'a> Meaning<'a> {
    /// The path of the document that makes the definition.
    pub fn path(self) -> &'a DocPath {
        self.0.path()
    }

    /// That document.
    pub fn document(self) -> &'a Document {
        self.0.document()
    }

    /// The definition.
    pub fn definition(self) -> &'a Definition {
        &self.0.glossary().definitions()[self.1]
    }

    /// The definition's whole text.
    pub fn text(self) -> &'a str {
        self.document().slice(self.definition().meaning())
    }

    /// Its name, to keep.
    pub fn id(self) -> DefinitionId {
        DefinitionId { path: self.path().clone(), index: self.1 }
    }

    /// What other documents change it to, oldest first. They may be unsigned or optional.
    pub fn amendments(self) -> impl Iterator<Item = Meaning<'a>> {
        std::iter::empty()
    }
}
