//! Files chosen documents in another folder, with an index.

use std::sync::atomic::Ordering::Relaxed;

use briefcase_deal::{DocPath, Failure, Filed, FiledAs, Progress, Reply};
use briefcase_loader::copy::{Finished, Item, Outcome, Plan, Presence, Report};
use briefcase_loader::{ErrorKind, Loader, Read, Write, WriteMode};
use briefcase_report::{Column, Format, Table, Width};

use super::Trip;
use crate::failure;

/// The usual name of a copy's index.
pub const INDEX_NAME: &str = "Index.csv";

fn index(report: &Report) -> Result<Vec<u8>, Failure> {
    let columns = [("Name", Width::Wide), ("Size", Width::Narrow), ("SHA-256", Width::Wide)];
    let mut table =
        Table::new("Index", columns.map(|(heading, width)| Column::new(heading, width)));
    for file in &report.files {
        if let Some(hash) = file.sha256 {
            let hash: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
            table.push([file.to.as_str().into(), file.size.into(), hash.into()]);
        }
    }
    table.to_bytes(Format::Csv).map_err(|error| Failure::new(error.to_string(), ""))
}

/// Writes the name, size and SHA-256 of each file of a copy [with hashes](Plan::with_sha256) as CSV,
/// and gives the name used: `Index.csv` becomes `Index (2).csv` and so on if that holds something
/// else. Blocks.
pub fn write_index(destination: &Loader, name: &str, report: &Report) -> Result<String, Failure> {
    let bytes = index(report)?;
    let entries = match destination.list_now("") {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        listing => listing.map_err(|error| failure(&error))?.entries,
    };
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let mut number = 1;
    loop {
        let name =
            if number == 1 { name.to_owned() } else { format!("{stem} ({number}){extension}") };
        let Some(there) = entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(&name))
        else {
            let written = destination.write_now(Write::bytes(&name, WriteMode::NewAtomic, bytes));
            return written.map(|_| name).map_err(|error| failure(&error));
        };
        let read = || destination.read_now(Read::new(&there.name).size_hint(there.stamp.size));
        if there.stamp.size == bytes.len() as u64 && read().is_ok_and(|old| *old == *bytes) {
            return Ok(there.name.clone());
        }
        number += 1;
    }
}

impl Trip {
    pub(super) fn file_documents(
        &self,
        paths: &[DocPath],
        destination: &str,
        is_preview: bool,
    ) -> Result<Vec<Filed>, Failure> {
        let (destination, options) = self.destination(destination)?;
        let to =
            Loader::open(&destination, options.for_loader()).map_err(|error| failure(&error))?;
        let plan =
            Plan::files(&self.loader, &to, &placed(paths)).map_err(|error| failure(&error))?;
        let left_out = |(path, error): &(String, briefcase_loader::Error)| {
            Filed::new(path.clone(), 0, FiledAs::Failed(error.reason().to_owned()))
        };
        if is_preview {
            return Ok(plan
                .items()
                .iter()
                .map(foreseen)
                .chain(plan.left_out().iter().map(left_out))
                .collect());
        }
        let report = plan.with_sha256().run(|progress| {
            if self.is_cancelled.load(Relaxed) {
                to.close();
            } else if progress.finished.is_some() {
                self.reply(Reply::Progress(Progress::new(progress.files_done, progress.files)));
            }
        });
        let mut filed: Vec<_> =
            report.files.iter().map(finished).chain(report.left_out.iter().map(left_out)).collect();
        if report.files.iter().any(|file| file.sha256.is_some())
            && let Err(failure) = write_index(&to, INDEX_NAME, &report)
        {
            filed.push(Filed::new(INDEX_NAME, 0, FiledAs::Failed(failure.message)));
        }
        Ok(filed)
    }
}

/// Pairs each document with its path below the deepest folder that holds them all.
fn placed(paths: &[DocPath]) -> Vec<(String, String)> {
    let mut common = paths.first().map_or("", DocPath::folder);
    let below = |path: &DocPath, folder: &str| match folder {
        "" => Some(path.to_string()),
        _ => Some(path.as_str().strip_prefix(folder)?.strip_prefix('/')?.to_owned()),
    };
    while paths.iter().any(|path| below(path, common).is_none()) {
        common = common.rsplit_once('/').map_or("", |(parent, _)| parent);
    }
    paths.iter().filter_map(|path| Some((path.to_string(), below(path, common)?))).collect()
}

fn foreseen(item: &Item) -> Filed {
    let outcome = match item.presence {
        Presence::New => FiledAs::New,
        Presence::SameSize => FiledAs::Same,
        _ => FiledAs::Different,
    };
    Filed::new(item.to.clone(), item.stamp.size, outcome)
}

fn finished(file: &Finished) -> Filed {
    let outcome = match &file.outcome {
        Outcome::Copied => FiledAs::New,
        Outcome::Identical => FiledAs::Same,
        Outcome::Failed(error) => FiledAs::Failed(error.reason().to_owned()),
        _ => FiledAs::Different,
    };
    Filed::new(file.to.clone(), file.size, outcome)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn documents_keep_their_folders_below_the_one_they_share() {
        let targets = |paths: &[&str]| {
            let paths: Vec<_> = paths.iter().map(|&path| path.into()).collect();
            placed(&paths).into_iter().map(|(_, to)| to).collect::<Vec<_>>()
        };
        assert_eq!(targets(&["A/B/x", "A/B/y"]), ["x", "y"]);
        assert_eq!(targets(&["A/B/x", "A/BC/x"]), ["B/x", "BC/x"]);
        assert_eq!(targets(&["A/x", "y"]), ["A/x", "y"]);
    }
}
