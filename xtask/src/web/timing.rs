//! Reports the size of the download, and the page's tasks while a folder loads.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use zlib_rs::{DeflateConfig, compress_bound, compress_slice};

use super::site::Site;
use super::tab::Tab;

const RUNS: usize = 5;
const MARK: &str = "briefcase-load";

/// One load of the folder, in a new browser. Times are in milliseconds.
struct Run {
    documents: Value,
    load: f64,
    longest_task: f64,
    /// The most CPU time that one task used, which leaves out waiting for a core or for WebGL.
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
    if as_json {
        let figures = json!({
            "documents": documents,
            "load_ms": load,
            "longest_task_ms": longest,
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
        println!("  the longest task on the page:      {longest:.1?}");
        println!("  the most CPU time in one of them:  {longest_cpu:.1?}");
    }
    Ok(())
}

fn run(browser: &Path, site: &Site, folder: &Path, number: usize) -> Result<Run> {
    let mut tab = Tab::new(browser, site, &format!("timing-{number}"))?;
    tab.visit()?;
    tab.next_frames()?;
    let categories = ["disabled-by-default-devtools.timeline", "blink.user_timing"];
    tab.call("Tracing.start", json!({ "traceConfig": { "includedCategories": categories } }))?;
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
    let tasks = trace.iter().filter(|it| it["name"] == "RunTask" && is_on_page(it));
    let longest = |field: &str| {
        let microseconds = tasks.clone().filter_map(|task| task[field].as_f64());
        microseconds.fold(0.0, f64::max) / 1000.0
    };
    ensure!(longest("dur") > 0.0, "the trace has no tasks");
    Ok(Run { documents, load, longest_task: longest("dur"), longest_task_cpu: longest("tdur") })
}

fn gzipped(bytes: &[u8]) -> usize {
    let mut output = vec![0; compress_bound(bytes.len())];
    compress_slice(&mut output, bytes, DeflateConfig::default()).0.len()
}
