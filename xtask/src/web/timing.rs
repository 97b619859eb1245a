//! Reports the size of the download, and the page's tasks while a folder loads.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use zlib_rs::{DeflateConfig, compress_bound, compress_slice};

use super::site::Site;
use super::tab::Tab;

const RUNS: usize = 10;
const MARK: &str = "briefcase-load";
const CATEGORIES: [&str; 4] = [
    "disabled-by-default-devtools.timeline",
    "devtools.timeline",
    "v8.execute",
    "blink.user_timing",
];
/// The events of a trace in which a page's own code runs.
const SCRIPT: [&str; 2] = ["FunctionCall", "RunMicrotasks"];

/// One load of the folder, in a new browser. Times are in milliseconds.
struct Run {
    documents: Value,
    load: f64,
    /// From the start of our code in one task to its end.
    longest_task: f64,
    /// With the browser's own work, such as handing over the files of a picked folder.
    longest_whole_task: f64,
    /// The most CPU time that a whole task used, which leaves out waiting for a core.
    longest_task_cpu: f64,
}

pub fn report(browser: &Path, site: &Site, folder: &Path, as_json: bool) -> Result<()> {
    let total = |size: fn(&[u8]) -> usize| site.0.values().map(|it| size(it)).sum::<usize>();
    let (download, gzip) = (total(<[u8]>::len), total(gzipped));
    let runs = (0..RUNS).map(|number| run(browser, site, folder, number));
    let runs = runs.collect::<Result<Vec<_>>>()?;
    let each = |figure: fn(&Run) -> f64| runs.iter().map(figure).collect::<Vec<_>>();
    let (load, longest) = (each(|it| it.load), each(|it| it.longest_task));
    let (documents, longest_cpu) = (&runs[0].documents, each(|it| it.longest_task_cpu));
    let longest_whole = each(|it| it.longest_whole_task);
    if as_json {
        let figures = json!({
            "documents": documents,
            "load_ms": load,
            "longest_task_ms": longest,
            "longest_whole_task_ms": longest_whole,
            "longest_task_cpu_ms": longest_cpu,
            "download_bytes": download,
            "gzip_bytes": gzip,
        });
        println!("{figures}");
    } else {
        let (download, gzip) = (download as f64 / 1e6, gzip as f64 / 1e6);
        println!("Download: {download:.1} MB, or {gzip:.1} MB with gzip");
        println!("Loading {documents} documents, in milliseconds for each of {RUNS} runs:");
        println!("  the whole load:                    {load:.0?}");
        println!("  our longest task on the page:      {longest:.1?}");
        println!("  the longest, with the browser's:   {longest_whole:.1?}");
        println!("  the most CPU time in any:          {longest_cpu:.1?}");
    }
    Ok(())
}

fn run(browser: &Path, site: &Site, folder: &Path, number: usize) -> Result<Run> {
    let mut tab = Tab::new(browser, site, &format!("timing-{number}"))?;
    tab.visit()?;
    tab.next_frames()?;
    tab.call("Tracing.start", json!({ "traceConfig": { "includedCategories": CATEGORIES } }))?;
    tab.evaluate(&format!("performance.mark('{MARK}') && 0"))?;
    tab.pick(folder)?;
    let start = Instant::now();
    let documents = tab.loaded()?["documents"].take();
    let load = start.elapsed().as_secs_f64() * 1000.0;
    tab.next_frames()?;
    tab.call("Tracing.end", json!({}))?;
    tab.wait("the trace", |tab| {
        tab.evaluate("0")?;
        Ok(tab.browser.heard("Tracing.tracingComplete").next().map(drop))
    })?;

    let chunks = tab.browser.heard("Tracing.dataCollected").filter_map(|it| it["value"].as_array());
    let trace: Vec<&Value> = chunks.flatten().collect();
    let mark = trace.iter().find(|it| it["name"] == MARK).context("the trace has no mark")?;
    let is_on_page = |event: &Value| event["pid"] == mark["pid"] && event["tid"] == mark["tid"];
    let slices = |names: &[&str]| -> Vec<Slice> {
        let is_wanted = |event: &Value| names.iter().any(|name| event["name"] == *name);
        trace
            .iter()
            .filter(|it| is_wanted(it) && is_on_page(it))
            .filter_map(|it| Slice::of(it))
            .collect()
    };
    let (tasks, scripts) = (slices(&["RunTask"]), slices(&SCRIPT));
    ensure!(!tasks.is_empty() && !scripts.is_empty(), "the trace has no tasks");
    let longest = |time: &dyn Fn(&Slice) -> f64| tasks.iter().map(time).fold(0.0, f64::max);
    Ok(Run {
        documents,
        load,
        longest_task: longest(&|task| task.spanned_by(&scripts)),
        longest_whole_task: longest(&|task| task.end - task.start),
        longest_task_cpu: longest(&|task| task.cpu),
    })
}

/// An event of a trace, in milliseconds.
struct Slice {
    start: f64,
    end: f64,
    cpu: f64,
}

impl Slice {
    fn of(event: &Value) -> Option<Self> {
        let time = |field: &str| event[field].as_f64().map(|microseconds| microseconds / 1000.0);
        let start = time("ts")?;
        Some(Self { start, end: start + time("dur")?, cpu: time("tdur").unwrap_or(0.0) })
    }

    /// From the first of `others` that starts within this to the end of the last.
    fn spanned_by(&self, others: &[Self]) -> f64 {
        let inside = others.iter().filter(|it| (self.start..self.end).contains(&it.start));
        let start = inside.clone().map(|it| it.start).fold(self.end, f64::min);
        inside.map(|it| it.end).fold(start, f64::max) - start
    }
}

fn gzipped(bytes: &[u8]) -> usize {
    let mut output = vec![0; compress_bound(bytes.len())];
    compress_slice(&mut output, bytes, DeflateConfig::default()).0.len()
}
