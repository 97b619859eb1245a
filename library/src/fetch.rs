//! Fetches the bytes of a file that hold its text.

use briefcase_deal::File;
use briefcase_loader::{Loader, Priority, Read, Result, Ticket};
use briefcase_parser::limits::MAX_FILE_SIZE;
use bytes::Bytes;

/// A read of all of `file`.
pub(crate) fn whole(file: &File, is_urgent: bool) -> Read {
    let priority = if is_urgent { Priority::Click } else { Priority::Background };
    let read = Read::new(file.path.as_str()).limit(MAX_FILE_SIZE).priority(priority);
    // A file that was named, not listed, has no stamp.
    if file.stamp == Default::default() { read } else { read.size_hint(file.stamp.size) }
}

/// Fetches what the parser needs. The bytes count against the loader's bound until dropped.
pub(crate) fn fetch(
    loader: &Loader,
    file: &File,
    is_urgent: bool,
    done: impl FnOnce(Result<Bytes>) + Send + 'static,
) -> Ticket {
    loader.read(whole(file, is_urgent), |contents| done(contents.map(Bytes::from_owner)))
}
