//! Time and memory as the deal grows tenfold.

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use crate::bench::{Bench, Missing};
use crate::cpu;
use crate::deal::Deal;
use crate::plan::Effort;
use crate::report::{Figure, Row};

/// How many copies of the deal make the large one.
pub const COPIES: usize = 10;

pub fn measure(bench: &Bench) -> Result<Vec<Row>> {
    let (deal, scratch) = (&bench.deal, bench.scratch()?);
    let large = deal.repeated(&scratch, COPIES)?;
    let lengths = deal.files.par_iter().filter_map(|file| Some(deal.parse(file)?.text().len()));
    let text = lengths.sum::<usize>() as f64;

    let (time, memory, ready) = open(bench, deal, Effort::Thrice)?;
    let (large_time, large_memory, large_ready) = open(bench, &large, Effort::Twice)?;
    ensure!(large_ready == ready * COPIES, "only {large_ready} documents were ready");
    let large_text = text * COPIES as f64;
    let limit = 11.0 * time.ours.median;
    let mut rows = vec![time, large_time.at_most(limit, "11 × the row above")];
    match memory.and_then(|memory| Ok((memory, large_memory?))) {
        Ok((memory, large_memory)) => rows.extend([
            memory.floor_of(text),
            large_memory
                .floor_of(large_text)
                .at_most(2.5 * large_text + 200e6, "2.5 × text + 200 MB"),
        ]),
        Err(error) => eprintln!("{error}"),
    }
    Ok(rows)
}

/// The rows for time and for memory, and how many documents were ready.
fn open(bench: &Bench, deal: &Deal, effort: Effort) -> Result<(Row, Result<Row>, usize)> {
    let runs = bench.plan.repeat(effort, || {
        let mut session = bench.program.serve(&deal.root)?;
        let (time, ready) = session.loaded()?;
        // Whatever searching builds or touches counts too.
        let (id, _) = session.ask("the absent phrase", 20)?;
        session.answered(id, 0)?;
        Ok((time, cpu::peak_memory(session.id()), ready))
    })?;
    let time = Figure::of_times(runs.iter().map(|run| run.0));
    let peaks = runs.iter().map(|run| run.1).collect::<Option<Vec<_>>>();
    let peaks = peaks.context(Missing("peak memory is measured only on Linux".into()));
    Ok((
        Row::time(format!("{} on the local disk: all ready", deal.label()), time),
        peaks
            .map(|peaks| Row::bytes(format!("{}: peak memory, with workers", deal.label()), peaks)),
        runs[0].2,
    ))
}
