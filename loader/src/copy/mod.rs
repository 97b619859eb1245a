//! Copies files between any two loaders, and never overwrites.
//!
//! A [`Plan`] lists both sides and shows what is new and what is already there. Running it writes
//! each new file under a temporary name and then renames it, so an interruption leaves no short
//! file and running it again finishes the job. A file that is already there is compared byte for
//! byte. Memory does not grow with the size of files.
//!
//! ```
//! use briefcase_loader::{Loader, Memory, Options, copy::{Outcome, Plan}};
//!
//! let (room, share) = (Memory::new(), Memory::new());
//! room.write("1 Corporate/Articles.txt", "The name of the company is Larkspur Limited.");
//! let from = Loader::in_memory(&room, Options::default())?;
//! let to = Loader::in_memory(&share, Options::default())?;
//!
//! let report = Plan::folder(&from, &to)?.run(|_| {});
//! assert!(report.is_complete() && matches!(report.files[0].outcome, Outcome::Copied));
//! assert_eq!(share.files(), ["1 Corporate/Articles.txt"]);
//! # Ok::<(), briefcase_loader::Error>(())
//! ```

mod plan;
mod run;
mod stream;
mod transfer;

pub use plan::{Item, Plan, Presence};

use crate::Error;

/// Copies everything in `from` into `to`. Unlike [`Plan::folder`] and [`Plan::run`] in turn, it
/// starts on each folder as soon as that is listed. Blocks until it is done.
///
/// Fails only if either top folder cannot be listed; one that is missing from `to` is created.
pub fn folder(
    from: &crate::Loader,
    to: &crate::Loader,
    progress: impl FnMut(Progress<'_>),
) -> crate::Result<Report> {
    run::while_listing(from, to, progress)
}

/// What became of one file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// It was written.
    Copied,
    /// The same bytes were already there.
    Identical,
    /// Something else has its name, and was left alone.
    Differs,
    /// It could not be read or written.
    Failed(Error),
}

/// One file that has been dealt with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finished {
    /// Its path in the source.
    pub from: String,
    /// Its path in the destination.
    pub to: String,
    /// Its length in bytes.
    pub size: u64,
    /// What became of it.
    pub outcome: Outcome,
    /// The SHA-256 of the bytes now at `to`, if [`Plan::with_sha256`] asked for it and the file
    /// was copied or identical.
    pub sha256: Option<[u8; 32]>,
}

/// How far a copy has got. The totals grow while folders are still being listed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The file that has just been dealt with; none within a large file.
    pub finished: Option<&'a Finished>,
    /// Files dealt with.
    pub files_done: usize,
    /// Files in all.
    pub files: usize,
    /// Bytes dealt with.
    pub bytes_done: u64,
    /// Bytes in all.
    pub bytes: u64,
}

/// The result of a copy.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Every file, sorted by its path in the destination.
    pub files: Vec<Finished>,
    /// What was left out, by path: folders that could not be listed or created, links, devices.
    pub left_out: Vec<(String, Error)>,
}

impl Report {
    /// Whether every file is now in the destination, byte for byte.
    pub fn is_complete(&self) -> bool {
        let there = |file: &Finished| matches!(file.outcome, Outcome::Copied | Outcome::Identical);
        self.left_out.is_empty() && self.files.iter().all(there)
    }
}
