//! Checks that the preview finds in a folder exactly what the desktop program does.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::site::Site;
use super::tab::Tab;
use crate::shell;

const QUERIES: [&str; 7] = [
    "change of control",
    "\"lien\"",
    "indemn!",
    "societe",
    "terminate w/5 notice",
    "def:\"Business Day\"",
    "type:pdf exclusiv*",
];

/// Builds the command line, without the window.
pub fn build_native() -> Result<PathBuf> {
    shell::run(shell::cargo().args(["build", "-p", "briefcase-app", "--no-default-features"]))?;
    // A copy, as the next build of the program may replace it.
    let name = format!("briefcase{EXE_SUFFIX}");
    let copy = super::scratch().join(&name);
    std::fs::copy(shell::target_directory().join("debug").join(name), &copy)?;
    Ok(copy)
}

pub fn check(browser: &Path, site: &Site, folder: &Path, program: &Path) -> Result<()> {
    let mut tab = Tab::new(browser, site, "parity")?;
    tab.watch()?;
    tab.visit()?;
    tab.pick(folder)?;
    tab.loaded()?;
    let native = |command: &str, query: Option<&str>, event: &str| {
        let arguments = [command.as_ref(), folder.as_os_str()].into_iter();
        events_of(program, arguments.chain(query.map(OsStr::new)), event)
    };

    let (mut web, mut desktop) = (tab.events("Settled")?, native("scan", None, "document")?);
    for documents in [&mut web, &mut desktop] {
        documents.sort_by_cached_key(|document| document["path"].to_string());
    }
    let documents = compare("documents", &web.into(), &desktop, &["path", "status"])?;

    let mut hits = 0;
    for query in QUERIES {
        let web =
            tab.request(|id| json!({ "Search": { "id": id, "query": query, "limit": null } }))?;
        let desktop = native("search", Some(query), "hit")?;
        hits +=
            compare(query, &web["Hits"]["hits"], &desktop, &["path", "text", "clause", "page"])?;
    }

    let web = tab.request(|id| json!({ "Ask": [id, { "Terms": null }] }))?;
    let fields = ["path", "term", "definition", "uses", "clause"];
    let terms =
        compare("terms", &web["Answer"]["Terms"], &native("terms", None, "term")?, &fields)?;

    ensure!(hits > 0 && terms > 0, "the folder has no hits or no terms to compare");
    tab.ensure_no_complaints()?;
    println!(
        "ok: the same {documents} documents, {hits} hits and {terms} terms as the desktop program"
    );
    Ok(())
}

/// The events of one kind that the desktop program prints.
fn events_of<'a>(
    program: &Path,
    arguments: impl Iterator<Item = &'a OsStr>,
    kind: &str,
) -> Result<Vec<Value>> {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .arg("--json")
        .env("BRIEFCASE_CACHE_DIR", super::scratch().join("cache"));
    let output = command.output().with_context(|| format!("cannot run {}", program.display()))?;
    let (is_done, errors) = (matches!(output.status.code(), Some(0 | 1)), &output.stderr);
    ensure!(is_done, "{command:?} failed: {}", String::from_utf8_lossy(errors));
    let events = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let mut events = events.collect::<Result<Vec<_>, _>>()?;
    events.retain(|event| event["event"] == kind);
    Ok(events)
}

/// Requires two lists to agree on `fields`, in order. Gives their length.
fn compare(what: &str, web: &Value, desktop: &[Value], fields: &[&str]) -> Result<usize> {
    let web = web.as_array().with_context(|| format!("the preview gave nothing for {what}"))?;
    for (web, desktop) in web.iter().zip(desktop) {
        if let Some(field) = fields.iter().find(|field| web[field] != desktop[field]) {
            bail!("{what}: the {field} differs\npreview: {web}\ndesktop: {desktop}");
        }
    }
    let (web, desktop) = (web.len(), desktop.len());
    ensure!(web == desktop, "{what}: the preview has {web}, and the desktop program {desktop}");
    Ok(web)
}
