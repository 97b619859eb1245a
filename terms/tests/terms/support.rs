//! Builds deals from text, and finds the corpus.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use briefcase_document::{DocPath, Document};
use briefcase_terms::{Atlas, Glossary, Task};

/// Parses `text`, a paragraph a line.
pub fn parse(text: &str) -> Document {
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('\n', "</p><p>");
    briefcase_parser::parse("a.html", format!("<html><body><p>{escaped}</p>").as_bytes()).unwrap()
}

pub fn insert(atlas: &mut Atlas, path: &str, modified: u64, document: &Document) {
    atlas.insert(path.into(), modified, document.clone(), Arc::new(Glossary::scan(document)));
}

/// A deal in which each document is newer than the one before.
pub fn deal(documents: &[(&str, &str)]) -> Atlas {
    let mut atlas = Atlas::new();
    for (modified, (path, text)) in (1..).zip(documents) {
        insert(&mut atlas, path, modified, &parse(text));
    }
    atlas
}

pub fn sources(atlas: &mut Atlas, path: &str) -> Vec<String> {
    atlas.survey().annotations(&path.into()).unwrap().sources().map(DocPath::to_string).collect()
}

/// The paths of the documents that need annotating again.
pub fn stale(atlas: &mut Atlas) -> Vec<String> {
    atlas.take_stale().into_iter().map(Task::run).map(|done| done.path().to_string()).collect()
}

/// The corpus's folder, if it is there.
pub fn corpus_folder() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus");
    if !folder.is_dir() {
        println!("skipped: {} is absent", folder.display());
    }
    folder.is_dir().then_some(folder)
}

/// The corpus's contracts by name, parsed once.
pub fn corpus() -> Option<&'static [(String, Document)]> {
    static CONTRACTS: std::sync::OnceLock<Vec<(String, Document)>> = std::sync::OnceLock::new();
    let folder = corpus_folder()?.join("contracts");
    Some(CONTRACTS.get_or_init(|| {
        let read = |entry: std::fs::DirEntry| {
            let name = entry.file_name().into_string().unwrap();
            let document =
                briefcase_parser::parse(&name, &std::fs::read(entry.path()).unwrap()).unwrap();
            (name, document)
        };
        let mut contracts: Vec<_> = folder.read_dir().unwrap().flatten().map(read).collect();
        contracts.sort_by(|a, b| a.0.cmp(&b.0));
        contracts
    }))
}
