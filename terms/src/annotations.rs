//! A document's term uses and clause references, with their targets.

use std::sync::Arc;

use briefcase_document::{DocPath, Document, Span};
use once_cell::sync::OnceCell;
use serde::{Deserialize, Serialize};

use crate::atlas::{Sheet, Ties};
use crate::imports::{Imported, SharedLexicon};
use crate::link::{self, Goal, Link};
use crate::{Definition, Glossary};

/// A document's term uses and clause references, with their targets. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Annotations(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    ties: Ties,
    revision: u64,
    /// Worked out by a task, or else on first use.
    imported: OnceCell<Imported>,
}

impl Annotations {
    /// What the document says by itself. Costs no pass over the text.
    pub fn local(path: DocPath, document: Document, glossary: Arc<Glossary>) -> Self {
        Self::new(Ties::alone(Arc::new(Sheet::new(path, 0, document, glossary))), 0)
    }

    pub(crate) fn new(ties: Ties, revision: u64) -> Self {
        Self(Arc::new(Inner { ties, revision, imported: OnceCell::new() }))
    }

    /// The document's path.
    pub fn path(&self) -> &DocPath {
        &self.sheet().path
    }

    /// The document.
    pub fn document(&self) -> &Document {
        &self.sheet().document
    }

    /// Its glossary.
    pub fn glossary(&self) -> &Arc<Glossary> {
        &self.sheet().glossary
    }

    /// Of two annotations of one path from one atlas, the later has the higher revision.
    pub fn revision(&self) -> u64 {
        self.0.revision
    }

    /// The annotations that overlap `span`, in order. They never overlap each other.
    pub fn within(&self, span: Span) -> impl Iterator<Item = Annotation<'_>> {
        link::within(self.links(), span).iter().map(|&link| {
            let Sheet { path, document, .. } = &*self.ties().sheets[link.document()];
            let target = match link.goal() {
                Goal::Definition(index) => Target::Term(self.meaning_in(link.document(), index)),
                goal => Target::Clause(Place { path, document, span: goal.place(document) }),
            };
            Annotation { span: link.span(), target }
        })
    }

    /// The annotation that holds the byte at `offset`.
    pub fn at(&self, offset: u32) -> Option<Annotation<'_>> {
        self.within(Span::new(offset, offset.saturating_add(1))).next()
    }

    /// What the document's own definition with this index means, pointers followed.
    pub fn meaning(&self, index: usize) -> Option<Meaning<'_>> {
        let definition = self.glossary().all.get(index)?;
        let index = definition.leads_to.unwrap_or(index as u16);
        let elsewhere = self.imported().redirect(index).filter(|_| !definition.is_amendment());
        let (sheet, index) = elsewhere.unwrap_or((0, index));
        Some(self.meaning_in(sheet, index))
    }

    /// Where this document uses a definition, its own or another document's.
    pub fn uses_of(&self, definition: &DefinitionId) -> Vec<Span> {
        let sheets = &self.ties().sheets;
        let Some(sheet) = sheets.iter().position(|sheet| sheet.path == definition.path) else {
            return Vec::new();
        };
        let Some(found) = sheets[sheet].glossary.all.get(definition.index) else {
            return Vec::new();
        };
        let index = found.leads_to.unwrap_or(definition.index as u16);
        let (sheet, index) =
            self.imported().redirect(index).filter(|_| sheet == 0).unwrap_or((sheet, index));
        let is_use =
            |link: &&Link| link.document() == sheet && link.goal() == Goal::Definition(index);
        self.links().iter().filter(is_use).map(|link| link.span()).collect()
    }

    /// The documents that it takes terms from, nearest scope first: the versions in use.
    pub fn sources(&self) -> impl Iterator<Item = &DocPath> {
        self.ties().sources().map(|(_, sheet)| &sheet.path)
    }

    pub(crate) fn ties(&self) -> &Ties {
        &self.0.ties
    }

    pub(crate) fn sheet(&self) -> &Arc<Sheet> {
        &self.0.ties.sheets[0]
    }

    pub(crate) fn links(&self) -> &[Link] {
        self.imported().links.as_deref().unwrap_or(&self.glossary().links)
    }

    pub(crate) fn imported(&self) -> &Imported {
        self.import(&[])
    }

    /// Resolves the document against its sources, once. `lexicons` are theirs, if at hand.
    pub(crate) fn import(&self, lexicons: &[SharedLexicon]) -> &Imported {
        self.0.imported.get_or_init(|| Imported::new(self.ties(), lexicons))
    }

    pub(crate) fn meaning_in(&self, sheet: usize, index: u16) -> Meaning<'_> {
        Meaning { ties: self.ties(), sheet, index }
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
    /// Its place among [`Glossary::definitions`], or past them for an amendment that changes
    /// only some words. [`Annotations::meaning`] takes either.
    pub index: usize,
}

/// A definition in its document.
#[derive(Clone, Copy, Debug)]
pub struct Meaning<'a> {
    ties: &'a Ties,
    sheet: usize,
    index: u16,
}

impl<'a> Meaning<'a> {
    /// The path of the document that makes the definition.
    pub fn path(self) -> &'a DocPath {
        &self.ties.sheets[self.sheet].path
    }

    /// That document.
    pub fn document(self) -> &'a Document {
        &self.ties.sheets[self.sheet].document
    }

    /// The definition.
    pub fn definition(self) -> &'a Definition {
        &self.ties.sheets[self.sheet].glossary.all[usize::from(self.index)]
    }

    /// The definition's whole text.
    pub fn text(self) -> &'a str {
        self.document().slice(self.definition().meaning())
    }

    /// Its name, to keep.
    pub fn id(self) -> DefinitionId {
        DefinitionId { path: self.path().clone(), index: self.index.into() }
    }

    /// What other documents change it to, oldest first. They may be unsigned or optional.
    pub fn amendments(self) -> impl Iterator<Item = Meaning<'a>> {
        let (ties, key) = (self.ties, self.definition().key);
        ties.amenders_of(self.sheet).flat_map(move |(sheet, amender)| {
            let changes = amender
                .glossary
                .with_key(key)
                .filter(|(_, definition)| amender.changes(definition));
            changes.map(move |(index, _)| Meaning { ties, sheet, index })
        })
    }
}
