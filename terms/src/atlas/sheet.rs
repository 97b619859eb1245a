//! One document as the atlas holds it.

use std::sync::Arc;

use briefcase_document::{DocPath, Document};

use crate::definition::Form;
use crate::identity::{Kind, file_key};
use crate::text::key::Key;
use crate::{Definition, Glossary};

#[derive(Debug)]
pub(crate) struct Sheet {
    pub path: DocPath,
    pub modified: u64,
    pub document: Document,
    pub glossary: Arc<Glossary>,
    /// Its title, or else its file's name.
    pub title: Key,
    /// The same for all versions of a document: its title and first two parties.
    pub family: Key,
    /// The same for copies that no search can tell apart.
    pub likeness: Key,
}

impl Sheet {
    pub fn new(path: DocPath, modified: u64, document: Document, glossary: Arc<Glossary>) -> Self {
        let identity = &glossary.identity;
        let title = identity.title.unwrap_or_else(|| file_key(path.stem()));
        let parties =
            identity.parties.iter().take(2).fold(0u64, |sum, party| sum.wrapping_add(party.0));
        // One agreement may have many documents that are called no more than "Amendment".
        let date = identity.dates.first().filter(|_| identity.kind == Kind::Amendment);
        let family = title.with(parties).with(date.map_or(0, |date| date.0.into()));
        let dates = identity.dates.iter().map(|date| date.0.into());
        let keys = identity
            .parties
            .iter()
            .copied()
            .chain(glossary.all.iter().filter(|d| d.is_exported()).map(|d| d.key));
        let mut likeness = dates.chain(keys.map(|key| key.0)).fold(family, Key::with);
        // Whose a plain `Schedule 2` is depends on where it lies.
        if identity.label.is_some_and(|label| label.full == label.bare) {
            likeness = likeness.with_text(path.folder());
        }
        Self { path, modified, document, glossary, title, family, likeness }
    }

    /// Whether its definition changes that of the document that it takes the term from. In an
    /// amendment, a fresh entry for a term does.
    pub fn changes(&self, definition: &Definition) -> bool {
        let is_fresh = definition.form == Form::Entry
            && definition.scope.is_none()
            && definition.pointer.is_none();
        definition.is_amendment() || is_fresh && self.glossary.identity.kind == Kind::Amendment
    }

    /// Whether the two are versions of one document.
    pub fn is_version_of(&self, other: &Self) -> bool {
        self.family == other.family && self.glossary.is_like(&other.glossary)
    }

    /// Whether the two are drafts of one text under different names: one has no title, and they
    /// define the same terms, more than a few of them.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let (a, b) = (&self.glossary, &other.glossary);
        let is_untitled = a.identity.title.is_none() || b.identity.title.is_none();
        is_untitled && a.all.len().min(b.all.len()) >= 5 && a.is_like(b)
    }

    /// The key of each folder that holds it, outermost first.
    pub fn folders(&self) -> impl DoubleEndedIterator<Item = Key> + use<> {
        let names = self.path.folder().split('/').filter(|name| !name.is_empty());
        let mut folders = vec![Key::EMPTY];
        for name in names {
            folders.push(
                name.bytes()
                    .fold(folders[folders.len() - 1], |key, byte| key.with(byte.into()))
                    .with(0),
            );
        }
        folders.into_iter()
    }
}
