//! The formats that a table is written in, and why writing can fail.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Format {
    /// Comma-separated UTF-8, with the byte order mark that Excel needs.
    Csv,
    /// One web page that loads nothing else.
    Html,
    /// An Excel workbook.
    Xlsx,
}

impl Format {
    /// The format that goes with a file's extension, given without its dot, in any case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "csv" => Some(Self::Csv),
            "html" | "htm" => Some(Self::Html),
            "xlsx" => Some(Self::Xlsx),
            _ => None,
        }
    }

    /// The usual extension, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Html => "html",
            Self::Xlsx => "xlsx",
        }
    }
}

impl FromStr for Format {
    type Err = ReportError;

    fn from_str(name: &str) -> Result<Self, ReportError> {
        Self::from_extension(name).ok_or_else(|| ReportError::UnknownFormat(name.into()))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.extension())
    }
}

/// A table cannot be written as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    /// No format has this name.
    #[error("{0:?} is not a table format; choose xlsx, csv or html")]
    UnknownFormat(String),
    /// The table has more rows or columns than a worksheet.
    #[error("the table has more rows or columns than Excel allows; choose csv or html")]
    TooLarge,
    /// The workbook could not be put together.
    #[error("cannot write the workbook ({0})")]
    Workbook(String),
}
