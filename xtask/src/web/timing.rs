//! Reports the size of the download, and the page's tasks while a folder loads.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use zlib_rs::{DeflateConfig, compress_bound, compress_slice};

use super::site::Site;
use super::tab::Tab;

/// Browsers call a task long from here on.
const LONG_TASK: Duration = Duration::from_millis(50);
const MARK: &str = "briefcase-load";

pub fn report(browser: &Path, site: &Site, folder: &Path) -> Result<()> {
    let megabytes = |size: fn(&[u8]) -> usize| {
        site.0.values().map(|bytes| size(bytes)).sum::<usize>() as f64 / 1e6
    };
    println!(
        "Download: {:.1} MB, or {:.1} MB with gzip",
        megabytes(<[u8]>::len),
        megabytes(gzipped)
    );

    let mut tab = Tab::new(browser, site, "timing")?;
    tab.visit()?;
    let categories = ["disabled-by-default-devtools.timeline", "blink.user_timing"];
    tab.call("Tracing.start", json!({ "traceConfig": { "includedCategories": categories } }))?;
    tab.evaluate(&format!("performance.mark('{MARK}') && 0"))?;
    tab.pick(folder)?;
    let start = Instant::now();
    let documents = tab.loaded()?["documents"].take();
    println!("Load: {documents} documents in {:.1} s", start.elapsed().as_secs_f64());
    tab.call("Tracing.end", json!({}))?;
    tab.wait("the trace", |tab| {
        tab.evaluate("0")?;
        Ok(tab.browser.heard("Tracing.tracingComplete").next().map(drop))
    })?;

    let chunks = tab.browser.heard("Tracing.dataCollected").filter_map(|it| it["value"].as_array());
    let trace: Vec<&Value> = chunks.flatten().collect();
    let mark = trace.iter().find(|it| it["name"] == MARK).context("the trace has no mark")?;
    let is_on_page = |event: &Value| event["pid"] == mark["pid"] && event["tid"] == mark["tid"];
    let tasks: Vec<_> =
        trace.iter().filter(|it| it["name"] == "RunTask" && is_on_page(it)).collect();
    println!("The page's thread ran {} tasks meanwhile", tasks.len());
    for (clock, field) in [("elapsed time", "dur"), ("its own CPU time", "tdur")] {
        let times = tasks.iter().filter_map(|task| task[field].as_u64()).map(Duration::from_micros);
        let longest = times.clone().max().with_context(|| format!("the trace has no {field}"))?;
        let long = times.filter(|&time| time > LONG_TASK).count();
        println!("  by {clock}: the longest took {longest:.1?}; {long} took over {LONG_TASK:?}");
    }
    Ok(())
}

fn gzipped(bytes: &[u8]) -> usize {
    let mut output = vec![0; compress_bound(bytes.len())];
    compress_slice(&mut output, bytes, DeflateConfig::default()).0.len()
}
