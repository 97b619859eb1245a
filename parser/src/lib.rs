//! Reads Word, PDF, mail and other formats into one document model.
//!
//! [`parse`] turns a file's bytes into a [`Document`] with its clause numbers and citations, or
//! a [`ParseError`] that a lawyer understands. Content decides the format. Damage to one part of
//! a file leaves the rest readable, with a warning.
//!
//! Invariant: no I/O, no threads and no clock; equal bytes give equal results.
//!
//! ```
//! let contract = "7. Payment\n7.1 The Buyer must:\n(a) pay the Price.\n";
//! let document = briefcase_parser::parse("terms.txt", contract.as_bytes())?;
//! let last = document.paragraphs().last().unwrap();
//! assert_eq!(last.body(), "pay the Price.");
//! assert_eq!(last.citation().as_deref(), Some("7.1(a)"));
//! # Ok::<(), briefcase_parser::ParseError>(())
//! ```

pub mod limits;
pub mod ranged;

mod archive;
#[cfg(any(feature = "office", feature = "mail"))]
mod compound;
mod context;
mod detect;
mod dispatch;
#[cfg(feature = "office")]
mod doc;
mod docx;
mod encoding;
mod error;
mod html;
mod line;
mod link;
#[cfg(feature = "mail")]
mod mail;
mod markdown;
mod names;
mod numbering;
mod odt;
mod package;
#[cfg(feature = "pdf")]
mod pdf;
#[cfg(feature = "office")]
mod pptx;
mod raised;
mod rtf;
mod structure;
mod style_names;
mod symbols;
mod text;
#[cfg(feature = "office")]
mod xlsx;
mod xml;
mod zip;

pub use briefcase_document::Document;
pub use dispatch::{needs_isolation, refuse_by_size};
pub use error::{ErrorKind, ParseError};
pub use names::refuse_by_name;
#[cfg(feature = "render")]
pub use pdf::{PageImage, render_page};

use context::Context;

/// Rises whenever some file would parse differently, so that stored results can be dropped.
pub const VERSION: u32 = 1;

/// Reads a file. `name` only breaks ties, such as that between Markdown and plain text.
pub fn parse(name: &str, bytes: &[u8]) -> Result<Document, ParseError> {
    Context::default().parse(name, bytes)
}
