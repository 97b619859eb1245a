//! Finds a deal's defined terms, their uses and its drafting faults.
//!
//! - [`Glossary::scan`] reads one document's [`Definition`]s, their uses and its clause
//!   references. A glossary depends on nothing else, so it can be cached.
//! - An [`Atlas`] holds a deal's glossaries and works out which document takes its terms from
//!   which. Its [`Task`]s give each document's [`Annotations`].
//! - A [`Survey`] is the whole deal at one moment. It proofreads a document into [`Finding`]s.
//!
//! Spans count UTF-8 bytes of a document's text.
//!
//! Invariant: no I/O, threads or clocks; equal documents give equal results.
//!
//! ```
//! use briefcase_document::{Draft, Format, Style};
//! use briefcase_terms::Glossary;
//!
//! let mut draft = Draft::new(Format::Text);
//! draft.push(r#""Fee" means $10. The buyer pays all Fees."#, Style::empty());
//! let glossary = Glossary::scan(&draft.finish());
//! let fee = &glossary.definitions()[0];
//! assert_eq!((fee.term(), fee.uses()), ("Fee", 1));
//! ```

mod annotations;
mod atlas;
mod checks;
mod cite;
mod define;
mod definition;
mod finding;
mod glossary;
mod identity;
mod imports;
mod lexicon;
mod link;
mod survey;
#[cfg(test)]
mod testing;
mod text;
mod uses;

pub use annotations::{Annotation, Annotations, DefinitionId, Meaning, Place, Target};
pub use atlas::{Atlas, Task};
pub use definition::Definition;
pub use finding::{Finding, Note, Review, Rule};
pub use glossary::{Glossary, InvalidGlossary};
pub use survey::Survey;
