//! `briefcase compare`.

use briefcase_compare::{Change, Comparison, Piece};
use briefcase_deal::ExportFormat;
use briefcase_library::{Options, Source};
use console::style;

use super::export::Target;
use crate::events::Line;
use crate::output::{Exit, Output, Result, note, safe, warn};
use crate::session::{Echo, Session};

pub fn run(
    files: [&str; 2],
    format: Option<ExportFormat>,
    file: Option<&str>,
    options: &Options,
    output: &mut Output,
) -> Result<Exit> {
    let target = Target::new(format, file, ExportFormat::REDLINES, &files, output)?;
    let old = Session::open(Source::File, files[0], options, Echo::Folders, output)?;
    let old = old.only_document()?;
    let new = Session::open(Source::File, files[1], options, Echo::Folders, output)?;
    let new = new.only_document()?;
    let comparison = old.compare(new)?;
    if target.is_none() || output.is_json {
        print(&comparison, usize::MAX, output)?;
    }
    if let Some(target) = target {
        let bytes = target.format.redline(&comparison, old.path().name(), new.path().name())?;
        target.write(&bytes, options, output)?;
    }
    output.flush()?;
    comparison.caveats.iter().for_each(warn);
    if !output.is_json {
        note(comparison.summary());
    }
    Ok(Exit::notable_if(!comparison.differences.is_empty()))
}

/// Prints the first `most` differences, and the definitions that changed.
pub fn print(comparison: &Comparison, most: usize, output: &mut Output) -> Result {
    for difference in comparison.differences.iter().take(most) {
        let (kind, clause, untracked) =
            (difference.kind.name(), difference.clause.as_deref(), difference.untracked);
        let (old, new) = (difference.old.as_deref(), difference.new.as_deref());
        output.event(&Line::Difference { kind, old, new, clause, untracked })?;
        let clause = clause
            .map(|clause| format!("{} ", style(safe(clause)).blue().bold()))
            .unwrap_or_default();
        let warning = style(if untracked { ", not tracked" } else { "" }).yellow().bold();
        let pieces =
            comparison.lines.get(difference.line).into_iter().flat_map(|line| &line.pieces);
        output.say(format_args!(
            "{clause}{kind}{warning}\n  {}",
            pieces.map(marked).collect::<String>()
        ))?;
    }
    for definition in &comparison.definitions {
        let (kind, term) = (definition.kind.name(), &definition.term);
        let mut clauses: Vec<_> = definition.uses.iter().map(|used| used.clause.as_str()).collect();
        clauses.dedup();
        let used = if clauses.is_empty() {
            String::new()
        } else {
            format!("; used in {}", clauses.join(", "))
        };
        output.say(format_args!(
            "Definition of {} {kind}{}",
            style(safe(term)).bold(),
            safe(used)
        ))?;
        output.event(&Line::Definition { kind, term, clauses })?;
    }
    Ok(())
}

/// The marks are those of `git diff --word-diff`, so that they survive a pipe.
fn marked(piece: &Piece) -> String {
    let text = safe(&piece.text);
    match piece.change {
        Change::Inserted => style(format!("{{+{text}+}}")).green().to_string(),
        Change::Deleted => style(format!("[-{text}-]")).red().to_string(),
        _ => text,
    }
}
