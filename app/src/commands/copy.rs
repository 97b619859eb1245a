//! `briefcase copy`.

use briefcase_deal::Failure;
use briefcase_library::{INDEX_NAME, Options, write_index};
use briefcase_loader::copy::{self, Finished, Outcome, Plan, Progress, Report};
use briefcase_loader::{Loader, Location};
use indicatif::HumanBytes;

use super::export::announce;
use crate::events::{Line, elapsed_ms};
use crate::options::{for_place, signed_in};
use crate::output::{Exit, Output, Result, counted, warn};
use crate::session::progress_bar;

/// `index_file` is `Some(None)` for an index in the destination.
pub fn run(
    from: &str,
    to: &str,
    index_file: Option<Option<String>>,
    options: &Options,
    output: &mut Output,
) -> Result<Exit> {
    let (from, to) = (Location::parse(from)?, Location::parse(to)?);
    let split = |file: String| -> Result<_> {
        let nameless = || Failure::new(format!("{file} is not a file"), "give --index=FILE").into();
        Location::parse(&file)?.split_file().ok_or_else(nameless)
    };
    let index_file = index_file.map(|file| file.map(split).transpose()).transpose()?;
    let (share, other) = if from.as_path().is_none() { (&from, &to) } else { (&to, &from) };
    let other = for_place(options, other);
    let (destination, report) = signed_in(options, share, |signed| {
        let open =
            |place| Loader::open(place, if place == share { signed } else { &other }.for_loader());
        let source = open(&from)?;
        if from.as_path().is_none() && to.as_path().is_none() {
            // Each loader signs in, and a wrong password must be offered only once.
            source.list_now("")?;
        }
        let destination = open(&to)?;
        let report = transfer(&source, &destination, index_file.is_some(), output)?;
        Ok((destination, report))
    })?;
    let amiss = sum_up(&report, output)?;
    if let Some(file) = index_file {
        let (folder, name) = match file {
            None => (destination, INDEX_NAME.to_owned()),
            Some((folder, name)) => {
                (Loader::open(&folder, for_place(options, &folder).for_loader())?, name)
            }
        };
        let name = write_index(&folder, &name, &report)?;
        announce(&folder.location().join(&name).to_string(), output)?;
    }
    if report.is_complete() {
        return Ok(Exit::Done);
    }
    let message = format!("the copy is incomplete ({} named above)", counted(amiss, "item"));
    Err(Failure::new(message, "nothing was overwritten; deal with them and run it again").into())
}

fn transfer(from: &Loader, to: &Loader, with_hashes: bool, output: &mut Output) -> Result<Report> {
    let bar = progress_bar();
    let progress = |progress: Progress<'_>| {
        bar.set_length(progress.files as u64);
        bar.set_position(progress.files_done as u64);
        bar.set_message(format!(
            "files, {} of {}",
            HumanBytes(progress.bytes_done),
            HumanBytes(progress.bytes)
        ));
        if let Some(file) = progress.finished {
            // The copy goes on even if nobody reads about it.
            let _ = output.event(&line(file)).and_then(|()| output.flush());
        }
    };
    let report = match with_hashes {
        true => Plan::folder(from, to).map(|plan| plan.with_sha256().run(progress)),
        false => copy::folder(from, to, progress),
    };
    bar.finish_and_clear();
    Ok(report?)
}

fn line(file: &Finished) -> Line<'_> {
    let (outcome, reason) = match &file.outcome {
        Outcome::Copied => ("copied", None),
        Outcome::Identical => ("identical", None),
        Outcome::Failed(error) => ("failed", Some(error.reason())),
        _ => ("differs", Some("a different file has its name in the destination")),
    };
    Line::File { path: &file.to, outcome, size: Some(file.size), reason }
}

/// Names what is not in the destination, and says how many that is.
fn sum_up(report: &Report, output: &mut Output) -> Result<usize> {
    let (mut copied, mut identical, mut bytes) = (0, 0, 0);
    for file in &report.files {
        match &file.outcome {
            Outcome::Copied => (copied, bytes) = (copied + 1, bytes + file.size),
            Outcome::Identical => identical += 1,
            Outcome::Failed(error) => {
                warn(format_args!("{} was not copied ({})", file.to, error.reason()))
            }
            _ => {
                warn(format_args!("{} differs in the destination, and was left as it is", file.to))
            }
        }
    }
    for (path, error) in &report.left_out {
        warn(format_args!("{path} was not copied ({})", error.reason()));
        output.event(&Line::File {
            path,
            outcome: "failed",
            size: None,
            reason: Some(error.reason()),
        })?;
    }
    output.event(&Line::Copied { files: report.files.len(), copied, identical, bytes })?;
    let seconds = elapsed_ms() as f64 / 1000.0;
    output.say(format_args!(
        "Copied {} ({}) in {seconds:.2} s; {identical} already there",
        counted(copied, "file"),
        HumanBytes(bytes),
    ))?;
    Ok(report.files.len() + report.left_out.len() - copied - identical)
}
