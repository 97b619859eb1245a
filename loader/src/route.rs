//! The interface that the OS, SMB and memory routes share.
//!
//! Every method blocks, on an I/O thread of its own, and makes one attempt. Retries, reconnection
//! and the bound on memory are the same for all routes and live above this interface.

use std::{io, ops::Range, sync::Arc};

use crate::{Hint, Listing, Read, Result, Stamp, Stats, call::Call, contents::Buffer};

/// The bytes of a file to write, which a retry rewinds.
pub(crate) trait Source: io::BufRead + io::Seek + Send {}

impl<T: io::BufRead + io::Seek + Send> Source for T {}

/// One file to write.
pub(crate) struct Put<'a> {
    pub(crate) path: &'a str,
    /// A new name beside `path` to write first and then rename.
    pub(crate) staging: Option<&'a str>,
    /// Whether the rename replaces a file, whose permissions are then kept.
    pub(crate) replace: bool,
    /// The write time to give the file, in nanoseconds since 1970.
    pub(crate) modified: Option<i64>,
}

pub(crate) trait Route: Send + Sync {
    /// Brings the link up, at first and after it was lost.
    fn connect(&self) -> Result<()>;

    /// Whether the link is up, asked after a request found its target unreachable.
    fn is_up(&self) -> bool;

    /// How many requests are worth overlapping now.
    fn width(&self) -> usize;

    /// The most requests that may ever overlap.
    #[cfg(feature = "smb")]
    fn max_width(&self) -> usize {
        usize::MAX
    }

    /// Whether `\` and `:` are more than letters in a name.
    fn has_windows_names(&self) -> bool;

    fn list(&self, call: &Arc<Call>, path: &str) -> Result<Listing>;

    fn read(&self, call: &Arc<Call>, read: &Read) -> Result<(Buffer, Option<Stamp>)>;

    fn open(self: Arc<Self>, call: &Arc<Call>, path: &str) -> Result<Box<dyn Handle>>;

    /// Writes a file and returns its length. `NotFound` means that its folder is missing.
    fn put(&self, call: &Arc<Call>, put: &Put<'_>, source: &mut dyn Source) -> Result<u64>;

    /// Creates one folder. For the empty path, creates the root and all above it.
    fn make_folder(&self, call: &Arc<Call>, path: &str) -> Result<()>;

    /// Renames without replacing.
    fn rename(&self, call: &Arc<Call>, from: &str, to: &str) -> Result<()>;

    /// Removes a file or an empty folder.
    fn remove(&self, call: &Arc<Call>, path: &str) -> Result<()>;

    /// Sends [`Hint::Active`] and then hints, until it fails or is cancelled.
    fn watch(&self, call: &Arc<Call>, sink: &mut dyn FnMut(Hint)) -> Result<()>;

    fn describe(&self, stats: &mut Stats);

    /// Tells the route that a request's priority rose.
    fn promoted(&self, _call: &Arc<Call>) {}

    fn close(&self) {}
}

/// A file open for ranged reads. A route may put off opening it until the first one.
pub(crate) trait Handle {
    /// The size and times at open.
    fn stamp(&mut self) -> Result<Stamp>;

    /// The bytes of each range, cut short at the file's end.
    fn read(&mut self, ranges: &[Range<u64>]) -> Result<Vec<Vec<u8>>>;

    /// Closes the file, failing with `Changed` if it is no longer as it was at open.
    fn finish(&mut self) -> Result<()>;
}

/// `range`, cut to a file of `size` bytes.
pub(crate) fn clip(range: &Range<u64>, size: u64) -> Range<u64> {
    let start = range.start.min(size);
    start..range.end.clamp(start, size)
}
