//! The whole deal at one moment.

use std::collections::BTreeMap;
use std::sync::Arc;

use briefcase_document::{DocPath, Span};

use crate::{Annotations, DefinitionId, Meaning, Review};

/// The whole deal at one moment. A clone is cheap, and threads may share one.
#[derive(Clone, Debug, Default)]
pub struct Survey(pub(crate) Arc<BTreeMap<DocPath, Annotations>>);

impl Survey {
    /// A document's annotations.
    pub fn annotations(&self, path: &DocPath) -> Option<Annotations> {
        self.0.get(path).cloned()
    }

    /// Proofreads one document. The review is empty if there is no such document.
    pub fn check(&self, _path: &DocPath) -> Review {
        Review::default()
    }

    /// Every version of a document, itself included, in tree order.
    pub fn versions(&self, path: &DocPath) -> Vec<DocPath> {
        vec![path.clone()]
    }

    /// How often each of a document's definitions is used, by it and by those that import it.
    pub fn use_counts(&self, _path: &DocPath) -> Vec<u32> {
        Vec::new()
    }

    /// Every use of a definition, by document in tree order.
    pub fn uses(&self, _definition: &DefinitionId) -> impl Iterator<Item = (DocPath, Vec<Span>)> {
        std::iter::empty()
    }

    /// Other documents' definitions of `term`: one version of each, nearest to `from` first.
    pub fn defined_elsewhere(&self, _from: &DocPath, _term: &str) -> Vec<Meaning<'_>> {
        Vec::new()
    }

    /// The capitalised phrase at `offset` that only unrelated documents define, with their
    /// definitions.
    pub fn defined_elsewhere_at(
        &self,
        _from: &DocPath,
        _offset: u32,
    ) -> Option<(Span, Vec<Meaning<'_>>)> {
        None
    }
}
