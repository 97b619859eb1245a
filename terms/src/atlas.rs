//! Which document of a deal rests on which.

use std::collections::BTreeMap;
use std::sync::Arc;

use briefcase_document::{DocPath, Document};

use crate::{Annotations, Glossary, Survey};

/// Works out which documents of a deal take terms from which.
#[derive(Debug, Default)]
pub struct Atlas(BTreeMap<DocPath, Annotations>);

impl Atlas {
    /// An empty deal.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a document, and returns its local annotations. `modified` is in any
    /// unit that grows with time.
    pub fn insert(
        &mut self,
        path: DocPath,
        _modified: u64,
        document: Document,
        glossary: Arc<Glossary>,
    ) -> Annotations {
        let annotations = Annotations::local(path.clone(), document, glossary);
        self.0.insert(path, annotations.clone());
        annotations
    }

    /// Forgets a document.
    pub fn remove(&mut self, path: &DocPath) {
        self.0.remove(path);
    }

    /// Makes `path` the version of its document that the whole deal uses. The choice outlives
    /// changes to the file, and may be made before it is inserted.
    pub fn prefer(&mut self, _path: &DocPath) {}

    /// Undoes [`Atlas::prefer`].
    pub fn forget_preference(&mut self, _path: &DocPath) {}

    /// One task for each document whose annotations are out of date since the last call.
    pub fn take_stale(&mut self) -> Vec<Task> {
        Vec::new()
    }

    /// The deal as it is now. Costs a pointer copy for each document.
    pub fn survey(&mut self) -> Survey {
        Survey(Arc::new(self.0.clone()))
    }
}

/// Annotates one document against its sources, on any thread.
#[derive(Debug)]
pub struct Task(Annotations);

impl Task {
    /// The document's path.
    pub fn path(&self) -> &DocPath {
        self.0.path()
    }

    /// Does the work. Tasks may finish in any order: keep the highest
    /// [revision](Annotations::revision).
    pub fn run(self) -> Annotations {
        self.0
    }
}
