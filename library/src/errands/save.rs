//! Writes a report or an export.

use briefcase_deal::Failure;
use briefcase_loader::{Location, Write, WriteMode};

use crate::server::open_file;
use crate::{Options, failure};

/// Makes or replaces a file on a disk or a share, and waits for it. After a failure, an earlier
/// file of that name is as it was.
pub fn save(destination: &Location, bytes: Vec<u8>, options: &Options) -> Result<(), Failure> {
    let (loader, name) = open_file(destination, options)?;
    let written = loader.write_now(Write::bytes(name, WriteMode::Replace, bytes));
    written.map(drop).map_err(|error| failure(&error))
}
